# The gate embeds this library, and preloads it into Catch2 programs.

$(BUILD)/obj/catch2-plugin.so: src/catch2_plugin/plugin.c \
    $(wildcard src/os/cores.[ch] src/os/processes.[ch] src/protocol/*.h)
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(LEAF_CFLAGS) -Isrc \
	    -fPIC -fvisibility=hidden -ftls-model=initial-exec -shared -s \
	    -o $@ $(filter %.c,$^) -Wl,--as-needed -ldl

$(BUILD)/obj/src/driver/catch2.o: $(BUILD)/obj/catch2-plugin.so

# The clock that is preloaded into programs while they take turns. The gate embeds it.

$(BUILD)/obj/clock.so: $(wildcard src/clock/*.[ch]) src/protocol/clock.h
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(LEAF_CFLAGS) -U_FORTIFY_SOURCE -Isrc \
	    -fPIC -shared -s -o $@ $(filter %.c,$^) -Wl,--as-needed -ldl

$(BUILD)/obj/src/measure/own_clock.o: $(BUILD)/obj/clock.so

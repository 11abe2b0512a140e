# The counter that is preloaded into other people's programs. The gate and the library embed it.

HEAP_COUNTER := $(BUILD)/obj/heap-counter.so

$(HEAP_COUNTER): $(wildcard src/heap/*.[ch])
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(LEAF_CFLAGS) -Isrc \
	    -fPIC -fvisibility=hidden -fno-builtin -shared -s -Wl,-z,now \
	    -o $@ $(filter %.c,$^) -Wl,--as-needed -ldl -pthread

$(CORE): $(BUILD)/obj/src/heap/counter.o
$(BUILD)/obj/src/memory/preload.o $(BUILD)/obj/pic/src/memory/preload.o: $(HEAP_COUNTER)

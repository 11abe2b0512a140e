# The guests run inside or beside other people's programs, so SANITIZE does not reach them.

GUESTS := $(BUILD)/obj/launcher $(BUILD)/obj/clock.so $(BUILD)/obj/heap-counter.so
GUEST_SOURCES = $(wildcard src/guest/$(1)/*.[ch] src/core/protocol/*.h)

$(BUILD)/obj/launcher: $(call GUEST_SOURCES,launcher) \
    $(wildcard src/os/channels.[ch] src/os/cores.[ch] src/os/processes.[ch])
$(BUILD)/obj/launcher: GUEST_FLAGS = $(LEAF_LDFLAGS)

$(BUILD)/obj/clock.so: $(call GUEST_SOURCES,clock)
$(BUILD)/obj/clock.so: GUEST_FLAGS = -U_FORTIFY_SOURCE -fPIC -shared -Wl,--as-needed -ldl

$(BUILD)/obj/heap-counter.so: $(call GUEST_SOURCES,heap) src/os/processes.h
$(BUILD)/obj/heap-counter.so: GUEST_FLAGS = -fPIC -fvisibility=hidden -fno-builtin -shared \
    -Wl,-z,now -Wl,--as-needed -ldl -pthread

$(GUESTS):
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(LEAF_CFLAGS) -Isrc -s \
	    -o $@ $(filter %.c,$^) $(GUEST_FLAGS)

# The C library counts its own process's heap with the same counter.
$(CORE): $(BUILD)/obj/src/guest/heap/counter.o

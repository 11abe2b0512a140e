# The compiler does not report the files that BG_EMBED carries, so they are read from the sources.

embedded_in = $(subst BG_BUILD/,$(BUILD)/,$(shell \
    sed -n 's/^BG_EMBED([a-z_]*, \(.*\))$$/\1/p' $(1) | tr -d '" '))

$(foreach source,$(shell grep -rl --include='*.c' '^BG_EMBED' src), \
    $(eval $(BUILD)/obj/$(source:.c=.o) $(BUILD)/obj/pic/$(source:.c=.o): \
        $(call embedded_in,$(source))))

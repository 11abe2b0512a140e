#include "harness/go/names.h"

#include <stdlib.h>
#include <string.h>

/* A larger number at the end of a name is more likely a size, such as 1024, than GOMAXPROCS. */
enum { MOST_PROCESSORS = 1000 };

/* Returns the digits after a name's last hyphen, or else "1", which Go leaves out. */
static const char *processors_in(const char *name)
{
    const char *hyphen = strrchr(name, '-');
    return hyphen && bg_is_digits(hyphen + 1) ? hyphen + 1 : "1";
}

static const char *name_without_number(bg_arena *arena, const bg_measurement *measurement)
{
    return bg_copy_bytes(arena, measurement->name, bg_unnumbered_size(measurement->name));
}

/* "-8" may be part of a name. It is taken for GOMAXPROCS only where every name agrees. */
static void add_gomaxprocs(bg_import *import, bool lacks_suffix)
{
    const char *common = NULL;
    BG_EACH(const bg_measurement, measurement, import->run->measurements) {
        if (measurement->error)
            continue;
        const char *processors = processors_in(name_without_number(import->scratch, measurement));
        if (common && !bg_equal(common, processors))
            return;
        common = processors;
    }
    if (common && (lacks_suffix || strtod(common, NULL) > MOST_PROCESSORS))
        common = "1";
    if (common)
        BG_EACH(bg_measurement, measurement, import->run->measurements)
            bg_property_set(import->arena, &measurement->context,
                            (bg_property){"GOMAXPROCS", common, false});
}

/* Where two packages have a benchmark of the same name, both become "PACKAGE.NAME". */
static void qualify_names(bg_import *import)
{
    bg_strings names = {0};
    BG_EACH(const bg_measurement, measurement, import->run->measurements) {
        const char *name = name_without_number(import->scratch, measurement);
        const bg_property *package = bg_property_find(measurement->context, "pkg");
        if (package && bg_map_get(&import->name_counts, name, NULL))
            name = bg_format(import->scratch, "%s.%s", package->value, name);
        BG_PUSH(import->scratch, &names, name);
    }
    if (import->name_counts.count)
        bg_rename_all(import, names.items);
}

void bg_finish_go_names(bg_import *import, bool lacks_suffix)
{
    add_gomaxprocs(import, lacks_suffix);
    qualify_names(import);
}

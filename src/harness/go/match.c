/* Matches Go's results across machines, where their names end in different numbers of CPUs. */
#include <ctype.h>
#include <string.h>

#include "harness/common/rules.h"

/*
 * Whether the "-8" that ends a run's names is surely GOMAXPROCS. A function's name has no hyphen,
 * and few names end in two numbers. Nor do unlike names end in the same number by chance, whereas
 * "Read/size-64" and "Write/size-64" well may.
 */
static bool suffix_is_certain(const bg_run *run)
{
    const char *previous = NULL;
    BG_EACH(const bg_measurement, each, run->measurements) {
        const bg_property *processors = bg_property_find(each->context, "GOMAXPROCS");
        const char *last = strrchr(each->name, '/'), *hyphen = strrchr(each->name, '-');
        if (!processors || !hyphen || hyphen == each->name ||
            !bg_equal(hyphen + 1, processors->value))
            continue;
        if (!last || strstr(last, "Benchmark") || isdigit((unsigned char)hyphen[-1]) ||
            (previous && !bg_equal(previous, last)))
            return true;
        previous = last;
    }
    return false;
}

/* Returns the package and the name, or NULL for a measurement that is not from Go. */
static const char *identity(bg_arena *arena, const bg_measurement *measurement, bool has_suffix)
{
    const bg_property *package = bg_property_find(measurement->context, "pkg");
    const bg_property *processors = bg_property_find(measurement->context, "GOMAXPROCS");
    if (!package && !processors)
        return NULL;

    char *name = bg_copy(arena, measurement->name);
    if (has_suffix && processors && bg_ends_with(name, bg_format(arena, "-%s", processors->value)))
        name[strlen(name) - strlen(processors->value) - 1] = '\0';
    const char *path = package ? package->value : "", *rest = "";
    char *qualified = strstr(name, bg_format(arena, "%s.Benchmark", path));
    if (qualified) {
        rest = qualified + strlen(path) + 1;
        *qualified = '\0';
    }
    return bg_format(arena, "%s %s%s", path, name, rest);
}

static const char *by_whole_name(bg_arena *arena, const bg_run *run,
                                 const bg_measurement *measurement)
{
    (void)run;
    return identity(arena, measurement, false);
}

static const char *by_stem(bg_arena *arena, const bg_run *run, const bg_measurement *measurement)
{
    (void)run;
    return identity(arena, measurement, true);
}

/* Where only one side's endings are surely GOMAXPROCS, the other's may be too, or may not. */
static void match(bg_matching *matching)
{
    bool head = suffix_is_certain(matching->head),
         reference = suffix_is_certain(matching->reference);
    bg_match_by(matching, head ? by_stem : by_whole_name, reference ? by_stem : by_whole_name);
    if (head != reference)
        bg_match_by(matching, by_stem, by_stem);
}

static const char *portable_name(bg_arena *arena, const bg_measurement *measurement)
{
    const char *name = measurement->name, *hyphen = strrchr(name, '-');
    const bg_property *processors = bg_property_find(measurement->context, "GOMAXPROCS");
    return processors && hyphen && bg_equal(hyphen + 1, processors->value)
               ? bg_copy_bytes(arena, name, (size_t)(hyphen - name))
               : NULL;
}

/* The reference may have a name that differs from this one only in what may be GOMAXPROCS. */
static const char *why_unmatched(bg_arena *arena, const bg_measurement *measurement,
                                 const bg_run *reference)
{
    if (!bg_property_find(measurement->context, "GOMAXPROCS") || !reference->measurements.count ||
        bg_run_find(reference, measurement->name))
        return NULL;
    const char *stem = portable_name(arena, measurement);
    stem = stem ? stem : measurement->name;
    /* All of a run's names end alike, or none is taken to have a suffix. */
    const bg_property *theirs =
        bg_property_find(reference->measurements.items->context, "GOMAXPROCS");
    const bg_measurement *found =
        theirs ? bg_run_find(reference, bg_format(arena, "%s-%s", stem, theirs->value)) : NULL;
    found = found ? found : bg_run_find(reference, stem);
    return found ? bg_format(
                       arena,
                       "it was not compared with the base's %s, since the number at the end may "
                       "be part of the name; give both sides the same -cpu",
                       found->name)
                 : NULL;
}

const bg_result_rules bg_go_rules = {
    .match = match, .why_unmatched = why_unmatched, .portable_name = portable_name};

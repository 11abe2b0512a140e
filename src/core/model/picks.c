#include "core/model/picks.h"

#include <fnmatch.h>
#include <string.h>

#include "core/util/file.h"

/*
 * Whether `rest`, the end of `name`, is the "-8" that Go adds for the machine's cores. Ignoring it
 * lets one glob pick BenchmarkSort-8 here and BenchmarkSort-2 on a smaller machine.
 */
static bool is_go_suffix(const char *name, const char *rest)
{
    return *rest == '-' && bg_is_digits(rest + 1) && strstr(name, "Benchmark");
}

static bool picks(const char *glob, const char *name)
{
    /* Names may hold brackets and stars of their own, so a literal match counts too. */
    const char *rest = bg_after(name, glob);
    return (rest && (!*rest || *rest == '/' || is_go_suffix(name, rest))) ||
           fnmatch(glob, name, FNM_LEADING_DIR) == 0;
}

bool bg_glob_picks(const char *glob, const char *owner, const char *name)
{
    const char *rest = bg_after(glob, owner);
    return picks(glob, name) || (rest && *rest == '/' && picks(rest + 1, name));
}

static const char *own_name(const char *benchmark, const char *result)
{
    const char *rest = bg_path_within(result, benchmark);
    return rest && *rest ? rest : result;
}

bool bg_entry_picks(bg_arena *scratch, const bg_policy_entry *entry, const char *benchmark,
                    const char *result)
{
    const char *name = own_name(benchmark, result), *hyphen = strrchr(name, '-');
    if (bg_glob_picks(entry->glob, benchmark, name))
        return true;
    /* A policy must hold on every machine, whatever number of cores Go adds to the name. */
    return hyphen && is_go_suffix(name, hyphen) &&
           bg_glob_picks(entry->glob, benchmark,
                         bg_copy_bytes(scratch, name, (size_t)(hyphen - name)));
}

bg_better bg_better_for(bg_arena *scratch, const bg_policy *policy, const char *benchmark,
                        const char *result)
{
    bg_better better = BG_BETTER_UNSET;
    BG_EACH(const bg_policy_entry, entry, policy->results)
        if (entry->better && bg_entry_picks(scratch, entry, benchmark, result))
            better = entry->better;
    return better;
}

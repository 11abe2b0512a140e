#include "model/picks.h"

#include <fnmatch.h>
#include <string.h>

#include "util/file.h"

/* So that one command picks Go's BenchmarkSort-8 here, and BenchmarkSort-2 on a smaller machine. */
bool bg_is_go_suffix(const char *name, const char *rest)
{
    return *rest == '-' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")] &&
           strstr(name, "Benchmark");
}

static bool picks(const char *glob, const char *name)
{
    /* Names may hold brackets and stars of their own, so a literal match counts too. */
    const char *rest = bg_after(name, glob);
    return (rest && (!*rest || *rest == '/' || bg_is_go_suffix(name, rest))) ||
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
    return hyphen && bg_is_go_suffix(name, hyphen) &&
           bg_glob_picks(entry->glob, benchmark,
                         bg_copy_bytes(scratch, name, (size_t)(hyphen - name)));
}

bg_better bg_better_for(bg_arena *scratch, const bg_policy *policy, const char *benchmark,
                        const char *result)
{
    bg_better better = BG_BETTER_UNSAID;
    BG_EACH(const bg_policy_entry, entry, policy->results)
        if (entry->better && bg_entry_picks(scratch, entry, benchmark, result))
            better = entry->better;
    return better;
}

/* Which results a glob picks, whether it is from --filter or from `results:`. */
#ifndef BG_CORE_MODEL_PICKS_H
#define BG_CORE_MODEL_PICKS_H

#include "core/model/policy.h"

/* Matches the name, or its part before any slash. The glob may start with `owner` and a slash. */
bool bg_glob_picks(const char *glob, const char *owner, const char *name);

/* Whether the entry picks a result, with or without the benchmark's name in front. */
bool bg_entry_picks(bg_arena *scratch, const bg_policy_entry *entry, const char *benchmark,
                    const char *result);
/* Returns the last `better` among the entries that pick a result. */
bg_better bg_better_for(bg_arena *scratch, const bg_policy *policy, const char *benchmark,
                        const char *result);

#endif

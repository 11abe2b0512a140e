/* Which results a glob picks, whether it is from --filter or from `results:`. */
#ifndef BG_MODEL_PICKS_H
#define BG_MODEL_PICKS_H

#include "model/policy.h"

/* By the name, or by what precedes any slash in it. The glob may start with `owner` and a slash. */
bool bg_glob_picks(const char *glob, const char *owner, const char *name);
/* Whether `rest`, the end of `name`, is the "-8" that Go adds for the machine's cores. */
bool bg_is_go_suffix(const char *name, const char *rest);

/* As --filter picks a result: with or without the benchmark's name in front. */
bool bg_entry_picks(bg_arena *scratch, const bg_policy_entry *entry, const char *benchmark,
                    const char *result);
/* The last `better` among the entries that pick a result. */
bg_better bg_better_for(bg_arena *scratch, const bg_policy *policy, const char *benchmark,
                        const char *result);

#endif

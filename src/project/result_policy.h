/* The policy of one result: its benchmark's, under the entries of `results:` that pick it. */
#ifndef BG_PROJECT_RESULT_POLICY_H
#define BG_PROJECT_RESULT_POLICY_H

#include "suite/suite.h"

/* A benchmark's policy, and its name, with which the names of its results start. */
typedef struct {
    const bg_policy *policy; /* or NULL, where one side has no such benchmark */
    const char *name;
} bg_named_policy;

bg_named_policy bg_policy_of(const bg_benchmark *benchmark);
/* `stage_of` is the pipeline that the result is a stage of, or NULL. */
bg_policy bg_result_policy(bg_arena *arena, bg_named_policy owner, const char *result,
                           const char *stage_of);
/* The stricter of the two sides', for a result as head names it. *loosened may become NULL. */
bg_policy bg_stricter_result_policy(const char **loosened, bg_arena *arena, bg_named_policy base,
                                    bg_named_policy head, const char *result, const char *stage_of);

#endif

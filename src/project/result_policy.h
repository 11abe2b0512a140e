/* Finds a result's policy: its benchmark's, overridden by matching entries of `results:`. */
#ifndef BG_PROJECT_RESULT_POLICY_H
#define BG_PROJECT_RESULT_POLICY_H

#include "project/suite/suite.h"

/* This pairs a benchmark's policy with its name, which its results' names start with. */
typedef struct {
    const bg_policy *policy; /* NULL if this side has no such benchmark */
    const char *name;
} bg_named_policy;

bg_named_policy bg_policy_of(const bg_benchmark *benchmark);
/* `stage_of` is the pipeline that the result is a stage of, or NULL. */
bg_policy bg_result_policy(bg_arena *arena, bg_named_policy owner, const char *result,
                           const char *stage_of);
/*
 * Returns the stricter of the two sides' policies for a result, which is named as in head.
 * *loosened says what head has relaxed, and is NULL if it has relaxed nothing.
 */
bg_policy bg_stricter_result_policy(const char **loosened, bg_arena *arena, bg_named_policy base,
                                    bg_named_policy head, const char *result, const char *stage_of);

#endif

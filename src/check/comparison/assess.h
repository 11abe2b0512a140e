/* Judges whole runs: matches their results, and finds what only shows across results. */
#ifndef BG_CHECK_COMPARISON_ASSESS_H
#define BG_CHECK_COMPARISON_ASSESS_H

#include "judge/suspects.h"

typedef struct {
    bg_policy policy;
    const char *changed; /* what head changed or loosened, as in bg_evidence */
} bg_own_policy;

typedef struct {
    const char *suite;
    bg_strings filters;
    const bg_suspects *suspects; /* in a second measurement, the only results to judge */
    const bg_run *head;
    const bg_run *base, *baseline_arm, *recorded, *next_recorded; /* Each may be NULL. */
    const bg_measurement *base_failure; /* an error that replaces all of the base's results */
    bg_evidence common;                 /* the evidence that all results share */
    const bg_own_policy *policies;      /* if set, a policy for each of head's results */
} bg_assessment;

/* Appends a result for each of head's that the filters pick, and for each that head has lost. */
bg_certainties bg_assess(bg_results *out, bg_arena *arena, const bg_assessment *assessment);

bg_result bg_skipped_result(const char *suite, const char *name);
bg_result bg_missing_result(const char *suite, const char *name);
/* Returns the result of a benchmark that an interrupt or the deadline left without samples. */
bg_result bg_unmeasured_result(const char *suite, const char *name);

#endif

/* Judging whole runs: pairing their results, and what only shows across results. */
#ifndef BG_COMPARISON_ASSESS_H
#define BG_COMPARISON_ASSESS_H

#include "judge/suspects.h"

typedef struct {
    bg_policy policy;
    const char *changed; /* as in bg_evidence */
} bg_own_policy;

typedef struct {
    const char *suite;
    bg_strings filters;
    const bg_suspects *suspects; /* in a second measurement, all that counts; else NULL */
    const bg_run *head, *base, *baseline_arm, *recorded,
        *next_recorded;                 /* all but head may be NULL */
    const bg_measurement *base_failure; /* stands in for all of the base's, or NULL */
    bg_evidence common;                 /* what every result's evidence starts from */
    const bg_own_policy
        *policies; /* or NULL: for each of head's results, instead of the common one */
} bg_assessment;

/* Appends a result for each of head's that the filters pick, and for each that head has lost. */
bg_certainties bg_assess(bg_results *out, bg_arena *arena, const bg_assessment *assessment);

bg_result bg_skipped_result(const char *suite, const char *name);
bg_result bg_missing_result(const char *suite, const char *name);
/* For what an interrupt or the deadline left without samples. */
bg_result bg_unmeasured_result(const char *suite, const char *name);

#endif

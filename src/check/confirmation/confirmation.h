/* Takes one benchmark through the steps of a check: observe, screen, confirm, explain. */
#ifndef BG_CHECK_CONFIRMATION_CONFIRMATION_H
#define BG_CHECK_CONFIRMATION_CONFIRMATION_H

#include "check/explain/explain.h"

/*
 * Judges the benchmark on arms that are built, and fills in the comparison's arms itself. Nothing
 * fails unless it fails again in a second measurement, from which every other cause that is known
 * has been removed. `explainer` may be NULL. Errors are those of bg_run_comparison().
 */
int bg_judge_benchmark(bg_comparison_outcome *out, bg_session *session, bg_arms *arms,
                       const bg_benchmark_comparison *comparison, bg_explainer *explainer,
                       bg_error *err);

#endif

/* Adds notes to verdicts: caveats, and advice on what would settle an undecided result. */
#ifndef BG_CHECK_COMPARISON_ADVICE_H
#define BG_CHECK_COMPARISON_ADVICE_H

#include "check/comparison/comparison.h"

void bg_add_caveats(bg_result *result, bg_arena *arena, const bg_benchmark_comparison *comparison,
                    const bg_part *part);
/* Gives all of a benchmark's inconclusive results the same recommendation. */
void bg_add_advice(bg_comparison_outcome *outcome, bg_arena *arena,
                   const bg_benchmark_comparison *comparison);

#endif

/* What a report adds to its verdicts: caveats, and what would settle the undecided. */
#ifndef BG_COMPARISON_ADVICE_H
#define BG_COMPARISON_ADVICE_H

#include "comparison/comparison.h"

void bg_add_caveats(bg_result *result, bg_arena *arena, const bg_benchmark_comparison *comparison,
                    const bg_part *part);
/* Gives all of a benchmark's inconclusive results the same recommendation. */
void bg_add_advice(bg_comparison_outcome *outcome, bg_arena *arena,
                   const bg_benchmark_comparison *comparison);

#endif

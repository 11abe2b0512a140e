/* Counts a benchmark's use of the heap. Of the results, only leaks depend on the clock. */
#ifndef BG_LIBRARY_COUNTING_H
#define BG_LIBRARY_COUNTING_H

#include "library/state.h"

/* Gives `to` the routine's heap metrics, or an error, or a note on why there are none. */
void bg_count_routine(bg_measurement *to, bg_arena *arena, const bg_routine *routine);
/* Whether the heap metrics show a leak by the default policy. */
bool bg_has_leaked(const bg_measurement *measurement);
/* Only runs the loop, while the gate counts instructions. It can give `to` only an error. */
void bg_repeat_routine(bg_measurement *to, bg_arena *arena, const bg_routine *routine,
                       uint64_t iterations);

#endif

/* Times a benchmark: warm-up, batches of a calibrated size, then iterations one by one. */
#ifndef BG_LIBRARY_TIMING_H
#define BG_LIBRARY_TIMING_H

#include "library/state.h"

/* Durations are in nanoseconds. Each phase takes at least one iteration. */
typedef struct {
    double warm_up, batch, batches, singles;
    size_t most_singles;
    int64_t (*now)(void);
    long (*preemptions)(void); /* how often this thread has had its CPU taken away */
} bg_timing_plan;

/* These time a sample within the program, a round under the gate, and a run by hand. */
extern const bg_timing_plan bg_timing_brief, bg_timing_round, bg_timing_thorough;

/* Gives the routine's entry in `run` its timed metrics or an error, and appends its stages. */
void bg_time_routine(bg_run *run, bg_arena *arena, const bg_routine *routine,
                     const bg_timing_plan *plan);

#endif

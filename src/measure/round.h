/* Runs one round, in which every arm makes its calls once and gives one value of each metric. */
#ifndef BG_MEASURE_ROUND_H
#define BG_MEASURE_ROUND_H

#include "core/util/random.h"
#include "measure/pairing.h"

/* This is one arm's share of a round. */
typedef struct {
    bg_runner *runner;
    bg_calls calls;
    bool cpu_time; /* The CPU time that a harness reports stands for its time. */

    /* The round fills in the rest: the results under their full names, or why there are none. */
    bg_run results;
    const char *failure, *output;
    bg_execution *processes; /* the outcome of each call */
    bg_descendants service_before, service_after;
} bg_arm_round;

/* Runs the arms in the order given. Errors are those of bg_launch(). */
int bg_run_round(bg_arm_round *arms, size_t count, const bg_pairing *pairing, bg_random *random,
                 bg_arena *arena, bg_error *err);

#endif

/* Gives the calls that run a judged part again for a closer look, on arms that are still set up. */
#ifndef BG_MEASURE_RERUN_H
#define BG_MEASURE_RERUN_H

#include "measure/sampler.h"

typedef struct {
    bg_runner *runner;  /* the arm's runner, or NULL if the arm has no share in the part */
    const char *folder; /* a temporary folder, which lasts until the sampler is closed */
    bg_calls calls;     /* a call for each stage, or one for the row */
    bg_calls overhead;  /* a call of the row with next to no iterations, if there can be one */
    const char *row;    /* the row's name in those calls, which may run others too, or NULL */
    bool is_marked;     /* The harness tells a profiler when it measures. */
} bg_rerun;

/* A size, such as the heap's peak, needs the same number of iterations in every arm. */
typedef enum { BG_FOR_TIME, BG_FOR_ALLOCATIONS, BG_FOR_SIZE } bg_rerun_purpose;

int bg_sampler_rerun(bg_rerun *out, bg_sampler *sampler, size_t part, size_t index,
                     bg_rerun_purpose purpose, bg_error *err);

#endif

/* An arm's own clock, which stands still while the arm is stopped. */
#ifndef BG_MEASURE_OWN_CLOCK_H
#define BG_MEASURE_OWN_CLOCK_H

#include "protocol/clock.h"
#include "runner/process.h"

/* Closed when zeroed. */
typedef struct {
    bg_shared_clock *shared;
    int library, file;
} bg_own_clock;

/* Gives the job's programs such a clock, through its environment. */
int bg_own_clock_open(bg_own_clock *out, bg_job *job, bg_arena *arena, bg_error *err);
void bg_own_clock_close(bg_own_clock *clock);

#endif

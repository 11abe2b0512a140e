/* Gives an arm a clock of its own, which stands still while the arm is stopped. */
#ifndef BG_MEASURE_OWN_CLOCK_H
#define BG_MEASURE_OWN_CLOCK_H

#include "core/protocol/clock.h"
#include "runner/process.h"

/* A zeroed clock is closed. */
typedef struct {
    bg_shared_clock *shared;
    int library, file;
} bg_own_clock;

/* Opens a clock, and passes it to the job's programs through their environment. */
int bg_own_clock_open(bg_own_clock *out, bg_job *job, bg_arena *arena, bg_error *err);
void bg_own_clock_close(bg_own_clock *clock);

#endif

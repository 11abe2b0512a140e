/* How the arms of one round share the machine. */
#ifndef BG_MEASURE_PAIRING_H
#define BG_MEASURE_PAIRING_H

#include "runner/runner.h"

typedef struct {
    bool together; /* the arms are alive at once; otherwise each ends before the next starts */
    /* As bg_launch(). It gets one job of each arm where they run together, and else just one. */
    int (*launch)(bg_execution *outcomes, bg_arena *arena, bg_job *jobs, size_t count,
                  bg_error *err);
} bg_pairing;

/* One arm after the other. */
extern const bg_pairing bg_sequential_pairing;
/* All at once on one core, so that whatever slows one arm slows all. CPU time is compared. */
extern const bg_pairing bg_concurrent_pairing;
/* In turns of a few milliseconds, kept by signals. An arm's time is the sum of its turns. */
extern const bg_pairing bg_turns_pairing;

#endif

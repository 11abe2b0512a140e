/* A pairing is a way for the arms of one round to share the machine. */
#ifndef BG_MEASURE_PAIRING_H
#define BG_MEASURE_PAIRING_H

#include "runner/runner.h"

typedef struct {
    bool together; /* The arms are alive at once, rather than one after the other. */
    /* Works like bg_launch(), on a job of each arm if they run together, and else on just one. */
    int (*launch)(bg_execution *outcomes, bg_arena *arena, bg_job *jobs, size_t count,
                  bg_error *err);
} bg_pairing;

/* The arms run one after the other. */
extern const bg_pairing bg_sequential_pairing;
/* The arms run at once on one core, so that what slows one slows all. CPU time is compared. */
extern const bg_pairing bg_concurrent_pairing;
/* The arms take turns of a few ms, kept by signals. An arm's time is the sum of its turns. */
extern const bg_pairing bg_turns_pairing;

#endif

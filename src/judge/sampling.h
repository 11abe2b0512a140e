/*
 * The one sampling loop. It takes rounds until every part is decided or out of time. A *part* is
 * results that are sampled together and stop together. The loop starts no process and reads no
 * clock itself, so the gate, the C library and the simulations all use it.
 */
#ifndef BG_JUDGE_SAMPLING_H
#define BG_JUDGE_SAMPLING_H

#include "core/util/random.h"
#include "judge/stopping.h"

enum { BG_MOST_ARMS = 3 };

typedef struct {
    size_t arms;
    bg_part_state *parts; /* `run` sets `done` on a part that cannot be measured. */
    size_t part_count;
    bg_effort effort; /* each part's effort, with the defaults filled in */
    bg_random *random;

    void *context;
    int64_t (*now)(void *context);
    /* Moves the parts that can run with the first to the front, and counts them. It may be NULL. */
    size_t (*gather)(void *context, size_t *parts, size_t count);
    /* Takes one sample of `parts` from every arm. `order` holds the arms' numbers, shuffled. */
    int (*run)(void *context, const size_t *parts, size_t count, const size_t *order,
               bg_error *err);
    /* Judges a part's samples so far. */
    bg_certainties (*look)(void *context, size_t part);
} bg_sampling;

/* A round visits every undecided part, so all advance together. Errors are those of `run`. */
int bg_take_rounds(const bg_sampling *sampling, bg_arena *arena, bg_error *err);
/* A `now` that reads the real clock. */
int64_t bg_real_clock(void *context);

#endif

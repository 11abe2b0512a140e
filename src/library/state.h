/* One call of a benchmark's function, whose loop is steered by a pass: timing, or counting. */
#ifndef BG_LIBRARY_STATE_H
#define BG_LIBRARY_STATE_H

#include "benchgate/bench.h"
#include "core/model/run.h"

typedef struct {
    const char *name;
    bg_function *function;
    void *data;
} bg_routine;

/* The accounts that the loop's cost is charged to. Stages are numbered as they first appear. */
enum { BG_UNSTAGED, BG_PAUSED, BG_FIRST_STAGE, BG_ACCOUNTS = BG_FIRST_STAGE + 64 };

/* What a benchmark's function declares about itself. */
typedef struct {
    bg_strings stages;
    bg_measurement own;   /* its own metrics and context */
    bg_measurement rates; /* its rates, as amounts per iteration */
    uint64_t heap_iterations;
} bg_declared;

typedef struct bg_pass bg_pass;
struct bg_pass {
    /* Ends the batch, if one has begun. Returns the next one's size, or 0 to end the loop. */
    uint64_t (*advance)(bg_pass *pass);
    /* Charges what follows to another account. Every iteration begins as BG_UNSTAGED. */
    void (*charge)(bg_pass *pass, size_t account);
    bg_declared declared;
};

/*
 * Names that the function declares are kept in `arena`. With NULL they are dropped, so that nothing
 * is allocated. Fails with the benchmark's own message, or where it misuses the loop.
 */
int bg_pass_run(bg_pass *pass, bg_arena *arena, const bg_routine *routine, bg_error *err);

#endif

/* Counting the instructions of a call, in an untimed run. */
#ifndef BG_RUNNER_INSTRUCTIONS_H
#define BG_RUNNER_INSTRUCTIONS_H

#include "runner/runner.h"

typedef struct {
    const char *unit;
    const char *valgrind; /* the path of Valgrind, or NULL for the CPU's counter */
} bg_instruction_counter;

/* The unit is NULL where this machine has neither a counter in its CPU nor Valgrind. */
bg_instruction_counter bg_find_instruction_counter(bg_arena *arena, const bg_host *host);

typedef struct {
    double count;
    const char *failure; /* why there is no count, or NULL */
} bg_instruction_count;

/* `folder` is for temporary files. Errors are those of bg_launch(). */
int bg_count_instructions(bg_instruction_count *out, bg_instruction_counter counter,
                          bg_runner *runner, bg_arena *arena, bg_call call, const char *folder,
                          bg_error *err);

#endif

/* Runs one arm's commands under the recorder, and names what it saw. */
#ifndef BG_MEASURE_PROFILE_PROFILER_H
#define BG_MEASURE_PROFILE_PROFILER_H

#include "measure/profile/frame.h"
#include "measure/profile/trace.h"
#include "runner/runner.h"

typedef struct {
    bg_runner *runner;
    const char *tree;    /* the arm's checkout of the repository */
    const char *folder;  /* the arm's temporary folder, which may hold its programs */
    const bg_map *files; /* the repository's files, by their paths in it */
} bg_profiled_arm;

typedef struct bg_profiler bg_profiler;

/* The frames and code in its stacks are valid until the profiler is closed. */
bg_profiler *bg_profiler_open(bg_arena *parent, bg_profiled_arm arm);
void bg_profiler_close(bg_profiler *profiler);

typedef struct {
    bg_stacks stacks;
    const char *failure; /* why there are no stacks and what to do about it, or NULL */
    bool was_marked;     /* The program sent a BG_MARK_TIMING. */
    bool mixes_rows;     /* A harness gave several results, and no stack says which it is of. */
} bg_profiled_call;

/* `only_marked` keeps to the parts between BG_MARK_TIMINGs. Errors are those of bg_launch(). */
int bg_profile_call(bg_profiled_call *out, bg_profiler *profiler, bg_call call, bg_cost cost,
                    bool only_marked, bg_error *err);
/* Returns advice on how to get better names for the stacks so far, or NULL. */
const char *bg_profiler_advice(const bg_profiler *profiler, bg_arena *arena);

#endif

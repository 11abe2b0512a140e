/* Samples the stacks of a running command, across its threads and child processes. */
#ifndef BG_MEASURE_PROFILE_RECORDER_H
#define BG_MEASURE_PROFILE_RECORDER_H

#include "measure/profile/trace.h"

typedef struct {
    bg_cost cost;
    bool only_marked; /* Only the parts between the program's BG_MARK_TIMINGs count. */
    bg_modules *modules;
    pid_t service; /* a process whose descendants are sampled too, or 0 */
} bg_recorder_request;

typedef struct bg_recorder bg_recorder;

/*
 * Continues a stopped descendant, and samples it from another thread. That thread has the arena and
 * the modules to itself until bg_recorder_finish().
 */
bg_recorder *bg_recorder_start(bg_arena *arena, bg_recorder_request request, pid_t held);

typedef struct {
    bg_trace_samples samples;
    bool was_refused; /* The system refused tracing. */
    bool was_marked;  /* The program sent a BG_MARK_TIMING. */
} bg_recorded;

/* Waits for the process to end. */
bg_recorded bg_recorder_finish(bg_recorder *recorder);

#endif

/*
 * What a Go program's threads do not show, read from its runtime's own tables: a goroutine that
 * sleeps is on no thread, and its allocations bypass malloc.
 */
#ifndef BG_MEASURE_PROFILE_GO_RUNTIME_H
#define BG_MEASURE_PROFILE_GO_RUNTIME_H

#include "measure/profile/trace.h"

/* Go's runtime is asked to record one allocation in about this many bytes. */
#define BG_GO_SAMPLE_PERIOD "512"

/* Both functions append copies of `model`, and none for a program without Go's symbols. */

/* Adds the goroutines that are in time.Sleep(). They share the model's weight. */
void bg_add_sleeping_goroutines(bg_trace_samples *out, bg_arena *arena, bg_unwinder *unwinder,
                                bg_trace_sample model);
/* Adds all that the process has allocated so far, in blocks or in bytes. */
void bg_add_go_allocations(bg_trace_samples *out, bg_arena *arena, bg_unwinder *unwinder,
                           bg_trace_sample model, bg_cost cost);

#endif

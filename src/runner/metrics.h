/* Turns what one execution gave into named results, in which each metric has a single value. */
#ifndef BG_RUNNER_METRICS_H
#define BG_RUNNER_METRICS_H

#include "core/model/benchmark.h"
#include "core/model/run.h"
#include "guest/heap_probe.h"
#include "os/descendants.h"
#include "runner/process.h"

/* `stages`, `counts` and `gaps` have an entry for each of the benchmark's stages. */
void bg_metrics_timed(bg_run *out, bg_arena *arena, const bg_benchmark *benchmark,
                      const bg_execution *stages, bool less_queueing);
/* A gap says why its stage was not counted, and is otherwise NULL. */
void bg_metrics_counted(bg_run *out, bg_arena *arena, const bg_benchmark *benchmark,
                        const bg_heap_counts *counts, const char *const *gaps);
/* Adds to a benchmark's first result what its service has used since `before`. */
void bg_metrics_served(bg_run *out, bg_arena *arena, const bg_benchmark *benchmark,
                       bg_descendants before, bg_descendants after);
/* Measures a benchmark's `size`. Returns why that failed, or NULL. */
const char *bg_metrics_sized(bg_run *out, bg_arena *arena, const bg_benchmark *benchmark,
                             const char *root);
/* Takes over what a harness reported. `process` is NULL where its memory is beside the point. */
void bg_metrics_reported(bg_run *out, bg_arena *arena, const bg_benchmark *benchmark,
                         const bg_run *reported, const bg_execution *process);

/* Returns the full name of a result that the benchmark's program calls `reported`. */
const char *bg_result_name(bg_arena *arena, const bg_benchmark *benchmark, const char *reported,
                           bool in_process);

#endif

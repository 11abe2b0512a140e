/*
 * Measures any stretch of a program: time, throughput, CPU and memory.
 *
 * Functions that return int give 0, or -1 with the cause in bg_profiler_error(). The three that
 * record may be called from any thread; the others belong to one thread at a time.
 */
#ifndef BENCHGATE_PROFILER_H
#define BENCHGATE_PROFILER_H

#include <benchgate/bench.h>
#include <benchgate/memory.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct bg_profiler bg_profiler;

typedef struct {
    const char *name, *unit;
    double value;
    bg_direction better;
} bg_profile_metric;

typedef struct {
    double elapsed_ns, cpu_ns; /* The CPU time is the whole process's. */
    double cpu_percent;        /* the use of one core, so threads take it over 100 */
    double gpu_percent;        /* the mean of the readings recorded; NaN where there are none */
    uint64_t operations, samples;
    double operations_per_second, samples_per_second;
    const bg_memory_stats *memory;
    const bg_profile_metric *const *metrics;
    size_t metric_count;
    const char *text; /* the profile for people, in lines */
} bg_profile;

/* Returns NULL when memory runs out. Functions that take a profiler treat NULL as a failure. */
bg_profiler *bg_profiler_new(void);
/* Frees the profiler and its profile, even while it runs. NULL is allowed. */
void bg_profiler_free(bg_profiler *profiler);
/* Why the latest failed call failed, or "". */
const char *bg_profiler_error(const bg_profiler *profiler);

/*
 * With false, from the next start on the memory statistics hold only what is passed to
 * bg_memory_record_allocation() and bg_memory_record_free(), and malloc runs at full speed.
 */
void bg_profiler_count_malloc(bg_profiler *profiler, bool count);

/* Starts afresh, forgetting the previous profile. Fails if the profiler is running. */
int bg_profiler_start(bg_profiler *profiler);
/* Ends the stretch that is measured. Fails unless the profiler is running. */
int bg_profiler_stop(bg_profiler *profiler);

/*
 * These add to the running profile, and do nothing at other times. Operations and samples are two
 * counts of work that you define, such as a model's steps and its examples. Each gives a rate.
 */
void bg_profiler_record_operations(bg_profiler *profiler, uint64_t count);
void bg_profiler_record_samples(bg_profiler *profiler, uint64_t count);
/* Records one reading of the GPU's use, from 0 to 100. Any other value is left out. */
void bg_profiler_record_gpu(bg_profiler *profiler, double percent);

/*
 * Sets one of up to 64 figures of your own, at any time after the start. The value must be finite,
 * the name under 128 bytes, and the unit under 32. `unit` may be NULL.
 */
int bg_profiler_metric(bg_profiler *profiler, const char *name, double value, const char *unit,
                       bg_direction better);

/*
 * Returns the profile up to the stop, or up to now while it runs, or NULL before the start. It is
 * valid until the next call.
 */
const bg_profile *bg_profiler_read(bg_profiler *profiler);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif

/* Implements benchgate/profiler.h. */
#include "benchgate/profiler.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/clock.h"
#include "core/util/text.h"
#include "core/util/units.h"
#include "library/memory/watch.h"

/* The sizes are fixed because a running profiler must not allocate. */
enum { MOST_METRICS = 64, NAME_SIZE = 128, UNIT_SIZE = 32, LINE_SIZE = NAME_SIZE + 80 };
/* GPU readings are summed as whole millionths of a percent, since integers add atomically. */
enum { GPU_STEPS = 1000000 };

typedef struct {
    bg_profile_metric shown;
    char name[NAME_SIZE], unit[UNIT_SIZE];
} custom_metric;

/* A profiler is one allocation, so that using it never disturbs the heap that it watches. */
struct bg_profiler {
    _Atomic enum { FRESH, RUNNING, STOPPED } phase;
    _Atomic uint64_t operations, samples, gpu_readings, gpu_total;
    bool ignores_malloc;
    int64_t started, cpu_started;
    bg_heap_watch watch;

    bg_profile profile;
    bg_memory_stats memory;
    custom_metric metrics[MOST_METRICS];
    const bg_profile_metric *metric_list[MOST_METRICS];
    const char *error;
    size_t text_size;
    char text[(MOST_METRICS + 16) * LINE_SIZE];
};

static int refuse(bg_profiler *profiler, const char *why)
{
    if (profiler)
        profiler->error = why;
    return -1;
}

bg_profiler *bg_profiler_new(void)
{
    bg_profiler *profiler = calloc(1, sizeof *profiler);
    if (profiler)
        profiler->error = "";
    return profiler;
}

void bg_profiler_free(bg_profiler *profiler)
{
    if (profiler)
        bg_heap_watch_close(&profiler->watch);
    free(profiler);
}

const char *bg_profiler_error(const bg_profiler *profiler)
{
    return profiler ? profiler->error : "out of memory";
}

void bg_profiler_count_malloc(bg_profiler *profiler, bool count)
{
    if (profiler)
        profiler->ignores_malloc = !count;
}

static bool is_running(const bg_profiler *profiler)
{
    return profiler && profiler->phase == RUNNING;
}

static int require_start(bg_profiler *profiler)
{
    if (!profiler || profiler->phase == FRESH)
        return refuse(profiler,
                      "the profiler has not been started; call bg_profiler_start() first");
    return 0;
}

int bg_profiler_start(bg_profiler *profiler)
{
    if (!profiler || is_running(profiler))
        return refuse(profiler, "the profiler is running already; call bg_profiler_stop() first");
    profiler->operations = profiler->samples = profiler->gpu_readings = profiler->gpu_total = 0;
    profiler->profile = (bg_profile){
        .memory = &profiler->memory,
        .metrics = profiler->metric_list,
        .text = profiler->text,
    };
    bg_heap_watch_open(&profiler->watch, !profiler->ignores_malloc);
    profiler->phase = RUNNING;
    profiler->started = bg_now();
    profiler->cpu_started = bg_cpu_now();
    return 0;
}

static bg_memory_stats memory_stats(bg_heap_watch *watch)
{
    bg_heap_change change = bg_heap_watch_read(watch);
    double allocated = (double)change.allocated_bytes;
    return (bg_memory_stats){
        .uncounted = watch->uncounted,
        .peak_bytes = (uint64_t)change.peak,
        .current_bytes = change.live > 0 ? (uint64_t)change.live : 0,
        .allocated_bytes = (uint64_t)change.allocated_bytes,
        .freed_bytes = (uint64_t)change.deallocated_bytes,
        .allocations = (uint64_t)change.allocations,
        .frees = (uint64_t)change.deallocations,
        .freed_ratio = allocated > 0 ? (double)change.deallocated_bytes / allocated : 1,
        .mean_allocation_bytes = change.allocations ? allocated / (double)change.allocations : 0,
    };
}

static void take_readings(bg_profiler *profiler)
{
    bg_profile *profile = &profiler->profile;
    profile->cpu_ns = (double)(bg_cpu_now() - profiler->cpu_started);
    profile->elapsed_ns = fmax(bg_since(profiler->started), 1);
    profile->cpu_percent = 100 * profile->cpu_ns / profile->elapsed_ns;
    profile->operations = profiler->operations;
    profile->samples = profiler->samples;
    profile->operations_per_second = (double)profile->operations * BG_SECOND / profile->elapsed_ns;
    profile->samples_per_second = (double)profile->samples * BG_SECOND / profile->elapsed_ns;
    double readings = (double)profiler->gpu_readings;
    profile->gpu_percent = readings > 0 ? (double)profiler->gpu_total / GPU_STEPS / readings : NAN;
    profiler->memory = memory_stats(&profiler->watch);
}

int bg_profiler_stop(bg_profiler *profiler)
{
    if (require_start(profiler) < 0)
        return -1;
    if (!is_running(profiler))
        return refuse(profiler, "the profiler is stopped already; call bg_profiler_start() first");
    profiler->phase = STOPPED;
    take_readings(profiler);
    bg_heap_watch_close(&profiler->watch);
    return 0;
}

void bg_profiler_record_operations(bg_profiler *profiler, uint64_t count)
{
    if (is_running(profiler))
        profiler->operations += count;
}

void bg_profiler_record_samples(bg_profiler *profiler, uint64_t count)
{
    if (is_running(profiler))
        profiler->samples += count;
}

void bg_profiler_record_gpu(bg_profiler *profiler, double percent)
{
    if (is_running(profiler) && percent >= 0 && percent <= 100) {
        profiler->gpu_total += (uint64_t)llround(percent * GPU_STEPS);
        profiler->gpu_readings++;
    }
}

int bg_profiler_metric(bg_profiler *profiler, const char *name, double value, const char *unit,
                       bg_direction better)
{
    if (require_start(profiler) < 0)
        return -1;
    unit = unit ? unit : "";
    if (!name || !*name || strlen(name) >= NAME_SIZE || strlen(unit) >= UNIT_SIZE)
        return refuse(profiler, "a metric needs a name of 1 to 127 bytes, and a unit of under 32");
    if (!isfinite(value))
        return refuse(profiler, "a metric's value must be a finite number");

    size_t at = 0, *count = &profiler->profile.metric_count;
    while (at < *count && !bg_equal(profiler->metrics[at].name, name))
        at++;
    if (at == MOST_METRICS)
        return refuse(profiler, "a profile holds at most 64 metrics");
    custom_metric *metric = &profiler->metrics[at];
    memmove(metric->name, name, strlen(name) + 1);
    memmove(metric->unit, unit, strlen(unit) + 1);
    metric->shown = (bg_profile_metric){metric->name, metric->unit, value, better};
    profiler->metric_list[at] = &metric->shown;
    *count += at == *count;
    return 0;
}

static BG_PRINTF(3, 4) void add_line(bg_profiler *profiler, const char *label, const char *format,
                                     ...)
{
    char figures[LINE_SIZE - 20], *line = profiler->text + profiler->text_size;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(figures, sizeof figures, format, arguments);
    va_end(arguments);
    snprintf(line, LINE_SIZE, "%-12s %s\n", label, figures);
    profiler->text_size += strlen(line);
}

static void describe_memory(bg_profiler *profiler)
{
    const bg_memory_stats *memory = &profiler->memory;
    if (memory->uncounted)
        add_line(profiler, "malloc", "not counted: %s", memory->uncounted);
    if (memory->uncounted && !memory->allocations)
        return;
    add_line(profiler, "heap", "%s at the peak, %s now",
             bg_show((double)memory->peak_bytes, "bytes").text,
             bg_show((double)memory->current_bytes, "bytes").text);
    add_line(profiler, "allocations", "%" PRIu64 " (%s, mean %s)", memory->allocations,
             bg_show((double)memory->allocated_bytes, "bytes").text,
             bg_show(memory->mean_allocation_bytes, "bytes").text);
    add_line(profiler, "frees", "%" PRIu64 " (%s, %.1f%%)", memory->frees,
             bg_show((double)memory->freed_bytes, "bytes").text, 100 * memory->freed_ratio);
}

static void describe(bg_profiler *profiler)
{
    const bg_profile *profile = &profiler->profile;
    profiler->text_size = 0;
    add_line(profiler, "elapsed", "%s", bg_show(profile->elapsed_ns, "ns").text);
    add_line(profiler, "CPU", "%.1f%%", profile->cpu_percent);
    if (!isnan(profile->gpu_percent))
        add_line(profiler, "GPU", "%.1f%%", profile->gpu_percent);
    if (profile->operations)
        add_line(profiler, "operations", "%" PRIu64 " (%s)", profile->operations,
                 bg_show(profile->operations_per_second, "ops/s").text);
    if (profile->samples)
        add_line(profiler, "samples", "%" PRIu64 " (%s)", profile->samples,
                 bg_show(profile->samples_per_second, "samples/s").text);
    describe_memory(profiler);
    for (size_t i = 0; i < profile->metric_count; i++) {
        const bg_profile_metric *metric = profile->metrics[i];
        add_line(profiler, metric->name, "%s", bg_show(metric->value, metric->unit).text);
    }
}

const bg_profile *bg_profiler_read(bg_profiler *profiler)
{
    if (require_start(profiler) < 0)
        return NULL;
    if (is_running(profiler))
        take_readings(profiler);
    describe(profiler);
    return &profiler->profile;
}

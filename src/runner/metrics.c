#include "runner/metrics.h"

#include <math.h>
#include <sys/stat.h>

#include "util/file.h"
#include "util/units.h"

static bg_metric *set(bg_arena *arena, bg_measurement *measurement, const char *name, double value)
{
    bg_metric *metric = bg_metric_standard_entry(arena, measurement, name);
    metric->value = value;
    return metric;
}

static bg_measurement *stage_entry(bg_run *out, bg_arena *arena, const bg_benchmark *benchmark,
                                   size_t stage)
{
    const char *name =
        bg_format(arena, "%s/%s", benchmark->name, benchmark->stages.items[stage].name);
    bg_measurement *measurement = bg_run_entry(arena, out, name);
    measurement->stage_of = benchmark->name;
    return measurement;
}

static bool is_pipeline(const bg_benchmark *benchmark)
{
    return benchmark->stages.items[0].name != NULL;
}

static void set_times(bg_arena *arena, bg_measurement *measurement, const bg_execution *outcome,
                      bool less_queueing, double items)
{
    double time = fmax(1, outcome->wall - (less_queueing ? outcome->queued : 0));
    bg_metric *metric = set(arena, measurement, "time", time);
    BG_PUSH(arena, &metric->operations, time);
    set(arena, measurement, "cpu_time", outcome->cpu);
    set(arena, measurement, "cpu_percent", round(1000 * outcome->cpu / time) / 10);
    set(arena, measurement, "peak_rss", outcome->peak_rss);
    set(arena, measurement, BG_TOTAL_RSS, outcome->total_rss);
    set(arena, measurement, "ops_per_second", BG_SECOND / time);
    if (items > 0)
        set(arena, measurement, "items_per_second", items * BG_SECOND / time);
}

void bg_metrics_timed(bg_run *out, bg_arena *arena, const bg_benchmark *benchmark,
                      const bg_execution *stages, bool less_queueing)
{
    bg_execution total = {0};
    for (size_t i = 0; i < benchmark->stages.count; i++) {
        total.wall += stages[i].wall;
        total.cpu += stages[i].cpu;
        total.queued += stages[i].queued;
        total.peak_rss = fmax(total.peak_rss, stages[i].peak_rss);
        total.total_rss = fmax(total.total_rss, stages[i].total_rss);
    }
    set_times(arena, bg_run_entry(arena, out, benchmark->name), &total, less_queueing,
              benchmark->items);
    for (size_t i = 0; i < benchmark->stages.count && is_pipeline(benchmark); i++)
        set_times(arena, stage_entry(out, arena, benchmark, i), &stages[i], less_queueing, 0);
}

static void set_counts(bg_arena *arena, bg_measurement *measurement, const bg_heap_counts *counts,
                       const char *gap)
{
    if (gap) {
        BG_PUSH(arena, &measurement->notes, bg_format(arena, "heap not counted: %s", gap));
        return;
    }
    set(arena, measurement, "peak_heap", counts->peak_heap);
    set(arena, measurement, "allocations", counts->allocations);
    set(arena, measurement, "deallocations", counts->deallocations);
    set(arena, measurement, "allocated_bytes", counts->allocated_bytes);
    set(arena, measurement, "deallocated_bytes", counts->deallocated_bytes);
    set(arena, measurement, "leaked_bytes", counts->leaked_bytes);
}

void bg_metrics_counted(bg_run *out, bg_arena *arena, const bg_benchmark *benchmark,
                        const bg_heap_counts *counts, const char *const *gaps)
{
    bg_heap_counts total = {0};
    const char *gap = NULL;
    for (size_t i = 0; i < benchmark->stages.count; i++) {
        total.peak_heap = fmax(total.peak_heap, counts[i].peak_heap);
        total.allocations += counts[i].allocations;
        total.deallocations += counts[i].deallocations;
        total.allocated_bytes += counts[i].allocated_bytes;
        total.deallocated_bytes += counts[i].deallocated_bytes;
        total.leaked_bytes += counts[i].leaked_bytes;
        gap = gap ? gap : gaps[i];
    }
    set_counts(arena, bg_run_entry(arena, out, benchmark->name), &total, gap);
    for (size_t i = 0; i < benchmark->stages.count && is_pipeline(benchmark); i++)
        set_counts(arena, stage_entry(out, arena, benchmark, i), &counts[i], gaps[i]);
}

void bg_metrics_served(bg_run *out, bg_arena *arena, bg_descendants before, bg_descendants after)
{
    bg_measurement *first = out->measurements.items;
    if (!out->measurements.count || !first->metrics.count)
        return;
    first->metrics.capacity = 0; /* they are borrowed from what the harness reported */
    /* The C library runs for a set time, and so asks more of a service that is faster. */
    set(arena, first, "service_cpu_time", fmax(0, after.cpu - before.cpu))->incidental =
        first->in_process;
    set(arena, first, "service_peak_rss", after.peak_rss);
}

const char *bg_metrics_sized(bg_run *out, bg_arena *arena, const bg_benchmark *benchmark,
                             const char *root)
{
    bg_strings files = {0};
    bg_files_under(&files, arena, bg_path_resolve(arena, bg_path(arena, root, benchmark->size)));
    double size = 0;
    size_t count = 0;
    BG_EACH(const char *, path, files) {
        struct stat file;
        if (lstat(*path, &file) < 0 || !S_ISREG(file.st_mode))
            continue;
        size += (double)file.st_size;
        count++;
    }
    if (!count)
        return bg_format(arena, "there is no file at %s; check that `build` makes it",
                         *benchmark->size ? benchmark->size : ".");
    bg_measurement *entry = bg_run_entry(arena, out, benchmark->name);
    bg_property_set(arena, &entry->details, (bg_property){BG_SIZE_OF, benchmark->size, false});
    bg_metric_entry(arena, entry, "size", "bytes", false)->value = size;
    return NULL;
}

/* An entry that picks one of the library's benchmarks by name need not say it twice. */
const char *bg_result_name(bg_arena *arena, const bg_benchmark *benchmark, const char *reported,
                           bool in_process)
{
    const char *rest = in_process ? bg_after(reported, benchmark->name) : NULL;
    return rest && (!*rest || *rest == '/') ? reported
                                            : bg_format(arena, "%s/%s", benchmark->name, reported);
}

/* Other harnesses' samples are means over batches, which have no percentiles. */
static bool samples_single_operations(const char *format)
{
    return bg_equal(format, "benchgate") || bg_equal(format, "hyperfine") ||
           bg_equal(format, "llama-bench");
}

static void complete(bg_measurement *measurement, bg_arena *arena, const bg_benchmark *benchmark,
                     double peak_rss)
{
    bg_metric *time = bg_metric_find(measurement, "time");
    if (time && !time->operations.count && samples_single_operations(benchmark->format))
        time->operations = time->samples;
    if (measurement->stage_of)
        return;
    if (time && time->value > 0 && benchmark->items > 0 &&
        !bg_metric_find(measurement, "items_per_second"))
        set(arena, measurement, "items_per_second", benchmark->items * BG_SECOND / time->value);
    if (peak_rss <= 0 || bg_metric_find(measurement, "peak_rss"))
        return;
    bg_metric *peak = set(arena, measurement, "peak_rss", peak_rss);
    /* A load generator's memory says nothing about the service that it measures. */
    peak->incidental = benchmark->service.text && !measurement->in_process;
    peak->of_a_row = !measurement->in_process;
}

/* Where the rows cannot be told apart, each has the peak of all. */
static double peak_of_row(const bg_execution *process, const bg_row_span *span)
{
    double peak = 0;
    for (size_t at = span ? span->first : 0;
         span && at < span->end && at < process->row_peaks.count; at++)
        peak = fmax(peak, process->row_peaks.items[at]);
    return peak > 0 ? peak : process->peak_rss;
}

void bg_metrics_reported(bg_run *out, bg_arena *arena, const bg_benchmark *benchmark,
                         const bg_run *reported, const bg_execution *process)
{
    const bg_row_span *spans = process ? bg_row_spans(arena, reported, process->row_ends) : NULL;
    for (size_t i = 0; i < reported->measurements.count; i++) {
        const bg_measurement *source = &reported->measurements.items[i];
        bg_measurement *entry = bg_run_entry(
            arena, out, bg_result_name(arena, benchmark, source->name, source->in_process));
        const char *name = entry->name;
        *entry = *source;
        entry->name = name;
        if (source->stage_of)
            entry->stage_of =
                bg_result_name(arena, benchmark, source->stage_of, source->in_process);
        if (source->metrics.count)
            complete(entry, arena, benchmark,
                     process ? peak_of_row(process, spans ? &spans[i] : NULL) : 0);
    }
}

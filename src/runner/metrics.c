#include "runner/metrics.h"

#include <math.h>
#include <sys/stat.h>

#include "core/util/file.h"
#include "core/util/units.h"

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
    bg_metric *metric = set(arena, measurement, BG_TIME, time);
    BG_PUSH(arena, &metric->operations, time);
    set(arena, measurement, BG_CPU_TIME, outcome->cpu);
    set(arena, measurement, BG_CPU_PERCENT, round(1000 * outcome->cpu / time) / 10);
    set(arena, measurement, BG_PEAK_RSS, outcome->peak_rss);
    set(arena, measurement, BG_TOTAL_RSS, outcome->total_rss);
    set(arena, measurement, BG_OPS_PER_SECOND, BG_SECOND / time);
    if (items > 0)
        set(arena, measurement, BG_ITEMS_PER_SECOND, items * BG_SECOND / time);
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
    set(arena, measurement, BG_PEAK_HEAP, counts->peak_heap);
    set(arena, measurement, BG_ALLOCATIONS, counts->allocations);
    set(arena, measurement, BG_DEALLOCATIONS, counts->deallocations);
    set(arena, measurement, BG_ALLOCATED_BYTES, counts->allocated_bytes);
    set(arena, measurement, BG_DEALLOCATED_BYTES, counts->deallocated_bytes);
    set(arena, measurement, BG_LEAKED_BYTES, counts->leaked_bytes);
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

void bg_metrics_served(bg_run *out, bg_arena *arena, const bg_benchmark *benchmark,
                       bg_descendants before, bg_descendants after)
{
    bg_measurement *first = out->measurements.items;
    if (!out->measurements.count || !first->metrics.count)
        return;
    first->metrics.capacity = 0; /* The metrics are borrowed, so adding one must copy them. */
    /* A harness may run for a set time, and so ask more of a service that is faster. */
    bg_metric *cpu = set(arena, first, BG_SERVICE_CPU_TIME, fmax(0, after.cpu - before.cpu));
    cpu->varies_with_iterations = benchmark->harness != NULL;
    cpu->incidental = first->in_process; /* The C library always does. */
    set(arena, first, BG_SERVICE_PEAK_RSS, after.peak_rss)->varies_with_iterations =
        benchmark->harness != NULL;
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
    bg_metric_entry(arena, entry, BG_FILE_SIZE, "bytes", false)->value = size;
    return NULL;
}

/* An entry that is named after one of the C library's benchmarks does not repeat that name. */
const char *bg_result_name(bg_arena *arena, const bg_benchmark *benchmark, const char *reported,
                           bool in_process)
{
    const char *rest = in_process ? bg_after(reported, benchmark->name) : NULL;
    return rest && (!*rest || *rest == '/') ? reported
                                            : bg_format(arena, "%s/%s", benchmark->name, reported);
}

static void complete(bg_measurement *measurement, bg_arena *arena, const bg_benchmark *benchmark,
                     double peak_rss)
{
    bg_metric *time = bg_metric_find(measurement, BG_TIME);
    if (time && !time->operations.count && benchmark->harness->samples_operations)
        time->operations = time->samples;
    if (measurement->stage_of)
        return;
    if (time && time->value > 0 && benchmark->items > 0 &&
        !bg_metric_find(measurement, BG_ITEMS_PER_SECOND))
        set(arena, measurement, BG_ITEMS_PER_SECOND, benchmark->items * BG_SECOND / time->value);
    if (peak_rss <= 0 || bg_metric_find(measurement, BG_PEAK_RSS))
        return;
    bg_metric *peak = set(arena, measurement, BG_PEAK_RSS, peak_rss);
    /* A load generator's memory says nothing about the service that it measures. */
    peak->incidental = benchmark->service.text && !measurement->in_process;
    peak->varies_with_iterations = !measurement->in_process;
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

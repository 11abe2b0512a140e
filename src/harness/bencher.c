/* Reads the Bencher Metric Format, {benchmark: {measure: {"value": N}}}, which has no units. */
#include <strings.h>

#include "core/util/units.h"
#include "harness/common/reader.h"

/* Nothing marks this format but its shape, so all of the document must have that. */
static bool detect_json(const cJSON *header, const cJSON *record)
{
    (void)record;
    bool has_measure = false;
    const cJSON *benchmark, *measure;
    cJSON_ArrayForEach(benchmark, header) {
        if (!cJSON_IsObject(header) || !cJSON_IsObject(benchmark))
            return false;
        cJSON_ArrayForEach(measure, benchmark) {
            has_measure = cJSON_IsNumber(bg_member(measure, "value"));
            if (!has_measure)
                return false;
        }
    }
    return has_measure;
}

/* Bencher's own measures have a unit and a direction. The name is NULL for any other. */
static bg_input_metric built_in(const char *measure)
{
    if (strcasecmp(measure, "latency") == 0)
        return bg_scaled_metric(BG_TIME, 1);
    if (strcasecmp(measure, "throughput") == 0)
        return bg_scaled_metric(BG_OPS_PER_SECOND, 1);
    if (bg_equal(measure, "build-time"))
        return (bg_input_metric){{measure, "ns", .higher_is_better = false}, BG_SECOND};
    if (bg_equal(measure, "file-size"))
        return bg_metric_by_unit("B", measure);
    return (bg_input_metric){0};
}

static void note_assumption(bg_import *import, bg_measurement *measurement)
{
    const bg_metric *first = measurement->metrics.items;
    BG_PUSH(import->arena, &measurement->notes,
            bg_format(import->arena,
                      "the file does not say which way '%s' is better; %s" BG_IS_ASSUMED,
                      first->name, first->higher_is_better ? "higher" : "lower"));
}

static void read_benchmark(bg_import *import, const cJSON *benchmark)
{
    bg_measurement *measurement = bg_add_measurement(import, benchmark->string);
    const cJSON *measure;
    cJSON_ArrayForEach(measure, benchmark) {
        bg_input_metric input = built_in(measure->string);
        if (!input.kind.name)
            input = bg_metric_by_name(measure->string, "");
        bg_set_summary(import, measurement, input,
                       bg_need_number(import->parser, measure, "value"));
    }
    if (!measurement->metrics.count || bg_metric_find(measurement, BG_TIME) ||
        bg_metric_find(measurement, BG_OPS_PER_SECOND))
        return;
    if (!built_in(measurement->metrics.items->name).kind.name)
        note_assumption(import, measurement);
}

static void read_header(bg_import *import, const cJSON *header)
{
    import->parser->line = 0;
    const cJSON *benchmark;
    cJSON_ArrayForEach(benchmark, header)
        read_benchmark(import, benchmark);
}

static const bg_result_reader reader = {
    .advice = "print {\"NAME\": {\"latency\": {\"value\": NANOSECONDS}}}",
    .detect_json = detect_json,
    .read_header = read_header,
};

const bg_harness bg_bencher_harness = {
    .name = "bencher",
    .reader = &reader,
};

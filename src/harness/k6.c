/* Reads k6's summary, as --summary-export writes it, old or new, and as handleSummary() gets it. */
#include <math.h>

#include "core/util/units.h"
#include "harness/common/detector.h"
#include "harness/common/load_test.h"

/* A script may expect some refusals, so this is lenient. `failed_requests` gates any growth. */
static const double MOST_FAILED = 0.5;

/* Metrics are keyed by name, or in the newer summary listed with their names. */
static const cJSON *values_in(const cJSON *metrics, const char *name)
{
    const cJSON *each, *metric = bg_member(metrics, name);
    cJSON_ArrayForEach(each, metrics)
        if (bg_equal(bg_peek_string(each, "name"), name))
            metric = each;
    return bg_member(metric, "values") ? bg_member(metric, "values") : metric;
}

static const cJSON *values_of(const cJSON *summary, const char *name)
{
    const cJSON *listed = bg_member(bg_member(summary, "results"), "metrics");
    return values_in(listed ? listed : bg_member(summary, "metrics"), name);
}

static const cJSON *passed_checks(const cJSON *summary)
{
    const cJSON *checks = bg_member(bg_member(summary, "results"), "checks");
    return checks ? values_in(bg_member(checks, "metrics"), "checks_succeeded")
                  : values_of(summary, "checks");
}

/* Returns the name of the first of these durations that the script has, or NULL. */
static const char *main_duration(const cJSON *summary)
{
    static const char *const names[] = {"http_req_duration", "grpc_req_duration",
                                        "iteration_duration"};
    for (size_t i = 0; i < BG_COUNT(names); i++)
        if (cJSON_IsObject(values_of(summary, names[i])))
            return names[i];
    return NULL;
}

static bool detect_json(const cJSON *header, const cJSON *record)
{
    (void)record;
    return main_duration(header) != NULL;
}

static double either(bg_parser *parser, const cJSON *values, const char *key, const char *other)
{
    return bg_get_number(parser, values, bg_member(values, key) ? key : other);
}

static void read_record(bg_import *import, const cJSON *summary)
{
    bg_parser *parser = import->parser;
    const char *name = main_duration(summary);
    if (!name) /* The document's records are not k6's. */
        return;
    const cJSON *duration = values_of(summary, name), *requests = values_of(summary, "http_reqs");
    /* A check that fails is a wrong answer, which may be as quick as none. */
    double failed_checks = 1 - either(parser, passed_checks(summary), "rate", "value");
    bg_load_test test = {
        .name = name,
        .median = BG_MILLISECOND * either(parser, duration, "med", "avg"),
        .p95 = BG_MILLISECOND * either(parser, duration, "p(95)", "p95"),
        .p99 = BG_MILLISECOND * either(parser, duration, "p(99)", "p99"),
        .requests_per_second = bg_get_number(parser, requests, "rate"),
        .failed = fmax(either(parser, values_of(summary, "http_req_failed"), "rate", "value"),
                       failed_checks),
        .most_failed = MOST_FAILED,
    };
    bg_add_load_test(import, test);
}

static const bg_result_reader reader = {
    .advice = "run k6 with --summary-export FILE, and read that file",
    .marker = "http_req_duration",
    .detect_json = detect_json,
    .read_record = read_record,
};

static bool adapt(bg_sighting *seen)
{
    return bg_read_from_file(seen, "--summary-export");
}

static const bg_detector detector = {
    .command = BG_PROGRAM_START "k6 run ",
    .adapt = adapt,
    .traces = {"k6 behind another command", .in_output = "iteration_duration\\.\\.\\."},
};

const bg_harness bg_k6_harness = {
    .name = "k6",
    .reader = &reader,
    .detector = &detector,
};

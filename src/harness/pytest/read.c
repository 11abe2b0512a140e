/* Reads pytest-benchmark's --benchmark-json and saved runs. Times are in seconds per call. */
#include "core/util/units.h"
#include "harness/common/reader.h"

static bool detect_json(const cJSON *header, const cJSON *benchmark)
{
    const cJSON *stats = bg_member(benchmark, "stats");
    return bg_member(header, "benchmarks") &&
           (bg_member(header, "machine_info") || bg_member(stats, "mean") ||
            bg_member(stats, "data"));
}

static void read_header(bg_import *import, const cJSON *header)
{
    static const char *const keys[] = {"system", "machine", "python_implementation",
                                       "python_version", NULL};
    const cJSON *machine = bg_member(header, "machine_info"), *cpu = bg_member(machine, "cpu");
    import->context = (bg_properties){0};
    bg_copy_members(import, &import->context, machine, keys);
    const char *brand = bg_peek_string(cpu, bg_member(cpu, "brand_raw") ? "brand_raw" : "brand");
    if (brand)
        bg_property_set(import->arena, &import->context, (bg_property){"cpu", brand, false});
}

static void add_times(bg_import *import, bg_measurement *measurement, const cJSON *stats,
                      const char *metric)
{
    bg_input_metric input = bg_scaled_metric(metric, BG_SECOND);
    bg_set_summary(import, measurement, input, bg_get_number(import->parser, stats, "mean"));
    bg_add_samples(import, measurement, input, bg_get_numbers(import->parser, stats, "data"));
}

static void read_record(bg_import *import, const cJSON *benchmark)
{
    static const char *const details[] = {"group", NULL};
    bg_parser *parser = import->parser;
    const char *key = bg_member(benchmark, "fullname") ? "fullname" : "name";
    bg_measurement *measurement =
        bg_add_measurement(import, bg_need_string(parser, benchmark, key));
    bg_copy_members(import, &measurement->details, benchmark, details);

    const cJSON *stats = bg_get_object(parser, benchmark, "stats");
    const char *timer = bg_peek_string(bg_member(benchmark, "options"), "timer");
    add_times(import, measurement, stats, BG_TIME);
    if (bg_equal(timer, "process_time") || bg_equal(timer, "thread_time"))
        add_times(import, measurement, stats, BG_CPU_TIME);
    if (bg_get_flag(parser, benchmark, "has_error"))
        bg_mark_failed(import, measurement, "the test raised an exception");
}

const bg_result_reader bg_pytest_reader = {
    .advice = "run pytest with --benchmark-json=FILE, and read that file",
    .marker = "Name (time in ",
    .detect_json = detect_json,
    .read_header = read_header,
    .read_record = read_record,
};

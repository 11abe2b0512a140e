/* Reads BenchmarkTools.save(): [VERSIONS, [VALUE...]], each a [TYPE, FIELDS]. Times are in ns. */
#include "harness/common/reader.h"

static bool detect_json(const cJSON *header, const cJSON *record)
{
    const cJSON *versions = cJSON_IsArray(header) ? header->child : record;
    return bg_member(versions, "Julia") && bg_member(versions, "BenchmarkTools");
}

/* A Trial has all the "times", and an estimate such as median(trial) one "time". */
static void read_trial(bg_import *import, const char *name, const cJSON *fields)
{
    bg_parser *parser = import->parser;
    bg_measurement *measurement = bg_add_measurement(import, name ? name : "benchmark");
    bg_set_summary(import, measurement, bg_time_in("ns"), bg_get_number(parser, fields, "time"));
    bg_add_samples(import, measurement, bg_time_in("ns"), bg_get_numbers(parser, fields, "times"));
    bg_set_summary(import, measurement, bg_scaled_metric(BG_ALLOCATIONS, 1),
                   bg_get_number(parser, fields, "allocs"));
    bg_set_summary(import, measurement, bg_scaled_metric(BG_ALLOCATED_BYTES, 1),
                   bg_get_number(parser, fields, "memory"));
}

/* Ratios, judgements and parameters can be saved too, and are no results. */
static void read_value(bg_import *import, const char *name, const cJSON *value)
{
    const char *type = cJSON_GetStringValue(cJSON_GetArrayItem(value, 0));
    const cJSON *member, *fields = cJSON_GetArrayItem(value, 1);
    if (!type)
        return;
    if (bg_ends_with(type, "Trial") || bg_ends_with(type, "TrialEstimate"))
        read_trial(import, name, fields);
    const cJSON *members = bg_get_object(import->parser, fields, "data");
    cJSON_ArrayForEach(member, members)
        read_value(import,
                   name ? bg_format(import->scratch, "%s/%s", name, member->string)
                        : member->string,
                   member);
}

static void read_record(bg_import *import, const cJSON *saved)
{
    static const char *const keys[] = {"Julia", NULL};
    if (!cJSON_IsArray(saved)) /* The file is cut off after the versions. */
        return;
    bg_copy_members(import, &import->context, saved->child, keys);
    const cJSON *value, *values = cJSON_GetArrayItem(saved, 1);
    cJSON_ArrayForEach(value, values)
        read_value(import, NULL, value);
}

static const bg_result_reader reader = {
    .advice = "write the results with BenchmarkTools.save(FILE, results), and read that file",
    .marker = "BenchmarkTools.Trial",
    .detect_json = detect_json,
    .read_record = read_record,
};

const bg_harness bg_julia_harness = {
    .name = "julia",
    .reader = &reader,
};

/* Reads airspeed velocity's files of results. Times are in seconds. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "harness/asv/read.h"

static const char *function_in(const char *name)
{
    const char *dot = memrchr(name, '.', strcspn(name, "("));
    return dot ? dot + 1 : name;
}

static bool is_of_kind(const char *name, const char *prefix, const char *camel_prefix)
{
    return bg_after(function_in(name), prefix) || bg_after(function_in(name), camel_prefix);
}

bg_input_metric bg_asv_metric(const char *name, bool is_timed)
{
    if (is_of_kind(name, "peakmem_", "PeakMem"))
        return bg_scaled_metric(BG_PEAK_RSS, 1);
    if (is_of_kind(name, "mem_", "Mem"))
        return bg_metric_by_unit("B", "object_size");
    if (is_timed || is_of_kind(name, "time", "Time"))
        return bg_time_in("s");
    /* Only the function's own name can say what it tracks. */
    char function[128];
    snprintf(function, sizeof function, "%.*s", (int)strcspn(function_in(name), "("),
             function_in(name));
    bg_input_metric tracked = bg_metric_by_name(function, "");
    return (bg_input_metric){
        {"value", "", .higher_is_better = tracked.kind.higher_is_better}, 1, tracked.is_assumed};
}

bg_measurement *bg_add_asv_result(bg_import *import, const char *name, bg_strings parameters)
{
    const char *list = bg_join(import->scratch, parameters, ", ");
    return bg_add_measurement(
        import, parameters.count ? bg_format(import->scratch, "%s(%s)", name, list) : name);
}

void bg_check_asv_environment(bg_import *import, const char *name)
{
    if (import->is_for_suite && name && !bg_after(name, "existing"))
        bg_reject(import->parser,
                  "asv built a commit of its own choosing, and did not measure the code in this "
                  "folder; pass it --python=same, and install the project's dependencies first");
}

bool bg_is_asv_file(const cJSON *header, const cJSON *record)
{
    (void)record;
    return bg_member(header, "commit_hash") && bg_member(header, "python") &&
           bg_member(header, "params");
}

/* A parameter is saved as its repr(), and shown without the quotes. */
static const char *shown(bg_arena *arena, const char *repr)
{
    const char *inner = bg_after(repr, "<class '");
    inner = inner ? inner : bg_after(repr + (*repr == 'u'), "'");
    const char *end = inner ? strrchr(inner, '\'') : NULL;
    return end && end > inner ? bg_copy_bytes(arena, inner, (size_t)(end - inner)) : repr;
}

/* Results are in the order of the parameters' product, in which the last changes fastest. */
static bg_strings combination(bg_arena *arena, const cJSON *parameters, int index)
{
    size_t count = (size_t)cJSON_GetArraySize(parameters);
    bg_strings values = {BG_NEW(arena, const char *, count), count, 0};
    for (size_t i = count; i-- > 0;) {
        const cJSON *choices = cJSON_GetArrayItem(parameters, (int)i);
        int size = cJSON_GetArraySize(choices);
        const char *repr =
            size ? cJSON_GetStringValue(cJSON_GetArrayItem(choices, index % size)) : NULL;
        values.items[i] = repr ? shown(arena, repr) : "";
        index /= size ? size : 1;
    }
    return values;
}

/* Version 1 has an object of fields or a bare result, and version 2 a row of the `columns`. */
static const cJSON *field_of(const cJSON *entry, const cJSON *columns, const char *key)
{
    if (!columns)
        return cJSON_IsObject(entry)     ? bg_member(entry, key)
               : bg_equal(key, "result") ? entry
                                         : NULL;
    const cJSON *column, *field = entry->child;
    cJSON_ArrayForEach(column, columns) {
        if (!field || bg_equal(cJSON_GetStringValue(column), key))
            break;
        field = field->next;
    }
    return cJSON_IsNull(field) ? NULL : field;
}

/* A null result is a failure, and NaN is a combination that was skipped. */
static void read_entry(bg_import *import, const cJSON *entry, const cJSON *columns)
{
    const char *name = entry->string;
    const cJSON *result = field_of(entry, columns, "result");
    const cJSON *parameters = field_of(entry, columns, "params");
    const cJSON *samples = field_of(entry, columns, "samples");
    bg_input_metric input = bg_asv_metric(name, field_of(entry, columns, "stats_number") != NULL);
    bool is_list = result && cJSON_IsArray(result);
    if (!result)
        bg_mark_failed(import, bg_add_measurement(import, name), BG_ASV_FAILURE);
    samples = is_list && samples ? samples->child : samples;
    const cJSON *value = is_list ? result->child : result;
    for (int index = 0; value && !import->parser->failed; index++) {
        if (!cJSON_IsNumber(value) || isfinite(value->valuedouble)) {
            bg_measurement *measurement =
                bg_add_asv_result(import, name, combination(import->scratch, parameters, index));
            if (cJSON_IsNull(value))
                bg_mark_failed(import, measurement, BG_ASV_FAILURE);
            bg_set_summary(import, measurement, input, cJSON_GetNumberValue(value));
            if (cJSON_IsArray(samples))
                bg_add_samples(import, measurement, input,
                               bg_numbers_in(import->parser, samples, "samples"));
        }
        value = is_list ? value->next : NULL;
        samples = samples ? samples->next : NULL;
    }
}

void bg_read_asv_file(bg_import *import, const cJSON *file)
{
    static const char *const keys[] = {"python", "cpu", "arch", NULL};
    bg_check_asv_environment(import, bg_peek_string(file, "env_name"));
    import->context = (bg_properties){0};
    bg_copy_members(import, &import->context, bg_member(file, "params"), keys);
    const cJSON *columns = bg_get_array(import->parser, file, "result_columns");
    const cJSON *entry, *entries = bg_need_object(import->parser, file, "results");
    cJSON_ArrayForEach(entry, entries)
        read_entry(import, entry, columns);
}

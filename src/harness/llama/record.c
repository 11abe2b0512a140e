/* Adds one llama-bench record to the run, whichever output it came from. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/units.h"
#include "harness/llama/llama.h"

/* Returns llama-bench's name for the test. A simplified record has only "pp" or "tg". */
static const char *test_name(bg_import *import, const cJSON *record)
{
    size_t prompt = bg_get_count(import->parser, record, "n_prompt");
    size_t generated = bg_get_count(import->parser, record, "n_gen");
    size_t depth = bg_get_count(import->parser, record, "n_depth");
    bg_text name = {.arena = import->scratch};
    if (prompt)
        bg_text_addf(&name, "pp%zu", prompt);
    if (generated)
        bg_text_addf(&name, "%stg%zu", prompt ? "+" : "", generated);
    if (!name.size && !bg_peek_string(record, "test"))
        bg_reject(import->parser, "a record has neither n_prompt nor n_gen; run llama-bench again");
    if (!name.size)
        bg_text_add(&name, bg_need_string(import->parser, record, "test"));
    if (depth)
        bg_text_addf(&name, " @ d%zu", depth);
    return bg_text_string(&name);
}

static const char *file_name(const char *path)
{
    for (const char *at = path; *at; at++)
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    return path;
}

typedef struct {
    const bg_llama_field *field;
    bg_property property; /* the field as the record has it, before it is normalised */
} entry;
typedef BG_LIST(entry) entries;

static entry entry_of(bg_arena *arena, const cJSON *member)
{
    return (entry){bg_llama_field_for(member->string), bg_property_of(arena, member)};
}

static bg_property normalised(bg_arena *arena, entry given)
{
    bg_property property = given.property;
    bool is_flag = given.field->type == BG_LLAMA_FLAG;
    if (is_flag && (bg_equal(property.value, "0") || bg_equal(property.value, "1")))
        return (bg_property){property.key, *property.value == '1' ? "true" : "false", true};
    if (!property.is_json && bg_equal(property.key, "model_filename"))
        property.value = file_name(property.value);
    else if (!property.is_json && strchr(property.value, '/'))
        property.value = bg_without_private_paths(arena, property.value);
    return property;
}

bg_property bg_llama_property(bg_arena *arena, const cJSON *member)
{
    return normalised(arena, entry_of(arena, member));
}

static bool is_kept(const cJSON *member)
{
    return !cJSON_IsNull(member) &&
           !bg_is_among(member->string, "test harness samples_ns samples_ts");
}

static int by_field(const void *a, const void *b)
{
    const entry *first = a, *second = b;
    return first->field != second->field
               ? (first->field > second->field) - (first->field < second->field)
               : strcmp(first->property.key, second->property.key);
}

/* The entries are sorted, so that neither names nor saved files depend on the columns' order. */
static entries entries_of(bg_arena *arena, const cJSON *record, const char *test)
{
    size_t most = (size_t)cJSON_GetArraySize(record) + 2;
    entries all = {BG_NEW(arena, entry, most), 0, most};
    BG_PUSH(arena, &all, (entry){bg_llama_field_for("harness"), {"harness", BG_LLAMA_NAME, false}});
    BG_PUSH(arena, &all, (entry){bg_llama_field_for("test"), {"test", test, false}});
    const cJSON *member;
    cJSON_ArrayForEach(member, record)
        if (is_kept(member))
            BG_PUSH(arena, &all, entry_of(arena, member));
    qsort(all.items, all.count, sizeof *all.items, by_field);
    return all;
}

/* Records that differ in nothing but their details are repetitions of one test. */
static bg_measurement *measurement_of(bg_import *import, entries all, const char *test)
{
    uint64_t settings = 0;
    BG_EACH(const entry, each, all)
        if (!each->field->is_detail)
            settings = bg_hash(bg_hash(settings, each->property.key), each->property.value);
    const char *key = bg_format(import->scratch, "%llx %s", (unsigned long long)settings, test);
    return bg_keyed_measurement(import, key, test);
}

/* Records have many fields, so to save memory the copy is of exact size and shares known keys. */
static bg_properties copy_entries(bg_arena *arena, entries all, bool details)
{
    bg_properties copy = {0};
    BG_EACH(const entry, each, all)
        copy.capacity += each->field->is_detail == details;
    copy.items = BG_NEW(arena, bg_property, copy.capacity);
    BG_EACH(const entry, each, all) {
        if (each->field->is_detail != details)
            continue;
        bg_property kept = normalised(arena, *each);
        kept.key = *each->field->key ? each->field->key : bg_copy(arena, kept.key);
        kept.value = bg_copy(arena, kept.value);
        copy.items[copy.count++] = kept;
    }
    return copy;
}

/* A record may have only rates or only times. The other is computed from the count of tokens. */
static void add_values(bg_import *import, bg_measurement *measurement, const cJSON *record)
{
    bg_parser *parser = import->parser;
    bg_input_metric rate = bg_scaled_metric(BG_TOKENS_PER_SECOND, 1),
                    time = bg_scaled_metric(BG_TIME, 1);
    bg_numbers rates = bg_get_numbers(parser, record, "samples_ts");
    bg_numbers times = bg_get_numbers(parser, record, "samples_ns");
    double mean_rate = bg_get_number(parser, record, "avg_ts");
    double mean_time = bg_get_number(parser, record, "avg_ns");
    size_t tokens =
        bg_get_count(parser, record, "n_prompt") + bg_get_count(parser, record, "n_gen");
    double product = tokens ? (double)tokens * BG_SECOND : NAN;

    bool summary = !rates.count && !times.count, repeated = measurement->metrics.count > 0;
    if (repeated) /* The means of two runs are two samples. */
        BG_EACH(bg_metric, metric, measurement->metrics)
            if (!metric->samples.count)
                BG_PUSH(import->arena, &metric->samples, metric->value);
    if (summary) {
        bg_add_value *add = repeated ? bg_add_sample : bg_set_summary;
        add(import, measurement, rate, isnan(mean_rate) ? product / mean_time : mean_rate);
        add(import, measurement, time, isnan(mean_time) ? product / mean_rate : mean_time);
    }
    bg_add_samples(import, measurement, rate, rates);
    for (size_t i = 0; !rates.count && i < times.count; i++)
        bg_add_sample(import, measurement, rate, product / times.items[i]);
    bg_add_samples(import, measurement, time, times);
    for (size_t i = 0; !times.count && i < rates.count; i++)
        bg_add_sample(import, measurement, time, product / rates.items[i]);
    if (summary && (mean_rate == 0 || mean_time == 0))
        bg_mark_failed(import, measurement, "llama-bench reports that no token was processed");
}

void bg_llama_warn_of_builds(bg_import *import)
{
    bg_warn(import, "it repeats tests with another build, and those were taken for further "
                    "samples; give each build a file of its own");
}

void bg_llama_add_record(bg_import *import, const cJSON *record)
{
    if (cJSON_GetArraySize(record) > BG_MOST_FIELDS)
        bg_reject(import->parser, "a record has over %d fields; check the file", BG_MOST_FIELDS);
    const char *test = test_name(import, record);
    if (import->parser->failed)
        return;

    bg_arena *scratch = bg_arena_child(import->scratch);
    entries all = entries_of(scratch, record, test);
    bg_measurement *measurement = measurement_of(import, all, test);
    import->parser->subject = test;
    const char *build = bg_peek_string(record, "build_commit");
    if (!measurement->details.count) {
        measurement->context = copy_entries(import->arena, all, false);
        measurement->details = copy_entries(import->arena, all, true);
    } else if (build && !bg_equal(build, bg_llama_value(measurement, "build_commit"))) {
        bg_llama_warn_of_builds(import);
    }
    bg_arena_free(scratch);
    add_values(import, measurement, record);
}

/* llama-bench's records as measurements, named "MODEL TEST" and whatever else tells them apart. */
#include "import/llama.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/units.h"

static bool owns_json(const cJSON *head, const cJSON *record)
{
    (void)head;
    return bg_member(record, "prompt_run") || bg_member(record, "gen_run") ||
           ((bg_member(record, "n_prompt") || bg_member(record, "n_gen")) &&
            (bg_member(record, "avg_ts") || bg_member(record, "avg_ns") ||
             bg_member(record, "samples_ns")));
}

/* llama-bench's own name for the test. A simplified record has no counts, so only "pp" or "tg". */
static const char *test_name(bg_import *import, const cJSON *record)
{
    size_t prompt = bg_get_count(import->reader, record, "n_prompt");
    size_t generated = bg_get_count(import->reader, record, "n_gen");
    size_t depth = bg_get_count(import->reader, record, "n_depth");
    bg_text name = {.arena = import->scratch};
    if (prompt)
        bg_text_addf(&name, "pp%zu", prompt);
    if (generated)
        bg_text_addf(&name, "%stg%zu", prompt ? "+" : "", generated);
    if (!name.size && !bg_peek_string(record, "test"))
        bg_reject(import->reader, "a record has neither n_prompt nor n_gen; run llama-bench again");
    if (!name.size)
        bg_text_add(&name, bg_need_string(import->reader, record, "test"));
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
    bg_property property; /* as the record has it */
} entry;
typedef BG_LIST(entry) entries;

static entry entry_of(bg_arena *arena, const cJSON *member)
{
    return (entry){bg_llama_field_for(member->string), bg_property_of(arena, member)};
}

static bg_property as_kept(bg_arena *arena, entry given)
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
    return as_kept(arena, entry_of(arena, member));
}

static bool is_kept(const cJSON *member)
{
    return !cJSON_IsNull(member) && !bg_equal(member->string, "test") &&
           !bg_equal(member->string, "harness") && !bg_equal(member->string, "samples_ns") &&
           !bg_equal(member->string, "samples_ts");
}

static int by_field(const void *a, const void *b)
{
    const entry *first = a, *second = b;
    return first->field != second->field
               ? (first->field > second->field) - (first->field < second->field)
               : strcmp(first->property.key, second->property.key);
}

/* In one order, so that neither names nor files depend on the order of columns. */
static entries entries_of(bg_arena *arena, const cJSON *record, const char *test)
{
    size_t most = (size_t)cJSON_GetArraySize(record) + 2;
    entries all = {BG_NEW(arena, entry, most), 0, most};
    BG_PUSH(arena, &all,
            (entry){bg_llama_field_for("harness"), {"harness", bg_llama_format.name, false}});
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

/* Records have many fields, so the copy takes no spare room, and shares the keys that are known. */
static bg_properties copy_entries(bg_arena *arena, entries all, bool details)
{
    bg_properties copy = {0};
    BG_EACH(const entry, each, all)
        copy.capacity += each->field->is_detail == details;
    copy.items = BG_NEW(arena, bg_property, copy.capacity);
    BG_EACH(const entry, each, all) {
        if (each->field->is_detail != details)
            continue;
        bg_property kept = as_kept(arena, *each);
        kept.key = *each->field->key ? each->field->key : bg_copy(arena, kept.key);
        kept.value = bg_copy(arena, kept.value);
        copy.items[copy.count++] = kept;
    }
    return copy;
}

/* Each of `rates` and `times` is worked out from the other where the record lacks it. */
static void add_figures(bg_import *import, bg_measurement *measurement, const cJSON *record)
{
    bg_reader *reader = import->reader;
    bg_figure rate = bg_standard_figure("tokens_per_second", 1),
              time = bg_standard_figure("time", 1);
    bg_numbers rates = bg_get_numbers(reader, record, "samples_ts");
    bg_numbers times = bg_get_numbers(reader, record, "samples_ns");
    double mean_rate = bg_get_number(reader, record, "avg_ts");
    double mean_time = bg_get_number(reader, record, "avg_ns");
    size_t tokens =
        bg_get_count(reader, record, "n_prompt") + bg_get_count(reader, record, "n_gen");
    double product = tokens ? (double)tokens * BG_SECOND : NAN;

    bool summary = !rates.count && !times.count, repeated = measurement->metrics.count > 0;
    if (repeated) /* the means of two runs are two samples */
        BG_EACH(bg_metric, metric, measurement->metrics)
            if (!metric->samples.count)
                BG_PUSH(import->arena, &metric->samples, metric->value);
    if (summary) {
        bg_add_figure *add = repeated ? bg_add_sample : bg_set_summary;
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
        bg_reject(import->reader, "a record has over %d fields; check the file", BG_MOST_FIELDS);
    const char *test = test_name(import, record);
    if (import->reader->failed)
        return;

    bg_arena *scratch = bg_arena_child(import->scratch);
    entries all = entries_of(scratch, record, test);
    bg_measurement *measurement = measurement_of(import, all, test);
    import->reader->subject = test;
    const char *build = bg_peek_string(record, "build_commit");
    if (!measurement->details.count) {
        measurement->context = copy_entries(import->arena, all, false);
        measurement->details = copy_entries(import->arena, all, true);
    } else if (build && !bg_equal(build, bg_llama_value(measurement, "build_commit"))) {
        bg_llama_warn_of_builds(import);
    }
    bg_arena_free(scratch);
    add_figures(import, measurement, record);
}

static void read_record(bg_import *import, const cJSON *record)
{
    if (bg_member(record, "prompt_run") || bg_member(record, "gen_run"))
        bg_llama_add_simplified(import, record);
    else
        bg_llama_add_record(import, record);
}

static const char *plain_name(bg_arena *arena, const bg_measurement *measurement)
{
    const char *test = bg_llama_value(measurement, "test");
    const char *model = bg_llama_value(measurement, "model_filename");
    if (!model || !*model)
        model = bg_llama_value(measurement, "model_type");
    if (!model || !*model)
        return test;
    size_t length = strlen(model) - (bg_ends_with(model, ".gguf") ? strlen(".gguf") : 0);
    return bg_format(arena, "%.*s %s", (int)length, model, test);
}

static size_t count_distinct(bg_arena *arena, bg_strings names)
{
    bg_map seen = {0};
    BG_EACH(const char *, name, names)
        bg_map_put(arena, &seen, *name, 0);
    return seen.count;
}

static bg_strings with_setting(bg_arena *arena, bg_strings names, bg_llama_tests tests,
                               const char *key)
{
    bg_strings longer = {0};
    for (size_t i = 0; i < tests.count; i++) {
        const char *value = bg_llama_value(tests.items[i], key);
        BG_PUSH(arena, &longer,
                value ? bg_format(arena, "%s %s=%s", names.items[i], key, value) : names.items[i]);
    }
    return longer;
}

/* A name has no slash, so that matching can tell it from the suite's part before it. */
static const char *without_slashes(bg_arena *arena, const char *name)
{
    char *copy = bg_copy(arena, name);
    for (char *slash = copy; (slash = strchr(slash, '/'));)
        *slash = ':';
    return copy;
}

/* A setting enters the names only where it tells two tests apart. */
static void name_tests(bg_import *import)
{
    bg_arena *scratch = import->scratch;
    bg_llama_tests tests = {0};
    bg_strings names = {0}, varied = {0};
    BG_EACH(const bg_measurement, measurement, import->run->measurements) {
        BG_PUSH(scratch, &tests, measurement);
        BG_PUSH(scratch, &names, plain_name(scratch, measurement));
    }
    size_t distinct = count_distinct(scratch, names);
    if (distinct < tests.count)
        bg_llama_add_varied(&varied, scratch, tests);
    BG_EACH(const char *, key, varied) {
        bg_arena *trial = bg_arena_child(scratch);
        bg_strings longer = with_setting(trial, names, tests, *key);
        size_t now = count_distinct(trial, longer);
        if (now > distinct) {
            names = longer;
            distinct = now;
        } else {
            bg_arena_free(trial);
        }
    }
    BG_EACH(const char *, name, names)
        *name = without_slashes(scratch, *name);
    bg_rename_all(import, names.items);
}

static void finish(bg_import *import)
{
    const bg_llama_state *table = import->state;
    if (table->lacks_footer)
        bg_suspect_cut_off(import, "\"build:\" line");
    name_tests(import);
}

const bg_input_format bg_llama_format = {
    .name = "llama-bench",
    .advice = "run llama-bench with -o json, jsonl, csv or md, and check that it loads its model",
    .marker = "llama_bench",
    .state_size = sizeof(bg_llama_state),
    .owns_json = owns_json,
    .read_record = read_record,
    .owns_line = bg_llama_is_heading,
    .read_line = bg_llama_read_line,
    .finish = finish,
};

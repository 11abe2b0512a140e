/* Recognises llama-bench's output, and names its tests: "MODEL TEST", plus any setting needed. */
#include <string.h>

#include "harness/llama/llama.h"

static bool detect_json(const cJSON *header, const cJSON *record)
{
    (void)header;
    return bg_member(record, "prompt_run") || bg_member(record, "gen_run") ||
           ((bg_member(record, "n_prompt") || bg_member(record, "n_gen")) &&
            (bg_member(record, "avg_ts") || bg_member(record, "avg_ns") ||
             bg_member(record, "samples_ns")));
}

static void read_record(bg_import *import, const cJSON *record)
{
    if (bg_member(record, "prompt_run") || bg_member(record, "gen_run"))
        bg_llama_add_simplified(import, record);
    else
        bg_llama_add_record(import, record);
}

/* Matching takes the last slash in "SUITE/NAME" to end the prefix, so names have none. */
static const char *without_slashes(bg_arena *arena, const char *name)
{
    return bg_replace(arena, name, "/", ":");
}

/* Returns "MODEL TEST", which is a test's whole name where it is run alone. */
static const char *plain_name(bg_arena *arena, const bg_measurement *measurement)
{
    const char *test = bg_llama_value(measurement, "test");
    const char *model = bg_llama_value(measurement, "model_filename");
    if (!model || !*model)
        model = bg_llama_value(measurement, "model_type");
    if (!model || !*model)
        return test;
    size_t length = strlen(model) - (bg_ends_with(model, ".gguf") ? strlen(".gguf") : 0);
    return without_slashes(arena, bg_format(arena, "%.*s %s", (int)length, model, test));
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
        bg_llama_add_varying_keys(&varied, scratch, tests);
    BG_EACH(const char *, key, varied) {
        bg_arena *attempt = bg_arena_child(scratch);
        bg_strings longer = with_setting(attempt, names, tests, *key);
        size_t now = count_distinct(attempt, longer);
        if (now > distinct) {
            names = longer;
            distinct = now;
        } else {
            bg_arena_free(attempt);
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
        bg_warn_maybe_cut_off(import, "\"build:\" line");
    name_tests(import);
}

const bg_result_reader bg_llama_reader = {
    .advice = "run llama-bench with -o json, jsonl, csv or md, and check that it loads its model",
    .marker = "llama_bench",
    .state_size = sizeof(bg_llama_state),
    .detect_json = detect_json,
    .read_record = read_record,
    .detect_line = bg_llama_is_heading,
    .read_line = bg_llama_read_line,
    .finish = finish,
};

/* Writes simplified records: one configuration's prompt test and generation test in one object. */
#include "harness/llama/llama.h"

static const char *const usual_fields[] = {
    "model_type", "model_size", "model_n_params", "cpu_info",  "gpu_info",
    "backends",   "n_batch",    "n_ubatch",       "n_threads", "type_k",
    "type_v",     "flash_attn", "embeddings",     "use_mmap",
};

/* Fields beyond the usual ones are written only where two records would otherwise look alike. */
typedef struct {
    bg_json json;
    bg_strings varied;
    bool with_token_counts; /* The tests differ in their numbers of tokens. */
} writer;

static void write_field(bg_json *json, const char *key, const bg_measurement *test,
                        const char *field)
{
    const bg_property *property = bg_llama_find(test, field);
    if (property && property->is_json)
        bg_json_raw(json, key, property->value);
    else
        bg_json_string(json, key, property ? property->value : NULL);
}

static void write_test(writer *out, const char *key, const bg_measurement *test, const char *count)
{
    bg_json_object(&out->json, key, BG_JSON_INLINE);
    if (out->with_token_counts)
        write_field(&out->json, count, test, count);
    write_field(&out->json, "avg_ts", test, "avg_ts");
    write_field(&out->json, "stddev_ts", test, "stddev_ts");
    bg_json_end(&out->json);
}

static void write_pair(writer *out, const bg_measurement *prompt, const bg_measurement *generation)
{
    bg_json *json = &out->json;
    bg_strings usual = {(const char **)usual_fields, BG_COUNT(usual_fields), 0};
    bg_json_object(json, NULL, BG_JSON_LINES);
    write_field(json, "model", prompt, "model_filename");
    write_field(json, "model_name", prompt, "model_filename");
    BG_EACH(const char *, key, usual)
        write_field(json, *key, prompt, *key);
    BG_EACH(const char *, key, out->varied)
        if (!bg_strings_have(usual, *key) && !bg_equal(*key, "model_filename"))
            write_field(json, *key, prompt, *key);
    write_test(out, "prompt_run", prompt, "n_prompt");
    write_test(out, "gen_run", generation, "n_gen");
    write_field(json, "test_time", prompt, "test_time");
    bg_json_end(json);
}

typedef struct {
    bg_llama_tests prompts, generations, others;
} configuration;
typedef BG_LIST(configuration) configurations;

static configurations configurations_of(bg_arena *arena, bg_llama_tests tests, bg_strings varied)
{
    configurations all = {BG_NEW(arena, configuration, tests.count), 0, 0};
    bg_map known = {0};
    BG_EACH(const bg_measurement *, test, tests) {
        const char *signature = bg_llama_signature(arena, *test, varied);
        size_t index = all.count;
        if (!bg_map_get(&known, signature, &index)) {
            bg_map_put(arena, &known, signature, index);
            all.count++;
        }
        const char *kind = (*test)->error ? "" : bg_llama_kind(*test);
        configuration *its = &all.items[index];
        bg_llama_tests *list = bg_equal(kind, "pp")   ? &its->prompts
                               : bg_equal(kind, "tg") ? &its->generations
                                                      : &its->others;
        BG_PUSH(arena, list, *test);
    }
    return all;
}

static void add_names(bg_strings *names, bg_arena *arena, bg_llama_tests tests)
{
    BG_EACH(const bg_measurement *, test, tests)
        BG_PUSH(arena, names, (*test)->name);
}

int bg_write_llama_simplified(bg_text *out, bg_run *run, const char *origin, bg_error *err)
{
    bg_arena *arena = out->arena;
    bg_llama_tests tests = {0};
    BG_EACH(const bg_measurement, measurement, run->measurements)
        if (bg_is_llama(measurement))
            BG_PUSH(arena, &tests, measurement);
    if (!tests.count)
        return bg_fail(err, "%s: only llama-bench's results can be simplified; leave --to out",
                       origin);

    writer pairs = {.json = {.out = out}};
    bg_llama_add_varying_keys(&pairs.varied, arena, tests);
    BG_EACH(const bg_measurement *, test, tests)
        if (!bg_equal(bg_llama_value(*test, "n_depth"), "0"))
            bg_strings_add_once(arena, &pairs.varied, "n_depth");
    configurations all = configurations_of(arena, tests, pairs.varied);

    bg_strings left_out = {0};
    BG_EACH(const configuration, each, all) {
        add_names(&left_out, arena, each->others);
        if (!each->prompts.count || !each->generations.count)
            add_names(&left_out, arena, each->prompts.count ? each->prompts : each->generations);
        pairs.with_token_counts |= each->prompts.count > 1 || each->generations.count > 1;
    }
    if (left_out.count == tests.count)
        return bg_fail(err,
                       "%s: no configuration has both a prompt test and a generation test; run "
                       "llama-bench with both -p and -n",
                       origin);
    if (left_out.count)
        BG_PUSH(arena, &run->warnings,
                bg_format(arena,
                          "%s: left out, as in no pair of a prompt and a generation test: %s",
                          origin, bg_join(arena, left_out, ", ")));

    bg_json_array(&pairs.json, NULL, BG_JSON_LINES);
    BG_EACH(const configuration, each, all)
        BG_EACH(const bg_measurement *, prompt, each->prompts)
            BG_EACH(const bg_measurement *, generation, each->generations)
                write_pair(&pairs, *prompt, *generation);
    bg_json_end(&pairs.json);
    return 0;
}

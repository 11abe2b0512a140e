/* Reads the top of a suite, and expands each benchmark over its parameters. */
#include "project/suite/suite.h"

#include <ctype.h>
#include <string.h>

#include "core/util/file.h"
#include "core/util/secrets.h"
#include "core/util/unicode.h"
#include "harness/table.h"
#include "project/suite/reader.h"

static bool is_parameter_name(const char *name)
{
    size_t size = 0;
    while (isalnum((unsigned char)name[size]) || name[size] == '_' || name[size] == '-' ||
           (unsigned char)name[size] > 0x7F)
        size++;
    return size && !name[size] && size <= BG_PARAMETER_NAME_LIMIT;
}

/* Returns the map under `params`, which may be empty. */
static const bg_node *params_of(const bg_node *benchmark)
{
    static const bg_node none = {.text = ""};
    const bg_field *params = bg_node_find(benchmark, "params");
    return params ? params->value : &none;
}

/* Checks the parameters and counts their combinations. A count past the limit is not exact. */
static int count_combinations(size_t *out, bg_reader *reader, const bg_node *benchmark)
{
    const bg_field *params = bg_node_find(benchmark, "params");
    if (params && bg_expect_map(reader, params, "{n: [1000, 100000]}") < 0)
        return -1;
    uint64_t count = 1;
    BG_EACH(const bg_field, param, params_of(benchmark)->entries) {
        if (!is_parameter_name(param->key->text))
            return bg_reject(
                reader, param->key,
                "'%.80s' cannot name a parameter; use up to %d letters, digits, _ and -",
                param->key->text, BG_PARAMETER_NAME_LIMIT);
        if (bg_expect_list(reader, param, "[1000, 100000]") < 0)
            return -1;
        if (!bg_item_count(param))
            return bg_reject(reader, param->key, "the parameter '%s' has no values; list some",
                             param->key->text);
        count *= bg_item_count(param);
        if (count > BG_SUITE_BENCHMARK_LIMIT)
            count = BG_SUITE_BENCHMARK_LIMIT + 1;
    }
    *out = (size_t)count;
    return 0;
}

/* Counts the results before expanding anything, so that too large a suite is refused at once. */
static int check_count(bg_reader *reader, const bg_node *list)
{
    size_t total = 0;
    BG_EACH(const bg_field, item, list->entries) {
        size_t count;
        if (count_combinations(&count, reader, item->value) < 0)
            return -1;
        total += count;
        if (total > BG_SUITE_BENCHMARK_LIMIT)
            return bg_reject(reader, item->value,
                             "here the suite expands past the limit of 100,000 benchmarks; use "
                             "fewer parameter values, or split it");
    }
    return 0;
}

static void declare_parameters(bg_reader *reader, const bg_node *params)
{
    reader->params = (bg_map){0};
    reader->values.count = 0;
    BG_EACH(const bg_field, param, params->entries) {
        bg_map_put(reader->scratch, &reader->params, param->key->text, reader->values.count);
        BG_PUSH(reader->scratch, &reader->values, "");
    }
}

/* Selects and names one of `count` combinations of values. The last parameter varies fastest. */
static int choose_values(bg_benchmark *out, bg_reader *reader, const bg_node *params,
                         size_t combination, size_t count)
{
    bg_text name = {.arena = reader->arena};
    bg_text_add(&name, out->family);
    for (size_t i = 0; i < params->entries.count; i++) {
        const bg_field *param = &params->entries.items[i];
        count /= bg_item_count(param);
        bg_field item = bg_item(param, combination / count);
        combination %= count;
        if (bg_expect_text(reader, &item) < 0 ||
            bg_reader_weigh(reader, item.value, param->key->weight + item.value->weight) < 0)
            return -1;
        reader->values.items[i] = item.value->text;
        bg_text_addf(&name, "/%s=%s", param->key->text, item.value->text);
    }
    out->name = bg_text_string(&name);
    return 0;
}

static int claim(bg_map *results, bg_reader *reader, const bg_node *node, const char *name)
{
    size_t line;
    if (bg_map_get(results, name, &line))
        return bg_reject(reader, node,
                         "two results would be named '%.200s' (the first is from line %zu); "
                         "rename one, or remove the repeat",
                         name, line);
    bg_map_put(reader->scratch, results, name, node->at.line);
    return bg_reader_weigh(reader, node, strlen(name));
}

static int claim_results(bg_map *results, bg_reader *reader, const bg_node *map,
                         const bg_benchmark *benchmark)
{
    if (claim(results, reader, bg_node_find(map, "name")->value, benchmark->name) < 0)
        return -1;
    const bg_field *stages = bg_node_find(map, "stages");
    for (size_t i = 0; stages && i < benchmark->stages.count; i++) {
        const char *stage = benchmark->stages.items[i].name;
        if (claim(results, reader, bg_item(stages, i).value,
                  bg_format(reader->scratch, "%s/%s", benchmark->name, stage)) < 0)
            return -1;
    }
    return 0;
}

static int expand(bg_suite_file *out, bg_map *results, bg_reader *reader, const bg_node *own,
                  const bg_node *defaults)
{
    const bg_node *params = params_of(own);
    const char *family;
    size_t count;
    declare_parameters(reader, params);
    if (bg_take_name(&family, reader, own, BG_IN_BENCHMARK) < 0 ||
        count_combinations(&count, reader, own) < 0)
        return -1;

    size_t weight = own->weight - params->weight + defaults->weight;
    if (bg_reader_weigh(reader, own, weight > BG_WEIGHT_LIMIT / count ? SIZE_MAX : weight * count) <
        0)
        return -1;
    const bg_node *map = bg_inherit(reader, own, defaults);
    for (size_t i = 0; i < count; i++) {
        bg_benchmark benchmark = {.family = family, .line = own->at.line};
        if (choose_values(&benchmark, reader, params, i, count) < 0 ||
            bg_take_benchmark(&benchmark, reader, map) < 0 ||
            claim_results(results, reader, map, &benchmark) < 0)
            return -1;
        bg_map_put(reader->arena, &out->index, benchmark.name, out->benchmarks.count);
        BG_PUSH(reader->arena, &out->benchmarks, benchmark);
    }
    return 0;
}

static int read_links(bg_strings *out, bg_reader *reader, const bg_field *link)
{
    if (bg_expect_list(reader, link, "[data]") < 0)
        return -1;
    bg_map seen = {0};
    for (size_t i = 0; i < bg_item_count(link); i++) {
        bg_field item = bg_item(link, i);
        const char *path;
        if (bg_take_path(&path, reader, &item) < 0)
            return -1;
        if (!*path || *path == '/' || bg_path_within(path, "..") || bg_path_within(path, ".git"))
            return bg_reject(reader, item.value,
                             "cannot link '%.80s'; name an untracked file or folder inside the "
                             "project, from its root",
                             item.value->text);
        if (!bg_map_get(&seen, path, NULL))
            BG_PUSH(reader->arena, out, path);
        bg_map_put(reader->scratch, &seen, path, 0);
    }
    return 0;
}

static int read_mode(bg_mode *out, bg_reader *reader, const bg_field *entry)
{
    static const char *const modes[] = {"paired", "stored"};
    size_t choice;
    if (bg_take_choice(&choice, reader, entry, BG_WORDS(modes)) < 0)
        return -1;
    *out = choice ? BG_MODE_STORED : BG_MODE_PAIRED;
    return 0;
}

static int read_share(double *out, bg_reader *reader, const bg_field *entry)
{
    if (bg_take_quantity(out, reader, entry, BG_FRACTION) < 0)
        return -1;
    return *out <= 1 ? 0
                     : bg_reject(reader, entry->value, "'%s' is over 100%%; write at most that",
                                 entry->key->text);
}

static int read_own_key(bg_suite_file *out, bg_reader *reader, const bg_field *entry)
{
    const char *key = entry->key->text;
    if (bg_equal(key, "build"))
        return bg_take_command(&out->build, reader, entry);
    if (bg_equal(key, "fingerprint"))
        return bg_take_command(&out->fingerprint, reader, entry);
    if (bg_equal(key, "link"))
        return read_links(&out->link, reader, entry);
    if (bg_equal(key, "mode"))
        return read_mode(&out->mode, reader, entry);
    if (bg_equal(key, "min_decided"))
        return read_share(&out->min_decided, reader, entry);
    if (bg_equal(key, "drift"))
        return bg_take_flag(&out->drift, reader, entry);
    return 0;
}

static int read_defaults(bg_suite_file *out, bg_reader *reader, const bg_node *defaults,
                         const bg_node *list)
{
    BG_EACH(const bg_field, item, list->entries)
        reader->has_harness |= bg_node_find(item->value, "format") != NULL;
    bg_benchmark settings = {0};
    reader->at_top = true;
    int rc = bg_take_settings(&settings, reader, defaults);
    reader->at_top = false;
    out->env = settings.env;
    out->policy = settings.policy;
    return rc;
}

static int read_suite(bg_suite_file *out, bg_reader *reader, const bg_node *top)
{
    if (top->kind == BG_NODE_MAP && bg_expect_keys(reader, top, BG_IN_SUITE) < 0)
        return -1;
    const bg_field *benchmarks = bg_node_find(top, "benchmarks");
    if (!benchmarks || benchmarks->value->kind != BG_NODE_LIST || !bg_item_count(benchmarks))
        return bg_reject(reader, benchmarks ? benchmarks->key : top,
                         "a suite needs a list of benchmarks; write `benchmarks:`, and under it "
                         "`- {name: NAME, run: COMMAND}`");

    const bg_node *list = benchmarks->value, *defaults = bg_defaults_of(reader, top);
    if (check_count(reader, list) < 0 || read_defaults(out, reader, defaults, list) < 0)
        return -1;
    BG_EACH(const bg_field, entry, top->entries)
        if (read_own_key(out, reader, entry) < 0)
            return -1;

    bg_map results = {0};
    BG_EACH(const bg_field, item, list->entries)
        if (expand(out, &results, reader, item->value, defaults) < 0)
            return -1;
    return 0;
}

/* Keys name metrics and results, which must not be masked out of their policies' reach. */
static void exempt_keys(const bg_node *node)
{
    BG_EACH(const bg_field, entry, node->entries) {
        if (entry->key && entry->key->text)
            bg_secrets_exempt(entry->key->text);
        exempt_keys(entry->value);
    }
}

static int read_text(bg_suite_file *out, bg_reader *reader, bg_bytes text)
{
    const bg_node *top;
    if (text.size > BG_SUITE_FILE_LIMIT)
        return bg_fail(reader->err, "this suite is over the limit of %d MiB; split it",
                       BG_SUITE_FILE_LIMIT >> 20);
    if (bg_decode_text(&text, reader->scratch, reader->err) < 0 ||
        bg_document_parse(&top, &reader->at, reader->scratch, text, reader->err) < 0)
        return -1;
    exempt_keys(top);
    return read_suite(out, reader, top);
}

/* Baselines are read before any command runs, and their names must be masked as head's will be. */
static void note_secrets(const bg_suite_file *suite)
{
    BG_EACH(const bg_benchmark, benchmark, suite->benchmarks) {
        bg_secrets_exempt(benchmark->name);
        BG_EACH(const bg_stage, stage, benchmark->stages)
            if (stage->name)
                bg_secrets_exempt(stage->name);
        BG_EACH(const char *, setting, benchmark->env)
            if (!strstr(*setting, "${"))
                bg_secrets_learn(*setting);
    }
}

int bg_suite_parse(bg_suite_file *out, bg_arena *arena, bg_bytes text, const char *origin,
                   bg_error *err)
{
    bg_reader reader = {.arena = arena,
                        .scratch = bg_arena_child(arena),
                        .err = err,
                        .at = {1, 1},
                        .formats = bg_harness_names(arena)};
    *out = (bg_suite_file){.drift = true, .min_decided = 0.8};
    int rc = read_text(out, &reader, text);
    if (rc < 0) /* The message quotes the suite, which may hold anything. */
        bg_error_set(err, "%s:%u:%u: %s", origin, reader.at.line, reader.at.column,
                     bg_printable(reader.scratch, err->message));
    else
        note_secrets(out);
    bg_arena_free(reader.scratch);
    return rc;
}

const bg_benchmark *bg_suite_find(const bg_suite_file *suite, const char *name)
{
    size_t at;
    return suite && bg_map_get(&suite->index, name, &at) ? &suite->benchmarks.items[at] : NULL;
}

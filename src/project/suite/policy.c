/* Reads the keys that say what fails: thresholds, budget, leaks, advisory and results. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/model/run.h"
#include "project/suite/reader.h"

static const char *const percentiles[] = {"p50", "p90", "p99"};
static const char *const groups[] = {"memory", "leak", "budget"};

static bool looks_like_percentile(const char *word)
{
    return tolower((unsigned char)*word) == 'p' && word[1] &&
           !word[1 + strspn(word + 1, "0123456789.")];
}

/* A harness may really report gpu_time, so a typo must have the same first letter and one edit. */
static bool is_typo(const char *word, bg_strings known)
{
    BG_EACH(const char *, name, known)
        if (tolower((unsigned char)*word) == **name && bg_edit_distance(word, *name) <= 1)
            return true;
    return !*word;
}

/* `name` must be a metric or one of `others`. *applies is whether this benchmark can have it. */
static int check_metric(bool *applies, bg_reader *reader, const bg_node *name, bg_strings others)
{
    const char *word = name->text;
    *applies = true;
    if (bg_standard_metric(word) || bg_metric_kind_of(word).common_word ||
        bg_strings_have(others, word))
        return 0;
    if (bg_map_get(&reader->shared_metrics, word, NULL)) {
        *applies = reader->has_harness;
        return 0;
    }
    if (others.items == percentiles && looks_like_percentile(word))
        return bg_reject(reader, name, "there is no budget on '%.80s'; use one of: p50, p90, p99",
                         word);
    /* Looking for typos is slow, so it counts against the limit on the suite's size. */
    if (bg_reader_weigh(reader, name, BG_SLOW_CHECK_WEIGHT) < 0)
        return -1;

    bg_strings known = others;
    for (const bg_metric_kind *kind = bg_standard_metrics; kind->name; kind++)
        if (!kind->common_word || !reader->has_harness)
            BG_PUSH(reader->scratch, &known, kind->name);
    if (!reader->has_harness || is_typo(word, known))
        return bg_reject(reader, name, "unknown metric '%.80s'; %s", word,
                         bg_reader_advise(reader, word, known));
    if (reader->at_top)
        bg_map_put(reader->scratch, &reader->shared_metrics, word, 0);
    return 0;
}

static void add_limit(bg_limits *limits, bg_reader *reader, const bg_field *entry, double value)
{
    BG_PUSH(reader->arena, limits, (bg_limit){bg_copy(reader->arena, entry->key->text), value});
}

static int read_metric_thresholds(bg_limits *out, bg_reader *reader, const bg_field *metrics)
{
    if (bg_expect_map(reader, metrics, "{allocations: 0%}") < 0)
        return -1;
    BG_EACH(const bg_field, entry, metrics->value->entries) {
        bool applies;
        double fraction;
        if (check_metric(&applies, reader, entry->key, (bg_strings){0}) < 0 ||
            bg_take_quantity(&fraction, reader, entry, BG_FRACTION) < 0)
            return -1;
        if (applies)
            add_limit(out, reader, entry, fraction);
    }
    return 0;
}

static int read_thresholds(bg_policy *out, bg_reader *reader, const bg_field *thresholds)
{
    const bg_node *map = thresholds->value;
    if (bg_expect_map(reader, thresholds, "{time: 10%, memory: 20%}") < 0 ||
        bg_expect_keys(reader, map, BG_IN_THRESHOLDS) < 0)
        return -1;

    const struct {
        const char *key;
        double *value;
        bg_dimension dimension;
    } lines[] = {
        {"time", &out->time, BG_FRACTION},
        {"warn", &out->warn, BG_FRACTION},
        {"improvement", &out->improvement, BG_FRACTION},
        {"memory", &out->memory, BG_FRACTION},
        {"leak", &out->leak, BG_SIZE},
        {"floor", &out->floor, BG_DURATION},
    };
    for (size_t i = 0; i < BG_COUNT(lines); i++) {
        const bg_field *entry = bg_node_find(map, lines[i].key);
        if (entry && bg_take_quantity(lines[i].value, reader, entry, lines[i].dimension) < 0)
            return -1;
    }
    if (out->improvement >= 1)
        return bg_reject(reader, bg_node_find(map, "improvement")->value,
                         "nothing can improve by 100%% or more; write a smaller percentage");
    out->warn_is_set = bg_node_find(map, "warn") != NULL;
    if (!out->warn_is_set && out->time / 2 < out->warn)
        out->warn = out->time / 2;

    const bg_field *metrics = bg_node_find(map, "metrics");
    return metrics ? read_metric_thresholds(&out->metrics, reader, metrics) : 0;
}

/* The unit of a harness's own metric is not known yet, so its budget may be written in any. */
static bg_dimension dimension_written(const char *text)
{
    static const bg_dimension dimensions[] = {BG_DURATION, BG_SIZE, BG_FRACTION};
    bg_error ignored;
    double value;
    for (size_t i = 0; i < BG_COUNT(dimensions); i++)
        if (bg_parse_quantity(&value, text, dimensions[i], &ignored) == 0)
            return dimensions[i];
    return BG_PLAIN_NUMBER;
}

static bg_dimension budget_dimension(const char *name, const char *text, bool has_harness)
{
    const bg_metric_kind *kind = bg_standard_metric(name);
    /* Without a harness, a common word such as `size` has our own meaning. */
    if (!has_harness && bg_equal(bg_metric_kind_of(name).unit, "bytes"))
        return BG_SIZE;
    if (!kind)
        return bg_strings_have(BG_WORDS(percentiles), name) ? BG_DURATION : dimension_written(text);
    if (bg_equal(kind->unit, "ns"))
        return BG_DURATION;
    if (bg_equal(kind->unit, "bytes"))
        return BG_SIZE;
    return bg_equal(kind->unit, "%") && strchr(text, '%') ? BG_FRACTION : BG_PLAIN_NUMBER;
}

static int read_budget(bg_limits *out, bg_reader *reader, const bg_field *budget)
{
    if (bg_expect_map(reader, budget, "{p90: 200ms, peak_rss: 64MiB}") < 0)
        return -1;
    BG_EACH(const bg_field, entry, budget->value->entries) {
        bool applies;
        const char *text;
        if (check_metric(&applies, reader, entry->key, BG_WORDS(percentiles)) < 0 ||
            bg_take_text(&text, reader, entry) < 0)
            return -1;
        if (!applies || (reader->at_top && strstr(text, "${")))
            continue;
        double value;
        bg_dimension dimension = budget_dimension(entry->key->text, text, reader->has_harness);
        if (bg_take_quantity(&value, reader, entry, dimension) < 0)
            return -1;
        /* A metric in percent holds 90, not 0.9. */
        add_limit(out, reader, entry,
                  dimension == BG_FRACTION ? bg_round_to_digits(100 * value, 15) : value);
    }
    return 0;
}

static int read_advisory(bg_policy *out, bg_reader *reader, const bg_field *advisory)
{
    if (bg_spells_flag(&out->advisory_all, advisory->value->text))
        return 0;
    if (bg_expect_list(reader, advisory, "[memory], or write true") < 0)
        return -1;
    for (size_t i = 0; i < bg_item_count(advisory); i++) {
        bg_field item = bg_item(advisory, i);
        bool applies;
        if (bg_expect_text(reader, &item) < 0 ||
            check_metric(&applies, reader, item.value, BG_WORDS(groups)) < 0)
            return -1;
        if (applies)
            BG_PUSH(reader->arena, &out->advisory, bg_copy(reader->arena, item.value->text));
    }
    return 0;
}

static int read_keys(bg_policy *out, bg_reader *reader, const bg_node *map)
{
    const bg_field *thresholds = bg_node_find(map, "thresholds");
    const bg_field *budget = bg_node_find(map, "budget");
    const bg_field *leaks = bg_node_find(map, "leaks");
    const bg_field *advisory = bg_node_find(map, "advisory");
    if ((thresholds && read_thresholds(out, reader, thresholds) < 0) ||
        (budget && read_budget(&out->budgets, reader, budget) < 0) ||
        (leaks && bg_take_flag(&out->leaks, reader, leaks) < 0))
        return -1;
    return advisory ? read_advisory(out, reader, advisory) : 0;
}

static int read_better(bg_better *out, bg_reader *reader, const bg_field *better)
{
    static const char *const directions[] = {"higher", "lower"};
    size_t choice;
    if (!reader->has_harness)
        return bg_reject(reader, better->key,
                         "stages are timed, so lower is always better; remove 'better'");
    if (bg_take_choice(&choice, reader, better, BG_WORDS(directions)) < 0)
        return -1;
    *out = choice ? BG_BETTER_LOWER : BG_BETTER_HIGHER;
    return 0;
}

static int read_entry(bg_policy *out, bg_reader *reader, const bg_field *field)
{
    const bg_node *map = field->value;
    const bg_field *better = bg_node_find(map, "better");
    bg_policy *changes = BG_NEW(reader->arena, bg_policy, 1);
    *changes = (bg_policy){
        .time = NAN, .warn = NAN, .improvement = NAN, .memory = NAN, .leak = NAN, .floor = NAN};
    bg_policy_entry entry = {
        .changes = changes,
        .sets_leaks = bg_node_find(map, "leaks") != NULL,
        .sets_advisory = bg_node_find(map, "advisory") != NULL,
    };
    if (bg_reader_weigh(reader, field->key, sizeof *changes) < 0 ||
        bg_take_text(&entry.glob, reader, &(bg_field){field->key, field->key}) < 0 ||
        bg_expect_map(reader, field, "{thresholds: {time: 3%}}") < 0 ||
        bg_expect_keys(reader, map, BG_IN_RESULTS) < 0 || read_keys(changes, reader, map) < 0 ||
        (better && read_better(&entry.better, reader, better) < 0))
        return -1;
    BG_PUSH(reader->arena, &out->results, entry);
    return 0;
}

int bg_take_policy(bg_policy *out, bg_reader *reader, const bg_node *map)
{
    const bg_field *results = bg_node_find(map, "results");
    *out = bg_policy_default();
    if (read_keys(out, reader, map) < 0)
        return -1;
    if (!results)
        return 0;
    if (!bg_node_find(map, "format") && !bg_node_find(map, "stages"))
        return bg_reject(reader, results->key,
                         "'results' is for the rows of a harness, or for stages; this benchmark "
                         "has one result, so set its keys on the benchmark itself");
    if (bg_expect_map(reader, results, "{'BM_Small/*': {thresholds: {time: 3%}}}") < 0)
        return -1;
    BG_EACH(const bg_field, field, results->value->entries)
        if (read_entry(out, reader, field) < 0)
            return -1;
    return 0;
}

/* Reads one benchmark, for one combination of its parameters. */
#include <stdlib.h>
#include <string.h>

#include "harness/table.h"
#include "project/suite/reader.h"

static int read_env(bg_strings *out, bg_reader *reader, const bg_field *env)
{
    if (bg_expect_map(reader, env, "{OMP_NUM_THREADS: 1}") < 0)
        return -1;
    BG_EACH(const bg_field, entry, env->value->entries) {
        const char *name = entry->key->text, *value;
        if (!*name || strpbrk(name, "=:"))
            return bg_reject(reader, entry->key,
                             "'%.80s' cannot name a variable; write `NAME: value`", name);
        if (bg_take_text(&value, reader, entry) < 0)
            return -1;
        BG_PUSH(reader->arena, out, bg_format(reader->arena, "%s=%s", name, value));
    }
    return 0;
}

static int read_inputs(bg_strings *out, bg_reader *reader, const bg_field *inputs)
{
    if (bg_expect_list(reader, inputs, "[src, \"*.mk\"]") < 0)
        return -1;
    for (size_t i = 0; i < bg_item_count(inputs); i++) {
        bg_field item = bg_item(inputs, i);
        const char *glob;
        if (bg_take_path(&glob, reader, &item) < 0)
            return -1;
        if (*glob == '/')
            return bg_reject(reader, item.value,
                             "the input '%.80s' is absolute; write it from the project root", glob);
        BG_PUSH(reader->arena, out, *glob ? glob : "**");
    }
    return 0;
}

static int read_dir(const char **out, bg_reader *reader, const bg_field *entry)
{
    if (bg_take_path(out, reader, entry) < 0)
        return -1;
    if (!**out)
        *out = NULL;
    return 0;
}

static int read_positive(double *out, bg_reader *reader, const bg_field *entry,
                         bg_dimension dimension)
{
    if (bg_take_quantity(out, reader, entry, dimension) < 0)
        return -1;
    if (*out > 0)
        return 0;
    return bg_reject(reader, entry->value, "'%s' is zero; write more, or leave the key out",
                     entry->key->text);
}

static int read_pairing(bg_pairing_choice *out, bg_reader *reader, const bg_field *entry)
{
    static const char *const pairings[] = {"sequential", "concurrent"};
    size_t choice;
    if (bg_take_choice(&choice, reader, entry, BG_WORDS(pairings)) < 0)
        return -1;
    *out = choice ? BG_PAIRING_CONCURRENT : BG_PAIRING_SEQUENTIAL;
    return 0;
}

static int read_drive(bg_benchmark *out, bg_reader *reader, const bg_field *entry)
{
    out->drive = out->always_driven = bg_equal(entry->value->text, "always");
    if (out->always_driven || bg_spells_flag(&out->drive, entry->value->text))
        return 0;
    return bg_reject(reader, entry->value, "'drive' is a switch; write true or false, or always");
}

static int read_exit_codes(bg_exit_codes *out, bg_reader *reader, const bg_field *entry)
{
    /* A shell uses the codes above 125 for a program that cannot start, or is killed. */
    enum { LAST_ORDINARY = 125, LAST = 255 };
    bool any = bg_equal(entry->value->text, "any");
    for (int code = 0; any && code <= LAST_ORDINARY; code++)
        BG_PUSH(reader->arena, out, code);
    if (any)
        return bg_reader_weigh(reader, entry->value, out->capacity * sizeof *out->items);
    if (bg_expect_list(reader, entry, "[0, 1], or write any") < 0)
        return -1;
    for (size_t i = 0; i < bg_item_count(entry); i++) {
        bg_field item = bg_item(entry, i);
        const char *text;
        if (bg_take_text(&text, reader, &item) < 0)
            return -1;
        char *rest;
        long code = strtol(text, &rest, 10);
        if (rest == text || *rest || code < 0 || code > LAST)
            return bg_reject(
                reader, item.value,
                "'%.80s' is no exit code; write a list of numbers from 0 to %d, or any", text,
                LAST);
        BG_PUSH(reader->arena, out, (int)code);
    }
    return 0;
}

static int read_setting(bg_benchmark *out, bg_reader *reader, const bg_field *entry)
{
    const char *key = entry->key->text;
    if (bg_equal(key, "setup"))
        return bg_take_command(&out->setup, reader, entry);
    if (bg_equal(key, "prepare"))
        return bg_take_command(&out->prepare, reader, entry);
    if (bg_equal(key, "teardown"))
        return bg_take_command(&out->teardown, reader, entry);
    if (bg_equal(key, "service"))
        return bg_take_command(&out->service, reader, entry);
    if (bg_equal(key, "ready"))
        return bg_take_command(&out->ready, reader, entry);
    if (bg_equal(key, "exit_codes"))
        return read_exit_codes(&out->exit_codes, reader, entry);
    if (bg_equal(key, "same_output"))
        return bg_take_flag(&out->same_output, reader, entry);
    if (bg_equal(key, "env"))
        return read_env(&out->env, reader, entry);
    if (bg_equal(key, "dir"))
        return read_dir(&out->dir, reader, entry);
    if (bg_equal(key, "timeout"))
        return read_positive(&out->timeout, reader, entry, BG_DURATION);
    if (bg_equal(key, "warmup"))
        return bg_take_count(&out->warmup, reader, entry, 0);
    if (bg_equal(key, "min_runs"))
        return bg_take_count(&out->effort.min_runs, reader, entry, 1);
    if (bg_equal(key, "max_runs"))
        return bg_take_count(&out->effort.max_runs, reader, entry, 1);
    if (bg_equal(key, "max_time"))
        return read_positive(&out->effort.max_time, reader, entry, BG_DURATION);
    if (bg_equal(key, "pairing"))
        return read_pairing(&out->pairing, reader, entry);
    if (bg_equal(key, "drive"))
        return read_drive(out, reader, entry);
    if (bg_equal(key, "inputs"))
        return read_inputs(&out->inputs, reader, entry);
    return 0;
}

int bg_take_settings(bg_benchmark *out, bg_reader *reader, const bg_node *map)
{
    out->warmup = 1;
    out->drive = true;
    BG_EACH(const bg_field, entry, map->entries)
        if (read_setting(out, reader, entry) < 0)
            return -1;
    if (out->effort.max_runs && out->effort.min_runs > out->effort.max_runs)
        return bg_reject(reader, bg_node_find(map, "max_runs")->value,
                         "max_runs is %zu, but min_runs on line %u is %zu; raise the one or lower "
                         "the other",
                         out->effort.max_runs, bg_node_find(map, "min_runs")->key->at.line,
                         out->effort.min_runs);
    return bg_take_policy(&out->policy, reader, map);
}

int bg_take_name(const char **out, bg_reader *reader, const bg_node *map, bg_scope scope)
{
    const char *what = scope == BG_IN_STAGE ? "stage" : "benchmark";
    if (map->kind != BG_NODE_MAP)
        return bg_reject(reader, map, "a %s is a map; write `- {name: NAME, run: COMMAND}`", what);
    if (bg_expect_keys(reader, map, scope) < 0)
        return -1;
    const bg_field *name = bg_node_find(map, "name");
    if (!name)
        return bg_reject(reader, map, "this %s has no name; add `name: NAME`", what);
    if (bg_take_text(out, reader, name) < 0)
        return -1;
    if (!bg_equal(*out, name->value->text))
        return bg_reject(reader, name->value,
                         "parameters are added to names by themselves; remove the ${...}");
    if (!(*out)[strspn(*out, " \t\n")])
        return bg_reject(reader, name->value, "this %s's name is empty; give it one", what);
    return 0;
}

static int add_stage(bg_benchmark *out, bg_reader *reader, const bg_node *map, const char *name)
{
    const bg_field *run = bg_node_find(map, "run");
    bg_stage stage = {.name = name};
    if (run && bg_take_command(&stage.run, reader, run) < 0)
        return -1;
    if (!stage.run.text)
        return bg_reject(reader, run ? run->key : map, "'%.80s' has nothing to run; add %s",
                         name ? name : out->family,
                         name ? "`run: COMMAND`" : "`run: COMMAND`, or `stages` or `size`");
    BG_PUSH(reader->arena, &out->stages, stage);
    return 0;
}

static int read_stages(bg_benchmark *out, bg_reader *reader, const bg_field *stages)
{
    if (stages->value->kind != BG_NODE_LIST || !stages->value->entries.count)
        return bg_reject(reader, stages->key,
                         "'stages' takes a list; write each as `- {name: NAME, run: COMMAND}`");
    BG_EACH(const bg_field, item, stages->value->entries) {
        const char *name;
        if (bg_take_name(&name, reader, item->value, BG_IN_STAGE) < 0 ||
            add_stage(out, reader, item->value, name) < 0)
            return -1;
    }
    return 0;
}

static int read_format(bg_benchmark *out, bg_reader *reader, const bg_field *format,
                       const bg_field *output)
{
    size_t choice;
    if (bg_take_choice(&choice, reader, format, reader->formats) < 0 ||
        (output && bg_take_path(&out->output, reader, output) < 0))
        return -1;
    out->harness = bg_harnesses[choice];
    if (output && !*out->output)
        return bg_reject(reader, output->value,
                         "'output' is the project root itself; name the file that the command "
                         "writes");
    if (bg_equal(out->output, "-"))
        out->output = NULL;
    return 0;
}

static int check_pairing(const bg_benchmark *benchmark, bg_reader *reader, const bg_node *map)
{
    const bg_field *stages = bg_node_find(map, "stages"), *format = bg_node_find(map, "format");
    if (benchmark->pairing != BG_PAIRING_CONCURRENT)
        return 0;
    unsigned line = bg_node_find(map, "pairing")->key->at.line;
    if (benchmark->service.text)
        return bg_reject(reader, bg_node_find(map, "service")->key,
                         "`pairing: concurrent` (line %u) would time only the client of a "
                         "'service'; give this benchmark `pairing: sequential`",
                         line);
    if (stages)
        return bg_reject(reader, stages->key,
                         "'stages' cannot go with `pairing: concurrent` (line %u), which times one "
                         "command; give this benchmark `pairing: sequential`",
                         line);
    if (format && !benchmark->harness->has_cpu_time)
        return bg_reject(reader, format->key,
                         "`pairing: concurrent` (line %u) compares CPU time, which the format %s "
                         "does not give; give this benchmark `pairing: sequential`",
                         line, benchmark->harness->name);
    return 0;
}

static int check_combination(bg_reader *reader, const bg_node *map)
{
    const bg_field *stages = bg_node_find(map, "stages"), *format = bg_node_find(map, "format");
    const bg_field *output = bg_node_find(map, "output");
    if (stages && bg_node_find(map, "run"))
        return bg_reject(reader, stages->key,
                         "a benchmark has either 'run' or 'stages'; make the command a stage");
    if (stages && format)
        return bg_reject(reader, format->key,
                         "stages are timed from outside, so they have no 'format'; make the "
                         "harness a benchmark of its own");
    if (output && !format)
        return bg_reject(reader, output->key,
                         "'output' says where a harness writes its results; add its 'format'");
    return 0;
}

static int read_size(bg_benchmark *out, bg_reader *reader, const bg_node *map)
{
    static const char *const others[] = {"run", "stages", "format", "items"};
    for (size_t i = 0; i < BG_COUNT(others); i++)
        if (bg_node_find(map, others[i]))
            return bg_reject(reader, bg_node_find(map, others[i])->key,
                             "'%s' cannot go with 'size', which runs nothing; make two benchmarks",
                             others[i]);
    const bg_field *size = bg_node_find(map, "size");
    if (bg_take_path(&out->size, reader, size) < 0)
        return -1;
    if (*out->size == '/')
        return bg_reject(
            reader, size->value,
            "'%.80s' would be one file for every version; write it from the project root",
            out->size);
    /* A service and `same_output` may be defaults that are meant for the suite's commands. */
    out->service = out->ready = (bg_command){0};
    out->same_output = false;
    BG_PUSH(reader->arena, &out->stages, (bg_stage){0});
    return 0;
}

static int check_service_and_output(bg_benchmark *benchmark, bg_reader *reader, const bg_node *map)
{
    /* `service: null` drops a default service, and its `ready` goes with it. */
    if (benchmark->ready.text && !bg_node_find(map, "service"))
        return bg_reject(reader, bg_node_find(map, "ready")->key,
                         "'ready' says when a service is up; add its 'service'");
    if (benchmark->same_output && benchmark->harness && !benchmark->output)
        return bg_reject(reader, bg_node_find(map, "same_output")->key,
                         "'%.80s' prints its results, which differ every time; give it an "
                         "'output' file, or `same_output: false`",
                         benchmark->family);
    /* A service's work cannot be told apart among rows that share a process. */
    benchmark->drive &= !benchmark->service.text;
    benchmark->always_driven &= benchmark->drive;
    return 0;
}

int bg_take_benchmark(bg_benchmark *out, bg_reader *reader, const bg_node *map)
{
    const bg_field *stages = bg_node_find(map, "stages"), *format = bg_node_find(map, "format");
    const bg_field *items = bg_node_find(map, "items");
    reader->has_harness = format != NULL;
    if (bg_take_settings(out, reader, map) < 0 || check_combination(reader, map) < 0 ||
        (format && read_format(out, reader, format, bg_node_find(map, "output")) < 0) ||
        bg_take_figures(out, reader, map) < 0 || check_pairing(out, reader, map) < 0 ||
        check_service_and_output(out, reader, map) < 0 ||
        (items && read_positive(&out->items, reader, items, BG_PLAIN_NUMBER) < 0))
        return -1;
    if (bg_node_find(map, "size"))
        return read_size(out, reader, map);
    return stages ? read_stages(out, reader, stages) : add_stage(out, reader, map, NULL);
}

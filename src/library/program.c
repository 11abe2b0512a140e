/* Handles a benchmark program's arguments and output. The library prints nowhere else. */
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/file.h"
#include "core/util/unicode.h"
#include "library/counting.h"
#include "library/out_of_memory.h"
#include "library/protocol.h"
#include "library/registry.h"
#include "library/table.h"

enum { SUCCEEDED, BENCHMARK_FAILED, MISUSED };

static const char usage[] =
    "usage: %s [OPTION...]\n"
    "  --list         name the benchmarks, and run nothing\n"
    "  --filter GLOB  only the benchmarks or groups that match; may repeat\n"
    "  --json FILE    also write a run file; - is standard output\n"
    "  --no-heap      skip the pass that counts the heap\n";

typedef struct {
    bg_suite *suite;
    bg_arena *arena;
    const char *name;
    int argc;
    char **argv;

    bool help, list, no_heap;
    bg_strings filters;
    const char *json;
    BG_LIST(bg_routine) chosen;
    bg_run run;
} program;

/* Reads `--option VALUE` or `--option=VALUE`. Returns "" for no value, and NULL for other words. */
static const char *value_of(const program *self, int *at, const char *option)
{
    const char *rest = bg_after(self->argv[*at], option);
    if (!rest || (*rest && *rest != '='))
        return NULL;
    if (*rest)
        return rest + 1;
    return *at + 1 < self->argc ? self->argv[++*at] : "";
}

static int read_arguments(program *self, bg_error *err)
{
    for (int at = 1; at < self->argc; at++) {
        const char *word = self->argv[at], *filter = value_of(self, &at, "--filter");
        const char *json = filter ? NULL : value_of(self, &at, "--json");
        if (bg_equal(filter, "") || bg_equal(json, ""))
            return bg_fail(err, "%s needs a value; see --help", word);
        if (filter)
            BG_PUSH(self->arena, &self->filters, filter);
        else if (json)
            self->json = json;
        else if (bg_equal(word, "--list"))
            self->list = true;
        else if (bg_equal(word, "--no-heap"))
            self->no_heap = true;
        else if (bg_equal(word, "--help") || bg_equal(word, "-h"))
            self->help = true;
        else
            return bg_fail(err, "unknown argument '%s'; see --help",
                           bg_printable(self->arena, word));
    }
    return 0;
}

static bool is_wanted(const program *self, const char *name)
{
    BG_EACH(const char *const, filter, self->filters)
        if (bg_equal(*filter, name) || fnmatch(*filter, name, FNM_LEADING_DIR) == 0)
            return true;
    return self->filters.count == 0;
}

static int choose(program *self, bg_error *err)
{
    BG_EACH(const bg_registered, benchmark, self->suite->benchmarks)
        if (is_wanted(self, benchmark->routine.name))
            BG_PUSH(self->arena, &self->chosen, benchmark->routine);
    if (self->chosen.count)
        return 0;
    return bg_fail(err, "no benchmark matches '%s'; --list names them",
                   bg_printable(self->arena, bg_join(self->arena, self->filters, "' or '")));
}

static int write_run(const program *self, const char *path, bg_error *err)
{
    bg_text text = {.arena = self->arena};
    bg_run_write(&text, &self->run);
    if (!bg_equal(path, "-"))
        return bg_file_replace(self->arena, path, bg_text_bytes(&text), err);
    /* A benchmark may have left a line of its own unfinished. */
    printf("\n%s", bg_text_string(&text));
    return 0;
}

static void run_order(program *self, const char *order, const char *name)
{
    bg_measurement *entry = bg_run_entry(self->arena, &self->run, name);
    const char *count = getenv(BG_ORDER_COUNT_VARIABLE);
    bg_registered *benchmark;
    bg_error err;
    entry->in_process = true;
    if (bg_registry_find(&benchmark, self->suite, name, &err) < 0)
        entry->error = bg_copy(self->arena, err.message);
    else if (bg_equal(order, BG_ORDER_TIME))
        bg_registry_time(&self->run, self->arena, self->suite, &benchmark->routine,
                         &bg_timing_round);
    else if (bg_equal(order, BG_ORDER_REPEAT) && count)
        bg_repeat_routine(entry, self->arena, &benchmark->routine, strtoull(count, NULL, 10));
    else if (!bg_equal(order, BG_ORDER_HEAP))
        BG_PUSH(self->arena, &entry->notes,
                bg_format(self->arena, "this libbenchgate is too old to measure '%s'", order));
    else if (self->no_heap)
        BG_PUSH(self->arena, &entry->notes, "the heap was not counted: the command has --no-heap");
    else
        bg_count_routine(entry, self->arena, &benchmark->routine);
}

static int serve_gate(program *self, const char *order, bg_error *err)
{
    const char *name = getenv(BG_ORDER_NAME_VARIABLE);
    if (bg_equal(order, BG_ORDER_LIST)) {
        BG_EACH(const bg_routine, routine, self->chosen)
            bg_run_entry(self->arena, &self->run, routine->name)->in_process = true;
    } else if (name) {
        run_order(self, order, name);
    } else {
        return bg_fail(err, BG_ORDER_VARIABLE " is set without " BG_ORDER_NAME_VARIABLE
                                              "; unset it to run by hand");
    }
    if (self->json && !bg_equal(self->json, "-") && write_run(self, self->json, err) < 0)
        return -1;
    return write_run(self, "-", err);
}

/* Counting comes first, since it must see caches fill, and a leak must not be timed for long. */
static void measure_by_hand(program *self, const bg_routine *routine)
{
    bg_measurement heap = {0};
    if (!self->no_heap)
        bg_count_routine(&heap, self->arena, routine);
    if (!heap.error)
        bg_registry_time(&self->run, self->arena, self->suite, routine,
                         bg_has_leaked(&heap) ? &bg_timing_brief : &bg_timing_thorough);

    bg_measurement *entry = bg_run_entry(self->arena, &self->run, routine->name);
    entry->error = heap.error ? heap.error : entry->error;
    entry->notes = heap.notes;
    if (!entry->error)
        BG_EACH(const bg_metric, metric, heap.metrics)
            BG_PUSH(self->arena, &entry->metrics, *metric);
}

static void show(FILE *to, bg_text *text)
{
    fputs(bg_text_string(text), to);
    fflush(to);
    *text = (bg_text){.arena = text->arena};
}

static void add_footnotes(bg_text *out, const bg_run *run)
{
    bg_strings lines = {0};
    BG_EACH(const bg_measurement, measurement, run->measurements) {
        BG_EACH(const bg_property, property, measurement->context)
            bg_strings_add_once(out->arena, &lines,
                                bg_format(out->arena, "%s: %s", property->key, property->value));
        BG_EACH(const char *const, note, measurement->notes)
            bg_strings_add_once(out->arena, &lines, *note);
    }
    bg_text_add(out, lines.count ? "\n" : "");
    BG_EACH(const char *const, line, lines)
        bg_text_addf(out, "%s\n", bg_printable(out->arena, *line));
}

static int run_by_hand(program *self, bg_error *err)
{
    FILE *table = bg_equal(self->json, "-") ? stderr : stdout;
    if (self->json && table == stdout && bg_file_check_writable(self->arena, self->json, err) < 0)
        return -1;
    size_t width = bg_table_width(self->suite, self->arena), shown = 0;
    int status = SUCCEEDED;
    bg_text text = {.arena = self->arena};
    bg_table_heading(&text, width);
    BG_EACH(const bg_routine, routine, self->chosen) {
        show(table, &text);
        measure_by_hand(self, routine);
        for (; shown < self->run.measurements.count; shown++) {
            const bg_measurement *measurement = &self->run.measurements.items[shown];
            bg_table_row(&text, measurement, width);
            status = measurement->error ? BENCHMARK_FAILED : status;
        }
    }
    add_footnotes(&text, &self->run);
    show(table, &text);
    return self->json && write_run(self, self->json, err) < 0 ? -1 : status;
}

static int run_program(void *context, bg_error *err)
{
    program *self = context;
    self->arena = bg_arena_child(self->suite->arena);
    if (read_arguments(self, err) < 0)
        return -1;
    if (self->help) {
        printf(usage, self->name);
        return SUCCEEDED;
    }
    if (bg_registry_require_some(self->suite, err) < 0 || choose(self, err) < 0)
        return -1;
    const char *order = getenv(BG_ORDER_VARIABLE);
    if (order && *order)
        return serve_gate(self, order, err);
    if (!self->list)
        return run_by_hand(self, err);
    BG_EACH(const bg_routine, routine, self->chosen)
        puts(bg_printable(self->arena, routine->name));
    return SUCCEEDED;
}

int bg_suite_main(bg_suite *suite, int argc, char **argv)
{
    program self = {.suite = suite, .name = "benchmark", .argc = argc, .argv = argv};
    if (argc > 0)
        self.name = bg_path_name(argv[0]);
    int status =
        suite && !suite->broken ? bg_catch_out_of_memory(run_program, &self, &suite->error) : -1;
    bg_arena_free(self.arena);
    if (status >= 0 && (fflush(stdout) != 0 || ferror(stdout)))
        status = bg_fail(&suite->error, "cannot write the results: %s", strerror(errno));
    if (status < 0)
        fprintf(stderr, "%s: %s\n", self.name, bg_suite_error(suite));
    return status < 0 ? MISUSED : status;
}

/*
 * Catch2. It can pick tests, but not a benchmark within one. So one process runs all the tests that
 * have undecided rows, and a preloaded plugin has it take turns with the other arms.
 */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "driver/arguments.h"
#include "driver/plugin.h"
#include "import/import.h"
#include "os/embed.h"
#include "util/file.h"
#include "util/units.h"

BG_EMBED(catch2_plugin, BG_BUILD "/obj/catch2-plugin.so")

static const double LENGTH = 4 * BG_SLICE_LENGTH;
/* A test's slow rows get as many samples as its quick ones, so this bounds their sum. */
static const double LENGTH_OF_ALL = BG_SECOND, LONGEST_OF_ALL = 4 * BG_SECOND;
enum { FEWEST_SAMPLES = 2, MOST_SAMPLES = 10000 };

#define REPLACED "-r --reporter -o --out --order --benchmark-samples --benchmark-warmup-time"
#define PICKING "-f --input-file --shard-count --shard-index"
static const char VALUED[] =
    REPLACED " " PICKING " -n --name -x --abortx -w --warn -d --durations -D --min-duration -c "
             "--section -g --generator-index -p --path-filter -v --verbosity --rng-seed "
             "--colour-mode --use-colour --wait-for-keypress --benchmark-resamples "
             "--benchmark-confidence-interval";

/* The place after the program, which may follow a wrapper such as `taskset`; or 0. */
static size_t first_argument(const bg_list_request *request, const bg_call *call)
{
    for (size_t at = 0; at < call->command.argv.count; at++) {
        const char *word = call->command.argv.items[at];
        if (bg_program_mentions(request, call, word, "--benchmark-warmup-time") ||
            bg_program_mentions(request, call, word, "libCatch2"))
            return at + 1;
    }
    return 0;
}

static void add_rows(bg_listing *out, const bg_list_request *request, const bg_run *run)
{
    bg_arena *arena = request->arena;
    BG_EACH(const bg_measurement, each, run->measurements) {
        const bg_property *test = bg_property_find(each->details, "test_case");
        const bg_property *iterations = bg_property_find(each->details, "iterations");
        const bg_metric *time = bg_metric_find(each, "time");
        const char *name = bg_given_name(arena, run, each->name);
        if (test && iterations && time)
            bg_add_row(out, request, name, bg_format(arena, "%s\n%s", test->value, name))
                ->sample_time = time->value * strtod(iterations->value, NULL);
    }
    bg_number_namesakes(out, arena);
}

/* A static program ignores it, and then starts slowly and runs alone. */
static int preload_plugin(bg_call *call, const bg_list_request *request, bg_error *err)
{
    const char *path = bg_path(request->arena, request->folder, "benchgate_catch2.so");
    bg_extend_variable(call, request, "LD_PRELOAD", ":", path);
    bg_extend_variable(call, request, "BENCHGATE_PLUGIN_RESULTS", "", call->output);
    /* AddressSanitizer would refuse to be loaded second. */
    bg_extend_variable(call, request, "ASAN_OPTIONS", ":", "verify_asan_link_order=0");
    return bg_file_replace(request->arena, path, catch2_plugin(), err);
}

/* A benchmark has a name only once it runs, so each is run briefly. */
static int list(bg_listing *out, const bg_list_request *request, bg_error *err)
{
    bg_arena *arena = request->arena;
    bg_call call;
    if (bg_plain_call(&call, out, request, err) < 0)
        return -1;
    size_t first = first_argument(request, &call);
    if (!out->obstacle && !first)
        out->obstacle = "`run` is not seen to be a program of Catch2 2.11.2 or later; name the "
                        "program itself";
    if (out->obstacle)
        return 0;

    bg_arguments own = bg_take_arguments(arena, &call, first, VALUED);
    own = bg_arguments_without(arena, own, REPLACED " --benchmark-no-analysis");
    /* Otherwise each process would get other generated values, in another order. */
    if (!bg_find_argument(own, "--rng-seed"))
        BG_PUSH(arena, &own, (bg_argument){"--rng-seed", "1"});
    call.output = bg_path(arena, request->folder, "results.xml");
    if (preload_plugin(&call, request, err) < 0)
        return -1;
    call = bg_call_with(arena, call, "-r", "xml", "-o", call.output, "--order", "decl",
                        "--benchmark-no-analysis", NULL);
    bg_call once = bg_call_with(arena, bg_call_with_arguments(arena, call, own),
                                "--benchmark-samples", "1", "--benchmark-warmup-time", "1", NULL);
    const char *loaded = bg_path(arena, request->folder, "loaded");
    bg_extend_variable(&once, request, "BENCHGATE_PLUGIN_LIST", "", loaded);
    if (bg_runner_call(&out->run, request->runner, arena, &once, err) < 0)
        return -1;
    if (out->run.failure) {
        out->obstacle = "a short run of each benchmark failed; mend or exclude the test that fails";
        return 0;
    }
    add_rows(out, request, &out->run.reported);
    own = bg_arguments_without(arena, own, BG_NO_FLAG " " PICKING);
    BG_PUSH(arena, &out->programs, bg_call_with_arguments(arena, call, own));
    out->length = LENGTH;
    out->start = INFINITY;
    out->seen_running = true;
    out->lockstep = out->marks_timing = bg_exists(loaded);
    return 0;
}

static bool are_in_one_test(const bg_row *a, const bg_row *b)
{
    return strncmp(a->selector, b->selector, strcspn(a->selector, "\n") + 1) == 0;
}

/* Commas join the names, in which all other punctuation is escaped too. */
static const char *pattern_for(bg_arena *arena, const bg_row *row)
{
    bg_text pattern = {.arena = arena};
    for (const char *at = row->selector; *at != '\n'; at++)
        bg_text_addf(&pattern, "%s%c", ispunct((unsigned char)*at) ? "\\" : "", *at);
    return bg_text_string(&pattern);
}

/* All rows get one count of samples: enough for the quickest, if the others leave time for it. */
static double count_samples(const bg_listing *listing, const bg_slice *slices, size_t count)
{
    double quickest = INFINITY, all = 0;
    for (size_t i = 0; i < count; i++)
        quickest = fmin(quickest, slices[i].row->sample_time);
    BG_EACH(const bg_row, row, listing->rows) {
        size_t i = 0;
        while (i < count && !are_in_one_test(row, slices[i].row))
            i++;
        all += i < count ? row->sample_time : 0;
    }
    double allowed = fmin(slices->length / LENGTH * LENGTH_OF_ALL, LONGEST_OF_ALL);
    double samples = fmin(slices->length / quickest, allowed / all);
    return fmin(fmax(ceil(samples), FEWEST_SAMPLES), MOST_SAMPLES);
}

static size_t place_in_test(const bg_listing *listing, const bg_row *row)
{
    size_t place = 0;
    for (const bg_row *earlier = listing->rows.items; earlier < row; earlier++)
        place += are_in_one_test(earlier, row);
    return place;
}

static bg_call time_rows(const bg_listing *listing, bg_arena *arena, const bg_slice *slices,
                         size_t count)
{
    bg_strings tests = {0};
    for (size_t i = 0; i < count; i++)
        bg_strings_add_once(arena, &tests, pattern_for(arena, slices[i].row));
    bg_call call = listing->programs.items[0];
    call.settings.capacity = 0;
    BG_PUSH(arena, &call.settings,
            bg_format(arena, "BENCHGATE_PLUGIN_PROFILED=%zu", place_in_test(listing, slices->row)));
    return bg_call_with(arena, call, bg_join(arena, tests, ","), "--benchmark-samples",
                        bg_format(arena, "%.0f", count_samples(listing, slices, count)),
                        "--benchmark-warmup-time", "2", NULL);
}

const bg_driver bg_catch2_driver = {
    .format = "catch2", .confirms_together = true, .list = list, .time = time_rows};

/* Go's benchmarks: a test binary, or `go test`, which is asked once for the binaries it builds. */
#include <inttypes.h>
#include <string.h>

#include "driver/listing.h"
#include "import/import.h"
#include "util/file.h"

/*
 * RunParallel hands out iterations in batches, which it sizes from the run before. With a fixed
 * count that is one cold iteration, so the threads of a quick row would mostly contend for the
 * counter. Given a time, Go works its way up. Threads also need longer to even out.
 */
static const char RUN_PARALLEL[] = "testing.(*B).RunParallel";
static const double PARALLEL_LENGTH = 4 * BG_SLICE_LENGTH;
enum { MOST_PARALLEL_COUNT = 1024 };

/* The place of "go" in `go test`, or the number of words. */
static size_t find_go_test(bg_strings words)
{
    size_t at = 0;
    while (at + 1 < words.count && !(bg_equal(bg_path_name(words.items[at]), "go") &&
                                     bg_equal(words.items[at + 1], "test")))
        at++;
    return at + 1 < words.count ? at : words.count;
}

static int find_programs(bg_listing *out, const bg_list_request *request, bg_call call,
                         bg_error *err)
{
    bg_arena *arena = request->arena;
    bg_strings words = call.command.argv;
    size_t go = find_go_test(words);
    if (go == words.count) {
        BG_PUSH(arena, &out->programs, call);
        return 0;
    }
    if (bg_flag_value(&call, "-exec")) {
        out->obstacle = "`go test` has an -exec of its own; put that command before `go test`";
        return 0;
    }
    const char *script;
    if (bg_capture_script(&script, request, true, err) < 0)
        return -1;
    call.command.argv.count = go + 2;
    call = bg_call_with(arena, call, "-exec", bg_format(arena, "sh '%s'", script), NULL);
    for (size_t i = go + 2; i < words.count; i++)
        call = bg_call_with(arena, call, words.items[i], NULL);
    return bg_capture_programs(out, request, call, go, err);
}

static const char *test_flag(bg_arena *arena, const bg_call *call, const char *name)
{
    const char *value = bg_flag_value(call, bg_format(arena, "-test.%s", name));
    return value ? value : bg_flag_value(call, bg_format(arena, "--test.%s", name));
}

/* The last part of a name may end in the "-8" of GOMAXPROCS, or in digits of its own. */
static const char *last_part_pattern(bg_arena *arena, const char *part)
{
    const char *hyphen = strrchr(part, '-');
    if (!hyphen || !hyphen[1] || hyphen[1 + strspn(hyphen + 1, "0123456789")])
        return bg_regex_quote(arena, part);
    return bg_format(arena, "%s(%s)?",
                     bg_regex_quote(arena, bg_copy_bytes(arena, part, (size_t)(hyphen - part))),
                     hyphen);
}

/* Go matches a name part by part: "^BenchmarkSort$/^n=8$". */
static const char *pattern_for(bg_arena *arena, const char *name)
{
    bg_strings parts = bg_split(arena, name, '/');
    BG_EACH(const char *, part, parts) {
        bool is_last = part == parts.items + parts.count - 1;
        *part = bg_format(arena, "^%s$",
                          is_last ? last_part_pattern(arena, *part) : bg_regex_quote(arena, *part));
    }
    return bg_join(arena, parts, "/");
}

/* The parts of a name that the request fixes, without any package; or NULL. */
static const char *wanted_name(const bg_list_request *request)
{
    const char *name = request->prefix, *qualified = strstr(name, ".Benchmark");
    name = bg_after(name, "Benchmark") ? name : qualified ? qualified + 1 : "";
    const char *end = strrchr(name, '/');
    return end ? bg_copy_bytes(request->arena, name, (size_t)(end - name)) : NULL;
}

/* The user's pattern, narrowed where that is simple; or NULL where the program has nothing for it.
 */
static int choose_pattern(const char **pattern, bg_listing *out, const bg_list_request *request,
                          bg_call program, bg_error *err)
{
    bg_arena *arena = request->arena;
    const char *own = test_flag(arena, &program, "bench"), *wanted = wanted_name(request);
    bool has_levels = strchr(own, '/') != NULL;
    bg_execution listed;
    program = bg_call_with(arena, program,
                           bg_format(arena, "-test.list=%s", has_levels ? "." : own), NULL);
    if (bg_ask(&listed, out, request, program, err) < 0)
        return -1;
    out->start = listed.wall;

    *pattern = NULL;
    bg_strings functions = bg_split(arena, listed.captured.data, '\n');
    BG_EACH(const char *, function, functions) {
        const char *rest = wanted ? bg_after(wanted, *function) : "";
        if (bg_after(*function, "Benchmark") && rest && (!*rest || *rest == '/' || *rest == '-'))
            *pattern = wanted && !has_levels ? pattern_for(arena, wanted) : own;
    }
    return 0;
}

/*
 * Sub-benchmarks have no list, so each is run once. What that prints is added to *printed. With -v
 * it shows whether a number that ends a name is GOMAXPROCS.
 */
static int list_program(bg_text *printed, bg_listing *out, const bg_list_request *request,
                        size_t number, bg_error *err)
{
    bg_arena *arena = request->arena;
    bg_call *program = &out->programs.items[number];
    *program =
        bg_call_with(arena, *program, "-test.run=^$", "-test.count=1", "-test.v=false", NULL);
    program->output = NULL;
    const char *pattern;
    if (choose_pattern(&pattern, out, request, *program, err) < 0)
        return -1;
    if (!pattern || out->obstacle)
        return 0;

    bg_execution once;
    bg_call call = bg_call_with(arena, *program, bg_format(arena, "-test.bench=%s", pattern),
                                "-test.benchtime=1x", "-test.v=true", NULL);
    if (bg_ask(&once, out, request, call, err) < 0)
        return -1;
    bg_run run = {0};
    bg_error why; /* running it as written will say that again */
    if (bg_import_text(&run, arena, once.captured, "go", "", &why) < 0) {
        if (!run.is_empty && !out->obstacle)
            out->obstacle = "one package's results cannot be read; see what its benchmarks print";
        return 0;
    }
    bg_text_add(printed, once.captured.data);
    BG_EACH(const bg_measurement, each, run.measurements) {
        const bg_property *package = bg_property_find(each->context, "pkg");
        bg_row *row = bg_add_row(out, request, each->name, each->name);
        row->program = number;
        row->start = out->start;
        row->id =
            bg_format(arena, "%s %s", package ? package->value : "", bg_portable_name(arena, each));
    }
    return 0;
}

/* A name that two packages have gets each one's path, which only shows when all are read at once.
 */
static void name_rows(bg_listing *out, const bg_list_request *request, bg_bytes printed)
{
    bg_run all;
    bg_error none;
    if (bg_import_text(&all, request->arena, printed, "go", "", &none) < 0 ||
        all.measurements.count != out->rows.count)
        out->rows.count = 0;
    for (size_t i = 0; i < out->rows.count; i++)
        out->rows.items[i].name =
            bg_format(request->arena, "%s/%s", request->runner->benchmark->name,
                      all.measurements.items[i].name);
}

static bg_call time_rows(const bg_listing *listing, bg_arena *arena, const bg_slice *slices,
                         size_t count)
{
    bg_strings patterns = {0};
    for (size_t i = 0; i < count; i++)
        BG_PUSH(arena, &patterns, pattern_for(arena, slices[i].row->selector));
    const char *size = slices->count
                           ? bg_format(arena, "-test.benchtime=%" PRIu64 "x", slices->count)
                           : bg_format(arena, "-test.benchtime=%.0fns", slices->length);
    return bg_call_with(arena, listing->programs.items[slices->row->program],
                        bg_format(arena, "-test.bench=%s", bg_join(arena, patterns, "|")),
                        listing->takes_count ? size : NULL, NULL);
}

/* The linker leaves it out of a program that never calls it. */
static bool links_run_parallel(const bg_list_request *request, const bg_call *program)
{
    BG_EACH(const char *, word, program->command.argv)
        if (bg_program_mentions(request, program, *word, RUN_PARALLEL))
            return true;
    return false;
}

/* An execution trace names the functions that start goroutines. */
static int size_if_parallel(bg_row *row, const bg_listing *listing, const bg_list_request *request,
                            bg_error *err)
{
    bg_list_request brief = *request;
    bg_arena *scratch = brief.arena = bg_arena_child(request->arena);
    const char *path = bg_path(scratch, request->folder, "trace");
    bg_call call =
        bg_call_with(scratch, time_rows(listing, scratch, &(bg_slice){row, .count = 1}, 1),
                     bg_format(scratch, "-test.trace=%s", path), NULL);
    bg_execution once;
    bg_bytes trace;
    bg_error none;
    int status = bg_ask(&once, &(bg_listing){0}, &brief, call, err);
    if (status == 0 && !once.failure &&
        bg_file_read(&trace, scratch, path, SIZE_MAX / 2, &none) == 0 &&
        memmem(trace.data, trace.size, RUN_PARALLEL, strlen(RUN_PARALLEL))) {
        row->length = PARALLEL_LENGTH;
        row->most_count = MOST_PARALLEL_COUNT;
    }
    bg_arena_free(scratch);
    return status;
}

static int size_parallel_rows(bg_listing *out, const bg_list_request *request, bg_error *err)
{
    for (size_t number = 0; number < out->programs.count; number++) {
        if (!links_run_parallel(request, &out->programs.items[number]))
            continue;
        BG_EACH(bg_row, row, out->rows)
            if (row->program == number && size_if_parallel(row, out, request, err) < 0)
                return -1;
    }
    return 0;
}

static int list(bg_listing *out, const bg_list_request *request, bg_error *err)
{
    bg_arena *arena = request->arena;
    bg_call call;
    if (bg_plain_call(&call, out, request, err) < 0 ||
        (!out->obstacle && find_programs(out, request, call, err) < 0))
        return -1;
    if (!out->obstacle && !(out->programs.count && test_flag(arena, out->programs.items, "bench")))
        out->obstacle = "`run` is neither `go test -bench` nor a test binary with -test.bench; "
                        "make it one of those";
    bg_text printed = {.arena = arena};
    for (size_t number = 0; number < out->programs.count && !out->obstacle; number++)
        if (list_program(&printed, out, request, number, err) < 0)
            return -1;
    if (out->obstacle) {
        out->rows.count = 0;
        return 0;
    }
    name_rows(out, request, bg_text_bytes(&printed));
    out->narrowed = wanted_name(request) != NULL;

    /* A count that the user fixed may matter to what is measured. */
    const char *own_size = test_flag(arena, out->programs.items, "benchtime");
    out->takes_count = !own_size || !bg_ends_with(own_size, "x");
    out->length = out->takes_count ? BG_SLICE_LENGTH : 0;
    out->seen_running = true;
    return out->takes_count ? size_parallel_rows(out, request, err) : 0;
}

/* `go test` strips what it means to run only once. Symbols move no code. */
static int keep_symbols(bg_listing *listing, const bg_list_request *request, bg_error *err)
{
    bg_listing again = {0};
    bg_call call;
    if (bg_plain_call(&call, &again, request, err) < 0)
        return -1;
    size_t go = find_go_test(call.command.argv);
    if (go == call.command.argv.count)
        return 0;
    const char *own = bg_flag_value(&call, "-ldflags");
    const char *flags = bg_format(
        request->arena, "-ldflags=%s -s=false -w=false -compressdwarf=false", own ? own : "");
    if (find_programs(&again, request, bg_call_with(request->arena, call, flags, NULL), err) < 0)
        return -1;
    for (size_t i = 0; again.programs.count == listing->programs.count && i < again.programs.count;
         i++)
        listing->programs.items[i].command.argv.items[go] =
            again.programs.items[i].command.argv.items[go];
    return 0;
}

const bg_driver bg_go_driver = {
    .format = "go", .list = list, .time = time_rows, .keep_symbols = keep_symbols};

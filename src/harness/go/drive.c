/* Drives a Go test binary, or `go test`, which is asked once for the binaries that it builds. */
#include <inttypes.h>
#include <string.h>

#include "core/util/file.h"
#include "harness/common/command.h"
#include "harness/common/names.h"
#include "harness/go/inputs.h"

/* Go insists that -C is its first flag, be it before "test" or after. */
static size_t past_folder_flag(bg_strings words, size_t at)
{
    if (at + 1 < words.count && bg_equal(words.items[at], "-C"))
        return at + 2;
    return at + (at < words.count && bg_after(words.items[at], "-C="));
}

/* Returns the index of "go" in `go test`, or the number of words. Flags may go at *flags. */
static size_t find_go_test(size_t *flags, bg_strings words)
{
    for (size_t at = 0; at < words.count; at++) {
        size_t verb = past_folder_flag(words, at + 1);
        if (bg_equal(bg_path_name(words.items[at]), "go") && verb < words.count &&
            bg_equal(words.items[verb], "test")) {
            *flags = past_folder_flag(words, verb + 1);
            return at;
        }
    }
    return words.count;
}

static int find_programs(bg_arm_harness *out, const bg_driver_request *request, bg_call call,
                         bg_error *err)
{
    bg_arena *arena = request->arena;
    bg_strings words = call.command.argv;
    size_t flags = 0, go = find_go_test(&flags, words);
    if (go == words.count) {
        BG_PUSH(arena, &out->programs, (bg_program){.call = call});
        return 0;
    }
    if (bg_flag_value(call.command.argv, "-exec")) {
        out->obstacle = "`go test` has an -exec of its own; put that command before `go test`";
        return 0;
    }
    const char *script;
    if (bg_capture_script(&script, request, true, err) < 0)
        return -1;
    call = bg_call_inserting(arena, call, flags, "-exec", bg_format(arena, "sh '%s'", script));
    if (bg_capture_programs(out, request, call, go, err) < 0)
        return -1;
    BG_EACH(bg_program, program, out->programs)
        bg_add_go_lister(program, request, &call, words.items[go]);
    return 0;
}

static const char *test_flag(bg_arena *arena, const bg_call *call, const char *name)
{
    return bg_flag_value(call->command.argv, bg_format(arena, "-test.%s --test.%s", name, name));
}

/* The last part of a name may end in the "-8" of GOMAXPROCS, or in digits of its own. */
static const char *last_part_pattern(bg_arena *arena, const char *part)
{
    const char *hyphen = strrchr(part, '-');
    if (!hyphen || !bg_is_digits(hyphen + 1))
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

/* Returns the whole parts of a name that the request fixes, without any package, or NULL. */
static const char *wanted_name(const bg_driver_request *request)
{
    const char *name = request->prefix, *qualified = strstr(name, ".Benchmark");
    name = bg_after(name, "Benchmark") ? name : qualified ? qualified + 1 : "";
    const char *end = strrchr(name, '/');
    return end ? bg_copy_bytes(request->arena, name, (size_t)(end - name)) : NULL;
}

/* Go takes one pattern, so the user's is narrowed only where it matches whole functions. */
static int narrow(bg_call *program, const bg_driver_request *request, bg_error *err)
{
    bg_arena *arena = request->arena;
    const char *own = test_flag(arena, program, "bench"), *wanted = wanted_name(request);
    bg_execution listed;
    if (!wanted || strchr(own, '/'))
        return 0;
    if (bg_ask(&listed, request,
               bg_call_with(arena, *program, bg_format(arena, "-test.list=%s", own), NULL),
               err) < 0)
        return -1;
    const char *pattern = "^$";
    bg_strings functions = bg_split(arena, listed.captured.data, '\n');
    BG_EACH(const char *, function, functions) {
        const char *rest = bg_after(wanted, *function);
        if (bg_after(*function, "Benchmark") && rest && (!*rest || *rest == '/' || *rest == '-'))
            pattern = pattern_for(arena, wanted);
    }
    *program = bg_call_with(arena, *program, bg_format(arena, "-test.bench=%s", pattern), NULL);
    return 0;
}

static int open_harness(bg_arm_harness *out, const bg_driver_request *request, bg_error *err)
{
    bg_arena *arena = request->arena;
    bg_call call;
    if (bg_plain_call(&call, out, request, err) < 0 ||
        (!out->obstacle && find_programs(out, request, call, err) < 0))
        return -1;
    if (!out->obstacle &&
        !(out->programs.count && test_flag(arena, &out->programs.items->call, "bench")))
        out->obstacle = "`run` is neither `go test -bench` nor a test binary with -test.bench; "
                        "make it one of those";
    if (out->obstacle)
        return 0;
    out->takes_count = true;
    out->is_hurried =
        bg_is_hurried(arena, test_flag(arena, &out->programs.items->call, "benchtime"));
    BG_EACH(bg_program, program, out->programs) {
        /* Rounds take the place of -count. */
        program->call = bg_call_with(arena, program->call, "-test.run=^$", "-test.count=1", NULL);
        program->call.output = NULL;
        if (narrow(&program->call, request, err) < 0)
            return -1;
    }
    return 0;
}

/* With -v, Go shows whether a number that ends a name is GOMAXPROCS. */
static bg_call call(const bg_arm_harness *harness, bg_arena *arena, bg_call program, bg_order order)
{
    (void)harness;
    bg_strings patterns = {0};
    BG_EACH(const char *, row, order.rows)
        BG_PUSH(arena, &patterns, pattern_for(arena, *row));
    if (patterns.count)
        program =
            bg_call_with(arena, program,
                         bg_format(arena, "-test.bench=%s", bg_join(arena, patterns, "|")), NULL);
    if (order.length == BG_BRIEFLY)
        return bg_call_with(arena, program, "-test.benchtime=1x", "-test.v=true", NULL);
    /* Go sizes a row afresh in each round, as a fixed count changes what RunParallel measures. */
    const char *length = NULL;
    if (order.length == BG_COUNTED)
        length = bg_format(arena, "-test.benchtime=%" PRIu64 "x", order.count);
    else if (order.length == BG_UNHURRIED)
        length = "-test.benchtime=1s";
    else if (!test_flag(arena, &program, "benchtime"))
        length = bg_format(arena, "-test.benchtime=%dms", BG_USUAL_MS);
    return bg_call_with(arena, program, "-test.v=false", length, NULL);
}

/* `go test` strips a binary that it means to run only once. Keeping the symbols moves no code. */
static int keep_symbols(bg_arm_harness *harness, const bg_driver_request *request, bg_error *err)
{
    bg_arm_harness again = {0};
    bg_call call;
    if (bg_plain_call(&call, &again, request, err) < 0)
        return -1;
    size_t unused, go = find_go_test(&unused, call.command.argv);
    if (go == call.command.argv.count)
        return 0;
    const char *own = bg_flag_value(call.command.argv, "-ldflags");
    const char *flags = bg_format(
        request->arena, "-ldflags=%s -s=false -w=false -compressdwarf=false", own ? own : "");
    if (find_programs(&again, request, bg_call_with(request->arena, call, flags, NULL), err) < 0)
        return -1;
    for (size_t i = 0; again.programs.count == harness->programs.count && i < again.programs.count;
         i++)
        harness->programs.items[i].call.command.argv.items[go] =
            again.programs.items[i].call.command.argv.items[go];
    return 0;
}

const bg_driver bg_go_driver = {.open = open_harness,
                                .call = call,
                                .list_inputs = bg_list_go_inputs,
                                .keep_symbols = keep_symbols};

/* Drives Google Benchmark. Debian 12's version 1.7 takes no count, and no unit after a time. */
#include <inttypes.h>
#include <string.h>

#include "core/util/file.h"
#include "harness/common/command.h"

/* Flags are added only to a command that is known to take them. */
static bool takes_flags(const bg_call *call, const bg_driver_request *request)
{
    BG_EACH(const char *, word, call->command.argv)
        if (bg_after(*word, "--benchmark_"))
            return true;
    return bg_program_mentions(request, call, call->command.argv.items[0],
                               "benchmark_list_tests|libbenchmark.so");
}

/* This is Google Benchmark's own default for --benchmark_min_time. */
static const double DEFAULT_SECONDS = 0.5;

static int open_harness(bg_arm_harness *out, const bg_driver_request *request, bg_error *err)
{
    bg_arena *arena = request->arena;
    bg_call call;
    if (bg_plain_call(&call, out, request, err) < 0)
        return -1;
    if (!out->obstacle && !takes_flags(&call, request))
        out->obstacle = "`run` is not seen to be a Google Benchmark program; name the program "
                        "itself, or pass --benchmark_format=json through your script";
    if (out->obstacle)
        return 0;

    /* The file keeps the results apart from what the benchmarks print. */
    call.output = bg_path(arena, request->folder, "results.json");
    call.owns_output = true;
    call = bg_call_with(arena, call, bg_format(arena, "--benchmark_out=%s", call.output),
                        "--benchmark_out_format=json", "--benchmark_format=json", NULL);
    /* A listing shows whether the arguments reach the program, and whether it takes a count. */
    bg_execution asked;
    if (bg_ask(&asked, request,
               bg_call_with(arena, call, "--benchmark_list_tests=true", "--benchmark_min_time=1x",
                            NULL),
               err) < 0)
        return -1;
    if (strstr(asked.captured.data, "\"real_time\":")) {
        out->obstacle = "`run` does not pass on its arguments; end its command with \"$@\"";
        return 0;
    }
    out->is_old = asked.failure || (asked.tail && strstr(asked.tail, "to be a double"));
    out->takes_count = !out->is_old;
    out->is_hurried =
        bg_is_hurried(arena, bg_flag_value(call.command.argv, "--benchmark_min_time"));
    if (*request->prefix && !bg_flag_value(call.command.argv, "--benchmark_filter")) {
        const char *start = bg_copy_bytes(arena, request->prefix, strcspn(request->prefix, "/ "));
        call = bg_call_with(
            arena, call, bg_format(arena, "--benchmark_filter=^%s", bg_regex_quote(arena, start)),
            NULL);
    }
    BG_PUSH(arena, &out->programs, (bg_program){.call = call});
    return 0;
}

static bg_call call(const bg_arm_harness *harness, bg_arena *arena, bg_call program, bg_order order)
{
    if (order.rows.count)
        program = bg_call_with(
            arena, program,
            bg_format(arena, "--benchmark_filter=^%s$", bg_regex_of(arena, order.rows)), NULL);
    bool is_once = order.length == BG_BRIEFLY || order.length == BG_COUNTED;
    if (order.length == BG_IN_FULL && bg_flag_value(program.command.argv, "--benchmark_min_time"))
        return program;
    double seconds = order.length == BG_UNHURRIED ? DEFAULT_SECONDS : BG_USUAL_MS / 1e3;
    const char *length = bg_format(arena, "%g%s", seconds, harness->is_old ? "" : "s");
    if (order.length == BG_COUNTED)
        length = bg_format(arena, "%" PRIu64 "x", order.count);
    else if (is_once)
        length = harness->is_old ? "1e-9" : "1x";
    return bg_call_with(arena, program, bg_format(arena, "--benchmark_min_time=%s", length),
                        is_once ? "--benchmark_repetitions=1" : NULL, NULL);
}

const bg_driver bg_gbench_driver = {.open = open_harness, .call = call};

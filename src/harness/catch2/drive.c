/* Drives Catch2, which sizes its rows itself, and can pick tests but not a benchmark within one. */
#include <ctype.h>

#include "harness/common/arguments.h"
#include "harness/common/command.h"

#define REPLACED "-r --reporter -o --out --order"
#define PICKING "-f --input-file --shard-count --shard-index"
#define LENGTH "--benchmark-samples --benchmark-warmup-time"
static const char VALUED[] =
    REPLACED " " PICKING " " LENGTH " -n --name -x --abortx -w --warn -d --durations -D "
             "--min-duration -c --section -g --generator-index -p --path-filter -v --verbosity "
             "--rng-seed --colour-mode --use-colour --wait-for-keypress --benchmark-resamples "
             "--benchmark-confidence-interval";

/* Returns the index after the program, which may follow a wrapper such as `taskset`, or else 0. */
static size_t first_argument(const bg_driver_request *request, const bg_call *call)
{
    for (size_t at = 0; at < call->command.argv.count; at++)
        if (bg_program_mentions(request, call, call->command.argv.items[at],
                                "--benchmark-warmup-time|libCatch2"))
            return at + 1;
    return 0;
}

static int open_harness(bg_arm_harness *out, const bg_driver_request *request, bg_error *err)
{
    bg_arena *arena = request->arena;
    bg_call call;
    if (bg_plain_call(&call, out, request, err) < 0)
        return -1;
    call.first_argument = first_argument(request, &call);
    if (!out->obstacle && !call.first_argument)
        out->obstacle = "`run` is not seen to be a program of Catch2 2.11.2 or later; name the "
                        "program itself";
    if (out->obstacle)
        return 0;

    bg_arguments own = bg_take_arguments(arena, &call, call.first_argument, VALUED);
    own = bg_arguments_without(arena, own, REPLACED " --benchmark-no-analysis");
    /* Without a fixed seed, each process would get other generated values, in another order. */
    bg_add_default(arena, &own, "--rng-seed", "1");
    call.output = NULL;
    call = bg_call_with(arena, bg_call_with_arguments(arena, call, own), "-r", "xml", "--order",
                        "decl", "--benchmark-no-analysis", NULL);
    BG_PUSH(arena, &out->programs, (bg_program){.call = call});
    return 0;
}

/* Catch2's filter joins tests with commas, so all punctuation in a name is escaped. */
static const char *selector(bg_arena *arena, const bg_measurement *result)
{
    const bg_property *test = bg_property_find(result->details, "test_case");
    bg_text pattern = {.arena = arena};
    for (const char *at = test ? test->value : result->name; *at; at++)
        bg_text_addf(&pattern, "%s%c", ispunct((unsigned char)*at) ? "\\" : "", *at);
    return bg_text_string(&pattern);
}

static bg_call call(const bg_arm_harness *harness, bg_arena *arena, bg_call program, bg_order order)
{
    (void)harness;
    bg_arguments own = bg_take_arguments(arena, &program, program.first_argument, VALUED);
    if (order.rows.count)
        bg_replace_arguments(arena, &own, BG_NO_FLAG " " PICKING, BG_NO_FLAG,
                             bg_join(arena, order.rows, ","));
    if (order.length == BG_BRIEFLY) {
        own = bg_arguments_without(arena, own, LENGTH);
        bg_add_default(arena, &own, "--benchmark-samples", "1");
        bg_add_default(arena, &own, "--benchmark-warmup-time", "1");
    }
    return bg_call_with_arguments(arena, program, own);
}

const bg_driver bg_catch2_driver = {.open = open_harness, .selector = selector, .call = call};

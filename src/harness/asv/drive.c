/* Drives airspeed velocity, which sizes each row itself, to about a tenth of a second. */
#include <string.h>

#include "harness/common/arguments.h"
#include "harness/common/command.h"

/* Returns the index of the word after `run`, or else the number of words. */
static size_t first_argument(bg_strings words)
{
    size_t at = 0;
    while (at < words.count && !bg_equal(words.items[at++], "run"))
        continue;
    return at;
}

static int open_harness(bg_arm_harness *out, const bg_driver_request *request, bg_error *err)
{
    bg_call call;
    if (bg_plain_call(&call, out, request, err) < 0)
        return -1;
    const char *environment = bg_flag_value(call.command.argv, "-E --environment");
    if (!out->obstacle && !bg_equal(bg_flag_value(call.command.argv, "--python"), "same") &&
        !(environment && (bg_after(environment, "existing") || bg_equal(environment, ":same"))))
        out->obstacle = "`run` is not seen to be `asv run --python=same`; write that command out";
    if (!out->obstacle)
        BG_PUSH(request->arena, &out->programs, (bg_program){.call = call});
    return 0;
}

/* asv's filter spells parameters unlike its results, so a row runs with all of its values. */
static const char *selector(bg_arena *arena, const bg_measurement *result)
{
    return bg_copy_bytes(arena, result->name, strcspn(result->name, "("));
}

static bg_call call(const bg_arm_harness *harness, bg_arena *arena, bg_call program, bg_order order)
{
    (void)harness;
    bg_arguments own =
        bg_take_arguments(arena, &program, first_argument(program.command.argv), "-b --bench");
    if (order.rows.count)
        bg_replace_arguments(arena, &own, "-b --bench", "--bench",
                             bg_format(arena, "^%s(\\(|$)", bg_regex_of(arena, order.rows)));
    return bg_call_with(arena, bg_call_with_arguments(arena, program, own),
                        order.length == BG_BRIEFLY ? "--quick" : NULL, NULL);
}

const bg_driver bg_asv_driver = {.open = open_harness, .selector = selector, .call = call};

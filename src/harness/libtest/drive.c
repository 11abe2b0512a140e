/* Drives Rust's #[bench], which decides for itself how long a row runs. */
#include "harness/criterion/drive.h"

static const char VALUED[] = "--skip --logfile --test-threads --color --format --shuffle-seed -Z";

/* Criterion can print in libtest's format. */
static bool is_criterion(const bg_call *call)
{
    return bg_equal(bg_flag_value(call->command.argv, "--output-format"), "bencher");
}

static int open_harness(bg_arm_harness *out, const bg_driver_request *request, bg_error *err)
{
    bg_rust_programs programs;
    if (bg_find_rust_programs(&programs, out, request, err) < 0)
        return -1;
    if (!out->obstacle && programs.items->program.call.output)
        out->obstacle =
            "its results are read from a file; leave out `output`, and let it print them";
    if (!out->obstacle && is_criterion(&programs.items->program.call))
        return bg_open_criterion(out, request, programs, err);
    BG_EACH(const bg_rust_program, each, programs)
        if (!out->obstacle && each->harness == BG_RUST_LIBTEST)
            BG_PUSH(request->arena, &out->programs, each->program);
    return 0;
}

static bg_call call(const bg_arm_harness *harness, bg_arena *arena, bg_call program, bg_order order)
{
    if (is_criterion(&program))
        return bg_call_criterion(harness, arena, program, order);
    if (!order.rows.count)
        return program;
    bg_arguments own = bg_take_arguments(arena, &program, program.first_argument, VALUED);
    bg_replace_arguments(arena, &own, BG_NO_FLAG " --exact --skip", "--exact", NULL);
    BG_EACH(const char *, row, order.rows)
        BG_PUSH(arena, &own, (bg_argument){BG_NO_FLAG, *row});
    return bg_call_with_arguments(arena, program, own);
}

const bg_driver bg_libtest_driver = {.open = open_harness, .call = call};

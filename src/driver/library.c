/* Programs on the C library, which take their orders as library/protocol.h says. */
#include <inttypes.h>

#include "driver/driver.h"
#include "library/protocol.h"

static int open_harness(bg_harness *out, const bg_driver_request *request, bg_error *err)
{
    (void)err;
    bg_call call = bg_runner_calls(request->runner, request->arena).items[0];
    BG_PUSH(request->arena, &out->programs, (bg_program){.call = call});
    out->takes_count = out->marks_timing = true;
    return 0;
}

static const char *selector(bg_arena *arena, const bg_measurement *result)
{
    (void)arena;
    return result->unmasked;
}

static bg_call with_order(bg_arena *arena, bg_call call, const char *kind, const char *row)
{
    bg_call_set(arena, &call, BG_ORDER_VARIABLE, kind);
    if (row)
        bg_call_set(arena, &call, BG_ORDER_NAME_VARIABLE, row);
    return call;
}

/* With no row, the program only lists them. Any other that prints run files simply runs. */
static bg_call call(const bg_harness *harness, bg_arena *arena, bg_call program, bg_order order)
{
    (void)harness;
    if (!order.rows.count)
        return with_order(arena, program, BG_ORDER_LIST, NULL);
    if (order.length != BG_COUNTED && order.length != BG_BRIEFLY)
        return with_order(arena, program, BG_ORDER_TIME, *order.rows.items);
    program = with_order(arena, program, BG_ORDER_REPEAT, *order.rows.items);
    bg_call_set(arena, &program, BG_ORDER_COUNT_VARIABLE,
                bg_format(arena, "%" PRIu64, order.count ? order.count : 1));
    return program;
}

static bg_call count_heap(bg_arena *arena, bg_call program, const char *row)
{
    return with_order(arena, program, BG_ORDER_HEAP, row);
}

const bg_driver bg_library_driver = {
    .format = "benchgate",
    .is_ours = true,
    .open = open_harness,
    .selector = selector,
    .call = call,
    .count_heap = count_heap,
};

/* Programs on the C library, which take their orders as library/protocol.h says. */
#include <inttypes.h>

#include "driver/listing.h"
#include "library/protocol.h"
#include "runner/metrics.h"
#include "util/secrets.h"

static bg_call order(const bg_listing *listing, bg_arena *arena, const char *kind,
                     const bg_row *row)
{
    bg_call call = listing->programs.items[0];
    BG_PUSH(arena, &call.settings, bg_format(arena, BG_SLICE_VARIABLE "=%s", kind));
    if (row)
        BG_PUSH(arena, &call.settings,
                bg_format(arena, BG_SLICE_NAME_VARIABLE "=%s", row->selector));
    return call;
}

/* Any other program that prints run files ignores the variable, and simply runs. */
static int list(bg_listing *out, const bg_list_request *request, bg_error *err)
{
    bg_arena *arena = request->arena;
    out->programs = bg_runner_calls(request->runner, arena);
    out->warmed_up = true;
    out->marks_timing = true;
    bg_call call = order(out, arena, BG_SLICE_LIST, NULL);
    if (bg_runner_call(&out->run, request->runner, arena, &call, err) < 0)
        return -1;
    BG_EACH(const bg_measurement, each, out->run.reported.measurements) {
        const char *name = bg_result_name(arena, request->runner->benchmark, each->name, true);
        const char *alone =
            bg_result_name(arena, request->runner->benchmark, bg_mask(arena, each->unmasked), true);
        if (each->in_process && !each->metrics.count)
            BG_PUSH(arena, &out->rows, (bg_row){name, alone, name, .selector = each->unmasked});
    }
    return 0;
}

static bg_call time_row(const bg_listing *listing, bg_arena *arena, const bg_slice *slices,
                        size_t count)
{
    (void)count;
    bg_call call =
        order(listing, arena, slices->exact ? BG_SLICE_REPEAT : BG_SLICE_TIME, slices->row);
    if (slices->exact)
        BG_PUSH(arena, &call.settings,
                bg_format(arena, BG_SLICE_COUNT_VARIABLE "=%" PRIu64, slices->count));
    return call;
}

static bg_call count_heap(const bg_listing *listing, bg_arena *arena, const bg_row *row)
{
    return order(listing, arena, BG_SLICE_HEAP, row);
}

const bg_driver bg_library_driver = {
    .format = "benchgate",
    .is_ours = true,
    .repeats = true,
    .list = list,
    .time = time_row,
    .count_heap = count_heap,
};

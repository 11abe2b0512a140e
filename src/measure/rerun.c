#include "measure/rerun.h"

#include <math.h>

#include "core/util/file.h"
#include "core/util/units.h"
#include "measure/state.h"

/* A rerun gives a profiler hundreds of samples, and is long enough to outweigh the start. */
static const double SHORTEST = 200 * BG_MILLISECOND, LONGEST = BG_SECOND, WORK_PER_START = 4;
/* Go sets a benchmark up once for a count of 1, and twice for others, so 1 would not compare. */
enum { FEWEST_ITERATIONS = 2 };

static int keep_symbols(bg_sampler *s, bg_sampled_arm *arm, const char *folder, bg_error *err)
{
    if (!arm->driver || !arm->driver->keep_symbols || arm->has_symbols)
        return 0;
    arm->has_symbols = true;
    bg_driver_request request = {&arm->runner, s->arena, bg_path(s->arena, folder, "symbols"), "",
                                 NULL};
    return arm->driver->keep_symbols(&arm->harness, &request, err);
}

/* `time` is what an iteration takes, or 0 where that is not known. */
static void add_row(bg_rerun *out, bg_sampler *s, size_t part, size_t index, double time)
{
    const bg_sampled_arm *arm = &s->arms[index];
    double length = fmin(fmax(WORK_PER_START * arm->startup_time, SHORTEST), LONGEST);
    bg_order longer = {.length = s->plans.items[part].length}, shortest = {.length = BG_BRIEFLY};
    if (arm->harness.takes_count && !arm->driver->is_c_library && !s->runs_whole && time > 0) {
        longer = (bg_order){.length = BG_COUNTED, .count = (uint64_t)ceil(length / time)};
        shortest = (bg_order){.length = BG_COUNTED, .count = FEWEST_ITERATIONS};
    }
    BG_PUSH(s->arena, &out->calls, bg_rows_call(s, index, s->arena, &part, 1, longer));
    if (!out->is_marked && !arm->driver->is_c_library && longer.count >= 4 * shortest.count)
        BG_PUSH(s->arena, &out->overhead, bg_rows_call(s, index, s->arena, &part, 1, shortest));
}

int bg_sampler_rerun(bg_rerun *out, bg_sampler *s, size_t part, size_t index,
                     bg_rerun_purpose purpose, bg_error *err)
{
    *out = (bg_rerun){0};
    bg_sampled_arm *arm = &s->arms[index];
    const bg_part_plan *plan = part < s->plans.count ? &s->plans.items[part] : NULL;
    if (!plan || !bg_takes_part(s, index, part) || (arm->driver && !plan->rows[index]))
        return 0;
    if (bg_arm_folder(&out->folder, s, index, err) < 0 ||
        keep_symbols(s, arm, out->folder, err) < 0)
        return -1;

    const bg_row *row = plan->rows[index];
    out->runner = &arm->runner;
    out->row = arm->driver ? row->in_program : NULL;
    out->is_marked = arm->driver && arm->harness.marks_timing;
    if (!arm->driver)
        out->calls = bg_runner_calls(&arm->runner, s->arena);
    else if (purpose != BG_FOR_TIME && arm->driver->count_heap)
        BG_PUSH(
            s->arena, &out->calls,
            arm->driver->count_heap(s->arena, arm->harness.programs.items->call, row->selector));
    else
        add_row(
            out, s, part, index,
            bg_iteration_time(&s->out.parts.items[part], purpose == BG_FOR_SIZE ? BG_HEAD : index));
    return 0;
}

#include "check/explain/collector.h"

#include <math.h>

#include "measure/rerun.h"

/* The other costs are sizes at one moment, and do not grow with the number of operations. */
static bool is_per_operation(bg_cost cost)
{
    return cost == BG_COST_TIME || cost == BG_COST_BLOCKS || cost == BG_COST_BYTES;
}

static bg_profiler *profiler_for(bg_collector *c, size_t side, const bg_rerun *rerun)
{
    if (c->profilers[side])
        return c->profilers[side];
    const char *tree = c->arms[side].checkout.tree ? c->arms[side].checkout.tree : c->working_tree;
    bg_profiled_arm arm = {rerun->runner, tree, rerun->folder, c->files};
    return c->profilers[side] = bg_profiler_open(c->arena, arm);
}

typedef struct {
    bg_arena *arena;
    bg_collection *collection;
    bg_profiler *profiler;
    const bg_benchmark *benchmark;
    const char *row;
    bool only_marked, was_marked;
    bg_stacks stacks;
} run;

static int profile_calls(run *r, bg_calls calls, double sign, bg_error *err)
{
    for (size_t i = 0; i < calls.count && !r->collection->failure; i++) {
        bg_profiled_call call;
        if (bg_profile_call(&call, r->profiler, calls.items[i], r->collection->cost, r->only_marked,
                            err) < 0)
            return -1;
        r->collection->failure = bg_copy(r->arena, call.failure);
        r->was_marked |= call.was_marked;
        r->collection->mixes_rows |= call.mixes_rows;
        BG_EACH(bg_stack, stack, call.stacks) {
            if (r->row && stack->stage && !bg_equal(stack->stage, r->row))
                continue;
            stack->weight *= sign;
            if (!stack->stage)
                stack->stage = r->benchmark->stages.items[i].name;
            BG_PUSH(r->arena, &r->stacks, *stack);
        }
    }
    return 0;
}

static double total_weight(bg_stacks stacks)
{
    double total = 0;
    BG_EACH(const bg_stack, stack, stacks)
        total += stack->weight;
    return total;
}

/* Subtracts the harness's start and set-up, which a run with next to no iterations shows. */
static int take_off_overhead(run *r, bg_calls overhead, bg_error *err)
{
    size_t count = r->stacks.count;
    double whole = total_weight(r->stacks);
    if (profile_calls(r, overhead, -1, err) < 0)
        return -1;
    if (total_weight(r->stacks) < whole / 10) /* The rest would be mostly noise. */
        r->stacks.count = count;
    return 0;
}

static int collect_run(bg_collection *collection, bg_collector *c, size_t side, bg_error *err)
{
    bg_cost cost = collection->cost;
    bg_rerun_purpose purpose = cost == BG_COST_TIME     ? BG_FOR_TIME
                               : is_per_operation(cost) ? BG_FOR_ALLOCATIONS
                                                        : BG_FOR_SIZE;
    bg_rerun rerun;
    if (bg_sampler_rerun(&rerun, c->sampler, collection->part, side, purpose, err) < 0)
        return -1;
    if (!rerun.runner) {
        collection->failure = "the base cannot run it in the same way; mend that first";
        return 0;
    }
    run r = {c->arena,
             collection,
             profiler_for(c, side, &rerun),
             rerun.runner->benchmark,
             rerun.row,
             .only_marked = rerun.is_marked && is_per_operation(cost) && !collection->lacks_marks};
    if (profile_calls(&r, rerun.calls, 1, err) < 0)
        return -1;
    if (r.only_marked && !r.was_marked && !collection->failure) {
        collection->lacks_marks = true;
        return collect_run(collection, c, side, err);
    }
    if (is_per_operation(cost) && take_off_overhead(&r, rerun.overhead, err) < 0)
        return -1;
    if (!collection->failure)
        BG_PUSH(c->arena, &collection->runs[side], r.stacks);
    return 0;
}

int bg_collect_round(bg_collection *collection, bg_collector *c, bg_error *err)
{
    for (size_t side = 0; side < BG_SIDES && !collection->failure; side++) {
        if (collect_run(collection, c, side, err) < 0)
            return -1;
        size_t samples = 0;
        BG_EACH(const bg_stacks, stacks, collection->runs[side])
            samples += stacks->count;
        collection->samples = samples > collection->samples ? samples : collection->samples;
    }
    collection->rounds += !collection->failure;
    return 0;
}

/* A stage of the C library has no process of its own, and so no stacks of its own either. */
static bool bears_on(const bg_stack *stack, const bg_finding *finding, const char *stage)
{
    if (bg_after(finding->name, "service_"))
        return stack->in_service && !stack->waiting;
    return !stage || !stack->stage || bg_equal(stack->stage, stage);
}

static bg_profiled_runs select_stacks(bg_arena *arena, bg_profiled_runs all,
                                      const bg_finding *finding, const char *stage)
{
    bg_profiled_runs runs = {0};
    BG_EACH(const bg_stacks, whole, all) {
        bg_stacks own = {0};
        BG_EACH(const bg_stack, stack, *whole)
            if (bears_on(stack, finding, stage))
                BG_PUSH(arena, &own, *stack);
        BG_PUSH(arena, &runs, own);
    }
    return runs;
}

static double mean_weight(bg_profiled_runs runs)
{
    double sum = 0;
    BG_EACH(const bg_stacks, stacks, runs)
        sum += total_weight(*stacks);
    return sum / (double)runs.count;
}

bg_stack_comparison bg_stacks_for(bg_arena *scratch, const bg_collection *collection,
                                  const bg_finding *finding, const char *stage)
{
    bg_stack_comparison comparison = {
        .totals = {NAN, NAN}, .least_head = NAN, .has_phases = collection->cost == BG_COST_TIME};
    for (size_t side = 0; side < BG_SIDES; side++)
        comparison.runs[side] = select_stacks(scratch, collection->runs[side], finding, stage);
    if (!is_per_operation(collection->cost))
        return comparison;
    /*
     * A run that lasts a fixed time, or is mostly other rows, does not slow with this row. To scale
     * all of it by the row's change would blame the other rows' functions, so only shares count.
     */
    double whole = mean_weight(comparison.runs[BG_HEAD]);
    if (collection->mixes_rows && collection->cost == BG_COST_TIME &&
        whole < sqrt(finding->change.ratio) * mean_weight(comparison.runs[BG_BASE])) {
        comparison.is_of_whole_run = true;
        comparison.totals[BG_BASE] = comparison.totals[BG_HEAD] = whole;
        return comparison;
    }
    double base = finding->higher_is_better ? 1e9 / finding->base : finding->base;
    comparison.totals[BG_BASE] = base;
    comparison.totals[BG_HEAD] = finding->higher_is_better ? 1e9 / finding->head : finding->head;
    comparison.least_head = base * finding->change.low;
    return comparison;
}

void bg_collector_close(bg_collector *c)
{
    for (size_t side = 0; side < BG_SIDES; side++)
        if (c->profilers[side])
            bg_profiler_close(c->profilers[side]);
}

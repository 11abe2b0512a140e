#include "explain/targets.h"

#include <math.h>
#include <stdlib.h>

#include "judge/suspects.h"

/* Where several fail, the first of these says most. */
static const struct {
    const char *metric;
    bg_cost cost;
} memory_costs[] = {
    {"leaked_bytes", BG_COST_LEAKED},       {"peak_heap", BG_COST_PEAK},
    {"allocated_bytes", BG_COST_BYTES},     {"allocations", BG_COST_BLOCKS},
    {"peak_rss", BG_COST_RESIDENT},         {BG_TOTAL_RSS, BG_COST_RESIDENT},
    {"service_peak_rss", BG_COST_RESIDENT},
};

static bool fails(const bg_finding *finding)
{
    return finding && finding->gated && finding->status == BG_STATUS_FAIL &&
           isfinite(finding->base);
}

static bool speed_fails(const bg_result *result)
{
    return fails(bg_speed_of(result)) || fails(bg_finding_find(result, "cpu_time"));
}

typedef struct {
    bg_arena *arena;
    const bg_benchmark *benchmark;
    bg_comparison_outcome *outcome;
    bool all;
    bg_target_groups groups;
} chooser;

static size_t part_of(const bg_comparison_outcome *outcome, const bg_result *result)
{
    const bg_parts parts = outcome->sampled.parts;
    size_t part = 0;
    while (part < parts.count && parts.items[part].row != result->row)
        part++;
    return part;
}

static void add_target(chooser *c, bg_target target, bg_cost cost)
{
    *target.profile = (bg_profile){
        .metric = target.finding->name,
        .unit = cost == BG_COST_TIME ? "ns" : target.finding->unit,
    };
    size_t part = part_of(c->outcome, target.result);
    size_t at = 0;
    while (at < c->groups.count &&
           (c->groups.items[at].part != part || c->groups.items[at].cost != cost))
        at++;
    if (at == c->groups.count)
        BG_PUSH(c->arena, &c->groups, (bg_target_group){.part = part, .cost = cost});
    BG_PUSH(c->arena, &c->groups.items[at].targets, target);
}

/* The stacks of a C library's stage are its whole pipeline's, so they divide that one's cost. */
static void add_targets(chooser *c, bg_result *result, const bg_result *pipeline)
{
    const bg_result *measured = pipeline && result->row ? pipeline : result;
    const char *stage = pipeline && !result->row ? bg_after(result->name, pipeline->name) : NULL;
    bg_target target = {result, &result->profiles[BG_TIME_PROFILE], bg_speed_of(measured),
                        stage && *stage ? stage + 1 : NULL};
    if (c->benchmark->format && !result->row) /* Its harness runs all of its rows at once. */
        target.stage = result->name;
    const bg_finding *service = bg_finding_find(result, "service_cpu_time");
    if (fails(service) && !speed_fails(result))
        target.finding = service;
    if (target.finding && (speed_fails(result) || fails(service) || (c->all && measured == result)))
        add_target(c, target, BG_COST_TIME);

    target.profile = &result->profiles[BG_MEMORY_PROFILE];
    for (size_t i = 0; i < BG_COUNT(memory_costs) && !target.profile->metric; i++) {
        target.finding = bg_finding_find(result, memory_costs[i].metric);
        if (fails(target.finding))
            add_target(c, target, memory_costs[i].cost);
    }
}

static int worst_first(const void *left, const void *right)
{
    double a = ((const bg_target_group *)left)->targets.items->finding->change.ratio;
    double b = ((const bg_target_group *)right)->targets.items->finding->change.ratio;
    return (fmin(a, INFINITY) < fmin(b, INFINITY)) - (fmin(a, INFINITY) > fmin(b, INFINITY));
}

bg_target_groups bg_choose_targets(bg_arena *arena, const bg_benchmark *benchmark,
                                   bg_comparison_outcome *outcome, bool all)
{
    chooser c = {arena, benchmark, outcome, all, {0}};
    const bg_result *last_whole = NULL;
    BG_EACH(bg_result, result, outcome->results) {
        last_whole = result->stage_of ? last_whole : result;
        add_targets(&c, result,
                    last_whole && bg_equal(result->stage_of, last_whole->name) ? last_whole : NULL);
    }
    if (c.groups.count)
        qsort(c.groups.items, c.groups.count, sizeof *c.groups.items, worst_first);
    return c.groups;
}

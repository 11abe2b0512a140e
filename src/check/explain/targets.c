#include "check/explain/targets.h"

#include <math.h>
#include <stdlib.h>

#include "judge/suspects.h"

static bool fails(const bg_finding *finding)
{
    return finding && finding->gated && finding->status == BG_STATUS_FAIL &&
           isfinite(finding->base);
}

static bool speed_fails(const bg_result *result)
{
    return fails(bg_speed_of(result)) || fails(bg_finding_find(result, BG_CPU_TIME));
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

/* A C library's stage has only its pipeline's stacks, so they divide the pipeline's cost. */
static void add_targets(chooser *c, bg_result *result, const bg_result *pipeline)
{
    const bg_result *measured = pipeline && result->row ? pipeline : result;
    const char *stage = pipeline && !result->row ? bg_after(result->name, pipeline->name) : NULL;
    bg_target target = {result, &result->profiles[BG_TIME_PROFILE], bg_speed_of(measured),
                        stage && *stage ? stage + 1 : NULL};
    if (c->benchmark->harness && !result->row) /* The harness runs all of its rows at once. */
        target.stage = result->name;
    const bg_finding *service = bg_finding_find(result, BG_SERVICE_CPU_TIME);
    if (fails(service) && !speed_fails(result))
        target.finding = service;
    if (target.finding && (speed_fails(result) || fails(service) || (c->all && measured == result)))
        add_target(c, target, BG_COST_TIME);

    target.profile = &result->profiles[BG_MEMORY_PROFILE];
    /* Where several kinds of memory fail, the one that says most is profiled. */
    bg_cost cost = 0;
    for (const bg_metric_kind *kind = bg_standard_metrics; kind->name; kind++) {
        const bg_finding *finding = bg_finding_find(result, kind->name);
        if (kind->memory_cost > cost && fails(finding)) {
            cost = kind->memory_cost;
            target.finding = finding;
        }
    }
    if (cost && !target.profile->metric)
        add_target(c, target, cost);
}

/* A ratio of NaN, as against a base of zero, sorts first: fmin() turns it into infinity. */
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

#include "check/explain/differences.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A gain must exceed this many standard errors, since dozens of functions are tested at once. */
static const double SURE = 3;
/* A gain under this share of head's total is not worth anybody's time. */
static const double NEGLIGIBLE = 0.005;
/* Until there are runs enough to tell, one phase of a run may be this much slower than the rest. */
static const double PHASE_NOISE = 0.2;

/* Sums for one key in one arm: first over its samples, and then over its runs. */
typedef struct {
    double weight, variance;
    double in_run, squares, products; /* `products` multiplies each run's sum by its total. */
} sums;

typedef struct {
    bg_arena *arena;
    bg_differences all;
    BG_LIST(sums) sums; /* BG_SIDES entries for each difference */
    bg_map index;
    sums totals[BG_SIDES];
} table;

static sums *sums_for(table *t, const char *key, size_t side, const bg_stack *stack)
{
    size_t at = t->all.count;
    if (!t->all.items || !bg_map_get(&t->index, key, &at)) {
        bg_map_put(t->arena, &t->index, key, at);
        BG_PUSH(t->arena, &t->all, (bg_difference){.key = key});
        for (size_t i = 0; i < BG_SIDES; i++)
            BG_PUSH(t->arena, &t->sums, (sums){0});
    }
    t->all.items[at].examples[side] = stack;
    return &t->sums.items[BG_SIDES * at + side];
}

static void add_sample(sums *to, const bg_stack *stack)
{
    to->weight += stack->weight;
    to->in_run += stack->weight;
    to->variance += stack->variance;
}

static void end_run(sums *of, double total)
{
    of->squares += of->in_run * of->in_run;
    of->products += of->in_run * total;
    of->in_run = 0;
}

static void add_run(table *t, size_t side, bg_stacks run, bg_stack_key *key_of)
{
    BG_EACH(const bg_stack, stack, run) {
        const char *key = key_of(t->arena, stack);
        if (key)
            add_sample(sums_for(t, key, side, stack), stack);
        add_sample(&t->totals[side], stack);
    }
    double total = t->totals[side].in_run;
    for (size_t i = side; i < t->sums.count; i += BG_SIDES)
        end_run(&t->sums.items[i], total);
    end_run(&t->totals[side], total);
}

typedef struct {
    double value, variance;
} estimate;

static estimate estimate_share(sums own, sums all, double runs, bool has_phases)
{
    if (all.weight <= 0)
        return (estimate){0, 0};
    double share = fmin(1, fmax(0, own.weight / all.weight)), rest = 1 - share;
    double of_samples = rest * rest * own.variance + share * share * (all.variance - own.variance);
    double of_runs = runs >= BG_ENOUGH_PROFILED_RUNS
                         ? (own.squares - 2 * share * own.products + share * share * all.squares) *
                               runs / (runs - 1)
                     : has_phases ? pow(PHASE_NOISE * share * rest * all.weight, 2) / runs
                                  : 0;
    return (estimate){share, fmax(of_samples, of_runs) / (all.weight * all.weight)};
}

static estimate estimate_cost(const table *t, const bg_stack_comparison *c, size_t at, size_t side)
{
    sums own = t->sums.items[BG_SIDES * at + side];
    double runs = (double)c->runs[side].count, total = c->totals[side];
    if (isnan(total))
        return (estimate){own.weight / runs, own.variance / (runs * runs)};
    estimate share = estimate_share(own, t->totals[side], runs, c->has_phases);
    return (estimate){share.value * total, share.variance * total * total};
}

double bg_gain(const bg_difference *difference)
{
    return difference->costs[BG_HEAD] - difference->costs[BG_BASE];
}

static int by_gain(const void *left, const void *right)
{
    const bg_difference *a = left, *b = right;
    return bg_gain(a) == bg_gain(b) ? strcmp(a->key, b->key) : bg_gain(a) < bg_gain(b) ? 1 : -1;
}

static double total_of(const bg_stack_comparison *c, size_t side)
{
    if (!isnan(c->totals[side]))
        return c->totals[side];
    double sum = 0;
    BG_EACH(const bg_stacks, run, c->runs[side])
        BG_EACH(const bg_stack, stack, *run)
            sum += stack->weight / (double)c->runs[side].count;
    return sum;
}

double bg_effective_samples(const bg_stack_comparison *c)
{
    sums all = {0};
    BG_EACH(const bg_stacks, run, c->runs[BG_HEAD])
        BG_EACH(const bg_stack, stack, *run)
            add_sample(&all, stack);
    return all.weight > 0 ? all.weight * all.weight / all.variance : 0;
}

double bg_total_gain(const bg_stack_comparison *c)
{
    return total_of(c, BG_HEAD) - total_of(c, BG_BASE);
}

bg_differences bg_compare_stacks(bg_arena *arena, const bg_stack_comparison *c,
                                 bg_stack_key *key_of)
{
    table t = {.arena = arena};
    for (size_t side = 0; side < BG_SIDES; side++)
        BG_EACH(const bg_stacks, run, c->runs[side])
            add_run(&t, side, *run, key_of);

    /* If head's total is too high, every function seems to have gained. */
    double whole = total_of(c, BG_HEAD);
    double total_error = c->least_head < whole ? (1 - c->least_head / whole) / SURE : 0;
    for (size_t at = 0; at < t.all.count; at++) {
        estimate head = estimate_cost(&t, c, at, BG_HEAD), base = estimate_cost(&t, c, at, BG_BASE);
        bg_difference *difference = &t.all.items[at];
        difference->costs[BG_HEAD] = head.value;
        difference->costs[BG_BASE] = base.value;
        double variance = head.variance + base.variance + pow(total_error * head.value, 2);
        difference->is_sure = bg_gain(difference) > fmax(SURE * sqrt(variance), NEGLIGIBLE * whole);
    }
    if (t.all.count)
        qsort(t.all.items, t.all.count, sizeof *t.all.items, by_gain);
    return t.all;
}

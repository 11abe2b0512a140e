#include "library/in_process.h"

#include "core/stats/stats.h"
#include "core/util/clock.h"
#include "core/util/units.h"
#include "judge/sampling.h"
#include "judge/stopping.h"
#include "library/counting.h"

/* Leaked memory stays in this process, so a benchmark that leaks gets the fewest rounds. */
enum { LEAKING_ROUNDS = BG_FEWEST_ROUNDS };
enum { HEAD, BASE, ARMS };

typedef struct {
    const bg_routine *routine; /* This is NULL where the baseline is only numbers, or absent. */
    bg_measurement measured;
} arm;

typedef struct {
    bg_arena *arena;
    const bg_timing_plan *plan;
    arm arms[ARMS];
    bg_evidence evidence;
    bg_part_state state;
} comparison;

static void open_arm(arm *side, bg_arena *arena, const bg_routine *routine)
{
    *side = (arm){.routine = routine, .measured.name = routine->name};
    bg_metric_standard_entry(arena, &side->measured, BG_TIME);
    bg_count_routine(&side->measured, arena, routine);
}

static void open_base(arm *base, bg_arena *arena, const bg_suite *suite,
                      const bg_registered *benchmark)
{
    size_t at;
    if (benchmark->reference && bg_map_get(&suite->index, benchmark->reference, &at))
        open_arm(base, arena, &suite->benchmarks.items[at].routine);
    if (benchmark->baseline_time > 0)
        bg_metric_standard_entry(arena, &base->measured, BG_TIME)->value = benchmark->baseline_time;
    if (benchmark->baseline_peak > 0)
        bg_metric_standard_entry(arena, &base->measured, BG_PEAK_HEAP)->value =
            benchmark->baseline_peak;
}

static void take_sample(arm *side, bg_arena *arena, const bg_timing_plan *plan)
{
    if (!side->routine || side->measured.error)
        return;
    bg_arena *scratch = bg_arena_child(arena);
    bg_run run = {0};
    bg_time_routine(&run, scratch, side->routine, plan);
    const bg_measurement *taken = bg_run_find(&run, side->routine->name);
    side->measured.error = bg_copy(arena, taken->error);
    if (!taken->error) {
        bg_metric *time = bg_metric_find(&side->measured, BG_TIME);
        BG_PUSH(arena, &time->samples, bg_metric_find(taken, BG_TIME)->value);
        time->value = bg_median(scratch, time->samples);
    }
    bg_arena_free(scratch);
}

static int run_round(void *context, const size_t *parts, size_t count, const size_t *order,
                     bg_error *err)
{
    (void)parts, (void)count, (void)err;
    comparison *self = context;
    for (size_t i = 0; i < ARMS; i++)
        take_sample(&self->arms[order[i]], self->arena, self->plan);
    self->state.done = self->arms[HEAD].measured.error != NULL;
    return 0;
}

static bg_certainties look(void *context, size_t part)
{
    (void)part;
    comparison *self = context;
    double seconds = self->state.elapsed / BG_SECOND;
    if (!self->evidence.paired)
        return (bg_certainties){
            .timed = bg_certainty_of_one_arm(self->arena, self->evidence.head, seconds)};
    return bg_judge(&(bg_result){0}, self->arena, &self->evidence);
}

void bg_compare_in_process(bg_result *out, bg_arena *arena, const bg_suite *suite,
                           const bg_registered *benchmark, size_t comparisons)
{
    comparison self = {.arena = arena, .plan = suite->sample_plan};
    arm *head = &self.arms[HEAD], *base = &self.arms[BASE];
    open_base(base, arena, suite, benchmark);
    open_arm(head, arena, &benchmark->routine);

    bg_policy policy = bg_policy_default();
    self.evidence = (bg_evidence){
        .head = &head->measured,
        .base = base->measured.metrics.count ? &base->measured : NULL,
        .policy = &policy,
        .paired = base->routine != NULL,
        .comparisons = comparisons,
    };
    bool leaks = bg_has_leaked(&head->measured) || bg_has_leaked(&base->measured);
    bg_effort effort = {.max_runs = leaks ? LEAKING_ROUNDS : 0};
    bg_sampling sampling = {
        .arms = ARMS,
        .parts = &self.state,
        .part_count = 1,
        .effort = bg_effort_with_defaults(effort, base->routine),
        .random = &(bg_random){(uint64_t)bg_now()},
        .context = &self,
        .now = bg_real_clock,
        .run = run_round,
        .look = look,
    };
    bg_take_rounds(&sampling, arena, NULL);
    bg_judge(out, arena, &self.evidence);
}

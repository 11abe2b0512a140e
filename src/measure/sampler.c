/* Choosing how the arms share the machine and how long they are sampled, and sampling them. */
#include "measure/state.h"
#include "util/clock.h"
#include "util/units.h"

/* Threads that could use this many cores, and got fewer, ran much as if there were one. */
static const double SEVERAL_CORES = 1.25;

/* The share of the time until the deadline that short slices may take. */
static const double BEFORE_CONFIRMING = 0.7;

/* Another commit may define the benchmark as a pipeline, or on the C library. */
static bool can_run_concurrently(const bg_sampler *s)
{
    for (size_t arm = 0; arm < BG_ARMS; arm++) {
        const bg_benchmark *own = s->request->arms[arm].benchmark;
        if (own &&
            (bg_equal(own->format, "benchgate") || own->stages.count > 1 || own->service.text))
            return false;
    }
    return s->request->pairing == BG_PAIRING_CONCURRENT;
}

static const bg_pairing *choose_pairing(bg_sampler *s)
{
    bg_first_run runs[BG_ARMS];
    size_t count = 0;
    bool one_thread = true, has_service = false, lockstep = true, all_timed = true;
    for (const bg_sampled_arm *arm = s->arms; arm < s->arms + BG_ARMS; arm++) {
        if (arm->runner.launcher && !arm->failure) {
            runs[count++] = arm->first_run;
            lockstep &= arm->listing.lockstep;
            /* Each commit has its own definition, and a harness's clock runs on between turns. */
            all_timed &= !arm->runner.benchmark->format && !arm->runner.benchmark->size;
        }
        one_thread &= arm->first_run.seen.threads <= 1;
        has_service |= arm->runner.service != NULL;
    }
    const bg_driver *driver = s->arms[BG_HEAD].driver;
    if (count < 2 || has_service || s->request->pairing == BG_PAIRING_SEQUENTIAL)
        return &bg_sequential_pairing;
    if (!driver && s->compares_cpu_time)
        return &bg_concurrent_pairing;
    if (driver ? !lockstep : !all_timed || !bg_is_long(runs, count))
        return &bg_sequential_pairing;
    s->out.no_turns = driver             ? bg_find_collision(runs, count, s->arena)
                      : s->turns_mislead ? "it follows the clock, or failed, in turns"
                                         : bg_why_no_turns(runs, count, s->arena);
    return s->out.no_turns ? &bg_sequential_pairing
           : driver        ? &bg_lockstep_pairing
           : one_thread    ? &bg_one_core_turns_pairing
                           : &bg_turns_pairing;
}

static bg_effort effort_for(const bg_sampler *s, bool confirming)
{
    bg_effort effort = s->request->effort;
    const bg_part *first = s->out.parts.items;
    double round_time = 0;
    BG_EACH(const bg_part_plan, plan, s->plans)
        round_time += plan->round_time;
    if (first->in_turns)
        effort = bg_effort_in_turns(effort);
    if (first->in_slices)
        effort = bg_effort_for_rows(effort, round_time);
    if (!s->host->deadline)
        return effort;
    double parts = (double)s->plans.count;
    double left = (double)(s->host->deadline - bg_now());
    return bg_effort_within(effort,
                            first->in_slices && !confirming ? BEFORE_CONFIRMING * left : left,
                            parts / (parts + (double)s->request->benchmarks_after));
}

/* A harness that reports counts of its own gives them with its times, and so needs more rounds. */
static bg_certainty look(void *context, size_t part)
{
    bg_sampler *s = context;
    bg_certainties needs = bg_look_at(s, part);
    bg_certainty own = bg_counts_heap_apart(&s->arms[BG_HEAD]) || needs.timed > needs.counted
                           ? needs.timed
                           : needs.counted;
    const bg_part_state *state = &s->states[part];
    bool can_stop = own != BG_SETTLED && !s->request->effort.max_time_given &&
                    bg_is_enough_beside_failure(state, needs);
    /* A row that awaits confirming may soon fail the check, and make this overtime needless. */
    bool postpones = can_stop && s->has_row_to_confirm && state->suspected &&
                     state->rounds < s->request->effort.max_runs;
    s->plans.items[part].postponed = postpones ? *state : (bg_part_state){0};
    s->has_row_to_confirm |= needs.needs_confirming;
    s->has_failing_row |= needs.fails && own == BG_SETTLED;
    return postpones || (can_stop && s->has_failing_row) ? BG_SETTLED : own;
}

/* Each part goes on from its state in `from`. With NULL, all start afresh. */
static int sample(bg_sampler *s, const bg_part_state *from, bool confirming, bg_error *err)
{
    bg_sampling sampling = bg_sampling_of(s, effort_for(s, confirming));
    sampling.look = look;
    s->has_row_to_confirm = false;
    for (size_t part = 0; part < s->plans.count; part++) {
        s->states[part] = from ? from[part] : (bg_part_state){0};
        if (!s->states[part].done)
            s->plans.items[part].postponed = (bg_part_state){0};
    }
    int status = bg_take_rounds(&sampling, s->arena, err);
    for (size_t part = 0; part < s->plans.count; part++) {
        if (from && from[part].done)
            continue;
        /* Where sampling is stopped, nothing gets confirmed either. */
        s->out.parts.items[part].cut_short =
            !s->states[part].done || (status < 0 && s->out.parts.items[part].to_be_confirmed);
        s->out.parts.items[part].seconds = s->states[part].elapsed / BG_SECOND;
    }
    return status;
}

static int sample_all(bg_sampler *s, bg_error *err)
{
    s->pairing = choose_pairing(s);
    s->turns_mislead = false;
    for (size_t part = 0; part < s->plans.count; part++) {
        bg_restart_part(s, &s->out.parts.items[part]);
        s->out.parts.items[part].to_be_confirmed = bg_can_lengthen_slices(s, part);
        s->out.parts.items[part].in_turns = s->pairing->in_turns;
    }
    return sample(s, NULL, false, err);
}

static int confirm(bg_sampler *s, bg_error *err)
{
    bg_part_state *from = BG_NEW(s->arena, bg_part_state, s->plans.count);
    bool any = false;
    for (size_t number = 0; number < s->plans.count; number++) {
        bg_part *part = &s->out.parts.items[number];
        bool is_due = part->to_be_confirmed && s->states[number].rounds &&
                      bg_look_at(s, number).needs_confirming;
        from[number] = (bg_part_state){.suspected = true, .done = !is_due};
        if (!is_due)
            continue;
        bg_lengthen_slices(s, number);
        bg_restart_part(s, part);
        part->to_be_confirmed = false;
        any = part->confirming = true;
    }
    return any ? sample(s, from, true, err) : 0;
}

/* NULL where no row's overtime is postponed. */
static const bg_part_state *postponed_states(const bg_sampler *s)
{
    bg_part_state *from = BG_NEW(s->arena, bg_part_state, s->plans.count);
    bool any = false;
    for (size_t number = 0; number < s->plans.count; number++) {
        from[number] = s->plans.items[number].postponed;
        from[number].done = !from[number].rounds;
        any |= !from[number].done;
    }
    return any ? from : NULL;
}

/* If the rows that were confirmed do not fail after all, the others get their overtime. */
static int confirm_and_resume(bg_sampler *s, bg_error *err)
{
    while (confirm(s, err) == 0) {
        const bg_part_state *from = s->has_failing_row ? NULL : postponed_states(s);
        if (!from)
            return 0;
        if (sample(s, from, false, err) < 0)
            break;
    }
    return -1;
}

static void note_parallelism(bg_sampler *s, bg_part *part)
{
    bg_measurement *head = bg_run_find(&part->arms[BG_HEAD].run, part->name);
    for (size_t arm = 0; head && arm < BG_ARMS; arm++) {
        const bg_metric *used =
            bg_metric_find(bg_run_find(&part->arms[arm].run, part->name), "cpu_percent");
        if (used && s->arms[arm].first_run.seen.threads > 1 &&
            s->arms[arm].first_run.seen.cores > SEVERAL_CORES && used->value < 100 * SEVERAL_CORES)
            bg_strings_add_once(
                s->arena, &head->notes,
                "parallelism was not judged: its threads had no spare core, so "
                "losing it would not have shown; use a runner with more free cores");
    }
}

int bg_sampler_run(bg_sampler *s, bg_error *err)
{
    if (!s->plans.count || s->arms[BG_HEAD].failure)
        return 0;
    s->compares_cpu_time = can_run_concurrently(s) && s->request->arms[BG_BASE].benchmark;
    if (sample_all(s, err) < 0 || (s->turns_mislead && sample_all(s, err) < 0) ||
        confirm_and_resume(s, err) < 0)
        return -1;
    /* After the timed rounds, so that the caches which a first run fills are not counted. */
    for (size_t part = 0; part < s->plans.count; part++)
        if (bg_count_part(s, part, err) < 0)
            return -1;
    note_parallelism(s, s->out.parts.items);
    return 0;
}

bg_sampled bg_sampler_results(bg_sampler *s)
{
    bg_arena *scratch = bg_arena_child(s->arena);
    for (size_t number = 0; number < s->plans.count; number++) {
        bg_part *part = &s->out.parts.items[number];
        for (size_t arm = 0; arm < BG_ARMS; arm++)
            bg_samples_summarise(&part->arms[arm], scratch);
    }
    bg_arena_free(scratch);
    return s->out;
}

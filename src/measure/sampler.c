/* Chooses how the arms share the machine and how long they are sampled, and samples them. */
#include <math.h>

#include "core/util/clock.h"
#include "core/util/units.h"
#include "measure/state.h"

/* Threads that used fewer cores than this ran much as they would have on one. */
static const double SEVERAL_CORES = 1.25;

/* Another commit may define the benchmark as a pipeline, or on the C library. */
static bool can_run_concurrently(const bg_sampler *s)
{
    for (size_t arm = 0; arm < BG_ARMS; arm++) {
        const bg_benchmark *own = s->request->arms[arm].benchmark;
        const bg_driver *driver = own && own->harness ? own->harness->driver : NULL;
        if (own && ((driver && driver->is_c_library) || own->stages.count > 1 || own->service.text))
            return false;
    }
    return s->request->pairing == BG_PAIRING_CONCURRENT;
}

static const bg_pairing *choose_pairing(bg_sampler *s)
{
    bg_first_run runs[BG_ARMS];
    size_t count = 0;
    bool has_service = false;
    for (const bg_sampled_arm *arm = s->arms; arm < s->arms + BG_ARMS; arm++) {
        if (arm->runner.launcher && !arm->failure)
            runs[count++] = arm->first_run;
        has_service |= arm->runner.service != NULL;
    }
    const bg_driver *driver = s->arms[BG_HEAD].driver;
    /* A server would not be stopped with its client. */
    if (count < 2 || has_service || s->request->pairing == BG_PAIRING_SEQUENTIAL)
        return &bg_sequential_pairing;
    if (!driver && s->compares_cpu_time)
        return &bg_concurrent_pairing;
    if (!driver && !bg_is_long(runs, count))
        return &bg_sequential_pairing;
    s->out.no_turns = s->turns_mislead ? s->turns_mislead : bg_why_no_turns(runs, count, s->arena);
    return s->out.no_turns ? &bg_sequential_pairing : &bg_turns_pairing;
}

static size_t count_unskipped(const bg_sampler *s)
{
    size_t count = 0;
    for (size_t part = 0; part < s->plans.count; part++)
        count += !s->out.parts.items[part].skipped;
    return count;
}

static bg_effort effort_for(const bg_sampler *s)
{
    const bg_sampler_request *request = s->request;
    const bg_part *first = s->out.parts.items;
    bg_effort effort = request->effort;
    if (first->in_turns)
        effort = bg_effort_in_turns(effort, request->arms[BG_HEAD].benchmark->harness);
    /* `max_time` is for all of a harness's rows together, as it is where the harness runs whole. */
    effort.total_time = first->is_foreign_row ? effort.max_time : INFINITY;
    if (s->host->deadline) {
        double parts = (double)count_unskipped(s);
        double left = (1 - request->time_kept) * (double)(s->host->deadline - bg_now());
        effort.total_time = fmin(
            effort.total_time, fmax(1, left * parts / (parts + (double)request->benchmarks_after)));
    }
    return effort;
}

/* A harness that reports counts of its own gives them with its times, and so needs more rounds. */
static bg_certainties look(void *context, size_t part)
{
    bg_sampler *s = context;
    bg_certainties needs = bg_look_at(s, part);
    if (!bg_counts_heap_apart(&s->arms[BG_HEAD]) && needs.counted > needs.timed)
        needs.timed = needs.counted;
    return needs;
}

static int sample(bg_sampler *s, bg_error *err)
{
    s->pairing = choose_pairing(s);
    for (size_t part = 0; part < s->plans.count; part++) {
        bg_restart_part(s, &s->out.parts.items[part]);
        s->out.parts.items[part].in_turns = s->pairing == &bg_turns_pairing;
    }
    bg_sampling sampling = bg_sampling_of(s, effort_for(s));
    sampling.look = look;
    int status = bg_take_rounds(&sampling, s->arena, err);
    for (size_t part = 0; part < s->plans.count; part++) {
        s->out.parts.items[part].cut_short = !s->states[part].done;
        s->out.parts.items[part].seconds = s->states[part].elapsed / BG_SECOND;
    }
    return status;
}

static void note_parallelism(bg_sampler *s, bg_part *part)
{
    bg_measurement *head = bg_run_find(&part->arms[BG_HEAD].run, part->name);
    for (size_t arm = 0; head && arm < BG_ARMS; arm++) {
        const bg_metric *used =
            bg_metric_find(bg_run_find(&part->arms[arm].run, part->name), BG_CPU_PERCENT);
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
    if (!count_unskipped(s) || s->arms[BG_HEAD].failure)
        return 0;
    s->compares_cpu_time = can_run_concurrently(s) && s->request->arms[BG_BASE].benchmark;
    /* A round that shows turns to mislead ends the sampling as an error does. */
    if (sample(s, err) < 0 && (!s->turns_mislead || sample(s, err) < 0))
        return -1;
    /* Counting comes last, so that the caches which a first run fills are left out. */
    for (size_t part = 0; part < s->plans.count && !s->request->skips_counts; part++)
        if (!s->out.parts.items[part].skipped && bg_count_part(s, part, err) < 0)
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

/* Serves the sampling loop: chooses the parts that run together, and runs a round of them. */
#include <math.h>
#include <string.h>

#include "core/util/clock.h"
#include "core/util/units.h"
#include "measure/state.h"
#include "runner/failures.h"

/* An estimate of the time left visits every part, so it is not made for each short round. */
static const double PROGRESS_INTERVAL = 100 * BG_MILLISECOND;

void bg_restart_part(const bg_sampler *s, bg_part *part)
{
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        part->arms[arm] =
            (bg_samples){.failure = s->arms[arm].failure, .output = s->arms[arm].output};
}

bool bg_takes_part(const bg_sampler *s, size_t arm, size_t part)
{
    const bg_part *own = &s->out.parts.items[part];
    const bg_part_plan *plan = &s->plans.items[part];
    bool lacks_row = s->arms[arm].driver && own->row && !plan->rows[arm];
    return s->arms[arm].runner.launcher && !own->arms[arm].failure && !lacks_row;
}

static bool can_share_process(const bg_sampler *s, size_t one, size_t other)
{
    const bg_part_plan *a = &s->plans.items[one], *b = &s->plans.items[other];
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        if (bg_takes_part(s, arm, one) != bg_takes_part(s, arm, other) ||
            (a->rows[arm] && b->rows[arm] && a->rows[arm]->program != b->rows[arm]->program))
            return false;
    return a->length == b->length;
}

/*
 * Without turns, the arms' runs of a row should be close in time. So a process gets only enough
 * rows to repay the time that it takes to start.
 */
static size_t most_rows(const bg_sampler *s, size_t alike, size_t program)
{
    const bg_sampled_arm *head = &s->arms[BG_HEAD];
    double paying = 1 + head->startup_time / (BG_USUAL_MS * BG_MILLISECOND);
    if (s->runs_whole || (s->pairing->together && alike == bg_rows_in_program(head, program)))
        return alike;
    return s->pairing->together || paying > BG_MOST_ROWS_PICKED ? BG_MOST_ROWS_PICKED
                                                                : (size_t)paying;
}

static size_t gather(void *context, size_t *parts, size_t count)
{
    const bg_sampler *s = context;
    if (!s->out.parts.items[*parts].is_foreign_row)
        return 1;
    size_t alike = 1;
    for (size_t i = 1; i < count; i++) {
        size_t candidate = parts[i];
        if (!can_share_process(s, *parts, candidate))
            continue;
        memmove(parts + alike + 1, parts + alike, (i - alike) * sizeof *parts);
        parts[alike++] = candidate;
    }
    size_t most = most_rows(s, alike, s->plans.items[*parts].rows[BG_HEAD]->program);
    return alike < most ? alike : most;
}

static bg_calls calls_for(const bg_sampler *s, size_t index, const size_t *parts, size_t count,
                          bg_arena *scratch)
{
    const bg_sampled_arm *arm = &s->arms[index];
    if (!arm->driver)
        return bg_runner_calls(&arm->runner, scratch);
    bg_calls calls = {0};
    bg_order order = {.length = s->plans.items[*parts].length};
    if (s->out.parts.items[*parts].row) {
        BG_PUSH(scratch, &calls, bg_rows_call(s, index, scratch, parts, count, order));
        return calls;
    }
    /* Head's command runs whole, but this arm uses the C library, where each row is a call. */
    BG_EACH(bg_row, row, arm->rows) {
        order.rows = (bg_strings){&row->selector, 1, 0};
        BG_PUSH(scratch, &calls, bg_order_call(arm, scratch, row->program, order));
    }
    return calls;
}

static void keep_round(bg_sampler *s, size_t number, size_t arm, bg_arena *scratch,
                       const bg_arm_round *round)
{
    bg_part *part = &s->out.parts.items[number];
    const bg_part_plan *plan = &s->plans.items[number];
    bg_samples *samples = &part->arms[arm];
    if (round->failure) {
        samples->failure = bg_copy(s->arena, round->failure);
        samples->output = bg_copy(s->arena, round->output);
        return;
    }
    if (!part->row) {
        bg_samples_add_round(samples, s->arena, &round->results);
        return;
    }
    const char *name = plan->rows[arm] ? plan->rows[arm]->in_program : part->name;
    const bg_measurement *found = bg_run_find(&round->results, name);
    bg_run own = {0};
    if (found || plan->rows[arm]) {
        bg_measurement *kept = bg_run_entry(scratch, &own, part->name);
        *kept = found ? *found : (bg_measurement){.error = BG_UNSTEADY};
        kept->name = part->name;
        kept->notes.capacity = 0;
        if (plan->why_unmatched)
            BG_PUSH(scratch, &kept->notes, plan->why_unmatched);
    }
    if (!part->is_foreign_row)
        BG_EACH(const bg_measurement, each, round->results.measurements)
            if (bg_equal(each->stage_of, name))
                *bg_run_entry(scratch, &own, each->name) = *each;
    bg_samples_add_round(samples, s->arena, &own);
}

static void report_progress(bg_sampler *s, size_t current)
{
    const bg_sampler_request *request = s->request;
    if (bg_since(s->reported_at) < PROGRESS_INTERVAL)
        return;
    s->reported_at = bg_now();
    bg_sampler_progress progress = {
        .name = request->arms[BG_HEAD].benchmark->name,
        .round = s->states[current].rounds + 1,
        .rows = s->out.parts.items[current].row ? s->plans.count : 0,
    };
    for (size_t number = 0; number < s->plans.count; number++) {
        const bg_part_state *state = &s->states[number];
        double usual = s->out.parts.items[number].in_turns ? BG_FEWEST_ROUNDS : BG_USUAL_ROUNDS;
        double rounds = (double)state->rounds, round_time = s->plans.items[number].round_time;
        double fewest = ((double)request->effort.min_runs - rounds) * round_time;
        double likely = fmin(fmax(usual - rounds, rounds / 2) * round_time,
                             fmax(request->effort.max_time - state->elapsed, 2 * round_time));
        progress.undecided += !state->done;
        progress.time_left += state->done ? 0 : fmax(fewest, likely);
    }
    request->progress(request->context, progress);
}

/* A group is the parts that share each arm's process in one round. */
typedef struct {
    const size_t *parts;
    size_t part_count;
    bg_arm_round rounds[BG_ARMS];
    size_t arms[BG_ARMS], arm_count; /* the arms that take part, in the order in which they run */
} group;

static int launch(group *g, bg_sampler *s, bg_arena *scratch, bg_error *err)
{
    for (size_t i = 0; i < g->arm_count; i++)
        g->rounds[i] = (bg_arm_round){
            .runner = &s->arms[g->arms[i]].runner,
            .calls = calls_for(s, g->arms[i], g->parts, g->part_count, scratch),
            .cpu_time = s->compares_cpu_time,
        };
    return bg_run_round(g->rounds, g->arm_count,
                        g->arm_count > 1 ? s->pairing : &bg_sequential_pairing, &s->random, scratch,
                        err);
}

/* A row may rely on what an earlier one has set up, or the filter may not reach it. */
static bool needs_other_rows(const group *g, const bg_sampler *s)
{
    if (s->runs_whole || !s->out.parts.items[*g->parts].is_foreign_row)
        return false;
    for (size_t i = 0; i < g->arm_count; i++) {
        const bg_arm_round *round = &g->rounds[i];
        for (const size_t *part = g->parts; part < g->parts + g->part_count; part++) {
            const bg_row *row = s->plans.items[*part].rows[g->arms[i]];
            const bg_measurement *result = bg_run_find(&round->results, row->in_program);
            if ((!result || (result->error && !row->fails)) && !round->processes->timed_out &&
                g->part_count < bg_rows_in_program(&s->arms[g->arms[i]], row->program))
                return true;
        }
    }
    return false;
}

/* A base that fails now and then would let the change through, so that round is repeated. */
static int run_round(group *g, bg_sampler *s, bg_arena *scratch, bg_error *err)
{
    enum { TRIES = 3 };
    for (int tries = 1;; tries++) {
        if (launch(g, s, scratch, err) < 0)
            return -1;
        if (needs_other_rows(g, s)) {
            s->runs_whole = true;
            continue;
        }
        bool again = false, hopeless = tries >= TRIES;
        for (size_t i = 0; i < g->arm_count; i++) {
            const bg_arm_round *round = &g->rounds[i];
            if (round->failure && g->arms[i] != BG_HEAD &&
                bg_check_space(round->runner->root, round->output, err) < 0)
                return -1;
            again |= round->failure != NULL;
            hopeless |= round->failure && (g->arms[i] == BG_HEAD || round->processes->timed_out);
        }
        if (!again || hopeless)
            return 0;
    }
}

/* A command that fails in turns may have collided with another arm after all. */
static const char *how_turns_mislead(const group *g, const bg_sampler *s, bg_arena *scratch)
{
    bool has_reference = !s->states[*g->parts].rounds && !s->arms[BG_HEAD].driver;
    bool all_follow_clock = has_reference;
    for (size_t i = 0; i < g->arm_count; i++) {
        const bg_sampled_arm *arm = &s->arms[g->arms[i]];
        const bg_arm_round *round = &g->rounds[i];
        double cpu = 0;
        if (round->failure)
            return "it failed when they were interleaved";
        for (size_t step = 0; step < round->calls.count; step++) {
            cpu += round->processes[step].cpu;
            if (round->processes[step].saw_its_stops)
                return "it cannot be given a clock of its own, as a static program cannot";
        }
        if (has_reference && bg_did_less(&arm->first_run, cpu))
            return "it reads a clock that cannot be stopped";
        all_follow_clock = all_follow_clock && arm->first_run.is_harness &&
                           bg_reported_its_stops(scratch, &arm->names, &round->results);
    }
    return all_follow_clock ? "it reads a clock that cannot be stopped" : NULL;
}

static int run(void *context, const size_t *parts, size_t count, const size_t *order, bg_error *err)
{
    bg_sampler *s = context;
    report_progress(s, *parts);
    int64_t started = bg_now();
    bg_arena *scratch = bg_arena_child(s->arena);
    group g = {parts, count, .arm_count = 0};
    for (const size_t *arm = order; arm < order + BG_ARMS; arm++)
        if (bg_takes_part(s, *arm, *parts))
            g.arms[g.arm_count++] = *arm;
    int status = run_round(&g, s, scratch, err);
    if (status == 0 && s->pairing == &bg_turns_pairing && g.arm_count > 1)
        s->turns_mislead = how_turns_mislead(&g, s, scratch);

    for (size_t i = 0; status == 0 && i < g.arm_count; i++)
        for (size_t j = 0; j < count; j++)
            keep_round(s, parts[j], g.arms[i], scratch, &g.rounds[i]);
    for (const size_t *part = parts; part < parts + count; part++) {
        s->states[*part].done = s->out.parts.items[*part].arms[BG_HEAD].failure;
        s->plans.items[*part].round_time = bg_since(started) / (double)count;
        if (!s->states[*part].rounds)
            bg_choose_length(s, *part);
    }
    bg_arena_free(scratch);
    return s->turns_mislead && s->pairing->together ? -1 : status;
}

bg_sampling bg_sampling_of(bg_sampler *s, bg_effort effort)
{
    s->states = BG_NEW(s->arena, bg_part_state, s->plans.count);
    for (size_t part = 0; part < s->plans.count; part++)
        s->states[part].done = s->out.parts.items[part].skipped;
    return (bg_sampling){
        .arms = BG_ARMS,
        .parts = s->states,
        .part_count = s->plans.count,
        .effort = effort,
        .random = &s->random,
        .context = s,
        .now = bg_real_clock,
        .gather = gather,
        .run = run,
    };
}

bg_certainties bg_look_at(bg_sampler *s, size_t part)
{
    bg_part *own = &s->out.parts.items[part];
    bg_arena *scratch = bg_arena_child(s->arena);
    own->seconds = s->states[part].elapsed / BG_SECOND;
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        bg_samples_summarise(&own->arms[arm], scratch);
    bg_certainties certainties = s->request->look(s->request->context, scratch, own);
    bg_arena_free(scratch);
    return certainties;
}

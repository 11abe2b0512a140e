/* What the sampling loop needs of a sampler: which parts run together, and a round of them. */
#include <math.h>
#include <string.h>

#include "import/import.h"
#include "measure/state.h"
#include "runner/failures.h"
#include "util/clock.h"
#include "util/units.h"

/* Rows share a process until they take twice as long as starting it. */
static const double WORK_PER_START = 2;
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
    bool only_head = s->sizing && plan->shorter_time > 0;
    return s->arms[arm].runner.launcher && !own->arms[arm].failure && !lacks_row &&
           (arm == BG_HEAD || !only_head);
}

/* What a slice is given. Head decides for all arms, so that they are measured alike. */
static uint64_t count_of(const bg_part_plan *plan)
{
    const bg_row *row = plan->rows[BG_HEAD];
    return row && row->most_count && plan->count > row->most_count ? 0 : plan->count;
}

bg_slice bg_planned_slice(const bg_part_plan *plan, size_t arm)
{
    return (bg_slice){plan->rows[arm], plan->length, .count = count_of(plan)};
}

static bool can_share_process(const bg_sampler *s, size_t one, size_t other)
{
    const bg_part_plan *a = &s->plans.items[one], *b = &s->plans.items[other];
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        if (bg_takes_part(s, arm, one) != bg_takes_part(s, arm, other) ||
            (a->rows[arm] && b->rows[arm] && a->rows[arm]->program != b->rows[arm]->program))
            return false;
    const bg_sampled_arm *head = &s->arms[BG_HEAD];
    return head->driver->sizes_each_row ||
           ((!s->out.parts.items[one].confirming || head->driver->confirms_together) &&
            (head->listing.takes_count ? a->count == b->count && count_of(a) == count_of(b)
                                       : a->length == b->length));
}

static size_t gather(void *context, size_t *parts, size_t count)
{
    const bg_sampler *s = context;
    const bg_part_plan *first = &s->plans.items[*parts];
    const bg_row *row = first->rows[BG_HEAD];
    double start = row && row->start > 0 ? row->start : s->arms[BG_HEAD].listing.start;
    double room = WORK_PER_START * start - first->length;
    size_t taken = 1;
    for (size_t i = 1; s->arms[BG_HEAD].driver && i < count && room > 0; i++) {
        size_t candidate = parts[i];
        double length = s->plans.items[candidate].length;
        if (length <= 0 || length > room || !can_share_process(s, *parts, candidate))
            continue;
        memmove(parts + taken + 1, parts + taken, (i - taken) * sizeof *parts);
        parts[taken++] = candidate;
        room -= length;
    }
    return taken;
}

bg_call bg_slice_call(const bg_sampled_arm *arm, bg_arena *arena, const bg_slice *slices,
                      size_t count)
{
    bg_call call = arm->driver->time(&arm->listing, arena, slices, count);
    call.is_slice = !arm->driver->is_ours;
    return call;
}

static bg_calls calls_for(const bg_sampler *s, size_t index, const size_t *parts, size_t count,
                          bg_arena *scratch)
{
    const bg_sampled_arm *arm = &s->arms[index];
    if (!arm->driver)
        return bg_runner_calls(&arm->runner, scratch);
    bg_calls calls = {0};
    if (!s->out.parts.items[*parts].row) { /* head is run as written, and this arm cannot be */
        BG_EACH(const bg_row, row, arm->listing.rows)
            BG_PUSH(scratch, &calls, bg_slice_call(arm, scratch, &(bg_slice){.row = row}, 1));
        return calls;
    }
    bg_slice *slices = BG_NEW(scratch, bg_slice, count);
    for (size_t i = 0; i < count; i++)
        slices[i] = bg_planned_slice(&s->plans.items[parts[i]], index);
    BG_PUSH(scratch, &calls, bg_slice_call(arm, scratch, slices, count));
    return calls;
}

static void keep_round(bg_sampler *s, size_t number, size_t arm, bg_arena *scratch,
                       const bg_arm_round *round)
{
    bg_part *part = &s->out.parts.items[number];
    bg_samples *samples = &part->arms[arm];
    if (round->failure) {
        samples->failure = bg_copy(s->arena, round->failure);
        samples->output = bg_copy(s->arena, round->output);
        return;
    }
    const bg_row *row = s->plans.items[number].rows[arm];
    const char *name = row ? row->in_slice : part->name;
    bg_run own = {0};
    BG_EACH(const bg_measurement, each, round->results.measurements) {
        bg_measurement kept = *each;
        bool is_row = part->row && bg_equal(each->name, name);
        kept.name = is_row ? part->name : each->name;
        if (s->plans.items[number].ambiguous) {
            kept.notes.capacity = 0;
            BG_PUSH(scratch, &kept.notes, BG_NAMESAKES);
        }
        if (is_row || !part->row || bg_equal(each->stage_of, name))
            *bg_run_entry(scratch, &own, kept.name) = kept;
    }
    bg_samples_add_round(samples, s->arena, &own);
}

/* A command that fails in turns may have collided with another arm after all. */
static bool do_turns_mislead(const bg_sampled_arm *arm, const bg_arm_round *round, bool is_first)
{
    const bg_measurement *whole = bg_run_find(&round->results, arm->runner.benchmark->name);
    return round->failure ||
           (is_first && bg_follows_clock(&arm->first_run, bg_metric_find(whole, "time")->value,
                                         bg_metric_find(whole, "cpu_time")->value));
}

static void report_progress(bg_sampler *s, size_t current)
{
    const bg_sampler_request *request = s->request;
    if (bg_since(s->reported_at) < PROGRESS_INTERVAL)
        return;
    s->reported_at = bg_now();
    bg_sampler_progress progress = {
        .name = request->arms[BG_HEAD].benchmark->name,
        .round = s->sizing ? 0 : s->states[current].rounds + 1,
        .rows = s->out.parts.items[current].row ? s->plans.count : 0,
        .time_left = s->sizing ? NAN : 0,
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

/* Another commit that fails now and then would let the change through, so that round is repeated.
 */
static int run_round(bg_arm_round *rounds, size_t count, bg_sampler *s, bg_arena *scratch,
                     bg_error *err)
{
    enum { TRIES = 3 };
    const bg_pairing *pairing = count > 1 ? s->pairing : &bg_sequential_pairing;
    bg_arm_round fresh[BG_ARMS];
    memcpy(fresh, rounds, count * sizeof *rounds);
    for (int tries = 1;; tries++) {
        if (bg_run_round(rounds, count, pairing, &s->random, scratch, err) < 0)
            return -1;
        bool again = false, hopeless = tries == TRIES;
        for (const bg_arm_round *round = rounds; round < rounds + count; round++) {
            bool is_head = round->runner == &s->arms[BG_HEAD].runner;
            if (round->failure && !is_head &&
                bg_check_space(round->runner->root, round->output, err) < 0)
                return -1;
            again |= round->failure != NULL;
            hopeless |= round->failure && (is_head || round->processes->timed_out);
        }
        if (!again || hopeless)
            return 0;
        memcpy(rounds, fresh, count * sizeof *rounds);
    }
}

static int run(void *context, const size_t *parts, size_t count, const size_t *order, bg_error *err)
{
    bg_sampler *s = context;
    report_progress(s, *parts);
    int64_t started = bg_now();
    bg_arena *scratch = bg_arena_child(s->arena);
    bg_arm_round rounds[BG_ARMS];
    size_t arms[BG_ARMS], taking_part = 0;
    for (const size_t *arm = order; arm < order + BG_ARMS; arm++) {
        if (!bg_takes_part(s, *arm, *parts))
            continue;
        arms[taking_part] = *arm;
        rounds[taking_part++] = (bg_arm_round){
            .runner = &s->arms[*arm].runner,
            .calls = calls_for(s, *arm, parts, count, scratch),
            .gates_rss = s->request->gates_rss,
            .cpu_time = s->compares_cpu_time,
        };
    }
    int status = run_round(rounds, taking_part, s, scratch, err);

    for (size_t i = 0; status == 0 && i < taking_part; i++) {
        bg_sampled_arm *arm = &s->arms[arms[i]];
        if (s->pairing->in_turns && !arm->driver)
            s->turns_mislead |= do_turns_mislead(arm, &rounds[i], !s->states[*parts].rounds);
        arm->first_run.peak_rss = fmax(arm->first_run.peak_rss, rounds[i].processes->peak_rss);
        for (size_t j = 0; j < count; j++)
            keep_round(s, parts[j], arms[i], scratch, &rounds[i]);
    }
    for (const size_t *part = parts; part < parts + count; part++) {
        s->states[*part].done = s->turns_mislead || s->out.parts.items[*part].arms[BG_HEAD].failure;
        s->plans.items[*part].round_time = bg_since(started) / (double)count;
    }
    bg_arena_free(scratch);
    return status;
}

bg_sampling bg_sampling_of(bg_sampler *s, bg_effort effort)
{
    s->states = BG_NEW(s->arena, bg_part_state, s->plans.count);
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

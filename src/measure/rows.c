/* Which rows are measured, and how much of each a slice runs. */
#include <math.h>

#include "measure/state.h"
#include "util/units.h"

/* Counts are powers of two, so that rows can share a process. One that gets this near will do. */
static const double NEAR_ENOUGH = 0.7;
/*
 * What a row does only once, such as filling a pool, would drown its loop in a short slice. So a
 * count is quadrupled while that makes an iteration a third cheaper, up to a length of slice.
 */
static const double STILL_WARMING = 0.67, LONGEST_SLICE = 500 * BG_MILLISECOND;
enum { GROWTH = 4, MOST_SIZINGS = 18, MOST_ITERATIONS = 1 << 30 };
/* A failure is confirmed at six times the usual length and four times its own, within that limit.
 */
static const double CONFIRMING_FACTOR = 6;

static const bg_row *find_row(const bg_sampled_arm *arm, const char *id)
{
    size_t at;
    return arm->driver && bg_map_get(&arm->rows, id, &at) ? &arm->listing.rows.items[at] : NULL;
}

/* The same row in another arm. Failing its id, as when it moves to another program, its name. */
static const bg_row *counterpart(const bg_sampled_arm *own, const bg_row *row,
                                 const bg_sampled_arm *other)
{
    const bg_row *same = find_row(other, row->id);
    if (same || !other->driver || row->has_namesakes)
        return same;
    BG_EACH(const bg_row, candidate, other->listing.rows)
        if (bg_equal(candidate->name, row->name) && !candidate->has_namesakes &&
            !find_row(own, candidate->id))
            return candidate;
    return NULL;
}

/* Whether `other` has rows of this name, of which nothing tells which one is this row. */
static bool is_ambiguous(const bg_row *row, const bg_sampled_arm *other)
{
    BG_EACH(const bg_row, candidate, other->listing.rows)
        if ((row->has_namesakes || candidate->has_namesakes) &&
            bg_equal(candidate->selector, row->selector))
            return true;
    return false;
}

static double usual_length_of(const bg_sampler *s, const bg_row *row)
{
    return row && row->length > 0 ? row->length : s->arms[BG_HEAD].listing.length;
}

static void add_part(bg_sampler *s, const bg_row *row)
{
    const bg_sampled_arm *head = &s->arms[BG_HEAD];
    bg_part part = {
        .name = row ? row->name : s->request->arms[BG_HEAD].benchmark->name,
        .row = row ? (size_t)(row - head->listing.rows.items) + 1 : 0,
        .siblings = row ? head->listing.rows.count : 1,
        .in_slices = row && !head->driver->is_ours,
    };
    bg_restart_part(s, &part);
    BG_PUSH(s->arena, &s->out.parts, part);
    bg_part_plan plan = {.length = usual_length_of(s, row), .count = 1};
    for (size_t arm = 0; row && arm < BG_ARMS; arm++)
        plan.rows[arm] = counterpart(head, row, &s->arms[arm]);
    plan.ambiguous = row && !plan.rows[BG_BASE] && is_ambiguous(row, &s->arms[BG_BASE]);
    BG_PUSH(s->arena, &s->plans, plan);
}

void bg_plan_parts(bg_sampler *s)
{
    const bg_sampler_request *request = s->request;
    const bg_sampled_arm *head = &s->arms[BG_HEAD];
    s->out.parts.count = s->plans.count = 0;
    if (!head->driver) {
        add_part(s, NULL);
        return;
    }
    size_t wanted = 0, shards = request->shard.count;
    BG_EACH(const bg_row, row, head->listing.rows) {
        if (!request->wanted(request->context, row->name, head->driver->is_ours))
            continue;
        s->out.listing = bg_hash(s->out.listing, row->id);
        if (!shards || wanted++ % shards + 1 == request->shard.index)
            add_part(s, row);
    }
}

static void add_lost(bg_sampler *s, const char *name)
{
    bg_part lost = {.name = name, .siblings = 1};
    bg_run_entry(s->arena, &lost.arms[BG_BASE].run, name);
    BG_PUSH(s->arena, &s->out.parts, lost);
}

void bg_add_lost_rows(bg_sampler *s)
{
    const bg_sampled_arm *head = &s->arms[BG_HEAD], *base = &s->arms[BG_BASE];
    if (!head->driver || base->failure || (s->request->shard.count && !s->request->shard.is_owner))
        return;
    if (base->driver)
        BG_EACH(const bg_row, row, base->listing.rows)
            if (!counterpart(base, row, head))
                add_lost(s, row->name);
    BG_EACH(const bg_measurement, old, base->names.measurements)
        if (!old->stage_of && !find_row(head, old->name))
            add_lost(s, old->name);
}

static bg_certainty settle_at_once(void *context, size_t part)
{
    (void)context, (void)part;
    return BG_SETTLED;
}

static bool has_result(const bg_part *part, size_t arm)
{
    return part->arms[arm].run.measurements.count > 0;
}

/* A row that head skips is measured no further. It is kept, for the report, if the base runs it. */
static void drop_skipped_rows(bg_sampler *s)
{
    bg_parts all = s->out.parts;
    bg_strings lost = {0};
    size_t kept = 0;
    for (size_t number = 0; number < all.count; number++) {
        const bg_part *part = &all.items[number];
        for (size_t arm = 0; arm < BG_ARMS; arm++)
            if (!has_result(part, arm))
                s->plans.items[number].rows[arm] = NULL;
        if (has_result(part, BG_HEAD)) {
            s->plans.items[kept] = s->plans.items[number];
            all.items[kept++] = *part;
        } else {
            BG_PUSH(s->arena, has_result(part, BG_BASE) ? &lost : &s->out.skipped, part->name);
        }
    }
    s->out.parts.count = s->plans.count = kept;
    BG_EACH(const char *, name, lost)
        add_lost(s, *name);
}

int bg_try_rows(bool *failed, bg_sampler *s, bg_error *err)
{
    bg_sampling once = bg_sampling_of(s, (bg_effort){.min_runs = 1, .max_runs = 1});
    once.look = settle_at_once;
    s->sizing = true;
    int status = bg_take_rounds(&once, s->arena, err);
    s->sizing = false;

    bool any_result = !s->plans.count;
    for (size_t number = 0; number < s->plans.count; number++) {
        const bg_part *part = &s->out.parts.items[number];
        any_result |= has_result(part, BG_HEAD);
        for (size_t arm = 0; arm < BG_ARMS; arm++) {
            bool expected = s->plans.items[number].rows[arm] && s->arms[arm].listing.seen_running;
            failed[arm] |= (part->arms[arm].failure && !s->arms[arm].failure) ||
                           (expected && !has_result(part, arm));
        }
    }
    failed[BG_HEAD] |= !any_result;
    if (status == 0 && !failed[BG_HEAD])
        drop_skipped_rows(s);
    return status;
}

double bg_iteration_time(const bg_part *part, size_t arm)
{
    const bg_metric *time = bg_metric_find(bg_run_find(&part->arms[arm].run, part->name), "time");
    return !time ? 0 : isnan(time->value) ? time->samples.items[0] : time->value;
}

static double slowest_time(const bg_part *part)
{
    double slowest = 0;
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        slowest = fmax(slowest, bg_iteration_time(part, arm));
    return slowest;
}

static uint64_t count_for(double length, double time)
{
    return (uint64_t)fmin(exp2(ceil(log2(fmax(1, NEAR_ENOUGH * length / time)))), MOST_ITERATIONS);
}

/* All arms get one count, since an iteration's cost may depend on it. Returns whether it is found.
 */
static bool resize(bg_part_plan *plan, const bg_part *part, double usual_length)
{
    double time = bg_iteration_time(part, BG_HEAD);
    if (time <= 0) /* it reports only metrics of its own */
        time = plan->round_time / BG_ARMS / (double)plan->count;
    if (plan->shorter_time > 0 && plan->longer_time <= 0) {
        /* The shorter slice may only have been unlucky, so it gets a second try. */
        plan->count /= GROWTH;
        plan->longer_time = time;
        return time > STILL_WARMING * plan->shorter_time;
    }
    if (plan->longer_time > STILL_WARMING * time)
        return true;
    if (plan->longer_time > 0) {
        plan->count *= GROWTH;
        time = plan->longer_time;
        plan->longer_time = 0;
    }
    if (plan->shorter_time <= 0)
        plan->slowest = fmax(1, slowest_time(part) / time);
    double length = time * plan->slowest * (double)plan->count;
    plan->length = fmax(length, usual_length);
    if (length >= LONGEST_SLICE || plan->count >= MOST_ITERATIONS)
        return true;

    bool long_enough = length >= NEAR_ENOUGH * usual_length;
    /* Noise only adds time, so where the base took about as long, the lesser is the truer. */
    double base = bg_iteration_time(part, BG_BASE);
    plan->shorter_time = !long_enough ? 0 : base > time / 2 ? fmin(base, time) : time;
    plan->count =
        long_enough ? GROWTH * plan->count : count_for(usual_length, time * plan->slowest);
    return false;
}

static bg_certainty look_at_size(void *context, size_t number)
{
    bg_sampler *s = context;
    bg_part *part = &s->out.parts.items[number];
    bg_part_plan *plan = &s->plans.items[number];
    bool found = !s->arms[BG_HEAD].listing.takes_count ||
                 resize(plan, part, usual_length_of(s, plan->rows[BG_HEAD]));
    bg_restart_part(s, part);
    return found ? BG_SETTLED : BG_PREMATURE;
}

int bg_size_rows(bg_sampler *s, bg_error *err)
{
    /* With no time to spend, there is a look after every round. */
    bg_sampling sizing = bg_sampling_of(s, (bg_effort){.min_runs = 1, .max_runs = MOST_SIZINGS});
    sizing.look = look_at_size;
    for (size_t number = 0; number < s->plans.count; number++)
        s->states[number].done = look_at_size(s, number) == BG_SETTLED;
    s->sizing = true;
    int status = bg_take_rounds(&sizing, s->arena, err);
    s->sizing = false;
    return status;
}

bool bg_can_lengthen_slices(const bg_sampler *s, size_t part)
{
    const bg_part_plan *plan = &s->plans.items[part];
    return s->out.parts.items[part].in_slices && plan->length > 0 &&
           (plan->length <= LONGEST_SLICE / 2 ||
            plan->length == usual_length_of(s, plan->rows[BG_HEAD]));
}

void bg_lengthen_slices(bg_sampler *s, size_t part)
{
    bg_part_plan *plan = &s->plans.items[part];
    double usual = usual_length_of(s, plan->rows[BG_HEAD]);
    double now = fmax(plan->length, slowest_time(&s->out.parts.items[part]));
    plan->length = fmax(CONFIRMING_FACTOR * usual, fmin(GROWTH * now, LONGEST_SLICE));
    plan->count = (uint64_t)fmin(ceil((double)plan->count * plan->length / now), MOST_ITERATIONS);
}

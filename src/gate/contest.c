#include "gate/contest.h"

#include "import/import.h"
#include "judge/stopping.h"
#include "util/units.h"

typedef struct {
    bg_session *session;
    const bg_contest *contest;
} referee;

/* A slice is set against its own part of the baseline, or all the rest would seem to be missing. */
static const bg_run *recorded_for(bg_arena *arena, const bg_contest *contest, const bg_batch *batch)
{
    if (!contest->recorded || !batch->is_slice)
        return contest->recorded;
    bg_run *part = BG_NEW(arena, bg_run, 1);
    BG_EACH(const bg_measurement, each, contest->recorded->measurements)
        if (bg_equal(each->name, batch->name) || bg_equal(each->stage_of, batch->name))
            *bg_run_entry(arena, part, each->name) = *each;
    return part;
}

static void annotate(bg_result *result, bg_arena *arena, const bg_contest *contest,
                     const bg_batch *batch)
{
    const bg_tally *base = &batch->arms[BG_BASE], *anchor = &batch->arms[BG_ANCHOR];
    if (result->verdict == BG_VERDICT_NEW && base->failure)
        result->message = bg_format(arena, "the base lacks it, and there %s", base->failure);
    if (anchor->failure && !base->failure && !result->stage_of)
        BG_PUSH(
            arena, &result->notes,
            bg_format(arena, "drift was not checked: in the baseline commit, %s", anchor->failure));

    const bg_finding *time = bg_finding_find(result, "time");
    const bg_benchmark *head = contest->subjects[BG_HEAD].benchmark;
    if (time && time->verdict == BG_VERDICT_INCONCLUSIVE && time->method == BG_METHOD_PAIRED &&
        !head->concurrent && bg_reports_cpu_time(head->format))
        BG_PUSH(arena, &result->notes,
                "if it does not wait, use threads or share a port or file, `pairing: concurrent` "
                "needs far fewer rounds");
    if (time && time->head < 5 * BG_MILLISECOND && !result->stage_of && !head->format)
        BG_PUSH(arena, &result->notes,
                "it takes under 5 ms, so starting the process is much of what is measured; give it "
                "more work, or use the C library");
}

static bg_certainties assess_batch(bg_results *out, bg_arena *arena, const bg_contest *contest,
                                   const bg_batch *batch)
{
    const bg_tally *arms = batch->arms, *base = &arms[BG_BASE];
    if (arms[BG_HEAD].failure) {
        bg_result result =
            bg_plain_result(contest->suite, batch->name, BG_VERDICT_ERROR, arms[BG_HEAD].failure);
        result.output = arms[BG_HEAD].output;
        BG_PUSH(arena, out, result);
        return (bg_certainties){BG_SETTLED, BG_SETTLED};
    }

    bg_measurement failure = {.error = base->failure, .output = base->output};
    bg_assessment assessment = {
        .suite = contest->suite,
        .filters = contest->filters,
        .head = &arms[BG_HEAD].run,
        .base = base->failure ? NULL : &base->run,
        .anchor = arms[BG_ANCHOR].failure ? NULL : &arms[BG_ANCHOR].run,
        .recorded = recorded_for(arena, contest, batch),
        .base_failure = base->failure && !contest->base_borrows ? &failure : NULL,
        .terms = contest->terms,
    };
    if (contest->trusts_recorded)
        assessment.base = assessment.recorded;
    assessment.terms.paired = !contest->trusts_recorded;
    assessment.terms.comparisons *= batch->siblings;
    assessment.terms.seconds = batch->seconds;

    size_t first = out->count;
    bg_certainties certainties = bg_assess(out, arena, &assessment);
    for (size_t i = first; i < out->count; i++)
        annotate(&out->items[i], arena, contest, batch);
    return certainties;
}

static bg_certainties look(void *context, bg_arena *scratch, const bg_batch *batch)
{
    const bg_contest *contest = ((const referee *)context)->contest;
    bg_certainties certainties = {BG_SETTLED, BG_SETTLED};
    bg_results provisional = {0};
    if (contest->terms.policy)
        certainties = assess_batch(&provisional, scratch, contest, batch);
    if (contest->subjects[BG_BASE].benchmark && !contest->terms.policy)
        certainties.timed = BG_OPEN; /* with nothing to decide, all the effort is wanted */
    if (contest->subjects[BG_BASE].benchmark)
        return certainties;

    /* Measured alone, the figures are all there is, so they must be precise in themselves. */
    BG_EACH(const bg_measurement, each, batch->arms[BG_HEAD].run.measurements)
        if (certainties.timed == BG_SETTLED && !each->stage_of &&
            bg_filter_picks(contest->filters, contest->suite, each->name))
            certainties.timed = bg_precision(scratch, each, batch->seconds);
    return certainties;
}

static bool wanted(void *context, const char *slice)
{
    const bg_contest *contest = ((const referee *)context)->contest;
    return bg_filter_reaches(contest->filters, contest->suite, slice);
}

static void progress(void *context, const char *batch, size_t rounds)
{
    const referee *self = context;
    if (rounds)
        bg_progress(self->session, "%s: %s, round %zu", self->contest->suite, batch, rounds);
    else
        bg_progress(self->session, "%s: %s, warming up", self->contest->suite, batch);
}

static void collect_head(bg_run *out, bg_arena *arena, const bg_contest *contest,
                         const bg_batch *batch)
{
    const bg_tally *head = &batch->arms[BG_HEAD];
    if (head->failure) {
        bg_measurement *failed = bg_run_entry(arena, out, batch->name);
        failed->error = head->failure;
        failed->output = head->output;
        return;
    }
    BG_EACH(const bg_measurement, each, head->run.measurements) {
        if (!bg_filter_picks(contest->filters, contest->suite, each->name))
            continue;
        bg_measurement *kept = bg_run_entry(arena, out, each->name);
        *kept = *each;
        if (!kept->metrics.count && !kept->error)
            kept->error = "it has no figures";
    }
}

/* In stored mode there is no base to list its slices, so the baseline has to. */
static void add_lost_slices(bg_score *score, bg_arena *arena, const bg_contest *contest)
{
    if (!contest->trusts_recorded || !contest->recorded || !score->batches.count ||
        !score->batches.items[0].is_slice)
        return;
    BG_EACH(const bg_measurement, old, contest->recorded->measurements)
        if (!old->stage_of && !bg_run_find(&score->head, old->name) &&
            bg_filter_picks(contest->filters, contest->suite, old->name))
            BG_PUSH(arena, &score->results, bg_missing_result(contest->suite, old->name));
}

/* Another commit may define the benchmark as a pipeline or in slices, which cannot be raced. */
static bool can_race(const bg_contest *contest)
{
    for (size_t arm = 0; arm < BG_ARMS; arm++) {
        const bg_benchmark *own = contest->subjects[arm].benchmark;
        if (own && (bg_equal(own->format, "benchgate") || own->stages.count > 1))
            return false;
    }
    return true;
}

int bg_contest_run(bg_score *out, bg_session *session, const bg_contest *contest, bg_error *err)
{
    bg_arena *arena = session->arena;
    bg_plan plan = {
        .subjects = contest->subjects,
        .count = BG_ARMS,
        .effort = contest->effort,
        .concurrent = contest->concurrent && can_race(contest),
        .context = &(referee){session, contest},
        .wanted = wanted,
        .progress = progress,
        .look = look,
    };
    *out = (bg_score){0};
    if (bg_sample_arms(&out->batches, arena, &session->host, &plan, err) < 0)
        return -1;
    BG_EACH(const bg_batch, batch, out->batches) {
        if (contest->terms.policy)
            assess_batch(&out->results, arena, contest, batch);
        collect_head(&out->head, arena, contest, batch);
    }
    add_lost_slices(out, arena, contest);

    /* Verdicts and percentiles have had their use of these, and files do not keep them. */
    BG_EACH(bg_measurement, each, out->head.measurements)
        BG_EACH(bg_metric, metric, each->metrics)
            metric->operations = (bg_numbers){0};
    return 0;
}

#include "check/comparison/comparison.h"

#include "check/comparison/advice.h"
#include "judge/stopping.h"

/* A row is compared with only its own part of the baseline, or the rest would seem missing. */
static const bg_run *recorded_for(bg_arena *arena, const bg_benchmark_comparison *comparison,
                                  const bg_part *part)
{
    if (!comparison->recorded || !part->row)
        return comparison->recorded;
    bg_run *own = BG_NEW(arena, bg_run, 1);
    BG_EACH(const bg_measurement, each, comparison->recorded->measurements)
        if (bg_equal(each->name, part->name) || bg_equal(each->stage_of, part->name))
            *bg_run_entry(arena, own, each->name) = *each;
    return own;
}

static bool has_entries(bg_named_policy side)
{
    return side.policy && side.policy->results.count;
}

/* Gives each result its policy. What the whole benchmark loosens is in the common evidence. */
static const bg_own_policy *own_policies(bg_arena *arena, const bg_benchmark_comparison *comparison,
                                         const bg_run *head)
{
    bg_named_policy before = comparison->base_policy, after = comparison->head_policy;
    if (!has_entries(before) && !has_entries(after))
        return NULL;
    const char *by_all = NULL, *changed = comparison->common.changed;
    if (before.policy)
        bg_policy_stricter(&by_all, arena, before.policy, after.policy);
    bg_own_policy *policies = BG_NEW(arena, bg_own_policy, head->measurements.count);
    for (size_t i = 0; i < head->measurements.count; i++) {
        const bg_measurement *each = &head->measurements.items[i];
        const char *loosened;
        policies[i].policy =
            bg_stricter_result_policy(&loosened, arena, before, after, each->name, each->stage_of);
        policies[i].changed =
            !loosened || bg_equal(loosened, by_all)
                ? changed
                : bg_format(arena,
                            "%s%sits entry in `results` was loosened (%s), which counts from the "
                            "next change",
                            changed ? changed : "", changed ? "; " : "", loosened);
    }
    return policies;
}

static void add_skipped(bg_results *out, bg_arena *arena, const bg_benchmark_comparison *comparison,
                        const bg_part *part)
{
    BG_EACH(const bg_measurement, each, part->skipped->measurements) {
        bg_result result = bg_skipped_result(comparison->suite, each->name);
        result.stage_of = each->stage_of;
        result.row = part->row;
        if (bg_filter_picks(comparison->filters, comparison->suite, each->name))
            BG_PUSH(arena, out, result);
    }
}

static bg_certainties assess_part(bg_results *out, bg_arena *arena,
                                  const bg_benchmark_comparison *comparison, const bg_part *part)
{
    const bg_samples *arms = part->arms, *base = &arms[BG_BASE];
    if (arms[BG_HEAD].failure) {
        bg_result result =
            bg_plain_result(comparison->suite, part->name, BG_VERDICT_ERROR, arms[BG_HEAD].failure);
        result.output = arms[BG_HEAD].output;
        result.row = part->row;
        BG_PUSH(arena, out, result);
        return (bg_certainties){0};
    }

    if (part->skipped) {
        add_skipped(out, arena, comparison, part);
        return (bg_certainties){0};
    }
    if (part->cut_short && !arms[BG_HEAD].rounds) {
        BG_PUSH(arena, out, bg_unmeasured_result(comparison->suite, part->name));
        out->items[out->count - 1].row = part->row;
        bg_add_caveats(&out->items[out->count - 1], arena, comparison, part);
        return (bg_certainties){0};
    }

    bg_measurement failure = {.error = base->failure, .output = base->output};
    bg_assessment assessment = {
        .suite = comparison->suite,
        .filters = comparison->filters,
        .suspects = comparison->suspects,
        .head = &arms[BG_HEAD].run,
        .base = base->failure ? NULL : &base->run,
        .baseline_arm = arms[BG_BASELINE_ARM].failure ? NULL : &arms[BG_BASELINE_ARM].run,
        .recorded = recorded_for(arena, comparison, part),
        .next_recorded = comparison->next_recorded,
        .base_failure = base->failure && !comparison->base_lacks_it ? &failure : NULL,
        .common = comparison->common,
        .policies = own_policies(arena, comparison, &arms[BG_HEAD].run),
    };
    if (comparison->stored)
        assessment.base = assessment.recorded;
    assessment.common.paired = !comparison->stored;
    assessment.common.comparisons *= part->siblings;
    assessment.common.cut_short = part->cut_short;
    assessment.common.seconds = part->seconds;

    size_t first = out->count;
    bg_certainties certainties = bg_assess(out, arena, &assessment);
    for (size_t i = first; i < out->count; i++) {
        bg_add_caveats(&out->items[i], arena, comparison, part);
        out->items[i].row = part->row;
        out->items[i].difference = part->difference;
    }
    return certainties;
}

static bg_certainties look(void *context, bg_arena *scratch, const bg_part *part)
{
    const bg_benchmark_comparison *comparison = ((const bg_measuring *)context)->comparison;
    bg_certainties certainties = {0};
    bg_results provisional = {0};
    if (comparison->common.policy)
        certainties = assess_part(&provisional, scratch, comparison, part);
    if (comparison->arms[BG_BASE].benchmark && !comparison->common.policy)
        certainties.timed = BG_OPEN; /* With no verdict to reach, all the effort is used. */
    if (comparison->arms[BG_BASE].benchmark)
        return certainties;

    /* With no base to pair with, head is sampled until its own values are precise. */
    BG_EACH(const bg_measurement, each, part->arms[BG_HEAD].run.measurements)
        if (certainties.timed == BG_SETTLED && !each->stage_of &&
            bg_filter_picks(comparison->filters, comparison->suite, each->name))
            certainties.timed = bg_certainty_of_one_arm(scratch, each, part->seconds);
    return certainties;
}

static bool wanted(void *context, const char *row, bool may_have_stages)
{
    const bg_benchmark_comparison *comparison = ((const bg_measuring *)context)->comparison;
    if (comparison->suspects)
        return bg_holds_suspect(comparison->suspects, row);
    return may_have_stages ? bg_filter_reaches(comparison->filters, comparison->suite, row)
                           : bg_filter_picks(comparison->filters, comparison->suite, row);
}

static void progress(void *context, bg_sampler_progress now)
{
    const bg_measuring *self = context;
    const char *suite = self->comparison->suite;
    bg_expect(self->session, now.time_left, self->comparison->benchmarks_after);
    if (!now.round)
        bg_progress(self->session, "%s: %s, warming up", suite, now.name);
    else if (now.rows)
        bg_progress(self->session, "%s: %s, run %zu, %zu of %zu rows undecided", suite, now.name,
                    now.round, now.undecided, now.rows);
    else
        bg_progress(self->session, "%s: %s, run %zu", suite, now.name, now.round);
}

static void collect_head(bg_run *out, bg_arena *arena, const bg_benchmark_comparison *comparison,
                         const bg_part *part)
{
    const bg_samples *head = &part->arms[BG_HEAD];
    if (head->failure) {
        bg_measurement *failed = bg_run_entry(arena, out, part->name);
        failed->error = head->failure;
        failed->output = head->output;
        return;
    }
    BG_EACH(const bg_measurement, each, head->run.measurements) {
        if (!bg_filter_picks(comparison->filters, comparison->suite, each->name))
            continue;
        bg_measurement *kept = bg_run_entry(arena, out, each->name);
        *kept = *each;
        if (!kept->metrics.count && !kept->error)
            kept->error = "it has no figures";
    }
}

/* In stored mode there is no base to list its rows, so the baseline has to. */
static void add_lost_rows(bg_comparison_outcome *outcome, bg_arena *arena,
                          const bg_benchmark_comparison *comparison)
{
    if (!comparison->stored || !comparison->recorded || !outcome->sampled.parts.count ||
        !outcome->sampled.parts.items[0].row)
        return;
    BG_EACH(const bg_measurement, old, comparison->recorded->measurements)
        if (!old->stage_of && !bg_run_find(&outcome->head, old->name) &&
            bg_filter_picks(comparison->filters, comparison->suite, old->name))
            BG_PUSH(arena, &outcome->results, bg_missing_result(comparison->suite, old->name));
}

/* Adds the context and details that `accept --from` needs to record a stored check's result. */
static void annotate(bg_result *result, bg_arena *arena, const bg_run *head, const bg_run *next)
{
    const bg_measurement *measured = bg_run_find(head, result->name);
    if (measured) {
        result->context = measured->context;
        result->details = measured->details;
    }
    if (result->verdict == BG_VERDICT_NEW && !bg_run_find(next, result->name))
        BG_PUSH(arena, &result->notes,
                "no baseline has it, so it is not gated until `benchgate record` is committed");
}

static void conclude(bg_comparison_outcome *out, bg_arena *arena,
                     bg_benchmark_comparison comparison, bg_sampled sampled, bool stopped)
{
    *out = (bg_comparison_outcome){.sampled = sampled, .stopped = stopped};
    BG_EACH(const bg_part, part, sampled.parts) {
        if (comparison.common.policy)
            assess_part(&out->results, arena, &comparison, part);
        collect_head(&out->head, arena, &comparison, part);
    }
    if (!stopped && !comparison.suspects)
        add_lost_rows(out, arena, &comparison);
    if (comparison.stored)
        BG_EACH(bg_result, result, out->results)
            annotate(result, arena, &out->head, comparison.next_recorded);
    bg_add_advice(out, arena, &comparison);
}

/* Replaces whatever was measured with one error for the whole benchmark. */
static bg_sampled replaced_by(bg_sampled sampled, bg_arena *arena, const char *name,
                              bg_sample failed)
{
    sampled.parts = (bg_parts){0};
    BG_PUSH(
        arena, &sampled.parts,
        (bg_part){.name = name, .arms = {{.failure = failed.failure, .output = failed.output}}});
    return sampled;
}

static bool names_metric(const bg_benchmark_comparison *comparison, const char *metric)
{
    const bg_policy *policy = comparison->common.policy, *before = comparison->base_policy.policy;
    return bg_policy_names(policy ? policy : &comparison->arms[BG_HEAD].benchmark->policy,
                           metric) ||
           (before && bg_policy_names(before, metric));
}

int bg_comparison_open(bg_measuring *out, bg_session *session,
                       const bg_benchmark_comparison *comparison, bg_error *err)
{
    const char *name = comparison->arms[BG_HEAD].benchmark->name;
    *out = (bg_measuring){session, comparison, .is_open = true};
    out->request = (bg_sampler_request){
        .arms = comparison->arms,
        .effort = comparison->effort,
        .benchmarks_after = comparison->benchmarks_after,
        .time_kept = comparison->time_kept,
        .pairing = comparison->pairing,
        .drive = comparison->arms[BG_BASE].benchmark
                     ? comparison->drive
                     : comparison->arms[BG_HEAD].benchmark->always_driven,
        .prefix = bg_filter_prefix(session->arena, comparison->filters, comparison->suite, name),
        .earlier = comparison->earlier,
        .gates_instructions = names_metric(comparison, BG_INSTRUCTIONS),
        .skips_counts = comparison->skips_counts,
        .fewest_warm_ups = comparison->fewest_warm_ups,
        .shard = comparison->shard,
        .inspector = comparison->inspector,
        .context = out,
        .wanted = wanted,
        .progress = progress,
        .look = look,
    };
    return bg_sampler_open(&out->sampler, session->arena, &session->host, &out->request, err);
}

int bg_comparison_run(bg_comparison_outcome *out, bg_measuring *measuring, bg_error *err)
{
    bg_session *session = measuring->session;
    *out = (bg_comparison_outcome){0};
    int status = bg_sampler_run(measuring->sampler, err);
    if (status == 0 || bg_host_stopped(&session->host))
        conclude(out, session->arena, *measuring->comparison,
                 bg_sampler_results(measuring->sampler), status < 0);
    if (!measuring->comparison->suspects)
        bg_benchmark_done(session);
    return status;
}

bool bg_comparison_close(bg_comparison_outcome *outcome, bg_measuring *measuring)
{
    if (!measuring->is_open)
        return true;
    measuring->is_open = false;
    bg_arena *arena = measuring->session->arena;
    const bg_benchmark_comparison *comparison = measuring->comparison;
    bg_sampled sampled = outcome->sampled;
    bg_sample teardown = bg_sampler_close(measuring->sampler);
    bool is_replaced =
        teardown.failure && sampled.parts.count && !sampled.parts.items->arms[BG_HEAD].failure;
    if (is_replaced)
        conclude(outcome, arena, *comparison,
                 replaced_by(sampled, arena, comparison->arms[BG_HEAD].benchmark->name, teardown),
                 outcome->stopped);

    /* Only verdicts and percentiles need each operation's time, and files do not keep it. */
    BG_EACH(bg_measurement, each, outcome->head.measurements)
        BG_EACH(bg_metric, metric, each->metrics)
            metric->operations = (bg_numbers){0};
    return !is_replaced;
}

int bg_run_comparison(bg_comparison_outcome *out, bg_session *session,
                      const bg_benchmark_comparison *comparison, bg_error *err)
{
    bg_measuring measuring;
    *out = (bg_comparison_outcome){0};
    int status = bg_comparison_open(&measuring, session, comparison, err);
    if (status == 0)
        status = bg_comparison_run(out, &measuring, err);
    bg_comparison_close(out, &measuring);
    return status;
}

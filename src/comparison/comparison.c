#include "comparison/comparison.h"

#include "comparison/advice.h"
#include "judge/stopping.h"

typedef struct {
    bg_session *session;
    const bg_benchmark_comparison *comparison;
} sampler_context;

/* A row is set against its own part of the baseline, or all the rest would seem to be missing. */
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

/* What the whole benchmark loosens is in the common evidence already. */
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
    assessment.common.design = comparison->stored ? BG_APART
                               : part->in_turns   ? BG_IN_TURNS
                               : part->in_slices  ? BG_IN_SLICES
                                                  : BG_IN_STEP;
    assessment.common.is_row = part->in_slices;
    assessment.common.to_be_confirmed = part->to_be_confirmed;
    assessment.common.confirming = part->confirming;
    assessment.common.comparisons *= part->siblings;
    assessment.common.cut_short = part->cut_short;
    assessment.common.seconds = part->seconds;

    size_t first = out->count;
    bg_certainties certainties = bg_assess(out, arena, &assessment);
    for (size_t i = first; i < out->count; i++) {
        bg_add_caveats(&out->items[i], arena, comparison, part);
        out->items[i].row = part->row;
    }
    return certainties;
}

static bg_certainties look(void *context, bg_arena *scratch, const bg_part *part)
{
    const bg_benchmark_comparison *comparison = ((const sampler_context *)context)->comparison;
    bg_certainties certainties = {0};
    bg_results provisional = {0};
    if (comparison->common.policy)
        certainties = assess_part(&provisional, scratch, comparison, part);
    if (comparison->arms[BG_BASE].benchmark && !comparison->common.policy)
        certainties.timed = BG_PASSING; /* with nothing to decide, all the effort is wanted */
    if (comparison->arms[BG_BASE].benchmark)
        return certainties;

    /* Measured alone, its values are all there is, so they must be precise in themselves. */
    BG_EACH(const bg_measurement, each, part->arms[BG_HEAD].run.measurements)
        if (certainties.timed == BG_SETTLED && !each->stage_of &&
            bg_filter_picks(comparison->filters, comparison->suite, each->name))
            certainties.timed = bg_precision(scratch, each, part->seconds);
    return certainties;
}

static bool wanted(void *context, const char *row, bool may_have_stages)
{
    const bg_benchmark_comparison *comparison = ((const sampler_context *)context)->comparison;
    return may_have_stages ? bg_filter_reaches(comparison->filters, comparison->suite, row)
                           : bg_filter_picks(comparison->filters, comparison->suite, row);
}

static void progress(void *context, bg_sampler_progress now)
{
    const sampler_context *self = context;
    const char *suite = self->comparison->suite;
    bg_expect(self->session, now.time_left, self->comparison->benchmarks_after);
    if (!now.round)
        bg_progress(self->session, "%s: %s, warming up", suite, now.name);
    else if (now.rows)
        bg_progress(self->session, "%s: %s, round %zu, %zu of %zu rows undecided", suite, now.name,
                    now.round, now.undecided, now.rows);
    else
        bg_progress(self->session, "%s: %s, round %zu", suite, now.name, now.round);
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

/* Of a harness that this shard had to run whole. */
static void keep_own_rows(bg_results *results, const bg_benchmark_comparison *comparison,
                          bg_strings own)
{
    size_t kept = 0;
    BG_EACH(const bg_result, result, *results)
        if (bg_strings_have(own, result->name) ||
            bg_equal(result->name, comparison->arms[BG_HEAD].benchmark->name) ||
            (result->verdict == BG_VERDICT_MISSING && comparison->shard.is_owner))
            results->items[kept++] = *result;
    results->count = kept;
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
    if (sampled.own_rows.count)
        keep_own_rows(&out->results, &comparison, sampled.own_rows);
    if (!stopped)
        add_lost_rows(out, arena, &comparison);
    bg_add_advice(out, arena, &comparison);
}

/* One error for the whole benchmark, in place of whatever was measured. */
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

int bg_run_comparison(bg_comparison_outcome *out, bg_session *session,
                      const bg_benchmark_comparison *comparison, bg_error *err)
{
    bg_arena *arena = session->arena;
    const char *name = comparison->arms[BG_HEAD].benchmark->name;
    bg_sampler_request request = {
        .arms = comparison->arms,
        .effort = comparison->effort,
        .benchmarks_after = comparison->benchmarks_after,
        .pairing = comparison->pairing,
        .drive = comparison->drive && comparison->arms[BG_BASE].benchmark,
        .prefix = bg_filter_prefix(arena, comparison->filters, comparison->suite, name),
        .gates_rss = names_metric(comparison, "peak_rss"),
        .gates_instructions = names_metric(comparison, BG_INSTRUCTIONS),
        .shard = comparison->shard,
        .inspector = comparison->inspector,
        .context = &(sampler_context){session, comparison},
        .wanted = wanted,
        .progress = progress,
        .look = look,
    };
    *out = (bg_comparison_outcome){0};
    bg_sampler *sampler;
    int status = bg_sampler_open(&sampler, arena, &session->host, &request, err);
    bool opened = status == 0;
    if (status == 0)
        status = bg_sampler_run(sampler, err);
    bg_sampled sampled = bg_sampler_results(sampler);
    bool has_results = opened && (status == 0 || bg_host_stopped(&session->host));
    bg_benchmark_done(session);
    if (has_results)
        conclude(out, arena, *comparison, sampled, status < 0);
    if (status == 0 && comparison->examine)
        comparison->examine(comparison->examiner, sampler, out);
    bg_sample teardown = bg_sampler_close(sampler);
    if (!has_results)
        return -1;
    if (teardown.failure && !(sampled.parts.count && sampled.parts.items->arms[BG_HEAD].failure))
        conclude(out, arena, *comparison, replaced_by(sampled, arena, name, teardown), status < 0);

    /* Verdicts and percentiles have had their use of these, and files do not keep them. */
    BG_EACH(bg_measurement, each, out->head.measurements)
        BG_EACH(bg_metric, metric, each->metrics)
            metric->operations = (bg_numbers){0};
    return status;
}

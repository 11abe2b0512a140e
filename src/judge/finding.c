/* Chooses the tests that a metric takes, and holds the first of them: whether it has changed. */
#include "judge/finding.h"

#include <math.h>
#include <stdlib.h>

#include "core/stats/stats.h"
#include "core/util/units.h"
#include "judge/budget.h"
#include "judge/judgement.h"
#include "judge/stopping.h"

/*
 * A result passes once it is surely under this multiple of its threshold (+12% by default). A line
 * at the threshold itself would keep a true +9% undecided for a very long time.
 */
static const double PASSING_LINE = 1.2;
/* RSS that seems to have grown by less than this share of its threshold holds up no verdict. */
static const double HARMLESS_GROWTH = 0.5;

/* Code is seldom made this many times faster, but a benchmark that stops working is. */
static const double TOO_FAST = 100;
/* A metric that is not gated is mentioned only once it is well beyond any default threshold. */
static const double WORTH_A_MENTION = 0.25;
/* Fewer bytes than a heap's smallest block are a rare allocation, spread over the iterations. */
static const double UNDER_ONE_BLOCK = 15;
/* The work is computed from two rounded figures, so a smaller change in it may be none. */
static const double OTHER_WORK = 0.05;

/*
 * The lower bound that may blame a change is far more cautious than the upper one. Where there is
 * nothing to blame, both are shown at the upper one's risk.
 */
static bg_ratio interval_to_show(const bg_judgement *j, const bg_estimate *estimate)
{
    bg_ratio shown = estimate->cost;
    if (!bg_is_above(shown.ratio, fmin(j->rule.warn, j->rule.threshold)))
        shown.low = fmax(shown.low, estimate->symmetric_low);
    shown.low = fmax(shown.low, fmin(0, shown.ratio));

    if (!estimate->is_ratio)
        shown.ratio = NAN;
    if (!estimate->is_ratio || estimate->runs == 1 || estimate->method == BG_METHOD_SINGLE ||
        !isfinite(shown.high))
        shown.low = shown.high = NAN;
    return shown;
}

static bool may_be_over(const bg_judgement *j)
{
    bg_rule line = j->rule;
    bg_ratio cost = j->change.cost;
    if (j->change.method != BG_METHOD_PAIRED || bg_crosses(&line, &j->change, cost.ratio))
        return bg_crosses(&line, &j->change, cost.high);
    /* A garbage collector scatters RSS so widely that its interval would hold up every row. */
    line.threshold = HARMLESS_GROWTH * j->rule.threshold;
    if (bg_metric_kind_of(j->head->name).coarse && !bg_crosses(&line, &j->change, cost.ratio))
        return false;
    line.threshold = PASSING_LINE * j->rule.threshold;
    return bg_crosses(&line, &j->change, cost.high);
}

/* Says whether a result that cannot fail is also plainly slower, faster or unchanged. */
static bg_certainty certainty_of_pass(const bg_judgement *j)
{
    bg_ratio cost = j->change.cost;
    bool is_near_one = !bg_is_above(cost.ratio, j->rule.warn) &&
                       !bg_is_above(1 - j->rule.improvement, cost.ratio - 1);
    if (isnan(j->rule.warn) || j->rule.exact)
        return BG_SETTLED;
    if (is_near_one)
        return j->change.symmetric_low >= 1 - PASSING_LINE * j->rule.threshold ? BG_SETTLED
                                                                               : BG_PASSING;
    /* Two or three rounds that agree on some change may only have had the same luck. */
    if (j->change.runs < BG_FEWEST_ROUNDS)
        return BG_OPEN;
    return j->finding.verdict == BG_VERDICT_UNCHANGED ? BG_PASSING : BG_SETTLED;
}

/* Finds head's metric in another measurement, if it has the same unit and direction there. */
static const bg_metric *counterpart(const bg_measurement *measurement, const bg_metric *head)
{
    const bg_metric *metric = bg_metric_find(measurement, head->name);
    bool alike = metric && isfinite(metric->value) && bg_equal(metric->unit, head->unit) &&
                 metric->higher_is_better == head->higher_is_better;
    return alike ? metric : NULL;
}

/* A harness runs a faster row more often, and each iteration may add to a cost. */
static bool follows_from_speed(const bg_judgement *j)
{
    /* A load test's median latency does not tell how many requests it sent. */
    const bg_metric *now = bg_metric_find(j->evidence->head, BG_REQUESTS_PER_SECOND);
    now = now ? now : bg_main_metric(j->evidence->head);
    const bg_metric *before = now ? counterpart(j->evidence->base, now) : NULL;
    if (!j->head->varies_with_iterations || !before || now == j->head)
        return false;
    double speed_up = bg_equal(now->unit, "ns")       ? before->value / now->value
                      : bg_ends_with(now->unit, "/s") ? now->value / before->value
                                                      : 1;
    return isfinite(speed_up) && speed_up > 1 &&
           !bg_crosses(&j->rule, &j->change, j->change.cost.ratio / speed_up);
}

static void judge_change(bg_judgement *j)
{
    const bg_rule *rule = &j->rule;
    const bg_estimate *change = &j->change;
    bg_ratio cost = change->cost;

    if (bg_is_over(&j->rule, change)) {
        bool is_excused = follows_from_speed(j);
        bg_propose_failure(j, BG_VERDICT_REGRESSED, rule->advisory || is_excused,
                           is_excused ? "the row is faster, so the harness may have run it more "
                                        "often, which would explain this growth"
                                      : NULL);
        bg_need_samples(j, bg_certainty_of_failure(j, change));
        return;
    }
    if (may_be_over(j)) {
        bg_propose_verdict(j, BG_VERDICT_INCONCLUSIVE, false,
                           change->method == BG_METHOD_PAIRED || j->evidence->cut_short
                               ? NULL
                               : "the samples are too few or too scattered to tell; take more");
        bg_need_samples(j, bg_crosses(rule, change, cost.ratio) ? bg_certainty_of_suspect(j)
                                                                : BG_OPEN);
        return;
    }
    /* A rare cost may not have come up yet, so a failure takes as long to clear as to find. */
    if (change->runs < j->evidence->rounds_to_fail && change->runs < BG_USUAL_ROUNDS &&
        j->head == bg_main_metric(j->evidence->head))
        bg_need_samples(j, BG_OPEN);
    /* A change that is under the floor is too small to be called slower or improved. */
    if (!isnan(rule->warn) && fabs(cost.ratio - 1) * change->scale < rule->floor)
        return;
    if (bg_is_above(cost.ratio, rule->warn) && bg_is_above(cost.low, 0))
        bg_propose_verdict(j, BG_VERDICT_SLOWER, false, NULL);
    else if (bg_is_above(1 - rule->improvement, cost.ratio - 1) && cost.high < 1)
        bg_propose_verdict(j, BG_VERDICT_IMPROVED, false, NULL);
    bg_need_samples(j, certainty_of_pass(j));
}

/*
 * A cost that only some calls or some runs pay leaves the median alone. Returns whether the mean
 * fails, which then stands for the change.
 */
static bool judge_mean(bg_judgement *j)
{
    if (j->rule.exact || bg_metric_kind_of(j->head->name).coarse || !j->change.is_ratio ||
        bg_is_over(&j->rule, &j->change))
        return false;
    bg_estimate mean =
        bg_estimate_mean_cost(j->scratch, j->base, j->head, j->evidence->paired, j->risks);
    if (!bg_crosses(&j->rule, &mean, mean.cost.ratio) ||
        (bg_crosses(&j->rule, &j->change, j->change.cost.ratio) && !bg_is_over(&j->rule, &mean)))
        return false;
    /* A mean that still rests on one slow run after so many rounds is the machine's doing. */
    if (mean.runs >= BG_USUAL_ROUNDS && mean.method == BG_METHOD_PAIRED &&
        !bg_is_above(mean.without_worst, j->rule.threshold / 2))
        return false;

    const char *reason = bg_format(
        j->arena, "some of its calls or runs are slower: the mean is %s, and the median %s",
        bg_show_change(mean.cost.ratio).text, bg_show_change(j->change.cost.ratio).text);
    /* Without pairs no further round can settle it, so its whole interval must be over the line. */
    bool can_go_on = mean.method == BG_METHOD_PAIRED;
    if (!bg_is_over(&j->rule, &mean) ||
        (!can_go_on && !bg_crosses(&j->rule, &mean, mean.cost.low))) {
        bg_need_samples(j, bg_certainty_of_undecided(j, &mean));
        if (can_go_on || bg_is_over(&j->rule, &mean))
            bg_propose_verdict(j, BG_VERDICT_INCONCLUSIVE, false, reason);
        return false;
    }
    j->change = mean;
    j->finding.change = interval_to_show(j, &mean);
    bg_propose_failure(j, BG_VERDICT_REGRESSED, j->rule.advisory, reason);
    bg_need_samples(j, bg_certainty_of_failure(j, &mean));
    return true;
}

/* A stage under 1% of its pipeline is mostly noise, and the pipeline's total gates it anyway. */
static void judge_minor_stage(bg_judgement *j)
{
    if (bg_is_over(&j->rule, &j->change) && bg_certainty_of_failure(j, &j->change) == BG_SETTLED)
        bg_propose_verdict(j, BG_VERDICT_SLOWER, false, NULL);
    else if (j->change.cost.high < 1 - j->rule.improvement)
        bg_propose_verdict(j, BG_VERDICT_IMPROVED, false, NULL);
}

/* An incidental metric says little about the result, so it only warns and never asks for rounds. */
static void judge_incidental(bg_judgement *j)
{
    if (bg_is_over(&j->rule, &j->change))
        bg_propose_failure(j, BG_VERDICT_REGRESSED, true, NULL);
}

static bool has_stopped_working(const bg_judgement *j)
{
    double head = j->head->value, base = j->base->value;
    if (bg_equal(j->head->unit, "ns"))
        return base > 0 && head * TOO_FAST <= base;
    return j->head->higher_is_better && bg_ends_with(j->head->unit, "/s") && base > 0 &&
           head >= base * TOO_FAST;
}

/* Points out growth in a metric that is not gated, unless a longer time explains it. */
static void mention_growth(bg_judgement *j)
{
    bg_metric_kind kind = bg_metric_kind_of(j->head->name);
    const bg_metric *time = bg_metric_find(j->evidence->head, BG_TIME);
    const bg_metric *before = bg_metric_find(j->evidence->base, BG_TIME);
    double explained = time && before && !kind.exact ? fmax(1, time->value / before->value) : 1;
    double floor = kind.group == BG_GROUP_LEAK        ? j->evidence->policy->leak
                   : bg_equal(j->head->unit, "bytes") ? UNDER_ONE_BLOCK
                                                      : 0;
    bg_rule line = {.threshold = WORTH_A_MENTION, .floor = fmax(floor, j->rule.floor)};
    if (!kind.derived && !j->head->redundant && !j->evidence->minor &&
        bg_crosses(&line, &j->change, j->change.cost.low / explained))
        j->finding.reason =
            "a metric that is not gated grew worse; `thresholds.metrics` can gate it";
}

/* Returns head's declared work in one iteration over the reference's, or 1 if it is the same. */
static double work_ratio(const bg_measurement *reference, const bg_measurement *head)
{
    const bg_property *before = bg_property_find(reference->details, BG_WORK);
    const bg_property *now = bg_property_find(head->details, BG_WORK);
    double ratio = before && now ? strtod(now->value, NULL) / strtod(before->value, NULL) : 1;
    return isfinite(ratio) && ratio > 0 && fabs(ratio - 1) > OTHER_WORK ? ratio : 1;
}

/* More work may cost that much more. It always warns, since the benchmark's word is all we have. */
static void allow_for_work(bg_judgement *j)
{
    double work = work_ratio(j->evidence->base, j->evidence->head);
    if (work == 1 || j->head->higher_is_better)
        return;
    j->rule.threshold = (1 + j->rule.threshold) * fmax(1, work) - 1;
    j->rule.warn = (1 + j->rule.warn) * fmax(1, work) - 1;
    const char *reason = bg_format(
        j->arena, "each iteration declares %s work (%s); for the same work, the cost is %s",
        work > 1 ? "more" : "less", bg_show_change(work).text,
        bg_show_change(j->change.cost.ratio / work).text);
    bg_propose_verdict(j, BG_VERDICT_CHANGED, false, reason);
}

/* What looks like a gain may be a loss, where the direction is only assumed. */
static void doubt_direction(bg_judgement *j)
{
    const char *reason = bg_format(
        j->arena,
        "nothing says which way %s is better, so %s is assumed; set `better` in `results`",
        j->head->name, j->head->higher_is_better ? "higher" : "lower");
    bg_ratio cost = j->change.cost;
    if (j->finding.verdict == BG_VERDICT_IMPROVED)
        j->finding.verdict = BG_VERDICT_UNCHANGED;
    if (cost.ratio * (1 + j->rule.threshold) < 1 && cost.high < 1)
        bg_propose_verdict(j, BG_VERDICT_INCONCLUSIVE, false, reason);
    else if (j->finding.verdict == BG_VERDICT_REGRESSED && !j->finding.reason)
        j->finding.reason = reason;
}

static void judge_gated(bg_judgement *j, bool has_drift)
{
    if (j->head->incidental && j->base->incidental) {
        judge_incidental(j);
    } else if (has_stopped_working(j)) {
        bg_propose_verdict(
            j, BG_VERDICT_CHANGED, false,
            "it takes next to no time now; check that the benchmark still does its work");
    } else if (j->evidence->minor) {
        judge_minor_stage(j);
    } else {
        allow_for_work(j);
        const char *other_work = j->finding.reason;
        if (!judge_mean(j))
            judge_change(j);
        j->finding.reason = j->finding.reason ? j->finding.reason : other_work;
        if (j->head->direction_is_assumed)
            doubt_direction(j);
        if (bg_metric_kind_of(j->head->name).is_main && j->head->value == 0 && j->base->value == 0)
            bg_propose_verdict(j, BG_VERDICT_UNCHANGED, false,
                               "it takes no time on either side, so give the benchmark more work");
        if (has_drift && work_ratio(j->evidence->baseline_arm, j->evidence->base) == 1)
            bg_judge_drift(j);
    }
}

static void withhold_verdict(bg_judgement *j, const char *reason)
{
    j->finding.verdict = BG_VERDICT_INCONCLUSIVE;
    j->finding.status = BG_STATUS_WARN;
    j->finding.reason = reason;
}

/* Runs that lack a metric may be the very ones in which it would have been bad. */
static void account_for_gaps(bg_judgement *j)
{
    const bg_metric *patchy = j->head->gaps ? j->head : j->base;
    if (!patchy || !patchy->gaps || patchy->incidental)
        return;
    j->certainty = BG_SETTLED;
    if (j->finding.status == BG_STATUS_FAIL && j->change.method == BG_METHOD_UNPAIRED)
        return;
    withhold_verdict(
        j, bg_format(j->arena, "only %zu of %s %zu runs reported it; make every run report it",
                     patchy->samples.count, patchy == j->head ? "head's" : "the base's",
                     patchy->samples.count + patchy->gaps));
}

static bg_estimate estimate_against(bg_ratio *shown, const bg_judgement *j,
                                    const bg_metric *reference)
{
    bg_estimate estimate =
        bg_estimate_cost(j->scratch, reference, j->head, j->evidence->paired, j->risks);
    if (j->rule.exact && estimate.runs == 1) /* One count is taken to have no noise. */
        estimate.cost.low = estimate.cost.high = estimate.cost.ratio;
    *shown = interval_to_show(j, &estimate);
    return estimate;
}

static void judge(bg_judgement *j)
{
    const bg_evidence *evidence = j->evidence;
    const bg_metric *baseline_arm = counterpart(evidence->baseline_arm, j->head);
    if (j->base)
        j->change = estimate_against(&j->finding.change, j, j->base);
    else
        j->finding.verdict = BG_VERDICT_NEW;
    if (baseline_arm && j->base)
        j->drift = estimate_against(&j->finding.drift, j, baseline_arm);

    if (j->rule.leak)
        bg_judge_leak(j);
    else if (j->base && j->finding.gated)
        judge_gated(j, baseline_arm);
    else if (j->base)
        mention_growth(j);
    BG_EACH(const bg_limit, budget, evidence->policy->budgets)
        if (bg_budgets_apply(evidence) && bg_equal(bg_budget_metric(budget), j->head->name))
            bg_judge_budget(j, budget);
    if (j->finding.gated)
        account_for_gaps(j);

    if (!j->base && bg_metric_find(evidence->base, j->head->name))
        bg_propose_verdict(j, BG_VERDICT_CHANGED, false,
                           "its unit or direction changed, so it was not compared");
    if (j->rule.gated_only_by_base)
        bg_propose_verdict(
            j, BG_VERDICT_CHANGED, false,
            "as head reports it, later changes will not be gated on it; put it first, or "
            "name it in `thresholds.metrics`");
    if (evidence->changed)
        bg_propose_verdict(j, BG_VERDICT_CHANGED, false, NULL);
}

static bool has_too_few_samples(const bg_judgement *j)
{
    return j->finding.gated && j->base && !j->head->incidental &&
           (j->certainty == BG_PREMATURE ||
            (!j->rule.exact && j->certainty != BG_SETTLED && j->change.runs < BG_FEWEST_ROUNDS));
}

/* Where each arm is one process, the total RSS only repeats the peak RSS. */
static bool repeats_peak(const bg_judgement *j)
{
    /* The kernel counts resident pages in batches, so two readings of one peak can differ. */
    const double step = BG_MEBIBYTE / 2;
    const char *peak = bg_metric_kind_of(j->head->name).sum_of;
    if (!peak || !j->base || bg_limit_find(j->evidence->policy->metrics, j->head->name))
        return false;
    const bg_metric *head = bg_metric_find(j->evidence->head, peak);
    const bg_metric *base = bg_metric_find(j->evidence->base, peak);
    return head && base && fabs(j->head->value - head->value) <= step &&
           fabs(j->base->value - base->value) <= step;
}

bg_finding bg_judge_metric(bg_certainties *certainties, bg_arena *arena,
                           const bg_evidence *evidence, const bg_metric *head)
{
    bg_judgement j = {
        .arena = arena,
        .scratch = bg_arena_child(arena),
        .evidence = evidence,
        .head = head,
        .base = counterpart(evidence->base, head),
        .rule = bg_rule_across(evidence->policy, evidence->base, evidence->head, head),
        .blaming_risk = bg_blaming_risk(evidence->comparisons, evidence->must_fail_twice),
        .finding = bg_finding_blank(head->name, head->unit, head->higher_is_better),
    };
    /* Numbers that were not measured side by side get one look, at the customary risk. */
    j.risks =
        evidence->paired ? bg_risks_of_look(j.blaming_risk, head->samples.count) : BG_95_PERCENT;
    bg_finding *finding = &j.finding;
    finding->gated = bg_rule_gates(&j.rule) && !repeats_peak(&j);
    finding->advisory = j.rule.advisory;
    judge(&j);
    if (evidence->cut_short && has_too_few_samples(&j))
        withhold_verdict(&j, NULL);

    if (finding->verdict == BG_VERDICT_IMPROVED && evidence->base_has_moved_on) {
        finding->verdict = BG_VERDICT_UNCHANGED;
        finding->reason =
            "it beats the baseline, but that gain may be the base's, and could hide a "
            "loss; run `benchgate record` on the base, and commit it";
    }

    const bg_metric *recorded = counterpart(evidence->recorded, head);
    finding->head = j.base ? j.change.head : head->value;
    finding->base = j.base ? j.change.base : NAN;
    finding->recorded = recorded ? recorded->value : NAN;
    finding->method = j.change.method;
    finding->runs = bg_metric_has_processes(head) ? head->process_ends.count
                    : head->samples.count         ? head->samples.count
                                                  : 1;
    finding->percentiles = head->percentiles;
    if (finding->gated) {
        finding->threshold = j.rule.threshold;
        finding->warn = j.rule.warn;
        finding->improvement = j.rule.improvement;
        finding->head_samples = bg_thinned(arena, head->samples);
        finding->base_samples = bg_thinned(arena, j.base ? j.base->samples : (bg_numbers){0});
        bg_certainty *certainty = j.rule.exact ? &certainties->counted : &certainties->timed;
        *certainty = j.certainty > *certainty ? j.certainty : *certainty;
        certainties->fails |= finding->status == BG_STATUS_FAIL && j.certainty == BG_SETTLED;
    }
    bg_arena_free(j.scratch);
    return j.finding;
}

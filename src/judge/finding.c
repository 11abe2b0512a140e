/*
 * Each question asked of a metric (has it changed, drifted, leaked, left its budget?) proposes a
 * verdict, and the one that comes first in bg_verdict stands. Margins are shares of the threshold;
 * the comments give them for the default of 10%.
 */
#include "judge/finding.h"

#include <math.h>

#include "judge/budget.h"
#include "judge/rule.h"
#include "judge/stats.h"
#include "util/units.h"

typedef struct {
    bg_arena *arena, *scratch;
    const bg_case *evidence;
    const bg_metric *head, *base;
    bg_rule rule;
    double risk;
    bg_estimate change, drift;
    bg_finding finding;
    bg_certainty certainty;
} hearing;

static void propose(hearing *h, bg_verdict verdict, bool advisory, const char *reason)
{
    bg_status status = bg_verdict_status(verdict);
    if (advisory && status == BG_STATUS_FAIL)
        status = BG_STATUS_WARN;
    bg_finding *finding = &h->finding;
    if (status > finding->status || (status == finding->status && verdict < finding->verdict)) {
        finding->verdict = verdict;
        finding->status = status;
        finding->reason = reason;
    } else if (verdict == finding->verdict && !finding->reason) {
        finding->reason = reason;
    }
}

static void need(hearing *h, bg_certainty certainty)
{
    if (certainty > h->certainty)
        h->certainty = certainty;
}

/* Nothing is proved until a run of like signs would be too long to be chance. */
static bg_certainty suspicion(const hearing *h)
{
    return exp2(-(double)h->head->samples.count) > h->risk ? BG_PREMATURE : BG_SUSPECT;
}

static bool is_covered(const hearing *h, const bg_allowance *allowance, bg_verdict verdict)
{
    double threshold = fmax(h->rule.threshold, 0);
    bool by_drift = verdict == BG_VERDICT_DRIFTED && !isnan(allowance->drift);
    const bg_estimate *estimate = by_drift ? &h->drift : &h->change;
    double bound = by_drift ? allowance->drift : allowance->ratio;
    if (estimate->is_ratio && !isnan(bound))
        return !bg_is_above(estimate->cost.ratio / bound, threshold) || estimate->cost.low <= bound;

    double excess = (h->head->value - allowance->value) * (h->head->higher_is_better ? -1 : 1);
    return excess <= fmax(fabs(allowance->value) * threshold, h->rule.floor);
}

/* Proposes a failure, or `accepted` where the change has accepted this much. */
static void blame(hearing *h, bg_verdict verdict, bool advisory, const char *reason)
{
    BG_EACH(const bg_acceptance, acceptance, h->evidence->acceptances) {
        BG_EACH(const bg_allowance, allowance, acceptance->allowances) {
            if (!bg_equal(allowance->benchmark, h->evidence->head->name) ||
                !bg_equal(allowance->metric, h->head->name))
                continue;
            if (is_covered(h, allowance, verdict)) {
                propose(h, BG_VERDICT_ACCEPTED, false, acceptance->reason);
                return;
            }
            reason = reason ? reason : "more than this change accepted";
        }
    }
    propose(h, verdict, advisory, reason);
}

/* Too few rounds for an interval, perhaps, but every one of them far over the line. */
static bool is_overwhelming(const hearing *h, const bg_estimate *estimate)
{
    return estimate->runs >= 5 && bg_crosses(&h->rule, estimate, estimate->least / 1.2) &&
           bg_crosses(&h->rule, estimate, estimate->cost.ratio / 1.5);
}

static bool is_over(const hearing *h, const bg_estimate *estimate)
{
    return bg_crosses(&h->rule, estimate, estimate->cost.ratio) &&
           bg_is_above(estimate->cost.low, 0);
}

/* Of an estimate that is over the line. It is firm once its interval clears +7%. */
static bg_certainty certainty_of_failure(const hearing *h, const bg_estimate *estimate)
{
    bg_ratio cost = estimate->cost;
    bool firm = bg_is_above(cost.low, 0.7 * h->rule.threshold);
    bool exact = h->rule.counted && estimate->runs >= 3 && cost.high - cost.low < 1e-6 * cost.ratio;
    if (firm && (estimate->sturdy || exact))
        return BG_SETTLED;
    /* Bursts of noise can fake five such rounds, so more are taken where there is time. */
    if (is_overwhelming(h, estimate))
        return estimate->runs >= 10 ? BG_SETTLED : BG_OPEN;
    return suspicion(h);
}

/* Clearly worse than the base, by more than the 2% that two copies of one program can differ. */
static bool is_worse(const hearing *h)
{
    double threshold = bg_rule_gates(&h->rule) ? h->rule.threshold : h->evidence->policy->time;
    return bg_is_above(h->change.cost.ratio, 0.2 * threshold) &&
           bg_is_above(h->change.cost.low, 0.05 * threshold) &&
           (h->change.cost.ratio - 1) * h->change.scale > 0.25 * h->rule.floor;
}

/* An interval narrows with the square root of the time spent on it. */
static const char *what_would_settle(const hearing *h)
{
    bg_ratio cost = h->change.cost;
    double line = 1 + h->rule.threshold, spent = h->evidence->seconds * BG_SECOND;
    if (h->change.method != BG_METHOD_PAIRED || spent <= 0)
        return "the samples are too few or too scattered to tell; take more";
    if (h->change.runs < 3)
        return "too few rounds to tell; allow at least five";

    double narrowing = cost.ratio > line ? (cost.ratio - cost.low) / (cost.ratio - 1)
                                         : (cost.high - cost.ratio) / (line - cost.ratio);
    double needed = spent * fmax(1.5, narrowing * narrowing);
    if (!(needed < 100 * spent))
        return "too near the line to tell; even 100 times as long would not settle it";
    return bg_format(h->arena, "about %s more would settle it (--max-time %.0fs)",
                     bg_show(needed - spent, "ns").text, ceil(needed / BG_SECOND));
}

/* With a regression ruled out: is it also plain whether this is slower, faster or neither? */
static bool is_plain(const hearing *h)
{
    bg_ratio cost = h->change.cost;
    double threshold = h->rule.threshold, warn = h->rule.warn, gain = h->rule.improvement;
    bool near_one = cost.ratio < 1 + 0.6 * fmin(warn, threshold) && cost.ratio > 1 - 0.6 * gain &&
                    h->change.best_case > 1 - 2.5 * gain;
    bool between_lines = cost.high <= 1 + warn && h->change.best_case >= 1 - gain;
    bool faster = cost.ratio < 1 - gain && cost.high < 1 - 0.4 * gain;
    bool narrow = cost.high - cost.low < 0.5 * threshold;
    return isnan(warn) || near_one || between_lines || faster || narrow || cost.low > 1 + warn;
}

static void hear_change(hearing *h)
{
    const bg_rule *rule = &h->rule;
    const bg_estimate *change = &h->change;
    bg_ratio cost = change->cost;

    if (is_over(h, change)) {
        blame(h, BG_VERDICT_REGRESSED, rule->advisory, NULL);
        need(h, certainty_of_failure(h, change));
        return;
    }
    if (bg_crosses(rule, change, cost.high)) {
        propose(h, BG_VERDICT_INCONCLUSIVE, false, what_would_settle(h));
        need(h, bg_crosses(rule, change, cost.ratio) ? suspicion(h) : BG_OPEN);
        return;
    }
    if (bg_is_above(cost.ratio, rule->warn) && bg_is_above(cost.low, 0))
        propose(h, BG_VERDICT_SLOWER, false, NULL);
    else if (bg_is_above(1 - rule->improvement, cost.ratio - 1) && cost.high < 1)
        propose(h, BG_VERDICT_IMPROVED, false, NULL);
    need(h, is_plain(h) ? BG_SETTLED : BG_OPEN);
}

/* A sliver of a pipeline is mostly noise, and whatever it does is bounded by the total. */
static void hear_minor_stage(hearing *h)
{
    if (is_over(h, &h->change) && certainty_of_failure(h, &h->change) == BG_SETTLED)
        propose(h, BG_VERDICT_SLOWER, false, NULL);
    else if (h->change.cost.high < 1 - h->rule.improvement)
        propose(h, BG_VERDICT_IMPROVED, false, NULL);
}

static void hear_drift(hearing *h)
{
    const bg_estimate *drift = &h->drift;
    double threshold = h->rule.threshold;
    const char *amount = drift->is_ratio
                             ? bg_copy(h->scratch, bg_show_change(drift->cost.ratio).text)
                             : "up from nothing";

    if (is_over(h, drift) && is_worse(h)) {
        blame(h, BG_VERDICT_DRIFTED, h->rule.advisory,
              bg_format(h->arena, "%s since the baseline commit, and this change adds to it",
                        amount));
        need(h, certainty_of_failure(h, drift));
        return;
    }
    if (is_over(h, drift))
        propose(h, BG_VERDICT_INHERITED, false,
                bg_format(h->arena,
                          "%s since the baseline commit, which the base had already; "
                          "`benchgate bisect` finds where",
                          amount));
    else if (h->evidence->rerecorded && bg_is_above(drift->cost.ratio, h->rule.warn) &&
             bg_is_above(drift->cost.low, 0))
        propose(h, BG_VERDICT_CHANGED, false,
                bg_format(h->arena, "the new baseline absorbs a drift of %s", amount));

    bool may_be_over = bg_crosses(&h->rule, drift, drift->cost.high);
    bool may_be_worse = bg_is_above(h->change.cost.high, 0.35 * threshold) &&
                        (bg_is_above(h->change.cost.ratio, 0.1 * threshold) ||
                         bg_crosses(&h->rule, drift, drift->cost.ratio));
    need(h, may_be_over && may_be_worse ? BG_OPEN : BG_SETTLED);
}

/* Bytes kept per operation, which unlike their total does not depend on how many were run. */
static double leak_rate(const bg_measurement *measurement)
{
    const bg_metric *taken = bg_metric_find(measurement, "allocated_bytes");
    const bg_metric *returned = bg_metric_find(measurement, "deallocated_bytes");
    return taken && returned ? taken->value - returned->value : NAN;
}

static void hear_leak(hearing *h)
{
    const bg_case *evidence = h->evidence;
    if (h->head->value <= h->rule.floor)
        return;
    const char *reason = bg_format(h->arena, "leaks: the heap grew by %s across iterations",
                                   bg_show(h->head->value, "bytes").text);
    double growth = h->base ? leak_rate(evidence->head) / leak_rate(evidence->base) : INFINITY;
    /* How far a heap gets to grow depends on the clock, so in the base any growth counts. */
    if (h->base && h->base->value > 0 && !bg_is_above(growth, evidence->policy->memory)) {
        propose(h, BG_VERDICT_INHERITED, false, bg_format(h->arena, "%s, as the base's", reason));
    } else {
        blame(h, BG_VERDICT_REGRESSED, h->rule.advisory, reason);
        need(h, h->head->samples.count < 3 ? BG_PREMATURE : BG_SETTLED);
    }
}

static void hear_budget(hearing *h, const bg_limit *budget)
{
    bg_budget_check check = bg_check_budget(h->scratch, budget, h->base, h->head, h->risk);
    h->finding.gated = true;
    if (!check.over) {
        need(h, check.too_few ? BG_OPEN : BG_SETTLED);
        return;
    }

    const char *reason = bg_format(h->arena, "%s is %s, %s its budget of %s", budget->name,
                                   bg_show(check.observed, h->head->unit).text,
                                   h->head->higher_is_better ? "under" : "over",
                                   bg_show(budget->value, h->head->unit).text);
    if (check.clearly && (!h->base || check.more_often || is_worse(h))) {
        blame(h, BG_VERDICT_REGRESSED,
              h->rule.advisory || bg_is_advisory(h->evidence->policy, "budget"), reason);
    } else if (check.clearly && check.base_over) {
        propose(h, BG_VERDICT_INHERITED, false, bg_format(h->arena, "%s, as is the base", reason));
    } else {
        propose(h, BG_VERDICT_INCONCLUSIVE, false,
                bg_format(h->arena, "%s, but noise could explain that; raise max_time", reason));
        need(h, suspicion(h));
    }
}

/* The same metric in another measurement, if it is measured in the same way there. */
static const bg_metric *counterpart(const bg_measurement *measurement, const bg_metric *head)
{
    const bg_metric *metric = bg_metric_find(measurement, head->name);
    bool alike = metric && isfinite(metric->value) && bg_equal(metric->unit, head->unit) &&
                 metric->higher_is_better == head->higher_is_better;
    return alike ? metric : NULL;
}

static bg_estimate estimate_against(bg_ratio *shown, const hearing *h, const bg_metric *reference)
{
    bg_estimate estimate =
        bg_estimate_cost(h->scratch, reference, h->head, h->evidence->paired, h->risk);
    if (h->rule.counted && estimate.runs == 1) /* a count has no noise, until shown otherwise */
        estimate.cost.low = estimate.cost.high = estimate.cost.ratio;
    if (!estimate.sturdy && is_overwhelming(h, &estimate))
        estimate.cost.low =
            fmax(estimate.cost.low, fmin(estimate.least, 1.2 * (1 + h->rule.threshold)));

    if (estimate.is_ratio)
        *shown = estimate.cost;
    if (estimate.method == BG_METHOD_SINGLE || !isfinite(estimate.cost.high))
        shown->low = shown->high = NAN;
    return estimate;
}

static void hear(hearing *h)
{
    const bg_case *evidence = h->evidence;
    const bg_metric *anchor = counterpart(evidence->anchor, h->head);
    if (h->base)
        h->change = estimate_against(&h->finding.change, h, h->base);
    else
        h->finding.verdict = BG_VERDICT_NEW;
    if (anchor && h->base)
        h->drift = estimate_against(&h->finding.drift, h, anchor);

    if (h->rule.leak) {
        hear_leak(h);
    } else if (h->finding.gated && h->base && evidence->minor) {
        hear_minor_stage(h);
    } else if (h->finding.gated && h->base) {
        hear_change(h);
        if (anchor)
            hear_drift(h);
    }
    BG_EACH(const bg_limit, budget, evidence->policy->budgets)
        if (!evidence->head->stage_of && bg_equal(bg_budget_metric(budget), h->head->name))
            hear_budget(h, budget);

    if (!h->base && bg_metric_find(evidence->base, h->head->name))
        propose(h, BG_VERDICT_CHANGED, false,
                "its unit or direction changed, so it was not compared");
    if (evidence->changed)
        propose(h, BG_VERDICT_CHANGED, false, NULL);
}

bg_finding bg_judge_metric(bg_certainties *certainties, bg_arena *arena, const bg_case *evidence,
                           const bg_metric *head)
{
    hearing h = {
        .arena = arena,
        .scratch = bg_arena_child(arena),
        .evidence = evidence,
        .head = head,
        .base = counterpart(evidence->base, head),
        .rule = bg_rule_for(evidence, evidence->head, head->name),
        .risk = bg_blaming_risk(evidence->comparisons),
        .finding = bg_finding_blank(head->name, head->unit, head->higher_is_better),
    };
    bg_finding *finding = &h.finding;
    finding->gated = bg_rule_gates(&h.rule);
    hear(&h);

    const bg_metric *recorded = counterpart(evidence->recorded, head);
    finding->head = head->value;
    finding->base = h.base ? h.base->value : NAN;
    finding->recorded = recorded ? recorded->value : NAN;
    finding->method = h.change.method;
    finding->runs = head->samples.count ? head->samples.count : 1;
    finding->percentiles = head->percentiles;
    if (finding->gated) {
        finding->threshold = h.rule.threshold;
        finding->warn = h.rule.warn;
        finding->improvement = h.rule.improvement;
        finding->head_samples = bg_thinned(arena, head->samples);
        finding->base_samples = bg_thinned(arena, h.base ? h.base->samples : (bg_numbers){0});
        bg_certainty *certainty = h.rule.counted ? &certainties->counted : &certainties->timed;
        *certainty = h.certainty > *certainty ? h.certainty : *certainty;
    }
    bg_arena_free(h.scratch);
    return h.finding;
}

#include "judge/judgement.h"

#include <math.h>

#include "judge/stopping.h"

/* Shares of the failing threshold. The comments give them for the default of 10%. */
/* A failure is firm once its interval clears +7%, so that a true +12% need not take for ever. */
static const double FIRM = 0.7;
/* Two builds of one source can differ by 2% for good, so only more than that is "worse"... */
static const double WORSE = 0.2;
/* ...and only if its interval clears +0.5%. */
static const double SURELY_WORSE = 0.05;

/* Worsening an excess counts from a quarter of the metric's floor. */
static const double SHARE_OF_FLOOR = 0.25;
/*
 * Slow commands may fail on fewer rounds than an interval needs, if every round is 1.2 times the
 * line and their centre 1.5 times. Simulated bursts of noise fake less than that too often.
 */
static const double EVERY_ROUND_OVER = 1.2, CENTRE_OVER = 1.5;
/* Counts that agree to this many parts are the same count. */
static const double SAME_COUNT = 1e-6;

void bg_propose(bg_judgement *j, bg_verdict verdict, bool advisory, const char *reason)
{
    bg_status status = bg_verdict_status(verdict);
    if (advisory && status == BG_STATUS_FAIL)
        status = BG_STATUS_WARN;
    bg_finding *finding = &j->finding;
    if (status > finding->status || (status == finding->status && verdict < finding->verdict)) {
        finding->verdict = verdict;
        finding->status = status;
        finding->reason = reason;
    } else if (verdict == finding->verdict && !finding->reason) {
        finding->reason = reason;
    }
}

void bg_need(bg_judgement *j, bg_certainty certainty)
{
    if (certainty > j->certainty)
        j->certainty = certainty;
}

/* With few rounds, head being the slower in every one of them could still be chance. */
bg_certainty bg_suspicion(const bg_judgement *j)
{
    return exp2(-(double)j->head->samples.count) > j->risk ? BG_PREMATURE : BG_SUSPECT;
}

bool bg_is_overwhelming(const bg_rule *rule, const bg_estimate *estimate)
{
    return estimate->runs >= BG_FEWEST_ROUNDS &&
           bg_crosses(rule, estimate, estimate->least / EVERY_ROUND_OVER) &&
           bg_crosses(rule, estimate, estimate->cost.ratio / CENTRE_OVER);
}

bool bg_is_over(const bg_rule *rule, const bg_estimate *estimate)
{
    return bg_crosses(rule, estimate, estimate->cost.ratio) &&
           (bg_is_above(estimate->cost.low, 0) || bg_is_overwhelming(rule, estimate));
}

bg_certainty bg_certainty_of_failure(const bg_judgement *j, const bg_estimate *estimate)
{
    bg_ratio cost = estimate->cost;
    bool firm = bg_is_above(cost.low, FIRM * j->rule.threshold);
    bool exact = j->rule.exact && estimate->runs >= BG_FEWEST_COUNTS &&
                 cost.high - cost.low < SAME_COUNT * cost.ratio;
    if (firm && (estimate->distribution_free || exact))
        return BG_SETTLED;
    /* Bursts of noise can fake five such rounds, so more are taken where there is time. */
    if (bg_is_overwhelming(&j->rule, estimate))
        return estimate->runs >= BG_ENOUGH_ROUNDS ? BG_SETTLED : BG_OPEN;
    return bg_suspicion(j);
}

bool bg_adds_anything(const bg_judgement *j)
{
    return bg_is_above(j->change.cost.low, 0) &&
           (j->change.cost.ratio - 1) * j->change.scale > SHARE_OF_FLOOR * j->rule.floor;
}

static double threshold_of(const bg_judgement *j)
{
    return bg_rule_gates(&j->rule) ? j->rule.threshold : j->evidence->policy->time;
}

bool bg_seems_worse(const bg_judgement *j)
{
    return bg_is_above(j->change.cost.ratio, WORSE * threshold_of(j));
}

bool bg_is_worse(const bg_judgement *j)
{
    return bg_adds_anything(j) && bg_seems_worse(j) &&
           bg_is_above(j->change.cost.low, SURELY_WORSE * threshold_of(j));
}

#include "judge/judgement.h"

#include <math.h>

#include "judge/stopping.h"

/* These are shares of the failing threshold. The comments give them for the default of 10%. */
/* A failure is firm once its interval clears +5%, so that a true +12% need not take for ever. */
static const double FIRM = 0.5;
/* A change of +15% has to be caught, while one at the line may go either way. */
static const double WELL_OVER = 1.5;
/* Two builds of one source can differ by 2% for good, so only more than that counts as worse. */
static const double WORSE = 0.2;
/* A worse result's interval must also clear +0.5%, so that a bare nonzero bound is not enough. */
static const double SURELY_WORSE = 0.05;

/* Steps under the floor can add up, so drift and budgets count those over a quarter of it. */
static const double SHARE_OF_FLOOR = 0.25;

void bg_propose_verdict(bg_judgement *j, bg_verdict verdict, bool advisory, const char *reason)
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

void bg_need_samples(bg_judgement *j, bg_certainty certainty)
{
    if (certainty > j->certainty)
        j->certainty = certainty;
}

bg_certainty bg_certainty_of_undecided(const bg_judgement *j, const bg_estimate *estimate)
{
    return bg_is_above(estimate->cost.ratio, WELL_OVER * j->rule.threshold) ? BG_SUSPECT : BG_OPEN;
}

bg_certainty bg_certainty_of_suspect(const bg_judgement *j)
{
    return bg_is_beyond_luck(j->blaming_risk, j->head->samples.count)
               ? bg_certainty_of_undecided(j, &j->change)
               : BG_PREMATURE;
}

bool bg_is_over(const bg_rule *rule, const bg_estimate *estimate)
{
    return bg_crosses(rule, estimate, estimate->cost.ratio) && bg_is_above(estimate->cost.low, 0);
}

bg_certainty bg_certainty_of_failure(const bg_judgement *j, const bg_estimate *estimate)
{
    bg_certainty suspicion = bg_certainty_of_suspect(j);
    bool has_enough =
        j->rule.exact ? estimate->runs >= BG_FEWEST_COUNTS : suspicion != BG_PREMATURE;
    return has_enough && bg_is_above(estimate->cost.low, FIRM * j->rule.threshold) ? BG_SETTLED
                                                                                   : suspicion;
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

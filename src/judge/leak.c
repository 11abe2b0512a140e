/* Judges a growing heap. How far it grows depends on the clock, so the arms' rates are compared. */
#include <math.h>

#include "core/util/units.h"
#include "judge/judgement.h"
#include "judge/stopping.h"

static double value_of(const bg_measurement *measurement, const char *name)
{
    const bg_metric *metric = bg_metric_find(measurement, name);
    return metric ? metric->value : NAN;
}

/*
 * Programs and baselines of the first release have no leak rate, and must still be judged. This
 * stands in for it, though the few counted iterations can miss a rare leak.
 */
static double kept_while_counted(const bg_measurement *measurement)
{
    return value_of(measurement, BG_ALLOCATED_BYTES) - value_of(measurement, BG_DEALLOCATED_BYTES);
}

static bool is_inherited(const bg_judgement *j)
{
    const bg_measurement *head = j->evidence->head, *base = j->evidence->base;
    if (!j->base || j->base->value <= 0)
        return false;
    double faster =
        value_of(head, BG_LEAKED_PER_ITERATION) / value_of(base, BG_LEAKED_PER_ITERATION);
    if (isnan(faster))
        faster = kept_while_counted(head) / kept_while_counted(base);
    return isnan(faster) ? j->base->value > j->rule.floor
                         : !bg_is_above(faster, j->evidence->policy->memory);
}

void bg_judge_leak(bg_judgement *j)
{
    if (j->head->value <= j->rule.floor)
        return;
    const char *reason = bg_format(j->arena, "leaks: the heap grew by %s across iterations",
                                   bg_show(j->head->value, "bytes").text);
    if (is_inherited(j)) {
        bg_propose_verdict(j, BG_VERDICT_INHERITED, false,
                           bg_format(j->arena, "%s, as the base's", reason));
    } else {
        bg_propose_failure(j, BG_VERDICT_REGRESSED, j->rule.advisory, reason);
        bg_need_samples(j, j->head->samples.count < BG_FEWEST_COUNTS ? BG_PREMATURE : BG_SETTLED);
    }
}

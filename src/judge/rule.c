#include "judge/rule.h"

#include <math.h>

static bg_metric_kind kind_of(const bg_measurement *owner, const bg_metric *metric)
{
    bg_metric_kind kind = bg_metric_kind_of(metric->name);
    bool means_that =
        !kind.common_word ||
        (kind.group ? bg_property_find(owner->details, BG_SIZE_OF) != NULL
                    : bg_equal(kind.unit, metric->unit) || bg_equal(metric->unit, BG_SIMULATED));
    return means_that ? kind : (bg_metric_kind){.name = metric->name, .unit = metric->unit};
}

static bg_metric_group group_of(const bg_measurement *owner, const bg_metric *metric,
                                const bg_policy *policy)
{
    bg_metric_group group = kind_of(owner, metric).group;
    /* What a command leaves unfreed at exit is often meant, so that is gated only on request. */
    if (metric->redundant || (group == BG_GROUP_LEAK && !owner->in_process && !policy->leaks))
        group = BG_GROUP_NONE;
    return !group && metric == bg_main_metric(owner) && !metric->redundant ? BG_GROUP_TIME : group;
}

bool bg_is_advisory(const bg_policy *policy, const char *name)
{
    return policy->advisory_all || bg_strings_have(policy->advisory, name);
}

bg_rule bg_rule_for(const bg_policy *policy, const bg_measurement *owner, const bg_metric *metric)
{
    bg_metric_kind kind = kind_of(owner, metric);
    bg_rule rule = {
        .threshold = NAN,
        .warn = NAN,
        .improvement = NAN,
        .floor = kind.floor,
        .exact = kind.exact,
        .advisory = metric->incidental || bg_is_advisory(policy, metric->name),
    };
    switch (group_of(owner, metric, policy)) {
    case BG_GROUP_TIME:
        rule.threshold = policy->time;
        rule.warn = policy->warn;
        rule.improvement = policy->improvement;
        rule.advisory |= bg_is_advisory(policy, "time");
        break;
    case BG_GROUP_MEMORY:
        rule.threshold = policy->memory;
        rule.advisory |= bg_is_advisory(policy, "memory");
        break;
    case BG_GROUP_LEAK:
        rule.leak = owner->in_process;
        rule.threshold = 0;
        rule.floor = policy->leak;
        rule.advisory |= bg_is_advisory(policy, "leak") || bg_is_advisory(policy, "memory");
        break;
    case BG_GROUP_NONE:
        break;
    }

    const bg_limit *named = bg_limit_find(policy->metrics, metric->name);
    if (named)
        rule.threshold = bg_strings_have(policy->new_metrics, metric->name)
                             ? fmin(rule.threshold, named->value)
                             : named->value;
    /* Whoever gives an exact metric a threshold of its own wants small changes seen too. */
    if (named && kind.exact && kind.floor > 0)
        rule.floor = 0;
    if (bg_equal(metric->unit, "ns"))
        rule.floor = fmax(rule.floor, policy->floor);
    return rule;
}

bg_rule bg_rule_across(const bg_policy *policy, const bg_measurement *base,
                       const bg_measurement *head, const bg_metric *metric)
{
    bg_rule now = bg_rule_for(policy, head, metric);
    const bg_metric *before = bg_metric_find(base, metric->name);
    if (!before || metric->redundant)
        return now;
    bg_rule then = bg_rule_for(policy, base, before);
    bool is_weaker = !bg_rule_gates(&now) || (now.advisory && !then.advisory);
    if (!bg_rule_gates(&then) || !is_weaker)
        return now;
    then.gated_only_by_base = true;
    return then;
}

bool bg_rule_gates(const bg_rule *rule)
{
    return !isnan(rule->threshold);
}

/* The tiny margins here and below keep rounding from pushing a value on the line over it. */
bool bg_is_above(double cost, double fraction)
{
    return cost > (1 + fraction) * (1 + 1e-12);
}

bool bg_crosses(const bg_rule *rule, const bg_estimate *estimate, double cost)
{
    return bg_is_above(cost, rule->threshold) &&
           (cost - 1) * estimate->scale > rule->floor * (1 + 1e-9);
}

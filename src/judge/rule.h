/* Which metrics are gated, and where their lines lie. */
#ifndef BG_JUDGE_RULE_H
#define BG_JUDGE_RULE_H

#include "core/model/policy.h"
#include "core/stats/estimate.h"

typedef struct {
    double threshold, warn, improvement; /* fractions, or NaN where there is no such line */
    double floor; /* the largest growth that is ignored, in the metric's unit */
    bool leak;    /* The metric is judged by its size, not by its change. */
    bool exact;   /* The metric is counted rather than timed. */
    bool advisory;
    bool gated_only_by_base; /* The metric would not be a gate as head reports it. */
} bg_rule;

bg_rule bg_rule_for(const bg_policy *policy, const bg_measurement *owner, const bg_metric *metric);
/* The rule for head's metric. What the base gated stays gated. `base` may be NULL. */
bg_rule bg_rule_across(const bg_policy *policy, const bg_measurement *base,
                       const bg_measurement *head, const bg_metric *metric);
bool bg_rule_gates(const bg_rule *rule);
bool bg_is_advisory(const bg_policy *policy, const char *name);

/* Whether `cost` is more than `fraction` above 1. A cost exactly on the line is not above it. */
bool bg_is_above(double cost, double fraction);
/* Whether `cost`, a point on the estimate's scale, is over the failing line. */
bool bg_crosses(const bg_rule *rule, const bg_estimate *estimate, double cost);

#endif

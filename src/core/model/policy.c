#include "core/model/policy.h"

#include <math.h>

#include "core/model/metric.h"
#include "core/util/json.h"
#include "core/util/units.h"

bg_policy bg_policy_default(void)
{
    return (bg_policy){
        .time = 0.10, .warn = 0.05, .improvement = 0.05, .memory = 0.20, .leak = BG_MEBIBYTE};
}

const bg_limit *bg_limit_find(bg_limits limits, const char *name)
{
    BG_EACH(const bg_limit, limit, limits)
        if (bg_equal(limit->name, name))
            return limit;
    return NULL;
}

bool bg_policy_names(const bg_policy *policy, const char *metric)
{
    BG_EACH(const bg_policy_entry, entry, policy->results)
        if (bg_policy_names(entry->changes, metric))
            return true;
    return bg_limit_find(policy->metrics, metric) || bg_limit_find(policy->budgets, metric);
}

static bg_limits overlaid(bg_arena *arena, bg_limits under, bg_limits over)
{
    bg_limits all = {0};
    BG_EACH(const bg_limit, limit, under)
        if (!bg_limit_find(over, limit->name))
            BG_PUSH(arena, &all, *limit);
    BG_EACH(const bg_limit, limit, over)
        BG_PUSH(arena, &all, *limit);
    return all;
}

static void set_if_given(double *setting, double value)
{
    *setting = isnan(value) ? *setting : value;
}

void bg_policy_apply(bg_policy *policy, bg_arena *arena, const bg_policy_entry *entry)
{
    const bg_policy *changes = entry->changes;
    set_if_given(&policy->time, changes->time);
    set_if_given(&policy->warn, changes->warn);
    set_if_given(&policy->improvement, changes->improvement);
    set_if_given(&policy->memory, changes->memory);
    set_if_given(&policy->leak, changes->leak);
    set_if_given(&policy->floor, changes->floor);
    policy->warn_is_set |= !isnan(changes->warn);
    if (!policy->warn_is_set)
        policy->warn = fmin(bg_policy_default().warn, policy->time / 2);
    policy->metrics = overlaid(arena, policy->metrics, changes->metrics);
    policy->budgets = overlaid(arena, policy->budgets, changes->budgets);
    if (entry->sets_leaks)
        policy->leaks = changes->leaks;
    if (entry->sets_advisory) {
        policy->advisory = changes->advisory;
        policy->advisory_all = changes->advisory_all;
    }
}

typedef struct {
    bg_arena *arena;
    bg_strings loosened;
} merger;

static void note(merger *merge, const char *group, const char *name)
{
    BG_PUSH(merge->arena, &merge->loosened, bg_format(merge->arena, "%s%s", group, name));
}

static double lesser(merger *merge, const char *name, double base, double head)
{
    if (head <= base)
        return head;
    note(merge, "thresholds.", name);
    return base;
}

static bg_limits tighter(merger *merge, const char *group, bg_limits base, bg_limits head,
                         bool rates_are_floors)
{
    bg_limits merged = {0};
    BG_EACH(const bg_limit, old, base) {
        const bg_limit *new = bg_limit_find(head, old->name);
        bool is_floor = rates_are_floors && bg_metric_kind_of(old->name).higher_is_better;
        bool looser = !new || (is_floor ? new->value < old->value : new->value > old->value);
        if (looser)
            note(merge, group, old->name);
        BG_PUSH(merge->arena, &merged, looser ? *old : *new);
    }
    BG_EACH(const bg_limit, new, head)
        if (!bg_limit_find(base, new->name))
            BG_PUSH(merge->arena, &merged, *new);
    return merged;
}

static bg_strings advisory_in_both(merger *merge, const bg_policy *base, const bg_policy *head)
{
    if (base->advisory_all)
        return head->advisory;
    if (head->advisory_all) {
        note(merge, "", "advisory");
        return base->advisory;
    }
    bg_strings both = {0};
    BG_EACH(const char *, name, head->advisory) {
        if (bg_strings_have(base->advisory, *name))
            BG_PUSH(merge->arena, &both, *name);
        else
            note(merge, "advisory: ", *name);
    }
    return both;
}

/* Keeps head from loosening `time: 10%` by adding `metrics: {time: 50%}`, which replaces it. */
static void cap_overrides(merger *merge, bg_policy *policy, const bg_policy *base)
{
    BG_EACH(bg_limit, limit, policy->metrics) {
        if (bg_limit_find(base->metrics, limit->name))
            continue;
        bg_metric_group group = bg_metric_kind_of(limit->name).group;
        if (group == BG_GROUP_TIME)
            limit->value = lesser(merge, limit->name, base->time, limit->value);
        else if (group == BG_GROUP_MEMORY)
            limit->value = lesser(merge, limit->name, base->memory, limit->value);
        else /* Whether such a metric is gated already depends on the result. */
            BG_PUSH(merge->arena, &policy->new_metrics, limit->name);
    }
}

bg_policy bg_policy_stricter(const char **loosened, bg_arena *arena, const bg_policy *base,
                             const bg_policy *head)
{
    merger merge = {.arena = arena};
    bg_policy policy = *head;
    policy.time = lesser(&merge, "time", base->time, head->time);
    /* A warning line at or beyond the failing line never applies, so it cannot be loosened. */
    policy.warn =
        base->warn < base->time ? lesser(&merge, "warn", base->warn, head->warn) : head->warn;
    policy.memory = lesser(&merge, "memory", base->memory, head->memory);
    policy.leak = lesser(&merge, "leak", base->leak, head->leak);
    policy.floor = lesser(&merge, "floor", base->floor, head->floor);
    policy.metrics = tighter(&merge, "thresholds.metrics.", base->metrics, head->metrics, false);
    cap_overrides(&merge, &policy, base);
    policy.budgets = tighter(&merge, "budget.", base->budgets, head->budgets, true);
    policy.advisory = advisory_in_both(&merge, base, head);
    policy.advisory_all = base->advisory_all && head->advisory_all;
    policy.leaks = base->leaks || head->leaks;
    if (base->leaks && !head->leaks)
        note(&merge, "", "leaks");
    *loosened = merge.loosened.count ? bg_join(arena, merge.loosened, ", ") : NULL;
    return policy;
}

void bg_acceptance_write(bg_text *out, const bg_acceptance *acceptance)
{
    bg_json json = {.out = out};
    bg_json_object(&json, NULL, BG_JSON_LINES);
    bg_json_word(&json, "format", BG_ACCEPTANCE_FORMAT);
    bg_json_number(&json, "version", BG_ACCEPTANCE_VERSION);
    bg_json_string(&json, "reason", acceptance->reason);
    if (acceptance->base)
        bg_json_word(&json, "base", acceptance->base);
    bg_json_array(&json, "accepted", BG_JSON_LINES);
    BG_EACH(const bg_allowance, allowance, acceptance->allowances) {
        bg_json_object(&json, NULL, BG_JSON_INLINE);
        bg_json_string(&json, "benchmark", allowance->benchmark);
        bg_json_word(&json, "metric", allowance->metric);
        bg_json_optional_number(&json, "ratio", allowance->ratio);
        bg_json_optional_number(&json, "drift", allowance->drift);
        bg_json_optional_number(&json, "value", allowance->value);
        bg_json_end(&json);
    }
    bg_json_end(&json);
    bg_json_end(&json);
}

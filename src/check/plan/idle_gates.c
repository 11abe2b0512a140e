/* Warns of thresholds on what is never measured, which gate nothing but look as if they did. */
#include <math.h>

#include "check/plan/plan.h"
#include "core/model/picks.h"

/* The metrics that some results have. */
typedef struct {
    bg_strings measured;
    bg_strings judged;  /* the gated metrics that have any reference that they need */
    bool is_incomplete; /* A failure may have kept other metrics from being measured. */
} metrics_seen;

typedef struct {
    bg_arena *arena;
    bg_report *report;
    const char *suite;
    const bg_policy *defaults;
    bg_coverage coverage;
    metrics_seen anywhere;
} survey;

static void note_metrics(metrics_seen *seen, bg_arena *arena, const bg_result *result,
                         bool as_recorded)
{
    seen->is_incomplete |= result->verdict == BG_VERDICT_ERROR ||
                           result->verdict == BG_VERDICT_SKIPPED ||
                           (result->verdict == BG_VERDICT_INCONCLUSIVE && result->message);
    bool lacks_nothing = !as_recorded || !bg_result_was_compared(result);
    BG_EACH(const bg_finding, finding, result->findings) {
        if (isnan(finding->head))
            continue;
        bg_strings_add_once(arena, &seen->measured, finding->name);
        if (finding->gated && (lacks_nothing || finding->method != BG_METHOD_NONE))
            bg_strings_add_once(arena, &seen->judged, finding->name);
    }
}

static void warn(const survey *s, const bg_benchmark *benchmark, const char *key,
                 const char *problem)
{
    bg_strings_add_once(s->arena, &s->report->warnings,
                        bg_format(s->arena, "%s: `%s` gates nothing in %s, since %s", s->suite, key,
                                  benchmark->family, problem));
}

static const char *why_idle(const survey *s, const metrics_seen *seen, const char *metric)
{
    if (bg_strings_have(seen->measured, metric))
        return "the baseline lacks it; run `benchgate record`, and commit it";
    if (bg_metric_kind_of(metric).exact)
        return "its heap is not counted, nor does it report that; set the key only where it is";
    const char *nearest = bg_nearest(metric, seen->measured.items, seen->measured.count);
    return nearest ? bg_format(s->arena, "it reports no such metric; did you mean '%s'?", nearest)
                   : bg_format(s->arena, "it reports no such metric, only %s",
                               bg_join(s->arena, seen->measured, ", "));
}

static bool has_group(const metrics_seen *seen, bg_metric_group group)
{
    BG_EACH(const char *, name, seen->judged)
        if (bg_metric_kind_of(*name).group == group)
            return true;
    return seen->is_incomplete;
}

/* A default at the top of a suite may be meant for only some of its benchmarks. */
static void check_benchmark(const survey *s, const bg_benchmark *benchmark, const bg_policy *policy,
                            const metrics_seen *own)
{
    BG_EACH(const bg_limit, limit, policy->metrics) {
        bool is_default =
            !bg_standard_metric(limit->name) && bg_limit_find(s->defaults->metrics, limit->name);
        const metrics_seen *seen = is_default ? &s->anywhere : own;
        if (!seen->is_incomplete && !bg_strings_have(seen->judged, limit->name))
            warn(s, benchmark, bg_format(s->arena, "thresholds.metrics.%s", limit->name),
                 why_idle(s, seen, limit->name));
    }
    bg_policy usual = bg_policy_default();
    if (policy->leaks && !has_group(own, BG_GROUP_LEAK))
        warn(s, benchmark, "leaks", why_idle(s, own, BG_LEAKED_BYTES));
    if (!policy->leaks && policy->leak < usual.leak &&
        !has_group(policy->leak == s->defaults->leak ? &s->anywhere : own, BG_GROUP_LEAK))
        warn(s, benchmark, "thresholds.leak",
             "leaks are looked for only in the C library, and in commands with `leaks: true`");
    if (policy->memory < usual.memory &&
        !has_group(policy->memory == s->defaults->memory ? &s->anywhere : own, BG_GROUP_MEMORY))
        warn(s, benchmark, "thresholds.memory",
             "its memory is not measured; name `peak_rss` or `allocated_bytes` in "
             "`thresholds.metrics`");
}

/* Checks an entry of `results` against a whole family, since any member may have its rows. */
static void check_entry(const survey *s, const bg_planned_benchmark *family, size_t members,
                        size_t number)
{
    metrics_seen seen = {0};
    BG_EACH(const bg_result, result, s->report->results) {
        if (result->position < family->position || result->position >= family->position + members)
            continue;
        const bg_benchmark *owner = family[result->position - family->position].benchmark;
        bool stands_for_all = !result->findings.count && bg_equal(result->name, owner->name);
        seen.is_incomplete |= stands_for_all;
        if (bg_entry_picks(s->arena, &owner->policy.results.items[number], owner->name,
                           result->name))
            note_metrics(&seen, s->arena, result, s->coverage.as_recorded);
    }
    const bg_policy_entry *entry = &family->benchmark->policy.results.items[number];
    if (seen.measured.count)
        check_benchmark(s, family->benchmark, entry->changes, &seen);
    else if (s->coverage.has_all_rows && !seen.is_incomplete)
        warn(s, family->benchmark, bg_format(s->arena, "results.%s", entry->glob),
             "no result has such a name; `benchgate run --runs 1` shows the names");
}

static void check_entries(const survey *s, const bg_suite_plan *suite_plan)
{
    const bg_planned_benchmark *all = suite_plan->benchmarks.items;
    for (size_t first = 0, end; first < suite_plan->benchmarks.count; first = end) {
        const bg_benchmark *benchmark = all[first].benchmark;
        for (end = first + 1;
             end < suite_plan->benchmarks.count && all[end].benchmark->family == benchmark->family;)
            end++;
        for (size_t i = 0; i < benchmark->policy.results.count; i++)
            if (all[first].task != BG_REPORT_MISSING)
                check_entry(s, &all[first], end - first, i);
    }
}

void bg_warn_of_idle_gates(bg_report *report, bg_arena *arena, const bg_suite_plan *suite_plan,
                           bg_coverage coverage)
{
    const bg_suite_file *suite = suite_plan->head.file;
    if (!suite)
        return;
    survey s = {arena, report, suite_plan->head.name, &suite->policy, .coverage = coverage};
    size_t first = suite_plan->benchmarks.items->position, count = suite_plan->benchmarks.count;
    metrics_seen *each = BG_NEW(arena, metrics_seen, count);
    BG_EACH(const bg_result, result, report->results) {
        if (result->position < first || result->position >= first + count)
            continue;
        note_metrics(&each[result->position - first], arena, result, coverage.as_recorded);
        note_metrics(&s.anywhere, arena, result, coverage.as_recorded);
    }
    /* A filter or a shard may have left out the benchmarks that a default is meant for. */
    size_t seen = 0;
    for (size_t i = 0; i < count; i++)
        seen += each[i].measured.count > 0;
    s.anywhere.is_incomplete |= seen < suite->benchmarks.count;

    for (size_t i = 0; i < count; i++) {
        const bg_benchmark *benchmark = suite_plan->benchmarks.items[i].benchmark;
        if (each[i].measured.count)
            check_benchmark(&s, benchmark, &benchmark->policy, &each[i]);
    }
    check_entries(&s, suite_plan);
}

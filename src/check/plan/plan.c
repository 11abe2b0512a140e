#include "check/plan/plan.h"

#include <math.h>

#include "project/move.h"

static double min_decided_of(const bg_suite_file *suite)
{
    return suite ? suite->min_decided : 0;
}

static void add_benchmarks(bg_plan *plan, bg_suite_plan *suite_plan, const bg_session *session,
                           const bg_suite_source *source, bg_task task)
{
    if (!source->file)
        return;
    const bg_suite_file *head = suite_plan->head.file;
    BG_EACH(const bg_benchmark, benchmark, source->file->benchmarks) {
        bool lost = !head || !bg_suite_find(head, benchmark->name);
        if (lost != (task == BG_REPORT_MISSING) ||
            !bg_filter_wants(session->arena, session->settings.filters, source->name, benchmark))
            continue;
        bg_base_match base_match =
            bg_find_base_match(session->arena, &plan->removed, &suite_plan->base, benchmark);
        BG_PUSH(session->arena, &suite_plan->benchmarks,
                (bg_planned_benchmark){benchmark, base_match, task, plan->count++, 0, false});
        suite_plan->min_decided = fmax(suite_plan->min_decided, min_decided_of(base_match.suite));
        plan->to_measure += task == BG_MEASURE;
    }
}

static void add_suite(bg_plan *plan, const bg_session *session, bg_suite_source head,
                      bg_suite_source base)
{
    bg_suite_plan suite_plan = {
        .head = head, .base = base, .base_match = base.file, .base_name = head.name};
    for (size_t i = 0; !suite_plan.base_match && head.file && i < head.file->benchmarks.count;
         i++) {
        const bg_benchmark *benchmark = &head.file->benchmarks.items[i];
        bg_base_match old = bg_find_base_match(session->arena, &plan->removed, &base, benchmark);
        suite_plan.base_match = old.suite;
        if (old.suite && !base.text.data)
            suite_plan.base_name = old.suite_name;
    }
    suite_plan.is_unedited = head.text.data && bg_equal(head.text.data, base.text.data);
    suite_plan.min_decided = fmax(min_decided_of(head.file), min_decided_of(suite_plan.base_match));
    add_benchmarks(plan, &suite_plan, session, &head, BG_MEASURE);
    add_benchmarks(plan, &suite_plan, session, &base, BG_REPORT_MISSING);
    if (suite_plan.benchmarks.count)
        BG_PUSH(session->arena, &plan->suites, suite_plan);
}

static bool has_suite(bg_sources sources, const char *name)
{
    BG_EACH(const bg_suite_source, source, sources)
        if (bg_equal(source->name, name))
            return true;
    return false;
}

/* Whether the working tree has the suites that are wanted, and neither commit has any of them. */
static int predates_suites(bool *out, const bg_plan *plan, const bg_session *session, bg_error *err)
{
    const bg_project *project = &session->project;
    const char *commits[] = {plan->head, plan->base};
    bg_strings operands = session->settings.suites;
    bg_sources current = {0}, old;
    bg_error unusable;
    *out = plan->head && bg_sources_load(&current, project, NULL, operands, &unusable) == 0;
    for (size_t i = 0; *out && i < BG_COUNT(commits); i++) {
        if (bg_sources_all(&old, project, commits[i], err) < 0)
            return -1;
        *out = operands.count || !old.count;
        BG_EACH(const bg_suite_source, suite, current) {
            bg_suite_source then;
            if (bg_source_at(&then, project, commits[i], suite, err) < 0)
                return -1;
            *out = *out && !then.text.data;
        }
    }
    return 0;
}

int bg_plan_load(bg_plan *plan, bg_session *session, bg_error *err)
{
    const bg_project *project = &session->project;
    bg_strings operands = session->settings.suites;
    bg_sources chosen, heads, bases;
    if (bg_project_follow_move(&session->project, plan->base, plan->head, err) < 0 ||
        predates_suites(&plan->borrows_suites, plan, session, err) < 0)
        return -1;
    const char *heads_from = plan->borrows_suites ? NULL : plan->head;
    const char *bases_from = plan->borrows_suites ? NULL : plan->base;
    if (bg_sources_load(&chosen, project, heads_from, operands, err) < 0 ||
        bg_sources_all(&bases, project, bases_from, err) < 0)
        return -1;
    heads = chosen;
    if (operands.count && bg_sources_all(&heads, project, heads_from, err) < 0)
        return -1;
    plan->removed = bg_find_removed(session->arena, bases, heads);

    BG_EACH(const bg_suite_source, head, chosen) {
        bg_suite_source base;
        if (bg_source_at(&base, project, bases_from, head, err) < 0)
            return -1;
        add_suite(plan, session, *head, base);
    }
    BG_EACH(const bg_suite_source, base, bases)
        if (!operands.count && !has_suite(heads, base->name))
            add_suite(plan, session, (bg_suite_source){.name = base->name, .path = base->path},
                      *base);
    return plan->count ? 0 : bg_nothing_matches(session->arena, session->settings.filters, err);
}

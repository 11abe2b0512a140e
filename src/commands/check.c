#include "commands/check.h"

#include <inttypes.h>

#include "check/arms/arms.h"
#include "check/confirmation/confirmation.h"
#include "check/plan/effective_policy.h"
#include "commands/suggestions.h"

typedef struct {
    bg_session *session;
    const bg_check_request *request;
    bg_report *report;
    bg_plan plan;
    bg_working_tree working_tree;
    bg_explainer explainer;
    size_t left_to_measure;
    bool has_failed, cut_short, lacks_listing;
    uint64_t listings; /* a hash of the rows that are shared out among shards */
} checker;

/* Splits a baseline, which may be NULL, into one run for each of the suite's benchmarks. */
static bg_run *split_by_owner(bg_arena *arena, const bg_suite_file *suite, const bg_run *baseline)
{
    bg_run *parts = BG_NEW(arena, bg_run, suite->benchmarks.count);
    if (!baseline)
        return parts;
    BG_EACH(const bg_measurement, each, baseline->measurements) {
        const bg_benchmark *owner = bg_owner_of(arena, suite, each->name);
        bool is_its_own = owner && (owner->harness || bg_equal(each->name, owner->name) ||
                                    bg_equal(each->stage_of, owner->name));
        if (is_its_own && !each->error)
            *bg_run_entry(arena, &parts[owner - suite->benchmarks.items], each->name) = *each;
    }
    return parts;
}

static bool may_skip(const checker *c, const bg_suite_plan *suite_plan, const bg_arms *arms,
                     const bg_benchmark *benchmark)
{
    /* Most harnesses' leaks cannot be counted, and only measuring gives the warning about that. */
    bool may_be_idle = benchmark->policy.leaks && benchmark->harness;
    /* Later checks measure drift from new baselines, so any drift so far has to be seen now. */
    return arms->mode == BG_MODE_PAIRED && !c->request->measures_all && !benchmark->inputs.count &&
           !may_be_idle && suite_plan->is_unedited && !arms->baseline_changes.rerecorded &&
           bg_equal(arms->requests[BG_BASE].commit, c->plan.base);
}

static bg_benchmark_comparison make_comparison(const checker *c, const bg_suite_plan *suite_plan,
                                               const bg_arms *arms,
                                               const bg_planned_benchmark *item)
{
    bg_session *session = c->session;
    const bg_benchmark *benchmark = item->benchmark;
    bg_effective_policy *effective = BG_NEW(session->arena, bg_effective_policy, 1);
    *effective = bg_effective_policy_for(session->arena, suite_plan->base_match,
                                         suite_plan->head.file, item->base_match, benchmark);
    bool paired = arms->mode == BG_MODE_PAIRED;
    bg_benchmark_comparison comparison = {
        .suite = suite_plan->head.name,
        .base_lacks_it = !item->base_match.benchmark || item->base_match.renamed,
        .stored = !paired,
        .common = {.unrecorded = arms->unrecorded,
                   .policy = &effective->policy,
                   .acceptances = arms->baseline_changes.acceptances,
                   .comparisons = c->plan.to_measure,
                   .base_has_moved_on = arms->base_has_moved_on,
                   .rerecorded = arms->baseline_changes.rerecorded,
                   .changed = effective->changed},
        .base_policy = bg_policy_of(item->base_match.benchmark),
        .head_policy = bg_policy_of(benchmark),
        .effort = bg_session_effort(session, effective->effort, paired),
        .pairing = effective->pairing,
        .drive = effective->drive,
        .may_skip = may_skip(c, suite_plan, arms, benchmark),
        .benchmarks_after = c->left_to_measure,
        .filters = session->settings.filters,
    };
    if (item->shares_rows)
        comparison.shard =
            (bg_shard){c->request->shard, c->request->shards, item->shard == c->request->shard};
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        comparison.arms[arm] = bg_build_benchmark(&arms->builds[arm], benchmark);
    comparison.arms[BG_HEAD].benchmark = &effective->benchmark;
    return comparison;
}

static void add_result(const checker *c, const bg_suite_plan *suite_plan,
                       const bg_planned_benchmark *item, bg_result result)
{
    result.file = bg_project_tracked_path(&c->session->project, suite_plan->head.path);
    result.line = item->task == BG_REPORT_MISSING ? 0 : item->benchmark->line;
    result.position = item->position;
    if (result.status != BG_STATUS_PASS && result.verdict != BG_VERDICT_MISSING)
        result.reproduce =
            bg_reproduce_command(c->session, c->request, &c->plan, &suite_plan->head, &result);
    BG_PUSH(c->session->arena, &c->report->results, result);
}

/* `recorded` and `next` are the benchmark's part of the base's baseline, and of head's. */
static int measure_benchmark(bg_recording *measured, checker *c, const bg_suite_plan *suite_plan,
                             bg_arms *arms, const bg_planned_benchmark *item,
                             const bg_run *recorded, const bg_run *next, bg_error *err)
{
    bg_session *session = c->session;
    bg_benchmark_comparison comparison = make_comparison(c, suite_plan, arms, item);
    comparison.recorded = recorded;
    comparison.next_recorded = comparison.stored ? next : NULL;
    if (comparison.stored && item->base_match.benchmark && !recorded->measurements.count &&
        !next->measurements.count)
        bg_strings_add_once(session->arena, &c->report->warnings,
                            bg_format(session->arena,
                                      "%s: %s was not compared, since the base's baseline lacks "
                                      "it; run `benchgate record`, and commit it",
                                      suite_plan->head.name, item->benchmark->family));
    bg_comparison_outcome outcome;
    bool explains = !comparison.stored && c->request->explaining != BG_EXPLAIN_NOTHING;
    comparison.effort.has_failed = c->has_failed;
    int status = bg_judge_benchmark(&outcome, session, arms, &comparison,
                                    explains ? &c->explainer : NULL, err);
    if (status < 0 && !outcome.stopped)
        return -1;
    c->cut_short |= outcome.stopped;
    BG_EACH(const char *, note, outcome.notes)
        BG_PUSH(session->arena, &arms->notes, *note);
    if (item->shares_rows)
        c->listings = bg_hash(c->listings + outcome.sampled.listing, item->benchmark->name);
    BG_EACH(const bg_result, result, outcome.results) {
        add_result(c, suite_plan, item, *result);
        bg_accept_vanished(&c->report->results.items[c->report->results.count - 1],
                           arms->baseline_changes.acceptances);
        c->has_failed |= result->status == BG_STATUS_FAIL;
    }
    bg_run_absorb(session->arena, &measured->run, &outcome.head);
    return 0;
}

static bool is_ours(const checker *c, const bg_planned_benchmark *item)
{
    return item->shard == c->request->shard || item->shares_rows;
}

static const bg_suite_file *latest_file(const bg_suite_plan *suite_plan)
{
    return suite_plan->head.file ? suite_plan->head.file : suite_plan->base.file;
}

/* Every benchmark gets a result, even if an interrupt or the deadline prevents measuring it. */
static int check_benchmarks(bg_recording *measured, checker *c, const bg_suite_plan *suite_plan,
                            bg_arms *arms, bg_error *err)
{
    const bg_host *host = &c->session->host;
    const bg_suite_file *suite = latest_file(suite_plan);
    const char *name = suite_plan->head.name;
    const bg_run *recorded = split_by_owner(c->session->arena, suite, arms->recorded);
    const bg_run *next = split_by_owner(c->session->arena, suite, arms->next);
    BG_EACH(const bg_planned_benchmark, item, suite_plan->benchmarks) {
        if (!is_ours(c, item))
            continue;
        const bg_benchmark *benchmark = item->benchmark;
        size_t at = item->task == BG_MEASURE ? (size_t)(benchmark - suite->benchmarks.items) : 0;
        c->left_to_measure -= item->task == BG_MEASURE;
        if (item->task == BG_REPORT_MISSING) {
            add_result(c, suite_plan, item, bg_missing_result(name, benchmark->name));
        } else if (item->task == BG_SKIP) {
            add_result(c, suite_plan, item,
                       bg_plain_result(name, benchmark->name, BG_VERDICT_SKIPPED,
                                       "neither its inputs nor its suite changed"));
        } else if (bg_host_stopped(host) || measure_benchmark(measured, c, suite_plan, arms, item,
                                                              &recorded[at], &next[at], err) < 0) {
            if (!bg_host_stopped(host))
                return -1;
            add_result(c, suite_plan, item, bg_unmeasured_result(name, benchmark->name));
            /* Its number of rows is unknown, which `merge` and `min_decided` both need. */
            c->lacks_listing |=
                item->shares_rows || (benchmark->harness && suite_plan->min_decided > 0);
            c->cut_short = true;
        }
    }
    return 0;
}

/* A baseline that has none of the base's own benchmarks would let everything pass as `new`. */
static int check_baseline_applies(const bg_suite_plan *suite_plan, const bg_arms *arms,
                                  bg_arena *arena, bg_error *err)
{
    if (arms->mode != BG_MODE_STORED || !arms->recorded || arms->baseline_changes.rerecorded)
        return 0;
    BG_EACH(const bg_measurement, each, arms->recorded->measurements)
        if (each->metrics.count && bg_owner_of(arena, suite_plan->head.file, each->name))
            return 0;
    return bg_fail(err,
                   "nothing was compared: the base's baseline has none of the benchmarks of "
                   "%s. Run `benchgate record`, and commit it",
                   suite_plan->head.name);
}

static int check_suite(bg_recordings *measured, checker *c, const bg_suite_plan *suite_plan,
                       bg_error *err)
{
    bg_session *session = c->session;
    bg_arms arms = {
        .mode = c->plan.mode ? c->plan.mode
                             : bg_mode_for(suite_plan->base_match, latest_file(suite_plan)),
        .working_tree = &c->working_tree,
    };
    bool has_work = false;
    BG_EACH(const bg_planned_benchmark, item, suite_plan->benchmarks)
        has_work = has_work || (is_ours(c, item) && item->task == BG_MEASURE);

    bg_recording recording = {.suite = suite_plan->head};
    int status = 0;
    if (has_work && !bg_host_stopped(&session->host))
        status = bg_arms_build(&arms, session, &c->plan, suite_plan, err);
    if (status == 0 || bg_host_stopped(&session->host))
        status = check_benchmarks(&recording, c, suite_plan, &arms, err);
    if (status == 0)
        status = check_baseline_applies(suite_plan, &arms, session->arena, err);
    if (status == 0 && !c->cut_short)
        bg_warn_of_idle_gates(
            c->report, session->arena, suite_plan,
            (bg_coverage){.as_recorded = arms.mode == BG_MODE_STORED && !arms.next,
                          .has_all_rows =
                              !session->settings.filters.count && c->request->shards < 2});
    const char *base_root = arms.builds[BG_BASE].root, *head_root = arms.builds[BG_HEAD].root;
    bg_arms_release(&arms, session);

    recording.run.commit = c->report->head.commit;
    recording.run.machine = arms.platform.machine;
    BG_PUSH(session->arena, measured, recording);
    BG_PUSH(session->arena, &c->report->suites,
            (bg_report_suite){suite_plan->head.name,
                              arms.mode == BG_MODE_STORED ? "stored" : "paired",
                              arms.baseline_commit, arms.platform.machine, suite_plan->min_decided,
                              arms.notes, base_root, head_root, arms.asides});
    BG_EACH(const char *, warning, arms.warnings)
        BG_PUSH(session->arena, &c->report->warnings, *warning);
    return status;
}

static int make_plan(checker *c, bg_error *err)
{
    const bg_check_request *request = c->request;
    bg_project *project = &c->session->project;
    bg_plan *plan = &c->plan;
    bg_base base;
    if (bg_project_need_repo(project, err) < 0 ||
        (!request->head && bg_session_claim_tree(c->session, err) < 0) ||
        (request->head && bg_repo_resolve(&plan->head, project->repo, request->head, err) < 0) ||
        bg_find_base(
            &base, project->repo,
            (bg_base_request){request->against, request->base, plan->head, request->checked},
            err) < 0)
        return -1;

    if (base.is_head)
        BG_PUSH(project->arena, &c->report->warnings,
                bg_format(project->arena,
                          "%s contains head, so head was compared with itself; pass --against "
                          "the commit before the change",
                          request->base));
    plan->base = c->report->base.commit = base.commit;
    c->report->base.reason = base.reason;
    c->report->head.commit = plan->head ? plan->head : bg_repo_head(project->repo);
    c->report->head.reason = plan->head ? NULL : "working tree";
    bool in_depth = request->explaining == BG_EXPLAIN_IN_DEPTH;
    c->explainer = (bg_explainer){c->session, plan->base, plan->head, .in_depth = in_depth};
    if (bg_plan_load(plan, c->session, err) < 0 ||
        (!request->measures_all && bg_plan_skip_unchanged(plan, c->session, err) < 0))
        return -1;
    if (plan->borrows_suites)
        c->report->head.reason = "judged by the working tree's suites, which are newer";
    if (project->former_root)
        c->report->base.reason = bg_format(project->arena, "%s; the project was in ./%s",
                                           base.reason, project->former_root);
    const char *nested =
        c->session->settings.suites.count ? NULL : bg_nested_suites(project, plan->head);
    if (nested)
        BG_PUSH(project->arena, &c->report->warnings, nested);
    bg_suggest_commands(c->report, c->session, request, plan);
    if (request->shards &&
        bg_plan_shards(&c->report->shard.plan, plan, c->session, request->shards, err) < 0)
        return -1;
    BG_EACH(const bg_suite_plan, suite_plan, plan->suites)
        BG_EACH(const bg_planned_benchmark, item, suite_plan->benchmarks)
            c->left_to_measure += is_ours(c, item) && item->task == BG_MEASURE;
    return 0;
}

static void report_stop(const checker *c)
{
    bg_arena *arena = c->session->arena;
    bg_report *report = c->report;
    if (bg_host_interrupted(&c->session->host))
        bg_report_add_error(report, arena, "interrupted; the results are those so far");
    else if (c->cut_short && (c->lacks_listing || !bg_count_decided(report, NULL).decided))
        bg_report_add_error(report, arena,
                            "the deadline passed before the check could decide; raise --deadline, "
                            "keep the cache of builds, or split the check with --shard");
    else if (c->cut_short)
        BG_PUSH(arena, &report->warnings,
                "the deadline cut the check short, so some times or heaps were not measured in "
                "full; raise --deadline, or split the check with --shard");
}

/* Shards that listed different rows may have missed some, so their ids must differ. */
static void complete_shard_id(const checker *c)
{
    bg_report *report = c->report;
    bool shares_rows = false;
    BG_EACH(const bg_suite_plan, suite_plan, c->plan.suites)
        BG_EACH(const bg_planned_benchmark, item, suite_plan->benchmarks)
            shares_rows |= item->shares_rows;
    if (shares_rows)
        report->shard.plan = report->error ? NULL
                                           : bg_format(c->session->arena, "%016" PRIx64,
                                                       bg_hash(c->listings, report->shard.plan));
}

void bg_check(bg_report *report, bg_recordings *measured, bg_session *session,
              const bg_check_request *request)
{
    *report = (bg_report){.shard = {request->shard, request->shards, NULL}};
    *measured = (bg_recordings){0};
    checker c = {
        .session = session, .request = request, .report = report, .plan.mode = request->mode};
    bg_error err;
    if (make_plan(&c, &err) < 0) {
        bg_report_add_error(report, session->arena, err.message);
        return;
    }
    /* One suite's trouble leaves the others worth checking. */
    BG_EACH(const bg_suite_plan, suite_plan, c.plan.suites)
        if (check_suite(measured, &c, suite_plan, &err) < 0)
            bg_report_add_error(report, session->arena, err.message);
    bg_remember_outputs(&c.working_tree, session);
    report_stop(&c);
    complete_shard_id(&c);
    if (!report->results.count && !report->error && !request->shards) {
        bg_nothing_matches(session->arena, session->settings.filters, &err);
        bg_report_add_error(report, session->arena, err.message);
    }
}

#include "commands/bisect.h"

#include <math.h>

#include "check/arms/head.h"
#include "check/confirmation/confirmation.h"
#include "core/stats/search.h"
#include "core/util/file.h"
#include "os/files.h"
#include "project/move.h"

typedef struct {
    bg_bisection *out;
    bg_session *session;
    bg_error *err;
    bg_suite_source suite; /* head's suite */
    const bg_benchmark *benchmark;
    bg_policy policy; /* the policy of the result that is searched */
    bg_platform platform;
    bg_strings commits; /* the commits to search, each measured against the first */
    const char *trunk;  /* the one commit that does not descend from --good, if any */
    bg_bisect_answer *answer;
    bool backwards;   /* The arms are swapped, to find a speed-up as a slowdown. */
    bg_result result; /* the result of the latest comparison */
} bisector;

static bool try_suite(bisector *b, const bg_suite_source *suite, const char *name)
{
    const bg_benchmark *owner = name ? bg_owner_of(b->session->arena, suite->file, name) : NULL;
    if (owner) {
        b->suite = *suite;
        b->benchmark = owner;
        b->policy = bg_result_policy(b->session->arena, bg_policy_of(owner), name, NULL);
        b->out->name = name;
    }
    return owner != NULL;
}

static int find_benchmark(bisector *b, const char *name)
{
    bg_arena *arena = b->session->arena;
    bg_sources suites;
    bg_strings holders = {0}, names = {0};
    if (bg_sources_load(&suites, &b->session->project, NULL, (bg_strings){0}, b->err) < 0)
        return -1;
    BG_EACH(const bg_suite_source, suite, suites) {
        if (try_suite(b, suite, name) || try_suite(b, suite, bg_path_within(name, suite->name)))
            BG_PUSH(arena, &holders, bg_format(arena, "%s/%s", suite->name, b->out->name));
        BG_EACH(const bg_benchmark, benchmark, suite->file->benchmarks)
            if (names.count < 20) /* More would swamp the error. */
                BG_PUSH(arena, &names, benchmark->name);
    }
    if (holders.count > 1)
        return bg_fail(b->err, "several suites have '%s'; say which: %s", name,
                       bg_join(arena, holders, ", "));
    if (!b->benchmark)
        return bg_fail(b->err, "no benchmark is named '%s'; choose one such as: %s", name,
                       bg_join(arena, names, ", "));
    return 0;
}

static int list_commits(bisector *b, const bg_bisect_request *request)
{
    bg_bisection *out = b->out;
    bg_repo *repo = b->session->project.repo;
    bg_strings later;
    if (bg_repo_resolve(&out->good, repo, request->good, b->err) < 0 ||
        bg_repo_resolve(&out->bad, repo, request->bad ? request->bad : "HEAD", b->err) < 0)
        return -1;
    if (bg_equal(out->good, out->bad))
        return bg_fail(b->err, "--good and --bad are the same commit; pass an older one as --good");
    if (bg_repo_first_parents(&later, repo, out->good, out->bad, b->err) < 0)
        return -1;
    BG_PUSH(b->session->arena, &b->commits, out->good);
    /* Where good lies on a side branch, its merge must not be blamed for what the trunk had. */
    bg_commit first;
    if (bg_repo_commit(&first, repo, later.items[0], b->err) < 0)
        return -1;
    if (!bg_equal(first.parent, out->good))
        BG_PUSH(b->session->arena, &b->commits, b->trunk = first.parent);
    BG_EACH(const char *, commit, later)
        BG_PUSH(b->session->arena, &b->commits, *commit);
    return 0;
}

/* Builds a commit as its own suite says, or as head's does if it has none. */
static int build_commit(bg_arms *arms, size_t arm, const bisector *b, const char *commit)
{
    bg_build *build = &arms->builds[arm];
    bg_session *session = b->session;
    bg_suite_source own;
    if (bg_source_at(&own, &session->project, commit, &b->suite, b->err) < 0)
        return -1;
    bg_build_request request = {commit, own.file ? own.file : b->suite.file, b->suite.file,
                                &b->platform, .role = bg_short_commit(session->arena, commit)};
    request.other = &arms->builds[arm == BG_BASE ? BG_HEAD : BG_BASE];
    arms->requests[arm] = request;
    if (bg_arms_build_one(arms, session, arm, b->err) < 0)
        return -1;
    if (build->wrote_through_links)
        return bg_fail(b->err,
                       "building %s wrote into the working tree through `link`; link only what "
                       "builds do not write",
                       request.role);
    return 0;
}

/* Gates the one metric at `line`; before a metric is chosen, every metric at its warning line. */
static bg_policy policy_at(const bisector *b, double line)
{
    bg_policy policy = b->policy;
    policy.budgets = (bg_limits){0};
    policy.time = fmin(policy.time, policy.warn);
    policy.warn = NAN;
    if (b->answer->metric) {
        /* No change reaches this threshold, so only the chosen metric is gated. */
        policy.time = policy.memory = 1e12;
        policy.metrics = (bg_limits){0};
        BG_PUSH(b->session->arena, &policy.metrics, (bg_limit){b->answer->metric, line - 1});
    }
    return policy;
}

/* Sets b->result, or else sets *trouble to why there is no result. */
static int compare_built(const char **trouble, bisector *b, bg_arms *arms,
                         const bg_benchmark_comparison *comparison)
{
    bg_session *session = b->session;
    bg_comparison_outcome outcome;
    if (bg_arms_find_changes(arms, session, b->err) < 0 ||
        bg_judge_benchmark(&outcome, session, arms, comparison, NULL, b->err) < 0)
        return -1;

    bg_strings others = {0};
    BG_EACH(const bg_result, result, outcome.results) {
        if (bg_equal(result->name, b->out->name) && result->findings.count && !result->message) {
            b->result = *result;
            return 0;
        }
        if (result->message && !*trouble)
            *trouble = result->message;
        BG_PUSH(session->arena, &others, result->name);
    }
    if (!*trouble)
        *trouble = bg_format(session->arena, "it gives no result named '%s' on both sides%s%s",
                             b->out->name, others.count ? "; choose one of: " : "",
                             bg_join(session->arena, others, ", "));
    return 0;
}

static int compare_commits(bg_probe *probe, bisector *b, size_t before, size_t after, double line)
{
    bg_session *session = b->session;
    bg_policy policy = policy_at(b, line);
    bg_benchmark_comparison comparison = {
        .suite = b->suite.name,
        .arms = {{.benchmark = b->benchmark}},
        .common = {.policy = &policy},
        .effort = bg_session_effort(session, b->benchmark->effort, true),
        .pairing = b->benchmark->pairing,
        .drive = b->benchmark->drive,
        .filters = {&b->out->name, 1, 0},
    };
    *probe = (bg_probe){.against = b->commits.items[before], .cost = {NAN, NAN, NAN}};
    const char *commit = b->commits.items[after];
    bg_arms arms = {BG_MODE_PAIRED, &(bg_working_tree){0}, b->platform, .suite = b->suite.name,
                    .began = bg_next_file_time()};
    size_t older = b->backwards ? BG_HEAD : BG_BASE, newer = b->backwards ? BG_BASE : BG_HEAD;
    const bg_build *base = &arms.builds[older], *head = &arms.builds[newer];
    arms.base = b->backwards ? commit : probe->against;
    int status = bg_repo_commit(&probe->commit, session->project.repo, commit, b->err);
    if (status == 0)
        status = build_commit(&arms, older, b, probe->against);
    if (status == 0 && base->failure)
        status = bg_build_error(base, bg_short_commit(session->arena, probe->against),
                                "Pass --good a commit that builds.", b->err);
    if (status == 0)
        status = build_commit(&arms, newer, b, commit);
    if (status == 0 && head->failure)
        probe->trouble = bg_format(session->arena, "it does not build: %s", head->failure);
    else if (status == 0)
        status = compare_built(&probe->trouble, b, &arms, &comparison);
    bg_arms_release(&arms, session);

    if (status == 0 && !probe->trouble && !b->backwards) {
        b->out->report.results = (bg_results){0};
        BG_PUSH(session->arena, &b->out->report.results, b->result);
        b->out->report.base.commit = probe->against;
        b->out->report.head.commit = commit;
    }
    return status;
}

/* Against a reference of zero there is no ratio, but the search needs to know better from worse. */
static bg_ratio cost_of(const bg_finding *finding)
{
    bg_ratio cost = finding->verdict == BG_VERDICT_LAYOUT ? (bg_ratio){1, 1, 1} : finding->change;
    if (isnan(cost.ratio) && finding->method != BG_METHOD_NONE)
        cost.ratio = finding->verdict == BG_VERDICT_REGRESSED ? INFINITY : 1;
    if (isnan(cost.low) && finding->verdict != BG_VERDICT_INCONCLUSIVE)
        cost.low = cost.high = cost.ratio;
    return cost;
}

/* Converts a cost from the search's direction to history's. */
static bg_ratio forwards(const bisector *b, bg_ratio cost)
{
    return b->backwards ? (bg_ratio){1 / cost.ratio, 1 / cost.high, 1 / fmax(cost.low, 0)} : cost;
}

/* Records a probe, and returns its cost in the search's direction. */
static bg_ratio add_probe(const bisector *b, bg_probe *probe)
{
    const char *metric = b->answer->metric;
    const bg_finding *finding = probe->trouble ? NULL : bg_finding_find(&b->result, metric);
    bg_ratio cost = finding ? cost_of(finding) : probe->cost;
    if (!probe->trouble && isnan(cost.ratio))
        probe->trouble = bg_format(b->session->arena, "it has no %s to compare", metric);
    probe->cost = forwards(b, cost);
    BG_PUSH(b->session->arena, &b->out->probes, *probe);
    return cost;
}

static int measure(bg_ratio *out, void *context, size_t before, size_t after, double line)
{
    bg_probe probe;
    *out = (bg_ratio){NAN, NAN, NAN};
    if (compare_commits(&probe, context, before, after, line) < 0)
        return -1;
    *out = add_probe(context, &probe);
    return 0;
}

/* Compares the two ends, and chooses the metric. */
static int compare_ends(bg_ratio *total, bg_verdict *verdict, bisector *b)
{
    bg_bisect_answer *answer = b->answer;
    bg_probe probe;
    if (compare_commits(&probe, b, 0, b->commits.count - 1, 1 + b->policy.warn) < 0)
        return -1;
    if (!probe.trouble && !answer->metric) {
        answer->metric = bg_result_headline(&b->result)->name;
        const char *twin = bg_metric_kind_of(answer->metric).exact_twin;
        const bg_finding *exact = twin ? bg_finding_find(&b->result, twin) : NULL;
        if (exact && exact->verdict == BG_VERDICT_REGRESSED)
            answer->metric = exact->name;
    }
    *total = add_probe(b, &probe);
    if (probe.trouble)
        return bg_fail(b->err, "cannot compare the bad commit with the good one: %s",
                       probe.trouble);
    answer->total = probe.cost;
    *verdict = bg_finding_find(&b->result, answer->metric)->verdict;
    return 0;
}

static bg_search plan_search(bisector *b, double total)
{
    bool is_memory = bg_metric_kind_of(b->answer->metric).group == BG_GROUP_MEMORY;
    return (bg_search){b->commits.count, total, is_memory ? b->policy.memory : b->policy.time,
                       measure, b};
}

static int adopt(bisector *b, const bg_search_result *result)
{
    static const char *const outcomes[] = {[BG_FOUND] = "found",
                                           [BG_AMBIGUOUS] = "ambiguous",
                                           [BG_GRADUAL] = "gradual",
                                           [BG_UNCERTAIN] = "uncertain"};
    bg_bisect_answer *answer = b->answer;
    answer->outcome = outcomes[result->outcome];
    answer->step = forwards(b, result->step);
    answer->suspects.count = 0;
    for (size_t i = result->before + 1; i <= result->after && result->outcome != BG_GRADUAL; i++) {
        bg_commit commit;
        if (bg_repo_commit(&commit, b->session->project.repo, b->commits.items[i], b->err) < 0)
            return -1;
        BG_PUSH(b->session->arena, &answer->suspects, commit);
    }
    return 0;
}

/*
 * Searches what `tips` have and `trunk` lacks for a change of `step`. Fails, with the reason,
 * unless that narrows it down. A branch's merges of the trunk bring other changes, so it is
 * measured between those.
 */
static int search_branch(bg_search_result *out, bisector *b, bg_strings tips, const char *trunk,
                         double step)
{
    bg_stretches stretches = {0};
    BG_EACH(const char *, tip, tips)
        if (bg_repo_branch(&stretches, b->session->project.repo, *tip, trunk, b->err) < 0)
            return -1;
    bg_search whole = plan_search(b, step);
    bg_strings worst = {0};
    bg_ratio total = {0};
    const char *trouble = "its branch does not show the change alone, so the merge made it";
    BG_EACH(const bg_strings, stretch, stretches) {
        bg_ratio cost;
        b->commits = *stretch;
        if (measure(&cost, b, 0, stretch->count - 1, bg_culprit_line(&whole)) < 0 &&
            bg_host_stopped(&b->session->host))
            return -1;
        if (isnan(cost.ratio) || cost.high > bg_culprit_line(&whole))
            trouble = "its branch could not be measured well enough";
        if (bg_is_culprit(&whole, cost) && cost.ratio > total.ratio) {
            worst = *stretch;
            total = cost;
        }
    }
    if (!worst.count)
        return bg_fail(b->err, "%s", trouble);

    b->commits = worst;
    bg_search plan = plan_search(b, total.ratio);
    *out = (bg_search_result){BG_FOUND, 0, 1, total};
    if (worst.count > 2 && bg_search_step(out, b->session->arena, &plan) < 0)
        return -1;
    if (out->outcome == BG_GRADUAL)
        return bg_fail(b->err, "the change is spread over the commits of its branch");
    if (out->outcome == BG_UNCERTAIN)
        return bg_fail(b->err, "noise hid which commit of its branch it was; raise --max-time");
    return 0;
}

/* Goes on into the branch for as long as the culprit is a merge. */
static int descend(bisector *b, bg_search_result result)
{
    bg_bisect_answer *answer = b->answer;
    for (;;) {
        if (adopt(b, &result) < 0)
            return -1;
        if (result.outcome != BG_FOUND || !answer->suspects.items->merged.count)
            return 0;
        bg_commit merge = *answer->suspects.items;
        if (search_branch(&result, b, merge.merged, merge.parent, result.step.ratio) < 0) {
            answer->why_no_further = bg_copy(b->session->arena, b->err->message);
            return bg_host_stopped(&b->session->host) ? -1 : 0;
        }
        BG_PUSH(b->session->arena, &answer->merges, merge);
    }
}

static int search(bisector *b, double total)
{
    bg_search plan = plan_search(b, total);
    bg_search_result result;
    if (bg_search_step(&result, b->session->arena, &plan) < 0)
        return -1;
    if (b->trunk && !result.before && result.outcome != BG_GRADUAL &&
        search_branch(&result, b, (bg_strings){&b->trunk, 1, 0}, b->out->good, result.step.ratio) <
            0)
        return bg_host_stopped(&b->session->host)
                   ? -1
                   : bg_fail(b->err,
                             "--good lies on a side branch, and the change came before its merge; "
                             "pass as --good a commit in the first-parent history of %s",
                             bg_short_commit(b->session->arena, b->trunk));
    return descend(b, result);
}

/* A stage too small to fail its pipeline is `slower` at worst. */
static bool is_worse(bg_verdict verdict)
{
    return verdict == BG_VERDICT_REGRESSED || verdict == BG_VERDICT_SLOWER;
}

static bool seems_better(const bisector *b, const char *metric)
{
    BG_EACH(const bg_finding, finding, b->result.findings)
        if ((metric ? bg_equal(finding->name, metric) : finding->gated) &&
            finding->change.ratio * (1 + b->policy.warn) < 1)
            return true;
    return false;
}

static int search_for_speedup(bisector *b)
{
    bg_ratio total;
    bg_verdict verdict;
    b->answer = &b->out->speedup;
    b->backwards = true;
    if (compare_ends(&total, &verdict, b) < 0)
        return -1;
    return is_worse(verdict) ? search(b, total.ratio) : 0;
}

int bg_bisect(bg_bisection *out, bg_session *session, const bg_bisect_request *request,
              bg_error *err)
{
    bg_bisect_answer blank = {.metric = request->metric, .step = {NAN, NAN, NAN}};
    *out = (bg_bisection){.slowdown = blank, .speedup = blank};
    bisector b = {.out = out, .session = session, .err = err, .answer = &out->slowdown};
    bg_ratio total;
    bg_verdict verdict;
    if (bg_project_need_repo(&session->project, err) < 0 || find_benchmark(&b, request->name) < 0 ||
        list_commits(&b, request) < 0 ||
        bg_project_follow_move(&session->project, out->good, NULL, err) < 0 ||
        bg_platform_of(&b.platform, session, b.suite.file, err) < 0 ||
        compare_ends(&total, &verdict, &b) < 0)
        return -1;
    out->report.base.reason = "bisect's last comparison";
    BG_PUSH(
        session->arena, &out->report.suites,
        (bg_report_suite){.name = b.suite.name, .mode = "paired", .machine = b.platform.machine});

    if (is_worse(verdict))
        return search(&b, total.ratio);
    out->slowdown.outcome = verdict == BG_VERDICT_INCONCLUSIVE ? "uncertain" : "none";
    return verdict != BG_VERDICT_INCONCLUSIVE && seems_better(&b, request->metric)
               ? search_for_speedup(&b)
               : 0;
}

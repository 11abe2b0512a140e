#include "commands/compare.h"

#include <string.h>

#include "check/comparison/assess.h"
#include "core/util/file.h"
#include "harness/import/import.h"
#include "project/baseline.h"
#include "project/result_policy.h"
#include "project/tree.h"

/* bg_platform_of() appends this many hex digits to a machine's name. */
enum { FINGERPRINT_DIGITS = 8 };

/* Completes an assessment that has its suite and its two runs. */
static void assess(bg_report *report, const bg_session *session, bg_assessment assessment)
{
    bg_policy policy = bg_policy_default();
    assessment.filters = session->settings.filters;
    assessment.common.policy = &policy;
    bg_assess(&report->results, session->arena, &assessment);
}

static int read_side(bg_run *out, bg_report *report, bg_arena *arena, const char *path,
                     const char *format, bg_error *err)
{
    if (bg_import_operand(out, arena, path, format, err) < 0)
        return -1;
    if (out->cut_off)
        bg_report_add_error(report, arena, bg_format(arena, "%s: %s", path, out->cut_off));
    return 0;
}

static int compare_files(bg_report *report, const bg_session *session, const char *old_path,
                         const char *new_path, const char *format, bg_error *err)
{
    bg_arena *arena = session->arena;
    bg_run old, new;
    report->base.reason = old_path;
    report->head.reason = new_path;
    if (read_side(&old, report, arena, old_path, format, err) < 0 ||
        read_side(&new, report, arena, new_path, format, err) < 0)
        return -1;

    bg_report_suite suite = {.name = "compare", .mode = "compare", .machine = new.machine};
    BG_EACH(const char *, warning, old.warnings)
        bg_strings_add_once(arena, &suite.notes, *warning);
    BG_EACH(const char *, warning, new.warnings)
        bg_strings_add_once(arena, &suite.notes, *warning);
    if (old.machine.name && new.machine.name && !bg_equal(old.machine.name, new.machine.name))
        BG_PUSH(arena, &report->warnings,
                bg_format(arena,
                          "the files come from different machines, %s and %s, which alone "
                          "can explain a change; measure both on one",
                          old.machine.name, new.machine.name));
    BG_PUSH(arena, &report->suites, suite);
    assess(report, session, (bg_assessment){.suite = suite.name, .base = &old, .head = &new});
    return 0;
}

static bg_named_policy policy_in(bg_arena *arena, const bg_suite_source *suite, const char *result)
{
    const bg_benchmark *owner = suite->file ? bg_owner_of(arena, suite->file, result) : NULL;
    return owner || !suite->file ? bg_policy_of(owner)
                                 : (bg_named_policy){&suite->file->policy, ""};
}

/* Gives each result the stricter policy of the two revisions' suites. */
static int find_policies(const bg_own_policy **out, const bg_report *report,
                         const bg_project *project, const char *suite, const bg_run *run,
                         bg_error *err)
{
    bg_arena *arena = project->arena;
    bg_suite_source old, new,
        like = {.name = suite, .path = bg_format(arena, "%s/%s.yaml", project->suites, suite)};
    if (bg_source_at(&old, project, report->base.commit, &like, err) < 0 ||
        bg_source_at(&new, project, report->head.commit, &like, err) < 0)
        return -1;
    bg_own_policy *policies = BG_NEW(arena, bg_own_policy, run->measurements.count);
    for (size_t i = 0; i < run->measurements.count; i++) {
        const bg_measurement *each = &run->measurements.items[i];
        const char *loosened;
        policies[i].policy = bg_stricter_result_policy(
            &loosened, arena, policy_in(arena, &old, each->name),
            policy_in(arena, &new, each->name), each->name, each->stage_of);
    }
    *out = policies;
    return 0;
}

/* Whether a baseline is this machine's, under any fingerprint. */
static bool is_own(const bg_session *session, const char *machine)
{
    const char *rest = bg_after(machine, session->machine.name);
    if (!rest && session->machine.former_name)
        rest = bg_after(machine, session->machine.former_name);
    return rest && (!*rest || (*rest == '-' && strlen(rest + 1) == FINGERPRINT_DIGITS &&
                               strspn(rest + 1, "0123456789abcdef") == FINGERPRINT_DIGITS));
}

/* Lists the machines for which a commit has the suite's baseline. --machine leaves only that. */
static int list_machines(bg_strings *out, const bg_session *session, const char *commit,
                         const char *suite, bg_error *err)
{
    bg_strings all;
    if (bg_baseline_machines(&all, &session->project, commit, suite, err) < 0)
        return -1;
    *out = (bg_strings){0};
    BG_EACH(const char *, machine, all)
        if (!session->settings.machine || is_own(session, *machine))
            BG_PUSH(session->arena, out, *machine);
    return 0;
}

/* Lists those of `machines` whose baseline differs between the revisions. */
static int find_rerecorded(bg_strings *out, const bg_report *report, const bg_project *project,
                           const char *suite, bg_strings machines, bg_error *err)
{
    *out = (bg_strings){0};
    BG_EACH(const char *, machine, machines) {
        const char *path = bg_baseline_path(project, suite, *machine);
        bg_bytes old, new;
        if (bg_tree_read(&old, project, report->base.commit, path, BG_RESULT_FILE_LIMIT, err) < 0 ||
            bg_tree_read(&new, project, report->head.commit, path, BG_RESULT_FILE_LIMIT, err) < 0)
            return -1;
        if (!bg_equal(old.data, new.data))
            BG_PUSH(project->arena, out, *machine);
    }
    return 0;
}

/* Returns this machine if it is listed, or else the first one, or else NULL. */
static const char *prefer_own(const bg_session *session, bg_strings machines)
{
    BG_EACH(const char *, machine, machines)
        if (is_own(session, *machine))
            return *machine;
    return machines.count ? machines.items[0] : NULL;
}

/* A baseline that nobody recorded again would always pass, so one that differs comes first. */
static int choose_machine(const char **out, bg_report *report, const bg_session *session,
                          const char *suite, bg_error *err)
{
    bg_arena *arena = session->arena;
    bg_strings old, new, shared = {0}, rerecorded = {0};
    if (list_machines(&old, session, report->base.commit, suite, err) < 0 ||
        list_machines(&new, session, report->head.commit, suite, err) < 0)
        return -1;
    BG_EACH(const char *, machine, new)
        if (bg_strings_have(old, *machine))
            BG_PUSH(arena, &shared, *machine);
    if (old.count && new.count && !shared.count)
        return bg_fail(err,
                       "the baselines of %s share no machine (%s against %s), and times are "
                       "never compared across machines; record both on one",
                       suite, bg_join(arena, old, ", "), bg_join(arena, new, ", "));
    if (shared.count > 1 &&
        find_rerecorded(&rerecorded, report, &session->project, suite, shared, err) < 0)
        return -1;

    *out = prefer_own(session, rerecorded.count ? rerecorded
                               : shared.count   ? shared
                               : new.count      ? new
                                                : old);
    BG_EACH(const char *, other, rerecorded)
        if (*other != *out)
            BG_PUSH(arena, &report->warnings,
                    bg_format(arena, "%s: another baseline changed too; --machine %s compares it",
                              suite, bg_shell_word(arena, *other)));
    return 0;
}

static int compare_suite(bg_report *report, const bg_session *session, const char *suite,
                         bg_error *err)
{
    const bg_project *project = &session->project;
    const char *base = report->base.commit, *head = report->head.commit, *machine;
    if (choose_machine(&machine, report, session, suite, err) < 0)
        return -1;
    if (!machine)
        return 0;

    const bg_run nothing = {0};
    bg_assessment sides = {.suite = suite};
    bg_baseline_changes baseline_changes;
    if (bg_baseline_load(&sides.base, project, base, suite, machine, err) < 0 ||
        bg_baseline_load(&sides.head, project, head, suite, machine, err) < 0 ||
        bg_baseline_changes_load(&baseline_changes, project, (bg_baseline_place){base, suite},
                                 (bg_baseline_place){head, suite}, err) < 0)
        return -1;
    sides.head = sides.head ? sides.head : &nothing;
    sides.common.acceptances = baseline_changes.acceptances;
    if (find_policies(&sides.policies, report, project, suite, sides.head, err) < 0)
        return -1;
    BG_PUSH(session->arena, &report->suites,
            (bg_report_suite){.name = suite, .mode = "compare", .machine.name = machine});
    assess(report, session, sides);
    return 0;
}

static int resolve(const char **commit, bg_project *project, const char *operand, bg_error *err)
{
    if (bg_project_need_repo(project, err) < 0 ||
        bg_repo_resolve(commit, project->repo, operand, err) < 0)
        return bg_fail_within(err, "%s is no file, so it was taken for a revision", operand);
    return 0;
}

static int compare_revisions(bg_report *report, bg_session *session, const char *old,
                             const char *new, bg_error *err)
{
    bg_project *project = &session->project;
    report->base.reason = old;
    report->head.reason = new;
    bg_strings before, folders;
    if (resolve(&report->base.commit, project, old, err) < 0 ||
        resolve(&report->head.commit, project, new, err) < 0 ||
        bg_tree_list(&before, project, report->base.commit, project->baselines, "", err) < 0 ||
        bg_tree_list(&folders, project, report->head.commit, project->baselines, "", err) < 0)
        return -1;
    BG_EACH(const char *, folder, before)
        bg_strings_add_once(session->arena, &folders, *folder);
    BG_EACH(const char *, folder, folders)
        if (compare_suite(report, session, bg_path_name(*folder), err) < 0)
            bg_report_add_error(report, session->arena, err->message);
    return 0;
}

static bool is_file(const char *operand)
{
    return bg_equal(operand, "-") || bg_exists(operand);
}

int bg_compare(bg_report *report, bg_session *session, const char *old, const char *new,
               const char *format, bg_error *err)
{
    *report = (bg_report){0};
    /* A branch may share its name with a folder, but one real file makes both operands files. */
    bool files = (is_file(old) && is_file(new)) || (is_file(old) && !bg_is_folder(old)) ||
                 (is_file(new) && !bg_is_folder(new));
    if ((files ? compare_files(report, session, old, new, format, err)
               : compare_revisions(report, session, old, new, err)) < 0)
        return -1;

    if (report->error)
        return 0;
    BG_EACH(const bg_result, result, report->results)
        if (bg_result_was_compared(result) || result->status == BG_STATUS_ERROR)
            return 0;
    if (!report->results.count && report->suites.count && session->settings.filters.count)
        return bg_nothing_matches(session->arena, session->settings.filters, err);
    if (!files && !report->suites.count && session->settings.machine)
        return bg_fail(err, "neither %s nor %s has a baseline for the machine %s; check --machine",
                       old, new, session->settings.machine);
    return bg_fail(err, "nothing was compared: %s and %s share no %s", old, new,
                   files ? "gated figure; check that they are results of the same benchmarks"
                         : "baseline; `benchgate record` writes one, to be committed");
}

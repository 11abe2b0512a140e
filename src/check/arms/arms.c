#include "check/arms/arms.h"

#include "check/arms/head.h"
#include "check/plan/effective_policy.h"
#include "core/util/file.h"
#include "os/files.h"
#include "project/tree.h"
#include "runner/failures.h"

typedef struct {
    bg_arms *arms;
    bg_session *session;
    const bg_plan *plan;
    const bg_suite_plan *suite_plan;
} builder;

static void note(const builder *b, const char *text)
{
    BG_PUSH(b->session->arena, &b->arms->notes, text);
}

static void warn(const builder *b, const char *text)
{
    bg_arms_warn(b->arms, b->session->arena, text);
}

static int no_baseline(const builder *b, bg_error *err)
{
    bg_arena *arena = b->session->arena;
    const char *suite = b->suite_plan->base_name;
    bg_strings others;
    if (bg_baseline_machines(&others, &b->session->project, b->plan->base, suite, err) < 0)
        return -1;
    return bg_fail(err,
                   "the base has no baseline of %s for this machine, %s%s%s. Run `benchgate "
                   "record` here and commit it, or use --mode paired, which needs none",
                   suite, b->arms->platform.machine.name, others.count ? "; only for " : "",
                   bg_join(arena, others, ", "));
}

/* Baselines that a sparse checkout omits are read from HEAD, so that they do not seem deleted. */
static int find_heads_baselines(bg_baseline_place *out, const builder *b, bg_error *err)
{
    const bg_project *project = &b->session->project;
    *out = (bg_baseline_place){b->plan->head, b->suite_plan->head.name};
    const char *folder = bg_baseline_folder(project, out->suite);
    const char *tracked = bg_project_tracked_path(project, folder);
    const char *commit = bg_repo_head(project->repo);
    if (out->commit || !tracked || !commit || bg_exists(folder))
        return 0;
    bg_strings committed, files = {0};
    if (bg_repo_list(&committed, project->repo, commit, tracked, err) < 0 ||
        (committed.count && bg_repo_files(&files, project->repo, NULL, err) < 0))
        return -1;
    BG_EACH(const char *, path, files)
        if (bg_path_within(*path, tracked))
            out->commit = commit;
    return 0;
}

static int load_baselines(const builder *b, bg_error *err)
{
    bg_arms *arms = b->arms;
    const bg_project *project = &b->session->project;
    const char *machine = arms->platform.machine.name;
    bg_baseline_place base = {b->plan->base, b->suite_plan->base_name}, head;
    if (find_heads_baselines(&head, b, err) < 0 ||
        bg_baseline_changes_load(&arms->baseline_changes, project, base, head, err) < 0)
        return -1;
    if (arms->baseline_changes.abandoned)
        warn(b, bg_format(project->arena,
                          "this change leaves the baselines of %s behind, so later changes will "
                          "have none; run `benchgate record`, and commit it",
                          base.suite));

    /* Head's baseline is not used here, but once merged, a broken one would fail every check. */
    bg_error why;
    bool rewritten = arms->baseline_changes.rerecorded;
    if (rewritten &&
        bg_baseline_load(&arms->next, project, head.commit, head.suite, machine, &why) < 0) {
        warn(b, bg_format(project->arena, "head's baseline is unreadable: %s", why.message));
        rewritten = false;
    }
    if (bg_baseline_load(&arms->recorded, project, base.commit, base.suite, machine, err) < 0) {
        if (!rewritten)
            return -1;
        warn(b,
             bg_format(project->arena, "head replaces an unreadable baseline: %s", err->message));
    }
    if (arms->mode == BG_MODE_PAIRED || arms->recorded)
        return 0;
    if (!arms->next)
        return no_baseline(b, err);

    const bg_suite_file *old = b->suite_plan->base_match;
    if (old && !bg_equal(old->fingerprint.text, b->suite_plan->head.file->fingerprint.text))
        warn(b, "this change alters `fingerprint`, which leaves the base's baselines behind");
    note(b, "this change adds the first baseline for this machine, so nothing was compared");
    return 0;
}

/* Finds the commit that last changed the baselines. Without one, *absent says why. */
static void find_baseline_commit(const char **absent, const builder *b)
{
    const bg_project *project = &b->session->project;
    const char *folder =
        bg_tree_path(project, b->plan->base, bg_baseline_folder(project, b->suite_plan->base_name));
    bg_error why;
    *absent = NULL;
    if (!folder)
        *absent = "the baselines are kept outside the repository";
    else if (bg_repo_last_change(&b->arms->baseline_commit, project->repo, b->plan->base, folder,
                                 &why) < 0)
        *absent = bg_copy(project->arena, why.message);
    else if (!b->arms->baseline_commit)
        *absent = "the base has no baseline yet; one from `init` or `benchgate record` counts once "
                  "it is merged";
    if (*absent)
        b->arms->baseline_commit = NULL;
}

/* Finds what the base has changed and accepted since the baseline, as far as history reaches. */
static void find_unrecorded(const builder *b)
{
    bg_arms *arms = b->arms;
    const bg_project *project = &b->session->project;
    bg_baseline_place base = {b->plan->base, b->suite_plan->base_name};
    if (!arms->recorded)
        return;
    bg_baseline_age age =
        bg_baseline_age_of(project, base, arms->platform.machine.name, arms->recorded);
    note(b, age.description);
    arms->base_has_moved_on = age.is_outdated;

    bg_baseline_place then = {age.commit, base.suite};
    bg_baseline_changes since;
    bg_error ignored;
    if (then.commit && !bg_equal(then.commit, arms->baseline_commit) &&
        bg_baseline_changes_load(&since, project, then, base, &ignored) == 0)
        arms->unrecorded = since.acceptances;
}

static void request(const builder *b, size_t arm, const char *commit, const bg_suite_source *own,
                    const char *role)
{
    const bg_suite_file *head = b->suite_plan->head.file;
    b->arms->requests[arm] = (bg_build_request){commit, own->file ? own->file : head, head,
                                                &b->arms->platform, .role = role};
    b->arms->requests[arm].other = &b->arms->builds[arm == BG_BASE ? BG_HEAD : BG_BASE];
    b->arms->requests[arm].working_tree = commit ? NULL : b->arms->working_tree;
}

static int build(const builder *b, size_t arm, const char *commit, const bg_suite_source *own,
                 const char *role, bg_error *err)
{
    request(b, arm, commit, own, role);
    return bg_arms_build_one(b->arms, b->session, arm, err);
}

/* A new link applies at once, as the base may need it, but it could give the base head's code. */
static void warn_of_new_links(const builder *b)
{
    const bg_suite_file *old = b->suite_plan->base_match;
    BG_EACH(const char *, link, b->suite_plan->head.file->link)
        if (old && !bg_strings_have(old->link, *link))
            warn(b, bg_format(b->session->arena,
                              "this change adds %s to `link`, so the base uses the working tree's; "
                              "make sure that it holds none of head's code",
                              *link));
}

/* Builds the baseline commit if its code differs from the base's. On failure, *absent says why. */
static int build_baseline_arm(const char **absent, const builder *b, bg_error *err)
{
    bg_arena *arena = b->session->arena;
    const char *commit = b->arms->baseline_commit;
    bool differs = false;
    bg_suite_source own;
    if (bg_differ_in_code(&differs, &b->session->project, commit, b->plan->base, err) < 0 ||
        (differs &&
         (bg_source_at(&own, &b->session->project, commit, &b->suite_plan->head, err) < 0 ||
          build(b, BG_BASELINE_ARM, commit, &own, "the baseline commit", err) < 0))) {
        *absent = bg_copy(arena, err->message);
        b->arms->builds[BG_BASELINE_ARM].root = NULL;
        /* A shallow clone may lack the commit, but a full disk must not change a verdict. */
        const char *cache = b->arms->builds[BG_BASE].cache.folder;
        return bg_host_stopped(&b->session->host) ? -1 : bg_check_space(cache, *absent, err);
    }
    if (b->arms->builds[BG_BASELINE_ARM].failure)
        *absent = bg_why_no_baseline_arm(b->arms, arena);
    return 0;
}

static int replace_base(const builder *b, bg_error *err)
{
    bg_arena *arena = b->session->arena;
    bg_build *base = &b->arms->builds[BG_BASE], *baseline_arm = &b->arms->builds[BG_BASELINE_ARM];
    const char *role = bg_format(arena, "the base %s", bg_short_commit(arena, b->plan->base));
    if (!baseline_arm->root)
        return bg_build_error(base, role,
                              "No baseline commit can stand in for it. If the build needs "
                              "untracked files, name them in `link`; else pass --against a "
                              "commit that builds.",
                              err);
    warn(b, bg_format(arena,
                      "%s does not build (%s), so head was judged against the baseline "
                      "commit %s",
                      role, base->failure, bg_short_commit(arena, b->arms->baseline_commit)));
    bg_build_release(base, b->session);
    *base = *baseline_arm;
    b->arms->requests[BG_BASE] = b->arms->requests[BG_BASELINE_ARM];
    b->arms->requests[BG_BASE].other = NULL;
    *baseline_arm = (bg_build){0};
    return 0;
}

static int build_references(const builder *b, const char *no_drift, bg_error *err)
{
    bg_arena *arena = b->session->arena;
    const bg_suite_plan *suite_plan = b->suite_plan;
    warn_of_new_links(b);
    if (build(b, BG_BASE, b->plan->base, &suite_plan->base, "the base", err) < 0)
        return -1;
    const char *failure = b->arms->builds[BG_BASE].failure;
    if (failure && !suite_plan->base.text.data) {
        note(b, bg_format(arena,
                          "the base lacks this suite, and cannot build it: %s. If the build needs "
                          "untracked files, name them in `link`",
                          failure));
        return 0;
    }

    bool drift = bg_checks_drift(suite_plan->base_match, suite_plan->head.file);
    if (!no_drift && (drift || failure) && build_baseline_arm(&no_drift, b, err) < 0)
        return -1;
    if (failure)
        return replace_base(b, err);
    if (drift && no_drift)
        note(b, bg_format(arena, "drift was not checked: %s", no_drift));
    return 0;
}

int bg_arms_build(bg_arms *arms, bg_session *session, const bg_plan *plan,
                  const bg_suite_plan *suite_plan, bg_error *err)
{
    const builder b = {arms, session, plan, suite_plan};
    arms->suite = suite_plan->head.name;
    arms->base = plan->base;
    if (suite_plan->base.broken)
        warn(&b, bg_format(session->arena,
                           "the base's suite is unreadable, so head's stands in "
                           "for it: %s",
                           suite_plan->base.broken));
    const char *no_drift;
    find_baseline_commit(&no_drift, &b);
    request(&b, BG_HEAD, plan->head, &suite_plan->head, "head");
    arms->began = bg_next_file_time();
    if ((!plan->head && bg_survey_working_tree(arms->working_tree, session, err) < 0) ||
        bg_platform_of(&arms->platform, session, suite_plan->head.file, err) < 0 ||
        load_baselines(&b, err) < 0 || bg_begin_head(arms, session, err) < 0)
        return -1;
    if (arms->mode != BG_MODE_PAIRED)
        find_unrecorded(&b);
    else if (build_references(&b, no_drift, err) < 0)
        return -1;
    /* Changes are found from head's files, and a commit has none on disk until it is built. */
    if ((!plan->head && bg_arms_find_changes(arms, session, err) < 0) ||
        bg_finish_head(arms, session, err) < 0)
        return -1;
    return plan->head ? bg_arms_find_changes(arms, session, err) : 0;
}

int bg_arms_find_changes(bg_arms *arms, bg_session *session, bg_error *err)
{
    bg_arena *arena = session->arena;
    bg_repo *repo = session->project.repo;
    const bg_build *base = &arms->builds[BG_BASE];
    const char *head = arms->requests[BG_HEAD].commit, *copy = arms->builds[BG_HEAD].slot.tree;
    bg_strings committed, files = {0};
    if (!base->root)
        return 0;
    if (bg_repo_changes(&committed, repo, arms->requests[BG_BASE].commit,
                        head ? head : bg_repo_head(repo), err) < 0 ||
        (!head && bg_list_edits(&files, arena, arms->working_tree, repo, &base->slot, err) < 0))
        return -1;
    BG_EACH(const char *, file, committed)
        BG_PUSH(arena, &files, *file);
    arms->changes =
        bg_changes_between(arena, files, &base->slot.inventory, copy ? copy : bg_repo_root(repo));
    return 0;
}

void bg_arms_release(bg_arms *arms, bg_session *session)
{
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        bg_build_release(&arms->builds[arm], session);
}

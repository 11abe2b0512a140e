#include "gate/lineup.h"

#include "gate/terms.h"
#include "util/file.h"

typedef struct {
    bg_lineup *lineup;
    bg_session *session;
    const bg_agenda *agenda;
    const bg_chapter *chapter;
} muster;

static void note(const muster *m, const char *text)
{
    BG_PUSH(m->session->arena, &m->lineup->notes, text);
}

static void warn(const muster *m, const char *text)
{
    bg_arena *arena = m->session->arena;
    BG_PUSH(arena, &m->lineup->warnings, bg_format(arena, "%s: %s", m->chapter->head.name, text));
}

static int no_baseline(const muster *m, bg_error *err)
{
    bg_arena *arena = m->session->arena;
    const char *suite = m->chapter->base_name;
    bg_strings others;
    if (bg_baseline_machines(&others, &m->session->project, m->agenda->base, suite, err) < 0)
        return -1;
    return bg_fail(err,
                   "the base has no baseline of %s for this machine, %s%s%s. Run `benchgate "
                   "record` here and commit it, or use --mode paired, which needs none",
                   suite, m->lineup->platform.machine.name, others.count ? "; only for " : "",
                   bg_join(arena, others, ", "));
}

/* A sparse checkout may leave the baselines out, which is not to have deleted them. */
static int find_heads_shelf(bg_shelf *out, const muster *m, bg_error *err)
{
    const bg_project *project = &m->session->project;
    *out = (bg_shelf){m->agenda->head, m->chapter->head.name};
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

static int load_baselines(const muster *m, bg_error *err)
{
    bg_lineup *lineup = m->lineup;
    const bg_project *project = &m->session->project;
    const char *machine = lineup->platform.machine.name;
    bg_shelf base = {m->agenda->base, m->chapter->base_name}, head;
    if (find_heads_shelf(&head, m, err) < 0 ||
        bg_amendments_load(&lineup->amendments, project, base, head, err) < 0)
        return -1;
    if (lineup->amendments.abandoned)
        warn(m, bg_format(project->arena,
                          "this change leaves the baselines of %s behind, so later changes will "
                          "have none; run `benchgate record`, and commit it",
                          base.suite));

    /* Head's own copy judges nothing; but once merged, a broken one would stop every check. */
    bg_error why;
    bool rewritten = lineup->amendments.rerecorded;
    if (rewritten &&
        bg_baseline_load(&lineup->next, project, head.commit, head.suite, machine, &why) < 0) {
        warn(m, bg_format(project->arena, "head's baseline is unreadable: %s", why.message));
        rewritten = false;
    }
    if (bg_baseline_load(&lineup->recorded, project, base.commit, base.suite, machine, err) < 0) {
        if (!rewritten)
            return -1;
        warn(m,
             bg_format(project->arena, "head replaces an unreadable baseline: %s", err->message));
    }
    if (lineup->mode == BG_MODE_PAIRED || lineup->recorded)
        return 0;
    if (!lineup->next)
        return no_baseline(m, err);

    const bg_suite_file *old = m->chapter->precedent;
    if (old && !bg_equal(old->fingerprint.text, m->chapter->head.file->fingerprint.text))
        warn(m, "this change alters `fingerprint`, which leaves the base's baselines behind");
    note(m, "this change adds the first baseline for this machine, so nothing was compared");
    return 0;
}

/* Sets the baseline commit, or *absent to why there is none. */
static void find_baseline_commit(const char **absent, const muster *m)
{
    const bg_project *project = &m->session->project;
    const char *folder =
        bg_project_tracked_path(project, bg_baseline_folder(project, m->chapter->base_name));
    bg_error why;
    *absent = NULL;
    if (!folder)
        *absent = "the baselines are kept outside the repository";
    else if (bg_repo_last_change(&m->lineup->baseline_commit, project->repo, m->agenda->base,
                                 folder, &why) < 0)
        *absent = bg_copy(project->arena, why.message);
    else if (!m->lineup->baseline_commit)
        *absent = "the base has no baseline yet; `benchgate record` and a commit start one";
    if (*absent)
        m->lineup->baseline_commit = NULL;
}

/* Where history is too shallow to tell, there are taken to be none. */
static void find_unrecorded(const muster *m)
{
    bg_lineup *lineup = m->lineup;
    const bg_project *project = &m->session->project;
    bg_shelf base = {m->agenda->base, m->chapter->base_name}, then = base;
    if (!lineup->recorded || !lineup->baseline_commit)
        return;
    const char *path = bg_project_tracked_path(
        project, bg_baseline_path(project, base.suite, lineup->platform.machine.name));
    bg_amendments since;
    bg_error ignored;
    if (bg_repo_last_change(&then.commit, project->repo, lineup->baseline_commit, path, &ignored) ==
            0 &&
        then.commit && !bg_equal(then.commit, lineup->baseline_commit) &&
        bg_amendments_load(&since, project, then, base, &ignored) == 0)
        lineup->unrecorded = since.acceptances;
}

/* Whether the baseline commit differs from the base in more than baselines. */
static int holds_other_code(bool *out, const muster *m, bg_error *err)
{
    const bg_project *project = &m->session->project;
    const char *baselines = bg_project_tracked_path(project, project->baselines);
    bg_strings changed;
    if (bg_repo_changes(&changed, project->repo, m->lineup->baseline_commit, m->agenda->base, err) <
        0)
        return -1;
    *out = false;
    BG_EACH(const char *, path, changed)
        *out = *out || !bg_path_within(*path, baselines);
    return 0;
}

static int build(const muster *m, size_t arm, const char *commit, const bg_source *own,
                 const char *role, bg_error *err)
{
    const bg_suite_file *head = m->chapter->head.file;
    bg_build_request request = {commit, own->file ? own->file : head, head, &m->lineup->platform,
                                role};
    int status = bg_build_arm(&m->lineup->builds[arm], m->session, &request, err);
    if (m->lineup->builds[arm].wrote_through_links)
        warn(m, bg_format(m->session->arena,
                          "building %s wrote into the working tree through `link`, so the arms may "
                          "share what was built; link only what builds do not write",
                          role));
    return status;
}

/* A link takes effect at once, since the base may need it; but it could hand over head's code. */
static void warn_of_new_links(const muster *m)
{
    const bg_suite_file *old = m->chapter->precedent;
    BG_EACH(const char *, link, m->chapter->head.file->link)
        if (old && !bg_strings_have(old->link, *link))
            warn(m, bg_format(m->session->arena,
                              "this change adds %s to `link`, so the base uses the working tree's; "
                              "make sure that it holds none of head's code",
                              *link));
}

/* Builds the baseline commit, unless it holds the base's code. Sets *absent where that fails. */
static int build_anchor(const char **absent, const muster *m, bg_error *err)
{
    bg_arena *arena = m->session->arena;
    const char *commit = m->lineup->baseline_commit;
    bool differs = false;
    bg_source own;
    if (holds_other_code(&differs, m, err) < 0 ||
        (differs && (bg_source_at(&own, &m->session->project, commit, &m->chapter->head, err) < 0 ||
                     build(m, BG_ANCHOR, commit, &own, "the baseline commit", err) < 0))) {
        *absent = bg_copy(arena, err->message);
        m->lineup->builds[BG_ANCHOR].root = NULL;
        return bg_host_interrupted(&m->session->host) ? -1 : 0;
    }
    const char *failure = m->lineup->builds[BG_ANCHOR].failure;
    if (failure)
        *absent = bg_format(arena,
                            "the baseline commit %s no longer builds: %s; `benchgate record` "
                            "starts afresh",
                            bg_short_commit(arena, commit), failure);
    return 0;
}

static int replace_base(const muster *m, bg_error *err)
{
    bg_arena *arena = m->session->arena;
    bg_build *base = &m->lineup->builds[BG_BASE], *anchor = &m->lineup->builds[BG_ANCHOR];
    const char *role = bg_format(arena, "the base %s", bg_short_commit(arena, m->agenda->base));
    if (!anchor->root)
        return bg_build_complain(base, role,
                                 "No baseline commit can stand in for it. If the build needs "
                                 "untracked files, name them in `link`; else pass --against a "
                                 "commit that builds.",
                                 err);
    warn(m, bg_format(arena,
                      "%s does not build (%s), so head was judged against the baseline "
                      "commit %s",
                      role, base->failure, bg_short_commit(arena, m->lineup->baseline_commit)));
    bg_build_release(base, m->session);
    *base = *anchor;
    *anchor = (bg_build){0};
    return 0;
}

static int build_references(const muster *m, const char *no_drift, bg_error *err)
{
    bg_arena *arena = m->session->arena;
    const bg_chapter *chapter = m->chapter;
    warn_of_new_links(m);
    if (build(m, BG_BASE, m->agenda->base, &chapter->base, "the base", err) < 0)
        return -1;
    const char *failure = m->lineup->builds[BG_BASE].failure;
    if (failure && !chapter->base.text.data) {
        note(m, bg_format(arena, "the base lacks this suite, and cannot build it: %s", failure));
        return 0;
    }

    bool drift = bg_checks_drift(chapter->precedent, chapter->head.file);
    if (!no_drift && (drift || failure) && build_anchor(&no_drift, m, err) < 0)
        return -1;
    if (failure)
        return replace_base(m, err);
    if (drift && no_drift)
        note(m, bg_format(arena, "drift was not checked: %s", no_drift));
    return 0;
}

int bg_lineup_build(bg_lineup *lineup, bg_session *session, const bg_agenda *agenda,
                    const bg_chapter *chapter, bg_error *err)
{
    const muster m = {lineup, session, agenda, chapter};
    if (chapter->base.broken)
        warn(&m, bg_format(session->arena,
                           "the base's suite is unreadable, so head's stands in "
                           "for it: %s",
                           chapter->base.broken));
    const char *no_drift;
    find_baseline_commit(&no_drift, &m);
    if (bg_platform_of(&lineup->platform, session, chapter->head.file, err) < 0 ||
        load_baselines(&m, err) < 0 ||
        build(&m, BG_HEAD, agenda->head, &chapter->head, "head", err) < 0)
        return -1;
    if (lineup->builds[BG_HEAD].failure)
        return bg_build_complain(&lineup->builds[BG_HEAD],
                                 bg_format(session->arena, "the suite %s", chapter->head.name),
                                 "Mend the build, and check again.", err);
    if (lineup->mode == BG_MODE_PAIRED)
        return build_references(&m, no_drift, err);
    find_unrecorded(&m);
    return 0;
}

void bg_lineup_release(bg_lineup *lineup, bg_session *session)
{
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        bg_build_release(&lineup->builds[arm], session);
}

/* Choosing the commit that a change is judged against. docs/base.md has the usual cases. */
#include <fnmatch.h>
#include <string.h>

#include "project/git/target.h"

static int choose(bg_base *out, const char *commit, const char *reason)
{
    *out = (bg_base){.commit = commit, .reason = reason};
    return 0;
}

static int choose_parent(bg_base *out, const bg_base_search *search, size_t which,
                         const char *reason, bg_error *err)
{
    if (search->repo->shallow && !bg_repo_has(search->repo, search->parents.items[which]))
        return bg_fail(err, "this shallow clone lacks the base, the parent of %s; %s",
                       bg_short_commit(search->arena, search->head),
                       bg_advise_on_clone(search, "--deepen=1", search->head));
    return choose(out, search->parents.items[which], reason);
}

/* Chooses a commit that the CI service names, which the clone may lack. */
static int choose_named(bg_base *out, const bg_base_search *search, const char *commit,
                        const char *reason, bg_error *err)
{
    if (!bg_repo_has(search->repo, commit))
        return bg_fail(err, "this clone lacks the base, %s (%s); %s",
                       bg_short_commit(search->arena, commit), reason,
                       bg_advise_on_commit(search, commit));
    return choose(out, commit, reason);
}

static int choose_merge_base(bg_base *out, const bg_base_search *search, bg_branch other,
                             bg_error *err)
{
    if (!other.tip)
        return bg_fail(
            err, "this clone lacks the branch %s, which the change is judged against; %s",
            other.name, bg_advise_on_branch(search, search->service.merge_ref ? "*" : other.name));
    const char *commit = NULL;
    if (bg_merge_base(&commit, search->repo, search->head, other.tip, err) < 0)
        return -1;
    if (!commit && search->repo->shallow)
        return bg_fail(err, "this shallow clone ends before %s and %s meet; %s",
                       bg_short_commit(search->arena, search->head), other.shown,
                       bg_advise_on_clone(search, "--unshallow", ""));
    if (!commit)
        return bg_fail(err,
                       "%s and %s share no history; name the commit to judge against with "
                       "--against REV",
                       bg_short_commit(search->arena, search->head), other.shown);
    return choose(out, commit, bg_format(search->arena, "merge-base with %s", other.shown));
}

/* Reports whether head merged the branch into a side branch, and then became the branch's tip. */
static bool merges_from(const bg_base_search *search, const char *name)
{
    bg_arena *arena = search->arena;
    const char *subject = search->subject;
    bool from_it =
        bg_after(subject, bg_format(arena, "Merge branch '%s' into ", name)) ||
        !fnmatch(bg_format(arena, "Merge remote-tracking branch '*/%s' into *", name), subject, 0);
    return search->parents.count == 2 && from_it &&
           !bg_ends_with(subject, bg_format(arena, " into %s", name)) &&
           !bg_ends_with(subject, bg_format(arena, " into '%s'", name));
}

/* Returns the nearest commit before head that a CI job has judged, or NULL. */
static const char *find_checked(const bg_base_search *search)
{
    enum { LONGEST_PUSH = 1000 }; /* This keeps the walk from reading all of a long history. */
    const char *commit = search->parents.items[0];
    for (size_t steps = 0; search->checked.count && steps < LONGEST_PUSH; steps++) {
        bg_commit_header header;
        bg_error absent; /* A shallow clone ends here. */
        if (!bg_repo_has(search->repo, commit))
            break;
        if (bg_strings_have(search->checked, commit))
            return commit;
        if (bg_find_header(&header, search->repo, commit, &absent) < 0 || !header.parents.count)
            break;
        commit = bg_hex(search->arena, header.parents.items);
    }
    return NULL;
}

/*
 * Chooses the base of a head that is on the branch `name`, and so is its own merge-base. The base
 * is HEAD if there are uncommitted changes, else the last commit that was checked, else head's
 * parent. `why` ends the reason.
 */
static int choose_previous(bg_base *out, const bg_base_search *search, const char *name,
                           const char *why, bg_error *err)
{
    const char *head =
        search->is_working_tree ? "HEAD" : bg_short_commit(search->arena, search->head);
    bool dirty = false, second = merges_from(search, name);
    if (bg_has_uncommitted_changes(&dirty, search, err) < 0)
        return -1;
    if (dirty)
        return choose(out, search->head, "HEAD, as the changes are uncommitted");
    if (!search->parents.count)
        return choose(out, search->head, bg_format(search->arena, "%s, which has no parent", head));
    const char *checked = second ? NULL : find_checked(search);
    if (checked)
        return choose(
            out, checked,
            bg_format(search->arena, "the last commit of %s that was checked here", name));
    return choose_parent(
        out, search, second,
        bg_format(search->arena, "%s parent of %s, %s%s", second ? "second" : "first", head, why,
                  search->service.automated ? ", so only the last commit is judged" : ""),
        err);
}

/* What the real branch gained since an earlier job fetched it would pass for part of the change. */
static bool may_be_stale(const bg_base_search *search, bg_branch other, const char *merge_base)
{
    bg_strings fetched;
    return search->service.reuses_clones && search->repo->remote &&
           !(search->parents.count == 1 && bg_equal(merge_base, search->parents.items[0])) &&
           bg_last_fetched_as(&fetched, search->repo, other.tip) &&
           !bg_strings_have(fetched, bg_format(search->arena, "refs/heads/%s", other.name));
}

static int choose_by_branch(bg_base *out, const bg_base_search *search, bg_branch other,
                            bg_error *err)
{
    if (choose_merge_base(out, search, other, err) < 0)
        return -1;
    if (bg_equal(out->commit, search->head))
        return choose_previous(out, search, other.name,
                               bg_format(search->arena, "which is on %s", other.shown), err);
    if (may_be_stale(search, other, out->commit))
        return bg_fail(err, "%s may be out of date, since %s reuses its clones; %s", other.shown,
                       search->service.name, bg_advise_on_branch(search, other.name));
    return 0;
}

/* A workflow may check out another commit than the one that the service meant to build. */
static bool is_services_commit(const bg_base_search *search)
{
    return !search->service.commit || bg_equal(search->service.commit, search->head);
}

static bool is_services_merge(const bg_base_search *search)
{
    const bg_service *service = &search->service;
    if (search->parents.count != 2 || bg_equal(search->head, service->source_commit))
        return false;
    return (service->merged && is_services_commit(search)) ||
           bg_equal(search->parents.items[1], service->source_commit);
}

static int for_pull_request(bg_base *out, const bg_base_search *search, bg_error *err)
{
    const bg_service *service = &search->service;
    if (service->builds_target && bg_equal(service->commit, search->head))
        return bg_fail(err,
                       "pull_request_target has checked out %s, without the pull request's "
                       "changes; run the workflow on pull_request instead",
                       service->target_branch);
    if (service->merge_base && !bg_equal(service->merge_base, search->head) &&
        (is_services_commit(search) || bg_equal(search->head, service->source_commit)))
        return choose_named(out, search, service->merge_base,
                            bg_format(search->arena, "merge-base with %s, according to %s",
                                      service->target_branch, service->name),
                            err);
    bg_branch target;
    if (bg_find_target(&target, search, err) < 0)
        return -1;
    return choose_by_branch(out, search, target, err);
}

/* The first parent of the server's trial merge is the target's tip, unless that merge is old. */
static int for_unnamed_target(bg_base *out, const bg_base_search *search, bg_branch trunk,
                              bg_error *err)
{
    const char *ref = search->service.merge_ref, *merge = bg_repo_reference(search->repo, ref);
    bg_commit_header header = {0};
    if (merge && bg_find_header(&header, search->repo, merge, err) < 0)
        return -1;
    if (header.parents.count == 2 &&
        bg_equal(bg_hex(search->arena, &header.parents.items[1]), search->head)) {
        bg_branch target = {.name = "HEAD",
                            .shown = bg_format(search->arena, "the target of %s", ref),
                            .tip = bg_hex(search->arena, &header.parents.items[0])};
        return choose_by_branch(out, search, target, err);
    }
    if (choose_by_branch(out, search, trunk, err) < 0)
        return -1;
    out->reason = bg_format(search->arena, "%s, as %s does not name the request's target",
                            out->reason, search->service.name);
    return bg_check_no_other_target(search, out->commit, err);
}

static int for_default_branch(bg_base *out, const bg_base_search *search, bg_error *err)
{
    const bg_service *service = &search->service;
    bg_arena *arena = search->arena;
    const char *name = service->branch, *before = service->before;
    if (service->before_unknown)
        return bg_fail(err,
                       "cannot tell where %s stood before this push; name the base with "
                       "--against REV\n%s",
                       name, service->before_unknown);
    bool has_it = bg_repo_has(search->repo, before), is_later = bg_equal(before, search->head);
    if (has_it && service->before_was_built &&
        bg_is_ancestor(&is_later, search->repo, search->head, before, err) < 0)
        return -1;
    if (!before || is_later)
        return choose_previous(
            out, search, name,
            bg_format(arena, "as %s names no earlier tip of %s", service->name, name), err);
    if (has_it)
        return choose(out, before, bg_format(arena, "tip of %s before the push", name));
    if (search->repo->shallow && !service->forced)
        return bg_fail(err, "this shallow clone lacks %s, the tip of %s before the push; %s",
                       bg_short_commit(arena, before), name,
                       bg_advise_on_clone(search, "--unshallow", ""));
    return choose_previous(
        out, search, name,
        bg_format(arena, "as a force push discarded the earlier tip of %s", name), err);
}

static bool names_trial_merge(const char *ref)
{
    return fnmatch("refs/*/[0-9]*/merge", ref, 0) == 0 && !bg_after(ref, "refs/heads/");
}

/*
 * Reports whether head is a server's trial merge of a pull request, whose first parent is the
 * target. A branch's own merge of its target has the parents the other way round.
 */
static bool is_trial_merge(const bg_base_search *search)
{
    bg_repo *repo = search->repo;
    if (search->parents.count != 2 || search->service.branch || bg_current_branch(repo))
        return false;
    bg_strings fetched, local = bg_references_under(repo, "");
    bg_last_fetched_as(&fetched, repo, search->head);
    BG_EACH(const char *, ref, fetched)
        if (names_trial_merge(*ref))
            return true;
    BG_EACH(const char *, ref, local)
        if (names_trial_merge(*ref) && bg_equal(bg_repo_reference(repo, *ref), search->head))
            return true;
    return bg_equal(search->subject, bg_format(search->arena, "Merge %s into %s",
                                               search->parents.items[1], search->parents.items[0]));
}

/* Reports whether head is a merge that was not fetched as a branch, is on none, and names none. */
static bool is_anonymous_merge(const bg_base_search *search)
{
    bg_strings fetched;
    bg_last_fetched_as(&fetched, search->repo, search->head);
    return search->parents.count == 2 && search->is_working_tree && !fetched.count &&
           !bg_current_branch(search->repo) && !strstr(search->subject, "branch '");
}

static int without_default_branch(bg_base *out, const bg_base_search *search, bg_error *err)
{
    /* This is a guess, so it is made only outside CI, where a person will read the reason. */
    if (!search->service.automated && is_anonymous_merge(search))
        return choose_parent(out, search, 0, "first parent of the detached merge commit", err);
    if (!search->parents.count)
        return choose_previous(out, search, "", "", err);
    const char *remote = bg_repo_remote(search->repo);
    if (!search->repo->remote)
        return bg_fail(err, "found no default branch to judge against, neither main nor master; "
                            "name yours with --base BRANCH");
    return bg_fail(err,
                   "found no default branch to judge against; %s. If it is called neither main "
                   "nor master, then run `git remote set-head %s --auto`, or pass --base %s/BRANCH",
                   bg_advise_on_branch(search, "*"), bg_shell_word(search->arena, remote), remote);
}

static int infer(bg_base *out, const bg_base_search *search, bg_error *err)
{
    const bg_service *service = &search->service;
    if (is_services_merge(search))
        return choose_parent(
            out, search, 0,
            bg_format(search->arena, "first parent of %s's merge commit", service->name), err);
    if (service->merged_onto && is_services_commit(search))
        return choose_named(
            out, search, service->merged_onto,
            bg_format(search->arena, "what %s put this change on top of", service->name), err);
    if (service->target_branch)
        return for_pull_request(out, search, err);
    if (is_trial_merge(search))
        return choose_parent(out, search, 0, "first parent of the pull request's merge commit",
                             err);

    bg_branch trunk = bg_find_default_branch(search);
    const char *pushed = is_services_commit(search) ? service->branch : NULL;
    if (pushed && (trunk.name ? bg_equal(pushed, trunk.name)
                              : bg_equal(pushed, "main") || bg_equal(pushed, "master")))
        return for_default_branch(out, search, err);
    if (!trunk.name)
        return without_default_branch(out, search, err);
    if (bg_prefer_original(&trunk, search, err) < 0)
        return -1;
    return service->merge_ref && is_services_commit(search)
               ? for_unnamed_target(out, search, trunk, err)
               : choose_by_branch(out, search, trunk, err);
}

static void expand_id(const char **commit, bg_repo *repo)
{
    bg_error absent;
    if (*commit)
        bg_repo_resolve(commit, repo, *commit, &absent);
}

int bg_find_base(bg_base *out, bg_repo *repo, bg_base_request request, bg_error *err)
{
    bg_arena *arena = repo->arena;
    if (request.against) {
        *out = (bg_base){.reason = bg_format(arena, "--against %s", request.against)};
        return bg_repo_resolve(&out->commit, repo, request.against, err);
    }
    bg_base_search search = {
        .repo = repo,
        .arena = arena,
        .service = bg_service_from_environment(arena),
        .is_working_tree = !request.head,
        .checked = request.checked,
    };
    bg_commit_header header;
    if (bg_repo_resolve(&search.head, repo, request.head ? request.head : "HEAD", err) < 0 ||
        bg_find_header(&header, repo, search.head, err) < 0)
        return -1;
    BG_EACH(const git_oid, parent, header.parents)
        BG_PUSH(arena, &search.parents, bg_hex(arena, parent));
    search.subject = header.subject;
    expand_id(&search.service.commit, repo);
    expand_id(&search.service.target_commit, repo);
    if (!request.base)
        return infer(out, &search, err);

    bg_branch other = {.name = request.base, .shown = request.base};
    if (bg_repo_resolve(&other.tip, repo, request.base, err) < 0 ||
        choose_merge_base(out, &search, other, err) < 0)
        return -1;
    bool same = bg_equal(out->commit, search.head), dirty = false;
    if (same && search.is_working_tree && bg_is_dirty(&dirty, repo, err) < 0)
        return -1;
    out->is_head = same && !dirty;
    return 0;
}

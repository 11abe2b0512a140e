#include "project/git/target.h"

#include <string.h>

const char *bg_advise_on_clone(const bg_base_search *search, const char *options,
                               const char *wanted)
{
    bg_arena *arena = search->arena;
    const char *setting = search->service.full_history;
    if (search->repo->partial)
        options = bg_format(arena, "%s%s--refetch --no-filter", options, *options ? " " : "");
    const char *fetch = bg_advise_fetch(search->repo, options, wanted);
    if (!search->service.automated)
        return fetch;
    return bg_format(arena, "%s. In later jobs, `benchgate fetch-history` does that%s%s", fetch,
                     setting ? "; or set " : "", setting ? setting : "");
}

const char *bg_advise_on_commit(const bg_base_search *search, const char *commit)
{
    return bg_advise_on_clone(search, search->repo->shallow ? "--unshallow" : "", commit);
}

const char *bg_advise_on_branch(const bg_base_search *search, const char *name)
{
    return bg_advise_on_commit(search, bg_format(search->arena, "+refs/heads/%s:refs/remotes/%s/%s",
                                                 name, bg_repo_remote(search->repo), name));
}

/* Some services give their checkout the target's name, which says nothing of the real branch. */
static bool is_checkout(const bg_base_search *search, bg_branch local)
{
    const bg_service *service = &search->service;
    return service->automated && (search->repo->remote || service->target_branch) &&
           bg_equal(local.tip, bg_repo_head(search->repo));
}

static bg_branch find_branch(const bg_base_search *search, const char *name)
{
    bg_branch theirs = bg_branch_of(search->repo, bg_repo_remote(search->repo), name);
    bg_branch local = bg_branch_of(search->repo, NULL, name);
    return theirs.tip || is_checkout(search, local) ? theirs : local;
}

bg_branch bg_find_default_branch(const bg_base_search *search)
{
    bg_repo *repo = search->repo;
    if (search->service.default_branch)
        return find_branch(search, search->service.default_branch);
    bg_branch found = bg_default_branch_of(repo, bg_repo_remote(repo));
    if (found.tip)
        return found;
    found = bg_default_branch_of(repo, NULL);
    /* The only branch of a repository that was never cloned is its default, whatever its name. */
    if (!found.tip && bg_current_branch(repo) && !repo->shallow && !search->service.name &&
        bg_references_under(repo, "refs/heads/").count == 1 &&
        !bg_references_under(repo, "refs/remotes/").count)
        found = bg_branch_of(repo, NULL, bg_current_branch(repo));
    return is_checkout(search, found) ? (bg_branch){0} : found;
}

const char *bg_repo_default_branch(bg_repo *repo)
{
    return bg_find_default_branch(&(bg_base_search){.repo = repo, .arena = repo->arena}).name;
}

/* Finds the merge-base of head and `tip`. *out is NULL unless that descends from `known`. */
static int later_merge_base(const char **out, const bg_base_search *search, const char *tip,
                            const char *known, bg_error *err)
{
    bool later = false;
    if (bg_merge_base(out, search->repo, search->head, tip, err) < 0 ||
        (*out && !bg_equal(*out, known) &&
         bg_is_ancestor(&later, search->repo, known, *out, err) < 0))
        return -1;
    *out = later ? *out : NULL;
    return 0;
}

int bg_has_uncommitted_changes(bool *out, const bg_base_search *search, bg_error *err)
{
    *out = false;
    return search->is_working_tree && !search->service.automated
               ? bg_is_dirty(out, search->repo, err)
               : 0;
}

/*
 * A fork's default branch lags behind the original's, whose commits are no part of the change. A
 * remote other than `upstream` is not the original if it got them by a push from here, or if it has
 * the whole change: it is then a place to deploy to, or the fork of the change's author.
 */
int bg_prefer_original(bg_branch *trunk, const bg_base_search *search, bg_error *err)
{
    bg_repo *repo = search->repo;
    const char *known = NULL;
    if (trunk->tip && repo->remotes.count > 1 &&
        bg_merge_base(&known, repo, search->head, trunk->tip, err) < 0)
        return -1;
    BG_EACH(const char *, remote, repo->remotes) {
        bg_branch other = bg_default_branch_of(repo, *remote);
        bool is_upstream = bg_equal(*remote, "upstream"), dirty = false;
        if (!known || !other.tip || (!is_upstream && bg_was_pushed(repo, other)))
            continue;
        const char *later = NULL;
        if (later_merge_base(&later, search, other.tip, known, err) < 0 ||
            (bg_equal(later, search->head) && bg_has_uncommitted_changes(&dirty, search, err) < 0))
            return -1;
        if (later && (is_upstream || dirty || !bg_equal(later, search->head))) {
            *trunk = other;
            known = later;
        }
    }
    return 0;
}

/*
 * In a fork's clone, the branch with the target's name may be out of date, or be the request
 * itself. The commit that the service names is then used.
 */
int bg_find_target(bg_branch *out, const bg_base_search *search, bg_error *err)
{
    const bg_service *service = &search->service;
    bg_repo *repo = search->repo;
    const char *name = service->target_branch, *named = service->target_commit;
    *out =
        service->target_remote ? bg_branch_of(repo, service->target_remote, name) : (bg_branch){0};
    if (!out->tip)
        *out = find_branch(search, name);
    if (!named)
        return 0;
    bool is_request = out->tip && bg_equal(out->tip, service->source_commit), lags = false;
    if (!bg_repo_has(repo, named)) {
        if (!is_request && (!out->tip || repo->shallow))
            return 0;
        /* Only a whole id can be fetched. */
        return bg_fail(err, "this clone's %s is %s, and lacks %s, the tip of the real one; %s",
                       name, is_request ? "the fork's" : "out of date",
                       bg_short_commit(search->arena, named),
                       strlen(named) == strlen(search->head) ? bg_advise_on_commit(search, named)
                                                             : bg_advise_on_branch(search, name));
    }
    if (out->tip && bg_is_ancestor(&lags, repo, out->tip, named, err) < 0)
        return -1;
    if (!out->tip || is_request || (lags && !bg_equal(out->tip, named)))
        *out = (bg_branch){.name = name, .shown = name, .tip = named};
    return 0;
}

int bg_check_no_other_target(const bg_base_search *search, const char *base, bg_error *err)
{
    bg_repo *repo = search->repo;
    const char *remote = bg_repo_remote(repo), *nearest = NULL;
    bg_strings names =
        bg_references_under(repo, bg_format(search->arena, "refs/remotes/%s/", remote));
    BG_EACH(const char *, name, names) {
        bg_branch other = bg_branch_of(repo, remote, *name);
        const char *later = NULL;
        if (other.tip && !bg_equal(*name, search->service.branch) &&
            later_merge_base(&later, search, other.tip, base, err) < 0)
            return -1;
        if (later && !bg_equal(later, search->head)) {
            nearest = other.shown;
            base = later;
        }
    }
    if (!nearest)
        return 0;
    return bg_fail(err,
                   "%s does not name the target of this request, which shares commits with %s. If "
                   "that is the target, run `benchgate check --base %s`. `benchgate fetch-history` "
                   "lets the check tell by itself, once the server has written %s",
                   search->service.name, nearest, bg_shell_word(search->arena, nearest),
                   search->service.merge_ref);
}

/* Finding branches, and what the clone remembers of how it got them. */
#include <string.h>

#include "project/git/internal.h"

bg_branch bg_branch_of(bg_repo *repo, const char *remote, const char *name)
{
    const char *shown = remote ? bg_format(repo->arena, "%s/%s", remote, name) : name;
    const char *ref = bg_format(repo->arena, "refs/%s/%s", remote ? "remotes" : "heads", shown);
    return (bg_branch){name, shown, ref, bg_repo_reference(repo, ref)};
}

/* Returns where a symbolic reference points, without `prefix`, or else NULL. */
static const char *symbolic_target(bg_repo *repo, const char *name, const char *prefix)
{
    git_reference *reference = NULL;
    const char *target = NULL;
    if (git_reference_lookup(&reference, repo->git, name) == 0)
        target = bg_copy(repo->arena, git_reference_symbolic_target(reference));
    git_reference_free(reference);
    return target ? bg_after(target, prefix) : NULL;
}

const char *bg_current_branch(bg_repo *repo)
{
    return symbolic_target(repo, "HEAD", "refs/heads/");
}

bg_branch bg_default_branch_of(bg_repo *repo, const char *remote)
{
    const char *names[] = {NULL, "main", "master"};
    if (remote) {
        const char *prefix = bg_format(repo->arena, "refs/remotes/%s/", remote);
        const char *named = symbolic_target(repo, bg_format(repo->arena, "%sHEAD", prefix), prefix);
        names[0] = named ? named : "HEAD";
    }
    for (size_t i = !remote; i < BG_COUNT(names); i++) {
        bg_branch found = bg_branch_of(repo, remote, names[i]);
        if (found.tip)
            return found;
    }
    return (bg_branch){0};
}

bg_strings bg_references_under(bg_repo *repo, const char *prefix)
{
    git_strarray all = {0};
    bg_strings names = {0};
    git_reference_list(&all, repo->git);
    for (size_t i = 0; i < all.count; i++)
        if (bg_after(all.strings[i], prefix))
            BG_PUSH(repo->arena, &names, bg_copy(repo->arena, all.strings[i] + strlen(prefix)));
    git_strarray_dispose(&all);
    bg_strings_sort(&names);
    return names;
}

bool bg_was_pushed(bg_repo *repo, bg_branch branch)
{
    git_reflog *log = NULL;
    const git_reflog_entry *last =
        git_reflog_read(&log, repo->git, branch.ref) == 0 ? git_reflog_entry_byindex(log, 0) : NULL;
    bool pushed = last && bg_equal(git_reflog_entry_message(last), "update by push");
    git_reflog_free(log);
    return pushed;
}

typedef struct {
    bg_arena *arena;
    const char *commit;
    bg_strings *names;
} fetch_query;

static int note_fetched(const char *name, const char *url, const git_oid *id, unsigned merges,
                        void *payload)
{
    (void)url;
    (void)merges;
    const fetch_query *query = payload;
    if (name && bg_after(name, "refs/") && bg_equal(git_oid_tostr_s(id), query->commit))
        bg_strings_add_once(query->arena, query->names, name);
    return 0;
}

bool bg_last_fetched_as(bg_strings *out, bg_repo *repo, const char *commit)
{
    *out = (bg_strings){0};
    fetch_query query = {repo->arena, commit, out};
    return git_repository_fetchhead_foreach(repo->git, note_fetched, &query) != GIT_ENOTFOUND;
}

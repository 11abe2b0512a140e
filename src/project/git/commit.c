/*
 * Naming and reading commits. Headers are parsed here because libgit2 1.9 hides the parents of a
 * shallow clone's oldest commits, which makes them look like roots.
 */
#include <stdlib.h>
#include <string.h>

#include "project/git/internal.h"

static bool parse_id(git_oid *out, const bg_repo *repo, const char *text)
{
    return text && bg_parse_id(out, repo, text, strlen(text));
}

bool bg_repo_has(bg_repo *repo, const char *commit)
{
    git_oid id;
    return parse_id(&id, repo, commit) && git_odb_exists(repo->objects, &id);
}

bool bg_shallow_clone_lacks(bg_repo *repo, const git_oid *id)
{
    return repo->shallow && !git_odb_exists(repo->objects, id);
}

static void explain_damage(const git_oid *id, bg_error *err)
{
    bg_error_set(err, "git object %s is missing or damaged; run `git fsck`, or clone again",
                 git_oid_tostr_s(id));
}

void bg_explain_unreadable(const bg_repo *repo, const git_oid *id, bg_error *err)
{
    if (repo->partial && !git_odb_exists(repo->objects, id))
        bg_error_set(err, "this partial clone lacks files of older commits; %s",
                     bg_advise_fetch(repo, "--refetch --no-filter", ""));
    else
        explain_damage(id, err);
}

/* `text` ends in a NUL. */
static bool parse_header(bg_commit_header *out, bg_arena *arena, const bg_repo *repo,
                         const char *text)
{
    const char *line = text, *value = bg_after(line, "tree ");
    if (!value || !bg_parse_id(&out->tree, repo, value, strcspn(value, "\n")))
        return false;
    for (const char *end; *line != '\n' && (end = strchr(line, '\n')); line = end + 1) {
        git_oid parent;
        if ((value = bg_after(line, "parent ")) &&
            bg_parse_id(&parent, repo, value, (size_t)(end - value)))
            BG_PUSH(arena, &out->parents, parent);
        if (bg_after(line, "committer ") && (value = memrchr(line, '>', (size_t)(end - line))))
            out->time = strtoll(value + 1, NULL, 10);
    }
    line += strspn(line, "\n");
    out->subject = bg_trim(bg_copy_bytes(arena, line, strcspn(line, "\n")));
    return true;
}

int bg_read_header(bg_commit_header *out, bg_arena *arena, bg_repo *repo, const git_oid *id,
                   bg_error *err)
{
    bg_commit_header header = {.id = *id};
    git_odb_object *object = NULL;
    bool read = git_odb_read(&object, repo->objects, id) == 0 &&
                git_odb_object_type(object) == GIT_OBJECT_COMMIT &&
                parse_header(&header, arena, repo, git_odb_object_data(object));
    git_odb_object_free(object);
    if (read) {
        *out = header;
        return 0;
    }
    if (bg_shallow_clone_lacks(repo, id))
        return bg_fail(err, "this shallow clone lacks commit %s; %s",
                       bg_short_commit(repo->arena, bg_hex(arena, id)),
                       bg_advise_fetch(repo, "--unshallow", ""));
    explain_damage(id, err);
    return -1;
}

int bg_find_header(bg_commit_header *out, bg_repo *repo, const char *commit, bg_error *err)
{
    git_oid id;
    if (!parse_id(&id, repo, commit))
        return bg_fail(err, "the repository has no commit yet; make one with `git commit`");
    return bg_read_header(out, repo->arena, repo, &id, err);
}

int bg_repo_commit(bg_commit *out, bg_repo *repo, const char *commit, bg_error *err)
{
    bg_commit_header header;
    if (bg_find_header(&header, repo, commit, err) < 0)
        return -1;
    *out = (bg_commit){
        .id = bg_hex(repo->arena, &header.id),
        .tree = bg_hex(repo->arena, &header.tree),
        .subject = header.subject,
        .parent = header.parents.count ? bg_hex(repo->arena, header.parents.items) : NULL,
        .time = header.time,
    };
    for (size_t i = 1; i < header.parents.count; i++)
        BG_PUSH(repo->arena, &out->merged, bg_hex(repo->arena, &header.parents.items[i]));
    return 0;
}

static bool names_something(bg_repo *repo, const char *revision)
{
    git_object *object = NULL;
    bool found = git_revparse_single(&object, repo->git, revision) == 0;
    git_object_free(object);
    return found;
}

/* Suggests what might bring `name`, a revision without ~ or ^, into the clone. */
static const char *advise_on_name(bg_repo *repo, const char *name)
{
    bg_arena *arena = repo->arena;
    const char *remote = bg_repo_remote(repo), *deepen = repo->shallow ? "--unshallow" : "";
    const char *tracking = bg_format(arena, "%s/%s", remote, name);
    const char *branch = bg_after(name, bg_format(arena, "%s/", remote));
    git_oid id;
    if (names_something(repo, tracking))
        return bg_format(arena, "did you mean %s?", tracking);
    if (!repo->remote)
        return "check its spelling against `git log --oneline --decorate --all`";

    const char *fetch = NULL;
    if (parse_id(&id, repo, name))
        fetch = bg_advise_fetch(repo, deepen, name);
    else if (branch)
        fetch = bg_advise_fetch(repo, deepen,
                                bg_format(arena, "+refs/heads/%s:refs/remotes/%s", branch, name));
    else
        fetch = bg_advise_fetch(repo, repo->shallow ? "--unshallow --tags" : "--tags", "");
    return bg_format(arena, "check its spelling, or %s%s", fetch,
                     branch || parse_id(&id, repo, name)
                         ? ""
                         : bg_format(arena, "; a branch of the remote is called %s", tracking));
}

static int explain_unknown(bg_repo *repo, const char *revision, int code, bg_error *err)
{
    const char *name = bg_copy_bytes(repo->arena, revision, strcspn(revision, "~^"));
    if (code == GIT_EAMBIGUOUS)
        return bg_fail(err, "'%s' is short for several objects; give more of the id", revision);
    if (bg_equal(name, "HEAD") && !bg_repo_head(repo))
        return bg_fail(err, "the repository has no commit yet; make one with `git commit`");
    if (!names_something(repo, name))
        return bg_fail(err, "'%s' names no commit in this repository; %s", revision,
                       advise_on_name(repo, name));
    if (repo->shallow && !bg_equal(name, revision))
        return bg_fail(err, "'%s' lies beyond the history of this shallow clone; %s", revision,
                       bg_advise_fetch(repo, "--unshallow", ""));
    return bg_fail(err, "'%s' names no commit in this repository; see `git log --oneline %s`",
                   revision, bg_shell_word(repo->arena, name));
}

static int look_up(const char **commit, bg_repo *repo, const char *revision)
{
    git_object *named = NULL, *peeled = NULL;
    int code = git_revparse_single(&named, repo->git, revision);
    if (code == 0 && (code = git_object_peel(&peeled, named, GIT_OBJECT_COMMIT)) == 0)
        *commit = bg_hex(repo->arena, git_object_id(peeled));
    git_object_free(peeled);
    git_object_free(named);
    return code;
}

/*
 * Follows the ~N and ^N of a revision, or gives NULL. libgit2 stops at the edge of a shallow clone
 * from 1.7 on, even where another fetch has brought the commits beyond it.
 */
static const char *follow_parents(bg_repo *repo, const char *revision)
{
    const char *commit = NULL, *step = revision + strcspn(revision, "~^");
    look_up(&commit, repo, bg_copy_bytes(repo->arena, revision, (size_t)(step - revision)));
    while (commit && (*step == '~' || *step == '^')) {
        size_t digits = strspn(step + 1, "0123456789");
        size_t number = digits ? strtoul(step + 1, NULL, 10) : 1;
        size_t which = *step == '^' ? number : 1, times = *step == '^' ? number > 0 : number;
        for (; commit && times; times--) {
            bg_commit_header header;
            bg_error absent;
            bool has_it = bg_find_header(&header, repo, commit, &absent) == 0 &&
                          which <= header.parents.count;
            commit = has_it ? bg_hex(repo->arena, &header.parents.items[which - 1]) : NULL;
        }
        step += 1 + digits;
    }
    return !*step && bg_repo_has(repo, commit) ? commit : NULL;
}

int bg_repo_resolve(const char **commit, bg_repo *repo, const char *revision, bg_error *err)
{
    /* libgit2 1.5 does not know git's shorthand for HEAD. */
    if (*revision == '@' && strchr("~^", revision[1]))
        revision = bg_format(repo->arena, "HEAD%s", revision + 1);
    int code = look_up(commit, repo, revision);
    const char *beyond = code < 0 && repo->shallow ? follow_parents(repo, revision) : NULL;
    if (beyond)
        *commit = beyond;
    return code == 0 || beyond ? 0 : explain_unknown(repo, revision, code, err);
}

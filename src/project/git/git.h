/*
 * Reading a git repository. Nothing here changes it or touches the network. Commits are full
 * hexadecimal ids, and paths start at the repository's root. Where a shallow or partial clone lacks
 * an object, the error gives the `git fetch` command that gets it.
 */
#ifndef BG_PROJECT_GIT_GIT_H
#define BG_PROJECT_GIT_GIT_H

#include <stdint.h>

#include "core/util/text.h"

typedef struct bg_repo bg_repo;

/*
 * Opens the repository at or above `folder`; *out is NULL where there is none. The strings that
 * the other functions return live in `arena`, unless they take one.
 */
int bg_repo_open(bg_repo **out, bg_arena *arena, const char *folder, bg_error *err);
void bg_repo_close(bg_repo *repo);
/* Returns the working tree's absolute path, with links resolved and no final slash. */
const char *bg_repo_root(const bg_repo *repo);
/* Finds where git looks for hooks. The folder is absolute, and may not exist yet. */
int bg_repo_hooks(const char **folder, bg_repo *repo, bg_error *err);

/*
 * Lists the variables that tie git to one repository, ending in NULL. Hooks inherit them, and they
 * would send a child's git commands to the wrong tree.
 */
const char *const *bg_git_local_variables(void);

int bg_repo_resolve(const char **commit, bg_repo *repo, const char *revision, bg_error *err);
/* Returns NULL before the first commit. */
const char *bg_repo_head(bg_repo *repo);
/* Returns the name of the default branch, or NULL if the clone does not tell. */
const char *bg_repo_default_branch(bg_repo *repo);

typedef struct {
    const char *id, *tree, *subject;
    const char *parent; /* the first parent, which a shallow clone may lack; NULL for a root */
    bg_strings merged;  /* the parents after the first */
    int64_t time;       /* seconds since 1970 */
} bg_commit;

int bg_repo_commit(bg_commit *out, bg_repo *repo, const char *commit, bg_error *err);

/* out->data is NULL where the commit has no such file. Symbolic links are followed. */
int bg_repo_read(bg_bytes *out, bg_arena *arena, bg_repo *repo, const char *commit,
                 const char *path, size_t limit, bg_error *err);
/* Lists the names in a commit's folder, sorted. A folder that does not exist has none. */
int bg_repo_list(bg_strings *out, bg_repo *repo, const char *commit, const char *path,
                 bg_error *err);
typedef struct {
    const char *path, *target; /* The target is as the link spells it. */
} bg_symlink;
typedef BG_LIST(bg_symlink) bg_symlinks;

int bg_repo_symlinks(bg_symlinks *out, bg_repo *repo, const char *commit, bg_error *err);
/* Lists a commit's files. A NULL commit stands for the working tree, less its ignored files. */
int bg_repo_files(bg_strings *out, bg_repo *repo, const char *commit, bg_error *err);
/* Reports whether the working tree's rules ignore the path. */
bool bg_repo_ignores(bg_repo *repo, const char *path);
/*
 * Lists the files and submodules that differ between two commits. A NULL `to` stands for the
 * working tree, with its untracked files but not its ignored ones.
 */
int bg_repo_changes(bg_strings *out, bg_repo *repo, const char *from, const char *to,
                    bg_error *err);

/*
 * Finds the newest commit in the first-parent history of `start` that changed `path`, or NULL if
 * `start` has no such path. Fails if the clone's history ends before that is known.
 */
int bg_repo_last_change(const char **commit, bg_repo *repo, const char *start, const char *path,
                        bg_error *err);

/* A version is a file that a commit added or rewrote. bg_repo_read_content() reads its two ids. */
typedef struct {
    const char *path;               /* the path within the folder that was asked about */
    const char *content, *previous; /* `previous` is NULL for a new file */
} bg_version;

typedef struct {
    bg_commit commit;
    BG_LIST(bg_version) files;
} bg_edit;

typedef struct {
    BG_LIST(bg_edit) edits; /* newest first */
    const char *cut_off;    /* a warning that a shallow clone ends too early, or NULL */
} bg_log;

/*
 * Lists what the first-parent commits of since..until wrote in `folder`. A NULL `since` is the
 * beginning. The oldest commit of a shallow clone counts as having added all that it holds.
 */
int bg_repo_log(bg_log *out, bg_repo *repo, const char *since, const char *until,
                const char *folder, bg_error *err);
int bg_repo_read_content(bg_bytes *out, bg_arena *arena, bg_repo *repo, const char *content,
                         size_t limit, bg_error *err);

/*
 * Lists the commits after `good` up to `bad`, oldest first, along the first parents of `bad`. If
 * `good` is on a side branch, the list starts at the commit that merged it. Fails if `good` is not
 * an ancestor of `bad`.
 */
int bg_repo_first_parents(bg_strings *out, bg_repo *repo, const char *good, const char *bad,
                          bg_error *err);

typedef BG_LIST(bg_strings) bg_stretches;

/*
 * Appends the first-parent commits of `tip` that `trunk` lacks, cut into stretches wherever the
 * branch merged the trunk. A stretch is oldest first, and starts with the commit that it builds on.
 */
int bg_repo_branch(bg_stretches *out, bg_repo *repo, const char *tip, const char *trunk,
                   bg_error *err);

typedef struct {
    const char *against, *base; /* the values of --against and --base, or NULL */
    const char *head;           /* the commit of --head, or NULL for the working tree */
    bg_strings checked;         /* commits that earlier CI jobs are known to have judged */
} bg_base_request;

typedef struct {
    const char *commit;
    const char *reason; /* a phrase such as "merge-base with origin/main" */
    bool is_head;       /* --base led to head itself, and nothing has changed since. */
} bg_base;

/* Chooses the commit that a change is judged against, as docs/base.md describes. */
int bg_find_base(bg_base *out, bg_repo *repo, bg_base_request request, bg_error *err);

/* A checkout may lack a submodule's objects, or the content that Git LFS or a filter would give. */
typedef struct {
    const char *path;
    const char *problem; /* a sentence that says what is missing and how to get it */
    bool lfs;
    bg_strings filtered; /* the files that have a filter, and still hold what git stores */
    bg_strings command;  /* the command that rewrites the filtered files once they are removed */
} bg_unfetched_path;
typedef BG_LIST(bg_unfetched_path) bg_unfetched_paths;

/* Returns the settings of the external filters that a checkout needs, one on each line. */
const char *bg_repo_filters(bg_repo *repo);

/*
 * Checks a commit and its submodules out into `folder`, which is absolute and does not exist yet.
 * The folder gets a .git of its own that shares the repository's objects, so that a build can run
 * `git describe`. What is missing is listed in *gaps, and the caller decides whether it matters.
 */
int bg_repo_checkout(bg_unfetched_paths *gaps, bg_repo *repo, const char *commit,
                     const char *folder, bg_error *err);

#endif

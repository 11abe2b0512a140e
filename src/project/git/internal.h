/* Declares what the files of this folder share, and no other folder sees. */
#ifndef BG_PROJECT_GIT_INTERNAL_H
#define BG_PROJECT_GIT_INTERNAL_H

#include <git2.h>

#include "project/git/git.h"

struct bg_repo {
    bg_arena *arena;
    git_repository *git;
    git_odb *objects;
    git_config *config;
    const char *root;
    const char *private_folder, *common_folder; /* Both are .git, except in a linked worktree. */
    const char *remote; /* "origin" if it exists, else the first remote, else NULL */
    bg_strings remotes;
    bool shallow, partial;
};

#define BG_WITHOUT_GIT \
    "or use `benchgate run --json` and `benchgate compare`, which need no repository"
#define BG_WITHOUT_INDEX "or judge the commit alone with --head HEAD"

/* formats.c */

/* Returns false unless the text is a whole id of this repository's kind. */
bool bg_parse_id(git_oid *out, const bg_repo *repo, const char *text, size_t length);
/* Returns libgit2's code. A NULL `path` gives an empty index. */
int bg_open_index(git_index **out, const bg_repo *repo, const char *path);
/* Makes libgit2 open repositories with extensions that it does not know. */
void bg_allow_extensions(void);
/* Fails where the libgit2 in use cannot read the repository's objects or references. */
int bg_check_formats(bg_repo *repo, bg_error *err);
int bg_refuse_sha256(const char *folder, bg_error *err);
/* Returns the configuration that another repository needs in order to share this one's objects. */
const char *bg_format_settings(const bg_repo *repo);

/* repo.c */

/* Opens a submodule's git folder, whoever owns it. `root` is its working tree, if any. */
int bg_repo_open_git_folder(bg_repo **out, bg_arena *arena, const char *git_folder,
                            const char *root, bg_error *err);
/* The message is meaningful only straight after a call to libgit2 that failed. */
const char *bg_libgit2_message(void);
const char *bg_hex(bg_arena *arena, const git_oid *id);
/* Returns the commit that a fully named reference leads to, or NULL. */
const char *bg_repo_reference(bg_repo *repo, const char *name);
const char *bg_repo_remote(const bg_repo *repo);
/* Returns "run `git fetch OPTIONS REMOTE WANTED`". `options` and `wanted` may be "". */
const char *bg_advise_fetch(const bg_repo *repo, const char *options, const char *wanted);

/* branches.c */

typedef struct {
    const char *name, *shown, *ref; /* "main", "origin/main", "refs/remotes/origin/main" */
    const char *tip;                /* NULL where the clone lacks the branch */
} bg_branch;

/* In these two, a NULL `remote` stands for the local branches. */
bg_branch bg_branch_of(bg_repo *repo, const char *remote, const char *name);
/* Finds the remote's HEAD, or else main or master. Every field is NULL if none of them exists. */
bg_branch bg_default_branch_of(bg_repo *repo, const char *remote);
/* Returns NULL if HEAD is detached. */
const char *bg_current_branch(bg_repo *repo);
/* Lists the references that start with `prefix`, sorted and without it. */
bg_strings bg_references_under(bg_repo *repo, const char *prefix);
/* Reports whether a remote's branch last moved because this clone pushed to it. */
bool bg_was_pushed(bg_repo *repo, bg_branch branch);
/* Lists the server's names for a commit in the last `git fetch`. Returns false if none was run. */
bool bg_last_fetched_as(bg_strings *out, bg_repo *repo, const char *commit);

/* ownership.c */

/* Fails where git itself would refuse the repository as another user's. */
int bg_check_ownership(const bg_repo *repo, bg_error *err);

/* commit.c */

typedef struct {
    git_oid id, tree;
    BG_LIST(git_oid) parents; /* all parents, even those that a shallow clone lacks */
    int64_t time;
    const char *subject;
} bg_commit_header;

/* `commit` may be any text, or NULL. */
bool bg_repo_has(bg_repo *repo, const char *commit);
int bg_read_header(bg_commit_header *out, bg_arena *arena, bg_repo *repo, const git_oid *id,
                   bg_error *err);
int bg_find_header(bg_commit_header *out, bg_repo *repo, const char *commit, bg_error *err);
/* Reports whether this is a shallow clone whose history ends before it reaches the commit. */
bool bg_shallow_clone_lacks(bg_repo *repo, const git_oid *id);
/* Explains why a tree or blob could not be read. */
void bg_explain_unreadable(const bg_repo *repo, const git_oid *id, bg_error *err);
#define bg_fail_unreadable(repo, id, err) (bg_explain_unreadable(repo, id, err), -1)

/* ancestry.c */

/* *out is NULL where the clone shows no common ancestor. */
int bg_merge_base(const char **out, bg_repo *repo, const char *one, const char *other,
                  bg_error *err);
int bg_is_ancestor(bool *out, bg_repo *repo, const char *ancestor, const char *commit,
                   bg_error *err);

/* tree.c */

/* An entry is a file, folder, link or submodule. Its mode is git's, or 0 if it does not exist. */
typedef struct {
    const char *path;
    git_oid id;
    uint32_t mode;
} bg_tree_entry;
typedef BG_LIST(bg_tree_entry) bg_tree_entry_list;

bool bg_is_file(const bg_tree_entry *entry);
/* Looks `path` up in a commit's tree, following symbolic links. */
int bg_tree_find(bg_tree_entry *out, bg_arena *arena, bg_repo *repo, const git_oid *tree,
                 const char *path, bg_error *err);
/* Appends what a folder holds, in git's order; if `deep`, its files and submodules at any depth. */
int bg_tree_entries(bg_tree_entry_list *out, bg_arena *arena, bg_repo *repo, bg_tree_entry folder,
                    bool deep, bg_error *err);
int bg_commit_entries(bg_tree_entry_list *out, bg_arena *arena, bg_repo *repo, const char *commit,
                      bg_error *err);

/* index.c */

/* The caller frees *out, and never writes it. It is empty where the repository has no index. */
int bg_read_index(git_index **out, bg_arena *arena, const bg_repo *repo, bg_error *err);

/* changes.c */

/* Finds whether any tracked file differs from HEAD's. */
int bg_is_dirty(bool *out, bg_repo *repo, bg_error *err);

#endif

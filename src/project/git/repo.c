/* Opens a repository, or explains why it cannot be used. */
#include <git2/sys/repository.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/file.h"
#include "project/git/internal.h"

const char *const *bg_git_local_variables(void)
{
    static const char *const names[] = {
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_CONFIG",
        "GIT_CONFIG_COUNT",
        "GIT_CONFIG_PARAMETERS",
        "GIT_DIR",
        "GIT_GRAFT_FILE",
        "GIT_IMPLICIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_INTERNAL_SUPER_PREFIX",
        "GIT_NO_REPLACE_OBJECTS",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_REPLACE_REF_BASE",
        "GIT_SHALLOW_FILE",
        "GIT_WORK_TREE",
        NULL,
    };
    return names;
}

const char *bg_libgit2_message(void)
{
    const git_error *last = git_error_last();
    return last && last->message ? last->message : "no reason given";
}

/* Each open repository holds one reference to the library. */
static void start_library(void)
{
    if (git_libgit2_init() > 1)
        return;
    bg_allow_extensions();
    /* libgit2 and git interpret safe.directory differently, so ownership.c does that check. */
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    /* These only cost time: our walks read each object once, and git verifies no hashes either. */
    git_libgit2_opts(GIT_OPT_ENABLE_CACHING, 0);
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
}

static int note_remote(const git_config_entry *entry, void *payload)
{
    bg_repo *repo = payload;
    const char *rest = bg_after(entry->name, "remote.");
    if (rest && bg_ends_with(rest, ".url")) {
        const char *name = bg_copy_bytes(repo->arena, rest, strlen(rest) - strlen(".url"));
        bg_strings_add_once(repo->arena, &repo->remotes, name);
        if (!repo->remote || bg_equal(name, "origin"))
            repo->remote = name;
    }
    repo->partial |= (rest && bg_ends_with(rest, ".promisor")) ||
                     bg_equal(entry->name, "extensions.partialclone");
    return 0;
}

static int cannot_open(const char *folder, bg_error *err)
{
    if (strstr(bg_libgit2_message(), "sha256"))
        return bg_refuse_sha256(folder, err);
    return bg_fail(err,
                   "cannot read the repository at %s: %s; see whether `git status` works "
                   "there, " BG_WITHOUT_GIT,
                   folder, bg_libgit2_message());
}

/* Fills in the rest of *repo once libgit2 has opened it. */
static int load_details(bg_repo *repo, bg_error *err)
{
    bg_arena *arena = repo->arena;
    /* Attribute and ignore lookups load the index, which libgit2 may refuse; use an empty one. */
    git_index *empty = NULL;
    bool failed = git_repository_odb(&repo->objects, repo->git) < 0 ||
                  git_repository_config_snapshot(&repo->config, repo->git) < 0 ||
                  bg_open_index(&empty, repo, NULL) < 0 ||
                  git_repository_set_index(repo->git, empty) < 0;
    git_index_free(empty);
    if (failed)
        return cannot_open(repo->root, err);
    repo->private_folder = bg_path_resolve(arena, bg_copy(arena, git_repository_path(repo->git)));
    repo->common_folder =
        bg_path_resolve(arena, bg_copy(arena, git_repository_commondir(repo->git)));
    /* git_repository_is_shallow() looks in the wrong folder in a linked worktree. */
    repo->shallow = bg_exists(bg_path(arena, repo->common_folder, "shallow"));
    git_config_foreach(repo->config, note_remote, repo);
    return bg_check_formats(repo, err);
}

static bg_repo *new_repo(bg_arena *arena)
{
    bg_repo *repo = BG_NEW(arena, bg_repo, 1);
    repo->arena = arena;
    start_library();
    return repo;
}

/* libgit2 reports a broken .git as "no repository". This finds it, to give a better error. */
static int check_broken_git_folder(bg_arena *arena, const char *start, bg_error *err)
{
    for (const char *folder = bg_path_resolve(arena, start);;
         folder = bg_path_folder(arena, folder)) {
        const char *path = bg_path(arena, folder, ".git");
        if (bg_exists(path) && !bg_is_folder(path))
            return bg_fail(err,
                           "%s points to a repository that cannot be reached; in a container, "
                           "mount that too, and after a move run `git worktree repair`",
                           path);
        if (bg_exists(path) && !bg_exists(bg_path(arena, path, "HEAD")))
            return bg_fail(err,
                           "%s is damaged or may not be read; check its permissions, or "
                           "clone again",
                           path);
        if (bg_exists(path) || bg_equal(folder, "/") || bg_equal(folder, "."))
            return 0;
    }
}

/* Ignores GIT_DIR, which hooks inherit: only `folder` decides which repository is opened. */
static int discover(bg_repo *repo, const char *folder, bg_error *err)
{
    int code = git_repository_open_ext(&repo->git, folder, GIT_REPOSITORY_OPEN_CROSS_FS,
                                       getenv("GIT_CEILING_DIRECTORIES"));
    if (code == GIT_ENOTFOUND)
        return check_broken_git_folder(repo->arena, folder, err);
    if (code < 0)
        return cannot_open(folder, err);
    const char *root = git_repository_workdir(repo->git);
    if (!root)
        return bg_fail(err,
                       "%s is a bare repository, with no files to build; work in a clone of it, "
                       "or add a tree with `git worktree add`",
                       folder);
    repo->root = bg_path_resolve(repo->arena, bg_copy(repo->arena, root));
    return load_details(repo, err) < 0 ? -1 : bg_check_ownership(repo, err);
}

static int return_or_close(bg_repo **out, bg_repo *repo, int status)
{
    *out = status == 0 && repo->git ? repo : NULL;
    if (!*out)
        bg_repo_close(repo);
    return status;
}

int bg_repo_open(bg_repo **out, bg_arena *arena, const char *folder, bg_error *err)
{
    bg_repo *repo = new_repo(arena);
    return return_or_close(out, repo, discover(repo, folder, err));
}

int bg_repo_open_git_folder(bg_repo **out, bg_arena *arena, const char *git_folder,
                            const char *root, bg_error *err)
{
    bg_repo *repo = new_repo(arena);
    repo->root = root;
    unsigned flags = GIT_REPOSITORY_OPEN_NO_SEARCH | GIT_REPOSITORY_OPEN_BARE;
    bool opened = git_repository_open_ext(&repo->git, git_folder, flags, NULL) == 0 &&
                  (!bg_is_folder(root) || git_repository_set_workdir(repo->git, root, false) == 0);
    return return_or_close(out, repo,
                           opened ? load_details(repo, err) : cannot_open(git_folder, err));
}

void bg_repo_close(bg_repo *repo)
{
    if (!repo)
        return;
    git_config_free(repo->config);
    git_odb_free(repo->objects);
    git_repository_free(repo->git);
    git_libgit2_shutdown();
}

const char *bg_repo_root(const bg_repo *repo)
{
    return repo->root;
}

int bg_repo_hooks(const char **folder, bg_repo *repo, bg_error *err)
{
    bg_arena *arena = repo->arena;
    git_buf value = {0};
    int code = git_config_get_path(&value, repo->config, "core.hooksPath");
    const char *configured = code == 0 ? bg_copy_bytes(arena, value.ptr, value.size) : NULL;
    git_buf_dispose(&value);
    if (code < 0 && code != GIT_ENOTFOUND)
        return bg_fail(err,
                       "cannot read core.hooksPath: %s; check it with `git config core.hooksPath`",
                       bg_libgit2_message());
    *folder = bg_path_resolve(arena, configured ? bg_path(arena, repo->root, configured)
                                                : bg_path(arena, repo->common_folder, "hooks"));
    if (configured && (!*configured || (bg_exists(*folder) && !bg_is_folder(*folder))))
        return bg_fail(err,
                       "core.hooksPath is '%s', which turns hooks off; run `git config --unset "
                       "core.hooksPath`, or set it to a folder",
                       configured);
    return 0;
}

const char *bg_hex(bg_arena *arena, const git_oid *id)
{
    return bg_copy(arena, git_oid_tostr_s(id));
}

const char *bg_repo_reference(bg_repo *repo, const char *name)
{
    git_oid id;
    return git_reference_name_to_id(&id, repo->git, name) == 0 ? bg_hex(repo->arena, &id) : NULL;
}

const char *bg_repo_head(bg_repo *repo)
{
    return bg_repo_reference(repo, "HEAD");
}

const char *bg_repo_remote(const bg_repo *repo)
{
    return repo->remote ? repo->remote : "origin";
}

const char *bg_advise_fetch(const bg_repo *repo, const char *options, const char *wanted)
{
    bg_arena *arena = repo->arena;
    return bg_format(arena, "run `git fetch %s%s%s%s%s`", options, *options ? " " : "",
                     bg_shell_word(arena, bg_repo_remote(repo)), *wanted ? " " : "",
                     *wanted ? bg_shell_word(arena, wanted) : "");
}

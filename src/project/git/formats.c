/*
 * Handles the formats of a repository's ids and references. git 3.0 defaults to SHA-256 and
 * reftable, which libgit2 reads from 2.0 on. Only this file knows which libgit2 it is built with.
 */
#include <string.h>

#include "core/util/file.h"
#include "project/git/internal.h"

#ifdef GIT_OID_SHA256_HEXSIZE

static size_t id_length(const bg_repo *repo)
{
    return git_repository_oid_type(repo->git) == GIT_OID_SHA256 ? GIT_OID_SHA256_HEXSIZE
                                                                : GIT_OID_SHA1_HEXSIZE;
}

bool bg_parse_id(git_oid *out, const bg_repo *repo, const char *text, size_t length)
{
    return length == id_length(repo) &&
           git_oid_from_prefix(out, text, length, git_repository_oid_type(repo->git)) == 0;
}

int bg_open_index(git_index **out, const bg_repo *repo, const char *path)
{
    git_index_options options = {.version = GIT_INDEX_OPTIONS_VERSION,
                                 .oid_type = git_repository_oid_type(repo->git)};
    return path ? git_index_open_ext(out, path, &options) : git_index_new_ext(out, &options);
}

#else

static size_t id_length(const bg_repo *repo)
{
    (void)repo;
    return GIT_OID_HEXSZ;
}

bool bg_parse_id(git_oid *out, const bg_repo *repo, const char *text, size_t length)
{
    return length == id_length(repo) && git_oid_fromstrn(out, text, length) == 0;
}

int bg_open_index(git_index **out, const bg_repo *repo, const char *path)
{
    (void)repo;
    return path ? git_index_open(out, path) : git_index_new(out);
}

#endif

static bool reads_reftable;

void bg_allow_extensions(void)
{
    git_strarray known = {0};
    git_libgit2_opts(GIT_OPT_GET_EXTENSIONS, &known);
    for (size_t i = 0; i < known.count; i++)
        reads_reftable |= bg_equal(known.strings[i], "refstorage");
    git_strarray_dispose(&known);
    /* These do not affect reading, except for the two that bg_check_formats() looks at. */
    const char *extensions[] = {"objectformat", "partialclone",      "preciousobjects",
                                "refstorage",   "relativeworktrees", "worktreeconfig"};
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, BG_COUNT(extensions));
}

static const char *setting(const bg_repo *repo, const char *name, const char *usual)
{
    const char *value = NULL;
    return git_config_get_string(&value, repo->config, name) == 0 ? value : usual;
}

static const char *object_format(const bg_repo *repo)
{
    return setting(repo, "extensions.objectformat", "sha1");
}

const char *bg_format_settings(const bg_repo *repo)
{
    if (bg_equal(object_format(repo), "sha1"))
        return "[core]\n\trepositoryformatversion = 0\n";
    return bg_format(repo->arena,
                     "[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = %s\n",
                     object_format(repo));
}

int bg_refuse_sha256(const char *folder, bg_error *err)
{
    return bg_fail(
        err,
        "the repository at %s names its objects by SHA-256, which this libgit2 cannot "
        "read; build benchgate with one that can, work in a SHA-1 repository, " BG_WITHOUT_GIT,
        folder);
}

/* Submodules have references of their own, and git refuses those that need no migrating. */
static const char *migration(bg_arena *arena, const char *root)
{
    const char *migrate = "refs migrate --ref-format=files", *quoted = bg_shell_word(arena, root);
    if (!bg_exists(bg_path(arena, root, ".gitmodules")))
        return bg_format(arena, "run `git -C %s %s`", quoted, migrate);
    return bg_format(arena,
                     "run `git -C %s %s && git -C %s submodule foreach --recursive 'git %s || :'`",
                     quoted, migrate, quoted, migrate);
}

/* The advice clones the remote, as a clone of this clone would default to our current branch. */
static const char *second_clone(const bg_repo *repo)
{
    bg_arena *arena = repo->arena;
    const char *old = bg_shell_word(arena, repo->root);
    const char *new = bg_shell_word(arena, bg_format(arena, "%s-files", repo->root));
    const char *clone =
        repo->remote
            ? bg_format(arena, "\"$(git -C %s remote get-url %s)\" %s && cd %s", old,
                        bg_shell_word(arena, repo->remote), new, new)
            : bg_format(arena, "%s %s && cd %s && git remote set-head origin -d", old, new, new);
    return bg_format(arena,
                     "git cannot convert a repository that has linked worktrees, so to check this "
                     "commit in a second clone, run `git clone --ref-format=files %s && git fetch "
                     "%s HEAD && git checkout FETCH_HEAD && git submodule update --init "
                     "--recursive --ref-format=files`",
                     clone, old);
}

int bg_check_formats(bg_repo *repo, bg_error *err)
{
    enum { SHA1_LENGTH = 40 };
    if (!bg_equal(object_format(repo), "sha1") && id_length(repo) == SHA1_LENGTH)
        return bg_refuse_sha256(repo->root, err);
    const char *references = setting(repo, "extensions.refstorage", "files");
    if (reads_reftable || bg_equal(references, "files"))
        return 0;
    bg_strings linked = {0};
    bg_error ignored;
    bg_folder_list(&linked, repo->arena, bg_path(repo->arena, repo->common_folder, "worktrees"),
                   &ignored);
    return bg_fail(err,
                   "the repository at %s keeps its references in the %s format, which this libgit2 "
                   "cannot read; %s, " BG_WITHOUT_GIT,
                   repo->root, references,
                   linked.count ? second_clone(repo) : migration(repo->arena, repo->root));
}

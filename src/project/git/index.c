/*
 * Opens the index. libgit2 refuses sparse and split indexes, and before 1.8 those without a
 * checksum. Large repositories use all three, so the `git` program then makes a plain copy.
 */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

#include "core/util/file.h"
#include "os/files.h"
#include "project/git/internal.h"

/* Has git rewrite the index in `folder` as a plain one. Returns 0 or an errno value. */
static int run_git(int *status, bg_arena *arena, const bg_repo *repo, const char *folder)
{
    /* clang-format off */
    const char *arguments[] = {
        "git", "-C", repo->root, "--git-dir", repo->private_folder, "--work-tree=.",
        "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null",
        "-c", "core.splitIndex=false", "-c", "index.sparse=false", "-c", "index.skipHash=false",
        "update-index", "--force-write-index", NULL};
    /* clang-format on */

    bg_strings variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!bg_after(*variable, "GIT_"))
            BG_PUSH(arena, &variables, *variable);
    BG_PUSH(arena, &variables, bg_format(arena, "GIT_INDEX_FILE=%s/index", folder));
    /* git writes trees when it expands a sparse index, and would fetch in a partial clone. */
    BG_PUSH(arena, &variables, bg_format(arena, "GIT_OBJECT_DIRECTORY=%s", folder));
    BG_PUSH(arena, &variables, "GIT_ALLOW_PROTOCOL=");
    BG_PUSH(arena, &variables, NULL);

    pid_t child;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int code =
        posix_spawnp(&child, "git", &actions, NULL, (char **)arguments, (char **)variables.items);
    posix_spawn_file_actions_destroy(&actions);
    while (!code && waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    return code;
}

static int open_plain_copy(git_index **out, bg_arena *arena, const bg_repo *repo, const char *path,
                           time_t written, const char *folder, bg_error *err)
{
    const char *copy = bg_path(arena, folder, "index");
    const char *objects = bg_format(arena, "%s/objects\n", repo->common_folder);
    bg_bytes content;
    if (bg_file_read(&content, arena, path, SIZE_MAX, err) < 0 ||
        bg_file_replace(arena, copy, content, err) < 0 ||
        bg_file_replace(arena, bg_path(arena, folder, "info/alternates"),
                        (bg_bytes){objects, strlen(objects)}, err) < 0)
        return -1;
    /*
     * A file that is as new as the index may have changed unnoticed, so it has to be read again.
     * git would do that through the file's filters, which a time of zero on the copy prevents.
     * libgit2 then gets the real time, and reads those files itself.
     */
    utime(copy, &(struct utimbuf){0});
    int status = 0, code = run_git(&status, arena, repo, folder);
    if (code)
        return bg_fail(err,
                       "only git itself can read %s, and git cannot be run: %s; install git and "
                       "put it on the PATH, " BG_WITHOUT_INDEX,
                       path, strerror(code));
    if (status != 0 || utime(copy, &(struct utimbuf){written, written}) < 0 ||
        bg_open_index(out, repo, copy) < 0)
        return bg_fail(err,
                       "%s is damaged, or of an unknown version; see whether `git ls-files` "
                       "works, " BG_WITHOUT_INDEX,
                       path);
    return 0;
}

int bg_read_index(git_index **out, bg_arena *arena, const bg_repo *repo, bg_error *err)
{
    const char *path = bg_path(arena, repo->private_folder, "index"), *folder;
    if (bg_open_index(out, repo, path) == 0)
        return 0;
    struct stat index;
    if (stat(path, &index) < 0)
        return bg_fail(err, "cannot read %s: %s; check its permissions", path, strerror(errno));
    if (bg_make_temporary_folder(&folder, arena, err) < 0)
        return -1;
    int status = open_plain_copy(out, arena, repo, path, index.st_mtime, folder, err);
    bg_error ignored;
    bg_remove(folder, &ignored);
    return status;
}

#include "check/cache/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/file.h"
#include "os/files.h"

enum { CHUNK = 65536 };

static bool same_bytes(const char *one, const char *other)
{
    int a = open(one, O_RDONLY | O_CLOEXEC), b = open(other, O_RDONLY | O_CLOEXEC);
    bool same = a >= 0 && b >= 0;
    for (ssize_t got = 1; same && got > 0;) {
        char ours[CHUNK], theirs[CHUNK];
        got = read(a, ours, CHUNK);
        same = got >= 0 && read(b, theirs, CHUNK) == got && memcmp(ours, theirs, (size_t)got) == 0;
    }
    if (a >= 0)
        close(a);
    if (b >= 0)
        close(b);
    return same;
}

bool bg_same_content(bg_arena *arena, const char *one, const char *other)
{
    struct stat a, b;
    bool has_one = lstat(one, &a) == 0, has_other = lstat(other, &b) == 0;
    if (!has_one || !has_other)
        return has_one == has_other;
    if ((a.st_mode ^ b.st_mode) & (S_IFMT | S_IXUSR))
        return false;
    return S_ISREG(a.st_mode) ? a.st_size == b.st_size && same_bytes(one, other)
                              : bg_equal(bg_link_target(arena, one), bg_link_target(arena, other));
}

/* Returns 0 or an errno value. */
static int copy_file(const char *source, const char *target, mode_t mode)
{
    int from = open(source, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return errno;
    int to = open(target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & S_IXUSR ? 0777 : 0666);
    char chunk[CHUNK];
    ssize_t got = -1;
    while (to >= 0 && (got = read(from, chunk, sizeof chunk)) > 0 &&
           bg_write_all(to, chunk, (size_t)got) == 0)
        continue;
    int cause = got ? errno : 0;
    close(from);
    return to >= 0 && close(to) < 0 && !cause ? errno : cause;
}

/* Behind a linked folder, a path is another file's second name, and may be the user's own file. */
static bool is_behind_link(bg_arena *arena, const char *path)
{
    const char *folder = bg_path_folder(arena, path);
    for (const char *at = folder; !bg_exists(at); at = bg_path_folder(arena, at))
        folder = bg_path_folder(arena, at);
    return !bg_is_folder(folder) || !bg_equal(bg_path_resolve(arena, folder), folder);
}

/* Copies a file or a symbolic link. For a folder, it makes only the parent. */
static int copy_one(bg_arena *arena, const char *source, const char *target, mode_t mode,
                    bg_error *err)
{
    if (bg_folder_make(arena, bg_path_folder(arena, target), err) < 0)
        return -1;
    int cause = S_ISREG(mode) ? copy_file(source, target, mode) : 0;
    if (S_ISLNK(mode) && symlink(bg_link_target(arena, source), target) < 0)
        cause = errno;
    if (cause)
        return bg_fail(err, "cannot copy %s to %s: %s; check the space and the permissions", source,
                       target, strerror(cause));
    return 0;
}

int bg_copy_with_times(bg_arena *arena, const char *source, const char *target, bg_error *err)
{
    struct stat file;
    bg_strings names = {0};
    if (lstat(source, &file) < 0)
        return 0;
    if (S_ISDIR(file.st_mode) ? bg_folder_make(arena, target, err) < 0 ||
                                    bg_folder_list(&names, arena, source, err) < 0
                              : copy_one(arena, source, target, file.st_mode, err) < 0)
        return -1;
    BG_EACH(const char *, name, names)
        if (bg_copy_with_times(arena, bg_path(arena, source, *name), bg_path(arena, target, *name),
                               err) < 0)
            return -1;
    utimensat(AT_FDCWD, target, (struct timespec[]){file.st_atim, file.st_mtim},
              AT_SYMLINK_NOFOLLOW);
    return 0;
}

int bg_remove_within(bg_arena *arena, bg_strings paths, const char *tree, bg_error *err)
{
    BG_EACH(const char *, path, paths) {
        const char *target = bg_path(arena, tree, *path);
        if (!is_behind_link(arena, target) && bg_exists(target) && bg_remove(target, err) < 0)
            return -1;
    }
    return 0;
}

int bg_copy_changes(bg_arena *arena, bg_strings paths, const char *working_tree, const char *tree,
                    bg_error *err)
{
    if (bg_remove_within(arena, paths, tree, err) < 0)
        return -1;
    BG_EACH(const char *, path, paths) {
        const char *source = bg_path(arena, working_tree, *path);
        const char *target = bg_path(arena, tree, *path);
        struct stat file;
        if (lstat(source, &file) < 0 || is_behind_link(arena, source) ||
            is_behind_link(arena, target) || bg_exists(target))
            continue;
        if (copy_one(arena, source, target, file.st_mode, err) < 0)
            return -1;
    }
    return 0;
}

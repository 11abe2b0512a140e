#include "core/util/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A check blocks interrupts, so a wait has to wake this often to look for them. */
enum { INTERRUPT_POLL_MS = 50 };

const char *bg_path(bg_arena *arena, const char *folder, const char *name)
{
    if (!folder || !*folder || *name == '/')
        return name;
    if (!*name)
        return folder;
    return bg_format(arena, "%s%s%s", folder, bg_ends_with(folder, "/") ? "" : "/", name);
}

const char *bg_path_tidy(bg_arena *arena, const char *path)
{
    bg_strings parts = bg_split(arena, path, '/'), kept = {0};
    BG_EACH(const char *, part, parts) {
        if (bg_equal(*part, "..") && kept.count && !bg_equal(kept.items[kept.count - 1], ".."))
            kept.count--;
        else if (**part && !bg_equal(*part, "."))
            BG_PUSH(arena, &kept, *part);
    }
    return bg_format(arena, "%s%s", *path == '/' ? "/" : "", bg_join(arena, kept, "/"));
}

const char *bg_path_folder(bg_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : bg_copy_bytes(arena, path, (size_t)(slash - path));
}

const char *bg_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *bg_path_within(const char *path, const char *folder)
{
    const char *rest = bg_after(path, folder);
    if (!rest || !*rest || !*folder || bg_ends_with(folder, "/"))
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

const char *bg_path_resolve(bg_arena *arena, const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        return bg_copy(arena, real);
    if (bg_equal(path, ".") || bg_equal(path, "/"))
        return path;
    const char *folder = bg_path_resolve(arena, bg_path_folder(arena, path));
    return bg_path_tidy(arena, bg_path(arena, folder, bg_path_name(path)));
}

bool bg_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool bg_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_pipe(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

/* Returns 1 if `fd` can be read, 0 after a short wait, and -1 if an interrupt is pending. */
static int wait_for(int fd)
{
    int ready = poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, INTERRUPT_POLL_MS);
    sigset_t held;
    sigpending(&held);
    errno = EINTR;
    bool interrupted =
        sigismember(&held, SIGINT) || sigismember(&held, SIGTERM) || sigismember(&held, SIGHUP);
    return ready > 0 ? 1 : interrupted ? -1 : 0;
}

static ssize_t read_when_ready(int fd, void *buffer, size_t size)
{
    int ready;
    while (!(ready = wait_for(fd)))
        continue;
    return ready < 0 ? -1 : read(fd, buffer, size);
}

/* Reads and closes `fd`, which is the result of opening `path` and may be -1. */
static int read_whole(bg_bytes *out, bg_arena *arena, int fd, const char *path, size_t limit,
                      ssize_t (*read_some)(int, void *, size_t), bg_error *err)
{
    if (fd < 0)
        return bg_fail(err, "cannot read %s: %s; check the path", path, strerror(errno));

    struct stat status;
    bool too_large = fstat(fd, &status) == 0 && (uint64_t)status.st_size > limit;
    bg_text text = {.arena = arena};
    char chunk[65536];
    ssize_t got = 0;
    while (!too_large && (got = read_some(fd, chunk, sizeof chunk)) > 0) {
        bg_text_add_bytes(&text, chunk, (size_t)got);
        too_large = text.size > limit;
    }
    int cause = errno;
    close(fd);

    if (too_large)
        return bg_fail(err, "%s is over the limit of %zu MiB; split it into smaller files", path,
                       limit >> 20);
    if (got < 0 && cause == EINTR)
        return bg_fail(err, "interrupted while waiting for %s", path);
    if (got < 0)
        return bg_fail(err, "cannot read %s: %s; check the path", path, strerror(cause));
    *out = bg_text_bytes(&text);
    return 0;
}

int bg_file_read(bg_bytes *out, bg_arena *arena, const char *path, size_t limit, bg_error *err)
{
    if (is_pipe(path))
        return bg_fail(err, "%s is a named pipe, which might never end; make it a plain file",
                       path);
    return read_whole(out, arena, open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), path, limit, read,
                      err);
}

int bg_operand_read(bg_bytes *out, bg_arena *arena, const char *path, size_t limit, bg_error *err)
{
    /* Standard input cannot be opened again where it is a socket. */
    bool is_input = bg_equal(path, "-") || bg_equal(path, "/dev/stdin");
    int fd = is_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    return read_whole(out, arena, fd, is_input ? "/dev/stdin" : path, limit, read_when_ready, err);
}

int bg_write_all(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(fd, (const char *)data + done, size - done);
        if (written < 0 && errno != EINTR)
            return -1;
        done += written < 0 ? 0 : (size_t)written;
    }
    return 0;
}

static int cannot_write(const char *path, int cause, bg_error *err)
{
    bool full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    return bg_fail(err, "cannot write %s: %s; %s", path, strerror(cause),
                   full ? "free some space and try again" : "check the path and its permissions");
}

static bool is_special(const char *path)
{
    struct stat status;
    return (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) || bg_after(path, "/dev/std") ||
           bg_after(path, "/dev/fd/");
}

/* Writes the content and closes `fd`. Returns 0 or an errno value. */
static int write_through(int fd, bg_bytes content, bool durable)
{
    if (fd < 0)
        return errno;
    bool failed = bg_write_all(fd, content.data, content.size) < 0 || (durable && fsync(fd) < 0);
    int cause = failed ? errno : 0;
    return close(fd) < 0 && !cause ? errno : cause;
}

/* A named pipe cannot be opened until it has a reader. */
static int open_special(const char *path)
{
    int fd;
    while ((fd = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC)) < 0)
        if (errno != ENXIO || !is_pipe(path) || wait_for(-1) < 0)
            return -1;
    fcntl(fd, F_SETFL, O_APPEND);
    return fd;
}

/* A draft is locked for as long as its writer lives, so one that can be locked is left over. */
static void remove_leftover_drafts(bg_arena *arena, const char *folder)
{
    bg_arena *scratch = bg_arena_child(arena);
    bg_strings names;
    bg_error ignored;
    bg_folder_list(&names, scratch, folder, &ignored);
    BG_EACH(const char *, name, names) {
        if (!bg_after(*name, ".benchgate-") || !bg_ends_with(*name, ".tmp"))
            continue;
        const char *path = bg_path(scratch, folder, *name);
        int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
        if (fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) == 0)
            unlink(path);
        if (fd >= 0)
            close(fd);
    }
    bg_arena_free(scratch);
}

/* Creates and locks a file in the folder. On failure, returns -1 with errno set. */
static int open_draft(const char **path, bg_arena *arena, const char *folder, mode_t mode)
{
    *path = bg_format(arena, "%s/.benchgate-%ld.tmp", folder, (long)getpid());
    unlink(*path);
    for (;;) {
        int fd = open(*path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (fd < 0 || flock(fd, LOCK_EX) < 0 || bg_exists(*path))
            return fd;
        close(fd); /* Another process removed it as a leftover before it was locked. */
    }
}

int bg_file_replace(bg_arena *arena, const char *path, bg_bytes content, bg_error *err)
{
    if (is_special(path)) {
        int cause = write_through(open_special(path), content, false);
        return cause ? cannot_write(path, cause, err) : 0;
    }

    const char *target = bg_path_resolve(arena, path), *folder = bg_path_folder(arena, target);
    if (bg_folder_make(arena, folder, err) < 0)
        return bg_fail_within(err, "cannot write %s", path);
    remove_leftover_drafts(arena, folder);
    struct stat old;
    bool replaces = stat(target, &old) == 0;
    const char *draft;
    int fd = open_draft(&draft, arena, folder, replaces ? 0600 : 0666);
    if (fd < 0)
        return cannot_write(path, errno, err);
    if (replaces)
        fchmod(fd, old.st_mode & 0777);
    int cause = write_through(dup(fd), content, true);
    if (!cause && rename(draft, target) < 0)
        cause = errno;
    if (cause)
        unlink(draft);
    close(fd);
    return cause ? cannot_write(path, cause, err) : 0;
}

int bg_file_check_writable(bg_arena *arena, const char *path, bg_error *err)
{
    if (bg_is_folder(path) || bg_ends_with(path, "/"))
        return cannot_write(path, EISDIR, err);
    if (is_special(path))
        return access(path, W_OK) == 0 ? 0 : cannot_write(path, errno, err);

    const char *folder = bg_path_folder(arena, bg_path_resolve(arena, path)), *draft;
    while (!bg_exists(folder) && !bg_equal(folder, "."))
        folder = bg_path_folder(arena, folder);
    int fd = open_draft(&draft, arena, folder, 0600);
    if (fd < 0)
        return cannot_write(path, errno, err);
    unlink(draft);
    close(fd);
    return 0;
}

int bg_folder_lock(int *lock, bg_arena *arena, const char *path, bg_error *err)
{
    if (bg_folder_make(arena, path, err) < 0)
        return -1;
    *lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock < 0)
        return cannot_write(path, errno, err);
    flock(*lock, LOCK_EX);
    return 0;
}

int bg_folder_list(bg_strings *out, bg_arena *arena, const char *path, bg_error *err)
{
    *out = (bg_strings){0};
    DIR *folder = opendir(path);
    if (!folder && (errno == ENOENT || errno == ENOTDIR))
        return 0;
    if (!folder)
        return bg_fail(err, "cannot list %s: %s; check its permissions", path, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!bg_equal(entry->d_name, ".") && !bg_equal(entry->d_name, ".."))
            BG_PUSH(arena, out, bg_copy(arena, entry->d_name));
    closedir(folder);
    bg_strings_sort(out);
    return 0;
}

bg_strings bg_names_in(bg_arena *arena, const char *folder)
{
    bg_strings names;
    bg_error ignored;
    bg_folder_list(&names, arena, folder, &ignored);
    return names;
}

void bg_files_under(bg_strings *out, bg_arena *arena, const char *path)
{
    struct stat entry;
    bg_strings names;
    bg_error ignored;
    if (lstat(path, &entry) < 0)
        return;
    if (!S_ISDIR(entry.st_mode))
        BG_PUSH(arena, out, path);
    else if (bg_folder_list(&names, arena, path, &ignored) == 0)
        BG_EACH(const char *, name, names)
            if (!bg_equal(*name, ".git"))
                bg_files_under(out, arena, bg_path(arena, path, *name));
}

int bg_folder_make(bg_arena *arena, const char *path, bg_error *err)
{
    if (bg_is_folder(path))
        return 0;
    const char *parent = bg_path_folder(arena, path);
    if (!bg_equal(parent, path) && bg_folder_make(arena, parent, err) < 0)
        return -1;
    if (mkdir(path, 0777) == 0)
        return 0;
    int cause = errno == EEXIST ? ENOTDIR : errno;
    if (bg_is_folder(path)) /* Another process made it first. */
        return 0;
    return bg_fail(err, "cannot make the folder %s: %s; check the path and its permissions", path,
                   strerror(cause));
}

int bg_remove(const char *path, bg_error *err)
{
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL, NULL);
    /* A folder is visited before its contents (FTS_D), and again after them. */
    for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D)
            chmod(entry->fts_accpath, 0700);
        else
            remove(entry->fts_accpath); /* Anything that stays makes the final remove() fail. */
    }
    if (tree)
        fts_close(tree);
    if (remove(path) < 0 && errno != ENOENT)
        return bg_fail(err, "cannot remove %s: %s; remove it by hand", path, strerror(errno));
    return 0;
}

uint64_t bg_disk_usage(const char *path)
{
    uint64_t bytes = 0;
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL, NULL);
    if (!tree)
        return 0;
    for (const FTSENT *entry; (entry = fts_read(tree));)
        if (entry->fts_info != FTS_DP && entry->fts_info != FTS_DNR && entry->fts_info != FTS_NS)
            bytes += (uint64_t)entry->fts_statp->st_blocks * 512;
    fts_close(tree);
    return bytes;
}

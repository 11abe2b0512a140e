#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/util/clock.h"
#include "core/util/file.h"
#include "os/processes.h"

bool bg_can_restart(void)
{
    /* Without AT_BASE the loader itself was run, with the program as its argument. */
    return !getauxval(AT_SECURE) && getauxval(AT_BASE);
}

bg_descriptor_name bg_name_descriptor(pid_t pid, int fd)
{
    bg_descriptor_name name;
    if (pid)
        snprintf(name.path, sizeof name.path, "/proc/%d/fd/%d", pid, fd);
    else
        snprintf(name.path, sizeof name.path, "/proc/self/fd/%d", fd);
    return name;
}

const char *bg_read_kernel_file(bg_arena *arena, const char *path)
{
    bg_bytes text;
    bg_error absent;
    return bg_file_read(&text, arena, path, SIZE_MAX / 2, &absent) < 0 ? "" : text.data;
}

const char *bg_link_target(bg_arena *arena, const char *path)
{
    char target[PATH_MAX];
    ssize_t size = readlink(path, target, sizeof target);
    return bg_copy_bytes(arena, target, size < 0 ? 0 : (size_t)size);
}

const char *bg_process_program(bg_arena *arena, pid_t pid)
{
    return bg_link_target(arena, bg_name_process_file(pid, "exe").path);
}

const char *bg_process_folder(bg_arena *arena, pid_t pid)
{
    return bg_link_target(arena, bg_name_process_file(pid, "cwd").path);
}

const char *bg_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

int bg_make_temporary_folder(const char **out, bg_arena *arena, bg_error *err)
{
    const char *parent = bg_path_resolve(arena, bg_temporary_folder());
    *out = mkdtemp(bg_format(arena, "%s/benchgate-XXXXXX", parent));
    if (!*out)
        return bg_fail(err, "cannot make a folder in %s: %s; set TMPDIR to one that is writable",
                       parent, strerror(errno));
    return 0;
}

int bg_open_in_memory(const char *name)
{
    return memfd_create(name, MFD_CLOEXEC);
}

static bool may_be_run(int fd)
{
    return access(bg_name_descriptor(0, fd).path, X_OK) == 0;
}

/* The file is in memory, unless the system forbids running programs from there. */
static int open_nameless(const char *name)
{
    int fd = bg_open_in_memory(name);
    if (fd >= 0 && may_be_run(fd))
        return fd;
    if (fd >= 0)
        close(fd);
    return open(bg_temporary_folder(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0700);
}

int bg_open_embedded(int *fd, const char *name, bg_bytes content, bg_error *err)
{
    int writable = open_nameless(name);
    /* The file is reopened, because one that is open for writing cannot be executed. */
    bool written = writable >= 0 && may_be_run(writable) &&
                   bg_write_all(writable, content.data, content.size) == 0;
    *fd = written ? open(bg_name_descriptor(0, writable).path, O_RDONLY | O_CLOEXEC) : -1;
    int cause = errno;
    if (writable >= 0)
        close(writable);
    if (*fd < 0)
        return bg_fail(err,
                       "cannot unpack %s: %s; check that /proc is mounted, and that TMPDIR is "
                       "writable and not mounted noexec",
                       name, strerror(cause));
    return 0;
}

int64_t bg_next_file_time(void)
{
    int64_t now = bg_read_clock(CLOCK_REALTIME);
    /* Files are stamped by the coarse clock, which lags by up to a tick. 25 ms outlast any tick. */
    for (int tries = 0; tries < 50 && bg_file_time() < now; tries++)
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
    return now;
}

int64_t bg_file_time(void)
{
    return bg_read_clock(CLOCK_REALTIME_COARSE);
}

int64_t bg_changed_at(const struct stat *file)
{
    return (int64_t)file->st_ctim.tv_sec * 1000000000 + file->st_ctim.tv_nsec;
}

int64_t bg_last_changed(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0 ? bg_changed_at(&file) : 0;
}

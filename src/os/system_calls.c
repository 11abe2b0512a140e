#include "os/system_calls.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "core/util/arena.h"

static const bg_system_call calls[] = {
    {SYS_openat, BG_CALL_OPENS, .argument = 1, .has_folder = true},
    {SYS_mkdirat, BG_CALL_CHANGES_PATH, .argument = 1, .has_folder = true},
    {SYS_unlinkat, BG_CALL_CHANGES_PATH, .argument = 1, .has_folder = true},
    {SYS_renameat2, BG_CALL_RENAMES, .argument = 3, .has_folder = true},
    {SYS_linkat, BG_CALL_RENAMES, .argument = 3, .has_folder = true},
    {SYS_symlinkat, BG_CALL_CHANGES_PATH, .argument = 2, .has_folder = true},
    {SYS_mknodat, BG_CALL_CHANGES_PATH, .argument = 1, .has_folder = true},
    {SYS_write, BG_CALL_WRITES, .argument = 0},
    {SYS_writev, BG_CALL_WRITES, .argument = 0},
    {SYS_pwrite64, BG_CALL_WRITES, .argument = 0},
    {SYS_pwritev, BG_CALL_WRITES, .argument = 0},
    {SYS_pwritev2, BG_CALL_WRITES, .argument = 0},
    {SYS_fallocate, BG_CALL_WRITES, .argument = 0},
    {SYS_sendfile, BG_CALL_WRITES, .argument = 0},
    {SYS_splice, BG_CALL_WRITES, .argument = 2},
    {SYS_copy_file_range, BG_CALL_WRITES, .argument = 2},
    {SYS_flock, .kind = BG_CALL_LOCKS},
    {SYS_execve, BG_CALL_EXECUTES, .argument = 0},
    {SYS_statx, BG_CALL_EXAMINES, .argument = 1, .has_folder = true},
    {SYS_faccessat, BG_CALL_EXAMINES, .argument = 1, .has_folder = true},
    {SYS_execveat, BG_CALL_EXECUTES, .argument = 1, .has_folder = true},
    {SYS_readlinkat, BG_CALL_EXAMINES, .argument = 1, .has_folder = true},
    {SYS_fchmodat, BG_CALL_EXAMINES, .argument = 1, .has_folder = true},
    {SYS_chdir, BG_CALL_EXAMINES, .argument = 0},
    {SYS_truncate, BG_CALL_CREATES, .argument = 0},
    {SYS_io_uring_setup, BG_CALL_OPENS_RING, .argument = 1},
    {SYS_open_by_handle_at, .kind = BG_CALL_HIDES_PATHS},
    {SYS_mount, .kind = BG_CALL_HIDES_PATHS},
    {SYS_chroot, .kind = BG_CALL_HIDES_PATHS},
    {SYS_setns, .kind = BG_CALL_HIDES_PATHS},
    {SYS_getdents64, .kind = BG_CALL_LISTS},
    {SYS_wait4, BG_CALL_REAPS, .argument = 1},
    {SYS_nanosleep, .kind = BG_CALL_SLEEPS},
    {SYS_clock_nanosleep, .kind = BG_CALL_SLEEPS},
    {SYS_futex, BG_CALL_MAY_TIME_OUT, .on_timeout = -ETIMEDOUT},
    {SYS_rt_sigtimedwait, BG_CALL_MAY_TIME_OUT, .on_timeout = -EAGAIN},
    {SYS_ppoll, .kind = BG_CALL_MAY_TIME_OUT},
    {SYS_pselect6, .kind = BG_CALL_MAY_TIME_OUT},
    {SYS_epoll_pwait, .kind = BG_CALL_MAY_TIME_OUT},
    {SYS_timerfd_settime, .kind = BG_CALL_HIDES_WAITS},
    {SYS_timer_settime, .kind = BG_CALL_HIDES_WAITS},
    {SYS_fsync, .kind = BG_CALL_HIDES_WAITS},
    {SYS_fdatasync, .kind = BG_CALL_HIDES_WAITS},
    {SYS_msync, .kind = BG_CALL_HIDES_WAITS},
    {SYS_sync, .kind = BG_CALL_HIDES_WAITS},
    {SYS_syncfs, .kind = BG_CALL_HIDES_WAITS},
    {SYS_io_submit, .kind = BG_CALL_HIDES_WAITS},
    {SYS_bind, BG_CALL_BINDS, .argument = 1},
    {SYS_connect, BG_CALL_CONNECTS, .argument = 1},
    {SYS_shmget, .kind = BG_CALL_CONNECTS},
    {SYS_semget, .kind = BG_CALL_CONNECTS},
    {SYS_msgget, .kind = BG_CALL_CONNECTS},
    {SYS_mq_open, .kind = BG_CALL_CONNECTS},
    {SYS_setsid, .kind = BG_CALL_LEAVES_SESSION},
    {SYS_ptrace, .kind = BG_CALL_TRACES},
#ifdef SYS_openat2
    {SYS_openat2, BG_CALL_OPENS_HOW, .argument = 1, .has_folder = true},
#endif
#ifdef SYS_renameat
    {SYS_renameat, BG_CALL_RENAMES, .argument = 3, .has_folder = true},
#endif
#ifdef SYS_newfstatat
    {SYS_newfstatat, BG_CALL_EXAMINES, .argument = 1, .has_folder = true},
#endif
#ifdef SYS_faccessat2
    {SYS_faccessat2, BG_CALL_EXAMINES, .argument = 1, .has_folder = true},
#endif
#ifdef SYS_epoll_pwait2
    {SYS_epoll_pwait2, .kind = BG_CALL_MAY_TIME_OUT},
#endif
#ifdef SYS_open /* Newer architectures have none of these calls. */
    {SYS_open, BG_CALL_OPENS, .argument = 0},
    {SYS_creat, BG_CALL_CREATES, .argument = 0},
    {SYS_mkdir, BG_CALL_CHANGES_PATH, .argument = 0},
    {SYS_rmdir, BG_CALL_CHANGES_PATH, .argument = 0},
    {SYS_unlink, BG_CALL_CHANGES_PATH, .argument = 0},
    {SYS_rename, BG_CALL_RENAMES, .argument = 1},
    {SYS_link, BG_CALL_RENAMES, .argument = 1},
    {SYS_symlink, BG_CALL_CHANGES_PATH, .argument = 1},
    {SYS_stat, BG_CALL_EXAMINES, .argument = 0},
    {SYS_lstat, BG_CALL_EXAMINES, .argument = 0},
    {SYS_readlink, BG_CALL_EXAMINES, .argument = 0},
    {SYS_chmod, BG_CALL_EXAMINES, .argument = 0},
    {SYS_getdents, .kind = BG_CALL_LISTS},
    {SYS_access, BG_CALL_EXAMINES, .argument = 0},
    {SYS_poll, .kind = BG_CALL_MAY_TIME_OUT},
    {SYS_select, .kind = BG_CALL_MAY_TIME_OUT},
    {SYS_epoll_wait, .kind = BG_CALL_MAY_TIME_OUT},
#endif
};

bg_system_call bg_classify_call(long number, const uint64_t *arguments)
{
    /* This is how a sanitizer or a crash handler prepares to trace its own process. */
    if (number == SYS_prctl && arguments[0] == PR_SET_PTRACER)
        return (bg_system_call){number, .kind = BG_CALL_TRACES};
    /* Given an address, sendto() sends a datagram that needs no connection. */
    if (number == SYS_sendto && arguments[4])
        return (bg_system_call){number, BG_CALL_CONNECTS, .argument = 4};
    for (size_t i = 0; i < BG_COUNT(calls); i++)
        if (calls[i].number == number)
            return calls[i];
    return (bg_system_call){number, .kind = BG_CALL_OTHER};
}

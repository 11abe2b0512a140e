#include "os/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

bool bg_read_process_file(char *text, size_t size, pid_t pid, const char *file)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, file);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t got = read(fd, text, size - 1);
    close(fd);
    text[got < 0 ? 0 : got] = '\0';
    return got > 0;
}

typedef struct {
    char state;
    pid_t parent;
} task_status;

static task_status status_of(pid_t task)
{
    char stat[512], file[32]; /* PID (NAME) STATE PARENT ... */
    snprintf(file, sizeof file, "task/%d/stat", task);
    const char *name_end =
        bg_read_process_file(stat, sizeof stat, task, file) ? strrchr(stat, ')') : NULL;
    if (!name_end || strlen(name_end) <= 4)
        return (task_status){0};
    return (task_status){name_end[2], (pid_t)strtol(name_end + 4, NULL, 10)};
}

pid_t bg_next_id(DIR *folder)
{
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (id > 0)
            return id;
    }
    if (folder)
        closedir(folder);
    return 0;
}

bool bg_is_runnable(pid_t thread)
{
    return status_of(thread).state == 'R';
}

pid_t bg_parent_of(pid_t pid)
{
    return status_of(pid).parent;
}

bool bg_descends_from(pid_t pid, pid_t ancestor)
{
    do
        pid = bg_parent_of(pid);
    while (pid > 1 && pid != ancestor);
    return pid == ancestor;
}

void bg_adopt_orphans(const char *process_name)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_NAME, process_name);
}

bool bg_has_children(void)
{
    pid_t reaped;
    while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return reaped == 0;
}

/* Orphans become our children, so killing generation after generation reaches them all. */
void bg_end_descendants(void)
{
    for (bool killed = true; killed && bg_has_children();) {
        killed = false;
        DIR *processes = opendir("/proc");
        for (pid_t pid; (pid = bg_next_id(processes));) {
            if (status_of(pid).parent == getpid() && kill(pid, SIGKILL) == 0) {
                waitpid(pid, NULL, 0);
                killed = true;
            }
        }
    }
}

void bg_end_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* The child answers in memory, since its status is lost where SIGCHLD is ignored. */
static bg_hazard try_in_child(void (*calls)(void))
{
    bool *survived =
        mmap(NULL, sizeof *survived, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (survived == MAP_FAILED)
        return BG_UNTRIED;
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0); /* Its death must leave no core file. */
        calls();
        *survived = true;
        _exit(0);
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    bg_hazard found = child < 0 ? BG_UNTRIED : *survived ? BG_HARMLESS : BG_FATAL;
    munmap(survived, sizeof *survived);
    return found;
}

bool bg_are_harmless(bg_hazard *known, void (*calls)(void))
{
    if (*known == BG_UNTRIED)
        *known = try_in_child(calls);
    return *known == BG_HARMLESS;
}

int bg_watch_signals(const sigset_t *signals)
{
    return signalfd(-1, signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

bool bg_take_signal(int descriptor)
{
    struct signalfd_siginfo signal;
    return read(descriptor, &signal, sizeof signal) > 0;
}

bg_scheduling bg_scheduling_of(pid_t pid)
{
    char text[128], *rest = text;
    if (!bg_read_process_file(text, sizeof text, pid, "schedstat"))
        return (bg_scheduling){0};
    int64_t running = strtoll(text, &rest, 10);
    return (bg_scheduling){running, strtoll(rest, NULL, 10)};
}

int64_t bg_cpu_time_of(pid_t pid)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) < 0)
        return 0;
    return (int64_t)used.tv_sec * 1000000000 + used.tv_nsec;
}

long bg_thread_preemptions(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_nivcsw : 0;
}

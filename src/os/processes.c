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

bg_process_file bg_name_process_file(pid_t pid, const char *file)
{
    bg_process_file name;
    snprintf(name.path, sizeof name.path, "/proc/%d/%s", pid, file);
    return name;
}

bool bg_read_process_file(char *text, size_t size, pid_t pid, const char *file)
{
    int fd = open(bg_name_process_file(pid, file).path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t got = read(fd, text, size - 1);
    close(fd);
    text[got < 0 ? 0 : got] = '\0';
    return got > 0;
}

double bg_number_after(const char *text, const char *label)
{
    const char *line = strstr(text, label);
    return line ? strtod(line + strlen(label), NULL) : 0;
}

static double read_number(pid_t pid, const char *file, const char *label)
{
    char text[4096];
    return bg_read_process_file(text, sizeof text, pid, file) ? bg_number_after(text, label) : 0;
}

double bg_process_bytes(pid_t pid, const char *file, const char *label)
{
    return 1024 * read_number(pid, file, label);
}

double bg_resident_size(pid_t pid)
{
    return bg_process_bytes(pid, "status", "\nVmRSS:");
}

pid_t bg_process_of(pid_t thread)
{
    return (pid_t)read_number(thread, "status", "\nTgid:");
}

typedef struct {
    char state;
    pid_t parent;
} task_status;

static task_status status_of(pid_t task)
{
    char stat[512], file[32]; /* The file starts with PID (NAME) STATE PARENT. */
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

static int64_t nanoseconds(struct timeval time)
{
    return (int64_t)time.tv_sec * 1000000000 + (int64_t)time.tv_usec * 1000;
}

/* Linux gives the peak in KiB, and the disk's traffic in blocks of 512 bytes. */
bg_usage bg_reap(pid_t child, int *status)
{
    struct rusage usage = {0};
    wait4(child, status, 0, &usage);
    return (bg_usage){.cpu = nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime),
                      .peak_rss = (int64_t)usage.ru_maxrss * 1024,
                      .disk_bytes = (int64_t)(usage.ru_inblock + usage.ru_oublock) * 512};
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

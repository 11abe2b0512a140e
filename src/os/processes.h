/* What the kernel knows of processes. The launcher links this, so it uses no arena. */
#ifndef BG_OS_PROCESSES_H
#define BG_OS_PROCESSES_H

#include <dirent.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/types.h>

typedef struct {
    char path[64];
} bg_process_file;

/* Names one of the kernel's files about a process or thread, such as "status". */
bg_process_file bg_name_process_file(pid_t pid, const char *file);
/* Reads the start of such a file as a string. Returns false once the process is gone. */
bool bg_read_process_file(char *text, size_t size, pid_t pid, const char *file);
/* Returns the number that follows `label` in the text of such a file, or 0. */
double bg_number_after(const char *text, const char *label);
/* Returns a size that such a file gives in KiB after `label`, in bytes, or 0. */
double bg_process_bytes(pid_t pid, const char *file, const char *label);
/* Returns the next number among a folder's names. At the end, closes it and returns 0. */
pid_t bg_next_id(DIR *folder);

/* From now on, a descendant whose parent dies becomes this process's child. */
void bg_adopt_orphans(const char *process_name);
/* Reaps the dead, and says whether any child lives. */
bool bg_has_children(void);
/* Kills every descendant of a process that adopts orphans, and waits until they are gone. */
void bg_end_descendants(void);
pid_t bg_parent_of(pid_t pid);
pid_t bg_process_of(pid_t thread);
bool bg_descends_from(pid_t pid, pid_t ancestor);

/* What a process used, together with the children that it waited for. */
typedef struct {
    int64_t cpu;                  /* ns */
    int64_t peak_rss, disk_bytes; /* bytes */
} bg_usage;

/* Waits for a child to end, and stores its status as wait() does. */
bg_usage bg_reap(pid_t child, int *status);

/* The kernel kills this process when its parent ends. */
void bg_end_with_parent(void);

/* Whether some system calls are safe to make. The zero value means that nobody has tried. */
typedef enum { BG_UNTRIED, BG_HARMLESS, BG_FATAL } bg_hazard;

/*
 * A sandbox may kill whoever makes a system call that it forbids. So a child makes the calls first,
 * once, and *known keeps the answer.
 */
bool bg_are_harmless(bg_hazard *known, void (*calls)(void));

/* Returns a descriptor that is readable while one of the blocked `signals` is pending, or -1. */
int bg_watch_signals(const sigset_t *signals);
/* Takes one pending signal from such a descriptor, and returns whether there was one. */
bool bg_take_signal(int descriptor);

/* Nanoseconds that a process's main thread has spent on a core, and queueing for one. */
typedef struct {
    int64_t running, queued;
} bg_scheduling;

/* Returns zeros where the kernel does not say. An ended process must not have been reaped. */
bg_scheduling bg_scheduling_of(pid_t pid);

/* Returns the ns that all of a process's threads have used, or 0 once it is gone. */
int64_t bg_cpu_time_of(pid_t pid);
/* Returns the bytes of a process that are in memory now, or 0. */
double bg_resident_size(pid_t pid);
/* Tells whether a thread is on a core, or queueing for one. */
bool bg_is_runnable(pid_t thread);
/* Returns how often this thread has had its core taken away. */
long bg_thread_preemptions(void);

/* Tells whether a file's name is that of a shell. It is inline for the heap counter's sake. */
static inline bool bg_is_shell(const char *name)
{
    static const char *const shells[] = {"sh", "dash", "bash", "ash", "ksh", "zsh", "busybox"};
    for (size_t i = 0; i < sizeof shells / sizeof *shells; i++)
        if (strcmp(name, shells[i]) == 0)
            return true;
    return false;
}

#endif

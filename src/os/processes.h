/* What the kernel knows of processes. The launcher links this, so it uses no arena. */
#ifndef BG_OS_PROCESSES_H
#define BG_OS_PROCESSES_H

#include <dirent.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The start of one of the kernel's files on a process or thread, as a string. */
bool bg_read_process_file(char *text, size_t size, pid_t pid, const char *file);
/* The next number among a folder's names. At the end it is 0, and the folder is closed. */
pid_t bg_next_id(DIR *folder);

/* From now on, a descendant whose parent dies becomes this process's child. */
void bg_adopt_orphans(const char *process_name);
/* Reaps the dead, and says whether any child lives. */
bool bg_has_children(void);
/* Kills every descendant of a process that adopts orphans, and waits until they are gone. */
void bg_end_descendants(void);
pid_t bg_parent_of(pid_t pid);
bool bg_descends_from(pid_t pid, pid_t ancestor);

/* The kernel kills this process when its parent ends. */
void bg_end_with_parent(void);

/* What a child has found out about some system calls. Zero is nothing yet. */
typedef enum { BG_UNTRIED, BG_HARMLESS, BG_FATAL } bg_hazard;

/*
 * A sandbox may kill whoever makes a system call that it forbids. So a child makes the calls first,
 * once, and *known keeps the answer.
 */
bool bg_are_harmless(bg_hazard *known, void (*calls)(void));

/* A descriptor that is readable while one of the blocked `signals` is pending; or -1. */
int bg_watch_signals(const sigset_t *signals);
/* Takes one pending signal from such a descriptor. False where there is none. */
bool bg_take_signal(int descriptor);

/* Nanoseconds that a process's main thread has spent on a core, and queueing for one. */
typedef struct {
    int64_t running, queued;
} bg_scheduling;

/* Zeroed where the kernel does not say. A process that has ended must not be reaped yet. */
bg_scheduling bg_scheduling_of(pid_t pid);

/* The ns that all of a process's threads have used; 0 once it is gone. */
int64_t bg_cpu_time_of(pid_t pid);
/* Whether a thread is on a core, or queueing for one. */
bool bg_is_runnable(pid_t thread);
/* How often this thread has had its core taken away. */
long bg_thread_preemptions(void);

#endif

/* The processes of one running command: finding them, stopping them, and weighing their memory. */
#ifndef BG_OS_FAMILY_H
#define BG_OS_FAMILY_H

#include <stdbool.h>

#include "core/util/arena.h"
#include "os/go_clock.h"

typedef struct {
    pid_t id, group;
    ino_t program;      /* the inode of its program when it was found to have a clock */
    bool has_own_clock; /* bg_family_give_clocks() sets this. */
    bg_go_clock go_clock;
    int64_t cpu; /* ns of CPU time at the latest bg_family_used() */
    bool is_alive;
} bg_member;

typedef struct {
    pid_t id, process;
    /* The other fields are set only for a thread that is running. */
    long sleeps;    /* how often it has slept or been stopped */
    int64_t queued; /* ns that it has queued for a core */
} bg_member_thread;

typedef struct {
    bg_arena *arena;
    pid_t launcher;
    BG_LIST(pid_t) earlier_groups; /* process groups that `setup` and the like left running */
    BG_LIST(bg_member) members;
    BG_LIST(bg_member_thread) threads, running;
    bool has_changed; /* Processes had come or gone when they were last found. */
} bg_family;

/*
 * Call this before the command starts. The command's processes are those in the launcher's session.
 * Unless the launcher `is_alone`, this searches all processes for earlier ones to leave out.
 */
bg_family bg_family_open(bg_arena *arena, pid_t launcher, bool is_alone);
void bg_family_close(bg_family *family);
/* Lists the current processes and threads. The functions below act on that list. */
void bg_family_find(bg_family *family);

/* What the threads that were running at two polls in a row did between them. */
typedef struct {
    size_t busy_threads; /* threads that never slept, but at most the cores that they may use */
    double queued;       /* the longest time that one thread queued for a core, in ns */
} bg_demand;

/*
 * Lists as `running` the threads that are on a core or queueing for one. Unless it is `thorough`,
 * it looks for new ones only when none of the known ones still runs.
 */
bg_demand bg_family_poll(bg_family *family, bool thorough);
/* Returns the ns of CPU time since the last call, which is exact if the processes are stopped. */
double bg_family_used(bg_family *family);
void bg_family_stop(const bg_family *family);
/* Continues the processes. The thread that has run for longest starts on `core`, unpinned. */
void bg_family_continue(const bg_family *family, int core);

/* Call the next three functions only while the processes are stopped. */
/* Gives Go programs their clock. Returns whether all the running threads have one of their own. */
bool bg_family_give_clocks(bg_family *family, int64_t lag);
bool bg_family_read_go_clock(const bg_family *family);
void bg_family_set_go_clocks(const bg_family *family, int64_t lag);

/* Peak resident sizes, in bytes. */
typedef struct {
    double largest, sum;
} bg_peaks;

/* Returns the processes' peak RSS. With `reset`, each peak then starts again. */
bg_peaks bg_family_peaks(const bg_family *family, bool reset);
/* Returns the bytes that the processes hold now. A page that they share counts once. */
double bg_family_total(const bg_family *family);

#endif

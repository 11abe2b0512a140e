/* The processes of one running command: finding them, stopping them, and weighing their memory. */
#ifndef BG_OS_FAMILY_H
#define BG_OS_FAMILY_H

#include <stdbool.h>

#include "os/go_clock.h"
#include "util/arena.h"

typedef struct {
    pid_t id, group;
    ino_t program;      /* the number of the file that it ran when it was found to have a clock */
    bool has_own_clock; /* as bg_family_give_clocks() has found */
    bg_go_clock go_clock;
    int64_t cpu; /* ns, as bg_family_used() last found */
    bool is_alive;
} bg_member;

typedef struct {
    pid_t id, process;
    /* Of one that is running: */
    long sleeps;    /* so far, with a stop counted as one */
    int64_t queued; /* ns so far */
} bg_member_thread;

typedef struct {
    bg_arena *arena;
    pid_t launcher;
    BG_LIST(pid_t) earlier_groups; /* that `setup` and the like have left running */
    BG_LIST(bg_member) members;
    BG_LIST(bg_member_thread) threads, running;
    bool has_changed; /* Processes had come or gone when they were last found. */
} bg_family;

/*
 * Call it before the command starts. The command's processes are those in the launcher's session.
 * Unless the launcher `is_alone`, this looks through all processes for what is there already.
 */
bg_family bg_family_open(bg_arena *arena, pid_t launcher, bool is_alone);
void bg_family_close(bg_family *family);
/* Finds the processes and threads that there are now. The functions below go by these. */
void bg_family_find(bg_family *family);

/* What the threads that were running at two polls in a row did between them. */
typedef struct {
    size_t restless; /* how many of them never slept, up to the cores that they may use */
    double queued;   /* the most ns that one of them queued for a core */
} bg_demand;

/*
 * Lists as `running` the threads that are on a core or queueing for one. Unless it is `thorough`,
 * it looks only at those that were before.
 */
bg_demand bg_family_poll(bg_family *family, bool thorough);
/* The ns of CPU time since this was last called. It is exact once the processes have stopped. */
double bg_family_used(bg_family *family);
void bg_family_stop(const bg_family *family);
/* The thread that has been running for longest goes on on `core`, though it may leave that again.
 */
void bg_family_continue(const bg_family *family, int core);

/* The three below are for processes that are stopped. */
/* Gives Go programs their clock. Returns whether all the running threads have one of their own. */
bool bg_family_give_clocks(bg_family *family, int64_t lag);
bool bg_family_read_go_clock(const bg_family *family);
void bg_family_set_go_clocks(const bg_family *family, int64_t lag);

/* Bytes. */
typedef struct {
    double largest, sum;
} bg_peaks;

/* The processes' peak RSS. With `reset`, each peak then starts again. */
bg_peaks bg_family_peaks(const bg_family *family, bool reset);
/* The bytes that the processes hold now, in which a page that they share counts once. */
double bg_family_total(const bg_family *family);

#endif

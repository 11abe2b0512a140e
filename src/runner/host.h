/* What all commands of one session share: their environment, and the reasons to stop them. */
#ifndef BG_RUNNER_HOST_H
#define BG_RUNNER_HOST_H

#include <stdint.h>

#include "core/model/benchmark.h"
#include "core/model/run.h"

/* The absolute paths that commands were seen to write, make or remove. */
typedef struct {
    bg_arena *arena;
    bg_strings paths;
    bool incomplete; /* Some command could not be observed to its end. */
} bg_writes;

typedef struct {
    bg_strings environment;      /* NAME=VALUE */
    int launcher;                /* a descriptor of the launcher's executable */
    int interrupts;              /* a descriptor that a pending SIGINT, SIGTERM or SIGHUP wakes */
    int64_t deadline;            /* when all work must stop, by bg_now(), or 0 */
    int64_t *interrupted_at;     /* when cleaning up first met an interrupt, or 0 */
    bg_writes *writes;           /* If this is set, each command that runs alone adds to it. */
    void (*tick)(void *context); /* a function called about once a second during a wait, or NULL */
    void *context;
    /* Drivers stand on the runner, so it is handed the function that reads a harness's results. */
    int (*read_results)(bg_run *out, bg_arena *arena, const bg_harness_output *output,
                        bg_error *err);
} bg_host;

/* Commands will inherit the environment, less the variables in `withheld`, which ends in NULL. */
int bg_host_open(bg_host *out, bg_arena *arena, const char *const *withheld, bg_error *err);
void bg_host_close(bg_host *host);
bool bg_host_interrupted(const bg_host *host);
bool bg_host_overdue(const bg_host *host);
/* Tells whether the host is interrupted or overdue. */
bool bg_host_stopped(const bg_host *host);
/* Fails if the host has stopped, and says why. */
int bg_host_check(const bg_host *host, bg_error *err);
/* Returns the ns left of the grace period, which all cleaning up after a stop shares. */
double bg_host_grace(const bg_host *host);
/* Waits a moment for `fd`, which may be -1, and returns whether it can be read. */
bool bg_host_pause(const bg_host *host, int fd);

/* A chore is long work of our own that cannot watch for a stop, such as a call of libgit2. */
typedef struct {
    /* It runs in a child process, so nothing but files and *out outlasts it. */
    int (*work)(bg_strings *out, bg_arena *arena, void *context, bg_error *err);
    void *context;
    bool cleans_up; /* Such a chore may go on until a little after the grace period. */
} bg_forked_task;

/* Does the chore, and kills it if the host stops. */
int bg_host_run_forked(bg_strings *out, bg_arena *arena, const bg_host *host, bg_forked_task chore,
                       bg_error *err);

/* Sets the error for a process that the system refuses to make. `cause` is an errno value. */
void bg_explain_refusal(int cause, bg_error *err);
#define bg_cannot_start(cause, err) (bg_explain_refusal(cause, err), -1)

#endif

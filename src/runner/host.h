/* What all commands of one session share: their environment, and the reasons to stop them. */
#ifndef BG_RUNNER_HOST_H
#define BG_RUNNER_HOST_H

#include <stdint.h>

#include "util/text.h"

/* The absolute paths that commands were seen to write, make or remove. */
typedef struct {
    bg_arena *arena;
    bg_strings paths;
    bool incomplete; /* some command could not be watched to its end */
} bg_writes;

typedef struct {
    bg_strings environment;      /* NAME=VALUE */
    int launcher;                /* its executable */
    int interrupts;              /* readable once a blocked SIGINT, SIGTERM or SIGHUP is pending */
    int64_t deadline;            /* by bg_now(), or 0 */
    int64_t *interrupted_at;     /* when cleaning up first met an interrupt, or 0 */
    bg_writes *writes;           /* while this is set, each command that runs alone adds to it */
    void (*tick)(void *context); /* is called about once a second while a command runs; or NULL */
    void *context;
} bg_host;

/* Commands will inherit the environment, less the variables in `withheld`, which ends in NULL. */
int bg_host_open(bg_host *out, bg_arena *arena, const char *const *withheld, bg_error *err);
void bg_host_close(bg_host *host);
bool bg_host_interrupted(const bg_host *host);
bool bg_host_overdue(const bg_host *host);
/* Either of those two. */
bool bg_host_stopped(const bg_host *host);
/* Fails if the host has stopped, and says why. */
int bg_host_check(const bg_host *host, bg_error *err);
/* Once the host has stopped, all cleaning up shares one grace. This is what is left, in ns. */
double bg_host_grace(const bg_host *host);
/* Waits a moment, or until `fd` can be read, which may be -1. Returns whether it can. */
bool bg_host_pause(const bg_host *host, int fd);

/* Long work of our own that cannot look out for a stop, such as a call of libgit2. */
typedef struct {
    /* It runs in a child process, so nothing but files and *out outlasts it. */
    int (*work)(bg_strings *out, bg_arena *arena, void *context, bg_error *err);
    void *context;
    bool cleans_up; /* so it may go on until a little after the grace */
} bg_chore;

/* Does the chore, and kills it if the host stops. */
int bg_host_do(bg_strings *out, bg_arena *arena, const bg_host *host, bg_chore chore,
               bg_error *err);

/* The error for a process that the system refuses to make. `cause` is an errno value. */
void bg_explain_refusal(int cause, bg_error *err);
#define bg_cannot_start(cause, err) (bg_explain_refusal(cause, err), -1)

#endif

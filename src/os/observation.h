/* What a command and all that it started were seen to do. */
#ifndef BG_OS_OBSERVATION_H
#define BG_OS_OBSERVATION_H

#include <stdint.h>
#include <sys/types.h>

#include "os/uses.h"

/* A file that a command read or ran, and had not made itself. */
typedef struct {
    const char *path; /* absolute, with links resolved */
    int64_t changed;  /* when it last was, in ns since 1970 */
    bool executed;
    uint64_t digest; /* of its content, for whoever needs it to fill in */
} bg_input;

/* How a process ended, as its parent learned it. */
typedef struct {
    const char *program, *command; /* its file's name, and all its words; "" for a subshell */
    int status;                    /* as from wait() */
    uint64_t digest;               /* of the command, for whoever compares them to fill in */
} bg_ending;
typedef BG_LIST(bg_ending) bg_endings;

/* Start with it zeroed. It adds up over several commands. */
typedef struct {
    /* Past this many calls, or a default for 0, only shells are followed, for their `endings`. */
    size_t call_limit, calls;
    bg_strings tools; /* programs whose uses, and whose children's, are told from the others' */
    bool incomplete;  /* tracing was refused, or that limit was passed */
    bool hides_paths; /* it has other ways to files than the calls that are followed */
    bool lingers;     /* it left a process running, which was no longer followed */

    size_t threads;       /* the most that one command started, counting processes and itself */
    double cores;         /* the most that one command had use for, on average over its run */
    double waited;        /* ns in sleeps, and in waits that timed out */
    bool hidden_waits;    /* it has timers, or waits for the disk */
    bool escapes;         /* some process leaves its session */
    bool connects, binds; /* a socket */
    bool asks_locally;    /* it connects to a server on this machine, other than for names */
    bool uses_ipc;        /* System V's, or a message queue */
    bool out_of_space;    /* a write failed because a disk was full */
    bg_strings written;   /* the absolute paths that it wrote, made, removed or locked */
    BG_LIST(bg_input) inputs;
    bg_uses uses;         /* each command's come after those of the one before */
    bg_strings addresses; /* that it bound or connected to, as bg_socket_name() has them */
    bg_endings endings;
} bg_observation;

#endif

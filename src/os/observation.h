/* What a command and all that it started were seen to do. */
#ifndef BG_OS_OBSERVATION_H
#define BG_OS_OBSERVATION_H

#include <stdint.h>
#include <sys/types.h>

#include "os/uses.h"

/* A file that a command read or ran, and had not made itself. */
typedef struct {
    const char *path; /* absolute, with links resolved */
    int64_t changed;  /* its latest change, in ns since 1970 */
    bool executed;
    uint64_t digest; /* a hash of its content, which bg_digest_inputs() fills in */
} bg_input;

/* How a process ended, as its parent learned it. */
typedef struct {
    const char *program, *command; /* its file's name and its words; "" for a subshell */
    int status;                    /* its status from wait() */
    uint64_t digest;               /* a hash of `command`, from bg_relative_child_exits() */
} bg_child_exit;
typedef BG_LIST(bg_child_exit) bg_child_exits;

/* An observation starts zeroed, and may add up several commands. */
typedef struct {
    /* Past `call_limit`, or a default for 0, only shells are followed, to learn their `endings`. */
    size_t call_limit, calls;
    bg_strings tools; /* programs whose uses, with their children's, are marked as a tool's */
    bool incomplete;  /* Tracing was refused, or ended early. */
    bool hides_paths; /* The command reaches files in a way that no followed call shows. */
    bool left_process_running; /* The command left a process running, which was no longer followed.
                                */

    size_t threads;        /* the most threads and processes that one command had in all */
    double cores;          /* the most cores that one command wanted, averaged over its run */
    double waited;         /* ns in sleeps, and in waits that timed out */
    bool hidden_waits;     /* The command has timers, or waits for the disk. */
    bool leaves_session;   /* Some process leaves its session. */
    bool connects, binds;  /* The command connects or binds a socket. */
    bool uses_server;      /* The command connects to a server that is no name service. */
    bool connects_locally; /* One such server is on this machine. */
    bool uses_ipc;         /* The command uses System V IPC or a message queue. */
    bool out_of_space;     /* A write failed because a disk was full. */
    bg_strings written;    /* the absolute paths that were written, made, removed or locked */
    BG_LIST(bg_input) inputs;
    bg_uses uses;         /* Each command's uses follow those of the command before. */
    bg_strings addresses; /* the addresses bound or connected to, named by bg_socket_name() */
    bg_child_exits endings;
} bg_observation;

#endif

/* What the gate and its launcher say to each other. Both come from one build. */
#ifndef BG_LAUNCHER_WIRE_H
#define BG_LAUNCHER_WIRE_H

#include <stdbool.h>
#include <stdint.h>

/* The launcher's standard descriptors, none of which is what its number suggests. */
enum {
    BG_WIRE_CONTROL = 0, /* requests and replies; the gate closes it to end everything */
    BG_WIRE_CAPTURE = 1, /* for output that the gate reads as results */
    BG_WIRE_LOG = 2,     /* for all other output */
};

/* Followed by `size` bytes of strings: the folder, the program, the arguments, the environment. */
typedef struct {
    uint32_t size, argument_count, variable_count;
    int32_t core;    /* to start the command from, or -1 */
    int64_t timeout; /* ns, or 0 */
    bool pinned;     /* it must stay on that core */
    bool capture, capture_errors;
    bool held; /* stop it just before it starts, and first send a reply that has only `held` */
} bg_wire_request;

typedef struct {
    int32_t held;        /* the process, which leads its group and waits for SIGCONT */
    int32_t start_error; /* an errno value, or 0 where the command started */
    int32_t status;      /* as from wait() */
    bool timed_out;
    bool is_alone;               /* Nothing that any command started is still running. */
    int64_t ended;               /* by bg_now() */
    int64_t wall, cpu, peak_rss; /* ns, ns and bytes */
    int64_t disk_bytes;          /* read from the disk, and written for it */
    int64_t queued; /* ns spent waiting for a core through no fault of its own, or -1 if unknown */
} bg_wire_reply;

#endif

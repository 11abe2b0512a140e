/* What the gate and its launcher say to each other. Both come from one build. */
#ifndef BG_GUEST_LAUNCHER_WIRE_H
#define BG_GUEST_LAUNCHER_WIRE_H

#include <stdbool.h>
#include <stdint.h>

/* The launcher's standard descriptors, none of which is what its number suggests. */
enum {
    BG_WIRE_CONTROL = 0, /* requests and replies; the gate closes it to end everything */
    BG_WIRE_CAPTURE = 1, /* for output that the gate reads as results */
    BG_WIRE_LOG = 2,     /* for all other output */
};

/* `size` bytes of strings follow a request: the folder, program, arguments and environment. */
typedef struct {
    uint32_t size, argument_count, variable_count;
    int32_t core;    /* the core to start the command on, or -1 */
    int64_t timeout; /* ns, or 0 for no limit */
    bool pinned;     /* The command must stay on `core`. */
    bool capture, capture_errors;
    bool held; /* The command stops before its exec, and an extra reply gives only `held`. */
} bg_wire_request;

typedef struct {
    int32_t held;        /* a held process, which leads its group and waits for SIGCONT */
    int32_t start_error; /* an errno value, or 0 where the command started */
    int32_t status;      /* the command's status from wait() */
    bool timed_out;
    bool is_alone;               /* Nothing that any command started is still running. */
    int64_t ended;               /* when the command ended, by bg_now() */
    int64_t wall, cpu, peak_rss; /* ns, ns and bytes */
    int64_t disk_bytes;          /* bytes read from the disk or written to it */
    int64_t queued; /* ns that other programs kept the command off a core, or -1 if unknown */
} bg_wire_reply;

#endif

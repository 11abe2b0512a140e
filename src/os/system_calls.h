/* What the observer needs to know of Linux's system calls. */
#ifndef BG_OS_SYSTEM_CALLS_H
#define BG_OS_SYSTEM_CALLS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    BG_CALL_OTHER,
    BG_CALL_OPENS,        /* opens the path in `argument`, with the flags that follow it */
    BG_CALL_OPENS_HOW,    /* opens the path in `argument`; the next points to the flags */
    BG_CALL_CREATES,      /* creates or truncates the file in `argument` */
    BG_CALL_CHANGES_PATH, /* makes or removes the path in `argument` */
    BG_CALL_RENAMES,      /* renames or links its first path to the one in `argument` */
    BG_CALL_WRITES,       /* writes to the descriptor in `argument` */
    BG_CALL_LOCKS,        /* locks the file whose descriptor is the first argument */
    BG_CALL_EXECUTES,     /* runs the path in `argument` */
    BG_CALL_EXAMINES,     /* looks up the path in `argument` without opening it */
    BG_CALL_LISTS,        /* lists the folder whose descriptor is the first argument */
    BG_CALL_REAPS,        /* reaps a child, and stores its status at `argument` */
    BG_CALL_SLEEPS,
    BG_CALL_MAY_TIME_OUT, /* waits, and returns `on_timeout` if it times out */
    BG_CALL_HIDES_WAITS,
    BG_CALL_CONNECTS,    /* connects to the address in `argument`; for 0, uses IPC */
    BG_CALL_BINDS,       /* binds a socket to the address in `argument` */
    BG_CALL_HIDES_PATHS, /* reaches files in a way that no later call shows */
    BG_CALL_OPENS_RING,  /* sets up io_uring, with the parameters at `argument` */
    BG_CALL_LEAVES_SESSION,
    BG_CALL_TRACES, /* traces a process, which our own tracing would prevent */
} bg_call_kind;

typedef struct {
    long number;
    bg_call_kind kind;
    int argument;
    bool has_folder; /* The argument before each path is the folder that it starts from. */
    int on_timeout;
} bg_system_call;

bg_system_call bg_classify_call(long number, const uint64_t *arguments);

#endif

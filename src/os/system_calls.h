/* What the observer needs to know of Linux's system calls. */
#ifndef BG_OS_SYSTEM_CALLS_H
#define BG_OS_SYSTEM_CALLS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    BG_CALL_OTHER,
    BG_CALL_OPENS,        /* the path in `argument`, with the flags that follow it */
    BG_CALL_OPENS_HOW,    /* likewise, but what follows points to the flags */
    BG_CALL_CREATES,      /* the file in `argument`, or cuts it short */
    BG_CALL_CHANGES_PATH, /* the one in `argument` */
    BG_CALL_RENAMES,      /* or links the first path among its arguments to that in `argument` */
    BG_CALL_WRITES,       /* to the descriptor in `argument` */
    BG_CALL_LOCKS,        /* the file whose descriptor is the first argument */
    BG_CALL_EXECUTES,     /* the path in `argument` */
    BG_CALL_EXAMINES,     /* likewise, without opening it */
    BG_CALL_LISTS,        /* the folder whose descriptor is the first argument */
    BG_CALL_REAPS,        /* a child, whose status it stores at `argument` */
    BG_CALL_SLEEPS,
    BG_CALL_MAY_TIME_OUT, /* and then returns `on_timeout` */
    BG_CALL_HIDES_WAITS,
    BG_CALL_CONNECTS,    /* to the socket address in `argument`, unless that is 0 */
    BG_CALL_BINDS,       /* a socket to the address in `argument` */
    BG_CALL_HIDES_PATHS, /* since it reaches files in a way that no later call shows */
    BG_CALL_OPENS_RING,  /* of io_uring, with its parameters at `argument` */
    BG_CALL_LEAVES_SESSION,
    BG_CALL_TRACES, /* so our tracing would be in its way */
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

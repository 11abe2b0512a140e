/* What the observer needs to know of Linux's system calls. */
#ifndef BG_OS_SYSTEM_CALLS_H
#define BG_OS_SYSTEM_CALLS_H

#include <stdint.h>

typedef enum {
    BG_CALL_OTHER,
    BG_CALL_OPENS,        /* a file, with its flags in `argument` and its path before them */
    BG_CALL_CREATES,      /* a file, whatever its arguments */
    BG_CALL_CHANGES_PATH, /* the one in `argument`, from the folder in `folder` */
    BG_CALL_WRITES,       /* to the descriptor in `argument` */
    BG_CALL_LOCKS,        /* the file whose descriptor is the first argument */
    BG_CALL_EXECUTES,     /* the path in `argument` */
    BG_CALL_EXAMINES,     /* likewise, without opening it */
    BG_CALL_LISTS,        /* the folder whose descriptor is the first argument */
    BG_CALL_REAPS,        /* a child, whose status it stores at `argument` */
    BG_CALL_SLEEPS,
    BG_CALL_MAY_TIME_OUT, /* and then returns `on_timeout` */
    BG_CALL_HIDES_WAITS,
    BG_CALL_CONNECTS, /* to the socket address in `argument`, unless that is 0 */
    BG_CALL_BINDS,    /* a socket to the address in `argument` */
    BG_CALL_LEAVES_SESSION,
    BG_CALL_TRACES, /* so our tracing would be in its way */
} bg_call_kind;

typedef struct {
    long number;
    bg_call_kind kind;
    int argument;
    int folder; /* an argument's number plus one; 0 is the current folder */
    int on_timeout;
} bg_system_call;

bg_system_call bg_classify_call(long number, const uint64_t *arguments);

#endif

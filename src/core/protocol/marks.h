/*
 * What a profiled program can tell the gate. It sends itself a signal, which the gate intercepts
 * while the program's stack still shows who sent it. The C library of any release may send marks,
 * so this only ever grows.
 */
#ifndef BG_CORE_PROTOCOL_MARKS_H
#define BG_CORE_PROTOCOL_MARKS_H

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>

/* In a profiled run, the gate sets this variable to one of the words below. */
#define BG_PROFILE_VARIABLE "BENCHGATE_PROFILE"
#define BG_PROFILE_OF_TIME "time"
#define BG_PROFILE_OF_BYTES "bytes"
#define BG_PROFILE_OF_BLOCKS "blocks"

/* An untraced program ignores this signal. Sent without a value, it is a BG_MARK_TIMING. */
#define BG_MARK_SIGNAL SIGWINCH

typedef enum {
    BG_MARK_TIMING, /* The timed part begins here, or ends if it had begun. */
    BG_MARK_ALLOCATION,
    BG_MARK_FREE, /* A block whose allocation was marked is freed. */
} bg_mark_kind;

/* The signal's value points to a bg_mark. */
typedef struct {
    uint64_t kind, block;
    uint64_t amount; /* the allocation's size in bytes, or 1 where blocks are counted */
    uint64_t period; /* The allocation was marked with a chance of amount / period. */
} bg_mark;

static inline void bg_mark_timing(void)
{
    if (getenv(BG_PROFILE_VARIABLE))
        raise(BG_MARK_SIGNAL);
}

#endif

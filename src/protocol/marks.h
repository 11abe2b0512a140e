/*
 * What a profiled program can tell the gate. It sends itself a signal, which the gate intercepts
 * while the program's stack still shows who sent it. The C library of any release may send marks,
 * so this only ever grows.
 */
#ifndef BG_PROTOCOL_MARKS_H
#define BG_PROTOCOL_MARKS_H

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>

/* Set in a run that is profiled, to one of the words below. */
#define BG_PROFILE_VARIABLE "BENCHGATE_PROFILE"
#define BG_PROFILE_OF_TIME "time"
#define BG_PROFILE_OF_BYTES "bytes"
#define BG_PROFILE_OF_BLOCKS "blocks"

/* A program that nobody traces ignores it. Sent plainly, as by raise(), it is a BG_MARK_TIMING. */
#define BG_MARK_SIGNAL SIGWINCH

typedef enum {
    BG_MARK_TIMING, /* what the harness measures begins here; or, the next time, ends */
    BG_MARK_ALLOCATION,
    BG_MARK_FREE, /* of a block whose allocation was marked */
} bg_mark_kind;

/* The signal's value points to one. */
typedef struct {
    uint64_t kind, block;
    uint64_t amount; /* bytes or blocks */
    uint64_t period; /* it was marked with a chance of amount / period */
} bg_mark;

static inline void bg_mark_timing(void)
{
    if (getenv(BG_PROFILE_VARIABLE))
        raise(BG_MARK_SIGNAL);
}

#endif

/* How the gate tells an arm's programs for how long they have been stopped. */
#ifndef BG_CORE_PROTOCOL_CLOCK_H
#define BG_CORE_PROTOCOL_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* The library that is preloaded has this in its file's name. */
#define BG_CLOCK_LIBRARY "benchgate-clock"
/* This variable names a file that holds one bg_shared_clock. */
#define BG_CLOCK_VARIABLE "BENCHGATE_CLOCK"

typedef struct {
    _Atomic int64_t lag;   /* ns behind the kernel's clock; grows only during a stop */
    _Atomic bool was_read; /* The arm has read the clock in this turn. */
} bg_shared_clock;

#endif

/* What the two files of the preloaded clock share. */
#ifndef BG_GUEST_CLOCK_CLOCK_H
#define BG_GUEST_CLOCK_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#pragma GCC visibility push(hidden)

enum { BG_NS_PER_SECOND = 1000000000 };

/* Returns the nanoseconds by which the program's clocks are behind the kernel's. */
int64_t bg_clock_lag(void);
/* Returns false for the clocks of CPU time, which stand still in a stopped program anyway. */
bool bg_clock_lags(clockid_t clock);
/* Finds the libc function that ours of this name replaces. *known caches the answer. */
void *bg_next_function(void **known, const char *name);

#pragma GCC visibility pop

/* Declares `next` as the libc function that ours of this name replaces. */
#define BG_NEXT(name)   \
    static void *known; \
    __typeof__(name) *next = (__typeof__(name) *)bg_next_function(&known, #name)

#endif

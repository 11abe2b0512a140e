/* What the two files of the preloaded clock share. */
#ifndef BG_CLOCK_CLOCK_H
#define BG_CLOCK_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#pragma GCC visibility push(hidden)

enum { BG_NS_PER_SECOND = 1000000000 };

/* The nanoseconds by which the program's clocks are behind the kernel's. */
int64_t bg_clock_lag(void);
/* False for the clocks of CPU time, which stand still in a stopped program anyway. */
bool bg_clock_lags(clockid_t clock);
/* The function that ours of this name stands in for. *known keeps the answer. */
void *bg_next_function(void **known, const char *name);

#pragma GCC visibility pop

/* Declares `next` as the function that ours of this name stands in for. */
#define BG_NEXT(name)   \
    static void *known; \
    __typeof__(name) *next = (__typeof__(name) *)bg_next_function(&known, #name)

#endif

/* Reads clocks, in nanoseconds. */
#ifndef BG_CORE_UTIL_CLOCK_H
#define BG_CORE_UTIL_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t bg_read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline int64_t bg_now(void)
{
    return bg_read_clock(CLOCK_MONOTONIC);
}

/* Returns the CPU time that this process's threads have used. */
static inline int64_t bg_cpu_now(void)
{
    return bg_read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

static inline double bg_since(int64_t start)
{
    return (double)(bg_now() - start);
}

#endif

/*
 * Go reads the clock without libc, so no preloaded library reaches it. It calls the kernel's vDSO
 * through a pointer, which this redirects to a few instructions that subtract a lag.
 */
#ifndef BG_OS_GO_CLOCK_H
#define BG_OS_GO_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A zeroed clock is closed. */
typedef struct {
    int memory;       /* a descriptor of the process's memory */
    uint64_t place;   /* the address of the lag in that memory, or 0 */
    uint64_t pointer; /* the address of Go's pointer to clock_gettime() */
    int64_t origin;   /* the arm's lag when the process got this clock */
} bg_go_clock;

/*
 * Gives a stopped process a clock that goes on from its present time, and returns whether it is a
 * Go program. The clock stays closed if Go has not found the vDSO yet, and on any CPU but x86-64.
 */
bool bg_go_clock_open(bg_go_clock *out, pid_t process, int64_t lag);
/* The next two functions need the process to be stopped, and ignore a closed clock. */
/* Tells whether time.Now(), and not just the runtime, has read the clock since the last call. */
bool bg_go_clock_was_read(const bg_go_clock *clock);
void bg_go_clock_set(const bg_go_clock *clock, int64_t lag);
void bg_go_clock_close(bg_go_clock *clock);

#endif

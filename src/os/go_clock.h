/*
 * Go reads the clock without libc, so no preloaded library reaches it. It calls the kernel's vDSO
 * through a pointer, which is turned here to a few instructions that take a lag off the result.
 */
#ifndef BG_OS_GO_CLOCK_H
#define BG_OS_GO_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Closed when zeroed. */
typedef struct {
    int memory;       /* the process's */
    uint64_t place;   /* of the lag in that memory, or 0 */
    uint64_t pointer; /* the address of Go's */
    int64_t origin;   /* the arm's lag when the process got this clock */
} bg_go_clock;

/*
 * Gives a process that is stopped a clock that goes on from the time that it has now. Returns
 * whether it is a Go program. The clock stays closed if that has not found the vDSO yet, and on any
 * CPU but x86-64.
 */
bool bg_go_clock_open(bg_go_clock *out, pid_t process, int64_t lag);
/* Call these two while the process is stopped. They do nothing to a clock that is closed. */
/* Whether time.Now(), and not just the runtime, has read it since this was last asked. */
bool bg_go_clock_was_read(const bg_go_clock *clock);
void bg_go_clock_set(const bg_go_clock *clock, int64_t lag);
void bg_go_clock_close(bg_go_clock *clock);

#endif

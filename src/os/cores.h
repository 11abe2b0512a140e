/* Which cores a process runs on. The launcher links this, so it uses no arena. */
#ifndef BG_OS_CORES_H
#define BG_OS_CORES_H

#include <sched.h>
#include <stdbool.h>
#include <stddef.h>

/* Returns how many cores this process may run on. */
size_t bg_core_count(void);
/* Picks one of the usable cores by `seed`. Returns -1, for any core, given 0 or in a sandbox. */
int bg_core_for(size_t seed);

/*
 * Moves this process to a core, which is where its next child starts. With `pinned`, that child
 * cannot leave the core, and nor can this process until bg_unpin().
 */
void bg_move_to_core(int core, bool pinned);
void bg_unpin(void);

typedef struct {
    pid_t thread;            /* the thread that is guided, or 0 */
    bool had_default_policy; /* It had the default scheduling policy. */
    cpu_set_t allowed;
} bg_guided;

/*
 * Until bg_stop_guiding(), a thread that is woken goes to the core, and lets the waker go on there.
 * This does nothing for a thread of 0 or a core of -1. If the waker is preempted in between, a pin
 * that the thread gives itself meanwhile is undone. Linux has no atomic way to prevent that.
 */
bg_guided bg_guide_to_core(pid_t thread, int core);
void bg_stop_guiding(const bg_guided *guided);

#endif

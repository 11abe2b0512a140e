/* Which cores a process runs on. The launcher links this, so it uses no arena. */
#ifndef BG_OS_CORES_H
#define BG_OS_CORES_H

#include <stdbool.h>
#include <stddef.h>

/* How many this process may run on. */
size_t bg_core_count(void);
/* The number of one of those, chosen by `seed`; or -1, meaning any, for 0 or in a sandbox. */
int bg_core_for(size_t seed);

/*
 * Moves this process to a core, which is where its next child starts. With `pinned`, that child
 * cannot leave the core, and nor can this process until bg_unpin().
 */
void bg_move_to_core(int core, bool pinned);
void bg_unpin(void);

#endif

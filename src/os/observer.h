/* Watches the system calls of a command and all that it starts, to learn what it uses. */
#ifndef BG_OS_OBSERVER_H
#define BG_OS_OBSERVER_H

#include "os/observation.h"

/* Returns a clause that says why `uses` may lack some paths, or NULL if it lacks none. */
const char *bg_why_uses_incomplete(const bg_observation *seen);

typedef struct bg_observer bg_observer;

/* Continues a stopped descendant and observes it. *seen is off limits until that has ended. */
bg_observer *bg_observer_start(bg_observation *seen, bg_arena *arena, pid_t held);
/* Waits for the process to end. What was seen lies in the arena given at the start. */
void bg_observer_finish(bg_observer *observer);
/* Ends the observation as bg_observer_finish() does, but leaves the process running. */
void bg_observer_stop(bg_observer *observer);

#endif

/* Watches the system calls of a command and all that it starts, to learn what it uses. */
#ifndef BG_OS_OBSERVER_H
#define BG_OS_OBSERVER_H

#include "os/observation.h"

/* A clause on why its `uses` may lack some of its paths, or NULL. */
const char *bg_why_unsure(const bg_observation *seen);

typedef struct bg_observer bg_observer;

/* Lets a stopped descendant go on, and follows it from another thread. Leave *seen alone then. */
bg_observer *bg_observer_start(bg_observation *seen, bg_arena *arena, pid_t held);
/* Waits for the process to end. What was seen is then in the arena given at the start. */
void bg_observer_finish(bg_observer *observer);
/* Likewise, but lets go of a process that is still running. */
void bg_observer_stop(bg_observer *observer);

#endif

/*
 * Counts a program that was started without the counter, by pointing every loaded object's
 * references to the malloc family at it. Once they are pointed back, counting costs nothing.
 */
#ifndef BG_LIBRARY_MEMORY_REDIRECT_H
#define BG_LIBRARY_MEMORY_REDIRECT_H

#include "guest/heap/counter.h"

/* Call this first, and call the others only if it returns BG_COUNTABLE. */
bg_obstacle bg_redirect_prepare(void);
/* Returns false where the system forbids it. Call it again to take in newly loaded libraries. */
bool bg_redirect_begin(void);
void bg_redirect_end(void);

#endif

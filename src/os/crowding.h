/* Whether other work keeps programs waiting for a core. In a container, the load does not tell. */
#ifndef BG_OS_CROWDING_H
#define BG_OS_CROWDING_H

#include <stdint.h>

/* Start with it zeroed. */
typedef struct {
    double passed, used; /* ns of the clock, and of a core */
    int64_t probed_at;   /* by bg_now() */
} bg_crowding;

/* Keeps a core busy for a moment, at most once in a second, and adds how much of it was given. */
void bg_probe_crowding(bg_crowding *crowding);
double bg_share_queued(bg_crowding crowding);

#endif

/* Finds whether other work keeps programs waiting for a core. A container's load cannot tell. */
#ifndef BG_OS_CROWDING_H
#define BG_OS_CROWDING_H

#include <stdint.h>

/* The probes so far. It is empty when zeroed. */
typedef struct {
    double passed, used; /* ns that the probes took, and ns of CPU time that they got */
    int64_t probed_at;   /* the start of the latest probe, by bg_now() */
} bg_crowding;

/* Spins for a moment, at most once a second, and records how much CPU time that got. */
void bg_probe_crowding(bg_crowding *crowding);
double bg_share_queued(bg_crowding crowding);

#endif

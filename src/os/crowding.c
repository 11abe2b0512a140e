#include "os/crowding.h"

#include <time.h>

#include "util/clock.h"
#include "util/units.h"

/* This spans many of the scheduler's slices. */
static const double PROBE = 60 * BG_MILLISECOND;

static double thread_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * BG_SECOND + (double)now.tv_nsec;
}

void bg_probe_crowding(bg_crowding *crowding)
{
    if (crowding->probed_at && bg_since(crowding->probed_at) < BG_SECOND)
        return;
    crowding->probed_at = bg_now();
    double started = thread_time();
    while (bg_since(crowding->probed_at) < PROBE)
        continue;
    crowding->used += thread_time() - started;
    crowding->passed += bg_since(crowding->probed_at);
}

double bg_share_queued(bg_crowding crowding)
{
    return crowding.passed > 0 ? 1 - crowding.used / crowding.passed : 0;
}

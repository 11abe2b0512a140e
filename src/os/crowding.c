#include "os/crowding.h"

#include "core/util/clock.h"
#include "core/util/units.h"

/* A probe has to span many of the scheduler's slices to meet the other work. */
static const double PROBE = 60 * BG_MILLISECOND;

void bg_probe_crowding(bg_crowding *crowding)
{
    if (crowding->probed_at && bg_since(crowding->probed_at) < BG_SECOND)
        return;
    crowding->probed_at = bg_now();
    int64_t started = bg_read_clock(CLOCK_THREAD_CPUTIME_ID);
    while (bg_since(crowding->probed_at) < PROBE)
        continue;
    crowding->used += (double)(bg_read_clock(CLOCK_THREAD_CPUTIME_ID) - started);
    crowding->passed += bg_since(crowding->probed_at);
}

double bg_share_queued(bg_crowding crowding)
{
    return crowding.passed > 0 ? 1 - crowding.used / crowding.passed : 0;
}

/* Works out which sampled blocks were in use at the heap's peak, or at the end. */
#ifndef BG_MEASURE_PROFILE_LIVE_BLOCKS_H
#define BG_MEASURE_PROFILE_LIVE_BLOCKS_H

#include "measure/profile/trace.h"

/* Takes a run's allocations and frees in order, and returns the allocations that count. */
bg_trace_samples bg_counted_blocks(bg_arena *arena, bg_trace_samples events, bg_cost cost);

#endif

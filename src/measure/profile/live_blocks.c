#include "measure/profile/live_blocks.h"

#include <inttypes.h>

/* Returns the index of each allocation's free, or SIZE_MAX. A free gets the negative weight. */
static size_t *pair_frees(bg_arena *arena, bg_trace_samples events)
{
    size_t *freed_at = BG_NEW(arena, size_t, events.count), allocated_at;
    bg_map blocks = {0};
    for (size_t i = 0; i < events.count; i++) {
        bg_trace_sample *event = &events.items[i];
        const char *key = bg_format(arena, "%d %" PRIx64, event->process, event->block);
        freed_at[i] = SIZE_MAX;
        if (event->weight > 0) {
            bg_map_put(arena, &blocks, key, i);
        } else if (bg_map_get(&blocks, key, &allocated_at) && freed_at[allocated_at] == SIZE_MAX) {
            freed_at[allocated_at] = i;
            event->weight = -events.items[allocated_at].weight;
        }
    }
    return freed_at;
}

/* As with `peak_heap`, the peak is that of the largest process. */
static size_t find_peak(bg_arena *arena, bg_trace_samples events)
{
    bg_map processes = {0};
    bg_numbers live = {0};
    size_t peak_at = 0;
    double peak = 0;
    for (size_t i = 0; i < events.count; i++) {
        const char *key = bg_format(arena, "%d", events.items[i].process);
        size_t at = live.count;
        if (!live.items || !bg_map_get(&processes, key, &at)) {
            bg_map_put(arena, &processes, key, at);
            BG_PUSH(arena, &live, 0);
        }
        live.items[at] += events.items[i].weight;
        if (live.items[at] > peak) {
            peak = live.items[at];
            peak_at = i;
        }
    }
    return peak_at;
}

bg_trace_samples bg_counted_blocks(bg_arena *arena, bg_trace_samples events, bg_cost cost)
{
    const size_t *freed_at = pair_frees(arena, events);
    size_t moment = cost == BG_COST_PEAK ? find_peak(arena, events) : events.count;
    bg_trace_samples counted = {0};
    for (size_t i = 0; i < events.count; i++) {
        bool is_live = i <= moment && freed_at[i] > moment;
        bool counts = cost == BG_COST_PEAK
                          ? is_live && events.items[i].process == events.items[moment].process
                          : is_live || cost != BG_COST_LEAKED;
        if (counts && events.items[i].weight > 0)
            BG_PUSH(arena, &counted, events.items[i]);
    }
    return counted;
}

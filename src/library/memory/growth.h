/*
 * Tells a leak from a cache that is still filling, by how the heap's level moves from iteration to
 * iteration. The run is cut into stretches, each twice as long as the last. A leak adds about twice
 * as much in each; once a stretch falls well short of that, all growth so far was warm-up.
 */
#ifndef BG_LIBRARY_MEMORY_GROWTH_H
#define BG_LIBRARY_MEMORY_GROWTH_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t floor; /* the level at the end of warm-up */
    double floor_time;
    int64_t highest; /* the highest level between iterations, which a reused buffer stays under */
    int64_t stretch_floor, previous_rise;
    /* The iterations of the first and the latest rise since warm-up. */
    uint64_t first_rise, latest_rise;
    int64_t first_level; /* the level after the first rise */
    uint64_t iterations, first_stretch, stretch_end;
} bg_growth;

bg_growth bg_growth_begin(int64_t level, uint64_t first_stretch);
/* Notes the level after one more iteration, `elapsed` ns in. Returns whether to go on. */
bool bg_growth_step(bg_growth *growth, int64_t level, double elapsed);
/* Returns the growth since warm-up as it was measured, never extrapolated. */
int64_t bg_growth_bytes(const bg_growth *growth);
/* Returns bytes per iteration from the first rise to the latest, whenever the watch ended. */
double bg_growth_rate(const bg_growth *growth);

#endif

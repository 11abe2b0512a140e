#include "library/memory/growth.h"

#include "core/model/policy.h"
#include "core/util/units.h"

/* A flat heap is watched this long, for a leak that only some iterations have. */
static const double least_watch = 20 * BG_MILLISECOND;
/* A cache gets at least this long and this many iterations to fill before it counts as a leak. */
static const double fill_time = BG_SECOND;
enum { FILL_ITERATIONS = 300 };
/* The leak stays in this process, so the watch ends before it can exhaust the memory. */
static const double most_growth = 256 * BG_MEBIBYTE;
/* A slow leak needs time to reach the threshold, but every watch has to end. */
static const double longest_watch = 30 * BG_SECOND;

bg_growth bg_growth_begin(int64_t level, uint64_t first_stretch)
{
    return (bg_growth){
        .floor = level,
        .highest = level,
        .stretch_floor = level,
        .first_stretch = first_stretch,
        .stretch_end = first_stretch,
    };
}

int64_t bg_growth_bytes(const bg_growth *growth)
{
    return growth->highest - growth->floor;
}

double bg_growth_rate(const bg_growth *growth)
{
    if (growth->first_rise && growth->latest_rise > growth->first_rise)
        return (double)(growth->highest - growth->first_level) /
               (double)(growth->latest_rise - growth->first_rise);
    return growth->iterations ? (double)bg_growth_bytes(growth) / (double)growth->iterations : 0;
}

/* Returns how far the level rose in the stretch. */
static int64_t end_stretch(bg_growth *growth, double elapsed)
{
    int64_t rise = growth->highest - growth->stretch_floor;
    /* A leak rises twice as far as in the last stretch. Under 1.5 times, a cache was filling. */
    if (2 * rise < 3 * growth->previous_rise) {
        growth->floor = growth->highest;
        growth->floor_time = elapsed;
        growth->first_rise = 0;
    }
    growth->stretch_floor = growth->highest;
    growth->previous_rise = rise;
    growth->stretch_end = 2 * growth->iterations + growth->first_stretch;
    return rise;
}

/* Whether a heap that is still rising has shown all that it usefully can. */
static bool is_decided(const bg_growth *growth, double elapsed)
{
    double bytes = (double)bg_growth_bytes(growth), leak = bg_policy_default().leak;
    if (bytes > most_growth)
        return true;
    if (elapsed < fill_time)
        return false;
    if (bytes > leak)
        return growth->iterations >= FILL_ITERATIONS;
    double spent_rising = elapsed - growth->floor_time;
    return spent_rising >= fill_time && bytes / spent_rising * longest_watch <= leak;
}

bool bg_growth_step(bg_growth *growth, int64_t level, double elapsed)
{
    bool rising = level > growth->highest;
    growth->iterations++;
    if (rising) {
        growth->highest = level;
        growth->latest_rise = growth->iterations;
    }
    if (rising && !growth->first_rise) {
        growth->first_rise = growth->iterations;
        growth->first_level = level;
    }
    if (growth->iterations == growth->stretch_end && end_stretch(growth, elapsed) == 0 &&
        elapsed >= least_watch)
        return false;
    return elapsed < longest_watch && !(rising && is_decided(growth, elapsed));
}

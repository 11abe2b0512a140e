/* Random numbers come from SplitMix64, which is small, seeded, and good enough to shuffle with. */
#ifndef BG_CORE_UTIL_RANDOM_H
#define BG_CORE_UTIL_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} bg_random;

static inline uint64_t bg_random_next(bg_random *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

static inline size_t bg_random_below(bg_random *random, size_t limit)
{
    return (size_t)(bg_random_next(random) % limit);
}

/* Returns a number that is uniform in [0, 1). */
static inline double bg_random_unit(bg_random *random)
{
    return (double)(bg_random_next(random) >> 11) * 0x1p-53;
}

#endif

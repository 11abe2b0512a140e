/* The kinds of noise that simulated machines have. */
#ifndef BG_TESTS_NOISES_H
#define BG_TESTS_NOISES_H

#include "simulation.h"

/* Sanitizers make the same seeded sums far slower, and no surer. */
#ifdef __SANITIZE_ADDRESS__
enum { SLOWDOWN = 20 };
#else
enum { SLOWDOWN = 1 };
#endif

static inline double normal(machine *host)
{
    double radius = sqrt(-2 * log(1 - bg_random_unit(&host->random)));
    return radius * cos(2 * M_PI * bg_random_unit(&host->random));
}

/* A speed that wanders by a quarter, under jitter. */
static inline double drifting(machine *host)
{
    host->state = 0.98 * host->state + 0.05 * normal(host);
    return exp(host->state + 0.03 * normal(host));
}

/* Neighbours that come for some ten runs at a time, and up to triple the time. */
static inline double bursty(machine *host)
{
    if (bg_random_unit(&host->random) < (host->state > 0 ? 0.1 : 0.04))
        host->state = 1 - host->state;
    return (1 + 2 * host->state * bg_random_unit(&host->random)) * exp(0.03 * normal(host));
}

/* Pareto delays of infinite variance. */
static inline double heavy_tailed(machine *host)
{
    return 1 + 0.1 * (pow(1 - bg_random_unit(&host->random), -1 / 1.2) - 1);
}

/* Each process lands on a fast core or a slow one. */
static inline double two_level(machine *host)
{
    return (bg_random_unit(&host->random) < 0.5 ? 1 : 1.4) * exp(0.01 * normal(host));
}

/* One run in twenty meets a neighbour. */
static inline double rarely_disturbed(machine *host)
{
    return (bg_random_unit(&host->random) < 0.05 ? 1.7 : 1) * exp(0.01 * normal(host));
}

/* Each process has its own luck in memory, which costs it a few percent. */
static inline double scattered(machine *host)
{
    return exp(0.03 * normal(host));
}

static double (*const noises[])(machine *) = {drifting, bursty, heavy_tailed, two_level};

#endif

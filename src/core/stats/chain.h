/*
 * Builds a series whose steps are paired ratios wherever those are known. Recordings of different
 * days or machines are then on one scale, and differ only by what the code did.
 */
#ifndef BG_CORE_STATS_CHAIN_H
#define BG_CORE_STATS_CHAIN_H

#include "core/model/history.h"
#include "core/model/run.h"

/* Adds a point, and a shift if its ratio to `reference` shows one. `reference` may be NULL. */
void bg_chain_add(bg_arena *arena, bg_series *series, size_t commit, double recorded,
                  const bg_point *reference, bg_ratio paired);
/* Starts an empty series with the points and shifts of another machine's. */
void bg_chain_continue(bg_arena *arena, bg_series *series, const bg_series *other);
/* Brings the finished series to the scale of its own machine on a usual day. */
void bg_chain_rescale(bg_arena *arena, bg_series *series);

#endif

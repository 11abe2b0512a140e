/* Where a series of recorded values moved to a new level. */
#ifndef BG_CORE_STATS_SHIFTS_H
#define BG_CORE_STATS_SHIFTS_H

#include "core/model/history.h"

/*
 * Fills in a series' shifts, `ratio` and `strays` from its points. Shifts that it has already, in
 * order and each with its `point` and `accepted`, are changes known from elsewhere: those need no
 * statistical evidence. A paired one stays, and an accepted one stays if the cost did rise.
 */
void bg_find_shifts(bg_arena *arena, bg_series *series);

#endif

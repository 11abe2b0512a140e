/* Whether higher or lower is better, where a unit leaves that to `better` in `results:`. */
#ifndef BG_IMPORT_DIRECTIONS_H
#define BG_IMPORT_DIRECTIONS_H

#include "model/policy.h"
#include "model/run.h"

/* For what a benchmark reported, under its own names. Fails rather than guess at a figure. */
int bg_set_directions(bg_run *reported, bg_arena *arena, const char *format, const char *benchmark,
                      const bg_policy *policy, bg_error *err);

#endif

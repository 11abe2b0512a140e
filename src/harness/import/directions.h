/* Applies the suite's `better` to metrics whose units do not say which way is better. */
#ifndef BG_HARNESS_IMPORT_DIRECTIONS_H
#define BG_HARNESS_IMPORT_DIRECTIONS_H

#include "core/model/benchmark.h"
#include "core/model/run.h"

/* `reported` has the harness's own names. A figure of `format: text` with no direction fails. */
int bg_set_directions(bg_run *reported, bg_arena *arena, const bg_benchmark *benchmark,
                      bg_error *err);

#endif

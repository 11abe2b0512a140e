/* Matches head's benchmarks with the base's, so that renaming one does not shed its policy. */
#ifndef BG_CHECK_PLAN_BASE_MATCH_H
#define BG_CHECK_PLAN_BASE_MATCH_H

#include "project/source.h"

/* The base's version of a benchmark. It is zeroed if the benchmark is really new. */
typedef struct {
    const char *suite_name;
    const bg_suite_file *suite;
    const bg_benchmark *benchmark;
    bool renamed; /* It was renamed or moved, so the base runs head's definition. */
} bg_base_match;

/* The base's benchmarks that head has no longer. A zeroed struct is empty. */
typedef struct {
    BG_LIST(bg_base_match) benchmarks;
    bg_map index;
} bg_removed_benchmarks;

/* Pass all the suites of both sides, and not only those that are being checked. */
bg_removed_benchmarks bg_find_removed(bg_arena *arena, bg_sources bases, bg_sources heads);
/* `base` is the base's version of the benchmark's suite. */
bg_base_match bg_find_base_match(bg_arena *arena, const bg_removed_benchmarks *removed,
                                 const bg_suite_source *base, const bg_benchmark *benchmark);
/* Returns everything that decides what work is measured, as one string. */
const char *bg_work_of(bg_arena *arena, const bg_benchmark *benchmark);

#endif

/* Profiles the parts of one benchmark in head and in the base, by turns. */
#ifndef BG_CHECK_EXPLAIN_COLLECTOR_H
#define BG_CHECK_EXPLAIN_COLLECTOR_H

#include "check/explain/differences.h"
#include "measure/profile/profiler.h"

/* Fill in the first five fields, and close it before the sampler. */
typedef struct {
    bg_arena *arena;
    bg_sampler *sampler;
    const bg_arm_benchmark *arms;
    const char *working_tree;
    const bg_map *files; /* the repository's files */
    bg_profiler *profilers[BG_SIDES];
} bg_collector;

/* One part's profiled runs so far. Fill in the first two fields. */
typedef struct {
    size_t part;
    bg_cost cost;
    const char *failure;    /* why no more runs can be profiled, if that is so */
    size_t rounds, samples; /* `samples` counts the arm that has more. */
    bool lacks_marks;       /* The harness did not mark its timing, so whole runs count. */
    bool mixes_rows;        /* A run held the work of several rows, and could not be divided. */
    bg_profiled_runs runs[BG_SIDES];
} bg_collection;

/* Runs each arm once more. Errors are those of bg_launch(). */
int bg_collect_round(bg_collection *collection, bg_collector *collector, bg_error *err);
/* Selects the stacks that bear on a finding, for the whole part or for the named stage. */
bg_stack_comparison bg_stacks_for(bg_arena *scratch, const bg_collection *collection,
                                  const bg_finding *finding, const char *stage);
void bg_collector_close(bg_collector *collector);

#endif

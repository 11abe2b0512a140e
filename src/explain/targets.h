/* Which results get a profile, and of what. */
#ifndef BG_EXPLAIN_TARGETS_H
#define BG_EXPLAIN_TARGETS_H

#include "comparison/comparison.h"
#include "profile/trace.h"

typedef struct {
    bg_result *result;
    bg_profile *profile;       /* the result's, to be filled in */
    const bg_finding *finding; /* whose cost is divided among the functions */
    const char *stage;         /* the stage or the row whose stacks alone count, or NULL */
} bg_target;

/* Results that one series of profiled runs serves: a pipeline and its stages, say. */
typedef struct {
    size_t part;
    bg_cost cost;
    BG_LIST(bg_target) targets;
} bg_target_group;
typedef BG_LIST(bg_target_group) bg_target_groups;

/*
 * The failures, worst first; with `all`, also the time of every other result. A failure that cannot
 * be profiled gets a profile with only a note.
 */
bg_target_groups bg_choose_targets(bg_arena *arena, const bg_benchmark *benchmark,
                                   bg_comparison_outcome *outcome, bool all);

#endif

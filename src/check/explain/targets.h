/* Chooses which results get a profile, and of which cost. */
#ifndef BG_CHECK_EXPLAIN_TARGETS_H
#define BG_CHECK_EXPLAIN_TARGETS_H

#include "check/comparison/comparison.h"
#include "measure/profile/trace.h"

typedef struct {
    bg_result *result;
    bg_profile *profile;       /* the result's profile, to be filled in */
    const bg_finding *finding; /* the finding whose cost is divided among functions */
    const char *stage;         /* the only stage or row whose stacks count, if any */
} bg_target;

/* Results that one series of profiled runs serves: a pipeline and its stages, say. */
typedef struct {
    size_t part;
    bg_cost cost;
    BG_LIST(bg_target) targets;
} bg_target_group;
typedef BG_LIST(bg_target_group) bg_target_groups;

/*
 * Chooses the failures, worst first, and with `all` also the time of every other result. A failure
 * that cannot be profiled gets a profile with only a note.
 */
bg_target_groups bg_choose_targets(bg_arena *arena, const bg_benchmark *benchmark,
                                   bg_comparison_outcome *outcome, bool all);

#endif

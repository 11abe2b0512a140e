/* Divides a result's cost in each arm among its stacks, and tells gains from noise. */
#ifndef BG_CHECK_EXPLAIN_DIFFERENCES_H
#define BG_CHECK_EXPLAIN_DIFFERENCES_H

#include "measure/profile/frame.h"
#include "measure/sampler.h"

/* From this many runs on, their own scatter says how far a difference can be trusted. */
enum { BG_ENOUGH_PROFILED_RUNS = 3 };

enum { BG_SIDES = 2 }; /* The sides are BG_HEAD and BG_BASE. */

/* What one arm's profiled runs gave. Overhead that is to be taken off has negative weights. */
typedef BG_LIST(bg_stacks) bg_profiled_runs;

typedef struct {
    bg_profiled_runs runs[BG_SIDES];
    /*
     * The measured cost of an operation. Runs differ in speed and in their number of operations, so
     * only their shares of it are used. With NaN, the weights are costs as they stand.
     */
    double totals[BG_SIDES];
    double least_head;    /* the low end of the interval for head's total */
    bool has_phases;      /* The machine's changing speed moves shares from run to run. */
    bool is_of_whole_run; /* The stacks hold other rows' work too, and `totals` are a run's. */
} bg_stack_comparison;

/* The cost in each arm of the stacks that share a key. */
typedef struct {
    const char *key;
    const bg_stack *examples[BG_SIDES]; /* one such stack from each arm that has any */
    double costs[BG_SIDES];
    bool is_sure; /* Head's cost is higher, beyond noise. */
} bg_difference;
typedef BG_LIST(bg_difference) bg_differences;

/* Returns a stack's key. NULL leaves the stack out, though it still counts towards the total. */
typedef const char *bg_stack_key(bg_arena *arena, const bg_stack *stack);

/* Groups the stacks by key, with the largest gain first. */
bg_differences bg_compare_stacks(bg_arena *arena, const bg_stack_comparison *comparison,
                                 bg_stack_key *key_of);
double bg_gain(const bg_difference *difference);
/* Returns how many samples of equal weight would be as precise as head's unequal ones. */
double bg_effective_samples(const bg_stack_comparison *comparison);
/* Returns the gain of the whole result. */
double bg_total_gain(const bg_stack_comparison *comparison);

#endif

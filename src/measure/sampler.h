/* Measures one benchmark on its arms, which stay set up from opening until closing. */
#ifndef BG_MEASURE_SAMPLER_H
#define BG_MEASURE_SAMPLER_H

#include "driver/driver.h"
#include "judge/sampling.h"
#include "measure/samples.h"
#include "runner/activity.h"

enum { BG_HEAD, BG_BASE, BG_BASELINE_ARM, BG_ARMS };

/*
 * Results that are sampled together: all of a benchmark's, or those of one row. The rows that head
 * lacks make a part too, in which the base's results have no metrics.
 */
typedef struct {
    const char *name;
    size_t row;      /* its place among head's rows, from 1; 0 where it is no row */
    size_t siblings; /* how many parts the benchmark has, wanted or not */
    bg_samples arms[BG_ARMS];
    double seconds;
    bool is_foreign_row; /* of a harness other than the C library */
    bool in_turns;
    bool cut_short;         /* by an interrupt or the deadline */
    const char *difference; /* a clause on why it could not be skipped; or NULL */
    const bg_run *skipped;  /* its results, with no metrics; NULL unless it is skipped */
} bg_part;
typedef BG_LIST(bg_part) bg_parts;

typedef struct {
    const char *name; /* of the benchmark */
    size_t round;     /* 0 while it is being set up */
    size_t undecided, rows;
    double time_left; /* an estimate in ns, or NaN */
} bg_sampler_progress;

/* One of `count` shards that share a harness's rows; zeroed where they are not shared. */
typedef struct {
    size_t index, count;
    bool is_owner; /* it measures the benchmark if that has no rows, and reports those head lacks */
} bg_shard;

/* Why an arm must not be measured, as in bg_sample. Zeroed where it may be. */
typedef struct {
    const char *failure, *output;
} bg_objection;

/* Looks at the arms once all are warmed up, while they are still set up. Both lists have BG_ARMS.
 */
typedef struct {
    int (*inspect)(bg_objection *out, void *context, const bg_activity *arms, bg_error *err);
    /*
     * Given a program of head's and its counterpart in the base, this gives the first way in which
     * they may differ; or NULL, and then their rows are skipped. Without it nothing is skipped.
     */
    const char *(*find_difference)(void *context, const bg_activity *arms, size_t heads,
                                   size_t bases);
    void *context;
} bg_inspector;

typedef struct bg_sampler bg_sampler;

typedef struct {
    const bg_arm_benchmark *arms; /* BG_ARMS of them; one with no benchmark stays out */
    bg_effort effort;             /* in full */
    size_t benchmarks_after;      /* that share the time until the deadline */
    bg_pairing_choice pairing;
    double time_kept;        /* the share of that which is kept for later */
    bool gates_instructions; /* by name, in a threshold or a budget */
    bool skips_counts;       /* of the heap and of instructions */
    size_t fewest_warm_ups;
    bool drive;                /* pick a harness's rows and set their time, if that can be done */
    const char *prefix;        /* as in bg_driver_request; or NULL */
    const bg_sampler *earlier; /* one that has listed the same rows, and may be closed; or NULL */
    bg_shard shard;
    bg_inspector inspector; /* or zeroed */

    void *context;
    bool (*wanted)(void *context, const char *row, bool may_have_stages);
    void (*progress)(void *context, bg_sampler_progress progress);
    bg_certainties (*look)(void *context, bg_arena *scratch, const bg_part *part);
} bg_sampler_request;

typedef struct {
    bg_parts parts;
    const char *obstacle; /* why a harness was run as written, with the remedy; or NULL */
    const char *no_turns; /* why arms that would have gained by turns took none; or NULL */
    uint64_t listing;     /* the same on all shards that share out the same rows */
    bool output_varies;   /* in the base, so `same_output` could not be held to */
} bg_sampled;

/*
 * Sets the arms up, and warms them up. *out is to be closed in every case. Commands that fail end
 * up in the samples. Errors are those of bg_launch(), and leave the samples so far in place.
 */
int bg_sampler_open(bg_sampler **out, bg_arena *arena, const bg_host *host,
                    const bg_sampler_request *request, bg_error *err);
int bg_sampler_run(bg_sampler *sampler, bg_error *err);
/* What an arm was seen to do while it warmed up. */
const bg_observation *bg_sampler_observation(const bg_sampler *sampler, size_t arm);
bg_sampled bg_sampler_results(bg_sampler *sampler);
/* Returns how head's `teardown` went. Another arm's is not this change's to mend. */
bg_sample bg_sampler_close(bg_sampler *sampler);

#endif

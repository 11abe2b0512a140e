/* Measures one benchmark on its arms, which stay set up from opening until closing. */
#ifndef BG_MEASURE_SAMPLER_H
#define BG_MEASURE_SAMPLER_H

#include "harness/common/driver.h"
#include "judge/sampling.h"
#include "measure/samples.h"
#include "runner/activity.h"

enum { BG_HEAD, BG_BASE, BG_BASELINE_ARM, BG_ARMS };

/*
 * A part is the results that are sampled together: all of a benchmark's, or those of one row. Each
 * row that head lacks makes a part too, in which the base's result has no metrics.
 */
typedef struct {
    const char *name;
    size_t row;      /* the place among head's rows, from 1, or 0 for a whole benchmark */
    size_t siblings; /* how many parts the benchmark has, wanted or not */
    bg_samples arms[BG_ARMS];
    double seconds;
    bool is_foreign_row; /* It is a row of a harness other than the C library. */
    bool in_turns;
    bool cut_short;         /* An interrupt or the deadline ended its sampling. */
    const char *difference; /* a clause on why the part could not be skipped, or NULL */
    const bg_run *skipped;  /* the results' names if the part is skipped, and otherwise NULL */
} bg_part;
typedef BG_LIST(bg_part) bg_parts;

typedef struct {
    const char *name; /* the benchmark's name */
    size_t round;     /* the current round, or 0 while the benchmark is being set up */
    size_t undecided, rows;
    double time_left; /* an estimate in ns, or NaN */
} bg_sampler_progress;

/* A shard is one of `count` that share a harness's rows. It is zeroed if they are not shared. */
typedef struct {
    size_t index, count;
    bool is_owner; /* It measures a benchmark without rows, and reports the rows that head lacks. */
} bg_shard;

/* An objection says why an arm must not be measured, as in bg_sample. A zeroed one allows it. */
typedef struct {
    const char *failure, *output;
} bg_objection;

/* An inspector looks at the arms once all are warmed up. `out` and `arms` have BG_ARMS entries. */
typedef struct {
    int (*inspect)(bg_objection *out, void *context, const bg_activity *arms, bg_error *err);
    /*
     * Returns the first way in which a program of head's may differ from its partner in the base.
     * If that is NULL, their rows are skipped. Without this function, nothing is skipped.
     */
    const char *(*find_difference)(void *context, const bg_activity *arms, size_t head_program,
                                   size_t base_program);
    void *context;
} bg_inspector;

typedef struct bg_sampler bg_sampler;

typedef struct {
    const bg_arm_benchmark *arms; /* BG_ARMS arms, of which any without a benchmark stays out */
    bg_effort effort;             /* the effort, with its defaults filled in */
    size_t benchmarks_after;      /* the later benchmarks that share the time to the deadline */
    bg_pairing_choice pairing;
    double time_kept;        /* the share of the time to the deadline that is kept for later */
    bool gates_instructions; /* A threshold or a budget names `instructions`. */
    bool skips_counts;       /* Neither the heap nor instructions are counted. */
    size_t fewest_warm_ups;
    bool drive;                /* A driver may pick a harness's rows and set their time. */
    const char *prefix;        /* the `prefix` of bg_driver_request, or NULL */
    const bg_sampler *earlier; /* a sampler, open or closed, that listed the same rows, or NULL */
    bg_shard shard;
    bg_inspector inspector; /* the inspector, or a zeroed one */

    void *context;
    bool (*wanted)(void *context, const char *row, bool may_have_stages);
    void (*progress)(void *context, bg_sampler_progress progress);
    bg_certainties (*look)(void *context, bg_arena *scratch, const bg_part *part);
} bg_sampler_request;

typedef struct {
    bg_parts parts;
    const char *obstacle; /* why a harness was run as written, with the remedy, or NULL */
    const char *no_turns; /* why arms that would have gained by turns took none, or NULL */
    uint64_t listing;     /* a hash of the wanted rows, on which all shards must agree */
    bool output_varies;   /* The base's own output varies, so `same_output` was not checked. */
} bg_sampled;

/*
 * Sets the arms up, and warms them up. Close *out even after an error. A command that fails is
 * recorded in the samples. Errors are those of bg_launch(), and leave the samples so far in place.
 */
int bg_sampler_open(bg_sampler **out, bg_arena *arena, const bg_host *host,
                    const bg_sampler_request *request, bg_error *err);
int bg_sampler_run(bg_sampler *sampler, bg_error *err);
/* Returns what an arm was seen to do while it warmed up. */
const bg_observation *bg_sampler_observation(const bg_sampler *sampler, size_t arm);
bg_sampled bg_sampler_results(bg_sampler *sampler);
/* Returns how head's `teardown` went. A failure in another arm's is not the change's fault. */
bg_sample bg_sampler_close(bg_sampler *sampler);

#endif

/* Measuring one benchmark on built arms until its results can be judged, and judging them. */
#ifndef BG_COMPARISON_COMPARISON_H
#define BG_COMPARISON_COMPARISON_H

#include "comparison/assess.h"
#include "measure/sampler.h"
#include "project/result_policy.h"
#include "project/session.h"

typedef struct {
    bg_results results;
    bg_run head; /* what the filters pick, with an `error` where it failed */
    bg_sampled sampled;
    bool stopped;     /* by an interrupt or the deadline */
    bg_strings notes; /* on the benchmark as a whole */
} bg_comparison_outcome;

typedef struct {
    const char *suite;
    bg_arm_benchmark arms[BG_ARMS]; /* only head's is required */
    bool base_lacks_it;             /* so the base runs head's definition, and may fail at it */
    const bg_run *recorded;         /* the baseline's results for this benchmark, or NULL */
    const bg_run *next_recorded;    /* likewise in the baseline that head puts in its place */
    bool stored;                    /* `recorded` stands in for the base */
    bg_evidence common;             /* to all its results. With no policy, nothing is judged */
    bg_named_policy base_policy, head_policy; /* as written, for their `results:`; or zeroed */
    bg_effort effort;                         /* in full */
    bg_pairing_choice pairing;
    bool drive;
    bool may_skip; /* what is seen to run identical files in head and the base */
    bg_strings filters;
    size_t benchmarks_after; /* in the same check */
    bg_shard shard;
    bg_inspector inspector; /* or zeroed */
    double time_kept;       /* as in bg_sampler_request */

    /* For a second measurement. */
    const bg_suspects *suspects;
    const bg_sampler *earlier;
    size_t fewest_warm_ups;
    bool skips_counts;
} bg_benchmark_comparison;

/* A comparison whose arms are set up. It must not be moved until it is closed. */
typedef struct {
    bg_session *session;
    const bg_benchmark_comparison *comparison;
    bg_sampler_request request;
    bg_sampler *sampler;
    bool is_open;
} bg_measuring;

/* Sets the arms up, and warms them up. Close *out in every case. */
int bg_comparison_open(bg_measuring *out, bg_session *session,
                       const bg_benchmark_comparison *comparison, bg_error *err);
/* After an interrupt or the deadline, it fails, and *out holds what was measured until then. */
int bg_comparison_run(bg_comparison_outcome *out, bg_measuring *measuring, bg_error *err);
/* Returns false where a failure of `teardown` has replaced the results. */
bool bg_comparison_close(bg_comparison_outcome *outcome, bg_measuring *measuring);
/* Those three in turn. */
int bg_run_comparison(bg_comparison_outcome *out, bg_session *session,
                      const bg_benchmark_comparison *comparison, bg_error *err);

#endif

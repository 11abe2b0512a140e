/* Measures one benchmark on built arms until its results can be judged, and judges them. */
#ifndef BG_CHECK_COMPARISON_COMPARISON_H
#define BG_CHECK_COMPARISON_COMPARISON_H

#include "check/comparison/assess.h"
#include "core/util/units.h"
#include "measure/sampler.h"
#include "project/result_policy.h"
#include "project/session.h"

/* Starting the process is much of the time of a command that is quicker than this. */
#define BG_SHORTEST_COMMAND (5 * BG_MILLISECOND)

typedef struct {
    bg_results results;
    bg_run head; /* head's filtered measurements, including those that failed */
    bg_sampled sampled;
    bool stopped;     /* An interrupt or the deadline ended the measuring. */
    bg_strings notes; /* notes on the benchmark as a whole */
} bg_comparison_outcome;

typedef struct {
    const char *suite;
    bg_arm_benchmark arms[BG_ARMS]; /* Only head's arm is required. */
    bool base_lacks_it;             /* The base runs head's definition, and may fail. */
    const bg_run *recorded;         /* this benchmark's part of the baseline, if any */
    const bg_run *next_recorded;    /* its part of head's new baseline, if any */
    bool stored;                    /* `recorded` stands in for the base. */
    /* All results share this evidence. If it has no policy, nothing is judged. */
    bg_evidence common;
    bg_named_policy base_policy, head_policy; /* both sides' own policies, for `results:` */
    bg_effort effort;                         /* the effort, with defaults filled in */
    bg_pairing_choice pairing;
    bool drive;
    bool may_skip; /* Parts that use the same files in head and the base are skipped. */
    bg_strings filters;
    size_t benchmarks_after; /* how many benchmarks the check has yet to measure */
    bg_shard shard;
    bg_inspector inspector; /* an optional check of the arms after their warm-up */
    double time_kept;       /* the share of the time that is kept for a later step */

    /* Only a second measurement sets these. */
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

/* Sets the arms up, and warms them up. Close *out even after an error. */
int bg_comparison_open(bg_measuring *out, bg_session *session,
                       const bg_benchmark_comparison *comparison, bg_error *err);
/* Measures and judges. After an interrupt or the deadline it fails, with partial results. */
int bg_comparison_run(bg_comparison_outcome *out, bg_measuring *measuring, bg_error *err);
/* Returns false where a failure of `teardown` has replaced the results. */
bool bg_comparison_close(bg_comparison_outcome *outcome, bg_measuring *measuring);
/* Opens, runs and closes a comparison. */
int bg_run_comparison(bg_comparison_outcome *out, bg_session *session,
                      const bg_benchmark_comparison *comparison, bg_error *err);

#endif

/* Judged results: what every report format shows. Numbers that are unknown are NaN. */
#ifndef BG_MODEL_REPORT_H
#define BG_MODEL_REPORT_H

#include "model/profile.h"
#include "model/run.h"

#define BG_REPORT_FORMAT "benchgate-report"
enum { BG_REPORT_VERSION = 1 };

/* From best to worst. */
typedef enum { BG_STATUS_PASS, BG_STATUS_WARN, BG_STATUS_FAIL, BG_STATUS_ERROR } bg_status;

/* A metric gets the first that fits. */
typedef enum {
    BG_VERDICT_ERROR,
    BG_VERDICT_ACCEPTED,
    BG_VERDICT_REGRESSED,
    BG_VERDICT_DRIFTED,
    BG_VERDICT_LAYOUT,
    BG_VERDICT_INHERITED,
    BG_VERDICT_INCONCLUSIVE,
    BG_VERDICT_SLOWER,
    BG_VERDICT_MISSING,
    BG_VERDICT_CHANGED,
    BG_VERDICT_IMPROVED,
    BG_VERDICT_NEW,
    BG_VERDICT_SKIPPED,
    BG_VERDICT_UNCHANGED,
    BG_VERDICT_COUNT
} bg_verdict;

/* What a ratio rests on. */
typedef enum {
    BG_METHOD_NONE,     /* there was no reference */
    BG_METHOD_PAIRED,   /* samples taken side by side */
    BG_METHOD_UNPAIRED, /* two sets of samples, taken apart */
    BG_METHOD_SINGLE,   /* one value on a side: the ratio alone decides, and has no interval */
    BG_METHOD_COUNT
} bg_method;

/* One metric of one result. */
typedef struct {
    const char *name, *unit;
    bool higher_is_better;
    double base, head;
    double recorded;        /* in the committed baseline */
    bg_ratio change, drift; /* against the base, and against the baseline commit */
    bg_method method;
    size_t runs;
    bg_percentiles percentiles;            /* head's */
    bg_numbers base_samples, head_samples; /* gated metrics only; thinned to 31 quantiles */

    bool gated;    /* otherwise the metric is only shown, and of the rest only `reason` applies */
    bool advisory; /* It can only warn. */
    bg_verdict verdict;
    bg_status status;                    /* the verdict's, or warn for an advisory failure */
    double threshold, warn, improvement; /* as fractions: 0.1 is 10% */
    const char *reason; /* what the ratio alone does not say (a budget, a leak, drift), or NULL */
} bg_finding;

typedef struct {
    const char *suite, *name;  /* `compare` of files has one suite, named "compare" */
    const char *portable_name; /* picks it on any machine; or NULL. Not kept in files */
    const char *stage_of;      /* or NULL */
    const char *cause;         /* the stage that explains a pipeline's change: "decode", or NULL */
    bg_verdict verdict;
    bg_status status;
    const char *message;    /* why, where no finding says it: an error, `new`, `missing`; or NULL */
    const char *output;     /* the end of what a failed command printed, in lines; or NULL */
    const char *difference; /* a clause on why it was measured rather than skipped; or NULL */
    bg_strings notes;       /* caveats that do not bear on the status */
    BG_LIST(bg_finding) findings;
    bg_profile profiles[BG_PROFILES];
    bg_properties context, details; /* head's, in stored mode: `accept --from` records them */

    const char *file; /* the suite, from the repository's root; or NULL */
    size_t line;      /* in that file, or 0 */
    size_t position;  /* its benchmark's place in the whole check, by which shards are merged */
    size_t row;       /* its place among that benchmark's rows, from 1; or 0 */
    double seconds;   /* spent measuring it */
    const char *reproduce; /* a command that judges it again, or NULL */
} bg_result;
typedef BG_LIST(bg_result) bg_results;

typedef struct {
    const char *name;
    const char *mode;            /* "paired", "stored" or "compare" */
    const char *baseline_commit; /* or NULL */
    bg_machine machine;          /* whose name, with a fingerprint, is the suite's own */
    double min_decided; /* the check errs if fewer of its results are decided; a fraction */
    bg_strings notes;   /* why drift was not checked, say */
    const char *base_root, *head_root; /* where they were built, or NULL. Not kept in files */
} bg_report_suite;

/* Empty when zeroed. */
typedef struct {
    bg_status status;
    bool strict;
    const char *error; /* why the gate could not do its job, in lines; or NULL */
    struct {
        const char *commit, *reason; /* for a file: no commit, and its path as the reason */
    } base, head;                    /* any may be NULL; head's reason may be "working tree" */
    struct {
        size_t index, count; /* 1 to count; a count of 0 is an unsharded check */
        const char *plan;    /* equal in the shards of one check, and in no others */
    } shard;
    BG_LIST(bg_report_suite) suites;
    bg_results results;  /* in the suites' order; stages follow their pipeline */
    bg_strings warnings; /* each makes the status at least warn */
    const char *accept;  /* the command that would accept the failures, or NULL */
    const char *record;  /* the command that would record improvements, or NULL */
} bg_report;

const char *bg_status_name(bg_status status);
const char *bg_verdict_name(bg_verdict verdict);
const char *bg_method_name(bg_method method);
bg_status bg_verdict_status(bg_verdict verdict);

/* A finding with a name and nothing known. */
bg_finding bg_finding_blank(const char *name, const char *unit, bool higher_is_better);
const bg_finding *bg_finding_find(const bg_result *result, const char *name);
/* The finding that gave the result its verdict; else its first; else NULL. */
const bg_finding *bg_result_headline(const bg_result *result);
/* Whether any gated figure was set against a reference. */
bool bg_result_was_compared(const bg_result *result);
/* Whether head lacks a row that the base has, though the suite still has its benchmark. */
bool bg_result_has_vanished(const bg_result *result);
/* Whether the result makes the exit code other than 0. */
bool bg_result_blocks(const bg_result *result, bool strict);

/* Adds a copy to the report's error, unless it says that already. */
void bg_report_add_error(bg_report *report, bg_arena *arena, const char *message);

/* Of the results that were there to be compared, how many are neither inconclusive nor gone. */
typedef struct {
    size_t decided, vanished, total;
} bg_decided;

/* In one suite, or in all for NULL. */
bg_decided bg_count_decided(const bg_report *report, const char *suite);
/* Sets the status; and the error, where nothing was compared or too little was decided. */
void bg_report_conclude(bg_report *report, bg_arena *arena);
/* Takes that error away again, unless the report has others, so that its results may change. */
void bg_report_reopen(bg_report *report, bg_arena *arena);
int bg_report_exit_code(const bg_report *report);

#endif

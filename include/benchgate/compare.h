/*
 * Judges a suite's benchmarks inside the program, by the gate's own rules: over 10% slower fails
 * and over 5% warns; a leak fails, as does a peak heap that is larger by over 20% and over 1 MiB.
 */
#ifndef BENCHGATE_COMPARE_H
#define BENCHGATE_COMPARE_H

#include <stddef.h>

#include <benchgate/bench.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum { BG_OUTCOME_PASS, BG_OUTCOME_WARN, BG_OUTCOME_FAIL } bg_outcome;

/* One benchmark beside its baseline. Figures that are unknown are NaN. */
typedef struct {
    const char *name;
    bg_outcome outcome;
    const char *verdict; /* the gate's word: "regressed", "unchanged", "new", "error"... */
    const char *message; /* what the figures alone do not say, or NULL */
    /* Times are per iteration. A ratio is over the baseline's figure, so above 1 is worse. */
    double time_ns, baseline_time_ns, time_ratio;
    double improvement_percent; /* the share of the baseline's time saved; below 0 when slower */
    double peak_heap_bytes, baseline_peak_heap_bytes, memory_ratio;
} bg_compared;

typedef struct {
    const bg_compared *const *items;
    size_t count;
} bg_compared_list;

typedef struct {
    bg_outcome outcome; /* the worst outcome, and at least a warning if nothing had a baseline */
    bg_compared_list results;
    bg_compared_list regressions, improvements; /* the results whose time changed */
    bg_compared_list memory_regressions;        /* the results that leak, or whose peak heap grew */
    const char *text;                           /* the report for people, in lines */
} bg_comparison;

/* These return 0, or -1 with the cause in bg_suite_error(), such as a name that is unknown. */

/*
 * Gives a benchmark figures to be judged against, instead of any earlier baseline. The time is per
 * iteration, and holds only on the machine that it came from. A 0 leaves that figure out.
 */
int bg_suite_baseline(bg_suite *suite, const char *name, double time_ns, double peak_heap_bytes);
/* Judges `name`, or with NULL every other benchmark so far, against `reference`, side by side. */
int bg_suite_baseline_from(bg_suite *suite, const char *name, const char *reference);

/*
 * Runs the named benchmark, or all of them for NULL. Returns NULL on failure. The suite owns the
 * result until its next comparison. A benchmark that fails is a result, with the verdict "error".
 * One without a baseline is "new", unless it leaks.
 */
const bg_comparison *bg_suite_compare(bg_suite *suite, const char *name);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif

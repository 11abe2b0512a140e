/* Descriptive statistics and distributions. Samples are finite. */
#ifndef BG_CORE_STATS_STATS_H
#define BG_CORE_STATS_STATS_H

#include "core/model/run.h"

void bg_sort(double *values, size_t count);
/* Returns an ascending copy. */
bg_numbers bg_sorted(bg_arena *arena, bg_numbers values);
/* Interpolates between neighbours among ascending values. Returns NaN where there are none. */
double bg_quantile(bg_numbers sorted, double share);
/* Takes values in any order. Returns NaN where there are none. */
double bg_median(bg_arena *scratch, bg_numbers values);
bg_percentiles bg_percentiles_of(bg_arena *scratch, bg_numbers values);
double bg_mean(bg_numbers values);
/* The sample variance, with n - 1. */
double bg_variance(bg_numbers values);
/* Returns an ascending copy, cut down to 31 even quantiles if it is longer. The median is kept. */
bg_numbers bg_thinned(bg_arena *arena, bg_numbers values);

/* The values that these distributions exceed with probability `tail`, which is under one half. */
double bg_normal_critical(double tail);
double bg_student_critical(double tail, double degrees);
/* The chance of `successes` or more in `trials`. */
double bg_binomial_tail(size_t successes, size_t trials, double chance);
/*
 * The largest k for which the k-th smallest of `count` samples lies above their distribution's
 * median with probability at most `tail`; 0 where even the smallest is not that safe.
 */
size_t bg_median_rank(size_t count, double tail);
/*
 * The largest k for which the k-th smallest of the n * m differences between two samples lies above
 * their true shift with probability at most `tail` (Mann and Whitney's U), or 0.
 */
size_t bg_shift_rank(size_t n, size_t m, double tail);

#endif

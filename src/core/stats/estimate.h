/* How much more head costs than a reference, and how sure that is. docs/deciding.md explains. */
#ifndef BG_CORE_STATS_ESTIMATE_H
#define BG_CORE_STATS_ESTIMATE_H

#include "core/model/report.h"

/* The chance that a lower bound lies above the truth, and that an upper one lies below it. */
typedef struct {
    double low, high;
} bg_risks;

/* The risks of the customary 95% interval. */
#define BG_95_PERCENT ((bg_risks){0.025, 0.025})

typedef struct {
    double centre, low, high;
} bg_interval;

/*
 * Estimates the median of one or more ascending values. Each bound is the nearer of two: the sign
 * test's, if there are enough values, and that of Student's interval of their mean.
 */
bg_interval bg_locate(bg_numbers sorted, bg_risks risks);

typedef struct {
    bg_method method;
    size_t runs;
    /* Against a reference of zero or less, 1 + difference / scale stands in for the ratio. */
    bg_ratio cost;
    bool is_ratio;
    double base, head;    /* the two values to show, which agree with `cost` */
    double scale;         /* what a cost of 1 amounts to, in the metric's unit */
    double symmetric_low; /* the lower bound at the risk of the upper one */
    double without_worst; /* a paired mean's ratio without head's worst round, or NaN */
} bg_estimate;

/* Estimates the median's cost. `paired` samples were taken in rounds, one of each arm. */
bg_estimate bg_estimate_cost(bg_arena *scratch, const bg_metric *reference, const bg_metric *head,
                             bool paired, bg_risks risks);
/* Estimates the mean's cost, which also shows a cost that only some calls or runs pay. */
bg_estimate bg_estimate_mean_cost(bg_arena *scratch, const bg_metric *reference,
                                  const bg_metric *head, bool paired, bg_risks risks);

#endif

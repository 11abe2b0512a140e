/* How much more head costs than a reference, and how sure that is. docs/method.md explains. */
#ifndef BG_STATS_ESTIMATE_H
#define BG_STATS_ESTIMATE_H

#include "model/report.h"

/* The chance that a lower bound lies above the truth, and that an upper one lies below it. */
typedef struct {
    double low, high;
} bg_risks;

typedef struct {
    double centre, low, high;
} bg_interval;

/*
 * The median of one or more ascending values. Each bound is the nearer of two: the values' own
 * ranks give one if there are enough of them, and Student's interval of their mean the other.
 */
bg_interval bg_locate(bg_numbers sorted, bg_risks risks);

typedef struct {
    bg_method method;
    size_t runs;
    /* Against a reference of zero or less, 1 + difference / scale stands in for the ratio. */
    bg_ratio cost;
    bool is_ratio;
    double scale;         /* what a cost of 1 amounts to, in the metric's unit */
    double even_low;      /* the lower bound at the risk of the upper one */
    double without_worst; /* a paired mean's ratio, less head's worst round; else NaN */
} bg_estimate;

/* Of the typical sample. Samples that are `paired` were taken in rounds, one of each arm. */
bg_estimate bg_estimate_cost(bg_arena *scratch, const bg_metric *reference, const bg_metric *head,
                             bool paired, bg_risks risks);
/* Of the mean, which also shows a cost that only some calls or some runs pay. */
bg_estimate bg_estimate_mean_cost(bg_arena *scratch, const bg_metric *reference,
                                  const bg_metric *head, bool paired, bg_risks risks);

#endif

/* What a given noise lets the stopping rule see. Noise is a fraction: 0.05 is 5%. */
#ifndef BG_STATS_POWER_H
#define BG_STATS_POWER_H

#include "model/report.h"

/* The scatter of one round's ratio between two arms sampled in step; NaN where there is none. */
double bg_noise_between(bg_arena *scratch, const bg_metric *base, const bg_metric *head);
/* The smallest change that so many rounds tell from no change, nine times in ten. */
double bg_detectable_change(double noise, double rounds, double risk);
/*
 * The nanoseconds in all after which an interval that took `spent` would lie clear of the line.
 * Infinite where that is more than anyone would wait.
 */
double bg_time_to_settle(bg_ratio cost, double threshold, double spent);

#endif

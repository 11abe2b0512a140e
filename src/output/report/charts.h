/* The charts of a check. Positions are percentages, so that text keeps its size on a phone. */
#ifndef BG_OUTPUT_REPORT_CHARTS_H
#define BG_OUTPUT_REPORT_CHARTS_H

#include "output/render/page.h"
#include "output/report/summary.h"

/* The logarithmic scale that all of a report's ratios share. */
bg_scale bg_ratio_scale(const bg_summary *summary);
/* Draws the labels of that scale. A page that draws ratios calls this once. */
void bg_draw_ratio_axis(bg_page page, bg_scale scale);
/* Draws a ratio and its interval against the finding's thresholds. */
void bg_draw_ratio(bg_page page, bg_scale scale, const bg_finding *finding);
/* Draws each arm's samples, or nothing if there are too few. */
void bg_draw_samples(bg_page page, const bg_finding *finding);
/* Draws a pipeline's time by stage, or nothing if the group has no timed stages. */
void bg_draw_stages(bg_page page, const bg_group *group);

#endif

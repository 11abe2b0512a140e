/* Draws a profile as a differential flame graph in HTML. */
#ifndef BG_OUTPUT_REPORT_FLAME_H
#define BG_OUTPUT_REPORT_FLAME_H

#include "core/model/profile.h"
#include "output/render/page.h"

/* Widths are head's costs, and colours show the change. Without stacks, nothing is drawn. */
void bg_draw_flame_graph(bg_page page, const bg_profile *profile);

#endif

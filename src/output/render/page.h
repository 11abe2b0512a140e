/* The frame of every HTML page. Pages hold no script, and fetch nothing. */
#ifndef BG_OUTPUT_RENDER_PAGE_H
#define BG_OUTPUT_RENDER_PAGE_H

#include "core/util/text.h"

typedef struct {
    bg_text *out;
    bg_arena *arena; /* an arena for scratch work */
} bg_page;

void bg_page_open(bg_page page, const char *title);
void bg_page_close(bg_page page);
/* Writes <tag class="style">text</tag>, escaping the text. The style and text may be NULL. */
void bg_page_element(bg_page page, const char *tag, const char *style, const char *text);
/* Writes a list, or nothing if there are no items. */
void bg_page_list(bg_page page, const char *style, bg_strings items);
/* Writes preformatted lines, or nothing if there are none. */
void bg_page_block(bg_page page, bg_strings lines);

/* Maps values to positions from 0 to 100. */
typedef struct {
    double low, high;
} bg_scale;

#define BG_EMPTY_SCALE ((bg_scale){INFINITY, -INFINITY})
/* Widens the scale to hold a value, unless that is not finite. */
void bg_scale_include(bg_scale *scale, double value);
/* A value outside the scale is placed at its end. A scale of no extent places all at 50. */
double bg_scale_place(bg_scale scale, double value);

#endif

/* Writes what `bisect` found, for people or as JSON. */
#ifndef BG_OUTPUT_VIEW_BISECT_H
#define BG_OUTPUT_VIEW_BISECT_H

#include "commands/bisect.h"
#include "output/render/terminal.h"

/* If the search has no outcome, only the measurements made so far are written. */
void bg_write_bisection(bg_text *out, const bg_bisection *bisection, bg_style style);
void bg_write_bisection_json(bg_text *out, const bg_bisection *bisection, const char *error);

#endif

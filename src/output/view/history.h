/* Writes recorded values over time. The warnings are left to the caller, except in JSON. */
#ifndef BG_OUTPUT_VIEW_HISTORY_H
#define BG_OUTPUT_VIEW_HISTORY_H

#include "core/model/history.h"
#include "output/render/terminal.h"

void bg_write_history_table(bg_text *out, const bg_history *history, bg_style style);
void bg_write_history_json(bg_text *out, const bg_history *history);
/* Writes one self-contained page, with a chart for each series. */
void bg_write_history_html(bg_text *out, const bg_history *history);

#endif

/* Writes the tables of `run` and `record`: speed, then CPU and memory, then any other metrics. */
#ifndef BG_OUTPUT_VIEW_RUN_H
#define BG_OUTPUT_VIEW_RUN_H

#include "core/model/run.h"
#include "output/render/terminal.h"

/* The tables hold no verdicts. `title` may be NULL. */
void bg_write_run_table(bg_text *out, const char *title, const bg_run *run, bg_style style);

#endif

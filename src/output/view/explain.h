/* Writes the tables of `explain`, and its stacks in the folded format of flame graph tools. */
#ifndef BG_OUTPUT_VIEW_EXPLAIN_H
#define BG_OUTPUT_VIEW_EXPLAIN_H

#include "core/model/report.h"
#include "output/render/terminal.h"

/* Writes each profiled result with a table of its functions, and says where the builds are. */
void bg_write_explanation(bg_text *out, const bg_report *report, bg_style style);

typedef struct {
    const char *name;
    bg_text text;
} bg_folded_file;
typedef BG_LIST(bg_folded_file) bg_folded_files;

/* Makes two files for each profile, one with the base's stacks and one with head's. */
bg_folded_files bg_fold_stacks(bg_arena *arena, const bg_report *report);

#endif

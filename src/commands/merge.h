/* Merges the reports of a check's shards. */
#ifndef BG_COMMANDS_MERGE_H
#define BG_COMMANDS_MERGE_H

#include "core/model/report.h"

/* Reads a JSON report; "-" is standard input. */
int bg_report_load(bg_report *out, bg_arena *arena, const char *path, bg_error *err);
/* Makes the report of an unsharded check. It fails unless it gets every shard exactly once. */
int bg_merge(bg_report *out, bg_arena *arena, bg_strings paths, bg_error *err);

#endif

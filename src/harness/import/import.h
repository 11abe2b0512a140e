/* Imports a harness's results, in any format of the table. */
#ifndef BG_HARNESS_IMPORT_IMPORT_H
#define BG_HARNESS_IMPORT_IMPORT_H

#include "core/model/benchmark.h"
#include "core/model/run.h"
#include "core/parse/limits.h"

/* Messages give this name to the file "-". */
#define BG_STANDARD_INPUT "standard input"

/*
 * Reads what a harness printed, log lines and all. A NULL `format` is detected from the content.
 * `origin` names the text in errors. *out borrows nothing from `text`, and has a measurement.
 */
int bg_import_text(bg_run *out, bg_arena *arena, bg_bytes text, const char *format,
                   const char *origin, bg_error *err);

/* Reads what a benchmark's harness has just reported, and applies the suite's `better` to it. */
int bg_import_output(bg_run *out, bg_arena *arena, const bg_harness_output *output, bg_error *err);
/* Reads the file, folder or pipe that the user named, or standard input for "-". */
int bg_import_operand(bg_run *out, bg_arena *arena, const char *path, const char *format,
                      bg_error *err);

/* Marks metrics as `redundant`. Run files do not keep that mark, and every import sets it. */
void bg_mark_redundant(bg_run *run);

#endif

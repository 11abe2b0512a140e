/* Imports a harness's results in any format, and finds its benchmarks again in another run. */
#ifndef BG_IMPORT_IMPORT_H
#define BG_IMPORT_IMPORT_H

#include "model/exit_codes.h"
#include "model/figure.h"
#include "model/run.h"
#include "parse/limits.h"

/* What messages call the file "-". */
#define BG_STANDARD_INPUT "standard input"

/* The names that `format:` and --format take. */
bg_strings bg_format_names(bg_arena *arena);
/* A pattern for the line that a harness prints as each row ends; or NULL, as for no format. */
const char *bg_row_end(bg_arena *arena, const char *format, bg_figures figures);
/* Whether a format can report CPU time, which `pairing: concurrent` needs. False for NULL. */
bool bg_reports_cpu_time(const char *format);

/*
 * Reads what a harness printed, log lines and all. A NULL `format` is detected from the content.
 * `origin` names the text in errors. *out borrows nothing from `text`, and has a measurement.
 */
int bg_import_text(bg_run *out, bg_arena *arena, bg_bytes text, const char *format,
                   const char *origin, bg_error *err);

/* What a benchmark's command has just reported. */
typedef struct {
    const char *format;
    bg_bytes printed;
    const char *path;   /* of a file or Criterion's folder, in place of that; or NULL */
    int64_t not_before; /* in ns since 1970, or 0. Older files are an earlier run's, and absent */
    bg_exit_codes exit_codes; /* of any commands that the harness timed */
    bg_figures figures;       /* for the format text */
} bg_harness_output;

/* Likewise. */
int bg_import_output(bg_run *out, bg_arena *arena, const bg_harness_output *output, bg_error *err);
/* Likewise for what the user named, which may also be a pipe, or "-". */
int bg_import_operand(bg_run *out, bg_arena *arena, const char *path, const char *format,
                      bg_error *err);

/* Marks metrics as `redundant`. Run files do not keep that mark, and the functions above set it. */
void bg_mark_redundant(bg_run *run);
/* A name in `run` as the harness gave it: without the " #2" that a second of that name gets. */
const char *bg_given_name(bg_arena *arena, const bg_run *run, const char *name);
/* A result's name without what depends on the machine: the "-8" that Go adds for its cores. */
const char *bg_portable_name(bg_arena *arena, const bg_measurement *measurement);

#define BG_NAMESAKES                                                                           \
    "the base and head have different numbers of benchmarks with this name, so they were not " \
    "compared; give each a name of its own"

/*
 * For each of head's measurements in order, the same benchmark in `reference`, or NULL. Usually
 * that is the one with the same name. Several of one name are paired by their source, or else in
 * order. Go's names include the number of CPUs, and llama-bench's depend on which settings were
 * varied, so those two have rules of their own.
 */
const bg_measurement **bg_match(bg_arena *arena, const bg_run *head, const bg_run *reference);
/* Explains why bg_match() found no match although `reference` has a name like it; or NULL. */
const char *bg_why_unmatched(bg_arena *arena, const bg_measurement *measurement, const bg_run *head,
                             const bg_run *reference);

#endif

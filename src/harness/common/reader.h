/*
 * A reader turns what a harness wrote into the measurements of a run. harness/import/import.c
 * cleans the text, detects its format, and feeds the reader JSON records or lines. The reader adds
 * results with the helpers below, and reports a mistake with bg_reject() on import->parser. The
 * first mistake ends the import. pytest/read.c and benchmarkjs.c are short examples.
 */
#ifndef BG_HARNESS_COMMON_READER_H
#define BG_HARNESS_COMMON_READER_H

#include "core/model/exit_codes.h"
#include "core/model/figure.h"
#include "core/model/harness.h"
#include "core/parse/json.h"
#include "core/parse/limits.h"
#include "core/parse/lines.h"
#include "core/util/shell.h"
#include "harness/common/metrics.h"
#include "harness/common/names.h"

/* Where a measurement was read. This tells a further run from another benchmark of its name. */
typedef struct {
    const char *name;    /* the name without any " #2" */
    const char *key;     /* the key of bg_keyed_measurement(), or NULL */
    const char *program; /* whatever identifies the program that printed it, or NULL */
    const char *path;    /* the file that defines it or that holds it, or NULL */
    size_t run;          /* the number of the document or table that it is in */
    bool samples_are_processes;
} bg_origin;

/* An import is the state of reading one input. Every function of a reader is given it. */
typedef struct {
    bg_parser *parser;
    bg_run *run;
    bg_arena *arena;       /* the arena that owns the run */
    bg_arena *scratch;     /* an arena that is freed when the import ends */
    bg_properties context; /* the properties that each new measurement is given */
    size_t position;       /* the index of the current record in its list */
    void *state;           /* the reader's own data, of `state_size` bytes */
    bg_map keys;           /* the index of the measurement for each key of bg_keyed_measurement() */
    bg_map name_counts;    /* the latest " #N" of each name that came more than once */
    bg_origin origin;      /* where each new measurement is from */
    BG_LIST(bg_origin) origins; /* the origin of each measurement */
    bg_exit_codes exit_codes; /* the codes that the commands which a harness times may exit with */
    bg_figures figures;       /* the suite's own patterns, if it has any */
    bool is_for_suite;        /* A suite's command has just written the input. */
} bg_import;

/*
 * A reader takes JSON, lines of text, or both, and leaves the functions that it does not need NULL.
 * In JSON, a "record" is one object of a top-level array, or of the member "benchmarks" or
 * "results". Where there is no such list, the top-level value is the only record. The "header" is
 * the top-level value without its records.
 */
typedef struct bg_result_reader {
    const char *advice;         /* a remedy, which says how to make the harness write this format */
    const char *marker;         /* text that gives away the harness's unreadable output, or NULL */
    const char *ambiguity;      /* why the format must be named rather than detected, or NULL */
    bool is_complete;           /* The results need no bg_finish_measurements(). */
    bool allows_duplicate_keys; /* A record may repeat a key, and then the first value counts. */
    bool from_cargo;            /* `cargo bench` may print this format beside other such formats. */
    bool counts_runs;   /* In lines, it advances import->origin.run, rather than detect_line(). */
    bool declares_work; /* A throughput is the work that the benchmark declares, over its time. */
    size_t state_size;  /* the size of import->state, which starts zeroed */

    /* Returns whether the JSON is in this format. Either argument may be NULL. */
    bool (*detect_json)(const cJSON *header, const cJSON *first_record);
    /* This optional function runs before a document's records are read. */
    void (*read_header)(bg_import *import, const cJSON *header);
    void (*read_record)(bg_import *import, const cJSON *record);

    /*
     * Returns whether one line shows the text to be in this format. It may change the line. The
     * results after such a line may be another run's, and so may those of each JSON document.
     */
    bool (*detect_line)(char *line);
    /*
     * Reads each line in turn, log lines included. `line` may be changed, and lasts until the
     * import ends. `unfinished` is true for a last line without a line end, which may be cut short.
     */
    void (*read_line)(bg_import *import, char *line, bool unfinished);

    /* Runs after the last record or line. */
    void (*finish)(bg_import *import);

    /* A reader that has this is never detected, and does all of the reading itself. */
    void (*read_text)(bg_import *import, bg_bytes text);
    /* Reads a folder with a layout of its own. Skips and counts what is older than `not_before`. */
    size_t (*read_folder)(bg_import *import, const char *path, int64_t not_before);
} bg_result_reader;

/*
 * Appends a measurement. The name loses objects' addresses, and gets " #2" if it is taken. The
 * pointer is valid until the next measurement is added.
 */
bg_measurement *bg_add_measurement(bg_import *import, const char *name);
/* Appends a measurement that is finished already, and shares its data. */
void bg_adopt_measurement(bg_import *import, const bg_measurement *measurement, bg_origin origin);
/* Says which source file or program the next measurements are from. The path may be NULL. */
void bg_enter_file(bg_import *import, const char *path);
/* Returns the measurement that was added under `key`, or else adds one with this name. */
bg_measurement *bg_keyed_measurement(bg_import *import, const char *key, const char *name);
/* Returns the measurement that was added last, or NULL. */
bg_measurement *bg_last_measurement(const bg_import *import);
/* Marks a benchmark as failed. Only the first reason is kept. */
void bg_mark_failed(bg_import *import, bg_measurement *measurement, const char *reason);
/* Notes that the text ends within a result, or before its last. */
void bg_mark_cut_off(bg_import *import);
/*
 * Warns that the harness's closing `line` is missing. This is only a warning, because a table that
 * was pasted or filtered lacks that line too.
 */
void bg_warn_maybe_cut_off(bg_import *import, const char *line);
/* Adds a warning to the run, and the same text as a note to its latest measurement. */
void bg_warn(bg_import *import, const char *warning);

/*
 * These add samples, converted to the metric's unit. A value that is not finite is left out, but
 * the benchmark fails if that is of its first metric.
 */
void bg_add_sample(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                   double value);
void bg_add_samples(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                    bg_numbers values);
/* Says that the samples since the last call came from one process, such as a fork. */
void bg_end_process(bg_import *import, bg_measurement *measurement);
/* This is the type of both bg_add_sample() and bg_set_summary(). */
typedef void bg_add_value(bg_import *, bg_measurement *, bg_input_metric, double);
/* Sets a mean or another summary. If the metric also gets samples, their median replaces it. */
void bg_set_summary(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                    double value);

/*
 * Notes the mean of the calls whose median is the metric's summary. `others` are times of single
 * calls, such as the least and the greatest, or NaN. They show whether the clock is coarse.
 */
void bg_note_mean(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                  double mean, bg_numbers others);
/*
 * Notes the work in one iteration. `clock` is the time or rate that the throughput comes from. If
 * both figures are exact, work that is no whole number is known to be a mistake.
 */
void bg_note_work(bg_import *import, bg_measurement *measurement, const char *clock, bool is_exact);

/* Whether a comma or an apostrophe in a figure does something other than group thousands. */
bool bg_has_stray_separator(const char *figure);

/*
 * Sets a summary from a figure that the harness rounded to the digits shown. Commas or apostrophes
 * may group thousands. It is an error if the figure is no number, or if input.scale is 0.
 */
void bg_set_printed(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                    const char *figure);

/* Notes that a metric's latest value was printed as `figure`, and is no more exact than that. */
void bg_note_digits(bg_measurement *measurement, bg_input_metric input, const char *figure);

/* Moves a metric to the front, if it is there. A result without `time` is gated by its first. */
void bg_put_first(bg_measurement *measurement, const char *name);

/* Copies the members of `object` that are listed in `keys`, which ends with NULL. */
void bg_copy_members(bg_import *import, bg_properties *properties, const cJSON *object,
                     const char *const *keys);

/* Gives the measurements new names, in order. A name that is taken gets " #2", and NULL drops one.
 */
void bg_rename_all(bg_import *import, const char *const *names);
/*
 * Runs after a reader has read everything. It sets each value to the median of its samples, derives
 * `time` from `ops_per_second` if need be, and drops the metrics of failed benchmarks.
 */
void bg_finish_measurements(bg_import *import);

/* Whether a file was last changed before `not_before`. */
bool bg_is_stale(const char *path, int64_t not_before);

#endif

/* What an input format provides, and the helpers with which it fills a run. */
#ifndef BG_PARSE_FORMAT_H
#define BG_PARSE_FORMAT_H

#include "model/exit_codes.h"
#include "parse/json.h"
#include "parse/limits.h"
#include "parse/lines.h"
#include "parse/metrics.h"
#include "parse/names.h"

/* The state of one import, which every function of a format is given. */
typedef struct {
    bg_parser *parser;
    bg_run *run;
    bg_arena *arena;          /* the run's */
    bg_arena *scratch;        /* freed when the import ends */
    bg_properties context;    /* given to each measurement as it is added */
    size_t position;          /* of the record being read, in its list */
    void *state;              /* the format's own data */
    bg_map keys;              /* from a key of bg_keyed_measurement() to its measurement's index */
    bg_map name_counts;       /* for each name that came more than once, its latest " #N" */
    bg_exit_codes exit_codes; /* that the commands which a harness times may end with */
} bg_import;

/*
 * A format reads JSON, lines of text, or both, and leaves the functions that it does not need NULL.
 * In JSON, a "record" is one object of a top-level array, or of the member "benchmarks" or
 * "results". Where there is no such list, the top-level value is the only record. The "header" is
 * the top-level value without its records.
 */
typedef struct {
    const char *name;
    const char *advice;    /* how to make the harness write this */
    const char *marker;    /* text that shows a wrong output mode of the harness, or NULL */
    const char *ambiguity; /* why it must be named rather than detected; or NULL */
    const char *row_end;   /* a pattern for the line that it prints as each row ends, or NULL */
    bool is_complete;      /* skip bg_finish_measurements() */
    bool allows_duplicate_keys; /* a record may repeat a key; the first counts */
    bool has_cpu_time;          /* the harness can give each result's `cpu_time` */
    bool from_cargo;            /* `cargo bench` may print it, beside others of which that holds */
    size_t state_size;          /* of import->state, which starts zeroed */

    bool (*detect_json)(const cJSON *header, const cJSON *first_record); /* either may be NULL */
    void (*read_header)(bg_import *import, const cJSON *header);         /* optional */
    void (*read_record)(bg_import *import, const cJSON *record);

    bool (*detect_line)(char *line);
    /*
     * `line` may be changed, and lasts until the import ends. `unfinished` is true for a last line
     * without a line end, which may have been cut short.
     */
    void (*read_line)(bg_import *import, char *line, bool unfinished);

    void (*finish)(bg_import *import); /* optional */
} bg_input_format;

/*
 * Appends a measurement. The name loses objects' addresses, and gets " #2" if it is taken. The
 * pointer is valid until the next measurement is added.
 */
bg_measurement *bg_add_measurement(bg_import *import, const char *name);
/* The measurement that was added under `key`; failing that, a new one. */
bg_measurement *bg_keyed_measurement(bg_import *import, const char *key, const char *name);
/* The one that was added last, or NULL. */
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
void bg_warn(bg_import *import, const char *warning);

/* A value that is not finite is left out. */
void bg_add_sample(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                   double value);
void bg_add_samples(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                    bg_numbers values);
/* The type of bg_add_sample() and bg_set_summary(). */
typedef void bg_add_value(bg_import *, bg_measurement *, bg_input_metric, double);
/* Sets a mean or another summary. If the metric also gets samples, their median replaces it. */
void bg_set_summary(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                    double value);

/* Notes the mean of the calls whose median is the metric's summary. */
void bg_note_mean(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                  double mean);

/*
 * Sets a summary from a figure that the harness rounded to the digits shown. Commas or
 * apostrophes may group them. One that is no number, or has a scale of 0, is an error.
 */
void bg_set_printed(bg_import *import, bg_measurement *measurement, bg_input_metric input,
                    const char *figure);

/* Notes that a metric's latest value was printed as `figure`, and is no more exact than that. */
void bg_note_digits(bg_measurement *measurement, bg_input_metric input, const char *figure);

/* Makes a metric the first, if it is there. Without a `time`, that is the one that is gated. */
void bg_put_first(bg_measurement *measurement, const char *name);

/* Copies the members of `object` that are listed in `keys`, which ends with NULL. */
void bg_copy_members(bg_import *import, bg_properties *properties, const cJSON *object,
                     const char *const *keys);

/* Gives the measurements new names, in order. A name that is taken gets " #2". */
void bg_rename_all(bg_import *import, const char *const *names);
/*
 * Runs after a format has read everything. It sets each value to the median of its samples, derives
 * `time` from `ops_per_second` if need be, and drops the metrics of failed benchmarks.
 */
void bg_finish_measurements(bg_import *import);

/* Whether a file was last changed before `not_before`. */
bool bg_is_stale(const char *path, int64_t not_before);

#endif

/* A validated suite. Parameters are expanded, and each benchmark has the suite's defaults. */
#ifndef BG_SUITE_SUITE_H
#define BG_SUITE_SUITE_H

#include "model/exit_codes.h"
#include "model/figure.h"
#include "model/policy.h"
#include "util/map.h"

enum { BG_SUITE_FILE_LIMIT = 4 << 20, BG_SUITE_BENCHMARK_LIMIT = 100000 };

/* A zeroed bg_command means that there is no command. */
typedef struct {
    const char *text; /* as a shell would read it, for people and for comparing */
    bg_strings argv;  /* a plain command's own words; otherwise /bin/sh, -c and the text */
} bg_command;

typedef struct {
    const char *name; /* NULL for the only stage of a benchmark that has `run` */
    bg_command run;   /* absent where the benchmark has `size` */
} bg_stage;

/* By default the arms run one after the other, and long commands take turns where that is safe. */
typedef enum { BG_PAIRING_DEFAULT, BG_PAIRING_SEQUENTIAL, BG_PAIRING_CONCURRENT } bg_pairing_choice;

typedef struct {
    const char *name;   /* with its parameters: "sort/n=1000" */
    const char *family; /* as the suite spells it: "sort" */
    size_t line;

    BG_LIST(bg_stage) stages; /* at least one */
    bg_command setup, prepare, teardown;
    bg_command service, ready;
    const char *size; /* the file or folder to measure, from the project root; or NULL */
    bg_exit_codes exit_codes;
    bool same_output;
    bg_strings env;     /* NAME=VALUE: the suite's, overridden by the benchmark's */
    const char *dir;    /* from the project root, or NULL */
    const char *format; /* NULL where the command itself is timed */
    const char *output; /* from the project root; NULL for standard output */
    bg_figures figures; /* at least one for `format: text`, and otherwise none */
    double items;       /* per run, or 0 */

    double timeout; /* ns per command, or 0 for the default */
    size_t warmup;  /* 1 unless the suite says otherwise */
    bg_effort effort;
    bg_pairing_choice pairing;
    bool drive; /* its harness may be run row by row */
    bg_strings inputs;
    bg_policy policy;
} bg_benchmark;

typedef enum { BG_MODE_UNSET, BG_MODE_PAIRED, BG_MODE_STORED } bg_mode;

typedef struct {
    bg_command build, fingerprint;
    bg_strings env;  /* for those two commands */
    bg_strings link; /* tidy paths inside the project root */
    bg_mode mode;
    bool drift;
    double min_decided;               /* a fraction of the results */
    bg_policy policy;                 /* for benchmarks that set no policy of their own */
    BG_LIST(bg_benchmark) benchmarks; /* at least one; names are unique */
    bg_map index;
} bg_suite_file;

/* Errors start "ORIGIN:LINE:COLUMN: ". *out borrows nothing from `text`. */
int bg_suite_parse(bg_suite_file *out, bg_arena *arena, bg_bytes text, const char *origin,
                   bg_error *err);
const bg_benchmark *bg_suite_find(const bg_suite_file *suite, const char *name);

/* Parses a shell command. It will be started without a shell if that makes no difference. */
bg_command bg_command_from_string(bg_arena *arena, const char *text);

#endif

/* Reads a suite file, and validates it. */
#ifndef BG_PROJECT_SUITE_SUITE_H
#define BG_PROJECT_SUITE_SUITE_H

#include "core/model/benchmark.h"
#include "core/util/map.h"

/* These limits bound the time and memory that a mistaken or hostile suite can take. */
enum { BG_SUITE_FILE_LIMIT = 4 << 20, BG_SUITE_BENCHMARK_LIMIT = 100000 };

typedef enum { BG_MODE_UNSET, BG_MODE_PAIRED, BG_MODE_STORED } bg_mode;

typedef struct {
    bg_command build, fingerprint;
    bg_strings env;  /* the environment of `build` and `fingerprint` */
    bg_strings link; /* tidy paths inside the project root */
    bg_mode mode;
    bool drift;
    double min_decided;               /* the share of the results that must be decided */
    bg_policy policy;                 /* the policy of benchmarks that set none of their own */
    BG_LIST(bg_benchmark) benchmarks; /* There is at least one, and their names are unique. */
    bg_map index;
} bg_suite_file;

/* Errors start "ORIGIN:LINE:COLUMN: ". *out borrows nothing from `text`. */
int bg_suite_parse(bg_suite_file *out, bg_arena *arena, bg_bytes text, const char *origin,
                   bg_error *err);
const bg_benchmark *bg_suite_find(const bg_suite_file *suite, const char *name);

#endif

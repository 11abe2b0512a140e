/* Google Benchmark's console and CSV rows are converted to JSON rows, and then read as those. */
#ifndef BG_HARNESS_GBENCH_GBENCH_H
#define BG_HARNESS_GBENCH_GBENCH_H

#include "harness/common/reader.h"

/* A row that does not say whether it is an aggregate, as in a table, or in JSON before 1.5. */
typedef struct {
    bg_measurement measurement;
    const char *program;
    size_t iterations;
    bool is_first; /* It is the first row below a heading. */
} bg_gbench_row;

typedef struct {
    const char *program; /* the executable that the JSON names, or NULL */
    bool after_heading;
    bg_strings columns; /* the CSV's headings */
    BG_LIST(bg_gbench_row) unlabelled;
} bg_gbench_state;

/*
 * Returns the measurement that got the row's values, which is valid until the next call. Returns
 * NULL for a row without any, such as a skipped benchmark or a standard deviation.
 */
bg_measurement *bg_gbench_add_row(bg_import *import, const cJSON *row);
/* Works out which unlabelled rows are repetitions and which are aggregates, and adds them. */
void bg_gbench_group_rows(bg_import *import);

bool bg_gbench_detect_line(char *line);
void bg_gbench_read_line(bg_import *import, char *line, bool unfinished);

#endif

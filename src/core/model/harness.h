/*
 * A harness is a program that measures its own benchmarks. A suite names one in `format`. Each is
 * defined in a file or a folder of src/harness/, and listed in src/harness/table.def.
 */
#ifndef BG_CORE_MODEL_HARNESS_H
#define BG_CORE_MODEL_HARNESS_H

#include <stdbool.h>

typedef struct {
    const char *name;
    const char *row_end;     /* a pattern for the line that it prints as each row ends, or NULL */
    bool has_cpu_time;       /* It can give each result's CPU time. */
    bool samples_operations; /* Its samples are single operations, so they have percentiles. */
    bool times_commands;     /* `exit_codes` is about the commands that it times, not about it. */
    bool takes_figures;      /* The suite's own patterns find its results, on either stream. */

    /* The headers in src/harness/common/ describe these parts. Only the reader is required. */
    const struct bg_result_reader *reader;
    const struct bg_driver *driver;
    const struct bg_detector *detector;
    const struct bg_result_rules *rules;
} bg_harness;

#endif

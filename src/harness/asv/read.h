/* The readers of asv's files and of its console share these functions. */
#ifndef BG_HARNESS_ASV_READ_H
#define BG_HARNESS_ASV_READ_H

#include "harness/common/reader.h"

#define BG_ASV_FAILURE "the benchmark failed; `asv run --show-stderr` says why"

/* Only a benchmark's name says what it measures, unless it is known to be timed. */
bg_input_metric bg_asv_metric(const char *name, bool is_timed);
/* Adds a measurement called "NAME", or with parameters "NAME(10, fast)". */
bg_measurement *bg_add_asv_result(bg_import *import, const char *name, bg_strings parameters);

/* Rejects a suite's results unless asv ran in an existing environment. The name may be NULL. */
void bg_check_asv_environment(bg_import *import, const char *name);
bool bg_is_asv_file(const cJSON *header, const cJSON *record);
void bg_read_asv_file(bg_import *import, const cJSON *file);

#endif

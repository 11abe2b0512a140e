/* Finds a benchmark again in another run. */
#ifndef BG_HARNESS_IMPORT_MATCH_H
#define BG_HARNESS_IMPORT_MATCH_H

#include "core/model/run.h"

#define BG_NAMESAKES                                                                           \
    "the base and head have different numbers of benchmarks with this name, so they were not " \
    "compared; give each a name of its own"

/*
 * Returns the partner in `reference`, or NULL, for each of head's measurements in order. Partners
 * usually have the same name. Several of one name are paired by their source, or else in order. A
 * harness whose names depend on the machine or on its options has rules of its own.
 */
const bg_measurement **bg_match(bg_arena *arena, const bg_run *head, const bg_run *reference);
/* Explains why bg_match() found no match although `reference` has a name like it, or gives NULL. */
const char *bg_why_unmatched(bg_arena *arena, const bg_measurement *measurement, const bg_run *head,
                             const bg_run *reference);

/* Returns a result's name without what depends on the machine, such as its number of cores. */
const char *bg_portable_name(bg_arena *arena, const bg_measurement *measurement);

#endif

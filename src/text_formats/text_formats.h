/* What the readers of this folder offer besides their formats. */
#ifndef BG_TEXT_FORMATS_TEXT_FORMATS_H
#define BG_TEXT_FORMATS_TEXT_FORMATS_H

#include "model/figure.h"
#include "parse/format.h"

/* Does the whole of an import in the format text, from text that is clean. */
void bg_read_figures(bg_import *import, bg_bytes text, bg_figures figures);

/* Reads target/criterion. Skips results older than `not_before`, and returns their number. */
size_t bg_read_criterion_folder(bg_import *import, const char *path, int64_t not_before);

#define BG_CATCH2_FAILURE "the test failed, so its benchmarks may be missing or wrong"
/* `text` starts with the root element, on that line of the input. */
void bg_read_catch2_xml(bg_import *import, bg_bytes text, size_t first_line);

/* Notes GOMAXPROCS, unless the names are known to lack it, and adds packages where needed. */
void bg_finish_go_names(bg_import *import, bool lacks_suffix);
/* Whether the "-8" that ends a run's names is surely Go's number of CPUs, and not their own. */
bool bg_go_suffix_is_certain(const bg_run *run);
/*
 * A key that is the same on any machine: the package, and the name without any such suffix. NULL
 * for a measurement that is not from Go.
 */
const char *bg_go_identity(bg_arena *arena, const bg_measurement *measurement, bool has_suffix);

#endif

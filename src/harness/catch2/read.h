/* The readers of Catch2's console and of its XML share these definitions. */
#ifndef BG_HARNESS_CATCH2_READ_H
#define BG_HARNESS_CATCH2_READ_H

#include "harness/common/reader.h"

#define BG_CATCH2_FAILURE "the test failed, so its benchmarks may be missing or wrong"

/* `text` starts with the root element, which is on line `first_line` of the input. */
void bg_read_catch2_xml(bg_import *import, bg_bytes text, size_t first_line);

#endif

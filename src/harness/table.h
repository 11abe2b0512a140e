/* The table of harnesses. Code outside this folder reaches a harness only through it. */
#ifndef BG_HARNESS_TABLE_H
#define BG_HARNESS_TABLE_H

#include "core/model/harness.h"
#include "core/util/error.h"
#include "core/util/text.h"

/* The table ends with NULL. */
extern const bg_harness *const bg_harnesses[];

#define BG_EACH_HARNESS(each) \
    for (const bg_harness *const *bg_at = bg_harnesses, *(each); ((each) = *bg_at); bg_at++)

/* Returns the names that `format:` and --format take, in the table's order. */
bg_strings bg_harness_names(bg_arena *arena);
/* A `name` of NULL finds NULL, and is no error. */
int bg_find_harness(const bg_harness **out, bg_arena *arena, const char *name, bg_error *err);

#endif

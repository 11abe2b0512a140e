/* Lays out a benchmark program's results for people, one benchmark at a time. */
#ifndef BG_LIBRARY_TABLE_H
#define BG_LIBRARY_TABLE_H

#include "library/registry.h"

/* Adds `name`, made printable, in a column that is `width` characters wide. */
void bg_table_name(bg_text *out, const char *name, size_t width);
/* Adds a figure, aligned to the right of its column. */
void bg_table_cell(bg_text *out, const char *text);
/* The width that the suite's names need. */
size_t bg_table_width(const bg_suite *suite, bg_arena *arena);

void bg_table_heading(bg_text *out, size_t width);
void bg_table_row(bg_text *out, const bg_measurement *measurement, size_t width);

#endif

/* Cells and numbers, as a spreadsheet in any language saves them. */
#ifndef BG_CORE_PARSE_CSV_H
#define BG_CORE_PARSE_CSV_H

#include "core/util/text.h"

/* Splits a line in place into trimmed cells. Returns false if a quote is not closed. */
bool bg_split_cells(bg_strings *cells, bg_arena *arena, char *line, char separator);

/*
 * Reads "1234.5", "1,234.5", "1.234,5", "1 234,5" and "1.2E+03"; anything else is NaN. "1,234" and
 * "1.234" are ambiguous: they are 1234 if the number must be `whole`, and 1.234 otherwise.
 */
double bg_cell_number(const char *cell, bool whole);

#endif

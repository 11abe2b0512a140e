/* Reading text as harnesses, terminals and CI logs leave it. */
#ifndef BG_CORE_PARSE_LINES_H
#define BG_CORE_PARSE_LINES_H

#include "core/util/text.h"

/*
 * Decodes as bg_decode_text() does, and removes colours and a CI log's time stamps. Line numbers do
 * not change. An invalid byte may be mere log noise, so it becomes U+FFFD and only sets *warning.
 */
int bg_clean_text(bg_bytes *text, const char **warning, bg_arena *arena, bg_error *err);

/*
 * Cuts the next line out of *rest, in place and without trailing blanks. Returns NULL at the end.
 * *rest becomes NULL if the line has no line end, which means that it may have been cut off.
 */
char *bg_next_line(char **rest);

const char *bg_skip_blanks(const char *at);
/* Cuts the next word out of a line, in place. Returns "" at the end. */
char *bg_next_word(char **cursor);
/* Cuts the last word off a line, in place. Returns "" if no blank comes before that word. */
char *bg_last_word(char *line);
/* Splits a table's row into trimmed cells. A border at either end gives an empty cell. */
bg_strings bg_cells(bg_arena *arena, const char *line, const char *separator);
/* Returns NaN unless the whole of `word` is a finite decimal number. */
double bg_parse_decimal(const char *word);
/* Takes every one of `characters` out of `string`, in place. */
char *bg_remove_all(char *string, const char *characters);

#endif

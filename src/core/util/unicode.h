/* Decodes files into UTF-8, and makes text safe to print. */
#ifndef BG_CORE_UTIL_UNICODE_H
#define BG_CORE_UTIL_UNICODE_H

#include <stdint.h>

#include "core/util/text.h"

enum { BG_REPLACEMENT_CHARACTER = 0xFFFD };

/* Reads one character of a NUL-terminated string. An invalid byte is skipped, and gives U+FFFD. */
uint32_t bg_utf8_next(const char **cursor);
void bg_text_add_character(bg_text *text, uint32_t character);

/* Reports whether a character controls a terminal or the direction of text, and is not shown. */
bool bg_is_control(uint32_t character);
/* Makes one line of UTF-8 for a terminal or CI log, with controls escaped and secrets masked. */
const char *bg_printable(bg_arena *arena, const char *string);

/*
 * Converts a file's bytes to UTF-8 with LF line ends and no byte-order mark. They are UTF-16 if
 * such a mark says so, and are otherwise taken as they are. The error does not name the file.
 */
int bg_decode_text(bg_bytes *text, bg_arena *arena, bg_error *err);

#endif

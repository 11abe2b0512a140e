/* UTF-8, and the other ways in which editors and shells save text. */
#ifndef BG_UTIL_UNICODE_H
#define BG_UTIL_UNICODE_H

#include <stdint.h>

#include "util/text.h"

enum { BG_REPLACEMENT_CHARACTER = 0xFFFD };

/* Reads one character of a NUL-terminated string. An invalid byte is skipped, and gives U+FFFD. */
uint32_t bg_utf8_next(const char **cursor);
void bg_text_add_character(bg_text *text, uint32_t character);

/* Whether a character controls a terminal or the direction of text, instead of being shown. */
bool bg_is_control(uint32_t character);
/* One line of valid UTF-8 that is safe on a terminal and in a CI log: controls become escapes,
 * and secrets are masked. */
const char *bg_printable(bg_arena *arena, const char *string);

/* Converts UTF-8 or UTF-16 (either byte order) to UTF-8 with LF line ends and no BOM. */
bg_bytes bg_normalise_text(bg_arena *arena, bg_bytes raw);

#endif

/* Searches text with POSIX extended expressions, in which ^ and $ are the ends of any line. */
#ifndef BG_CORE_UTIL_PATTERN_H
#define BG_CORE_UTIL_PATTERN_H

#include "core/util/text.h"

bool bg_matches(const char *text, const char *pattern);
/* Returns the pattern's first group in the first match, or NULL if nothing matches. */
const char *bg_capture(bg_arena *arena, const char *text, const char *pattern);
/* Returns the pattern's first group in every match. */
bg_strings bg_capture_all(bg_arena *arena, const char *text, const char *pattern);

#endif

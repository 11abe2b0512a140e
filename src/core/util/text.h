/* Building and examining strings. */
#ifndef BG_CORE_UTIL_TEXT_H
#define BG_CORE_UTIL_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "core/util/arena.h"
#include "core/util/error.h"

/* A bg_bytes is a borrowed run of bytes. Whoever hands one out puts a NUL after its last byte. */
typedef struct {
    const char *data;
    size_t size;
} bg_bytes;

/* A bg_text is a growing string that starts as `{.arena = arena}`. Adding may move `data`. */
typedef struct {
    bg_arena *arena;
    char *data;
    size_t size, capacity;
} bg_text;

void bg_text_add_bytes(bg_text *text, const char *bytes, size_t size);
void bg_text_add(bg_text *text, const char *string);
void bg_text_repeat(bg_text *text, char character, size_t count);
BG_PRINTF(2, 3) void bg_text_addf(bg_text *text, const char *format, ...);
/* Returns "" instead of NULL for an empty text. */
const char *bg_text_string(const bg_text *text);
bg_bytes bg_text_bytes(const bg_text *text);

/* The copy of NULL is NULL. */
char *bg_copy(bg_arena *arena, const char *string);
char *bg_copy_bytes(bg_arena *arena, const char *bytes, size_t size);
BG_PRINTF(2, 3) char *bg_format(bg_arena *arena, const char *format, ...);

/* Either string may be NULL, which equals only NULL. */
bool bg_equal(const char *a, const char *b);
/* Returns what follows `prefix`, or NULL if `string` does not start with it. */
const char *bg_after(const char *string, const char *prefix);
bool bg_ends_with(const char *string, const char *suffix);
/* Cuts white space from both ends, in place. */
char *bg_trim(char *string);

/* Replaces every occurrence of `part`, which must not be empty. */
const char *bg_replace(bg_arena *arena, const char *string, const char *part, const char *with);

/* Returns the pieces between separators, empty ones included. */
bg_strings bg_split(bg_arena *arena, const char *string, char separator);
/* These two write and read a list in which each string ends in a NUL. Reading copies nothing. */
void bg_text_add_list(bg_text *text, bg_strings strings);
bg_strings bg_split_list(bg_arena *arena, bg_bytes list);
const char *bg_join(bg_arena *arena, bg_strings strings, const char *separator);
bool bg_strings_have(bg_strings strings, const char *string);
/* Appends a copy, unless the list has it already. */
void bg_strings_add_once(bg_arena *arena, bg_strings *strings, const char *string);
void bg_strings_sort(bg_strings *strings);

/* Case is ignored, and swapping two neighbours is one edit. Words over 64 bytes give SIZE_MAX. */
size_t bg_edit_distance(const char *a, const char *b);
/* Returns the candidate that `word` is likely a typo of, or NULL. */
const char *bg_nearest(const char *word, const char *const *candidates, size_t count);
/* Whether `text` is one or more digits and nothing else. */
bool bg_is_digits(const char *text);
/* Makes one word for a POSIX shell, and quotes it only if it has to. */
const char *bg_shell_word(bg_arena *arena, const char *word);
/* Makes a file name of at most `limit` bytes: lower-case letters and digits, joined by hyphens. */
const char *bg_slug(bg_arena *arena, const char *string, size_t limit);
/* Shortens a commit's id for messages. */
const char *bg_short_commit(bg_arena *arena, const char *commit);
/* Returns "s" unless `count` is one. */
const char *bg_plural(size_t count);

#endif

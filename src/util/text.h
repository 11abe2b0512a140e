/* Building and examining strings. */
#ifndef BG_UTIL_TEXT_H
#define BG_UTIL_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "util/arena.h"
#include "util/error.h"

/* Borrowed bytes. Whatever hands them out puts a NUL after the last. */
typedef struct {
    const char *data;
    size_t size;
} bg_bytes;

/* A growing string: `bg_text text = {.arena = arena}`. Adding may move `data`. */
typedef struct {
    bg_arena *arena;
    char *data;
    size_t size, capacity;
} bg_text;

void bg_text_add_bytes(bg_text *text, const char *bytes, size_t size);
void bg_text_add(bg_text *text, const char *string);
void bg_text_repeat(bg_text *text, char character, size_t count);
BG_PRINTF(2, 3) void bg_text_addf(bg_text *text, const char *format, ...);
/* Never NULL. */
const char *bg_text_string(const bg_text *text);
bg_bytes bg_text_bytes(const bg_text *text);

/* NULL stays NULL. */
char *bg_copy(bg_arena *arena, const char *string);
char *bg_copy_bytes(bg_arena *arena, const char *bytes, size_t size);
BG_PRINTF(2, 3) char *bg_format(bg_arena *arena, const char *format, ...);

/* Either may be NULL, which equals only NULL. */
bool bg_equal(const char *a, const char *b);
/* What follows `prefix`, or NULL where `string` does not start with it. */
const char *bg_after(const char *string, const char *prefix);
bool bg_ends_with(const char *string, const char *suffix);
/* Cuts white space from both ends, in place. */
char *bg_trim(char *string);

/* With every `part`, which is not empty, replaced. */
const char *bg_replace(bg_arena *arena, const char *string, const char *part, const char *with);

/* The pieces between separators, empty ones included. */
bg_strings bg_split(bg_arena *arena, const char *string, char separator);
/* A list as bytes, in which each string ends in a NUL. The strings that are read are borrowed. */
void bg_text_add_list(bg_text *text, bg_strings strings);
bg_strings bg_split_list(bg_arena *arena, bg_bytes list);
const char *bg_join(bg_arena *arena, bg_strings strings, const char *separator);
bool bg_strings_have(bg_strings strings, const char *string);
/* Appends a copy, unless the list has it already. */
void bg_strings_add_once(bg_arena *arena, bg_strings *strings, const char *string);
void bg_strings_sort(bg_strings *strings);

/* Ignores case; swapping two neighbours is one edit. SIZE_MAX for words of over 64 bytes. */
size_t bg_edit_distance(const char *a, const char *b);
/* The candidate that `word` is likely a typo of, or NULL. */
const char *bg_nearest(const char *word, const char *const *candidates, size_t count);
/* One word for a POSIX shell, quoted only where it has to be. */
const char *bg_shell_word(bg_arena *arena, const char *word);
/* Lower-case letters and digits joined by hyphens, at most `limit` bytes: fit for a file name. */
const char *bg_slug(bg_arena *arena, const char *string, size_t limit);
/* The first characters of a commit's id, for people. */
const char *bg_short_commit(bg_arena *arena, const char *commit);
/* "s" unless `count` is one. */
const char *bg_plural(size_t count);

#endif

/* Writes JSON. Wherever a function takes a key, pass NULL inside an array and at the top. */
#ifndef BG_CORE_UTIL_JSON_H
#define BG_CORE_UTIL_JSON_H

#include "core/util/text.h"

typedef enum { BG_JSON_LINES, BG_JSON_INLINE } bg_json_layout;

enum { BG_JSON_DEPTH = 16 };

/* Start with `bg_json json = {.out = text}`. */
typedef struct {
    bg_text *out;
    size_t depth;
    struct bg_json_level {
        char closer;
        bg_json_layout layout;
        bool occupied;
    } levels[BG_JSON_DEPTH];
} bg_json;

void bg_json_object(bg_json *json, const char *key, bg_json_layout layout);
void bg_json_array(bg_json *json, const char *key, bg_json_layout layout);
/* Closes the innermost object or array; the outermost is followed by a newline. */
void bg_json_end(bg_json *json);

/* A NULL string and a number that is not finite are written as null. */
void bg_json_string(bg_json *json, const char *key, const char *string);
void bg_json_number(bg_json *json, const char *key, double number);
/* Writes a word of our own, such as a verdict or a commit's id, without masking secrets in it. */
void bg_json_word(bg_json *json, const char *key, const char *word);
void bg_json_bool(bg_json *json, const char *key, bool value);
/* Writes a value that is JSON already. */
void bg_json_raw(bg_json *json, const char *key, const char *value);

/* These leave the member out where it is NULL, NaN, false or empty. */
void bg_json_optional_string(bg_json *json, const char *key, const char *string);
void bg_json_optional_number(bg_json *json, const char *key, double number);
void bg_json_optional_flag(bg_json *json, const char *key, bool value);
void bg_json_optional_strings(bg_json *json, const char *key, bg_strings strings);
void bg_json_optional_numbers(bg_json *json, const char *key, bg_numbers numbers);

/* Appends `string` in quotes, as valid UTF-8. */
void bg_json_quote(bg_text *out, const char *string);

#endif

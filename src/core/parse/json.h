/* Reading JSON: cJSON made strict, and getters that say which field is wrong. */
#ifndef BG_CORE_PARSE_JSON_H
#define BG_CORE_PARSE_JSON_H

#include <cjson/cJSON.h>

#include "core/model/run.h"

/*
 * A bg_parser reads one input, and keeps only its first failure in *err. After that the getters
 * return harmless values, so a caller may read a whole record and check `failed` once.
 */
typedef struct {
    bg_arena *arena;     /* the owner of what the getters return */
    const char *origin;  /* the input's name in errors */
    size_t line;         /* the first line of the record being read, or 0 */
    const char *subject; /* the benchmark being read, or NULL */
    bg_error *err;
    bool failed;
} bg_parser;

/* Fails with "ORIGIN[:LINE]: [SUBJECT: ]message", unless it has failed already. */
BG_PRINTF(2, 3) void bg_reject(bg_parser *parser, const char *format, ...);

/*
 * Decodes `text` and parses the one value in it, which the caller releases with cJSON_Delete().
 * Returns NULL on failure. A repeated key and text after the value are errors.
 */
cJSON *bg_parse_json(bg_parser *parser, bg_bytes text);
/* These make the checks of bg_parse_json() one by one, for JSON that lies among other text. */
void bg_check_keys(bg_parser *parser, const cJSON *value);
void bg_check_conflict_markers(bg_parser *parser, bg_bytes text);
void bg_reject_syntax(bg_parser *parser, bg_bytes text, const char *at);

/* Returns NULL if the member is absent or null, or if `object` is not an object. */
const cJSON *bg_member(const cJSON *object, const char *key);
/* These never fail: a member that is absent or of another type gives NULL or NaN. */
const char *bg_peek_string(const cJSON *object, const char *key);
double bg_peek_number(const cJSON *object, const char *key);

/* An absent member gives NULL, NaN, 0, false or an empty list. One of another type is a failure. */
const char *bg_get_string(bg_parser *parser, const cJSON *object, const char *key);
double bg_get_number(bg_parser *parser, const cJSON *object, const char *key);
size_t bg_get_count(bg_parser *parser, const cJSON *object, const char *key);
bool bg_get_flag(bg_parser *parser, const cJSON *object, const char *key);
const cJSON *bg_get_object(bg_parser *parser, const cJSON *object, const char *key);
const cJSON *bg_get_array(bg_parser *parser, const cJSON *object, const char *key);
bg_strings bg_get_strings(bg_parser *parser, const cJSON *object, const char *key);
bg_numbers bg_get_numbers(bg_parser *parser, const cJSON *object, const char *key);

/* These fail if the member is absent or of another type. The string is never NULL. */
const char *bg_need_string(bg_parser *parser, const cJSON *object, const char *key);
double bg_need_number(bg_parser *parser, const cJSON *object, const char *key);
const cJSON *bg_need_object(bg_parser *parser, const cJSON *object, const char *key);
const cJSON *bg_need_array(bg_parser *parser, const cJSON *object, const char *key);

/* Reads an array that must hold only finite numbers. `what` names it in errors. */
bg_numbers bg_numbers_in(bg_parser *parser, const cJSON *array, const char *what);
/* Converts a member to a property, and copies its strings. */
bg_property bg_property_of(bg_arena *arena, const cJSON *member);

#endif

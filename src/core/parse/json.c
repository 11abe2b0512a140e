#include "core/parse/json.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/util/unicode.h"

void bg_reject(bg_parser *parser, const char *format, ...)
{
    if (parser->failed)
        return;
    parser->failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parser->err->message, sizeof parser->err->message, format, arguments);
    va_end(arguments);
    if (parser->subject)
        bg_error_prefix(parser->err, "'%.200s'", bg_printable(parser->arena, parser->subject));
    if (parser->line)
        bg_error_prefix(parser->err, "%s:%zu", parser->origin, parser->line);
    else
        bg_error_prefix(parser->err, "%s", parser->origin);
}

static void reject_at(bg_parser *parser, bg_bytes text, const char *at, const char *message)
{
    size_t line = 1, column = 1;
    for (const char *next = text.data; next < at; next++) {
        line += *next == '\n';
        column = *next == '\n' ? 1 : column + ((*next & 0xC0) != 0x80);
    }
    if (!parser->failed)
        bg_error_set(parser->err, "%s:%zu:%zu: %s", parser->origin, line, column, message);
    parser->failed = true;
}

void bg_check_conflict_markers(bg_parser *parser, bg_bytes text)
{
    const char *marker = text.data;
    while ((marker = strchr(marker, '<')) &&
           !((marker == text.data || marker[-1] == '\n') && bg_after(marker, "<<<<<<< ")))
        marker++;
    if (marker && strstr(marker, "\n>>>>>>> "))
        reject_at(
            parser, text, marker,
            "the file has merge conflict markers; keep one side, or delete it and record again");
}

void bg_reject_syntax(bg_parser *parser, bg_bytes text, const char *at)
{
    bg_check_conflict_markers(parser, text);
    reject_at(parser, text, at,
              at[strspn(at, " \t\n")]
                  ? "this is not valid JSON, so the file is corrupt; mend it, or write it again"
                  : "the JSON ends too early, so the file is cut off or corrupt; write it again");
}

static const char *repeated_key(bg_arena *arena, const cJSON *object)
{
    const cJSON *member;
    bg_arena *scratch = bg_arena_child(arena);
    bg_map seen = {0};
    for (member = object->child; member && !bg_map_get(&seen, member->string, NULL);
         member = member->next)
        bg_map_put(scratch, &seen, member->string, 0);
    bg_arena_free(scratch);
    return member ? member->string : NULL;
}

void bg_check_keys(bg_parser *parser, const cJSON *value)
{
    const char *key = cJSON_IsObject(value) ? repeated_key(parser->arena, value) : NULL;
    if (key)
        bg_reject(parser, "an object has the key \"%.200s\" twice; remove one",
                  bg_printable(parser->arena, key));
    for (const cJSON *child = value->child; child && !parser->failed; child = child->next)
        if (child->child)
            bg_check_keys(parser, child);
}

cJSON *bg_parse_json(bg_parser *parser, bg_bytes text)
{
    bg_arena *scratch = bg_arena_child(parser->arena);
    const char *end = NULL;
    cJSON *root = NULL;
    bg_error why;
    if (bg_decode_text(&text, scratch, &why) < 0)
        bg_reject(parser, "%s", why.message);
    else if (!text.data[strspn(text.data, " \t\n")])
        bg_reject(parser, "the file is empty; write it again");
    else if ((root = cJSON_ParseWithLengthOpts(text.data, text.size + 1, &end, true)))
        bg_check_keys(parser, root);
    else
        bg_reject_syntax(parser, text, end);
    bg_arena_free(scratch);
    if (!parser->failed)
        return root;
    cJSON_Delete(root);
    return NULL;
}

const cJSON *bg_member(const cJSON *object, const char *key)
{
    if (!cJSON_IsObject(object))
        return NULL;
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNull(member) ? NULL : member;
}

const char *bg_peek_string(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(bg_member(object, key));
}

double bg_peek_number(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(bg_member(object, key));
}

static cJSON_bool is_finite(const cJSON *value)
{
    return cJSON_IsNumber(value) && isfinite(value->valuedouble);
}

static const cJSON *typed_member(bg_parser *parser, const cJSON *object, const char *key,
                                 cJSON_bool (*fits)(const cJSON *), const char *type)
{
    const cJSON *member = bg_member(object, key);
    if (!member || fits(member))
        return member;
    bg_reject(parser, "\"%s\" must be %s; mend it, or write the file again", key, type);
    return NULL;
}

const char *bg_get_string(bg_parser *parser, const cJSON *object, const char *key)
{
    const cJSON *member = typed_member(parser, object, key, cJSON_IsString, "a string");
    return member ? bg_copy(parser->arena, member->valuestring) : NULL;
}

double bg_get_number(bg_parser *parser, const cJSON *object, const char *key)
{
    const cJSON *member = typed_member(parser, object, key, is_finite, "a finite number");
    return member ? member->valuedouble : NAN;
}

static cJSON_bool is_count(const cJSON *value)
{
    return is_finite(value) && value->valuedouble >= 0 && value->valuedouble <= 0x1p53 &&
           value->valuedouble == floor(value->valuedouble);
}

size_t bg_get_count(bg_parser *parser, const cJSON *object, const char *key)
{
    const cJSON *member = typed_member(parser, object, key, is_count, "a whole number, 0 or more");
    return member ? (size_t)member->valuedouble : 0;
}

bool bg_get_flag(bg_parser *parser, const cJSON *object, const char *key)
{
    return cJSON_IsTrue(typed_member(parser, object, key, cJSON_IsBool, "true or false"));
}

const cJSON *bg_get_object(bg_parser *parser, const cJSON *object, const char *key)
{
    return typed_member(parser, object, key, cJSON_IsObject, "an object");
}

const cJSON *bg_get_array(bg_parser *parser, const cJSON *object, const char *key)
{
    return typed_member(parser, object, key, cJSON_IsArray, "an array");
}

bg_strings bg_get_strings(bg_parser *parser, const cJSON *object, const char *key)
{
    bg_strings strings = {0};
    const cJSON *item, *array = bg_get_array(parser, object, key);
    cJSON_ArrayForEach(item, array) {
        if (cJSON_IsString(item))
            BG_PUSH(parser->arena, &strings, bg_copy(parser->arena, item->valuestring));
        else
            bg_reject(parser, "\"%s\" must hold only strings; mend it", key);
    }
    return strings;
}

bg_numbers bg_numbers_in(bg_parser *parser, const cJSON *array, const char *what)
{
    bg_numbers numbers = {0};
    if (array && !cJSON_IsArray(array))
        bg_reject(parser, "\"%s\" must be an array of numbers; mend it", what);
    const cJSON *item;
    cJSON_ArrayForEach(item, array) {
        if (is_finite(item))
            BG_PUSH(parser->arena, &numbers, item->valuedouble);
        else
            bg_reject(parser, "\"%s\" must hold only finite numbers; mend it", what);
    }
    return numbers;
}

bg_numbers bg_get_numbers(bg_parser *parser, const cJSON *object, const char *key)
{
    return bg_numbers_in(parser, bg_member(object, key), key);
}

static void require(bg_parser *parser, const cJSON *object, const char *key)
{
    if (!cJSON_IsObject(object))
        bg_reject(parser, "expected an object with \"%s\"; mend the file, or write it again", key);
    else if (!bg_member(object, key))
        bg_reject(parser, "\"%s\" is missing; add it, or write the file again", key);
}

const char *bg_need_string(bg_parser *parser, const cJSON *object, const char *key)
{
    require(parser, object, key);
    const char *string = bg_get_string(parser, object, key);
    return string ? string : "";
}

double bg_need_number(bg_parser *parser, const cJSON *object, const char *key)
{
    require(parser, object, key);
    return bg_get_number(parser, object, key);
}

const cJSON *bg_need_object(bg_parser *parser, const cJSON *object, const char *key)
{
    require(parser, object, key);
    return bg_get_object(parser, object, key);
}

const cJSON *bg_need_array(bg_parser *parser, const cJSON *object, const char *key)
{
    require(parser, object, key);
    return bg_get_array(parser, object, key);
}

/* cJSON's own printer loses digits. Values nested deeper than BG_JSON_DEPTH become null. */
static void write_value(bg_json *json, const char *key, const cJSON *value)
{
    if (cJSON_IsString(value)) {
        bg_json_string(json, key, value->valuestring);
    } else if (cJSON_IsBool(value)) {
        bg_json_bool(json, key, cJSON_IsTrue(value));
    } else if ((cJSON_IsArray(value) || cJSON_IsObject(value)) && json->depth < BG_JSON_DEPTH) {
        (cJSON_IsArray(value) ? bg_json_array : bg_json_object)(json, key, BG_JSON_INLINE);
        for (const cJSON *child = value->child; child; child = child->next)
            write_value(json, child->string, child);
        bg_json_end(json);
    } else {
        bg_json_number(json, key, cJSON_GetNumberValue(value));
    }
}

bg_property bg_property_of(bg_arena *arena, const cJSON *member)
{
    const char *key = bg_copy(arena, member->string);
    if (cJSON_IsString(member))
        return (bg_property){key, bg_copy(arena, member->valuestring), false};
    bg_text text = {.arena = arena};
    write_value(&(bg_json){.out = &text}, NULL, member);
    return (bg_property){key, bg_trim(text.data), true};
}

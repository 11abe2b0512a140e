#include "core/util/json.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/secrets.h"
#include "core/util/unicode.h"

void bg_json_quote(bg_text *out, const char *string)
{
    bg_text_add(out, "\"");
    for (const char *at = string; *at;) {
        bool ci_command = bg_after(at, "##[") != NULL; /* GitHub obeys it anywhere in a log. */
        uint32_t character = bg_utf8_next(&at);
        if (character == '"' || character == '\\')
            bg_text_addf(out, "\\%c", (char)character);
        else if (character == '\n')
            bg_text_add(out, "\\n");
        else if (ci_command || bg_is_control(character))
            bg_text_addf(out, "\\u%04x", character);
        else
            bg_text_add_character(out, character);
    }
    bg_text_add(out, "\"");
}

static void new_line(bg_json *json)
{
    bg_text_add(json->out, "\n");
    bg_text_repeat(json->out, ' ', 2 * json->depth);
}

static void start_value(bg_json *json, const char *key)
{
    if (json->depth) {
        struct bg_json_level *level = &json->levels[json->depth - 1];
        if (level->occupied)
            bg_text_add(json->out, level->layout == BG_JSON_INLINE ? ", " : ",");
        if (level->layout == BG_JSON_LINES)
            new_line(json);
        level->occupied = true;
    }
    if (key) {
        bg_json_quote(json->out, key);
        bg_text_add(json->out, ": ");
    }
}

static void open_level(bg_json *json, const char *key, const char *brackets, bg_json_layout layout)
{
    assert(json->depth < BG_JSON_DEPTH);
    start_value(json, key);
    bg_text_add_bytes(json->out, brackets, 1);
    json->levels[json->depth++] = (struct bg_json_level){.closer = brackets[1], .layout = layout};
}

void bg_json_object(bg_json *json, const char *key, bg_json_layout layout)
{
    open_level(json, key, "{}", layout);
}

void bg_json_array(bg_json *json, const char *key, bg_json_layout layout)
{
    open_level(json, key, "[]", layout);
}

void bg_json_end(bg_json *json)
{
    const struct bg_json_level *level = &json->levels[--json->depth];
    if (level->layout == BG_JSON_LINES && level->occupied)
        new_line(json);
    bg_text_add_bytes(json->out, &level->closer, 1);
    if (!json->depth)
        bg_text_add(json->out, "\n");
}

void bg_json_raw(bg_json *json, const char *key, const char *value)
{
    start_value(json, key);
    bg_text_add(json->out, value);
}

void bg_json_word(bg_json *json, const char *key, const char *word)
{
    start_value(json, key);
    if (word)
        bg_json_quote(json->out, word);
    else
        bg_text_add(json->out, "null");
}

void bg_json_string(bg_json *json, const char *key, const char *string)
{
    bg_json_word(json, key, bg_mask(json->out->arena, string));
}

void bg_json_number(bg_json *json, const char *key, double number)
{
    char digits[40] = "null";
    if (fabs(number) < 0x1p53 && number == floor(number)) {
        snprintf(digits, sizeof digits, "%lld", (long long)number);
    } else if (isfinite(number)) {
        snprintf(digits, sizeof digits, "%.15g", number);
        if (strtod(digits, NULL) != number)
            snprintf(digits, sizeof digits, "%.17g", number);
        /* A program that links the library may have chosen a locale with another decimal mark. */
        char *mark = digits + strspn(digits, "-0123456789");
        if (*mark && *mark != 'e') {
            const char *rest = mark + strcspn(mark, "0123456789");
            *mark = '.';
            memmove(mark + 1, rest, strlen(rest) + 1);
        }
    }
    bg_json_raw(json, key, digits);
}

void bg_json_bool(bg_json *json, const char *key, bool value)
{
    bg_json_raw(json, key, value ? "true" : "false");
}

void bg_json_optional_string(bg_json *json, const char *key, const char *string)
{
    if (string)
        bg_json_string(json, key, string);
}

void bg_json_optional_number(bg_json *json, const char *key, double number)
{
    if (!isnan(number))
        bg_json_number(json, key, number);
}

void bg_json_optional_flag(bg_json *json, const char *key, bool value)
{
    if (value)
        bg_json_bool(json, key, true);
}

void bg_json_optional_strings(bg_json *json, const char *key, bg_strings strings)
{
    if (!strings.count)
        return;
    bg_json_array(json, key, BG_JSON_INLINE);
    BG_EACH(const char *, string, strings)
        bg_json_string(json, NULL, *string);
    bg_json_end(json);
}

void bg_json_optional_numbers(bg_json *json, const char *key, bg_numbers numbers)
{
    if (!numbers.count)
        return;
    bg_json_array(json, key, BG_JSON_INLINE);
    BG_EACH(const double, number, numbers)
        bg_json_number(json, NULL, *number);
    bg_json_end(json);
}

#include "core/parse/document.h"

#include <string.h>

typedef struct {
    bg_arena *arena;
    bg_document *document;
    const char *at, *end;
} scanner;

static const char *skip_space(const char *at)
{
    return at + strspn(at, " \t\n");
}

/* Finds the quote that closes the one at `at`, or else the end of the line. */
static const char *string_end(const char *at)
{
    for (at++; *at && *at != '"' && *at != '\n'; at++)
        if (at[0] == '\\' && at[1])
            at++;
    return at;
}

static const char *after_non_number(const char *at)
{
    static const char *const words[] = {"NaN", "nan", "Infinity", "inf"};
    at += *at == '-';
    for (size_t i = 0; i < BG_COUNT(words); i++) {
        const char *end = bg_after(at, words[i]);
        if (end && strchr(",]} \n", *end))
            return end;
    }
    return NULL;
}

bg_bytes bg_replace_non_finite(bg_arena *arena, bg_bytes text)
{
    bg_text out = {.arena = arena};
    const char *copied = text.data;
    for (const char *at = text.data; *at;) {
        if (*at == '"') {
            at = string_end(at);
            at += *at == '"';
            continue;
        }
        char mark = *at++;
        if (mark != ':' && mark != ',' && mark != '[')
            continue;
        at = skip_space(at);
        const char *end = after_non_number(at);
        if (end) {
            bg_text_add_bytes(&out, copied, (size_t)(at - copied));
            bg_text_add(&out, mark == ':' ? "null" : "1e999");
            copied = at = end;
        }
    }
    if (copied == text.data)
        return text;
    bg_text_add(&out, copied);
    return bg_text_bytes(&out);
}

static bool opens_object(const char *at)
{
    return *at == '{' && strchr("\"}", *skip_space(at + 1));
}

static bool opens_list(const char *at)
{
    if (*at != '[')
        return false;
    const char *next = at + 1 + strspn(at + 1, " \t");
    return strchr("]\n", *next) || opens_object(next);
}

static bool mark_error(scanner *scan)
{
    scan->document->error_at = scan->at;
    return false;
}

static cJSON *parse_value(scanner *scan)
{
    size_t size = (size_t)(scan->end - scan->at) + 1;
    cJSON *value = cJSON_ParseWithLengthOpts(scan->at, size, &scan->at, false);
    if (!value)
        mark_error(scan);
    return value;
}

/* Finds the record's end by counting brackets. Its syntax is checked later, when it is parsed. */
static bool locate_record(scanner *scan)
{
    const char *at = scan->at;
    size_t depth = 0;
    while (*at) {
        if (*at == '"' && *(at = string_end(at)) != '"')
            break;
        depth += *at == '{' || *at == '[';
        depth -= *at == '}' || *at == ']';
        at++;
        if (!depth) {
            BG_PUSH(scan->arena, &scan->document->records,
                    (bg_bytes){scan->at, (size_t)(at - scan->at)});
            scan->at = at;
            return true;
        }
    }
    cJSON_Delete(parse_value(scan)); /* cJSON finds the exact place of the error. */
    mark_error(scan);
    scan->at = at;
    return false;
}

/*
 * Harnesses print a record as each benchmark ends, so log text may come between records: straight
 * after one, or on a line of its own. Text that looks like JSON is an error instead.
 */
static bool skip_log_line(scanner *scan, const char *previous)
{
    const char *at = scan->at;
    bool between_records = previous[-1] == '}' || memchr(previous, '\n', (size_t)(at - previous));
    if (!between_records || strchr("\"{}", *at) || opens_list(at))
        return mark_error(scan);
    while (*at && *at != '\n' && !opens_object(at))
        at++;
    scan->at = at;
    return true;
}

static bool scan_list(scanner *scan)
{
    scan->document->has_list = true;
    scan->at++;
    for (bool going = true; going;) {
        const char *previous = scan->at;
        scan->at = skip_space(scan->at);
        if (*scan->at == ']') {
            scan->at++;
            return true;
        }
        if (*scan->at == ',')
            scan->at++;
        else
            going = opens_object(scan->at) ? locate_record(scan) : skip_log_line(scan, previous);
    }
    return false;
}

static bool skip_mark(scanner *scan, char mark)
{
    scan->at = skip_space(scan->at);
    if (*scan->at != mark)
        return false;
    scan->at = skip_space(scan->at + 1);
    return true;
}

static bool scan_value_of(scanner *scan, const char *key)
{
    bool is_list = opens_list(scan->at) && *skip_space(scan->at + 1) != '"' &&
                   (bg_equal(key, "benchmarks") || bg_equal(key, "results"));
    cJSON *value = is_list ? cJSON_CreateArray() : parse_value(scan);
    if (!cJSON_AddItemToObject(scan->document->header, key, value)) {
        cJSON_Delete(value);
        return mark_error(scan);
    }
    return !is_list || scan_list(scan);
}

static bool scan_member(scanner *scan)
{
    cJSON *key = *scan->at == '"' ? parse_value(scan) : NULL;
    bool complete =
        key && skip_mark(scan, ':') ? scan_value_of(scan, key->valuestring) : mark_error(scan);
    cJSON_Delete(key);
    return complete;
}

static void scan_object(scanner *scan)
{
    scan->document->header = cJSON_CreateObject();
    skip_mark(scan, '{');
    if (*scan->at != '}') {
        do {
            if (!scan_member(scan))
                return;
        } while (skip_mark(scan, ','));
    }
    if (*scan->at == '}')
        scan->at++;
    else
        mark_error(scan);
}

/* Not every array is a list of records, so what seemed broken may be JSON of another shape. */
static void parse_whole(scanner *scan)
{
    bg_document *document = scan->document;
    const char *end = document->start;
    cJSON *whole = cJSON_ParseWithLengthOpts(
        document->start, (size_t)(scan->end - document->start) + 1, &end, false);
    if (whole) {
        cJSON_Delete(document->header);
        *document = (bg_document){.start = document->start, .header = whole};
        scan->at = end;
    } else if (end > scan->at) {
        document->error_at = scan->at = end;
    }
}

bool bg_next_document(bg_document *out, bg_arena *arena, bg_bytes *rest)
{
    const char *at = rest->data;
    while (*(at += strcspn(at, "{[")) && !opens_object(at) && !opens_list(at))
        at++;
    if (!*at)
        return false;

    *out = (bg_document){.start = at};
    scanner scan = {arena, out, at, rest->data + rest->size};
    if (*at == '[')
        scan_list(&scan);
    else
        scan_object(&scan);
    if (out->error_at)
        parse_whole(&scan);
    else if (*scan.at == ',') /* The value is part of a list whose start is missing. */
        mark_error(&scan);
    *rest = (bg_bytes){scan.at, (size_t)(scan.end - scan.at)};
    return true;
}

cJSON *bg_parse_record(bg_document *document, size_t index)
{
    bg_bytes text = document->records.items[index];
    const char *end;
    cJSON *record = cJSON_ParseWithLengthOpts(text.data, text.size, &end, false);
    if (!record)
        document->error_at = end;
    return record;
}

#include "core/util/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Lengthens the text by `size` bytes, which the caller fills. */
static char *extend(bg_text *text, size_t size)
{
    size_t needed = text->size + size + 1;
    text->data = bg_grow(text->arena, text->data, text->size, &text->capacity, needed, 1);
    char *start = text->data + text->size;
    text->size += size;
    start[size] = '\0';
    return start;
}

void bg_text_add_bytes(bg_text *text, const char *bytes, size_t size)
{
    if (size)
        memcpy(extend(text, size), bytes, size);
}

void bg_text_add(bg_text *text, const char *string)
{
    bg_text_add_bytes(text, string, strlen(string));
}

void bg_text_repeat(bg_text *text, char character, size_t count)
{
    memset(extend(text, count), character, count);
}

BG_PRINTF(2, 0) static void add_formatted(bg_text *text, const char *format, va_list arguments)
{
    char brief[256];
    va_list again;
    va_copy(again, arguments);
    int written = vsnprintf(brief, sizeof brief, format, arguments);
    size_t size = written < 0 ? 0 : (size_t)written;
    if (size < sizeof brief)
        memcpy(extend(text, size), brief, size);
    else
        vsnprintf(extend(text, size), size + 1, format, again);
    va_end(again);
}

void bg_text_addf(bg_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(text, format, arguments);
    va_end(arguments);
}

const char *bg_text_string(const bg_text *text)
{
    return text->data ? text->data : "";
}

bg_bytes bg_text_bytes(const bg_text *text)
{
    return (bg_bytes){bg_text_string(text), text->size};
}

char *bg_copy(bg_arena *arena, const char *string)
{
    return string ? bg_copy_bytes(arena, string, strlen(string)) : NULL;
}

char *bg_copy_bytes(bg_arena *arena, const char *bytes, size_t size)
{
    char *copy = bg_alloc(arena, size + 1, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *bg_format(bg_arena *arena, const char *format, ...)
{
    bg_text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&text, format, arguments);
    va_end(arguments);
    return text.data;
}

bool bg_equal(const char *a, const char *b)
{
    return a == b || (a && b && *a == *b && strcmp(a, b) == 0);
}

const char *bg_after(const char *string, const char *prefix)
{
    size_t size = strlen(prefix);
    return strncmp(string, prefix, size) == 0 ? string + size : NULL;
}

bool bg_ends_with(const char *string, const char *suffix)
{
    size_t whole = strlen(string), part = strlen(suffix);
    return whole >= part && strcmp(string + whole - part, suffix) == 0;
}

char *bg_trim(char *string)
{
    while (isspace((unsigned char)*string))
        string++;
    for (size_t end = strlen(string); end && isspace((unsigned char)string[end - 1]); end--)
        string[end - 1] = '\0';
    return string;
}

const char *bg_replace(bg_arena *arena, const char *string, const char *part, const char *with)
{
    bg_text text = {.arena = arena};
    for (const char *found; (found = strstr(string, part)); string = found + strlen(part)) {
        bg_text_add_bytes(&text, string, (size_t)(found - string));
        bg_text_add(&text, with);
    }
    bg_text_add(&text, string);
    return bg_text_string(&text);
}

bg_strings bg_split(bg_arena *arena, const char *string, char separator)
{
    bg_strings pieces = {0};
    for (char *piece = bg_copy(arena, string); piece;) {
        BG_PUSH(arena, &pieces, piece);
        piece = strchr(piece, separator);
        if (piece)
            *piece++ = '\0';
    }
    return pieces;
}

void bg_text_add_list(bg_text *text, bg_strings strings)
{
    BG_EACH(const char *, string, strings)
        bg_text_add_bytes(text, *string, strlen(*string) + 1);
}

bg_strings bg_split_list(bg_arena *arena, bg_bytes list)
{
    bg_strings strings = {0};
    for (const char *at = list.data; at < list.data + list.size; at += strlen(at) + 1)
        BG_PUSH(arena, &strings, at);
    return strings;
}

const char *bg_join(bg_arena *arena, bg_strings strings, const char *separator)
{
    bg_text text = {.arena = arena};
    for (size_t i = 0; i < strings.count; i++)
        bg_text_addf(&text, "%s%s", i ? separator : "", strings.items[i]);
    return bg_text_string(&text);
}

bool bg_strings_have(bg_strings strings, const char *string)
{
    BG_EACH(const char *, each, strings)
        if (bg_equal(*each, string))
            return true;
    return false;
}

void bg_strings_add_once(bg_arena *arena, bg_strings *strings, const char *string)
{
    if (!bg_strings_have(*strings, string))
        BG_PUSH(arena, strings, bg_copy(arena, string));
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void bg_strings_sort(bg_strings *strings)
{
    if (strings->count)
        qsort(strings->items, strings->count, sizeof *strings->items, by_bytes);
}

enum { LONGEST_WORD = 64 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

size_t bg_edit_distance(const char *a, const char *b)
{
    size_t a_size = strlen(a), b_size = strlen(b);
    if (a_size > LONGEST_WORD || b_size > LONGEST_WORD)
        return SIZE_MAX;
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] =
                least(cost[i - 1][j - 1] + differ, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_size][b_size];
}

const char *bg_nearest(const char *word, const char *const *candidates, size_t count)
{
    size_t fewest = strlen(word) / 3 + 1;
    const char *nearest = NULL;
    for (size_t i = 0; i < count; i++) {
        size_t edits = bg_edit_distance(word, candidates[i]);
        if (edits < fewest) {
            fewest = edits;
            nearest = candidates[i];
        }
    }
    return nearest;
}

const char *bg_shell_word(bg_arena *arena, const char *word)
{
    bool plain = *word != '\0';
    for (const char *at = word; *at; at++)
        plain = plain && (isalnum((unsigned char)*at) || strchr("_-+=/.,:@%", *at));
    if (plain)
        return word;
    return bg_format(arena, "'%s'", bg_replace(arena, word, "'", "'\\''"));
}

const char *bg_slug(bg_arena *arena, const char *string, size_t limit)
{
    char *slug = bg_alloc(arena, limit + 1, 1);
    size_t size = 0;
    for (const char *at = string; *at && size < limit; at++) {
        if (isalnum((unsigned char)*at))
            slug[size++] = (char)tolower((unsigned char)*at);
        else if (size && slug[size - 1] != '-')
            slug[size++] = '-';
    }
    if (size && slug[size - 1] == '-')
        slug[size - 1] = '\0';
    return slug;
}

const char *bg_short_commit(bg_arena *arena, const char *commit)
{
    return bg_format(arena, "%.10s", commit);
}

const char *bg_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

bool bg_is_digits(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

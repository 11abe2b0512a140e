#include "runner/row_ends.h"

#include <ctype.h>
#include <string.h>

#include "core/util/clock.h"

void bg_row_ends_open(bg_row_ends *out, bg_arena *arena, const char *pattern)
{
    *out = (bg_row_ends){0};
    if (pattern && regcomp(&out->pattern, pattern, REG_EXTENDED | REG_NOSUB) == 0)
        out->arena = arena;
}

void bg_row_ends_read(bg_row_ends *ends, bool stream, const char *bytes, size_t size)
{
    enum { HALF = sizeof ends->since_end->text / 2 };
    char *text = ends->since_end[stream].text;
    size_t *used = &ends->since_end[stream].size, *line = &ends->since_end[stream].line;
    for (const char *at = bytes; ends->arena && at < bytes + size; at++) {
        bool ends_line = *at == '\n' || *at == '\r';
        text[*used] = '\0';
        if (ends_line && *used > *line && regexec(&ends->pattern, text + *line, 0, NULL, 0) == 0) {
            BG_PUSH(ends->arena, &ends->seen,
                    (bg_row_end_seen){bg_copy(ends->arena, text), bg_now()});
            *used = *line = 0;
            continue;
        }
        text[(*used)++] = *at;
        *line = ends_line ? *used : *line;
        if (*used == 2 * (size_t)HALF) {
            memmove(text, text + HALF, HALF);
            *used = HALF;
            *line = *line > HALF ? *line - HALF : 0;
        }
    }
}

void bg_row_ends_close(bg_row_ends *ends)
{
    if (ends->arena)
        regfree(&ends->pattern);
    ends->arena = NULL;
}

static bool continues_name(char character)
{
    return character && (isalnum((unsigned char)character) || strchr("_/-[", character));
}

static bool mentions(const char *text, const char *name)
{
    for (const char *at = text; (at = strstr(at, name)); at++)
        if ((at == text || !continues_name(at[-1])) && !continues_name(at[strlen(name)]))
            return true;
    return false;
}

/* Some harnesses report their rows in another order than they ran them. */
static bool find_by_name(bg_row_span *spans, bg_arena *arena, const bg_run *reported,
                         bg_row_ends_seen seen)
{
    bool *taken = BG_NEW(arena, bool, seen.count);
    size_t first_free = 0;
    BG_EACH(const bg_measurement, result, reported->measurements) {
        const char *name = bg_given_name(arena, reported, result->name);
        for (const char *inner; (inner = strstr(name, " > "));)
            name = inner + strlen(" > ");
        size_t at = first_free;
        while (at < seen.count && (taken[at] || !mentions(seen.items[at].text, name)))
            at++;
        if (at == seen.count)
            return false;
        taken[at] = true;
        *spans++ = (bg_row_span){at, at + 1};
        while (first_free < seen.count && taken[first_free])
            first_free++;
    }
    return true;
}

const bg_row_span *bg_row_spans(bg_arena *arena, const bg_run *reported, bg_row_ends_seen seen)
{
    size_t rows = reported->measurements.count;
    bg_row_span *spans = BG_NEW(arena, bg_row_span, rows);
    if (!rows || !seen.count)
        return NULL;
    if (!reported->announces_rows && find_by_name(spans, arena, reported, seen))
        return spans;
    /* A row that is repeated ends several times in succession. */
    size_t each = seen.count / rows;
    for (size_t row = 0; row < rows; row++)
        spans[row] =
            (bg_row_span){row * each + (reported->announces_rows && each > 1), (row + 1) * each};
    return seen.count % rows ? NULL : spans;
}

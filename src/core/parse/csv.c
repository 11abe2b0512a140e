#include "core/parse/csv.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/parse/lines.h"

/* Takes the quotes out of the cell that starts with one. Returns what follows it, or NULL. */
static char *unquote(char *cell)
{
    char *kept = cell, *at = cell + 1;
    for (; *at && (*at != '"' || at[1] == '"'); at++) {
        at += *at == '"';
        *kept++ = *at;
    }
    bool closed = *at == '"';
    *kept = '\0';
    return closed ? at + 1 : NULL;
}

bool bg_split_cells(bg_strings *cells, bg_arena *arena, char *line, char separator)
{
    *cells = (bg_strings){0};
    for (bool more = true; more;) {
        char *cell = line + strspn(line, " ");
        char *rest = *cell == '"' ? unquote(cell) : cell;
        if (!rest)
            return false;
        char *end = strchrnul(rest, separator);
        more = *end != '\0';
        *end = '\0';
        BG_PUSH(arena, cells, bg_trim(cell));
        line = end + 1;
    }
    return true;
}

/* Skips a space or an apostrophe between groups of digits. Returns NULL if there is none. */
static const char *after_group_separator(const char *at)
{
    static const char *const separators[] = {" ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; i < BG_COUNT(separators); i++)
        if (bg_after(at, separators[i]))
            return bg_after(at, separators[i]);
    return NULL;
}

static bool is_group(const char *digits)
{
    size_t count = strspn(digits, "0123456789");
    return count == 3 || (count == 2 && digits[2] == ','); /* India writes 12,34,567. */
}

static const char *decimal_mark(const char *cell, bool whole)
{
    const char *point = strrchr(cell, '.'), *comma = strrchr(cell, ',');
    if (point && comma)
        return point > comma ? point : comma;
    const char *mark = point ? point : comma;
    if (!mark || strchr(cell, *mark) != mark)
        return NULL;
    return whole && is_group(mark + 1) && !strpbrk(mark, "eE") ? NULL : mark;
}

double bg_cell_number(const char *cell, bool whole)
{
    char plain[64], *out = plain;
    if (strlen(cell) >= sizeof plain)
        return NAN;
    const char *mark = decimal_mark(cell, whole);
    for (const char *at = cell; *at;) {
        const char *group = *at == '.' || *at == ',' ? at + 1 : after_group_separator(at);
        if (at == mark) {
            *out++ = '.';
            at++;
        } else if (!group) {
            *out++ = *at++;
        } else if (at > cell && isdigit((unsigned char)at[-1]) && is_group(group)) {
            at = group;
        } else {
            return NAN;
        }
    }
    *out = '\0';
    return bg_parse_decimal(plain);
}

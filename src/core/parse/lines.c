#include "core/parse/lines.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/unicode.h"

enum { ESCAPE = 0x1B, BYTE_ORDER_MARK = 0xFEFF };

/* Skips the time stamp that GitHub puts before each line of a downloaded log, if there is one. */
static const char *skip_time_stamp(const char *line)
{
    const char *at = line;
    for (const char *shape = "0000-00-00T00:00:00.0000000Z "; *shape; shape++, at++)
        if (*shape == '0' ? !isdigit((unsigned char)*at) : *at != *shape)
            return line;
    return at;
}

static const char *skip_colour(const char *at)
{
    at += 2;
    at += strspn(at, "0123456789;:?");
    return isalpha((unsigned char)*at) ? at + 1 : at;
}

int bg_clean_text(bg_bytes *text, const char **warning, bg_arena *arena, bg_error *err)
{
    *warning = NULL;
    if (bg_decode_text(text, arena, err) < 0)
        return -1;
    bg_text clean = {.arena = arena};
    const char *at = skip_time_stamp(text->data);
    bool stamped = at != text->data;
    for (size_t line = 1; *at;) {
        if (at[0] == ESCAPE && at[1] == '[') {
            at = skip_colour(at);
            continue;
        }
        const char *start = at;
        uint32_t character = bg_utf8_next(&at);
        if (character == BG_REPLACEMENT_CHARACTER && at == start + 1 && !*warning)
            *warning = bg_format(arena,
                                 "line %zu is not valid UTF-8, so a result there may be misnamed "
                                 "or missed; convert the text, as with `iconv -f latin1 -t utf-8`",
                                 line);
        if (character != BYTE_ORDER_MARK) /* Logs that were joined have a mark at each joint. */
            bg_text_add_character(&clean, character);
        line += character == '\n';
        if (stamped && character == '\n')
            at = skip_time_stamp(at);
    }
    *text = bg_text_bytes(&clean);
    return 0;
}

char *bg_next_line(char **rest)
{
    char *line = strsep(rest, "\n");
    if (!line || (!*line && !*rest))
        return NULL;
    for (char *end = strchr(line, '\0'); end > line && isblank((unsigned char)end[-1]);)
        *--end = '\0';
    return line;
}

const char *bg_skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

char *bg_next_word(char **cursor)
{
    char *word = *cursor + strspn(*cursor, " \t"), *end = word + strcspn(word, " \t");
    *cursor = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

char *bg_last_word(char *line)
{
    char *word = strchr(line, '\0');
    while (word > line && isblank((unsigned char)word[-1]))
        *--word = '\0';
    while (word > line && !isblank((unsigned char)word[-1]))
        word--;
    if (word == line)
        return strchr(line, '\0');
    word[-1] = '\0';
    return word;
}

bg_strings bg_cells(bg_arena *arena, const char *line, const char *separator)
{
    bg_strings cells = {0};
    for (const char *end = line; end; line = end ? end + strlen(separator) : NULL) {
        end = strstr(line, separator);
        size_t size = end ? (size_t)(end - line) : strlen(line);
        BG_PUSH(arena, &cells, bg_trim(bg_copy_bytes(arena, line, size)));
    }
    return cells;
}

double bg_parse_decimal(const char *word)
{
    char *end;
    double number = strtod(word, &end);
    bool decimal = end > word && !*end && !word[strspn(word, "0123456789.eE+-")];
    return decimal && isfinite(number) ? number : NAN;
}

char *bg_remove_all(char *string, const char *characters)
{
    char *kept = string;
    for (const char *at = string; *at; at++)
        if (!strchr(characters, *at))
            *kept++ = *at;
    *kept = '\0';
    return string;
}

/* libyaml says what it expected. This adds what the writer probably has to change. */
#include <string.h>
#include <yaml.h>

#include "project/suite/document.h"

static bg_position position_of(bg_bytes text, size_t offset)
{
    bg_position at = {1, 1};
    for (size_t i = 0; i < offset && i < text.size; i++) {
        if (text.data[i] == '\n')
            at = (bg_position){at.line + 1, 1};
        else if (((unsigned char)text.data[i] & 0xC0) != 0x80)
            at.column++;
    }
    return at;
}

/* Lines count from 0, as in libyaml's marks. */
static bool line_has(bg_bytes text, size_t line, const char *part)
{
    const char *start = text.data;
    for (; line && *start; start++)
        line -= *start == '\n';
    return memmem(start, strcspn(start, "\n"), part, strlen(part)) != NULL;
}

/* Returns the offset of a merge conflict's first marker, or else the text's size. */
static size_t find_conflict(bg_bytes text)
{
    for (size_t i = 0; i < text.size; i++)
        if ((i == 0 || text.data[i - 1] == '\n') && bg_after(text.data + i, "<<<<<<<"))
            return i;
    return text.size;
}

static const char *remedy(const yaml_parser_t *parser, bg_bytes text)
{
    const char *problem = parser->problem, *context = parser->context ? parser->context : "";
    size_t line = parser->problem_mark.line;
    if (strstr(problem, "tab character") ||
        (strstr(problem, "cannot start") && line_has(text, line, "\t")))
        return "indent with spaces, not tabs";
    if (line_has(text, line, "\u00a0") || (line && line_has(text, line - 1, "\u00a0")))
        return "replace the no-break spaces here or on the line above with plain ones";
    if (line_has(text, line, "```"))
        return "remove the Markdown fence";
    if (strstr(context, "flow") && line_has(text, line, "${"))
        return "inside [ ] or { }, put \"${...}\" in quotes";
    if (strstr(context, "flow"))
        return "close the bracket, and quote any text that holds , [ ] { or }";
    if (strstr(problem, "escape") || strstr(problem, "hexdecimal"))
        return "use single quotes around text with backslashes";
    if (strstr(context, "quoted scalar"))
        return "close the quote";
    if (strstr(problem, "mapping values"))
        return "check the indentation, and quote any text that holds ': '";
    if (strstr(context, "simple key"))
        return "write `key: value`, with a space after the colon";
    if (strstr(context, "block") && (line_has(text, line, "\"") || line_has(text, line, "'")))
        return "check the indentation; text that starts with a quote must be quoted as a whole";
    if (strstr(context, "block"))
        return "line this up with the keys or items beside it";
    return "check the indentation, and quote text that starts with punctuation";
}

void bg_explain_syntax(bg_position *at, bg_error *err, const yaml_parser_t *parser, bg_bytes text)
{
    size_t conflict = find_conflict(text);
    if (!parser->problem) {
        bg_error_set(err, "out of memory");
    } else if (conflict < text.size) {
        *at = position_of(text, conflict);
        bg_error_set(err, "this is a merge conflict marker; resolve the conflict");
    } else if (parser->error == YAML_READER_ERROR) {
        *at = position_of(text, parser->problem_offset);
        bg_error_set(err, "%s; save the file as plain UTF-8 text", parser->problem);
    } else {
        /* Something left open is noticed late; where it was opened is the place to look. */
        bool unclosed = strstr(parser->problem, "end of stream") ||
                        strstr(parser->problem, "expected ':'") ||
                        (strstr(parser->problem, "expected ','") &&
                         parser->problem_mark.line > parser->context_mark.line &&
                         !line_has(text, parser->problem_mark.line, "${"));
        yaml_mark_t mark = unclosed ? parser->context_mark : parser->problem_mark;
        *at = (bg_position){(unsigned)mark.line + 1, (unsigned)mark.column + 1};
        bg_error_set(err, "not valid YAML: %s; %s", parser->problem, remedy(parser, text));
    }
}

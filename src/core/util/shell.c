#include "core/util/shell.h"

#include <string.h>

#define BLANKS " \t"
#define OPERATORS "|&;<>()\n"

size_t bg_shell_step(const char *at, char *quote)
{
    if (*at == '\\' && *quote != '\'' && at[1])
        return 2;
    if (*quote ? *at == *quote : *at == '"' || *at == '\'')
        *quote = (char)(*quote ? 0 : *at);
    return 1;
}

/* Copies the word at `at` to *to, which is advanced, and returns the word's end. */
static const char *read_word(bg_shell_line *line, char **to, const char *at)
{
    char quote = 0;
    /* Blanks and operators end no word within $(...), ${...} or backticks. */
    size_t parentheses = 0, braces = 0;
    bool in_backticks = false;
    line->is_literal &= *at != '~';
    for (bool after_dollar = false; *at;) {
        bool is_nested = quote || parentheses || braces || in_backticks;
        if (!is_nested && strchr(BLANKS OPERATORS, *at) && !(after_dollar && *at == '('))
            break;
        char before = quote;
        size_t size = bg_shell_step(at, &quote);
        line->is_literal &= !strchr(!before ? "$`\\*?[{}!" : before == '"' ? "$`\\" : "", *at);
        if (!quote && *at == '`')
            in_backticks = !in_backticks;
        else if (!quote && *at == '(' && (parentheses || after_dollar))
            parentheses++;
        else if (!quote && *at == ')' && parentheses)
            parentheses--;
        else if (!quote && *at == '{' && after_dollar)
            braces++;
        else if (!quote && *at == '}' && braces)
            braces--;
        /* Within double quotes, a backslash stays unless it escapes one of these. */
        if (size == 2 && quote && !strchr("$`\"\\\n", at[1]))
            *(*to)++ = '\\';
        if (quote == before && !(size == 2 && at[1] == '\n'))
            *(*to)++ = at[size - 1];
        after_dollar = *at == '$';
        at += size;
    }
    line->is_literal &= !quote;
    *(*to)++ = '\0';
    return at;
}

static bool is_assignment(const char *word)
{
    size_t name = strcspn(word, "=/-$'\"\\" BLANKS OPERATORS);
    return name && word[name] == '=';
}

bg_shell_line bg_shell_split(bg_arena *arena, const char *text)
{
    bg_shell_line line = {.command = text, .is_simple = true, .is_literal = true};
    char *to = bg_alloc(arena, strlen(text) + 1, 1);
    for (const char *at = text; *(at += strspn(at, BLANKS));) {
        if (bg_after(at, "\\\n")) {
            line.is_literal = false;
            at += 2;
        } else if (*at == '#') {
            line.has_comment = true;
            at += strcspn(at, "\n");
        } else if (strchr(OPERATORS, *at)) {
            line.is_simple = false;
            at++;
        } else {
            bool assigns = line.assignments == line.words.count && is_assignment(at);
            BG_PUSH(arena, &line.words, to);
            at = read_word(&line, &to, at);
            line.assignments += assigns;
            line.command = assigns ? at : line.command;
        }
    }
    line.is_literal &= line.is_simple && !line.has_comment;
    return line;
}

static bool has_member(const char *set, const char *word, size_t size)
{
    for (const char *at = set; *at; at += strspn(at, " ")) {
        size_t member = strcspn(at, " ");
        if (member == size && memcmp(at, word, size) == 0)
            return true;
        at += member;
    }
    return false;
}

bool bg_is_among(const char *word, const char *set)
{
    return has_member(set, word, strlen(word));
}

const char *bg_flag_value(bg_strings words, const char *flags)
{
    for (size_t at = words.count; at--;) {
        const char *word = words.items[at];
        size_t size = strcspn(word, "=");
        if (has_member(flags, word, size))
            return word[size] ? word + size + 1 : at + 1 < words.count ? words.items[at + 1] : "";
    }
    return NULL;
}

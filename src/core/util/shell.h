/* Reading a line as a POSIX shell would, without running one, and finding flags among its words. */
#ifndef BG_CORE_UTIL_SHELL_H
#define BG_CORE_UTIL_SHELL_H

#include "core/util/text.h"

typedef struct {
    bg_strings words;    /* the words, without their quotes, but with nothing expanded */
    size_t assignments;  /* the number of leading words that set a variable */
    const char *command; /* the text that follows those assignments */
    bool is_simple;      /* It is one command, with no pipe, list or redirection. */
    bool is_literal;     /* It is simple, and has nothing for a shell to expand. */
    bool has_comment;
} bg_shell_line;

bg_shell_line bg_shell_split(bg_arena *arena, const char *text);
/*
 * Returns the size of the character or escape at `at`. *quote is the quotation mark that is open,
 * or 0, and is updated.
 */
size_t bg_shell_step(const char *at, char *quote);

/* Whether `word` is in a set, which is written with spaces: "-s --save-baseline". */
bool bg_is_among(const char *word, const char *set);
/*
 * Returns the value in the last `FLAG=VALUE` or `FLAG VALUE` whose flag is in the set `flags`. That
 * is "" if the flag is the last word, and NULL if there is no such flag.
 */
const char *bg_flag_value(bg_strings words, const char *flags);

#endif

#include "core/model/command.h"

#include <string.h>

#include "core/util/shell.h"

/* These are the shell's keywords, and the builtins of sh, dash and bash that are not programs. */
static const char SHELL_WORDS[] =
    ". : alias bg break builtin case cd chdir command continue coproc declare do done elif else "
    "esac eval exec exit export fc fg fi for function getopts hash if in jobs kill let local popd "
    "pushd pwd read readonly return select set shift shopt source then time times trap type "
    "typeset ulimit umask unalias unset until wait while";

static bool needs_shell(bg_shell_line line, const char *text)
{
    if (!line.is_literal || !line.words.count)
        return true;
    const char *program = line.words.items[0];
    /* The shell's echo and the program disagree about backslashes. */
    return !*program || strchr(program, '=') || bg_is_among(program, SHELL_WORDS) ||
           (bg_equal(program, "echo") && strchr(text, '\\'));
}

bg_command bg_command_from_string(bg_arena *arena, const char *text)
{
    const char *trimmed = bg_trim(bg_copy(arena, text));
    bg_shell_line line = bg_shell_split(arena, trimmed);
    if (!needs_shell(line, trimmed))
        return (bg_command){trimmed, line.words};
    bg_command command = {.text = trimmed};
    BG_PUSH(arena, &command.argv, "/bin/sh");
    BG_PUSH(arena, &command.argv, "-c");
    /* If the last space or newline is escaped, trimming it would change the command. */
    BG_PUSH(arena, &command.argv, bg_ends_with(trimmed, "\\") ? bg_copy(arena, text) : trimmed);
    return command;
}

/* Writes to standard output, standard error and the files that options name. */
#ifndef BG_CLI_CONSOLE_H
#define BG_CLI_CONSOLE_H

#include <stdio.h>

#include "cli/options.h"
#include "output/render/terminal.h"

enum { BG_EXIT_ERROR = 2 };

/* Replaces a file with the text; "-" is standard output. */
int bg_emit(const char *path, const bg_text *text, bg_error *err);
/* Writes the text to each FILE that an option was given. */
int bg_emit_all(const bg_arguments *arguments, bg_option option, const bg_text *text,
                bg_error *err);
/* Fails where a report would replace another report, or an operand. */
int bg_check_clashes(const bg_arguments *arguments, bg_error *err);
/* Checks, before any long work, that the files that the options name can be written. */
int bg_check_outputs(const bg_arguments *arguments, bg_error *err);

/* Returns the stream for tables and messages: stdout, or stderr if a report goes to stdout. */
FILE *bg_text_stream(const bg_arguments *arguments);
bg_style bg_style_for(const bg_arguments *arguments);

/* Prints a line on that stream, with control characters escaped. */
void bg_print_line(const bg_arguments *arguments, const char *line);
/* Prints "benchgate: LEVEL: MESSAGE" on standard error, also escaped. It may span lines. */
void bg_print_diagnostic(bg_arena *arena, const char *level, const char *message);

#endif

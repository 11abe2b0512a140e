/* Says what is being done: on a terminal in one line that is redrawn, and in a log now and then. */
#ifndef BG_CLI_PROGRESS_H
#define BG_CLI_PROGRESS_H

#include <stdint.h>

#include "core/util/text.h"

typedef struct {
    bg_arena *arena;
    bool on_terminal, has_estimated;
    int64_t began, shown_at; /* `shown_at` is 0 while a terminal shows nothing. */
    char doing[256];
} bg_progress_line;

bg_progress_line bg_progress_begin(bg_arena *arena);
/* This serves as the `on_progress` of bg_settings, with a bg_progress_line as its context. */
void bg_progress_show(void *line, const char *doing, double time_left);
void bg_progress_clear(bg_progress_line *line);

#endif

#include "cli/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/util/clock.h"
#include "core/util/unicode.h"
#include "core/util/units.h"

/* Drawing takes CPU from the measurement, so it is rationed. */
static const double REDRAW_INTERVAL = 250 * BG_MILLISECOND;
/* A log keeps every line, so it gets only enough of them to show that the job is alive. */
static const double LOG_INTERVAL = 30 * BG_SECOND;
/* A log gets the first estimate at once, unless the end is nearer than this. */
static const double WORTH_ANNOUNCING = 15 * BG_SECOND;

bg_progress_line bg_progress_begin(bg_arena *arena)
{
    bool on_terminal = isatty(STDERR_FILENO) && !bg_equal(getenv("TERM"), "dumb");
    int64_t now = bg_now();
    return (bg_progress_line){arena, on_terminal, .began = now, .shown_at = on_terminal ? 0 : now};
}

static const char *roughly(bg_arena *arena, double time)
{
    double seconds = time / BG_SECOND;
    return seconds < 100 ? bg_format(arena, "%.0f s", seconds)
                         : bg_format(arena, "%.0f min", seconds / 60);
}

static void redraw(const char *text)
{
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    const char *end = text;
    for (int room = (window.ws_col ? window.ws_col : 80) - 2; *end && room > 0;)
        /* Only characters from U+1100 on can be wide. Assuming so keeps the line from wrapping. */
        room -= bg_utf8_next(&end) < 0x1100 ? 1 : 2;
    fprintf(stderr, "\r\033[K%.*s", (int)(end - text), text);
}

void bg_progress_show(void *line, const char *doing, double time_left)
{
    bg_progress_line *self = line;
    bool is_new_step = doing && strlen(doing) != strlen(self->doing);
    if (doing)
        snprintf(self->doing, sizeof self->doing, "%s", doing);
    bool is_first_estimate = !self->has_estimated && time_left > WORTH_ANNOUNCING;
    self->has_estimated |= is_first_estimate;
    if (self->on_terminal ? !is_new_step && bg_since(self->shown_at) < REDRAW_INTERVAL
                          : !is_first_estimate && bg_since(self->shown_at) < LOG_INTERVAL)
        return;
    self->shown_at = bg_now();

    bg_arena *scratch = bg_arena_child(self->arena);
    double spent = bg_since(self->began);
    const char *text =
        bg_format(scratch, "%s%s%s: %s", roughly(scratch, spent), time_left > 0 ? " of about " : "",
                  time_left > 0 ? roughly(scratch, spent + time_left) : "",
                  bg_printable(scratch, self->doing));
    if (self->on_terminal)
        redraw(text);
    else
        fprintf(stderr, "benchgate: %s\n", text);
    bg_arena_free(scratch);
}

void bg_progress_clear(bg_progress_line *line)
{
    if (!line->on_terminal || !line->shown_at)
        return;
    fputs("\r\033[K", stderr);
    line->shown_at = 0;
}

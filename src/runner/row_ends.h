/* Counts a harness's finished rows, by the lines that it prints as it goes. */
#ifndef BG_RUNNER_ROW_ENDS_H
#define BG_RUNNER_ROW_ENDS_H

#include <regex.h>
#include <stdbool.h>

#include "core/model/run.h"

typedef struct {
    const char *text; /* the closing line and some before it, which may name the row */
    int64_t time;     /* when the line was read, by bg_now() */
} bg_row_end_seen;
typedef BG_LIST(bg_row_end_seen) bg_row_ends_seen;

/* A zeroed counter counts nothing. */
typedef struct {
    bg_arena *arena;
    regex_t pattern;
    struct {
        char text[1024];   /* the stream's text since its last row ended, or the tail of that */
        size_t size, line; /* the text's size, and where its unfinished line starts */
    } since_end[2];        /* a buffer for each of the two output streams */
    bg_row_ends_seen seen;
} bg_row_ends;

/* `pattern` is an extended regular expression, or NULL. */
void bg_row_ends_open(bg_row_ends *out, bg_arena *arena, const char *pattern);
void bg_row_ends_read(bg_row_ends *ends, bool stream, const char *bytes, size_t size);
/* Frees the pattern, and leaves `seen` as it is. */
void bg_row_ends_close(bg_row_ends *ends);

/* A span is the ends that belong to one row, from `first` to before `end`. */
typedef struct {
    size_t first, end;
} bg_row_span;

/* Returns the span of each of a harness's results, or NULL where that cannot be told. */
const bg_row_span *bg_row_spans(bg_arena *arena, const bg_run *reported, bg_row_ends_seen seen);

#endif

/* What a command prints, kept within bounds. */
#ifndef BG_RUNNER_OUTPUT_H
#define BG_RUNNER_OUTPUT_H

#include <stdint.h>

#include "core/util/text.h"
#include "runner/row_ends.h"

typedef struct {
    char tail[4096]; /* the latest bytes of either stream */
    size_t tail_size;
    bool tail_is_cut; /* Earlier bytes have been dropped. */
    bg_text captured;
    bool overflowed; /* More was printed than a result file may hold. */
    uint64_t excess; /* a hash of the bytes beyond that limit, if `digests` is set */
    bool digests;
    bg_row_ends row_ends;
} bg_output;

/* Reads one chunk from a non-blocking pipe. Returns false once the pipe is empty. */
bool bg_output_drain(bg_output *output, int fd, bool capture);
/* Returns the last lines with secrets masked, or NULL where nothing was printed. */
const char *bg_output_tail(const bg_output *output, bg_arena *arena);

/* The end of what a server prints, which a thread of its own keeps reading. */
typedef struct bg_log bg_log;

/* The server is to write to *input, which the caller closes. */
int bg_log_open(bg_log **out, int *input, bg_arena *arena, bg_error *err);
const char *bg_log_tail(bg_log *log, bg_arena *arena);
/* `log` may be NULL. */
void bg_log_close(bg_log *log);

#endif

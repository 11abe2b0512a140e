/* Counts the heap use of a command and its children, by preloading the counter of guest/heap. */
#ifndef BG_GUEST_HEAP_PROBE_H
#define BG_GUEST_HEAP_PROBE_H

#include "core/util/text.h"

typedef struct bg_heap_probe bg_heap_probe;

typedef struct {
    double peak_heap, allocations, deallocations, allocated_bytes, deallocated_bytes;
    double leaked_bytes; /* bytes that were not freed by the exit */
} bg_heap_counts;

/* One probe counts one run of one command. */
int bg_heap_probe_open(bg_heap_probe **out, bg_arena *arena, bg_error *err);
void bg_heap_probe_close(bg_heap_probe *probe);

/* Returns the command's NAME=VALUE settings. `preload` is its usual LD_PRELOAD, or NULL. */
bg_strings bg_heap_probe_environment(bg_heap_probe *probe, const char *preload);
/*
 * Reads the counts once the command has ended in any way. Fails where any part went uncounted, with
 * the cause as a clause: "the program is statically linked". `program` is the file that was run.
 */
int bg_heap_probe_read(bg_heap_counts *out, bg_heap_probe *probe, const char *program,
                       bg_error *err);

#endif

/* Watches this process's heap. Watches may overlap, and nothing here allocates. */
#ifndef BG_LIBRARY_MEMORY_WATCH_H
#define BG_LIBRARY_MEMORY_WATCH_H

#include "guest/heap/counter.h"

/* Changes since a watch was opened. */
typedef struct {
    int64_t allocations, deallocations, allocated_bytes, deallocated_bytes;
    int64_t live, peak;
} bg_heap_change;

/* A zeroed watch is closed. An open one must not move. */
typedef struct bg_heap_watch {
    const char *uncounted; /* why malloc goes unseen though it was asked for, or NULL */
    bg_tally *tally;
    bg_heap_change origin;
    int64_t peak;
    bool redirects;
    struct bg_heap_watch *next;
} bg_heap_watch;

/* Without `with_malloc`, the watch sees only what the program's own allocators record. */
void bg_heap_watch_open(bg_heap_watch *watch, bool with_malloc);
void bg_heap_watch_close(bg_heap_watch *watch);
/* Takes in the libraries loaded since the watch was opened. */
void bg_heap_watch_refresh(const bg_heap_watch *watch);
bg_heap_change bg_heap_watch_read(bg_heap_watch *watch);

/* Returns the bytes in use: those that malloc reports, plus those that were recorded. */
int64_t bg_heap_in_use(void);
/* Whether the program could be counted, and is not running with the counter preloaded. */
bool bg_heap_lacks_counter(void);

#endif

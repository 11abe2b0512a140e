/*
 * The malloc family, counted. The preloaded library exports these functions under their usual
 * names, and the C library redirects a running program's calls to them.
 */
#ifndef BG_GUEST_HEAP_COUNTER_H
#define BG_GUEST_HEAP_COUNTER_H

#include <stdbool.h>

#include "guest/heap/tally.h"

/* Why a process cannot be counted. */
typedef enum {
    BG_COUNTABLE,
    BG_OBSTACLE_STATIC,
    BG_OBSTACLE_SANITIZER,
    BG_OBSTACLE_ALLOCATOR,
    BG_OBSTACLE_GO,
    BG_OBSTACLE_LIBC,
} bg_obstacle;

/*
 * Finds the allocator to forward to. Call this first. With any allocator but libc's, calls are
 * passed on untouched and uncounted.
 */
bg_obstacle bg_counter_prepare(void);
/* Counts into `tally` from now on. */
void bg_counter_use(bg_tally *tally);
/* Makes every existing block an old one: freeing it lowers `live`, and adds to no total. */
void bg_counter_age_blocks(void);

typedef struct {
    bool (*allocated)(void *block, size_t size); /* It returns whether to report the free too. */
    void (*freed)(uintptr_t block);
} bg_block_reporter;

void bg_counter_report_to(bg_block_reporter reporter);

void *bg_counted_malloc(size_t size);
void *bg_counted_calloc(size_t count, size_t size);
void *bg_counted_realloc(void *block, size_t size);
void bg_counted_free(void *block);
int bg_counted_posix_memalign(void **out, size_t alignment, size_t size);
void *bg_counted_aligned_alloc(size_t alignment, size_t size);
void *bg_counted_memalign(size_t alignment, size_t size);
void *bg_counted_valloc(size_t size);
void *bg_counted_pvalloc(size_t size);
size_t bg_counted_malloc_usable_size(void *block);

#endif

/* Unpacks the preloadable counter of guest/heap, which the gate and the library embed. */
#ifndef BG_GUEST_HEAP_PRELOAD_H
#define BG_GUEST_HEAP_PRELOAD_H

#include "core/util/error.h"
#include "guest/heap/counter.h"

/* Opens the counter as a file that can be preloaded. The caller closes *fd. */
int bg_heap_counter_open(int *fd, bg_error *err);
/* Describes an obstacle as a predicate of the program, such as "is statically linked". */
const char *bg_obstacle_text(bg_obstacle obstacle);

/* The counter's file has this name in a process's mappings. */
#define BG_HEAP_COUNTER_NAME "benchgate-heap-counter"

#endif

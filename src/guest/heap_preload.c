#include "guest/heap_preload.h"

#include "os/embed.h"
#include "os/files.h"

#ifdef __GLIBC__
BG_EMBED(heap_counter, BG_BUILD "/obj/heap-counter.so")
#endif

int bg_heap_counter_open(int *fd, bg_error *err)
{
#ifdef __GLIBC__
    return bg_open_embedded(fd, BG_HEAP_COUNTER_NAME, heap_counter(), err);
#else
    *fd = -1;
    return bg_fail(err, "this benchgate is built with a C library other than glibc");
#endif
}

const char *bg_obstacle_text(bg_obstacle obstacle)
{
    switch (obstacle) {
    case BG_OBSTACLE_STATIC:
        return "is statically linked";
    case BG_OBSTACLE_SANITIZER:
        return "is built with a sanitizer, which replaces malloc";
    case BG_OBSTACLE_GO:
        return "has Go's allocator, which does not use malloc";
    case BG_OBSTACLE_LIBC:
        return "uses a C library other than glibc";
    default:
        return "uses another allocator than libc's malloc";
    }
}

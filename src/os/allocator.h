/* Tunes the C library's allocator. */
#ifndef BG_OS_ALLOCATOR_H
#define BG_OS_ALLOCATOR_H

#include <malloc.h>

/* Stops glibc from giving freed memory back to the kernel, only to ask for it again. */
static inline void bg_keep_freed_memory(void)
{
#ifdef M_TOP_PAD
    mallopt(M_TOP_PAD, 16 << 20);
#endif
}

#endif

/*
 * The allocator that a preloaded program sees. C++'s new and libc's own strdup(), reallocarray()
 * and the like all come through here. Before glibc 2.34 dlsym() allocates, and copes with a
 * refusal.
 */
#include <errno.h>

#include "guest/heap/process.h"

#define INTERPOSE(type, name, parameters, arguments, refusal)                \
    BG_EXPORT type name parameters;                                          \
    type name parameters                                                     \
    {                                                                        \
        return bg_process_ready() ? bg_counted_##name arguments : (refusal); \
    }

INTERPOSE(void *, malloc, (size_t size), (size), NULL)
INTERPOSE(void *, calloc, (size_t count, size_t size), (count, size), NULL)
INTERPOSE(void *, realloc, (void *block, size_t size), (block, size), NULL)
INTERPOSE(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size), NULL)
INTERPOSE(void *, memalign, (size_t alignment, size_t size), (alignment, size), NULL)
INTERPOSE(void *, valloc, (size_t size), (size), NULL)
INTERPOSE(void *, pvalloc, (size_t size), (size), NULL)
INTERPOSE(size_t, malloc_usable_size, (void *block), (block), 0)
INTERPOSE(int, posix_memalign, (void **out, size_t alignment, size_t size), (out, alignment, size),
          ENOMEM)

BG_EXPORT void free(void *block);
void free(void *block)
{
    if (bg_process_ready())
        bg_counted_free(block);
}

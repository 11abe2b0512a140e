/*
 * free() is not told a block's size, so each block carries it in a tag. The tag lies at the end:
 * addresses and alignment stay libc's, and a block that bypasses the counter on its way in or out
 * does no harm, where a header would crash the program.
 */
#include "guest/heap/counter.h"

#include <dlfcn.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <gnu/libc-version.h>
#endif

/* These symbols are defined only where a sanitizer or Go's runtime is linked in. */
extern const char __sanitizer_get_allocated_size[] __attribute__((weak, visibility("default")));
extern const char _cgo_topofstack[] __attribute__((weak, visibility("default")));

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void (*free)(void *);
    int (*posix_memalign)(void **, size_t, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    void *(*memalign)(size_t, size_t);
    size_t (*malloc_usable_size)(void *);
} next;

static bg_tally *current;
static bool tagging;
static _Atomic uint16_t generation;
static bg_block_reporter reports;

/* A tag is a generation and a size, masked by the address so that no other data passes for one. */
typedef uint64_t __attribute__((aligned(1), may_alias)) tag;
enum { SIZE_BITS = 48 };
/* This flag lies among the size's bits, above any real size. */
static const uint64_t REPORTED = UINT64_C(1) << (SIZE_BITS - 2);

typedef struct {
    tag *place; /* NULL where the block has no tag */
    size_t size;
    bool old;
    uintptr_t reported; /* the block's address if its allocation was reported, or 0 */
} block_facts;

static uint64_t mask_for(const void *block)
{
    return (uintptr_t)block * 0x9E3779B97F4A7C15u | 1ull << (SIZE_BITS - 1);
}

static tag *tag_of(void *block, size_t room)
{
    return (tag *)((char *)block + room - sizeof(tag));
}

static block_facts examine(void *block)
{
    size_t room = next.malloc_usable_size(block);
    if (room >= sizeof(tag)) {
        uint64_t word = *tag_of(block, room) ^ mask_for(block);
        size_t size = (size_t)(word & ((1ull << SIZE_BITS) - 1) & ~REPORTED);
        if (size <= room - sizeof(tag))
            return (block_facts){tag_of(block, room), size, word >> SIZE_BITS != generation,
                                 word & REPORTED ? (uintptr_t)block : 0};
    }
    return (block_facts){.size = room, .old = true};
}

/* The sum saturates, so that an impossible size still fails in the allocator's own way. */
static size_t padded(size_t size)
{
    size_t padding = tagging ? sizeof(tag) : 0;
    return size > SIZE_MAX - padding ? SIZE_MAX : size + padding;
}

static void *count_allocation(void *block, size_t size)
{
    if (block && tagging) {
        uint64_t word = (uint64_t)generation << SIZE_BITS | size;
        word |= reports.allocated && reports.allocated(block, size) ? REPORTED : 0;
        *tag_of(block, next.malloc_usable_size(block)) = word ^ mask_for(block);
        bg_tally_allocation(current, size);
    }
    return block;
}

static void count_deallocation(block_facts facts)
{
    if (facts.reported && reports.freed)
        reports.freed(facts.reported);
    if (facts.old)
        bg_tally_add(&current->live, -(int64_t)facts.size);
    else
        bg_tally_deallocation(current, facts.size);
}

void *bg_counted_malloc(size_t size)
{
    return count_allocation(next.malloc(padded(size)), size);
}

void *bg_counted_calloc(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return next.calloc(count, size);
    return count_allocation(next.calloc(1, padded(bytes)), bytes);
}

/* This counts one deallocation and one allocation, whether or not the block moves. */
void *bg_counted_realloc(void *block, size_t size)
{
    if (!tagging)
        return next.realloc(block, size);
    if (!block)
        return bg_counted_malloc(size);
    if (!size) {
        bg_counted_free(block);
        return NULL;
    }
    block_facts before = examine(block);
    void *moved = next.realloc(block, padded(size));
    if (moved)
        count_deallocation(before);
    return count_allocation(moved, size);
}

void bg_counted_free(void *block)
{
    if (block && tagging) {
        block_facts facts = examine(block);
        if (facts.place)
            *facts.place = 0;
        count_deallocation(facts);
    }
    next.free(block);
}

int bg_counted_posix_memalign(void **out, size_t alignment, size_t size)
{
    int failure = next.posix_memalign(out, alignment, padded(size));
    if (!failure)
        count_allocation(*out, size);
    return failure;
}

void *bg_counted_aligned_alloc(size_t alignment, size_t size)
{
    return count_allocation(next.aligned_alloc(alignment, padded(size)), size);
}

void *bg_counted_memalign(size_t alignment, size_t size)
{
    return count_allocation(next.memalign(alignment, padded(size)), size);
}

void *bg_counted_valloc(size_t size)
{
    return bg_counted_memalign((size_t)getpagesize(), size);
}

void *bg_counted_pvalloc(size_t size)
{
    size_t spare = (size_t)getpagesize() - 1;
    return bg_counted_valloc(size > SIZE_MAX - spare ? SIZE_MAX : (size + spare) & ~spare);
}

size_t bg_counted_malloc_usable_size(void *block)
{
    size_t room = next.malloc_usable_size(block);
    return block && tagging && !examine(block).old ? room - sizeof(tag) : room;
}

static bg_obstacle examine_allocator(const void *function)
{
#ifdef __GLIBC__
    Dl_info libc, found;
    bool is_libcs = dladdr(gnu_get_libc_version(), &libc) && dladdr(function, &found) &&
                    found.dli_fbase == libc.dli_fbase;
    return is_libcs ? BG_COUNTABLE : BG_OBSTACLE_ALLOCATOR;
#else
    (void)function;
    return BG_OBSTACLE_LIBC;
#endif
}

bg_obstacle bg_counter_prepare(void)
{
#define FIND(name) (next.name = (__typeof__(next.name))dlsym(RTLD_NEXT, #name))
    bool found = FIND(malloc) && FIND(calloc) && FIND(realloc) && FIND(free) &&
                 FIND(posix_memalign) && FIND(aligned_alloc) && FIND(memalign) &&
                 FIND(malloc_usable_size);
#undef FIND
    if (__sanitizer_get_allocated_size)
        return BG_OBSTACLE_SANITIZER;
    if (!found)
        return BG_OBSTACLE_STATIC;
    if (_cgo_topofstack)
        return BG_OBSTACLE_GO;
    bg_obstacle obstacle = examine_allocator((const void *)next.malloc);
    tagging = obstacle == BG_COUNTABLE;
    return obstacle;
}

void bg_counter_use(bg_tally *tally)
{
    current = tally;
}

void bg_counter_report_to(bg_block_reporter reporter)
{
    reports = reporter;
}

void bg_counter_age_blocks(void)
{
    generation++;
}

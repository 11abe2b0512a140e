#include "core/util/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif

/* An allocation over this size gets its own block. Under ASan all do, so that overruns show. */
#ifdef __SANITIZE_ADDRESS__
enum { LARGEST_SHARED = 0 };
#else
enum { LARGEST_SHARED = 2048 };
#endif
/* Most arenas are brief scratch, and would spend longer zeroing a full block than using it. */
enum { FIRST_BLOCK = 2048, SHARED_BLOCK = 16384 };

/* A ring is a node of a circular list. The memory that it stands for follows it. */
typedef struct ring {
    alignas(max_align_t) struct ring *previous;
    struct ring *next;
} ring;

struct bg_arena {
    ring siblings; /* This comes first, so that a node of the parent's `children` is the child. */
    ring children, blocks;
    char *spare;
    size_t spare_size;
    void (*exhausted)(void *context);
    void *context;
};

static void ring_start(ring *head)
{
    head->previous = head->next = head;
}

static void ring_relink(ring *node)
{
    node->previous->next = node->next->previous = node;
}

static void ring_insert(ring *head, ring *node)
{
    *node = (ring){.previous = head, .next = head->next};
    ring_relink(node);
}

static _Noreturn void give_up(void (*exhausted)(void *), void *context)
{
    exhausted(context);
    __builtin_trap();
}

bg_arena *bg_arena_new(void (*exhausted)(void *context), void *context)
{
    bg_arena *arena = malloc(sizeof *arena);
    if (!arena)
        give_up(exhausted, context);
    *arena = (bg_arena){.exhausted = exhausted, .context = context};
    ring_start(&arena->siblings);
    ring_start(&arena->children);
    ring_start(&arena->blocks);
    return arena;
}

bg_arena *bg_arena_child(bg_arena *parent)
{
    bg_arena *child = bg_arena_new(parent->exhausted, parent->context);
    ring_insert(&parent->children, &child->siblings);
    return child;
}

static void release(bg_arena *arena)
{
    for (ring *child = arena->children.next, *next; child != &arena->children; child = next) {
        next = child->next;
        release((bg_arena *)child);
    }
    for (ring *block = arena->blocks.next, *next; block != &arena->blocks; block = next) {
        next = block->next;
        free(block);
    }
    free(arena);
}

void bg_arena_free(bg_arena *arena)
{
    if (!arena)
        return;
    arena->siblings.previous->next = arena->siblings.next;
    arena->siblings.next->previous = arena->siblings.previous;
    release(arena);
}

static size_t bytes_for(bg_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        give_up(arena->exhausted, arena->context);
    return bytes ? bytes : 1;
}

static void *add_block(bg_arena *arena, size_t bytes)
{
    ring *block = calloc(1, sizeof *block + bytes);
    if (!block)
        give_up(arena->exhausted, arena->context);
    ring_insert(&arena->blocks, block);
    return block + 1;
}

void *bg_alloc(bg_arena *arena, size_t count, size_t size)
{
    size_t bytes = bytes_for(arena, count, size);
    if (bytes > LARGEST_SHARED)
        return add_block(arena, bytes);

    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (bytes > arena->spare_size) {
        size_t block = arena->spare ? SHARED_BLOCK : FIRST_BLOCK;
        arena->spare = add_block(arena, block);
        arena->spare_size = block;
    }
    arena->spare_size -= bytes;
    return arena->spare + arena->spare_size;
}

void *bg_grow(bg_arena *arena, void *items, size_t count, size_t *capacity, size_t needed,
              size_t size)
{
    if (needed <= *capacity)
        return items;
    size_t room = needed > 2 * *capacity ? needed : 2 * *capacity;
    void *moved;
    if (*capacity * size > LARGEST_SHARED) {
        ring *block = realloc((ring *)items - 1, sizeof *block + bytes_for(arena, room, size));
        if (!block)
            give_up(arena->exhausted, arena->context);
        ring_relink(block);
        moved = block + 1;
    } else {
        moved = bg_alloc(arena, room, size);
        if (count)
            memcpy(moved, items, count * size);
    }
    *capacity = room;
    return moved;
}

/*
 * Arenas own the project's data: what a function allocates in the arena it is given lives until
 * that arena is freed. Allocation never returns NULL. Whoever makes the root arena decides what
 * running out of memory means: the program exits, the library jumps back and returns an error.
 */
#ifndef BG_CORE_UTIL_ARENA_H
#define BG_CORE_UTIL_ARENA_H

#include <stddef.h>

typedef struct bg_arena bg_arena;

/* `exhausted` must not return. */
bg_arena *bg_arena_new(void (*exhausted)(void *context), void *context);
/* Makes a scratch arena. It may be freed early, and is otherwise freed with its parent. */
bg_arena *bg_arena_child(bg_arena *parent);
void bg_arena_free(bg_arena *arena);

/* Returns zeroed room for `count` objects of `size` bytes. */
void *bg_alloc(bg_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define BG_NEW(arena, type, count) ((type *)bg_alloc(arena, count, sizeof(type)))

/*
 * Gives a growable array room for at least `needed` items, and returns its address.
 * An array with a *capacity of 0 is borrowed, and is copied. Others must come from this arena.
 */
void *bg_grow(bg_arena *arena, void *items, size_t count, size_t *capacity, size_t needed,
              size_t size) __attribute__((returns_nonnull));

/* Declares a growable array, which is empty when zeroed. Pushing may move the items. */
#define BG_LIST(type)                                         \
    struct {                                                  \
        type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        size_t count, capacity;                               \
    }

/* Appends a value, which is evaluated after any move. `list` is evaluated several times. */
#define BG_PUSH(arena, list, ...)                                                       \
    do {                                                                                \
        (list)->items = bg_grow(arena, (list)->items, (list)->count, &(list)->capacity, \
                                (list)->count + 1, sizeof *(list)->items);              \
        (list)->items[(list)->count] = (__VA_ARGS__);                                   \
        (list)->count++;                                                                \
    } while (0)

/* Points `item` at each element in turn: BG_EACH(const bg_metric, metric, measurement->metrics) */
#define BG_EACH(type, item, list)                                            \
    for (type *item = (list).items; /* NOLINT(bugprone-macro-parentheses) */ \
         (list).count && (item) < (list).items + (list).count; (item)++)

#define BG_COUNT(array) (sizeof(array) / sizeof *(array))

typedef BG_LIST(const char *) bg_strings;
typedef BG_LIST(double) bg_numbers;

#endif

/*
 * The library may not end its host when memory runs out. Its arenas jump back instead, to the
 * innermost bg_catch_out_of_memory(), which never lies beyond a frame of the user's.
 */
#ifndef BG_LIBRARY_OUT_OF_MEMORY_H
#define BG_LIBRARY_OUT_OF_MEMORY_H

#include "core/util/arena.h"
#include "core/util/error.h"

/* Returns a root arena, or NULL. Use it and its children only within bg_catch_out_of_memory(). */
bg_arena *bg_library_arena_new(void);
/* Returns what `step` returns, or fails where memory ran out. */
int bg_catch_out_of_memory(int (*step)(void *context, bg_error *err), void *context, bg_error *err);

#endif

/* Compares the working tree's files with a tree in the cache, and copies them there. */
#ifndef BG_CHECK_CACHE_COPY_H
#define BG_CHECK_CACHE_COPY_H

#include "core/util/text.h"

/* Whether two paths have the same type and content, or are both absent. Follows no link. */
bool bg_same_content(bg_arena *arena, const char *one, const char *other);
/* Copies a file or a folder, if it exists, and keeps the times of modification. */
int bg_copy_with_times(bg_arena *arena, const char *source, const char *target, bg_error *err);
/* Removes `paths` from `tree`, but none that lies behind a link. */
int bg_remove_within(bg_arena *arena, bg_strings paths, const char *tree, bg_error *err);
/* Makes `paths` in `tree` what they are in `working_tree`, removing those that it lacks. */
int bg_copy_changes(bg_arena *arena, bg_strings paths, const char *working_tree, const char *tree,
                    bg_error *err);

#endif

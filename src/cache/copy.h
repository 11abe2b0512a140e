/* Comparing the working tree's files with a tree in the cache, and copying them there. */
#ifndef BG_CACHE_COPY_H
#define BG_CACHE_COPY_H

#include "util/text.h"

/* Whether two paths hold the same, or are both absent. Follows no link. */
bool bg_same_content(bg_arena *arena, const char *one, const char *other);
/* Removes `paths` from `tree`, but none that lies behind a link out of it. */
int bg_remove_within(bg_arena *arena, bg_strings paths, const char *tree, bg_error *err);
/* Makes `paths` in `tree` what they are in `working_tree`, removing those that it lacks. */
int bg_copy_changes(bg_arena *arena, bg_strings paths, const char *working_tree, const char *tree,
                    bg_error *err);

#endif

/* Whether two builds have made the same thing, though they ran in different folders. */
#ifndef BG_CHECK_CACHE_LIKENESS_H
#define BG_CHECK_CACHE_LIKENESS_H

#include "core/util/text.h"

/*
 * Compares the file at `path` in two trees. Links and texts may differ by the trees' own paths,
 * and programs by their debugging information and their build id.
 */
bool bg_are_same_product(bg_arena *arena, const char *path, const char *one_tree,
                         const char *other_tree);

#endif

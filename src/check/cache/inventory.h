/* An inventory lists what a tree in the cache held when its build finished. */
#ifndef BG_CHECK_CACHE_INVENTORY_H
#define BG_CHECK_CACHE_INVENTORY_H

#include "core/util/map.h"
#include "core/util/text.h"

#define BG_FOLDER_STAMP "-"

typedef struct {
    const char *path;  /* the path from the top of the tree */
    const char *stamp; /* size and time, or BG_FOLDER_STAMP; NULL for a removed copy */
    bool built;        /* The build made the file, which was not checked out or linked. */
} bg_inventory_entry;

/* A zeroed inventory is empty. */
typedef struct {
    BG_LIST(bg_inventory_entry) files;
    bg_map index;
} bg_inventory;

/* Lists the tree. If `earlier` is not NULL, the files that it lacks count as built. */
bg_inventory bg_take_inventory(bg_arena *arena, const char *tree, const bg_inventory *earlier);
const bg_inventory_entry *bg_inventory_find(const bg_inventory *inventory, const char *path);
/* Whether a path matches its entry, or is absent from both the inventory and the tree. */
bool bg_is_untouched(bg_arena *arena, const bg_inventory *inventory, const char *tree,
                     const char *path);
/* Gives a file the time that the inventory has for it. */
void bg_restore_time(bg_arena *arena, const bg_inventory_entry *file, const char *tree);
/* Removes what has been added to the tree. Returns false if a file has been changed or lost. */
bool bg_restore_tree(bg_arena *scratch, const bg_inventory *inventory, const char *tree);

bg_strings bg_inventory_lines(bg_arena *arena, const bg_inventory *inventory);
bg_inventory bg_inventory_from_lines(bg_arena *arena, bg_strings lines);

/* Whether a tool keeps this file for itself, and rewrites it even when it has nothing to do. */
bool bg_is_bookkeeping(const char *path);

#endif

/* What a tree in the cache held when its build had finished. */
#ifndef BG_CACHE_INVENTORY_H
#define BG_CACHE_INVENTORY_H

#include "util/map.h"
#include "util/text.h"

#define BG_FOLDER_STAMP "-"

typedef struct {
    const char *path;  /* from the tree */
    const char *stamp; /* of its size and time, or a folder's; NULL while it is taken out */
    bool built;        /* rather than checked out or linked */
} bg_stock;

/* Empty when zeroed. */
typedef struct {
    BG_LIST(bg_stock) files;
    bg_map index;
} bg_inventory;

/* What `earlier` lacks counts as built, unless that is NULL. */
bg_inventory bg_take_inventory(bg_arena *arena, const char *tree, const bg_inventory *earlier);
const bg_stock *bg_inventory_find(const bg_inventory *inventory, const char *path);
/* Whether a path is as the inventory has it. One that it lacks must not exist. */
bool bg_is_untouched(bg_arena *arena, const bg_inventory *inventory, const char *tree,
                     const char *path);
/* Gives a file the time that the inventory has for it. */
void bg_restore_time(bg_arena *arena, const bg_stock *file, const char *tree);
/* Removes what has been added to the tree. False where something has been changed or lost. */
bool bg_restore_tree(bg_arena *scratch, const bg_inventory *inventory, const char *tree);

bg_strings bg_inventory_lines(bg_arena *arena, const bg_inventory *inventory);
bg_inventory bg_inventory_from_lines(bg_arena *arena, bg_strings lines);

/* Whether a tool keeps this file for itself, and rewrites it even when it has nothing to do. */
bool bg_is_bookkeeping(const char *path);

#endif

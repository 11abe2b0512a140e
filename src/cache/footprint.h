/*
 * All the paths that a build or a benchmark depended on. A slot keeps them along with the state of
 * those outside its tree, and gives them back only while that state holds.
 */
#ifndef BG_CACHE_FOOTPRINT_H
#define BG_CACHE_FOOTPRINT_H

#include "cache/cache.h"
#include "os/uses.h"
#include "runner/host.h"

/* Empty when zeroed. */
typedef struct {
    bg_use_table table;
    const char *doubt; /* a clause on why it may have depended on more, or NULL */
    bg_strings rows;   /* for each of a benchmark's results, its name and its pipeline's or "" */
} bg_footprint;

void bg_footprint_add(bg_footprint *footprint, bg_arena *arena, bg_uses uses);

int bg_footprint_keep(const bg_footprint *footprint, const bg_slot *slot, const char *name,
                      const bg_host *host, bg_error *err);
/* False where the slot has none of that name, or something outside its tree has changed since. */
bool bg_footprint_recall(bg_footprint *out, bg_arena *arena, const bg_slot *slot, const char *name,
                         const bg_host *host);

#endif

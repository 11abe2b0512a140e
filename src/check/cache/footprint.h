/*
 * A footprint is all the paths that a build or a benchmark depended on. A slot stores it with the
 * state of the paths outside its tree, and returns it only while that state is unchanged.
 */
#ifndef BG_CHECK_CACHE_FOOTPRINT_H
#define BG_CHECK_CACHE_FOOTPRINT_H

#include "check/cache/cache.h"
#include "os/uses.h"
#include "runner/host.h"

/* A zeroed footprint is empty. */
typedef struct {
    bg_use_table table;
    const char *doubt; /* why the table may be incomplete, as a clause; NULL if it is whole */
    bg_strings rows;   /* pairs of a result's name and its pipeline's name, or "" */
} bg_footprint;

void bg_footprint_add(bg_footprint *footprint, bg_arena *arena, bg_uses uses);

int bg_footprint_keep(const bg_footprint *footprint, const bg_slot *slot, const char *name,
                      const bg_host *host, bg_error *err);
/* Returns false if the slot has no such footprint, or a path outside its tree has changed. */
bool bg_footprint_recall(bg_footprint *out, bg_arena *arena, const bg_slot *slot, const char *name,
                         const bg_host *host);

#endif

/*
 * Folders in which other commits are built. A build stays where it was made, since it may hold its
 * own absolute path. A slot is locked for as long as it is in use, because benchmarks write to
 * their tree; a second user of the same key gets a slot of its own, and so nobody ever waits.
 */
#ifndef BG_CACHE_CACHE_H
#define BG_CACHE_CACHE_H

#include <stdint.h>

#include "cache/inventory.h"

typedef struct {
    const char *folder; /* absolute */
    double limit;       /* bytes */
} bg_cache;

/* A NULL folder and a zero limit are the defaults. */
int bg_cache_open(bg_cache *out, bg_arena *arena, const char *folder, double limit, bg_error *err);

/* Not held when zeroed. */
typedef struct {
    const char *folder, *tree;
    bg_arena *arena; /* lasts while the slot is held */
    int lock;
    bool finished; /* then the rest is filled in. Clear it to have the build thrown away */
    double size;   /* bytes */
    bg_inventory inventory;
    /* What the builder wants to remember. Each is a key, a space and a value. */
    bg_strings manifest;
} bg_slot;

bool bg_cache_has(const bg_cache *cache, bg_arena *arena, uint64_t key);
int bg_cache_take(bg_slot *out, bg_arena *arena, const bg_cache *cache, uint64_t key,
                  bg_error *err);
/* Leaves the slot held and empty: `tree` does not exist. */
int bg_slot_clear(bg_slot *slot, bg_error *err);
/* Saves the inventory and the manifest, and marks the build as finished. */
int bg_slot_finish(bg_slot *slot, bg_error *err);
/* A finished build is kept for later checks. Any other is left for trimming to remove. */
void bg_slot_release(bg_slot *slot);

void bg_slot_remember(bg_slot *slot, const char *key, const char *value);
void bg_slot_forget(bg_slot *slot, const char *key);
bg_strings bg_slot_recall(const bg_slot *slot, const char *key);

/* Lists that lie beside the tree, and go when it is cleared. */
bool bg_slot_read(bg_strings *out, const bg_slot *slot, const char *name);
int bg_slot_write(const bg_slot *slot, const char *name, bg_strings strings, bg_error *err);

/*
 * What one command leaves for the next, in the cache at `folder`, or for NULL the default one. No
 * command relies on a memo, so one that cannot be written is lost in silence.
 */
bg_strings bg_memo_read(bg_arena *arena, const char *folder, const char *name);
void bg_memo_write(bg_arena *arena, const char *folder, const char *name, bg_strings strings);

/* Removes unfinished builds, and the least recently used ones beyond the limit. */
void bg_cache_trim(const bg_cache *cache, bg_arena *scratch);

#endif

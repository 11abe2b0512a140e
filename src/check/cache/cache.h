/*
 * The cache has a slot, or folder, for each build. A build stays where it was made, since it may
 * hold its own absolute path. A slot is locked while in use, because benchmarks write to their
 * tree. A second user of the same key gets another slot, so nobody ever waits.
 */
#ifndef BG_CHECK_CACHE_CACHE_H
#define BG_CHECK_CACHE_CACHE_H

#include <stdint.h>

#include "check/cache/inventory.h"

typedef struct {
    const char *folder; /* an absolute path */
    double limit;       /* bytes */
} bg_cache;

/* A NULL folder or a zero limit selects the default. */
int bg_cache_open(bg_cache *out, bg_arena *arena, const char *folder, double limit, bg_error *err);

/* A locked folder for one build. A zeroed slot is not held. */
typedef struct {
    const char *folder, *tree;
    bg_arena *arena; /* memory that lasts while the slot is held */
    int lock;
    bool finished; /* The fields below are valid. Clear this to have the build discarded. */
    double size;   /* bytes */
    bg_inventory inventory;
    /* Facts about the build. Each line is a key, a space and a value. */
    bg_strings manifest;
} bg_slot;

bool bg_cache_has(const bg_cache *cache, bg_arena *arena, uint64_t key);
int bg_cache_take(bg_slot *out, bg_arena *arena, const bg_cache *cache, uint64_t key,
                  bg_error *err);
/* Empties the slot, which stays held. Afterwards `tree` does not exist. */
int bg_slot_clear(bg_slot *slot, bg_error *err);
/* Saves the inventory and the manifest, and marks the build as finished. */
int bg_slot_finish(bg_slot *slot, bg_error *err);
/* A finished build is kept for later checks. Any other is left for trimming to remove. */
void bg_slot_release(bg_slot *slot);

void bg_slot_remember(bg_slot *slot, const char *key, const char *value);
void bg_slot_forget(bg_slot *slot, const char *key);
bg_strings bg_slot_recall(const bg_slot *slot, const char *key);

/* These read and write named lists beside the tree. Clearing the slot removes them. */
bool bg_slot_read(bg_strings *out, const bg_slot *slot, const char *name);
int bg_slot_write(const bg_slot *slot, const char *name, bg_strings strings, bg_error *err);

/*
 * A memo is a list that one command leaves for the next, in the cache at `folder` (NULL for the
 * default). No command relies on a memo, so a failure to write one is ignored.
 */
bg_strings bg_memo_read(bg_arena *arena, const char *folder, const char *name);
void bg_memo_write(bg_arena *arena, const char *folder, const char *name, bg_strings strings);

/* Removes unfinished builds, and the least recently used ones beyond the limit. */
void bg_cache_trim(const bg_cache *cache, bg_arena *scratch);

#endif

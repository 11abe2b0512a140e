/* Hashing, and a table from strings to indices. */
#ifndef BG_CORE_UTIL_MAP_H
#define BG_CORE_UTIL_MAP_H

#include <stdbool.h>
#include <stdint.h>

#include "core/util/arena.h"

/* Adds bytes to an FNV-1a hash, which starts from 0. How they are split up makes no difference. */
uint64_t bg_hash_bytes(uint64_t hash, const void *bytes, size_t size);
/*
 * Adds a string and its terminator, so that "ab", "c" differs from "a", "bc". NULL counts as "".
 * Saved files and their names hold these values, so they must never change.
 */
uint64_t bg_hash(uint64_t hash, const char *string);

/* A map is empty when zeroed, and borrows its keys. */
typedef struct {
    struct bg_map_slot *slots;
    size_t count, capacity;
} bg_map;

void bg_map_put(bg_arena *arena, bg_map *map, const char *key, size_t value);
/* `value` may be NULL. */
bool bg_map_get(const bg_map *map, const char *key, size_t *value);
/* Puts each of the keys with the value 0, for a map that serves as a set. */
void bg_map_put_all(bg_arena *arena, bg_map *map, bg_strings keys);

#endif

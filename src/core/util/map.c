#include "core/util/map.h"

#include <string.h>

struct bg_map_slot {
    const char *key;
    size_t value;
};

static const uint64_t FNV_BASIS = 0xCBF29CE484222325u, FNV_PRIME = 0x100000001B3u;

/* The result is kept relative to the basis, so that a chain can start from 0. */
uint64_t bg_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    hash ^= FNV_BASIS;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * FNV_PRIME;
    return hash ^ FNV_BASIS;
}

uint64_t bg_hash(uint64_t hash, const char *string)
{
    string = string ? string : "";
    return bg_hash_bytes(hash, string, strlen(string) + 1) ^ FNV_BASIS;
}

/* Returns the key's slot, or the empty one where it belongs. */
static struct bg_map_slot *find(const bg_map *map, const char *key)
{
    uint64_t hash = bg_hash(0, key);
    for (size_t i = (size_t)(hash ^ hash >> 32);; i++) {
        struct bg_map_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key || strcmp(slot->key, key) == 0)
            return slot;
    }
}

void bg_map_put(bg_arena *arena, bg_map *map, const char *key, size_t value)
{
    if (2 * map->count >= map->capacity) {
        bg_map old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : 8;
        map->slots = BG_NEW(arena, struct bg_map_slot, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i].key)
                *find(map, old.slots[i].key) = old.slots[i];
    }
    struct bg_map_slot *slot = find(map, key);
    map->count += !slot->key;
    *slot = (struct bg_map_slot){key, value};
}

bool bg_map_get(const bg_map *map, const char *key, size_t *value)
{
    const struct bg_map_slot *slot = map->count ? find(map, key) : NULL;
    if (!slot || !slot->key)
        return false;
    if (value)
        *value = slot->value;
    return true;
}

void bg_map_put_all(bg_arena *arena, bg_map *map, bg_strings keys)
{
    BG_EACH(const char *, key, keys)
        bg_map_put(arena, map, *key, 0);
}

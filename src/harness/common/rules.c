#include "harness/common/rules.h"

typedef struct {
    BG_LIST(size_t) head, reference;
} group;

typedef struct {
    BG_LIST(group) all;
    bg_map index;
} groups;

static group *group_for(groups *found, bg_arena *arena, const char *key)
{
    size_t at = found->all.count;
    if (!bg_map_get(&found->index, key, &at)) {
        bg_map_put(arena, &found->index, key, at);
        BG_PUSH(arena, &found->all, (group){0});
    }
    return &found->all.items[at];
}

static void pair(bg_matching *matching, size_t head, size_t reference)
{
    const bg_measurement *partner = &matching->reference->measurements.items[reference];
    if (matching->is_reserved(&matching->head->measurements.items[head]) &&
        matching->is_reserved(partner))
        return;
    matching->matches[head] = partner;
    matching->taken[reference] = true;
}

void bg_match_by(bg_matching *matching, bg_match_key *head_key, bg_match_key *reference_key)
{
    bg_arena *arena = matching->scratch;
    const bg_run *head = matching->head, *reference = matching->reference;
    groups found = {0};
    const char *key;
    for (size_t i = 0; i < head->measurements.count; i++) {
        if (matching->matches[i] || !(key = head_key(arena, head, &head->measurements.items[i])))
            continue;
        group *its = group_for(&found, arena, key);
        BG_PUSH(arena, &its->head, i);
    }
    for (size_t i = 0; found.all.count && i < reference->measurements.count; i++) {
        if (matching->taken[i] ||
            !(key = reference_key(arena, reference, &reference->measurements.items[i])))
            continue;
        group *its = group_for(&found, arena, key);
        BG_PUSH(arena, &its->reference, i);
    }
    BG_EACH(const group, each, found.all)
        for (size_t i = 0; each->head.count == each->reference.count && i < each->head.count; i++)
            pair(matching, each->head.items[i], each->reference.items[i]);
}

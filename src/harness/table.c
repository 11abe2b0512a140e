#include "harness/table.h"

#define BG_HARNESS(name) extern const bg_harness bg_##name##_harness;
#include "harness/table.def"
#undef BG_HARNESS

#define BG_HARNESS(name) &bg_##name##_harness,
const bg_harness *const bg_harnesses[] = {
#include "harness/table.def"
    NULL,
};

bg_strings bg_harness_names(bg_arena *arena)
{
    bg_strings names = {0};
    BG_EACH_HARNESS(each)
        BG_PUSH(arena, &names, each->name);
    return names;
}

int bg_find_harness(const bg_harness **out, bg_arena *arena, const char *name, bg_error *err)
{
    *out = NULL;
    BG_EACH_HARNESS(each)
        if (bg_equal(each->name, name))
            *out = each;
    if (*out || !name)
        return 0;
    bg_strings names = bg_harness_names(arena);
    const char *nearest = bg_nearest(name, names.items, names.count);
    if (nearest)
        return bg_fail(err, "there is no format '%.80s'; did you mean '%s'?", name, nearest);
    return bg_fail(err, "there is no format '%.80s'; use one of %s", name,
                   bg_join(arena, names, ", "));
}

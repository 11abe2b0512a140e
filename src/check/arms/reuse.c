#include "check/arms/reuse.h"

#include <sys/stat.h>

#include "core/util/file.h"

bg_strings bg_exact_tools(void)
{
    static const char *names[] = {"cargo", "go", "ninja"};
    return (bg_strings){names, BG_COUNT(names), 0};
}

static bool only_tools_did(const bg_use *use, unsigned what)
{
    return use && use->how & ~use->by_others & what;
}

/* A later step that uses a tool's product, such as a copy, might not be run again. */
static bool is_used_by_later_step(const bg_use *use)
{
    return only_tools_did(use, BG_WRITTEN) && use->by_others && bg_exists(use->path) &&
           !bg_is_folder(use->path);
}

bg_build_need bg_need_after(const bg_changes *changes, const bg_footprint *build, const char *tree)
{
    bool is_met = false, is_exact = true;
    if (build->doubt)
        return changes->files.count ? BG_BUILD_CLEAN : BG_BUILD_NOTHING;
    BG_EACH(const bg_use, use, build->table.uses) {
        const char *inside = bg_path_within(use->path, tree);
        if (!inside)
            continue;
        is_met |= bg_meets_change(changes, inside, use->how);
        /* CMake and the like only check that a source exists, and leave reading it to the tool. */
        if (bg_meets_change(changes, inside, use->by_others) && !only_tools_did(use, BG_READ))
            return BG_BUILD_CLEAN;
        is_exact = is_exact && !is_used_by_later_step(use);
    }
    return !is_met ? BG_BUILD_NOTHING : is_exact ? BG_BUILD_INCREMENTAL : BG_BUILD_CLEAN;
}

bool bg_rebuild_read_changes(const bg_changes *changes, const bg_footprint *earlier,
                             const bg_footprint *rebuild, const char *tree)
{
    BG_EACH(const bg_use, use, earlier->table.uses) {
        const char *inside = bg_path_within(use->path, tree);
        const bg_use *again = bg_use_find(&rebuild->table, use->path);
        if (inside && use->how & BG_READ && bg_meets_change(changes, inside, use->how) &&
            bg_exists(use->path) && !only_tools_did(again, BG_READ))
            return false;
    }
    return !rebuild->doubt;
}

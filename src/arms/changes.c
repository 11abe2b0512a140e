#include "arms/changes.h"

#include <string.h>

#include "os/files.h"
#include "util/file.h"

/* git names a submodule that has changed, or a repository inside this one, as a whole. */
static int add_inner_files(bg_strings *out, bg_arena *arena, const char *root, const char *folder,
                           bg_error *err)
{
    bg_repo *inner;
    bg_strings now = {0}, before = {0};
    if (bg_repo_open(&inner, arena, bg_path(arena, root, folder), err) < 0)
        return -1;
    bool failed =
        inner &&
        (bg_repo_files(&now, inner, NULL, err) < 0 ||
         (bg_repo_head(inner) && bg_repo_files(&before, inner, bg_repo_head(inner), err) < 0));
    bg_repo_close(inner);
    BG_EACH(const char *, name, before)
        if (!bg_exists(bg_path(arena, root, bg_path(arena, folder, *name))))
            BG_PUSH(arena, out, bg_path(arena, folder, *name));
    BG_EACH(const char *, name, now)
        BG_PUSH(arena, out, bg_path(arena, folder, *name));
    return failed ? -1 : 0;
}

int bg_working_changes(bg_strings *out, bg_arena *arena, bg_repo *repo, const char *commit,
                       const bg_slot *other, bg_error *err)
{
    *out = (bg_strings){0};
    bg_strings changed, all = {0};
    if (bg_repo_changes(&changed, repo, commit, NULL, err) < 0)
        return -1;
    BG_EACH(const char *, path, changed)
        BG_PUSH(arena, &all, *path);
    const char *root = bg_repo_root(repo);
    for (size_t i = 0; i < all.count; i++) {
        const char *path = all.items[i], *place = bg_path(arena, root, path);
        const bg_stock *theirs = bg_inventory_find(&other->inventory, path);
        if (!*bg_link_target(arena, place) && bg_exists(bg_path(arena, place, ".git"))) {
            if (add_inner_files(&all, arena, root, path, err) < 0)
                return -1;
        } else if (!(theirs && theirs->built) && !bg_is_bookkeeping(path) &&
                   bg_is_untouched(arena, &other->inventory, other->tree, path)) {
            BG_PUSH(arena, out, path);
        }
    }
    return 0;
}

static bool has_extension(bg_arena *arena, const char *path, const char *extensions)
{
    const char *dot = strrchr(bg_path_name(path), '.');
    return dot && bg_strings_have(bg_split(arena, extensions, ' '), dot + 1);
}

static bool tracks_dependencies(const bg_slot *slot)
{
    BG_EACH(const bg_stock, file, slot->inventory.files)
        if (file->built && (bg_ends_with(file->path, ".d") || bg_ends_with(file->path, ".Po") ||
                            bg_ends_with(file->path, ".ninja_deps")))
            return true;
    return false;
}

/* Every build tool sees that a source file is newer. Few see new flags, or a file that has gone. */
bg_build_need bg_need_after_change(bg_arena *arena, const bg_slot *slot, const char *working_tree,
                                   const char *path)
{
    if (has_extension(arena, path, "md rst adoc") || bg_after(bg_path_name(path), "README"))
        return BG_NEEDS_NO_MORE;
    bool is_source = has_extension(arena, path, "c cc cpp cxx cu m s S f f90 rs go java kt zig");
    bool is_header = has_extension(arena, path, "h hh hpp hxx cuh inc inl");
    if (!bg_inventory_find(&slot->inventory, path) ||
        !bg_exists(bg_path(arena, working_tree, path)))
        return BG_NEEDS_CLEAN_BUILD;
    if ((is_source || is_header) && tracks_dependencies(slot))
        return BG_NEEDS_NO_MORE;
    return is_source ? BG_NEEDS_PROOF : BG_NEEDS_CLEAN_BUILD;
}

#include "check/arms/stale.h"

#include <sys/stat.h>

#include "core/util/file.h"
#include "os/files.h"

typedef struct {
    bg_arena *arena;
    const bg_build *head, *base; /* In stored mode the base is empty. */
    const bg_project *project;
    int64_t began;
} search;

/* A build that only checks whether a file exists, and then replaces it, does not rely on it. */
static bool relies_on(const search *s, const bg_use *use, unsigned how)
{
    return use->type && !S_ISDIR(use->type) && use->changed < s->began && how &&
           (how & BG_READ || !(use->how & BG_WRITTEN));
}

/* Maps a path in the base to the working tree, where the project may have another folder. */
static const char *in_working_tree(const search *s, const char *path)
{
    const char *inside = bg_path_within(path, s->base->root);
    return inside ? bg_path(s->arena, s->head->root, inside)
                  : bg_path(s->arena, s->base->checkout.working_tree,
                            bg_path_within(path, s->base->slot.tree));
}

/* Only an exact tool can be trusted with what an earlier build has left. */
static bool is_stale(const search *s, const char *product)
{
    const char *theirs = bg_path(s->arena, s->base->slot.tree, product);
    const char *ours = in_working_tree(s, theirs);
    const bg_use *use = bg_use_find(&s->head->footprint.table, ours);
    if (use)
        return relies_on(s, use, use->by_others);
    struct stat file;
    if (lstat(ours, &file) < 0 || S_ISDIR(file.st_mode) || bg_changed_at(&file) >= s->began)
        return false;
    /* Files that came in a renamed folder, or from another arm, have no use of their own. */
    while (!(use = bg_use_find(&s->base->footprint.table, theirs)) &&
           bg_path_within(theirs, s->base->slot.tree))
        theirs = bg_path_folder(s->arena, theirs);
    return !use || use->by_others || s->head->footprint.doubt;
}

/* An exact tool's folder, such as Cargo's `target`, also holds what other builds have made. */
static bool is_in_tools_folder(const search *s, const bg_use *use, const char *top)
{
    for (const char *path = bg_path_folder(s->arena, use->path);
         !use->by_others && !bg_equal(path, top); path = bg_path_folder(s->arena, path)) {
        const bg_inventory_entry *entry =
            bg_inventory_find(&s->base->slot.inventory, bg_path_within(path, top));
        if (entry ? entry->built : !s->base->root)
            return true;
    }
    return false;
}

/* Finds an input that git ignores and the base's build does not make, such as a config.mk. */
static const char *find_ignored(const search *s)
{
    const char *top = bg_repo_root(s->project->repo);
    bg_map visible = {0};
    BG_EACH(const bg_use, use, s->head->footprint.table.uses) {
        const char *inside = bg_path_within(use->path, top);
        if (!inside || !relies_on(s, use, use->by_others | (use->how & BG_READ)) ||
            bg_inventory_find(&s->base->slot.inventory, inside) || bg_is_git_metadata(inside) ||
            bg_is_bookkeeping(inside) ||
            bg_is_linked(s->head->suite->link, bg_path_within(use->path, s->head->root)) ||
            is_in_tools_folder(s, use, top))
            continue;
        if (!visible.count) {
            bg_strings files = {0};
            bg_error unknown; /* Without the list, every file counts as ignored. */
            bg_repo_files(&files, s->project->repo, NULL, &unknown);
            bg_map_put_all(s->arena, &visible, files);
        }
        /* git names a submodule as a whole. */
        const char *path = use->path;
        while (!bg_equal(path, top) && !bg_map_get(&visible, bg_path_within(path, top), NULL))
            path = bg_path_folder(s->arena, path);
        if (bg_equal(path, top) && !bg_is_installed(s->arena, top, use->path))
            return inside;
    }
    return NULL;
}

/* Even an exact tool misses a file that was moved into place, or that its rules do not name. */
static const char *find_overlooked(const search *s, const bg_changes *changes)
{
    BG_EACH(const bg_use, use, s->base->footprint.table.uses) {
        const char *inside = bg_path_within(use->path, s->base->slot.tree);
        if (!inside || !(use->how & BG_READ) || !bg_meets_change(changes, inside, BG_READ))
            continue;
        const char *ours = in_working_tree(s, use->path);
        const bg_use *again = bg_use_find(&s->head->footprint.table, ours);
        if (bg_exists(ours) && !(again && again->how & BG_READ))
            return inside;
    }
    return NULL;
}

/* Whether head's build met old products. If not, a file that it did not read was not needed. */
static bool met_old_products(const search *s)
{
    BG_EACH(const bg_use, use, s->head->footprint.table.uses) {
        const char *inside = bg_path_within(use->path, s->base->checkout.working_tree);
        const bg_inventory_entry *entry =
            inside ? bg_inventory_find(&s->base->slot.inventory, inside) : NULL;
        if (entry && entry->built && use->type && !S_ISDIR(use->type) && use->changed < s->began)
            return true;
    }
    return false;
}

const char *bg_why_stale(const bg_arms *arms, const bg_session *session)
{
    bg_arena *arena = session->arena;
    const search s = {bg_arena_child(arena), &arms->builds[BG_HEAD], &arms->builds[BG_BASE],
                      &session->project, arms->working_tree->build_began};
    const char *why = NULL;
    BG_EACH(const bg_inventory_entry, file, s.base->slot.inventory.files)
        if (!why && file->built && !bg_is_bookkeeping(file->path) && is_stale(&s, file->path))
            why = bg_format(arena, "the working tree has %s from an earlier build", file->path);
    const char *overlooked =
        why || !s.base->root || !met_old_products(&s) ? NULL : find_overlooked(&s, &arms->changes);
    if (overlooked)
        why = bg_format(arena, "its build kept earlier products, and did not read %s", overlooked);
    const char *ignored = why ? NULL : find_ignored(&s);
    if (ignored)
        why = bg_format(arena, "its build used %s, which git ignores and `link` lacks", ignored);
    bg_arena_free(s.arena);
    return why;
}

/* Decides from their footprints whether head and the base can do different work. */
#include <string.h>

#include "check/cache/copy.h"
#include "check/cache/likeness.h"
#include "check/fairness/inspection.h"
#include "core/util/file.h"
#include "os/files.h"

typedef struct {
    const bg_inspection *in;
    const bg_footprint *footprints[2]; /* head's footprint (optional) and the base's */
    bool builds_are_alike;
} search;

static bool build_is_unaffected(const bg_inspection *in, size_t arm)
{
    const bg_footprint *build = &in->arms->builds[arm].footprint;
    const char *tree = bg_tree_of(in, arm);
    BG_EACH(const bg_use, use, build->table.uses) {
        const char *inside = bg_path_within(use->path, tree);
        /* Go looks up every file in a package's folder, so a document counts only if opened. */
        if (!inside ||
            (use->how == BG_SOUGHT && use->type && !use->by_others && bg_is_document(inside)))
            continue;
        if (bg_meets_change(&in->arms->changes, inside, use->how) ||
            (use->how & BG_READ && bg_is_git_metadata(inside)))
            return false;
    }
    return !build->doubt;
}

bool bg_builds_are_alike(const bg_inspection *in)
{
    bool copy_failed = in->arms->why_copied && !in->arms->requests[BG_HEAD].is_copy;
    return !copy_failed && build_is_unaffected(in, BG_BASE) && build_is_unaffected(in, BG_HEAD);
}

bool bg_change_affects(const bg_inspection *in, const bg_footprint *head)
{
    const bg_changes *changes = &in->arms->changes;
    BG_EACH(const bg_use, use, head->table.uses) {
        const char *inside = bg_own_path(in, BG_HEAD, use->path);
        if (inside && bg_meets_change(changes, inside, use->how))
            return true;
    }
    return changes->files.count && (head->doubt || !bg_builds_are_alike(in));
}

static const char *place_in(const search *s, size_t arm, const char *inside)
{
    return bg_path(s->in->arena, bg_tree_of(s->in, arm), inside);
}

static bool is_written(const search *s, const char *inside)
{
    for (size_t arm = BG_HEAD; arm <= BG_BASE; arm++) {
        const bg_footprint *own = s->footprints[arm];
        const bg_use *use = own ? bg_use_find(&own->table, place_in(s, arm, inside)) : NULL;
        if (use && use->how & BG_WRITTEN)
            return true;
    }
    return false;
}

/* Whether the file is an old one that only the working tree has, and head did not read it. */
static bool is_unread_leftover(const search *s, const char *inside, unsigned how)
{
    int64_t changed = bg_last_changed(place_in(s, BG_HEAD, inside));
    return s->footprints[BG_HEAD] && !(how & BG_READ) && changed && changed < s->in->arms->began &&
           !s->in->arms->builds[BG_HEAD].checkout.tree &&
           !bg_last_changed(place_in(s, BG_BASE, inside));
}

static bool is_same_file(const search *s, const char *inside, unsigned how)
{
    bg_arena *arena = s->in->arena;
    const bg_slot *base = &s->in->arms->builds[BG_BASE].slot;
    const bg_inventory_entry *entry = bg_inventory_find(&base->inventory, inside);
    const char *ours = place_in(s, BG_HEAD, inside), *theirs = place_in(s, BG_BASE, inside);
    if (s->builds_are_alike && entry && entry->built && bg_exists(ours) &&
        bg_is_untouched(arena, &base->inventory, base->tree, inside))
        return true;
    if (bg_same_content(arena, ours, theirs) || is_unread_leftover(s, inside, how) ||
        bg_equal(bg_path_resolve(arena, ours), bg_path_resolve(arena, theirs)))
        return true;
    return (!entry || entry->built) &&
           bg_are_same_product(arena, inside, bg_tree_of(s->in, BG_HEAD), base->tree);
}

/*
 * Finds a name that only this arm has in a listed folder. It may matter even if it was not opened,
 * so only old hidden files and installed packages are excused.
 */
static const char *find_unmatched_name(const search *s, const char *folder, size_t arm)
{
    bg_arena *arena = s->in->arena;
    bg_strings names = bg_names_in(arena, place_in(s, arm, folder));
    BG_EACH(const char *, name, names) {
        const char *inside = bg_path(arena, folder, *name), *place = place_in(s, arm, inside);
        if (bg_last_changed(place_in(s, !arm, inside)) || bg_is_bookkeeping(inside) ||
            bg_is_git_metadata(inside) || is_written(s, inside) || is_unread_leftover(s, inside, 0))
            continue;
        bool is_idle = **name == '.' || bg_is_installed(arena, bg_tree_of(s->in, arm), place);
        if (!is_idle || bg_last_changed(place) >= s->in->arms->began)
            return bg_format(arena, "only %s has %s", bg_arm_name(arm), inside);
    }
    return NULL;
}

/*
 * pytest asks of every name at the top whether it is a folder, and is told each file's size too.
 * For a document that is passed on such a walk and never opened, the size is taken not to matter.
 */
static bool is_walked_past(const search *s, size_t arm, const char *inside, unsigned how)
{
    bg_arena *arena = s->in->arena;
    const bg_use_table *uses = &s->footprints[arm]->table;
    const char *folder = bg_path_folder(arena, place_in(s, arm, inside));
    const bg_use *listing = bg_use_find(uses, folder);
    if (how != BG_SOUGHT || !listing || !(listing->how & BG_LISTED) || !bg_is_document(inside))
        return false;
    for (size_t each = BG_HEAD; each <= BG_BASE; each++) {
        struct stat file;
        if (lstat(place_in(s, each, inside), &file) < 0 || !S_ISREG(file.st_mode))
            return false;
    }
    bg_strings names = bg_names_in(arena, folder);
    size_t passed = 0;
    BG_EACH(const char *, name, names)
        passed += bg_use_find(uses, bg_path(arena, folder, *name)) != NULL;
    /* It counts as a walk if most names were looked up, and more than one or two. */
    return passed > 2 && 2 * passed > names.count;
}

static const char *examine_inside(const search *s, size_t arm, const char *inside, unsigned how)
{
    bg_arena *arena = s->in->arena;
    const bg_changes *changes = &s->in->arms->changes;
    if (bg_is_git_metadata(inside))
        return how & (BG_READ | BG_LISTED) ? "it reads .git" : NULL;
    if (bg_meets_change(changes, inside, BG_SOUGHT))
        return is_walked_past(s, arm, inside, how) ? NULL
                                                   : bg_format(arena, "%s has changed", inside);
    if (bg_meets_change(changes, inside, how))
        return bg_format(arena, "it goes through the folder %s, which has changed",
                         *inside ? inside : ".");
    /* Bytecode does not count, since Python looks at its source first. Nor does pure output. */
    if (bg_is_bookkeeping(inside) || (how & BG_WRITTEN && !(how & BG_READ)))
        return NULL;
    if (!is_same_file(s, inside, how))
        return bg_format(arena, "%s differs", inside);
    const char *unmatched = how & BG_LISTED ? find_unmatched_name(s, inside, BG_HEAD) : NULL;
    return unmatched || !(how & BG_LISTED) ? unmatched : find_unmatched_name(s, inside, BG_BASE);
}

/* A tool may keep something outside for each tree, as Poetry does its virtualenvs. */
static const char *examine_outside(const search *s, size_t arm, const bg_use *use)
{
    const bg_footprint *other = s->footprints[!arm];
    if (!other || !(use->how & BG_READ) || use->how & BG_WRITTEN || bg_is_bookkeeping(use->path) ||
        bg_use_find(&other->table, use->path))
        return NULL;
    return bg_format(s->in->arena, "only %s reads %s", bg_arm_name(arm), use->path);
}

static const char *examine_arm(const search *s, size_t arm)
{
    const char *found = NULL;
    const bg_footprint *footprint = s->footprints[arm];
    for (size_t i = 0; footprint && !found && i < footprint->table.uses.count; i++) {
        const bg_use *use = &footprint->table.uses.items[i];
        const char *inside = bg_own_path(s->in, arm, use->path);
        found = inside ? examine_inside(s, arm, inside, use->how) : examine_outside(s, arm, use);
    }
    return found || !footprint ? found : bg_find_changed_neighbour(s->in, arm, footprint);
}

const char *bg_find_difference(const bg_inspection *in, const bg_footprint *head,
                               const bg_footprint *base)
{
    const char *found = head && head->doubt ? head->doubt : base->doubt;
    search s = {in, {head, base}, !found && bg_builds_are_alike(in)};
    found = found ? found : examine_arm(&s, BG_HEAD);
    return found ? found : examine_arm(&s, BG_BASE);
}

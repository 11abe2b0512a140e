/* Finds inputs that only the working tree has, without which both arms may do little work. */
#include <sys/stat.h>

#include "check/fairness/inspection.h"
#include "core/util/file.h"

static bg_strings visible_names(bg_arena *arena, const char *folder)
{
    bg_strings names = bg_names_in(arena, folder), visible = {0};
    BG_EACH(const char *, name, names)
        if (**name != '.' && !bg_is_bookkeeping(*name))
            BG_PUSH(arena, &visible, *name);
    return visible;
}

/*
 * The top of a project holds all sorts of files. Interpreters list the folders that they load code
 * from, and a harness may walk a whole tree to find its benchmarks.
 */
static bool is_data_folder(const bg_inspection *in, size_t arm, const bg_footprint *footprint,
                           const bg_use *folder)
{
    const bg_use *parent = bg_use_find(&footprint->table, bg_path_folder(in->arena, folder->path));
    bool is_data = !parent || !(parent->how & BG_LISTED);
    if (!(folder->by_others & BG_LISTED) || bg_path_within(in->benchmarks[arm].root, folder->path))
        return false;
    BG_EACH(const bg_use, use, footprint->table.uses) {
        if (!(use->how & BG_READ) || !S_ISREG(use->type) ||
            !bg_path_within(use->path, folder->path))
            continue;
        if (bg_is_code(use->path))
            return false;
        is_data |= (use->by_others & BG_READ) != 0;
    }
    return is_data;
}

static bool is_ignored(const bg_inspection *in, const char *inside)
{
    bg_repo *repo = in->session->project.repo;
    const char *top = bg_repo_root(repo), *place = bg_path(in->arena, top, inside);
    return bg_exists(place) && bg_repo_ignores(repo, inside) &&
           !bg_is_installed(in->arena, top, place);
}

/* Returns an ignored path that the listing would have shown in the working tree, or NULL. */
static const char *find_unlisted(const bg_inspection *in, const bg_footprint *footprint,
                                 const bg_use *use, const char *inside)
{
    const char *top = bg_repo_root(in->session->project.repo);
    BG_EACH(const bg_use, other, footprint->table.uses)
        if (other->how & BG_WRITTEN && bg_path_within(other->path, use->path))
            return NULL;
    bg_strings names = visible_names(in->arena, bg_path(in->arena, top, inside));
    BG_EACH(const char *, name, names) {
        const char *path = bg_path(in->arena, inside, *name);
        if (!bg_exists(bg_path(in->arena, use->path, *name)) && is_ignored(in, path))
            return path;
    }
    return NULL;
}

bg_missing_input bg_find_missing_input(const bg_inspection *in, size_t arm,
                                       const bg_footprint *footprint)
{
    const char *tree = in->arms->builds[arm].checkout.tree;
    const char *top = bg_repo_root(in->session->project.repo);
    bg_missing_input found = {0};
    for (size_t i = 0; tree && !found.is_folder && i < footprint->table.uses.count; i++) {
        const bg_use *use = &footprint->table.uses.items[i];
        const char *inside = bg_path_within(use->path, tree), *lacking = NULL;
        if (!inside || (use->type && !(use->how & BG_LISTED)) || use->how & BG_WRITTEN ||
            bg_is_hidden(inside) || bg_is_bookkeeping(inside))
            continue;
        bool is_folder = bg_is_folder(bg_path(in->arena, top, inside));
        bool is_empty = is_folder && !visible_names(in->arena, use->path).count;
        if (!is_folder)
            lacking = !use->type && is_ignored(in, inside) ? inside : NULL;
        else if (use->how & BG_LISTED && (is_empty || is_data_folder(in, arm, footprint, use)))
            lacking = find_unlisted(in, footprint, use, inside);
        if (!lacking)
            continue;
        found.is_folder = is_empty;
        found.sentence = bg_format(in->arena,
                                   "%s looks %s %s, which git ignores, so head and the base are "
                                   "without it; name it in `link`, or remove it if it is no input",
                                   in->benchmarks[BG_HEAD].benchmark->family,
                                   is_empty    ? "in"
                                   : is_folder ? "in the folder of"
                                               : "for",
                                   is_empty ? inside : lacking);
    }
    return found;
}

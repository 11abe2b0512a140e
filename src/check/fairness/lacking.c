/* Finds inputs that only the working tree has, without which both arms may do little work. */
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

/* Returns the path that the use would have found in the working tree, or NULL. */
static const char *find_in_working_tree(const bg_inspection *in, const bg_footprint *footprint,
                                        const bg_use *use, const char *inside)
{
    const char *place = bg_path(in->arena, bg_repo_root(in->session->project.repo), inside);
    if (!bg_is_folder(place))
        return !use->type && bg_exists(place) ? inside : NULL;
    /* Sources often have products beside them, so only a folder that is empty in the arm counts. */
    if (!(use->how & BG_LISTED) || visible_names(in->arena, use->path).count)
        return NULL;
    bg_strings names = visible_names(in->arena, place);
    bool is_filled = false;
    BG_EACH(const bg_use, other, footprint->table.uses)
        is_filled =
            is_filled || (other->how & BG_WRITTEN && bg_path_within(other->path, use->path));
    return names.count && !is_filled ? bg_path(in->arena, inside, names.items[0]) : NULL;
}

bg_missing_input bg_find_missing_input(const bg_inspection *in, size_t arm,
                                       const bg_footprint *footprint)
{
    const char *tree = in->arms->builds[arm].checkout.tree;
    bg_repo *repo = in->session->project.repo;
    bg_missing_input found = {0};
    for (size_t i = 0; tree && !found.is_folder && i < footprint->table.uses.count; i++) {
        const bg_use *use = &footprint->table.uses.items[i];
        const char *inside = bg_path_within(use->path, tree);
        if (!inside || (use->type && !(use->how & BG_LISTED)) || use->how & BG_WRITTEN ||
            bg_is_hidden(inside) || bg_is_bookkeeping(inside))
            continue;
        const char *present = find_in_working_tree(in, footprint, use, inside),
                   *top = bg_repo_root(repo);
        if (!present || !bg_repo_ignores(repo, present) ||
            bg_is_installed(in->arena, top, bg_path(in->arena, top, present)))
            continue;
        found.is_folder = present != inside;
        found.sentence = bg_format(in->arena,
                                   "%s looks %s %s, which git ignores, so head and the base are "
                                   "without it; name it in `link`, or remove it if it is no input",
                                   in->benchmarks[BG_HEAD].benchmark->family,
                                   found.is_folder ? "in" : "for", inside);
    }
    return found;
}

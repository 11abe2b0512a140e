/* Inputs that only the working tree has, without which both arms may do little or nothing. */
#include "fairness/inspection.h"
#include "util/file.h"

static bg_strings visible_names(bg_arena *arena, const char *folder)
{
    bg_strings names = {0}, visible = {0};
    bg_error unreadable;
    bg_folder_list(&names, arena, folder, &unreadable);
    BG_EACH(const char *, name, names)
        if (**name != '.' && !bg_is_bookkeeping(*name))
            BG_PUSH(arena, &visible, *name);
    return visible;
}

/* The path in the working tree that would have answered the use, or NULL. */
static const char *find_answer(const bg_inspection *in, const bg_footprint *footprint,
                               const bg_use *use, const char *inside)
{
    const char *place = bg_path(in->arena, bg_repo_root(in->session->project.repo), inside);
    if (!bg_is_folder(place))
        return !use->type && bg_exists(place) ? inside : NULL;
    /* Sources often have products beside them, so only a folder that is empty here counts. */
    if (!(use->how & BG_LISTED) || visible_names(in->arena, use->path).count)
        return NULL;
    bg_strings names = visible_names(in->arena, place);
    bool is_filled = false;
    BG_EACH(const bg_use, other, footprint->table.uses)
        is_filled =
            is_filled || (other->how & BG_WRITTEN && bg_path_within(other->path, use->path));
    return names.count && !is_filled ? bg_path(in->arena, inside, names.items[0]) : NULL;
}

bg_lack bg_find_lack(const bg_inspection *in, size_t arm, const bg_footprint *footprint)
{
    const char *tree = in->arms->builds[arm].checkout.tree;
    bg_repo *repo = in->session->project.repo;
    bg_lack found = {0};
    for (size_t i = 0; tree && !found.is_folder && i < footprint->table.uses.count; i++) {
        const bg_use *use = &footprint->table.uses.items[i];
        const char *inside = bg_path_within(use->path, tree);
        if (!inside || (use->type && !(use->how & BG_LISTED)) || use->how & BG_WRITTEN ||
            bg_is_hidden(inside) || bg_is_bookkeeping(inside))
            continue;
        const char *answer = find_answer(in, footprint, use, inside), *top = bg_repo_root(repo);
        if (!answer || !bg_repo_ignores(repo, answer) ||
            bg_is_installed(in->arena, top, bg_path(in->arena, top, answer)))
            continue;
        found.is_folder = answer != inside;
        found.sentence = bg_format(in->arena,
                                   "%s looks %s %s, which git ignores, so the arms are without "
                                   "it; name it in `link`, or remove it if it is no input",
                                   in->benchmarks[BG_HEAD].benchmark->family,
                                   found.is_folder ? "in" : "for", inside);
    }
    return found;
}

/* Finds which arm's tree contains a path. */
#include <string.h>

#include "check/fairness/inspection.h"
#include "core/util/file.h"
#include "os/files.h"

const char *bg_tree_of(const bg_inspection *in, size_t arm)
{
    const char *tree = in->arms->builds[arm].checkout.tree;
    return tree ? tree : bg_repo_root(in->session->project.repo);
}

static bool is_shared_by_link(const bg_inspection *in, const char *path, const char *inside)
{
    const bg_build *base = &in->arms->builds[BG_BASE];
    const char *from_root = bg_path_within(path, base->links.working_tree);
    /* In a linked folder, each arm keeps the files that it tracks. */
    bool is_tracked = bg_inventory_find(&base->slot.inventory, inside) &&
                      !*bg_link_target(in->arena, bg_path(in->arena, base->slot.tree, inside));
    return !is_tracked && bg_is_linked(base->links.paths, from_root);
}

const char *bg_working_path(const bg_inspection *in, const char *path)
{
    const char *top = bg_repo_root(in->session->project.repo), *inside = bg_path_within(path, top);
    if (!inside || bg_path_within(path, in->arms->builds[BG_BASE].cache.folder) ||
        is_shared_by_link(in, path, inside))
        return NULL;
    /* Packages that each arm installs for itself are its own. */
    bool base_has_it = bg_exists(bg_path(in->arena, bg_tree_of(in, BG_BASE), inside));
    return !base_has_it && bg_is_installed(in->arena, top, path) ? NULL : inside;
}

const char *bg_own_path(const bg_inspection *in, size_t arm, const char *path)
{
    const char *tree = in->arms->builds[arm].checkout.tree;
    return tree ? bg_path_within(path, tree) : bg_working_path(in, path);
}

const char *bg_source_of(bg_arena *arena, const char *path)
{
    const char *folder = bg_path_folder(arena, path), *name = bg_path_name(path);
    if (!bg_ends_with(folder, "/__pycache__"))
        return path;
    return bg_format(arena, "%s/%.*s.py", bg_path_folder(arena, folder), (int)strcspn(name, "."),
                     name);
}

bool bg_is_hidden(const char *path)
{
    return *path == '.' || strstr(path, "/.");
}

bool bg_is_vendored_or_test(const char *folder)
{
    static const char *const signs[] = {"vendor", "third", "extern", "test", "example", "fixture"};
    const char *last = bg_path_name(folder);
    for (size_t i = 0; i < BG_COUNT(signs); i++)
        if (strstr(folder, signs[i]) && strstr(folder, signs[i]) < last)
            return true;
    return false;
}

const char *bg_arm_name(size_t arm)
{
    return arm == BG_HEAD ? "head" : arm == BG_BASE ? "the base" : "the baseline commit";
}

void bg_warn_of_same_code(const bg_inspection *in, const char *clause)
{
    bg_arms_warn(in->arms, in->session->arena,
                 bg_format(in->arena, "the base may really be running head's code, since %s %s",
                           in->benchmarks[BG_HEAD].benchmark->family, clause));
}

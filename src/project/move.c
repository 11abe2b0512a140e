#include "project/move.h"

#include <string.h>

#include "core/util/file.h"
#include "core/util/map.h"
#include "project/tree.h"

/* Returns the root of a project that is laid out like ours and has a suite at `path`, or NULL. */
static const char *root_around(bg_arena *arena, const char *path, const char *suites)
{
    const char *folder = bg_format(arena, "/%s", bg_path_folder(arena, path));
    const char *ending = bg_format(arena, "/%s", suites);
    if (!bg_is_yaml(path) || !bg_ends_with(folder, ending))
        return NULL;
    size_t size = strlen(folder) - strlen(ending);
    return bg_copy_bytes(arena, folder + 1, size ? size - 1 : 0);
}

/* Counts the files removed from `from` that are now in `to`. Returns 0 if that is under half. */
static size_t count_moved(bg_arena *arena, bg_strings removed, const bg_map *files,
                          const char *from, const char *to)
{
    size_t left = 0, arrived = 0;
    BG_EACH(const char *, path, removed) {
        const char *inside = bg_path_within(*path, from);
        left += inside != NULL;
        arrived += inside && bg_map_get(files, bg_path(arena, to, inside), NULL);
    }
    return 2 * arrived >= left ? arrived : 0;
}

int bg_project_follow_move(bg_project *project, const char *base, const char *head, bg_error *err)
{
    bg_arena *arena = project->arena;
    const char *root = bg_project_tracked_path(project, project->root);
    const char *suites = bg_path_within(project->suites, project->root);
    if (!root || !suites || bg_tree_has_suites(project, base))
        return 0;

    /* If head is also from before the move, only the working tree shows where the project went. */
    if (head && !bg_tree_has_suites(project, head))
        head = NULL;
    bg_strings now, changed, removed = {0}, candidates = {0};
    bg_map files = {0};
    if (bg_repo_files(&now, project->repo, head, err) < 0 ||
        bg_repo_changes(&changed, project->repo, base, head, err) < 0)
        return -1;
    BG_EACH(const char *, path, now)
        bg_map_put(arena, &files, *path, 0);
    BG_EACH(const char *, path, changed) {
        if (bg_map_get(&files, *path, NULL))
            continue;
        BG_PUSH(arena, &removed, *path);
        const char *candidate = root_around(arena, *path, suites);
        if (candidate)
            bg_strings_add_once(arena, &candidates, candidate);
    }

    size_t most = 0;
    BG_EACH(const char *, candidate, candidates) {
        size_t moved = count_moved(arena, removed, &files, *candidate, root);
        project->former_root = moved > most ? *candidate : project->former_root;
        most = moved > most ? moved : most;
    }
    return 0;
}

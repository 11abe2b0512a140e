#include "project/tree.h"

#include "core/util/file.h"

const char *bg_tree_path(const bg_project *project, const char *commit, const char *path)
{
    const char *tracked = bg_project_tracked_path(project, path);
    const char *inside = bg_path_within(path, project->root);
    if (!commit || !tracked || !inside || !project->former_root ||
        bg_tree_has_suites(project, commit))
        return tracked;
    return bg_path(project->arena, project->former_root, inside);
}

bool bg_tree_has_suites(const bg_project *project, const char *commit)
{
    const char *folder = bg_project_tracked_path(project, project->suites);
    bg_strings names;
    bg_error unreadable; /* Whoever reads the suites reports this error. */
    if (!folder || bg_repo_list(&names, project->repo, commit, folder, &unreadable) < 0)
        return true;
    BG_EACH(const char *, name, names)
        if (bg_is_yaml(*name))
            return true;
    return false;
}

static const char *committed_path(const bg_project *project, const char *commit, const char *path)
{
    return commit ? bg_tree_path(project, commit, path) : NULL;
}

int bg_tree_read(bg_bytes *out, const bg_project *project, const char *commit, const char *path,
                 size_t limit, bg_error *err)
{
    const char *tracked = committed_path(project, commit, path);
    if (tracked)
        return bg_repo_read(out, project->arena, project->repo, commit, tracked, limit, err);
    *out = (bg_bytes){0};
    return bg_exists(path)
               ? bg_file_read(out, project->arena, bg_project_shown_path(project, path), limit, err)
               : 0;
}

int bg_tree_list(bg_strings *out, const bg_project *project, const char *commit, const char *folder,
                 const char *ending, bg_error *err)
{
    const char *tracked = committed_path(project, commit, folder);
    bg_strings names;
    if ((tracked ? bg_repo_list(&names, project->repo, commit, tracked, err)
                 : bg_folder_list(&names, project->arena, folder, err)) < 0)
        return -1;
    *out = (bg_strings){0};
    BG_EACH(const char *, name, names)
        if (**name != '.' && bg_ends_with(*name, ending))
            BG_PUSH(project->arena, out, bg_path(project->arena, folder, *name));
    return 0;
}

const char *bg_tree_origin(const bg_project *project, const char *commit, const char *path)
{
    const char *tracked = committed_path(project, commit, path);
    return tracked ? bg_format(project->arena, "%s:%s", bg_short_commit(project->arena, commit),
                               tracked)
                   : bg_project_shown_path(project, path);
}

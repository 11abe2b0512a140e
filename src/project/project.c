#include "project/project.h"

#include <string.h>
#include <strings.h>

#include "core/util/file.h"

static const char *nearest_root(bg_arena *arena, const char *start)
{
    for (const char *folder = start;; folder = bg_path_folder(arena, folder)) {
        if (bg_is_folder(bg_path(arena, folder, "suites")))
            return folder;
        /* A suites/ above the repository is some other project's. */
        if (bg_equal(folder, "/") || bg_exists(bg_path(arena, folder, ".git")))
            return start;
    }
}

int bg_project_open(bg_project *out, bg_arena *arena, bg_layout layout, bg_error *err)
{
    const char *here = bg_path_resolve(arena, ".");
    if (*here != '/')
        return bg_fail(err, "the current folder no longer exists; change into the project again");
    const char *root = nearest_root(arena, here);
    *out = (bg_project){
        .arena = arena,
        .root = root,
        .suites =
            bg_path_resolve(arena, layout.suites ? layout.suites : bg_path(arena, root, "suites")),
        .baselines = bg_path_resolve(arena, layout.baselines ? layout.baselines
                                                             : bg_path(arena, root, "baselines")),
    };
    return 0;
}

void bg_project_close(bg_project *project)
{
    bg_repo_close(project->repo);
    project->repo = NULL;
}

int bg_project_need_repo(bg_project *project, bg_error *err)
{
    if (!project->repo && bg_repo_open(&project->repo, project->arena, project->root, err) < 0)
        return -1;
    if (!project->repo)
        return bg_fail(err,
                       "%s is not in a git repository; run `git init` and commit, or use "
                       "`benchgate run --json` and `benchgate compare`, which need none",
                       project->root);
    return 0;
}

const char *bg_project_tracked_path(const bg_project *project, const char *path)
{
    return project->repo ? bg_path_within(path, bg_repo_root(project->repo)) : NULL;
}

const char *bg_project_shown_path(const bg_project *project, const char *path)
{
    bg_arena *arena = project->arena;
    const char *up = "";
    for (const char *folder = bg_path_resolve(arena, "."); bg_path_within(folder, project->root);
         folder = bg_path_folder(arena, folder)) {
        const char *rest = bg_path_within(path, folder);
        if (rest)
            return *up || *rest ? bg_path(arena, up, rest) : ".";
        up = bg_path(arena, up, "..");
    }
    return path;
}

bool bg_is_yaml(const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && (strcasecmp(ending, ".yaml") == 0 || strcasecmp(ending, ".yml") == 0);
}

const char *bg_suite_name(bg_arena *arena, const char *operand)
{
    const char *name = bg_path_name(operand);
    return bg_is_yaml(name) ? bg_copy_bytes(arena, name, (size_t)(strrchr(name, '.') - name))
                            : name;
}

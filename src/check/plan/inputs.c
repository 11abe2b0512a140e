/* `inputs:` skips a benchmark that a change cannot have touched. */
#include <fnmatch.h>
#include <string.h>

#include "check/plan/plan.h"
#include "core/util/file.h"
#include "os/files.h"
#include "project/baseline.h"
#include "project/tree.h"

/*
 * Matches a glob part by part, where "**" stands for any number of parts. A glob that names a
 * folder matches all in it. A submodule or a link to a folder is listed as one path, so any glob
 * that leads into it matches.
 */
static bool matches(bg_strings glob, bg_strings path, bool is_folder)
{
    if (!glob.count || !path.count)
        return !glob.count || is_folder;
    bg_strings glob_rest = {glob.items + 1, glob.count - 1, 0};
    bg_strings path_rest = {path.items + 1, path.count - 1, 0};
    if (bg_equal(glob.items[0], "**"))
        return matches(glob_rest, path, is_folder) || matches(glob, path_rest, is_folder);
    /* Whoever writes "**.c" means any depth too. */
    if (bg_after(glob.items[0], "**") && matches(glob, path_rest, is_folder))
        return true;
    return fnmatch(glob.items[0], path.items[0], 0) == 0 &&
           matches(glob_rest, path_rest, is_folder);
}

typedef struct {
    const char *path;
    bg_strings parts;
    bool is_folder;
} file;
typedef BG_LIST(file) files;

static files split_paths(const bg_project *project, bg_strings paths)
{
    bg_arena *arena = project->arena;
    files split = {0};
    BG_EACH(const char *, path, paths) {
        bool is_folder = bg_is_folder(bg_path(arena, bg_repo_root(project->repo), *path));
        BG_PUSH(arena, &split, (file){*path, bg_split(arena, *path, '/'), is_folder});
    }
    return split;
}

static bool matches_any(bg_strings glob, files list)
{
    BG_EACH(const file, each, list)
        if (matches(glob, each->parts, each->is_folder))
            return true;
    return false;
}

typedef enum { NOTHING, UNCHANGED, CHANGED } glob_state;

typedef struct {
    const bg_project *project;
    files all, changed;
    bg_map known; /* each glob's state, since parameters repeat the same globs */
} changes;

static glob_state look_up(changes *tree, const char *glob)
{
    const bg_project *project = tree->project;
    size_t found;
    if (bg_map_get(&tree->known, glob, &found))
        return (glob_state)found;
    const char *prefix = bg_project_tracked_path(project, project->root);
    const char *whole = bg_path_tidy(project->arena, bg_path(project->arena, prefix, glob));
    bg_strings parts = *whole ? bg_split(project->arena, whole, '/') : (bg_strings){0};
    glob_state result = matches_any(parts, tree->changed) ? CHANGED
                        : matches_any(parts, tree->all)   ? UNCHANGED
                                                          : NOTHING;
    bg_map_put(project->arena, &tree->known, glob, result);
    return result;
}

static int find_symlinks(bg_symlinks *out, const changes *tree, const char *commit, bg_error *err)
{
    const bg_project *project = tree->project;
    if (commit)
        return bg_repo_symlinks(out, project->repo, commit, err);
    *out = (bg_symlinks){0};
    BG_EACH(const file, each, tree->all) {
        const char *path = bg_path(project->arena, bg_repo_root(project->repo), each->path);
        const char *target = bg_link_target(project->arena, path);
        if (*target)
            BG_PUSH(project->arena, out, (bg_symlink){each->path, target});
    }
    return 0;
}

/* Returns the changed path that lies behind a link or that the link leads through, or NULL. */
static const file *change_behind(const changes *tree, const char *target)
{
    BG_EACH(const file, each, tree->changed)
        if (!*target || bg_path_within(each->path, target) || bg_path_within(target, each->path))
            return each;
    return NULL;
}

/* A link counts as changed if anything behind it has changed, even through another link. */
static void follow_symlinks(changes *tree, bg_symlinks links)
{
    bg_arena *arena = tree->project->arena;
    const char *root = bg_repo_root(tree->project->repo);
    BG_EACH(bg_symlink, link, links) {
        const char *folder = bg_path_folder(arena, bg_path(arena, root, link->path));
        link->target =
            bg_path_within(bg_path_tidy(arena, bg_path(arena, folder, link->target)), root);
    }
    for (bool found = true; found;) {
        found = false;
        BG_EACH(bg_symlink, link, links) {
            const file *behind = link->target ? change_behind(tree, link->target) : NULL;
            if (!behind)
                continue;
            file changed = {link->path, bg_split(arena, link->path, '/'),
                            behind->is_folder || !bg_equal(behind->path, link->target)};
            BG_PUSH(arena, &tree->changed, changed);
            link->target = NULL;
            found = true;
        }
    }
}

static bool uses_inputs(const bg_plan *plan)
{
    BG_EACH(const bg_suite_plan, suite_plan, plan->suites)
        BG_EACH(const bg_planned_benchmark, item, suite_plan->benchmarks)
            if (item->task == BG_MEASURE && item->benchmark->inputs.count)
                return true;
    return false;
}

/* New baselines are the reference for the whole suite, so what they absorb has to be seen now. */
static bool changes_baselines(const changes *tree, const bg_suite_plan *suite_plan)
{
    const bg_project *project = tree->project;
    const char *folder =
        bg_project_tracked_path(project, bg_baseline_folder(project, suite_plan->head.name));
    BG_EACH(const file, each, tree->changed)
        if (folder && bg_path_within(each->path, folder))
            return true;
    return false;
}

static int skip_in_suite(bg_plan *plan, const bg_suite_plan *suite_plan, changes *tree,
                         bg_error *err)
{
    bool same_suite = suite_plan->is_unedited && !changes_baselines(tree, suite_plan);
    BG_EACH(bg_planned_benchmark, item, suite_plan->benchmarks) {
        if (item->task != BG_MEASURE || !item->benchmark->inputs.count)
            continue;
        bool untouched = same_suite;
        BG_EACH(const char *, glob, item->benchmark->inputs) {
            glob_state found = look_up(tree, *glob);
            if (found == NOTHING)
                return bg_fail(err,
                               "%s:%zu: the input '%s' of %s matches no file that git tracks; "
                               "mend it, or the benchmark would never run",
                               bg_tree_origin(tree->project, plan->head, suite_plan->head.path),
                               item->benchmark->line, *glob, item->benchmark->name);
            untouched = untouched && found == UNCHANGED;
        }
        item->task = untouched ? BG_SKIP : BG_MEASURE;
        plan->to_measure -= untouched;
    }
    return 0;
}

int bg_plan_skip_unchanged(bg_plan *plan, const bg_session *session, bg_error *err)
{
    if (!uses_inputs(plan))
        return 0;
    const bg_project *project = &session->project;
    bg_strings all, changed;
    if (bg_repo_files(&all, project->repo, plan->head, err) < 0 ||
        bg_repo_changes(&changed, project->repo, plan->base, plan->head, err) < 0)
        return -1;
    changes tree = {project, split_paths(project, all), split_paths(project, changed), {0}};
    bg_symlinks links;
    if (find_symlinks(&links, &tree, plan->head, err) < 0)
        return -1;
    follow_symlinks(&tree, links);
    BG_EACH(const bg_suite_plan, suite_plan, plan->suites)
        if (skip_in_suite(plan, suite_plan, &tree, err) < 0)
            return -1;
    return 0;
}

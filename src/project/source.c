#include "project/source.h"

#include <string.h>

#include "core/util/file.h"
#include "core/util/secrets.h"
#include "project/tree.h"

static int load(bg_suite_source *out, const bg_project *project, const char *commit,
                const char *path, bg_error *err)
{
    bg_arena *arena = project->arena;
    *out = (bg_suite_source){.name = bg_suite_name(arena, path), .path = path};
    if (bg_tree_read(&out->text, project, commit, path, BG_SUITE_FILE_LIMIT, err) < 0)
        return -1;
    if (!out->text.data)
        return 0;

    bg_secrets_exempt(out->name);
    bg_suite_file *file = BG_NEW(arena, bg_suite_file, 1);
    bg_error why;
    if (bg_suite_parse(file, arena, out->text, bg_tree_origin(project, commit, path), &why) < 0)
        out->broken = bg_copy(arena, why.message);
    else
        out->file = file;
    return 0;
}

static int list_yaml(bg_strings *out, const bg_project *project, const char *commit,
                     const char *folder, bg_error *err)
{
    bg_strings all;
    if (bg_tree_list(&all, project, commit, folder, "", err) < 0)
        return -1;
    *out = (bg_strings){0};
    BG_EACH(const char *, path, all)
        if (bg_is_yaml(*path))
            BG_PUSH(project->arena, out, *path);
    return 0;
}

static int load_either_ending(bg_suite_source *out, const bg_project *project, const char *commit,
                              const char *folder, const char *name, bg_error *err)
{
    bg_strings paths;
    if (list_yaml(&paths, project, commit, folder, err) < 0)
        return -1;
    BG_EACH(const char *, path, paths)
        if (bg_equal(bg_suite_name(project->arena, *path), name))
            return load(out, project, commit, *path, err);
    return load(out, project, commit, bg_format(project->arena, "%s/%s.yml", folder, name), err);
}

int bg_source_at(bg_suite_source *out, const bg_project *project, const char *commit,
                 const bg_suite_source *suite, bg_error *err)
{
    if (load(out, project, commit, suite->path, err) < 0)
        return -1;
    return out->text.data
               ? 0
               : load_either_ending(out, project, commit,
                                    bg_path_folder(project->arena, suite->path), suite->name, err);
}

/* Other YAML may lie beside a benchmark's sources, so only this key marks a file as a suite. */
static bool looks_like_suite(const bg_project *project, const char *commit, const char *path)
{
    bg_suite_source source;
    bg_error unreadable;
    return bg_is_yaml(path) && load(&source, project, commit, path, &unreadable) == 0 &&
           source.text.data &&
           (source.file || bg_after(source.text.data, "benchmarks:") ||
            strstr(source.text.data, "\nbenchmarks:"));
}

static void find_nested(bg_strings *out, const bg_project *project, const char *commit,
                        const char *folder, size_t depth)
{
    enum { MAX_DEPTH = 3 }; /* The search only yields a warning, so it need not be complete. */
    bg_strings paths;
    bg_error unreadable;
    if (bg_tree_list(&paths, project, commit, folder, "", &unreadable) < 0)
        return;
    BG_EACH(const char *, path, paths) {
        if (depth && looks_like_suite(project, commit, *path))
            BG_PUSH(project->arena, out, bg_project_shown_path(project, *path));
        else if (depth < MAX_DEPTH && *bg_path_name(*path) != '_')
            find_nested(out, project, commit, *path, depth + 1);
    }
}

const char *bg_nested_suites(const bg_project *project, const char *commit)
{
    bg_strings found = {0};
    find_nested(&found, project, commit, project->suites, 0);
    if (!found.count)
        return NULL;
    return bg_format(project->arena,
                     "suites in subfolders are not run: %s. Move them up into %s; or, to run them "
                     "only by path, start the subfolder's name with _",
                     bg_join(project->arena, found, ", "),
                     bg_project_shown_path(project, project->suites));
}

int bg_sources_all(bg_sources *out, const bg_project *project, const char *commit, bg_error *err)
{
    bg_strings paths;
    if (list_yaml(&paths, project, commit, project->suites, err) < 0)
        return -1;
    *out = (bg_sources){0};
    BG_EACH(const char *, path, paths) {
        bg_suite_source source;
        if (load(&source, project, commit, *path, err) < 0)
            return -1;
        BG_PUSH(project->arena, out, source);
    }
    return 0;
}

static int no_such_suite(const bg_project *project, const char *commit, const char *operand,
                         bg_error *err)
{
    bg_strings names;
    if (list_yaml(&names, project, commit, project->suites, err) < 0)
        return -1;
    const char *folder = bg_tree_origin(project, commit, project->suites);
    const char *nested = names.count ? NULL : bg_nested_suites(project, commit);
    if (nested)
        return bg_fail(err, "there is no suite in %s itself, and %s", folder, nested);
    if (!names.count)
        return bg_fail(err, "there is no suite%s%s in %s; `benchgate init` writes a first one",
                       operand ? " " : "", operand ? operand : "", folder);
    BG_EACH(const char *, name, names)
        *name = bg_suite_name(project->arena, *name);
    return bg_fail(err, "there is no suite '%s' in %s; choose from: %s", operand, folder,
                   bg_join(project->arena, names, ", "));
}

static int load_operand(bg_suite_source *out, const bg_project *project, const char *commit,
                        const char *operand, bg_error *err)
{
    bg_arena *arena = project->arena;
    const char *name = bg_suite_name(arena, operand);
    *out = (bg_suite_source){0};
    if (!bg_equal(name, operand) && !bg_is_folder(operand)) {
        const char *folder = bg_path_resolve(arena, bg_path_folder(arena, operand));
        if (load(out, project, commit, bg_path(arena, folder, bg_path_name(operand)), err) < 0)
            return -1;
    }
    if (!out->text.data && !strchr(operand, '/') &&
        load_either_ending(out, project, commit, project->suites, name, err) < 0)
        return -1;
    return out->text.data ? 0 : no_such_suite(project, commit, operand, err);
}

int bg_sources_load(bg_sources *out, const bg_project *project, const char *commit,
                    bg_strings operands, bg_error *err)
{
    bg_sources found = {0};
    if (!operands.count && bg_sources_all(&found, project, commit, err) < 0)
        return -1;
    BG_EACH(const char *, operand, operands) {
        bg_suite_source source;
        if (load_operand(&source, project, commit, *operand, err) < 0)
            return -1;
        BG_PUSH(project->arena, &found, source);
    }
    if (!found.count)
        return no_such_suite(project, commit, NULL, err);

    *out = (bg_sources){0};
    bg_map seen = {0};
    BG_EACH(const bg_suite_source, source, found) {
        size_t earlier;
        if (!source->file)
            return bg_fail(err, "%s",
                           source->broken ? source->broken : "a suite vanished; run again");
        if (!bg_map_get(&seen, source->name, &earlier)) {
            bg_map_put(project->arena, &seen, source->name, (size_t)(source - found.items));
            BG_PUSH(project->arena, out, *source);
        } else if (!bg_equal(found.items[earlier].path, source->path)) {
            return bg_fail(err, "%s and %s are both the suite '%s'; rename one",
                           bg_project_shown_path(project, found.items[earlier].path),
                           bg_project_shown_path(project, source->path), source->name);
        }
    }
    return 0;
}

const bg_benchmark *bg_owner_of(bg_arena *scratch, const bg_suite_file *suite, const char *result)
{
    for (char *name = bg_copy(scratch, result);;) {
        const bg_benchmark *owner = bg_suite_find(suite, name);
        char *slash = strrchr(name, '/');
        if (owner || !slash)
            return owner;
        *slash = '\0';
    }
}

bool bg_filter_wants(bg_arena *scratch, bg_strings globs, const char *suite,
                     const bg_benchmark *benchmark)
{
    if (benchmark->harness)
        return bg_filter_reaches(globs, suite, benchmark->name);
    BG_EACH(const bg_stage, stage, benchmark->stages)
        if (stage->name &&
            bg_filter_picks(globs, suite,
                            bg_format(scratch, "%s/%s", benchmark->name, stage->name)))
            return true;
    return bg_filter_picks(globs, suite, benchmark->name);
}

bool bg_filter_wants_any(bg_arena *scratch, bg_strings globs, const bg_suite_source *suite)
{
    BG_EACH(const bg_benchmark, benchmark, suite->file->benchmarks)
        if (bg_filter_wants(scratch, globs, suite->name, benchmark))
            return true;
    return false;
}

int bg_nothing_matches(bg_arena *arena, bg_strings globs, bg_error *err)
{
    return bg_fail(err,
                   "no benchmark matches --filter '%s', which must fit from the start of a name; "
                   "put a * in front, or see the names with `benchgate run --runs 1`",
                   bg_join(arena, globs, "' or '"));
}

/* Finds the harness that `cargo bench` runs, from the packages that `cargo metadata` lists. */
#include "commands/init/build_systems/build_systems.h"
#include "commands/init/build_systems/tool.h"
#include "core/util/file.h"
#include "harness/common/detector.h"
#include "harness/table.h"

typedef struct {
    const char *folder;
    bg_strings dependencies;
    bool is_default; /* true if a plain `cargo bench` in the project's root includes the package */
} package;

typedef struct {
    const char *root; /* the project's root, which may be only one member of a workspace */
    BG_LIST(package) packages;
} workspace;

static void read_workspace(void *context, bg_parser *parser, const cJSON *metadata)
{
    workspace *out = context;
    bg_arena *arena = parser->arena;
    bool is_top = bg_equal(bg_need_string(parser, metadata, "workspace_root"), out->root);
    bg_strings defaults = bg_get_strings(parser, metadata, "workspace_default_members");
    bool has_root_package = false;
    const cJSON *each, *dependency, *packages = bg_need_array(parser, metadata, "packages");
    cJSON_ArrayForEach(each, packages) {
        package found = {
            .folder = bg_path_folder(arena, bg_need_string(parser, each, "manifest_path")),
            .is_default = bg_strings_have(defaults, bg_need_string(parser, each, "id")),
        };
        const cJSON *dependencies = bg_need_array(parser, each, "dependencies");
        cJSON_ArrayForEach(dependency, dependencies)
            BG_PUSH(arena, &found.dependencies, bg_need_string(parser, dependency, "name"));
        has_root_package |= bg_equal(found.folder, out->root);
        if (is_top || bg_equal(found.folder, out->root))
            BG_PUSH(arena, &out->packages, found);
    }
    /* Older versions of cargo list no defaults. They take the root's package, or else them all. */
    BG_EACH(package, member, out->packages)
        if (!defaults.count)
            member->is_default = !has_root_package || bg_equal(member->folder, out->root);
}

/* Cargo does not know which functions are benchmarks, so an attribute is looked for in the sources.
 */
static bg_strings folders_with(const char *attribute, const bg_survey *survey, const char *root)
{
    bg_arena *arena = survey->arena;
    bg_strings folders = {0}, sources = bg_survey_find(survey, "*.rs", attribute);
    BG_EACH(const char *, source, sources) {
        const char *folder = bg_path_folder(arena, bg_path(arena, root, *source));
        while (!bg_equal(folder, root) && !bg_exists(bg_path(arena, folder, "Cargo.toml")))
            folder = bg_path_folder(arena, folder);
        bg_strings_add_once(arena, &folders, folder);
    }
    return folders;
}

/* Returns the command that runs the packages in `folders` and those that use one of `crates`. */
static const char *command_for(const workspace *all, bg_strings folders, const char *crates)
{
    const char *command = NULL;
    BG_EACH(const package, each, all->packages) {
        bool uses_it = bg_strings_have(folders, each->folder);
        BG_EACH(const char *, dependency, each->dependencies)
            uses_it |= bg_is_among(*dependency, crates);
        if (!uses_it)
            continue;
        if (!each->is_default)
            return "cargo bench --workspace";
        command = "cargo bench";
    }
    return command;
}

static bool is_nightly(const bg_survey *survey)
{
    return bg_survey_matches(survey, "rust-toolchain", "nightly") ||
           bg_survey_matches(survey, "rust-toolchain.toml", "nightly");
}

bg_guess bg_find_cargo_benchmarks(const bg_survey *survey)
{
    bg_arena *arena = survey->arena;
    bg_guess guess = {.evidence = "Cargo.toml"};
    if (!*bg_survey_read(survey, "Cargo.toml"))
        return guess;

    /* With --no-deps, cargo downloads nothing and writes no Cargo.lock. */
    const char *query = "cargo metadata --no-deps --format-version 1";
    workspace all = {.root = bg_path_resolve(arena, survey->root)};
    bg_bytes answer;
    bg_error err;
    if (bg_run_tool(&answer, survey, bg_split(arena, query, ' '), &err) < 0 ||
        bg_read_answer(&all, read_workspace, arena, answer, query, &err) < 0) {
        bg_strings_add_once(arena, &survey->doubts->tool_failures, err.message);
        return guess;
    }

    BG_EACH_HARNESS(harness) {
        const bg_cargo_signs *signs = harness->detector ? &harness->detector->cargo : NULL;
        if (guess.entries.count || !signs || !signs->crates)
            continue;
        bg_strings folders =
            signs->attribute ? folders_with(signs->attribute, survey, all.root) : (bg_strings){0};
        const char *run = command_for(&all, folders, signs->crates);
        if (!run)
            continue;
        if (command_for(&all, folders, "") && !is_nightly(survey))
            BG_PUSH(arena, &guess.env, "RUSTC_BOOTSTRAP=1");
        guess.build = bg_format(arena, "%s --no-run", run);
        bg_guess_add(&guess, arena,
                     (bg_entry){.name = harness->name,
                                .run = run,
                                .format = harness->name,
                                .output = signs->output});
    }
    return guess;
}

/* JavaScript: vitest's benchmarks, and how a package's dependencies are installed. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "detect/guess.h"
#include "runner/environment.h"
#include "util/file.h"

const char *bg_node_install(const bg_survey *survey)
{
    static const struct {
        const char *lock, *tool, *command;
    } managers[] = {
        {"pnpm-lock.yaml", "pnpm", "pnpm install --frozen-lockfile"},
        {"yarn.lock", "yarn", "yarn install"},
        {"bun.lock", "bun", "bun install"},
        {"bun.lockb", "bun", "bun install"},
    };
    bg_arena *arena = survey->arena;
    bg_strings environment = {0};
    const char *path = getenv("PATH"), *command = "npm install";
    BG_PUSH(arena, &environment, bg_format(arena, "PATH=%s", path ? path : ""));
    for (size_t i = 0; i < BG_COUNT(managers); i++) {
        if (!bg_exists(bg_path(arena, survey->root, managers[i].lock)))
            continue;
        const char *tool = bg_find_program(arena, environment, survey->root, managers[i].tool);
        if (tool && access(tool, X_OK) == 0)
            return managers[i].command;
        command = "npm install --no-package-lock"; /* which would be a second lock file */
    }
    return command;
}

/* The installed version, or else the one that the package asks for. */
static bool has_version(const bg_survey *survey, const char *pattern)
{
    const char *installed = bg_survey_read(survey, "node_modules/vitest/package.json");
    const char *version = bg_capture(survey->arena, installed, "\"version\" *: *\"([0-9.]+)");
    if (!version)
        version = bg_capture(survey->arena, bg_survey_read(survey, "package.json"),
                             "\"vitest\" *: *\"[^0-9\"]*([0-9.]+)");
    if (!version) /* pnpm's "catalog:" */
        version = bg_capture(survey->arena, bg_survey_read(survey, "pnpm-workspace.yaml"),
                             "^ +['\"]?vitest['\"]? *: *[^0-9\n]*([0-9.]+)");
    return version && bg_matches(version, pattern);
}

const char *bg_vitest_options(const bg_survey *survey)
{
    bool is_older = has_version(survey, "^[1-4](\\.|$)");
    return bg_format(survey->arena, " %s %s",
                     is_older ? "--outputJson" : "--reporter=json --outputFile",
                     survey->results_file);
}

/* Code that imports its own package by name gets what was built, which must not be stale. */
static const char *build_for(const bg_survey *survey, const char *manifest)
{
    const char *install = bg_node_install(survey);
    bool is_built = bg_matches(manifest, "\"build\" *: *\"") &&
                    bg_matches(manifest, ": *\"(\\./)?(dist|build|lib|out)/");
    return is_built ? bg_format(survey->arena, "%s && %.*s run build", install,
                                (int)strcspn(install, " "), install)
                    : install;
}

bg_guess bg_find_vitest_benchmarks(const bg_survey *survey)
{
    bg_guess guess = {.evidence = "package.json"};
    bool has_benchmarks = false;
    BG_EACH(const char *, path, survey->files)
        has_benchmarks = has_benchmarks || (bg_matches(*path, "\\.bench(mark)?\\.[cm]?[jt]sx?$") &&
                                            bg_survey_matches(survey, *path, "['\"]vitest['\"]"));
    const char *manifest = bg_survey_read(survey, "package.json");
    if (!bg_matches(manifest, "\"vitest +bench[ \"]") &&
        !(has_benchmarks && bg_matches(manifest, "\"vitest\" *:")))
        return guess;

    /* A script's filters or configuration are kept, but not what it does with the results. */
    const char *own = bg_capture(survey->arena, manifest, "\"vitest +bench( [^\"&|;<>\\\\]*)\"");
    if (!own || bg_matches(own, "--(output|compare|reporter|watch|ui)"))
        own = "";
    bg_entry entry = {
        .name = "vitest",
        .run = bg_format(survey->arena, "node_modules/.bin/vitest bench%s%s%s", own,
                         bg_matches(own, " --run( |$)") ? "" : " --run", bg_vitest_options(survey)),
        .format = "vitest",
        .output = survey->results_file,
    };
    BG_PUSH(survey->arena, &entry.env, "NO_COLOR=1"); /* it colours even what goes to a pipe */
    guess.build = build_for(survey, manifest);
    bg_guess_add(&guess, survey->arena, entry);
    return guess;
}

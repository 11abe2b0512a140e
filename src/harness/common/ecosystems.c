/* What several harnesses need to know about a project of Node or of Python. */
#include <stdlib.h>
#include <unistd.h>

#include "core/util/file.h"
#include "harness/common/guess.h"
#include "runner/environment.h"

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
        command = "npm install --no-package-lock"; /* The project has a lock file already. */
    }
    return command;
}

bool bg_has_src_layout(const bg_survey *survey)
{
    bool has_code = false;
    BG_EACH(const char *, path, survey->files)
        has_code = has_code || (bg_after(*path, "src/") && bg_ends_with(*path, ".py"));
    return has_code && !bg_strings_have(survey->files, "src/__init__.py");
}

/* The command line of `benchgate hook`. */
#include "commands/hook.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/workflow.h"
#include "core/util/file.h"

#define CHECK_OPTIONS                                                                \
    (BG_TAKES_FOLDERS | BG_TAKES(FILTER) | BG_TAKES(MAX_TIME) | BG_TAKES(DEADLINE) | \
     BG_TAKES(STRICT))

/* Rewrites the options for the hook's `check`, which runs in the project root. */
static bg_strings options_for_check(const bg_arguments *arguments, const bg_project *project)
{
    bg_arena *arena = arguments->arena;
    bg_strings words = {0};
    for (bg_option option = 0; option < BG_OPTION_COUNT; option++) {
        uint64_t bit = UINT64_C(1) << option;
        BG_EACH(const char *, given, arguments->values[option]) {
            const char *value = *given;
            if (bit & BG_TAKES_FOLDERS) {
                value = bg_path_resolve(arena, value);
                const char *inside = bg_path_within(value, project->root);
                value = inside ? bg_path(arena, ".", inside) : value;
            }
            if (bit & CHECK_OPTIONS)
                BG_PUSH(
                    arena, &words,
                    bg_format(arena, "--%s%s%s", bg_option_name(option), *value ? "=" : "", value));
        }
    }
    return words;
}

static int install(const bg_arguments *arguments, bg_project *project, bg_error *err)
{
    bg_arena *arena = arguments->arena;
    if (bg_read_settings(&(bg_settings){0}, arguments, err) < 0)
        return -1;

    bg_hook hook;
    if (bg_hook_install(&hook, project, options_for_check(arguments, project), err) < 0)
        return -1;
    bg_print_line(arguments,
                  bg_format(arena, "Installed %s.", bg_project_shown_path(project, hook.path)));
    if (hook.earlier)
        bg_print_line(arguments, bg_format(arena, "Your own hook is now %s, and still runs first.",
                                           bg_path_name(hook.earlier)));
    bg_print_line(arguments,
                  "`git push` now judges the commits that it pushes; --no-verify skips that.");
    return 0;
}

static int uninstall(const bg_arguments *arguments, bg_project *project, bg_error *err)
{
    bg_hook hook;
    if (bg_hook_uninstall(&hook, project, err) < 0)
        return -1;
    const char *outcome = !hook.changed        ? "Nothing to remove: this project is not in"
                          : hook.others        ? "Took this project, but not the others, out of"
                          : hook.has_own_lines ? "Took this project out, and kept your own lines in"
                          : hook.earlier       ? "Removed the hook, and put your own back as"
                                               : "Removed";
    bg_print_line(arguments, bg_format(arguments->arena, "%s %s.", outcome,
                                       bg_project_shown_path(project, hook.path)));
    return 0;
}

static int run(const bg_arguments *arguments, bg_error *err)
{
    const char *action = arguments->operands.items[0];
    bool installs = bg_equal(action, "install");
    if (!installs && !bg_equal(action, "uninstall"))
        return bg_fail(err, "unknown action '%s'; use `hook install` or `hook uninstall`", action);

    bg_project project;
    bg_layout layout = {.suites = bg_option_value(arguments, BG_OPTION_SUITES)};
    if (bg_project_open(&project, arguments->arena, layout, err) < 0)
        return -1;
    int rc = installs ? install(arguments, &project, err) : uninstall(arguments, &project, err);
    bg_project_close(&project);
    return rc;
}

const bg_subcommand bg_hook_command = {
    .name = "hook",
    .operands = "install|uninstall",
    .summary = "install or remove a hook that checks each git push",
    .description =
        "Installs or removes a pre-push hook. The hook runs `benchgate check --head` on\n"
        "each branch being pushed, and refuses the push if that fails. It ignores the\n"
        "working tree, tags and deletions. An existing hook is kept and runs first, and\n"
        "core.hooksPath is honoured. Options given to `install` are passed to each check.\n\n"
        "  benchgate hook install --deadline 2m\n",
    .options = CHECK_OPTIONS,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};

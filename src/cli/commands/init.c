#include "commands/init/init.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/workflow.h"
#include "commands/init/suite_text.h"
#include "core/util/file.h"
#include "core/util/units.h"
#include "harness/common/ecosystems.h"
#include "output/render/wording.h"

enum { MOST_LISTED = 8 };

#define SAY(arguments, ...) bg_print_line(arguments, bg_format((arguments)->arena, __VA_ARGS__))

static void say_lines(const bg_arguments *arguments, const char *label, bg_strings lines,
                      size_t most)
{
    for (size_t i = 0; i < lines.count && i < most; i++)
        SAY(arguments, "  %s%s", label, lines.items[i]);
    if (lines.count > most)
        SAY(arguments, "  and %zu more", lines.count - most);
}

/* A last resort is not announced beside other entries, since it will seldom be run. */
static bg_strings describe_entries(bg_arena *arena, const bg_guess *guess, bool with_last_resort)
{
    bg_strings lines = {0};
    BG_EACH(const bg_entry, entry, guess->entries)
        if (!entry->left_out && (with_last_resort || entry->standing != BG_LAST_RESORT))
            BG_PUSH(arena, &lines,
                    bg_format(arena, "%s%s%s", entry->run,
                              entry->dir ? bg_format(arena, " (in %s)", entry->dir) : "",
                              entry->format     ? bg_format(arena, " (format: %s)", entry->format)
                              : entry->stand_in ? " (as a stand-in)"
                                                : ""));
    return lines;
}

/* Returns the lines that describe the entries. */
static bg_strings announce_trial(const bg_arguments *arguments, const bg_guess *guess)
{
    bg_arena *arena = arguments->arena;
    bg_strings builds = {0}, runs = describe_entries(arena, guess, guess->entries.count == 1);
    BG_EACH(const bg_entry, entry, guess->entries)
        if (entry->wants_packages)
            bg_strings_add_once(arena, &builds, BG_PYTHON_INSTALL);
    BG_EACH(const bg_entry, entry, guess->entries)
        if (entry->build && (guess->entries.count == 1 || entry->standing != BG_LAST_RESORT))
            bg_strings_add_once(
                arena, &builds,
                entry->evidence ? bg_format(arena, "%s (from %s)", entry->build, entry->evidence)
                                : entry->build);
    bg_print_line(arguments, "Trying the suite once. Ctrl-C stops that, and still writes it.");
    say_lines(arguments, "build: ", builds, MOST_LISTED);
    say_lines(arguments, "run:   ", runs, MOST_LISTED);
    fflush(NULL);
    return runs;
}

static void say_output(const bg_arguments *arguments, bg_trial_failure failure)
{
    say_lines(arguments, "\u2502 ", bg_text_lines(arguments->arena, failure.output), SIZE_MAX);
}

static void describe_trial(const bg_arguments *arguments, const bg_init_plan *plan)
{
    const bg_trial *trial = &plan->trial;
    const char *built =
        bg_format(arguments->arena, ", after a build of %s", bg_show(trial->build_time, "ns").text);
    if (trial->results)
        SAY(arguments, "  %zu result%s, %s%s", trial->results, bg_plural(trial->results),
            bg_show(trial->run_time, "ns").text,
            bg_suite_build(arguments->arena, &plan->guess) ? built : "");
    if (trial->interrupted)
        bg_print_line(arguments, "  The trial was interrupted.");
    else if (trial->failure.what)
        SAY(arguments, "  The trial failed: %s", trial->failure.what);
    say_output(arguments, trial->failure);
    if (trial->packages.what && trial->results) {
        bg_print_line(arguments, "  The project's Python packages could not be installed:");
        say_output(arguments, trial->packages);
        SAY(arguments,
            "  So every commit will use the active environment, and a slower dependency will pass. "
            "Once `benchgate requirements` works, start the suite's `build` with: %s",
            BG_PYTHON_INSTALL);
    }
    bg_print_line(arguments, "");
}

/* `announced` is how the entries were described before the trial. */
static void describe_suite(const bg_arguments *arguments, const bg_init_plan *plan,
                           const char *path, bg_strings announced)
{
    bg_strings lines = describe_entries(arguments->arena, &plan->guess, true), news = {0};
    SAY(arguments, "Wrote %s", path);
    BG_EACH(const char *, line, lines)
        if (!bg_strings_have(announced, *line))
            BG_PUSH(arguments->arena, &news, *line);
    say_lines(arguments, "After the trial, it runs: ", news, MOST_LISTED);
    bool has_figures = false, is_untried = false;
    BG_EACH(const bg_entry, entry, plan->guess.entries) {
        has_figures |= entry->figures.count && !entry->left_out;
        is_untried |=
            plan->trial.failure.what && !entry->format && !entry->stand_in && !entry->left_out;
        if (entry->slow_row)
            SAY(arguments,
                "  It does not gate %s. If that is worth the wait, take %s out of `run`.",
                entry->slow_row, entry->exclusion);
        if (entry->left_out)
            SAY(arguments, "  It does not gate %s, which is there as a comment: %s", entry->name,
                entry->left_out);
        else if (entry->stand_in)
            SAY(arguments,
                "  No benchmark was found, so this times %s and only warns. Put a command of your "
                "own in its place, or start a suite for one: benchgate init NAME -- COMMAND",
                entry->stand_in);
    }
    if (has_figures)
        bg_print_line(arguments, "  A command that prints its own speed may run for a fixed time, "
                                 "so those figures are gated. Look over `figures` in the suite.");
    if (is_untried)
        bg_print_line(arguments, "  It times the command as a whole. If that is a harness, add its "
                                 "`format`, or no change will fail.");
}

static void describe_ignored(const bg_arguments *arguments, bg_strings ignored)
{
    bg_strings words = {0};
    BG_EACH(const char *, path, ignored)
        BG_PUSH(arguments->arena, &words, bg_shell_word(arguments->arena, *path));
    if (words.count)
        SAY(arguments,
            "But git ignores what was written, so a commit would hold no gate. Exempt those "
            "folders in .gitignore, with lines such as !/suites/ and !/baselines/, or run: "
            "git add -f %s",
            bg_join(arguments->arena, words, " "));
}

static void describe_tree(const bg_arguments *arguments, const bg_tree_changes *tree)
{
    if (tree->untracked.count)
        bg_print_line(
            arguments,
            "The trial left files that git does not ignore. Add to the repository's .gitignore:");
    say_lines(arguments, "", tree->untracked, MOST_LISTED);
    if (tree->restored.count)
        bg_print_line(arguments, "The benchmarks overwrite these files. The trial put them back, "
                                 "but `record` and `check` will not:");
    say_lines(arguments, "", tree->restored, MOST_LISTED);
    if (tree->copies.count)
        bg_print_line(arguments, "Some files changed while the benchmarks ran. What they held "
                                 "before is now in these copies:");
    say_lines(arguments, "", tree->copies, MOST_LISTED);
    if (tree->rewritten.count)
        bg_print_line(arguments, "The trial changed committed files, as every check will. Commit "
                                 "them, or undo that with `git restore`:");
    say_lines(arguments, "", tree->rewritten, MOST_LISTED);
}

static void describe_next(const bg_arguments *arguments, const bg_init_plan *plan, const char *path)
{
    const bg_trial *trial = &plan->trial;
    describe_tree(arguments, &trial->tree);
    bg_print_line(arguments, "");
    bg_print_line(arguments, "Next:");
    if (trial->failure.what && !trial->interrupted)
        SAY(arguments, "  %s",
            trial->remedy ? trial->remedy
                          : bg_format(arguments->arena, "Mend what failed, or edit %s.", path));
    if (trial->failure.what)
        bg_print_line(arguments, "  benchgate run --runs 1  try it again");
    if (trial->failure.what || !plan->baseline)
        bg_print_line(arguments, "  benchgate record        measure it, for a baseline");
    bg_print_line(arguments, "  git add, git commit     the suite and baselines/");
    bg_print_line(arguments, "  benchgate check         judge a change against its base commit");
    bg_print_line(arguments, "  benchgate hook install  do that before every push");
}

static void describe_ci_file(const bg_arguments *arguments, const bg_init_plan *plan,
                             const char *path)
{
    SAY(arguments, "Wrote %s", path);
    if (plan->ci.comment_path)
        SAY(arguments, "  Beside it is %s, which comments on pull requests once it is merged.",
            bg_path_name(plan->ci.comment_path));
    if (plan->ci.origin)
        SAY(arguments, "  CI will get benchgate from %s", plan->ci.origin);
    else
        SAY(arguments,
            "  Fill in BENCHGATE_SOURCE %s: the git URL that CI can clone benchgate from. "
            "To download a release instead, fill in BENCHGATE_RELEASE_URL.",
            plan->ci.comment_path ? "in both" : "there");
    if (plan->ci.lacks_branch)
        SAY(arguments, "  It checks pushes to main and master. If your default branch is neither, "
                       "name it there.");
    if (plan->ci.step)
        SAY(arguments, "  %s", plan->ci.step);
}

static int set_up(bg_session *session, const bg_arguments *arguments, bg_error *err)
{
    bg_init_request request = {.name =
                                   arguments->plain_operands ? arguments->operands.items[0] : NULL,
                               .service = bg_option_value(arguments, BG_OPTION_CI)};
    for (size_t i = arguments->plain_operands; i < arguments->operands.count; i++)
        BG_PUSH(arguments->arena, &request.command, arguments->operands.items[i]);

    bg_init_plan plan;
    if (bg_plan_init(&plan, session, request, err) < 0)
        return -1;
    bg_end_progress(session);
    BG_EACH(const char *, doubt, plan.doubts)
        bg_print_diagnostic(arguments->arena, "warning", *doubt);
    const char *suite = plan.suite ? bg_project_shown_path(&session->project, plan.suite) : NULL;
    bg_strings announced = suite ? announce_trial(arguments, &plan.guess) : (bg_strings){0};
    int status = bg_init(&plan, session, err);
    bg_end_progress(session);
    if (status < 0)
        return -1;

    if (suite) {
        describe_trial(arguments, &plan);
        describe_suite(arguments, &plan, suite, announced);
    }
    if (plan.baseline)
        SAY(arguments, "Wrote %s", bg_project_shown_path(&session->project, plan.baseline));
    if (plan.ci.path)
        describe_ci_file(arguments, &plan, bg_project_shown_path(&session->project, plan.ci.path));
    describe_ignored(arguments, plan.ignored);
    if (plan.found_nothing)
        SAY(arguments, "But %s", BG_NO_BENCHMARK);
    if (suite)
        describe_next(arguments, &plan, suite);
    return 0;
}

static int run(const bg_arguments *arguments, bg_error *err)
{
    if (arguments->plain_operands > 1)
        return bg_fail(err, "unexpected argument '%s'; a command goes after --",
                       arguments->operands.items[1]);
    return bg_in_session(set_up, arguments, (bg_strings){0}, err);
}

const bg_subcommand bg_init_command = {
    .name = "init",
    .operands = "[NAME] [-- COMMAND...]",
    .summary = "write a first suite, and optionally a CI configuration",
    .description =
        "Writes suites/NAME.yaml, a commented suite that measures COMMAND, or else all\n"
        "the benchmarks that it finds. NAME defaults to core. The suite is built and\n"
        "tried, which gives its first baseline. It is written even if that fails. Results\n"
        "of yours that the trial overwrites are put back. Put options before the --.\n\n"
        "SERVICE is github, gitlab, jenkins, azure, bitbucket, buildkite, circleci,\n"
        "forgejo, gitea or woodpecker.\n\n"
        "  benchgate init -- ./sort --count 100000\n"
        "  benchgate init --ci github\n",
    .options = BG_TAKES(CI) | BG_TAKES(DEADLINE),
    .most_operands = SIZE_MAX,
    .run = run,
};

/* The command line of `benchgate fetch-history`. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "commands/fetch_history.h"

static int run(const bg_arguments *arguments, bg_error *err)
{
    bg_strings words = bg_fetch_history_command_line(arguments->arena, arguments->operands);
    signal(SIGPIPE, SIG_DFL);
    execv(words.items[0], (char **)words.items);
    return bg_fail(err, "cannot run %s: %s; fetch the target branch with git instead",
                   words.items[0], strerror(errno));
}

const bg_subcommand bg_fetch_history_command = {
    .name = "fetch-history",
    .operands = "[TARGET_BRANCH [COMMIT...]]",
    .summary = "give a CI job's clone the history that check needs",
    .description =
        "Runs `git fetch` to complete a shallow, partial, single-branch or reused clone.\n"
        "It brings the default branch, the target of a pull request, the tip before a\n"
        "push, and the files of their history. On a known CI service it needs no\n"
        "operands. A failure is only a warning. `check` itself never fetches.\n\n"
        "  benchgate fetch-history && benchgate check\n",
    .most_operands = SIZE_MAX,
    .run = run,
};

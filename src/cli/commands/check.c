/* The command line of `benchgate check`. */
#include "cli/commands.h"
#include "cli/workflow.h"
#include "commands/memos.h"
#include "output/report/report.h"

static int check(bg_session *session, const bg_arguments *arguments, bg_error *err)
{
    bg_check_request request;
    bg_report report = {0};
    bg_recordings measured;
    int status = bg_read_check_request(&request, arguments, err);
    if (status == 0) {
        request.checked = request.shards ? (bg_strings){0} : bg_recall_checked_commits(session);
        bg_check(&report, &measured, session, &request);
        bg_remember_check(&report, bg_write_json, measured, session, &request);
    }
    bg_end_progress(session);
    return bg_publish_outcome(arguments, &report, status, err);
}

static int run(const bg_arguments *arguments, bg_error *err)
{
    return bg_in_session(check, arguments, arguments->operands, err);
}

const bg_subcommand bg_check_command = {
    .name = "check",
    .operands = "[SUITE...]",
    .summary = "measure a change beside its base, and fail if it regressed",
    .description =
        "Builds the base commit in a cache, measures it and the working tree side by\n"
        "side, and fails what is over 10% slower or takes over 20% more memory. A SUITE\n"
        "is a name or a path; with none, every suite in suites/ is checked.\n\n"
        "The base is the commit that the CI service names, or else the merge-base with\n"
        "the default branch. --mode stored uses its recorded numbers instead of a build.\n\n"
        "What is seen to use nothing that has changed is skipped, unless you pass --all.\n"
        "A failure is profiled, to name the functions that gained the time or the memory.\n\n"
        "Exits 0 on pass or warn, 1 on fail, and 2 if the gate could not do its job.\n\n"
        "  benchgate check\n"
        "  benchgate check core --filter 'sort/*' --against v1.2\n"
        "  benchgate check --junit report.xml --html report.html\n",
    .options = BG_TAKES_BASE | BG_TAKES(HEAD) | BG_TAKES(SHARD) | BG_TAKES(ALL) |
               BG_TAKES(NO_EXPLAIN) | BG_TAKES_SAMPLING | BG_TAKES_REPORTS | BG_TAKES_FOLDERS,
    .most_operands = SIZE_MAX,
    .run = run,
};

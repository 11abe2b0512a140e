/* The command line of `benchgate accept`. */
#include "commands/accept.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/workflow.h"
#include "commands/memos.h"
#include "commands/merge.h"

static int obtain_report(bg_report *report, bg_recordings *measured, bg_session *session,
                         const bg_arguments *arguments, bg_error *err)
{
    const char *path = bg_option_value(arguments, BG_OPTION_FROM);
    bg_check_request request = {0};
    if (path ? bg_report_load(report, session->arena, path, err) < 0
             : bg_read_check_request(&request, arguments, err) < 0)
        return -1;
    request.explaining = BG_EXPLAIN_NOTHING;
    if (!path && !bg_recall_failed_check(report, measured, session, &request))
        bg_check(report, measured, session, &request);
    /* Rows that are gone may be all that is wrong, and those can be accepted. */
    if (bg_count_decided(report, NULL).vanished)
        bg_report_reopen(report, session->arena);
    else
        bg_report_conclude(report, session->arena);
    bool has_error = report->error;
    BG_EACH(const bg_result, result, report->results)
        has_error |= result->status == BG_STATUS_ERROR;
    if (has_error)
        return bg_fail(err,
                       "nothing was accepted, since the check did not finish; mend that first");
    return 0;
}

static int accept(bg_session *session, const bg_arguments *arguments, bg_error *err)
{
    bg_report report = {0};
    bg_recordings measured = {0};
    bg_strings written = {0};
    int status = obtain_report(&report, &measured, session, arguments, err);
    if (status == 0)
        status = bg_accept(&written, &report, measured, session,
                           bg_option_value(arguments, BG_OPTION_REASON), err);
    bg_end_progress(session);
    status = bg_publish_outcome(arguments, &report, status, err);
    if (status < 0 || status == BG_EXIT_ERROR)
        return status;

    bg_print_line(arguments, "");
    BG_EACH(const char *, path, written)
        bg_print_line(arguments, bg_format(session->arena, "wrote %s", *path));
    if (report.status == BG_STATUS_FAIL) {
        bg_print_line(arguments,
                      "Other failures remain; to accept those too, name no suite or filter.");
        return status;
    }
    bg_print_line(arguments, written.count
                                 ? "Commit that with this change, and the gate will let it through."
                                 : "Nothing fails, so there was nothing to accept.");
    return 0;
}

static int run(const bg_arguments *arguments, bg_error *err)
{
    const char *reason = bg_option_value(arguments, BG_OPTION_REASON);
    if (!reason || !*bg_trim(bg_copy(arguments->arena, reason)))
        return bg_fail(err,
                       "accept needs --reason 'why it is worth it', which reviewers will read");
    return bg_in_session(accept, arguments, arguments->operands, err);
}

const bg_subcommand bg_accept_command = {
    .name = "accept",
    .operands = "[SUITE...] --reason TEXT",
    .summary = "let this change's regressions through, with a reason",
    .description =
        "Writes the failures and your reason to a small file under baselines/. Commit\n"
        "that file with the change. It lets this one change pass on any machine, as long\n"
        "as the regression stays near the size that was measured.\n\n"
        "The failures are those of the check that has just failed. If a file or an\n"
        "option has changed since, the check is run again.\n\n"
        "With --from, nothing is measured: the failures come from CI's JSON report.\n\n"
        "  benchgate accept --reason 'Checksums are now verified'\n"
        "  benchgate accept --from report.json --reason 'Checksums are now verified'\n",
    .options = BG_TAKES(REASON) | BG_TAKES(FROM) | BG_TAKES_BASE | BG_TAKES_SAMPLING |
               BG_TAKES_REPORTS | BG_TAKES_FOLDERS,
    .most_operands = SIZE_MAX,
    .run = run,
};

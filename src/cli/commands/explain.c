/* The command line of `benchgate explain`. */
#include "output/view/explain.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/publish.h"
#include "cli/workflow.h"
#include "core/util/file.h"

static int write_folded(const bg_arguments *arguments, const bg_report *report, bg_error *err)
{
    bg_arena *arena = arguments->arena;
    const char *folder = bg_option_value(arguments, BG_OPTION_FOLDED);
    bg_folded_files files = folder ? bg_fold_stacks(arena, report) : (bg_folded_files){0};
    BG_EACH(const bg_folded_file, file, files) {
        const char *path = bg_path(arena, folder, file->name);
        if (bg_emit(path, &file->text, err) < 0)
            return -1;
        bg_print_line(arguments, bg_format(arena, "wrote %s", path));
    }
    return 0;
}

/* Returns why there is no profile, or NULL if there is one. */
static const char *why_unexplained(bg_arena *arena, const bg_report *report)
{
    const char *why =
        "it was not measured in both the base and head; pass --against a commit that has it";
    BG_EACH(const bg_result, result, report->results) {
        const bg_profile *profile = &result->profiles[BG_TIME_PROFILE];
        if (profile->stacks.count)
            return NULL;
        why = profile->note ? profile->note : result->message ? result->message : why;
    }
    return bg_format(arena, "there is no profile: %s", why);
}

static int explain(bg_session *session, const bg_arguments *arguments, bg_error *err)
{
    bg_check_request request;
    if (bg_read_check_request(&request, arguments, err) < 0)
        return bg_publish_early_error(arguments, err);
    request.mode = BG_MODE_PAIRED;
    request.explaining = BG_EXPLAIN_IN_DEPTH;
    request.measures_all = true;
    session->settings.filters = arguments->operands;

    bg_report report;
    bg_recordings measured;
    bg_check(&report, &measured, session, &request);
    bg_end_progress(session);
    const char *error = report.error ? report.error : why_unexplained(session->arena, &report);
    bg_text text = {.arena = session->arena};
    bg_write_explanation(&text, &report, bg_style_for(arguments));
    fputs(bg_text_string(&text), bg_text_stream(arguments));
    if (bg_publish_files(arguments, &report, err) < 0 || write_folded(arguments, &report, err) < 0)
        return -1;
    return error ? bg_fail(err, "%s", error) : 0;
}

static int run(const bg_arguments *arguments, bg_error *err)
{
    return bg_in_session(explain, arguments, (bg_strings){0}, err);
}

const bg_subcommand bg_explain_command = {
    .name = "explain",
    .operands = "NAME",
    .summary = "show which functions a result's time goes to",
    .description =
        "Measures the result NAME as a check would, then profiles both builds, for longer\n"
        "than a check can. It lists the costliest functions, and says where the builds\n"
        "are. --html has a flame graph of the difference.\n\n"
        "Exits 0 whatever the verdict, and 2 if nothing could be profiled.\n\n"
        "  benchgate explain sort/n=1000\n"
        "  benchgate explain go/BenchmarkParse --against v1.2 --html why.html\n",
    .options = BG_TAKES(BASE) | BG_TAKES(AGAINST) | BG_TAKES(HEAD) | BG_TAKES_EFFORT |
               BG_TAKES(CACHE_SIZE) | BG_TAKES(JSON) | BG_TAKES(HTML) | BG_TAKES(FOLDED) |
               BG_TAKES_FOLDERS,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};

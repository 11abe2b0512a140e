/* The command line of `benchgate bisect`. */
#include "output/view/bisect.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/publish.h"
#include "cli/workflow.h"

static int bisect(bg_session *session, const bg_arguments *arguments, bg_error *err)
{
    bg_arena *arena = session->arena;
    bg_bisect_request request = {
        .name = arguments->operands.items[0],
        .good = bg_option_value(arguments, BG_OPTION_GOOD),
        .bad = bg_option_value(arguments, BG_OPTION_BAD),
        .metric = bg_option_value(arguments, BG_OPTION_METRIC),
    };
    bg_bisection bisection;
    if (bg_bisect(&bisection, session, &request, err) < 0)
        bg_report_add_error(&bisection.report, arena, err->message);
    bg_end_progress(session);

    const char *error = bisection.report.error;
    bg_text table = {.arena = arena}, json = {.arena = arena};
    bg_write_bisection(&table, &bisection, bg_style_for(arguments));
    bg_write_bisection_json(&json, &bisection, error);
    fputs(bg_text_string(&table), bg_text_stream(arguments));

    /* The other formats show the last comparison. */
    bg_arguments others = *arguments;
    others.values[BG_OPTION_JSON] = (bg_strings){0};
    if (bg_emit_all(arguments, BG_OPTION_JSON, &json, err) < 0 ||
        bg_publish_files(&others, &bisection.report, err) < 0)
        return -1;
    return error ? bg_fail(err, "%s", error) : 0;
}

static int run(const bg_arguments *arguments, bg_error *err)
{
    if (!bg_option_value(arguments, BG_OPTION_GOOD))
        return bg_fail(err, "bisect needs --good REV, a commit at which the benchmark was fine");
    return bg_in_session(bisect, arguments, (bg_strings){0}, err);
}

const bg_subcommand bg_bisect_command = {
    .name = "bisect",
    .operands = "NAME --good REV",
    .summary = "find the commit that slowed a benchmark, or sped it up",
    .description =
        "Searches history for the commit that made the result NAME slower or bigger, and\n"
        "confirms it against its parent. If that is a merge, it goes on into the branch.\n"
        "If NAME got faster or smaller instead, it finds the commit that did that.\n\n"
        "Commits are built in the cache, so the working tree is not touched. Commits that\n"
        "do not build are skipped.\n\n"
        "Exits 0 with any answer, including that the change was gradual or that there was\n"
        "none. Exits 2 if it could not search.\n\n"
        "  benchgate bisect sort/n=1000 --good v1.2\n"
        "  benchgate bisect etl/load --good main~50 --metric peak_heap\n",
    .options = BG_TAKES(GOOD) | BG_TAKES(BAD) | BG_TAKES(METRIC) | BG_TAKES_EFFORT |
               BG_TAKES(CACHE_SIZE) | BG_TAKES_FOLDERS |
               (BG_TAKES_REPORTS & ~(BG_TAKES(STRICT) | BG_TAKES(VERBOSE))),
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};

/* The command line of `benchgate history`. */
#include "commands/history.h"

#include <string.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "os/allocator.h"
#include "output/view/history.h"

/* Tells A..B from a path such as ../x: no revision starts or ends with a slash. */
static bool is_range(const char *operand)
{
    return strstr(operand, "..") && !strstr(operand, "../") && !strstr(operand, "/..") &&
           !bg_is_yaml(operand);
}

static int read_request(bg_history_request *out, const bg_arguments *arguments, bg_error *err)
{
    *out = (bg_history_request){
        .filters = arguments->values[BG_OPTION_FILTER],
        .machines = arguments->values[BG_OPTION_MACHINE],
        .metrics = arguments->values[BG_OPTION_METRIC],
        .range = bg_option_value(arguments, BG_OPTION_RANGE),
    };
    BG_EACH(const char *, operand, arguments->operands) {
        if (!is_range(*operand))
            BG_PUSH(arguments->arena, &out->suites, bg_suite_name(arguments->arena, *operand));
        else if (out->range)
            return bg_fail(err, "both %s and %s are ranges; give one", out->range, *operand);
        else
            out->range = *operand;
    }
    return 0;
}

static int write_files(const bg_arguments *arguments, bg_option option, const bg_history *history,
                       void (*write)(bg_text *, const bg_history *), bg_error *err)
{
    bg_text text = {.arena = arguments->arena};
    if (arguments->values[option].count)
        write(&text, history);
    return bg_emit_all(arguments, option, &text, err);
}

static int show(const bg_arguments *arguments, const bg_history *history, bg_error *err)
{
    bg_text table = {.arena = arguments->arena};
    bg_write_history_table(&table, history, bg_style_for(arguments));
    fputs(bg_text_string(&table), bg_text_stream(arguments));
    BG_EACH(const char *, warning, history->warnings)
        bg_print_diagnostic(arguments->arena, "warning", *warning);
    if (write_files(arguments, BG_OPTION_JSON, history, bg_write_history_json, err) < 0)
        return -1;
    return write_files(arguments, BG_OPTION_HTML, history, bg_write_history_html, err);
}

static int run_history(const bg_arguments *arguments, bg_error *err)
{
    bg_layout layout = {bg_option_value(arguments, BG_OPTION_SUITES),
                        bg_option_value(arguments, BG_OPTION_BASELINES)};
    bg_history_request request;
    bg_project project;
    if (read_request(&request, arguments, err) < 0 || bg_check_outputs(arguments, err) < 0 ||
        bg_project_open(&project, arguments->arena, layout, err) < 0)
        return -1;
    bg_keep_freed_memory();
    bg_history history;
    int status = bg_gather_history(&history, &project, &request, err);
    bg_project_close(&project);
    return status < 0 ? -1 : show(arguments, &history, err);
}

const bg_subcommand bg_history_command = {
    .name = "history",
    .operands = "[SUITE...]",
    .summary = "show recorded results over git history, and where they shifted",
    .description =
        "Shows the committed baselines along first-parent history, for each machine, and\n"
        "the commits where a benchmark moved to a new level. It measures nothing. Without\n"
        "--metric it shows each benchmark's time (or else its first metric), and its peak\n"
        "memory if that shifted.\n\n"
        "  benchgate history\n"
        "  benchgate history core v1.0..HEAD --filter 'sort/*'\n"
        "  benchgate history --metric allocations --html history.html\n",
    .options = BG_TAKES(RANGE) | BG_TAKES(METRIC) | BG_TAKES(FILTER) | BG_TAKES(MACHINE) |
               BG_TAKES(JSON) | BG_TAKES(HTML) | BG_TAKES(SUITES) | BG_TAKES(BASELINES),
    .most_operands = SIZE_MAX,
    .run = run_history,
};

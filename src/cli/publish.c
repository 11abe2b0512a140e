#include "cli/publish.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/console.h"
#include "core/util/file.h"
#include "output/report/report.h"

/* GitHub drops the whole of a step's summary that is any larger. */
enum { STEP_SUMMARY_LIMIT = 1 << 20 };

static void write_format(const bg_arguments *arguments, bg_option option, const bg_report *report,
                         bg_strings *failures)
{
    if (!arguments->values[option].count)
        return;
    bg_text text = {.arena = bg_arena_child(arguments->arena)};
    bg_report_format_find(bg_option_name(option))->write(&text, report);
    BG_EACH(const char *, path, arguments->values[option]) {
        bg_error failure;
        if (bg_emit(*path, &text, &failure) < 0)
            BG_PUSH(arguments->arena, failures, bg_copy(arguments->arena, failure.message));
    }
    bg_arena_free(text.arena);
}

int bg_publish_files(const bg_arguments *arguments, bg_report *report, bg_error *err)
{
    report->strict = report->strict || bg_option_value(arguments, BG_OPTION_STRICT);
    bg_report_conclude(report, arguments->arena);

    bg_strings failures = {0};
    for (bg_option option = BG_OPTION_JUNIT; option <= BG_OPTION_HTML; option++)
        write_format(arguments, option, report, &failures);
    if (failures.count)
        return bg_fail(err, "%s", bg_join(arguments->arena, failures, "\n"));
    return bg_report_exit_code(report);
}

static int append_summary(const char *path, bg_bytes summary, bg_error *err)
{
    struct stat before;
    if (stat(path, &before) == 0 && (size_t)before.st_size + summary.size > STEP_SUMMARY_LIMIT)
        return bg_fail(err, "it would pass GitHub's 1 MiB; run benchgate in a step of its own");
    int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    int status = fd < 0 ? -1 : bg_write_all(fd, summary.data, summary.size);
    if (status < 0)
        bg_error_set(err, "%s: %s; check GITHUB_STEP_SUMMARY", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    return status;
}

static bool was_asked_for(const bg_arguments *arguments, const char *path)
{
    const char *place = bg_path_resolve(arguments->arena, path);
    for (bg_option option = BG_OPTION_JUNIT; option <= BG_OPTION_HTML; option++)
        BG_EACH(const char *, asked, arguments->values[option])
            if (bg_equal(bg_path_resolve(arguments->arena, *asked), place))
                return true;
    return false;
}

/* Nobody asked for the summary, so a failure to write it leaves the exit code alone. */
static void write_step_summary(const bg_arguments *arguments, const bg_report *report)
{
    const char *path = getenv("GITHUB_STEP_SUMMARY");
    if (!path || !*path || was_asked_for(arguments, path))
        return;
    bg_text text = {.arena = arguments->arena};
    bg_text_add(&text, "\n\n"); /* This ends whatever block the step wrote before. */
    bg_report_format_find("markdown")->write(&text, report);
    bg_error failure;
    if (append_summary(path, bg_text_bytes(&text), &failure) < 0) {
        bg_error_prefix(&failure, "the step summary was not written");
        bg_print_diagnostic(arguments->arena, "warning", failure.message);
    }
}

int bg_publish(const bg_arguments *arguments, bg_report *report, bg_error *err)
{
    int code = bg_publish_files(arguments, report, err);

    bg_text text = {.arena = bg_arena_child(arguments->arena)};
    bg_write_table(&text, report, bg_style_for(arguments));
    if (bg_equal(getenv("GITHUB_ACTIONS"), "true"))
        bg_write_annotations(&text, report);
    write_step_summary(arguments, report);
    fputs(bg_text_string(&text), bg_text_stream(arguments));
    bg_arena_free(text.arena);

    if (report->error)
        bg_print_diagnostic(arguments->arena, "error", report->error);
    return code;
}

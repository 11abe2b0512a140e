#include "cli/workflow.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "cli/console.h"
#include "cli/progress.h"
#include "cli/publish.h"
#include "core/util/units.h"

void bg_end_progress(bg_session *session)
{
    bg_progress_clear(session->settings.context);
}

static int read_quantity(double *out, const bg_arguments *arguments, bg_option option,
                         bg_dimension dimension, bg_error *err)
{
    const char *text = bg_option_value(arguments, option);
    if (text && bg_parse_quantity(out, text, dimension, err) < 0)
        return bg_fail_within(err, "--%s", bg_option_name(option));
    if (text && *out == 0)
        return bg_fail(err, "--%s must be more than zero", bg_option_name(option));
    return 0;
}

int bg_read_settings(bg_settings *out, const bg_arguments *arguments, bg_error *err)
{
    out->layout = (bg_layout){bg_option_value(arguments, BG_OPTION_SUITES),
                              bg_option_value(arguments, BG_OPTION_BASELINES)};
    out->filters = arguments->values[BG_OPTION_FILTER];
    out->machine = bg_option_value(arguments, BG_OPTION_MACHINE);
    out->cache = bg_option_value(arguments, BG_OPTION_CACHE);
    double runs = 0;
    if (read_quantity(&runs, arguments, BG_OPTION_RUNS, BG_PLAIN_NUMBER, err) < 0 ||
        read_quantity(&out->effort.max_time, arguments, BG_OPTION_MAX_TIME, BG_DURATION, err) < 0 ||
        read_quantity(&out->deadline, arguments, BG_OPTION_DEADLINE, BG_DURATION, err) < 0 ||
        read_quantity(&out->cache_size, arguments, BG_OPTION_CACHE_SIZE, BG_SIZE, err) < 0)
        return -1;
    /* The upper limit keeps the conversion to size_t defined. */
    if (runs > 1e9 || runs != (double)(size_t)runs)
        return bg_fail(err, "--runs takes a whole number, such as 20");
    out->effort.min_runs = out->effort.max_runs = (size_t)runs;
    return 0;
}

/* Blocking an ignored signal would deliver it after all, so SIGHUP under nohup is left alone. */
static void hold_interrupts(sigset_t *before)
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < BG_COUNT(interrupts); i++) {
        struct sigaction action;
        if (sigaction(interrupts[i], NULL, &action) == 0 &&
            (action.sa_handler != SIG_IGN || interrupts[i] != SIGHUP))
            sigaddset(&held, interrupts[i]);
    }
    sigprocmask(SIG_BLOCK, &held, before);
}

int bg_in_session(bg_work *work, const bg_arguments *arguments, bg_strings suites, bg_error *err)
{
    bg_progress_line line = bg_progress_begin(arguments->arena);
    bg_settings settings = {
        .suites = suites,
        .on_progress = bg_progress_show,
        .context = &line,
    };
    bg_session session;
    if (bg_check_outputs(arguments, err) < 0 || bg_read_settings(&settings, arguments, err) < 0 ||
        bg_session_open(&session, arguments->arena, &settings, err) < 0)
        return bg_publish_early_error(arguments, err);

    sigset_t before;
    hold_interrupts(&before);
    int status = work(&session, arguments, err);
    bg_end_progress(&session);
    bg_session_close(&session);
    fflush(NULL);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}

static int read_shard(bg_check_request *out, const char *text, bg_error *err)
{
    char *end;
    out->shard = strtoul(text, &end, 10);
    out->shards = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    /* Planning takes memory and time for each shard, so a mistyped N is refused. */
    if (*end || out->shard < 1 || out->shard > out->shards || out->shards > 10000)
        return bg_fail(err, "--shard '%s' is not I/N with I from 1 to N; write it as 2/4", text);
    return 0;
}

static void echo_option(bg_text *out, bg_option option, const char *value)
{
    bg_text_addf(out, " %s%s", option == BG_OPTION_DIRECTORY ? "-" : "--", bg_option_name(option));
    if (*value)
        bg_text_addf(out, "%c%s", bg_after(value, "--") ? '=' : ' ',
                     bg_shell_word(out->arena, value));
}

/* Spells out the given options that a suggested command must repeat. */
static const char *echo(const bg_arguments *arguments, uint64_t options)
{
    bg_text text = {.arena = arguments->arena};
    for (bg_option option = 0; option < BG_OPTION_COUNT; option++)
        if (options >> option & 1)
            BG_EACH(const char *, value, arguments->values[option])
                echo_option(&text, option, *value);
    return bg_text_string(&text);
}

int bg_read_check_request(bg_check_request *out, const bg_arguments *arguments, bg_error *err)
{
    const uint64_t places = BG_TAKES(SUITES) | BG_TAKES(BASELINES) | BG_TAKES(MACHINE);
    const uint64_t terms = places | BG_TAKES(MODE) | BG_TAKES(RUNS) | BG_TAKES(MAX_TIME);
    const char *mode = bg_option_value(arguments, BG_OPTION_MODE);
    const char *shard = bg_option_value(arguments, BG_OPTION_SHARD);
    *out = (bg_check_request){
        .against = bg_option_value(arguments, BG_OPTION_AGAINST),
        .base = bg_option_value(arguments, BG_OPTION_BASE),
        .head = bg_option_value(arguments, BG_OPTION_HEAD),
        .mode = bg_equal(mode, "paired")   ? BG_MODE_PAIRED
                : bg_equal(mode, "stored") ? BG_MODE_STORED
                                           : BG_MODE_UNSET,
        .explaining = bg_option_value(arguments, BG_OPTION_NO_EXPLAIN) ? BG_EXPLAIN_NOTHING
                                                                       : BG_EXPLAIN_FAILURES,
        .measures_all = bg_option_value(arguments, BG_OPTION_ALL),
        .program = bg_format(arguments->arena, "benchgate%s", echo(arguments, BG_TAKES(DIRECTORY))),
        .check_flags = echo(arguments, terms | BG_TAKES(STRICT)),
        .accept_flags = echo(arguments, terms | BG_TAKES(FILTER)),
        .record_flags = echo(arguments, places),
    };
    if (mode && !out->mode)
        return bg_fail(err, "--mode '%s' is unknown; choose paired or stored", mode);
    if (out->against && out->base)
        return bg_fail(err, "--against and --base both choose the base; pass only one");
    return shard ? read_shard(out, shard, err) : 0;
}

int bg_publish_outcome(const bg_arguments *arguments, bg_report *report, int status, bg_error *err)
{
    if (status < 0)
        bg_report_add_error(report, arguments->arena, err->message);
    return bg_publish(arguments, report, err);
}

int bg_publish_early_error(const bg_arguments *arguments, const bg_error *err)
{
    if ((arguments->taken & BG_TAKES_REPORTS) == BG_TAKES_REPORTS) {
        bg_error unwritable; /* The caller's error matters more than this one. */
        bg_publish_files(arguments, &(bg_report){.error = err->message}, &unwritable);
    }
    return -1;
}

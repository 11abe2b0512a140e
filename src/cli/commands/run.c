/* The commands `run` and `record`. Both measure; `record` also saves the results as baselines. */
#include "output/view/run.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/workflow.h"
#include "commands/paired_recording.h"

static void show(const bg_arguments *arguments, bg_recordings recordings)
{
    BG_EACH(const bg_recording, recording, recordings) {
        bg_text table = {.arena = arguments->arena};
        if (recording != recordings.items)
            bg_text_add(&table, "\n");
        bg_write_run_table(&table, recording->suite.name, &recording->run, bg_style_for(arguments));
        fputs(bg_text_string(&table), bg_text_stream(arguments));
    }
}

/* An unfinished run is marked in its file, so that `compare` does not treat it as complete. */
static int write_run_file(const bg_arguments *arguments, bg_recordings recordings, bool finished,
                          bg_error *err)
{
    if (!recordings.count || !bg_option_value(arguments, BG_OPTION_JSON))
        return 0;
    bg_run all = bg_recordings_join(arguments->arena, recordings);
    all.cut_off = finished ? NULL : "the run did not finish, so results are missing; run it again";
    bg_text file = {.arena = arguments->arena};
    bg_run_write(&file, &all);
    return bg_emit_all(arguments, BG_OPTION_JSON, &file, err);
}

static void say_what_was_written(const bg_arguments *arguments, bg_recordings recordings)
{
    bool any = false;
    BG_EACH(const bg_recording, recording, recordings) {
        if (!recording->path)
            continue;
        if (!any)
            bg_print_line(arguments, "");
        bg_print_line(arguments, bg_format(arguments->arena, "wrote %s", recording->path));
        any = true;
    }
    if (any)
        bg_print_line(arguments, "Commit that, and later changes will be judged against it.");
}

static int measure(bg_session *session, const bg_arguments *arguments, bool record, bg_error *err)
{
    bg_recordings recordings;
    int status = bg_measure_suites(&recordings, session, record ? bg_pair_recording : NULL, err);
    bg_end_progress(session);
    show(arguments, recordings);
    const char *nested = session->settings.suites.count || !recordings.count
                             ? NULL
                             : bg_nested_suites(&session->project, NULL);
    if (nested)
        bg_print_diagnostic(arguments->arena, "warning", nested);
    BG_EACH(const bg_recording, recording, recordings)
        BG_EACH(const char *, warning, recording->run.warnings)
            bg_print_diagnostic(arguments->arena, "warning", *warning);
    say_what_was_written(arguments, recordings);
    if (write_run_file(arguments, recordings, status == 0, err) < 0)
        return -1;
    if (status == 0 && bg_recordings_failed(recordings))
        return bg_fail(err, "a benchmark failed%s; mend it, and run again",
                       record ? ", and its entry in the baseline was left as it was" : "");
    return status;
}

static int only_measure(bg_session *session, const bg_arguments *arguments, bg_error *err)
{
    return measure(session, arguments, false, err);
}

static int measure_and_record(bg_session *session, const bg_arguments *arguments, bg_error *err)
{
    return measure(session, arguments, true, err);
}

static int run(const bg_arguments *arguments, bg_error *err)
{
    return bg_in_session(only_measure, arguments, arguments->operands, err);
}

static int record(const bg_arguments *arguments, bg_error *err)
{
    return bg_in_session(measure_and_record, arguments, arguments->operands, err);
}

#define OPTIONS \
    (BG_TAKES_SAMPLING | BG_TAKES(MACHINE) | BG_TAKES(JSON) | BG_TAKES(VERBOSE) | BG_TAKES_FOLDERS)

const bg_subcommand bg_run_command = {
    .name = "run",
    .operands = "[SUITE...]",
    .summary = "measure the working tree, without judging it",
    .description =
        "Builds and measures the working tree, and prints the results. It needs no git\n"
        "repository. --json saves the results in a file that `benchgate compare` reads.\n\n"
        "  benchgate run --filter 'sort/*'\n"
        "  benchgate run --runs 100 --json before.json\n",
    .options = OPTIONS,
    .most_operands = SIZE_MAX,
    .run = run,
};

const bg_subcommand bg_record_command = {
    .name = "record",
    .operands = "[SUITE...]",
    .summary = "measure and write baselines/, for you to commit",
    .description =
        "Measures the working tree, and writes baselines/SUITE/MACHINE.json. Entries that\n"
        "were not measured are kept. Commit the file: stored mode and `history` read its\n"
        "numbers, and checks measure drift (slowdowns that add up) from that commit.\n\n"
        "What has been recorded before is also measured beside the commit that recorded\n"
        "it, so that `history` does not depend on the day or the machine.\n\n"
        "  benchgate record && git add baselines && git commit -m 'Record baselines'\n",
    .options = OPTIONS,
    .most_operands = SIZE_MAX,
    .run = record,
};

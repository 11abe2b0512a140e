/* The command line of `benchgate doctor`. */
#include "output/view/doctor.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/workflow.h"

static int doctor(bg_session *session, const bg_arguments *arguments, bg_error *err)
{
    bg_doctor_report checkup;
    int status = bg_doctor(&checkup, session, err);
    bg_end_progress(session);
    BG_EACH(const bg_diagnosis, diagnosis, checkup.diagnoses)
        if (status == 0 && diagnosis->error)
            status = bg_fail(err, "%s failed; mend it, and run again", diagnosis->name);

    bg_text table = {.arena = session->arena}, json = {.arena = session->arena};
    if (checkup.diagnoses.count)
        bg_write_checkup(&table, &checkup, bg_style_for(arguments));
    bg_write_checkup_json(&json, &checkup, status < 0 ? err->message : NULL);
    fputs(bg_text_string(&table), bg_text_stream(arguments));
    return bg_emit_all(arguments, BG_OPTION_JSON, &json, err) < 0 ? -1 : status;
}

static int run(const bg_arguments *arguments, bg_error *err)
{
    return bg_in_session(doctor, arguments, arguments->operands, err);
}

const bg_subcommand bg_doctor_command = {
    .name = "doctor",
    .operands = "[SUITE...]",
    .summary = "show how small a change this machine can detect",
    .description =
        "Runs each benchmark against itself for a few seconds. Prints its noise, the\n"
        "smallest change that a check could detect in the benchmark's `max_time` (or in\n"
        "--max-time), and advice. Run it on the CI runner, too.\n\n"
        "  benchgate doctor\n",
    .options = BG_TAKES_SAMPLING | BG_TAKES(JSON) | BG_TAKES_FOLDERS,
    .most_operands = SIZE_MAX,
    .run = run,
};

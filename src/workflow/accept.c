#include "workflow/accept.h"

#include <math.h>
#include <string.h>

#include "judge/verdict.h"
#include "project/baseline.h"
#include "util/file.h"
#include "util/secrets.h"

static int write_acceptance(bg_strings *written, const bg_project *project, const char *suite,
                            const bg_acceptance *acceptance, bg_error *err)
{
    bg_arena *arena = project->arena;
    bg_text text = {.arena = arena};
    bg_acceptance_write(&text, acceptance);
    /* Named by its content, so that two branches never write the same file. */
    const char *slug = bg_slug(arena, bg_mask(arena, acceptance->reason), 40);
    uint64_t hash = bg_hash(0, text.data);
    const char *path = bg_project_shown_path(
        project, bg_format(arena, "%s/%s%s%08x.json", bg_acceptance_folder(project, suite), slug,
                           *slug ? "-" : "", (uint32_t)(hash ^ hash >> 32)));
    BG_PUSH(arena, written, path);
    return bg_file_replace(arena, path, bg_text_bytes(&text), err);
}

/* A report does not say how a metric was measured, so that is copied from `old`, if any. */
static void add_metrics(bg_run *run, bg_arena *arena, const bg_result *result,
                        const bg_measurement *old)
{
    BG_EACH(const bg_finding, finding, result->findings) {
        if (isnan(finding->head))
            continue;
        bg_measurement *entry = bg_run_entry(arena, run, result->name);
        entry->stage_of = result->stage_of;
        entry->context = result->context;
        entry->details = result->details;
        entry->in_process = old && old->in_process;

        const bg_metric *before = bg_metric_find(old, finding->name);
        bg_metric *metric =
            bg_metric_entry(arena, entry, finding->name, finding->unit, finding->higher_is_better);
        metric->value = finding->head;
        metric->samples = finding->head_samples;
        metric->percentiles = finding->percentiles;
        metric->incidental = before && before->incidental;
    }
}

/* The SUITE operand for a suite: its name where none was given, NULL where only others were. */
static const char *operand_for(const bg_session *session, const char *suite)
{
    BG_EACH(const char *, operand, session->settings.suites)
        if (bg_equal(bg_suite_name(session->arena, *operand), suite))
            return *operand;
    return session->settings.suites.count ? NULL : suite;
}

/* In paired mode the acceptance itself moves the baseline commit, which is all that is needed. */
static int record_from_report(bg_recording *out, const bg_report *report, bg_session *session,
                              const bg_report_suite *suite, bg_error *err)
{
    const bg_project *project = &session->project;
    const char *operand = operand_for(session, suite->name), *machine = suite->machine.name;
    bg_sources sources;
    if (strchr(suite->name, '/') || (machine && strchr(machine, '/')))
        return bg_fail(err, "the report names a suite or machine with a slash in it; pass the "
                            "report as `benchgate check --json` wrote it");
    if (bg_sources_load(&sources, project, NULL, (bg_strings){&operand, 1, 0}, err) < 0)
        return -1;
    if (!bg_equal(suite->mode, "stored") || !machine)
        return 0;

    const bg_run *old;
    if (bg_baseline_load(&old, project, NULL, suite->name, machine, err) < 0)
        return -1;
    bg_run reported = {.commit = report->head.commit, .machine = suite->machine};
    BG_EACH(const bg_result, result, report->results)
        if (bg_equal(result->suite, suite->name))
            add_metrics(&reported, session->arena, result, bg_run_find(old, result->name));
    out->path = bg_project_shown_path(project, bg_baseline_path(project, suite->name, machine));
    /* The report may be of a filtered check, so results that it lacks stay in the baseline. */
    return bg_baseline_update(project, sources.items, &reported, false, err);
}

static int accept_suite(bg_strings *written, bg_report *report, bg_recordings measured,
                        bg_session *session, const bg_report_suite *suite, const char *reason,
                        bg_error *err)
{
    bg_acceptance acceptance = {.reason = reason, .base = report->base.commit};
    BG_EACH(bg_result, result, report->results)
        if (result->status == BG_STATUS_FAIL && bg_equal(result->suite, suite->name) &&
            bg_filter_picks(session->settings.filters, suite->name, result->name))
            bg_accept_result(&acceptance, session->arena, result);
    if (!acceptance.allowances.count)
        return 0;

    bg_recording recording = {0};
    BG_EACH(const bg_recording, each, measured)
        if (bg_equal(each->suite.name, suite->name))
            recording = *each;
    if ((measured.count ? bg_record(&recording, session, err)
                        : record_from_report(&recording, report, session, suite, err)) < 0 ||
        write_acceptance(written, &session->project, suite->name, &acceptance, err) < 0)
        return -1;
    if (recording.path)
        BG_PUSH(session->arena, written, recording.path);
    return 0;
}

int bg_accept(bg_strings *written, bg_report *report, bg_recordings measured, bg_session *session,
              const char *reason, bg_error *err)
{
    const bg_project *project = &session->project;
    *written = (bg_strings){0};
    if (project->repo && !bg_project_tracked_path(project, project->baselines))
        return bg_fail(err,
                       "an acceptance only holds as part of a change, and %s is outside the "
                       "repository; pass --baselines a folder inside it",
                       project->baselines);
    BG_EACH(const bg_report_suite, suite, report->suites)
        if (operand_for(session, suite->name) &&
            accept_suite(written, report, measured, session, suite, reason, err) < 0)
            return -1;
    return 0;
}

#include "commands/record.h"

#include <math.h>

#include "check/arms/build.h"
#include "check/comparison/comparison.h"
#include "core/util/file.h"
#include "os/crowding.h"
#include "project/baseline.h"

/* Pairing measures each benchmark once more, so it gets half of the time until the deadline. */
static const double FOR_PAIRING = 0.5;
/* A program that waits for a core this much takes a third longer, far over any threshold. */
static const double CROWDED = 0.25;
/* A check with the default thresholds reports no difference under this. */
static const double NOISE = 0.05;

static size_t count_failures(const bg_run *run)
{
    size_t failures = 0;
    BG_EACH(const bg_measurement, each, run->measurements)
        failures += each->error != NULL;
    return failures;
}

bool bg_recordings_failed(bg_recordings recordings)
{
    BG_EACH(const bg_recording, recording, recordings)
        if (count_failures(&recording->run))
            return true;
    return false;
}

static const char *baseline_of(const bg_recording *recording, const bg_project *project)
{
    return bg_project_shown_path(
        project, bg_baseline_path(project, recording->suite.name, recording->run.machine.name));
}

/* Whether a result's code is as it was at the last recording, and its figure is within noise. */
static bool says_nothing_new(const bg_measurement *fresh, const bg_measurement *old)
{
    const bg_metric *now = bg_main_metric(fresh);
    const bg_metric *then = now ? bg_metric_find(old, now->name) : NULL;
    return then && now->paired.low == 1 && now->paired.high == 1 &&
           fresh->metrics.count == old->metrics.count &&
           fabs(now->value - then->value) <= NOISE * fabs(then->value);
}

/* If only some entries differ, only they are rewritten, so that two branches' recordings merge. */
static bg_run without_noise(bg_arena *arena, const bg_run *fresh, const bg_run *old)
{
    bg_run quiet = {.commit = old->commit, .machine = fresh->machine};
    size_t kept = 0;
    BG_EACH(const bg_measurement, each, fresh->measurements) {
        const bg_measurement *before = bg_run_find(old, each->name);
        bool is_kept = says_nothing_new(each, before);
        *bg_run_entry(arena, &quiet, each->name) = is_kept ? *before : *each;
        kept += is_kept;
    }
    return kept && kept < fresh->measurements.count ? quiet : *fresh;
}

static int write_baseline(bg_recording *recording, const bg_session *session, bg_error *err)
{
    if (count_failures(&recording->run) == recording->run.measurements.count)
        return 0;
    const bg_project *project = &session->project;
    bool complete = !session->settings.filters.count;
    const bg_run *old;
    if (bg_baseline_load(&old, project, NULL, recording->suite.name, recording->run.machine.name,
                         err) < 0)
        return -1;
    bg_run run = old ? without_noise(session->arena, &recording->run, old) : recording->run;
    if (bg_baseline_update(project, &recording->suite, &run, complete, err) < 0)
        return -1;
    recording->path = baseline_of(recording, project);
    return 0;
}

/* Checks the file first, so that a long measurement is not lost because it cannot be saved. */
static int check_recordable(const bg_recording *recording, const bg_project *project, bg_error *err)
{
    const bg_run *old;
    if (bg_baseline_load(&old, project, NULL, recording->suite.name, recording->run.machine.name,
                         err) < 0)
        return bg_fail(err, "%s\nIt was left as it is. To record afresh, delete it first.",
                       err->message);
    return bg_file_check_writable(project->arena, baseline_of(recording, project), err);
}

static int measure_suite(bg_recording *recording, bg_session *session, bg_before_writing *record,
                         size_t *left, bg_error *err)
{
    const bg_suite_source *suite = &recording->suite;
    bg_platform platform;
    if (bg_platform_of(&platform, session, suite->file, err) < 0)
        return -1;
    recording->run.machine = platform.machine;
    if ((record && check_recordable(recording, &session->project, err) < 0) ||
        bg_build_working_tree(session, suite, err) < 0)
        return -1;

    bg_crowding crowding = {0};
    BG_EACH(const bg_benchmark, benchmark, suite->file->benchmarks) {
        if (!bg_filter_wants(session->arena, session->settings.filters, suite->name, benchmark))
            continue;
        bg_benchmark_comparison comparison = {
            .suite = suite->name,
            .arms = {[BG_HEAD] = {benchmark, .root = session->project.root}},
            .effort = bg_session_effort(session, benchmark->effort, false),
            .filters = session->settings.filters,
            .benchmarks_after = --*left,
            .time_kept = record ? FOR_PAIRING : 0,
        };
        bg_comparison_outcome outcome;
        if (bg_run_comparison(&outcome, session, &comparison, err) < 0)
            return -1;
        bg_run_absorb(session->arena, &recording->run, &outcome.head);
        if (record)
            bg_probe_crowding(&crowding);
    }
    if (!record)
        return 0;
    if (bg_share_queued(crowding) > CROWDED)
        BG_PUSH(session->arena, &recording->run.warnings,
                bg_format(session->arena,
                          "%s: this machine is busy, and a program waits for a core %.0f%% of the "
                          "time, so the recorded times are too high; record again when it is quiet",
                          suite->name, 100 * bg_share_queued(crowding)));
    record(recording, session);
    return write_baseline(recording, session, err);
}

/* The commit is only a label, so measuring works without a readable repository. */
static const char *current_commit(bg_project *project)
{
    bg_error ignored;
    return bg_project_need_repo(project, &ignored) == 0 ? bg_repo_head(project->repo) : NULL;
}

int bg_measure_suites(bg_recordings *out, bg_session *session, bg_before_writing *record,
                      bg_error *err)
{
    const bg_settings *settings = &session->settings;
    *out = (bg_recordings){0};
    bg_sources suites;
    if (bg_sources_load(&suites, &session->project, NULL, settings->suites, err) < 0 ||
        bg_session_claim_tree(session, err) < 0)
        return -1;

    const char *commit = current_commit(&session->project);
    bg_strings troubles = {0};
    size_t left = 0;
    BG_EACH(const bg_suite_source, suite, suites)
        BG_EACH(const bg_benchmark, benchmark, suite->file->benchmarks)
            left += bg_filter_wants(session->arena, settings->filters, suite->name, benchmark);
    BG_EACH(const bg_suite_source, suite, suites) {
        if (!bg_filter_wants_any(session->arena, settings->filters, suite))
            continue;
        /* One suite's trouble leaves the others worth measuring. */
        bg_recording recording = {.suite = *suite, .run.commit = commit};
        if (measure_suite(&recording, session, record, &left, err) < 0)
            bg_strings_add_once(session->arena, &troubles, err->message);
        if (recording.run.measurements.count)
            BG_PUSH(session->arena, out, recording);
        if (troubles.count && bg_host_interrupted(&session->host))
            break;
    }
    if (troubles.count)
        return bg_fail(err, "%s", bg_join(session->arena, troubles, "\n"));
    return out->count ? 0 : bg_nothing_matches(session->arena, settings->filters, err);
}

static bool is_shared(bg_recordings recordings, const char *name)
{
    size_t holders = 0;
    BG_EACH(const bg_recording, recording, recordings)
        holders += bg_run_find(&recording->run, name) != NULL;
    return holders > 1;
}

bg_run bg_recordings_join(bg_arena *arena, bg_recordings recordings)
{
    bg_run all = {0};
    if (recordings.count)
        all = (bg_run){.commit = recordings.items->run.commit,
                       .machine = recordings.items->run.machine};
    BG_EACH(const bg_recording, recording, recordings) {
        BG_EACH(const bg_measurement, each, recording->run.measurements) {
            bg_measurement entry = *each;
            if (is_shared(recordings, each->stage_of ? each->stage_of : each->name)) {
                entry.name = bg_path(arena, recording->suite.name, each->name);
                if (each->stage_of)
                    entry.stage_of = bg_path(arena, recording->suite.name, each->stage_of);
            }
            *bg_run_entry(arena, &all, entry.name) = entry;
        }
    }
    return all;
}

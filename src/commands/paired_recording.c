#include "commands/paired_recording.h"

#include <math.h>
#include <string.h>

#include "core/saved/saved.h"
#include "core/stats/stats.h"
#include "core/util/units.h"
#include "harness/import/import.h"
#include "project/baseline.h"

static double rounded(double ratio, double otherwise)
{
    /* Four digits are finer than any measurement, and keep the baseline's lines short. */
    enum { DIGITS = 4 };
    return bg_round_to_digits(isfinite(ratio) ? ratio : otherwise, DIGITS);
}

static bg_ratio ratio_to_baseline(const bg_result *result, const char *metric)
{
    const bg_finding *finding = bg_finding_find(result, metric);
    if (result->verdict == BG_VERDICT_SKIPPED)
        return (bg_ratio){1, 1, 1};
    if (!finding)
        return (bg_ratio){0};
    /* Drift is NaN where the base has the baseline commit's code, so the change stands for it. */
    bg_ratio found = isnan(finding->drift.ratio) ? finding->change : finding->drift;
    double ratio = rounded(found.ratio, 0);
    return (bg_ratio){ratio, rounded(found.low, ratio), rounded(found.high, ratio)};
}

static void take_ratios(bg_measurement *entry, const bg_result *result, const char *commit)
{
    BG_EACH(bg_metric, metric, entry->metrics) {
        metric->paired = ratio_to_baseline(result, metric->name);
        entry->paired_with = metric->paired.ratio > 0 ? commit : entry->paired_with;
    }
}

static bg_numbers multiplied(bg_arena *arena, bg_numbers numbers, double factor)
{
    bg_numbers product = {0};
    BG_EACH(const double, number, numbers)
        BG_PUSH(arena, &product, *number * factor);
    return product;
}

/* A figure that agrees with the check's own, as a count does, is taken from there to stay exact. */
static bg_metric scaled(bg_arena *arena, bg_metric metric, const bg_metric *own, double ratio)
{
    /* Rounding a ratio to four digits moves it by less than this. */
    const double ratios_rounding = 0.001;
    double factor = metric.higher_is_better ? 1 / ratio : ratio;
    if (ratio <= 0 || metric.value == 0 ||
        fabs(metric.value * factor - own->value) <= ratios_rounding * fabs(own->value))
        return *own;
    bg_percentiles tail = metric.percentiles;
    metric.value *= factor;
    metric.samples = multiplied(arena, metric.samples, factor);
    metric.means = multiplied(arena, metric.means, factor);
    metric.percentiles = (bg_percentiles){tail.p50 * factor, tail.p90 * factor, tail.p99 * factor};
    return metric;
}

bg_measurement bg_carry_forward(bg_arena *arena, const bg_measurement *recorded,
                                const bg_measurement *head, const bg_result *result,
                                const char *commit)
{
    bg_measurement entry = *recorded;
    entry.paired_with = NULL;
    memset(&entry.metrics, 0, sizeof entry.metrics);
    BG_EACH(const bg_metric, metric, recorded->metrics) {
        double ratio = ratio_to_baseline(result, metric->name).ratio;
        const bg_metric *own = bg_metric_find(head, metric->name);
        BG_PUSH(arena, &entry.metrics, own ? scaled(arena, *metric, own, ratio) : *metric);
    }
    take_ratios(&entry, result, commit);
    return entry;
}

/* One result's previous recording. */
typedef struct {
    const char *name;
    const char *file;   /* this machine's baseline; NULL if any machine's will do */
    const char *commit; /* the commit that recorded it, once that is found */
} predecessor;
typedef BG_LIST(predecessor) predecessors;

static int list_recorded(predecessors *out, const bg_recording *recording,
                         const bg_project *project, bg_error *err)
{
    const char *head = bg_repo_head(project->repo), *suite = recording->suite.name;
    const char *own = recording->run.machine.name;
    bg_strings machines;
    bg_map listed = {0};
    if (bg_baseline_machines(&machines, project, head, suite, err) < 0)
        return -1;
    for (size_t i = 0; i <= machines.count; i++) {
        const char *machine = i ? machines.items[i - 1] : own;
        const bg_run *baseline;
        if (!bg_strings_have(machines, machine))
            continue;
        if (bg_baseline_load(&baseline, project, head, suite, machine, err) < 0)
            return -1;
        BG_EACH(const bg_measurement, each, recording->run.measurements) {
            if (each->error || bg_map_get(&listed, each->name, NULL) ||
                !bg_run_find(baseline, each->name))
                continue;
            bg_map_put(project->arena, &listed, each->name, 0);
            BG_PUSH(project->arena, out,
                    (predecessor){each->name, i ? NULL : bg_format(project->arena, "%s.json", own),
                                  NULL});
        }
    }
    return 0;
}

/* A version that cannot be read has recorded nothing. */
static bg_run read_version(bg_arena *arena, bg_repo *repo, const char *content)
{
    bg_bytes text;
    bg_run run;
    bg_error unreadable;
    return content &&
                   bg_repo_read_content(&text, arena, repo, content, BG_RESULT_FILE_LIMIT,
                                        &unreadable) == 0 &&
                   bg_read_baseline(&run, arena, text, "", &unreadable) == 0
               ? run
               : (bg_run){0};
}

static bool is_kept(const bg_measurement *before, const bg_measurement *after)
{
    BG_EACH(const bg_metric, metric, after->metrics) {
        const bg_metric *old = bg_metric_find(before, metric->name);
        if (!old || old->value != metric->value)
            return false;
    }
    return before && bg_equal(before->paired_with, after->paired_with);
}

/* Marks the wanted results that this version recorded, and returns how many there were. */
static size_t find_in_version(predecessors wanted, const bg_project *project, const char *commit,
                              const bg_version *version)
{
    bg_arena *scratch = bg_arena_child(project->arena);
    bg_run after = read_version(scratch, project->repo, version->content);
    bg_run before = read_version(scratch, project->repo, version->previous);
    size_t found = 0;
    BG_EACH(predecessor, each, wanted) {
        const bg_measurement *entry = bg_run_find(&after, each->name);
        if (each->commit || !entry || (each->file && !bg_equal(each->file, version->path)) ||
            is_kept(bg_run_find(&before, each->name), entry))
            continue;
        each->commit = commit;
        found++;
    }
    bg_arena_free(scratch);
    return found;
}

static int find_predecessors(predecessors *out, const bg_recording *recording,
                             const bg_project *project, bg_error *err)
{
    const char *head = project->repo ? bg_repo_head(project->repo) : NULL;
    const char *folder =
        head ? bg_project_tracked_path(project, bg_baseline_folder(project, recording->suite.name))
             : NULL;
    bg_log log = {0};
    if (folder && (list_recorded(out, recording, project, err) < 0 ||
                   (out->count && bg_repo_log(&log, project->repo, NULL, head, folder, err) < 0)))
        return -1;
    size_t found = 0;
    BG_EACH(const bg_edit, edit, log.edits) {
        /* The oldest commit of a shallow clone only seems to have recorded everything. */
        if (log.cut_off && found < out->count && edit == log.edits.items + log.edits.count - 1)
            return bg_fail(err, "%s", log.cut_off);
        BG_EACH(const bg_version, version, edit->files)
            if (found < out->count && !strchr(version->path, '/'))
                found += find_in_version(*out, project, edit->commit.id, version);
    }
    return 0;
}

static void warn_of_unpaired(bg_recording *recording, bg_arena *arena, const char *why)
{
    bg_strings_add_once(arena, &recording->run.warnings,
                        bg_format(arena,
                                  "%s: not all was measured beside its previous recording, so "
                                  "`history` has only the recorded figures to go by: %s",
                                  recording->suite.name, why));
}

static void pair_with(const char *commit, predecessors all, bg_recording *recording,
                      bg_session *session)
{
    bg_strings names = {0};
    BG_EACH(const predecessor, each, all)
        if (bg_equal(each->commit, commit))
            BG_PUSH(session->arena, &names, each->name);
    bg_settings asked = session->settings;
    const char *suite = bg_project_shown_path(&session->project, recording->suite.path);
    session->settings.suites = (bg_strings){&suite, 1, 0};
    session->settings.filters = names.count < all.count ? names : asked.filters;
    bg_check_request request = {.against = commit,
                                .mode = BG_MODE_PAIRED,
                                .explaining = BG_EXPLAIN_NOTHING,
                                .program = "",
                                .check_flags = "",
                                .accept_flags = "",
                                .record_flags = ""};
    bg_report report;
    bg_check(&report, &(bg_recordings){0}, session, &request);
    session->settings = asked;

    BG_EACH(const bg_result, result, report.results) {
        bg_measurement *entry = bg_run_find(&recording->run, result->name);
        if (entry && bg_strings_have(names, entry->name))
            take_ratios(entry, result, commit);
        if (result->verdict == BG_VERDICT_ERROR ||
            (result->output && !bg_result_was_compared(result)))
            warn_of_unpaired(recording, session->arena, result->message);
    }
    if (report.error)
        warn_of_unpaired(recording, session->arena, report.error);
}

/* Stored mode is skipped, since such a suite's other commits are slow or impossible to build. */
void bg_pair_recording(bg_recording *recording, bg_session *session)
{
    predecessors all = {0};
    bg_strings commits = {0};
    bg_error why;
    if (recording->suite.file->mode == BG_MODE_STORED)
        return;
    if (find_predecessors(&all, recording, &session->project, &why) < 0)
        warn_of_unpaired(recording, session->arena, why.message);
    BG_EACH(const predecessor, each, all)
        if (each->commit)
            bg_strings_add_once(session->arena, &commits, each->commit);
    BG_EACH(const char *, commit, commits)
        pair_with(*commit, all, recording, session);
}

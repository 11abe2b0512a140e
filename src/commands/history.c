#include "commands/history.h"

#include <stdlib.h>
#include <string.h>

#include "core/saved/saved.h"
#include "core/stats/chain.h"
#include "core/stats/shifts.h"
#include "core/util/file.h"
#include "core/util/random.h"
#include "harness/import/import.h"

typedef struct {
    bg_series series;
    bool always_shown; /* If this is false, the series is shown only if it has shifted. */
} metric_history;

/* One benchmark of one baseline file. */
typedef struct {
    const char *name;
    bool picked;
    uint64_t signature; /* the signature of its latest recording */
    BG_LIST(metric_history) metrics;
} entry;

/* One file baselines/SUITE/MACHINE.json, through all its versions. */
typedef struct {
    const char *suite, *machine;
    BG_LIST(entry) entries;
    bg_map index;
} baseline;

typedef struct {
    bg_arena *arena;
    bg_repo *repo;
    const bg_history_request *request;
    const char *folder; /* the baselines' folder, as a path in the repository */
    bg_history *history;
    BG_LIST(baseline) files;
    bg_map index;
    bg_map reached; /* for each commit so far, the history's length at that commit */
    bg_strings suites, machines, metrics; /* the names seen, to check the request against */
} collector;

static bool picks(bg_strings wanted, const char *name)
{
    return !wanted.count || bg_strings_have(wanted, name);
}

static entry *entry_for(collector *all, baseline *file, const char *name)
{
    size_t place = file->entries.count;
    if (!bg_map_get(&file->index, name, &place)) {
        name = bg_copy(all->arena, name);
        bg_map_put(all->arena, &file->index, name, place);
        bool picked = bg_filter_picks(all->request->filters, file->suite, name);
        BG_PUSH(all->arena, &file->entries, (entry){.name = name, .picked = picked});
    }
    return &file->entries.items[place];
}

/* A metric whose unit or direction changes starts a new series. */
static metric_history *history_of(collector *all, const baseline *file, entry *benchmark,
                                  const bg_metric *metric)
{
    BG_EACH(metric_history, known, benchmark->metrics)
        if (bg_equal(known->series.metric, metric->name) &&
            bg_equal(known->series.unit, metric->unit) &&
            known->series.higher_is_better == metric->higher_is_better)
            return known;
    bg_series series = {
        .suite = file->suite,
        .machine = file->machine,
        .name = benchmark->name,
        .metric = bg_copy(all->arena, metric->name),
        .unit = bg_copy(all->arena, metric->unit),
        .higher_is_better = metric->higher_is_better,
    };
    BG_PUSH(all->arena, &benchmark->metrics, (metric_history){.series = series});
    return &benchmark->metrics.items[benchmark->metrics.count - 1];
}

static uint64_t mix(uint64_t signature, double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bg_random_next(&(bg_random){signature ^ bits});
}

/*
 * `record --filter` copies the entries that it does not measure. Samples that scatter never come
 * out the same twice, so they tell a copy from a new measurement. Without scatter, this returns 0.
 */
static uint64_t signature_of(const bg_measurement *measurement)
{
    uint64_t signature = bg_hash(0, measurement->paired_with);
    bool scatters = measurement->paired_with;
    BG_EACH(const bg_metric, metric, measurement->metrics) {
        signature = mix(signature, metric->value);
        BG_EACH(const double, sample, metric->samples) {
            signature = mix(signature, *sample);
            scatters |= *sample != metric->samples.items[0];
        }
    }
    return scatters ? signature : 0;
}

/* Finds another machine's series of the same metric that ends at the commit `reached`. */
static const bg_series *find_predecessor(const collector *all, const bg_series *own, size_t reached)
{
    size_t place;
    BG_EACH(const baseline, file, all->files) {
        if (!bg_equal(file->suite, own->suite) || !bg_map_get(&file->index, own->name, &place))
            continue;
        BG_EACH(const metric_history, each, file->entries.items[place].metrics) {
            const bg_series *other = &each->series;
            if (bg_equal(other->metric, own->metric) && bg_equal(other->unit, own->unit) &&
                other->points.count &&
                other->points.items[other->points.count - 1].commit + 1 == reached)
                return other;
        }
    }
    return NULL;
}

static void add_point(collector *all, bg_series *series, const bg_measurement *measurement,
                      const bg_metric *metric)
{
    size_t reached = 0;
    if (measurement->paired_with && metric->paired.ratio > 0)
        bg_map_get(&all->reached, measurement->paired_with, &reached);
    const bg_series *predecessor =
        series->points.count ? NULL : find_predecessor(all, series, reached);
    if (predecessor)
        bg_chain_continue(all->arena, series, predecessor);
    size_t earlier = series->points.count;
    while (earlier && series->points.items[earlier - 1].commit >= reached)
        earlier--;
    bg_chain_add(all->arena, series, all->history->commits.count, metric->value,
                 earlier ? &series->points.items[earlier - 1] : NULL, metric->paired);
}

static void add_points(collector *all, baseline *file, entry *benchmark,
                       const bg_measurement *measurement)
{
    bg_strings asked = all->request->metrics;
    BG_EACH(const bg_metric, metric, measurement->metrics) {
        bool wanted = asked.count ? bg_strings_have(asked, metric->name)
                                  : metric == bg_main_metric(measurement);
        bool is_memory = bg_metric_kind_of(metric->name).group == BG_GROUP_MEMORY;
        if (!wanted && (asked.count || !is_memory))
            continue;
        metric_history *found = history_of(all, file, benchmark, metric);
        found->always_shown |= wanted;
        add_point(all, &found->series, measurement, metric);
    }
}

/* Returns whether the run held any new measurement that was asked for. */
static bool add_run(collector *all, baseline *file, const bg_run *run, bool is_before_range)
{
    bool any = false;
    BG_EACH(const bg_measurement, measurement, run->measurements) {
        entry *benchmark = entry_for(all, file, measurement->name);
        uint64_t earlier = benchmark->signature;
        benchmark->signature = signature_of(measurement);
        if (is_before_range || !benchmark->picked || (earlier && earlier == benchmark->signature))
            continue;
        if (!benchmark->metrics.count)
            BG_EACH(const bg_metric, metric, measurement->metrics)
                bg_strings_add_once(all->arena, &all->metrics, metric->name);
        add_points(all, file, benchmark, measurement);
        any = true;
    }
    return any;
}

/* One version of one file, while it is read. */
typedef struct {
    bg_arena *scratch;
    const char *content, *origin;
    bg_error err;
} file_version;

static int read_text(bg_bytes *out, const collector *all, file_version *it)
{
    if (bg_repo_read_content(out, it->scratch, all->repo, it->content, BG_RESULT_FILE_LIMIT,
                             &it->err) < 0)
        return bg_fail_within(&it->err, "%s", it->origin);
    return 0;
}

static int read_run(bg_run *out, const collector *all, file_version *it)
{
    bg_bytes text;
    if (read_text(&text, all, it) < 0)
        return -1;
    return bg_read_baseline(out, it->scratch, text, it->origin, &it->err);
}

static int read_baseline(bool *measured, collector *all, const bg_version *version,
                         const char *suite, const char *machine, file_version *it)
{
    bg_run run;
    size_t place = all->files.count;
    if (!bg_map_get(&all->index, version->path, &place)) {
        bg_map_put(all->arena, &all->index, version->path, place);
        BG_PUSH(all->arena, &all->files,
                (baseline){.suite = bg_copy(all->arena, suite),
                           .machine = bg_copy(all->arena, machine)});
        file_version before = {.scratch = it->scratch, .content = version->previous, .origin = ""};
        if (before.content && read_run(&run, all, &before) == 0)
            add_run(all, &all->files.items[place], &run, true);
    }
    if (read_run(&run, all, it) < 0)
        return -1;
    *measured |= add_run(all, &all->files.items[place], &run, false);
    return 0;
}

/* Marks the series' next point, which may be this commit's, as a known change. */
static void expect_shift(bg_arena *arena, bg_series *series, const char *reason)
{
    bg_shift *last = series->shifts.count ? &series->shifts.items[series->shifts.count - 1] : NULL;
    if (last && last->point == series->points.count)
        last->accepted = bg_format(arena, "%s; %s", last->accepted, reason);
    else
        BG_PUSH(arena, &series->shifts,
                (bg_shift){.point = series->points.count, .accepted = bg_copy(arena, reason)});
}

static void apply_allowance(collector *all, const baseline *file, const bg_allowance *allowance,
                            const char *reason)
{
    size_t place = 0;
    if (!bg_map_get(&file->index, allowance->benchmark, &place))
        return;
    BG_EACH(metric_history, each, file->entries.items[place].metrics)
        if (bg_equal(each->series.metric, allowance->metric))
            expect_shift(all->arena, &each->series, reason);
}

static int read_acceptance(collector *all, const char *suite, file_version *it)
{
    bg_bytes text;
    bg_acceptance acceptance;
    if (read_text(&text, all, it) < 0 ||
        bg_read_acceptance(&acceptance, it->scratch, text, it->origin, &it->err) < 0)
        return -1;
    BG_EACH(const baseline, file, all->files)
        if (bg_equal(file->suite, suite))
            BG_EACH(const bg_allowance, allowance, acceptance.allowances)
                apply_allowance(all, file, allowance, acceptance.reason);
    return 0;
}

typedef enum { ACCEPTANCES, BASELINES } file_kind;

static int read_file(bool *measured, collector *all, const bg_version *version, file_kind kind,
                     file_version *it)
{
    bg_strings parts = bg_split(it->scratch, version->path, '/');
    if (!bg_ends_with(version->path, ".json") || parts.count != (kind == BASELINES ? 2 : 3))
        return 0;
    const char *suite = parts.items[0], *name = parts.items[1];
    bg_strings_add_once(all->arena, &all->suites, suite);
    if (!picks(all->request->suites, suite))
        return 0;
    if (kind == ACCEPTANCES)
        return bg_equal(name, "accepted") && !version->previous ? read_acceptance(all, suite, it)
                                                                : 0;
    const char *machine = bg_copy_bytes(it->scratch, name, strlen(name) - strlen(".json"));
    bg_strings_add_once(all->arena, &all->machines, machine);
    if (!picks(all->request->machines, machine))
        return 0;
    return read_baseline(measured, all, version, suite, machine, it);
}

static void read_edit(collector *all, const bg_edit *edit)
{
    const bg_commit *commit = &edit->commit;
    bool measured = false;
    for (file_kind kind = ACCEPTANCES; kind <= BASELINES; kind++) {
        BG_EACH(const bg_version, version, edit->files) {
            file_version it = {.scratch = bg_arena_child(all->arena), .content = version->content};
            it.origin = bg_path(it.scratch, all->folder, version->path);
            if (read_file(&measured, all, version, kind, &it) < 0)
                BG_PUSH(all->arena, &all->history->warnings,
                        bg_format(all->arena, "skipped at %s: %s",
                                  bg_short_commit(all->arena, commit->id), it.err.message));
            bg_arena_free(it.scratch);
        }
    }
    if (measured)
        BG_PUSH(all->arena, &all->history->commits,
                (bg_history_commit){commit->id, commit->subject, commit->time});
    bg_map_put(all->arena, &all->reached, commit->id, all->history->commits.count);
}

static int by_suite_and_machine(const void *a, const void *b)
{
    const baseline *one = a, *other = b;
    int order = strcmp(one->suite, other->suite);
    return order ? order : strcmp(one->machine, other->machine);
}

/* Finds the shifts in those of a benchmark's series that are, or are not, `always_shown`. */
static void add_series(collector *all, const entry *benchmark, bool always_shown)
{
    BG_EACH(metric_history, each, benchmark->metrics) {
        bg_series *series = &each->series;
        if (each->always_shown != always_shown)
            continue;
        /* Drop an acceptance that no recording has followed yet. */
        if (series->shifts.count &&
            series->shifts.items[series->shifts.count - 1].point == series->points.count)
            series->shifts.count--;
        bg_chain_rescale(all->arena, series);
        bg_find_shifts(all->arena, series);
        bg_strings_add_once(all->arena, &all->metrics, series->metric);
        if (always_shown || series->shifts.count || series->strays)
            BG_PUSH(all->arena, &all->history->series, *series);
    }
}

static void conclude(collector *all)
{
    if (all->files.count)
        qsort(all->files.items, all->files.count, sizeof *all->files.items, by_suite_and_machine);
    BG_EACH(const baseline, file, all->files)
        BG_EACH(const entry, benchmark, file->entries) {
            add_series(all, benchmark, true);
            add_series(all, benchmark, false);
        }
}

static int check_names(bg_arena *arena, const char *kind, bg_strings asked, bg_strings seen,
                       bg_error *err)
{
    BG_EACH(const char *, name, asked)
        if (seen.count && !bg_strings_have(seen, *name))
            return bg_fail(err, "these commits recorded no %s '%s'; choose from %s", kind, *name,
                           bg_join(arena, seen, ", "));
    return 0;
}

static int check_request(collector *all, bg_error *err)
{
    const bg_history_request *request = all->request;
    bool any_entry = false, any_picked = false;
    BG_EACH(const baseline, file, all->files)
        BG_EACH(const entry, benchmark, file->entries) {
            any_entry = true;
            any_picked |= benchmark->picked;
        }
    if (check_names(all->arena, "suite", request->suites, all->suites, err) < 0 ||
        check_names(all->arena, "machine", request->machines, all->machines, err) < 0 ||
        check_names(all->arena, "metric", request->metrics, all->metrics, err) < 0)
        return -1;
    if (any_entry && !any_picked)
        return bg_fail(err,
                       "--filter %s picks no recorded benchmark; leave it out to see their names",
                       bg_join(all->arena, request->filters, ", "));
    return 0;
}

static int read_log(bg_log *out, const collector *all, bg_error *err)
{
    const char *range = all->request->range ? all->request->range : "";
    const char *dots = strstr(range, ".."), *end = dots ? dots + 2 : range;
    const char *since = NULL, *until = NULL;
    if (dots && *end == '.')
        return bg_fail(err, "cannot follow the range '%s'; write it with two dots, as A..B", range);
    /* As in git, a missing end is HEAD. A missing start is the first commit. */
    if (dots && dots > range &&
        bg_repo_resolve(&since, all->repo, bg_copy_bytes(all->arena, range, (size_t)(dots - range)),
                        err) < 0)
        return -1;
    if (bg_repo_resolve(&until, all->repo, *end ? end : "HEAD", err) < 0)
        return -1;
    return bg_repo_log(out, all->repo, since, until, all->folder, err);
}

int bg_gather_history(bg_history *out, bg_project *project, const bg_history_request *request,
                      bg_error *err)
{
    *out = (bg_history){0};
    if (bg_project_need_repo(project, err) < 0)
        return -1;
    collector all = {
        .arena = project->arena,
        .repo = project->repo,
        .request = request,
        .folder = bg_project_tracked_path(project, project->baselines),
        .history = out,
    };
    if (!all.folder)
        return bg_fail(err,
                       "%s lies outside the repository, so it has no history; check --baselines",
                       project->baselines);
    bg_log log;
    if (read_log(&log, &all, err) < 0)
        return -1;
    if (log.cut_off)
        BG_PUSH(all.arena, &out->warnings, log.cut_off);
    while (log.edits.count)
        read_edit(&all, &log.edits.items[--log.edits.count]);
    conclude(&all);
    return check_request(&all, err);
}

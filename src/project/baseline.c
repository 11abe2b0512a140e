#include "project/baseline.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/saved/saved.h"
#include "core/stats/stats.h"
#include "core/util/file.h"
#include "core/util/unicode.h"
#include "core/util/units.h"
#include "harness/import/import.h"
#include "project/tree.h"

const char *bg_baseline_folder(const bg_project *project, const char *suite)
{
    return bg_path(project->arena, project->baselines, suite);
}

const char *bg_baseline_path(const bg_project *project, const char *suite, const char *machine)
{
    return bg_format(project->arena, "%s/%s.json", bg_baseline_folder(project, suite), machine);
}

const char *bg_acceptance_folder(const bg_project *project, const char *suite)
{
    return bg_path(project->arena, bg_baseline_folder(project, suite), "accepted");
}

static int load_named(const bg_run **out, const bg_project *project, const char *commit,
                      const char *suite, const char *machine, bg_error *err)
{
    const char *path = bg_baseline_path(project, suite, machine);
    bg_bytes text;
    *out = NULL;
    if (bg_tree_read(&text, project, commit, path, BG_RESULT_FILE_LIMIT, err) < 0)
        return -1;
    if (!text.data)
        return 0;
    bg_run *run = BG_NEW(project->arena, bg_run, 1);
    if (bg_read_baseline(run, project->arena, text, bg_tree_origin(project, commit, path), err) < 0)
        return -1;
    bg_mark_redundant(run);
    *out = run;
    return 0;
}

/*
 * Returns the name that earlier releases gave `machine`, with any fingerprint, or NULL if it is not
 * this machine or its name has not changed.
 */
static const char *former_name(const bg_project *project, const char *machine)
{
    const bg_machine *own = project->machine;
    const char *fingerprint = own && own->former_name ? bg_after(machine, own->name) : NULL;
    return fingerprint ? bg_format(project->arena, "%s%s", own->former_name, fingerprint) : NULL;
}

int bg_baseline_load(const bg_run **out, const bg_project *project, const char *commit,
                     const char *suite, const char *machine, bg_error *err)
{
    const char *former = former_name(project, machine);
    if (load_named(out, project, commit, suite, machine, err) < 0)
        return -1;
    if (*out || !former)
        return 0;
    if (load_named(out, project, commit, suite, former, err) < 0)
        return -1;
    /* The former name may by now be that of a machine which really has so many cores. */
    double limit = *out ? (*out)->machine.cpu_limit : 0;
    if (limit > 0 && limit != project->machine->cpu_limit)
        *out = NULL;
    return 0;
}

int bg_baseline_machines(bg_strings *out, const bg_project *project, const char *commit,
                         const char *suite, bg_error *err)
{
    if (bg_tree_list(out, project, commit, bg_baseline_folder(project, suite), ".json", err) < 0)
        return -1;
    BG_EACH(const char *, each, *out) {
        const char *file = bg_path_name(*each);
        *each = bg_copy_bytes(project->arena, file, strlen(file) - strlen(".json"));
    }
    return 0;
}

/* A listing holds a folder's JSON files, decoded so that line ends make no difference. */
typedef struct {
    const char *folder, *tracked;
    bg_strings names;
    BG_LIST(bg_bytes) texts;
} listing;

static bool same_text(bg_bytes a, bg_bytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static int read_folder(listing *out, const bg_project *project, const char *commit,
                       const char *folder, bg_error *err)
{
    bg_arena *arena = project->arena;
    bg_strings paths;
    *out = (listing){.folder = folder, .tracked = bg_tree_path(project, commit, folder)};
    if (bg_tree_list(&paths, project, commit, folder, ".json", err) < 0)
        return -1;
    BG_EACH(const char *, path, paths) {
        bg_bytes text;
        if (bg_tree_read(&text, project, commit, *path, BG_RESULT_FILE_LIMIT, err) < 0)
            return -1;
        bg_error ignored; /* Whoever parses the file reports that it is not text. */
        text.data = text.data ? text.data : "";
        bg_decode_text(&text, arena, &ignored);
        BG_PUSH(arena, &out->names, bg_path_name(*path));
        BG_PUSH(arena, &out->texts, text);
    }
    return 0;
}

static bool differ(const listing *old, const listing *new)
{
    if (old->names.count != new->names.count)
        return true;
    for (size_t i = 0; i < new->names.count; i++)
        if (!bg_equal(old->folder, new->folder) || !bg_equal(old->tracked, new->tracked) ||
            !bg_equal(old->names.items[i], new->names.items[i]) ||
            !same_text(old->texts.items[i], new->texts.items[i]))
            return true;
    return false;
}

static int load_acceptances(bg_baseline_changes *out, const bg_project *project,
                            bg_baseline_place base, bg_baseline_place head, bg_error *err)
{
    bg_arena *arena = project->arena;
    listing old, new;
    if (read_folder(&old, project, base.commit, bg_acceptance_folder(project, base.suite), err) <
            0 ||
        read_folder(&new, project, head.commit, bg_acceptance_folder(project, head.suite), err) < 0)
        return -1;
    out->rerecorded = differ(&old, &new);
    for (size_t i = 0; i < new.names.count; i++) {
        const char *name = new.names.items[i];
        bg_bytes text = new.texts.items[i];
        /* An acceptance that the base has is used up, even if head edits or renames it. */
        bool is_used = bg_strings_have(old.names, name);
        BG_EACH(const bg_bytes, former, old.texts)
            is_used |= same_text(*former, text);
        if (is_used)
            continue;
        bg_acceptance acceptance;
        const char *origin = bg_tree_origin(project, head.commit, bg_path(arena, new.folder, name));
        if (bg_read_acceptance(&acceptance, arena, text, origin, err) < 0)
            return -1;
        BG_PUSH(arena, &out->acceptances, acceptance);
    }
    return 0;
}

int bg_baseline_changes_load(bg_baseline_changes *out, const bg_project *project,
                             bg_baseline_place base, bg_baseline_place head, bg_error *err)
{
    *out = (bg_baseline_changes){0};
    listing old, new;
    if (load_acceptances(out, project, base, head, err) < 0 ||
        read_folder(&old, project, base.commit, bg_baseline_folder(project, base.suite), err) < 0 ||
        read_folder(&new, project, head.commit, bg_baseline_folder(project, head.suite), err) < 0)
        return -1;
    out->rerecorded = out->rerecorded || differ(&old, &new);
    out->abandoned = old.names.count && !new.names.count;
    return 0;
}

int bg_differ_in_code(bool *out, const bg_project *project, const char *old, const char *new,
                      bg_error *err)
{
    const char *baselines = bg_tree_path(project, new, project->baselines);
    bg_strings changed;
    if (bg_repo_changes(&changed, project->repo, old, new, err) < 0)
        return -1;
    *out = false;
    BG_EACH(const char *, path, changed)
        *out = *out || !baselines || !bg_path_within(*path, baselines);
    return 0;
}

bg_baseline_age bg_baseline_age_of(const bg_project *project, bg_baseline_place place,
                                   const char *machine, const bg_run *baseline)
{
    enum { DAY = 24 * 60 * 60 };
    bg_repo *repo = project->repo;
    if (baseline->machine.name && bg_equal(baseline->machine.name, former_name(project, machine)))
        machine = baseline->machine.name;
    const char *path =
        bg_tree_path(project, place.commit, bg_baseline_path(project, place.suite, machine));
    bg_baseline_age age = {0};
    bg_commit then;
    bg_strings since;
    bg_error why;
    if (!path || bg_repo_last_change(&age.commit, repo, place.commit, path, &why) < 0)
        age.commit = NULL;
    const char *commit = age.commit ? age.commit : baseline->commit;
    if (!commit || bg_repo_resolve(&commit, repo, commit, &why) < 0 ||
        bg_repo_commit(&then, repo, commit, &why) < 0 ||
        bg_repo_first_parents(&since, repo, commit, place.commit, &why) < 0 ||
        bg_differ_in_code(&age.is_outdated, project, commit, place.commit, &why) < 0)
        return (bg_baseline_age){age.commit, true,
                                 "the baseline's age is unknown, as this clone lacks its commit"};

    int64_t now = time(NULL);
    size_t days = now > then.time ? (size_t)(now - then.time) / DAY : 0;
    age.description =
        bg_format(project->arena, "the baseline is %zu day%s and %zu commit%s old (%s, %s)%s", days,
                  bg_plural(days), since.count, bg_plural(since.count),
                  bg_short_commit(project->arena, commit), bg_show_day(then.time).text,
                  age.is_outdated ? ", so a difference from it may be the base's" : "");
    return age;
}

/* Keeps a baseline small: thins the samples, and rounds off digits that are only noise. */
static bg_metric condensed_metric(bg_arena *arena, bg_metric metric)
{
    enum { DIGITS = 5 }; /* Rounding then moves a sample by 0.005% at most. */
    bg_numbers samples = bg_thinned(arena, metric.samples);
    bool varies = samples.count && samples.items[0] != samples.items[samples.count - 1];
    if (varies && !bg_equal(metric.unit, "bytes") && !bg_equal(metric.unit, "count")) {
        BG_EACH(double, sample, samples)
            *sample = bg_round_to_digits(*sample, DIGITS);
        metric.value = bg_round_to_digits(bg_quantile(samples, 0.5), 2 * DIGITS);
        bg_percentiles *tail = &metric.percentiles;
        *tail = (bg_percentiles){bg_round_to_digits(tail->p50, DIGITS),
                                 bg_round_to_digits(tail->p90, DIGITS),
                                 bg_round_to_digits(tail->p99, DIGITS)};
    }
    metric.samples = samples;
    metric.means = bg_thinned(arena, metric.means);
    BG_EACH(double, mean, metric.means)
        *mean = bg_round_to_digits(*mean, DIGITS);
    metric.operations = (bg_numbers){0};
    return metric;
}

/* Without its samples, a noisy metric would be judged by its ratio alone. */
static bool needs_samples(const bg_metric *metric, const bg_measurement *measurement,
                          const bg_benchmark *owner)
{
    return metric == bg_main_metric(measurement) ||
           bg_metric_kind_of(metric->name).group == BG_GROUP_TIME ||
           !bg_standard_metric(metric->name) ||
           (owner && bg_policy_names(&owner->policy, metric->name));
}

static bg_measurement condensed_measurement(bg_arena *arena, const bg_suite_file *suite,
                                            const bg_measurement *fresh)
{
    const bg_benchmark *owner = bg_owner_of(arena, suite, fresh->name);
    bg_measurement kept = *fresh;
    kept.notes = (bg_strings){0}; /* Notes may name local paths. */
    memset(&kept.metrics, 0, sizeof kept.metrics);
    BG_EACH(const bg_metric, metric, fresh->metrics) {
        bg_metric brief = condensed_metric(arena, *metric);
        if (!needs_samples(metric, fresh, owner))
            brief.samples = brief.means = (bg_numbers){0};
        BG_PUSH(arena, &kept.metrics, brief);
    }
    return kept;
}

/* Returns the position of a result's benchmark in the suite. One that was removed comes last. */
static size_t owner_index(bg_arena *arena, const bg_suite_file *suite, const char *result)
{
    const bg_benchmark *owner = bg_owner_of(arena, suite, result);
    return owner ? (size_t)(owner - suite->benchmarks.items) : suite->benchmarks.count;
}

/* Marks the benchmarks that ran without an error, whose old results can therefore be dropped. */
static bool *find_superseded(bg_arena *arena, const bg_suite_file *suite, const bg_run *fresh)
{
    bool *superseded = BG_NEW(arena, bool, suite->benchmarks.count + 1);
    BG_EACH(const bg_measurement, each, fresh->measurements)
        superseded[owner_index(arena, suite, each->name)] = true;
    BG_EACH(const bg_measurement, each, fresh->measurements)
        if (each->error)
            superseded[owner_index(arena, suite, each->name)] = false;
    superseded[suite->benchmarks.count] = false;
    return superseded;
}

static bg_run merged(bg_arena *arena, const bg_suite_file *suite, const bg_run *old,
                     const bg_run *fresh, bool complete)
{
    const bool *superseded = find_superseded(arena, suite, fresh);
    /* A partial update keeps the old commit, or two branches' updates would conflict on it. */
    bg_run all = {.commit = complete || !old->measurements.count ? fresh->commit : old->commit,
                  .machine = fresh->machine};
    BG_EACH(const bg_measurement, each, old->measurements)
        if (!complete || !superseded[owner_index(arena, suite, each->name)] ||
            bg_run_find(fresh, each->name))
            *bg_run_entry(arena, &all, each->name) = *each;
    BG_EACH(const bg_measurement, each, fresh->measurements)
        if (!each->error)
            *bg_run_entry(arena, &all, each->name) = condensed_measurement(arena, suite, each);
    return all;
}

static bg_run ordered(bg_arena *arena, const bg_suite_file *suite, const bg_run *run)
{
    bg_run *by_owner = BG_NEW(arena, bg_run, suite->benchmarks.count + 1);
    BG_EACH(const bg_measurement, each, run->measurements)
        *bg_run_entry(arena, &by_owner[owner_index(arena, suite, each->name)], each->name) = *each;
    bg_run sorted = {.commit = run->commit, .machine = run->machine};
    for (size_t i = 0; i <= suite->benchmarks.count; i++)
        bg_run_absorb(arena, &sorted, &by_owner[i]);
    return sorted;
}

static int update(const bg_project *project, const bg_suite_source *suite, const bg_run *fresh,
                  bool complete, bg_error *err)
{
    bg_arena *arena = project->arena;
    const bg_run *old, nothing = {0};
    if (bg_baseline_load(&old, project, NULL, suite->name, fresh->machine.name, err) < 0)
        return -1;
    bg_run all = merged(arena, suite->file, old ? old : &nothing, fresh, complete);
    bg_run baseline = ordered(arena, suite->file, &all);

    bg_text text = {.arena = arena};
    bg_run_write(&text, &baseline);
    const char *path =
        bg_project_shown_path(project, bg_baseline_path(project, suite->name, fresh->machine.name));
    if (text.size > BG_RESULT_FILE_LIMIT)
        return bg_fail(err, "%s would be over the limit of %d MiB; split the suite", path,
                       BG_RESULT_FILE_LIMIT >> 20);
    return bg_file_replace(arena, path, bg_text_bytes(&text), err);
}

/* Several `record`s with different filters may run at once, and each must see the last's update. */
int bg_baseline_update(const bg_project *project, const bg_suite_source *suite, const bg_run *fresh,
                       bool complete, bg_error *err)
{
    int lock;
    const char *folder = bg_project_shown_path(project, bg_baseline_folder(project, suite->name));
    if (bg_folder_lock(&lock, project->arena, folder, err) < 0)
        return -1;
    int status = update(project, suite, fresh, complete, err);
    close(lock);
    return status;
}

#include "commands/init/trial.h"

#include <string.h>

#include "check/arms/build.h"
#include "commands/init/figures.h"
#include "commands/init/homemade.h"
#include "commands/init/recognise.h"
#include "commands/init/suite_text.h"
#include "commands/record.h"
#include "core/util/clock.h"
#include "core/util/file.h"
#include "core/util/units.h"
#include "os/files.h"

typedef struct {
    const char *command;
    bg_build outcome;
} build;

typedef struct {
    const bg_guess *guess;
    bg_session *session;
    const bg_survey *survey;
    const char *name;
    bg_tree_watch watch;
    BG_LIST(build) builds;
    bg_trial *trial;
} attempt;

/* This is how one entry has fared. */
typedef struct {
    bg_entry entry;
    bg_trial_failure failure;
    size_t results;
    bg_run run;
} outcome;
typedef BG_LIST(outcome) outcomes;

static int parse(bg_suite_file *out, const attempt *a, const char *text, bg_error *err)
{
    return bg_suite_parse(out, a->session->arena, (bg_bytes){text, strlen(text)}, a->name, err);
}

/* Entries often share a build, which then runs once. Only a stand-in's products are looked at. */
static int run_build(bg_build *out, attempt *a, const char *command, bool in_full, bg_error *err)
{
    bg_session *session = a->session;
    *out = (bg_build){0};
    BG_EACH(const build, done, a->builds) {
        if (bg_equal(done->command, command)) {
            *out = done->outcome;
            return 0;
        }
    }
    bg_suite_file *suite = BG_NEW(session->arena, bg_suite_file, 1);
    const bg_entry idle = {.name = "idle", .run = "true"};
    int64_t started = bg_now();
    out->suite = suite;
    bg_progress(session, "building %s", a->name);
    if (parse(suite, a, bg_trial_text(session->arena, a->guess, command, &idle), err) < 0 ||
        bg_run_build_command(out, session, session->project.root, in_full, err) < 0)
        return -1;
    a->trial->build_time += bg_since(started);
    a->watch.built_at = a->watch.writes.incomplete ? a->watch.built_at : bg_next_file_time();
    BG_PUSH(session->arena, &a->builds, (build){command, *out});
    return 0;
}

static void count_results(outcome *out, bg_arena *arena)
{
    BG_EACH(const bg_measurement, each, out->run.measurements) {
        out->results += !each->error;
        if (each->error && !out->failure.what)
            out->failure = (bg_trial_failure){
                *each->error == '`' ? each->error
                                    : bg_format(arena, "%s: %s", each->name, each->error),
                each->output};
    }
}

/* Runs an entry as `benchgate run --runs 1` would, from a suite in a temporary folder. */
static int measure(outcome *out, attempt *a, bool is_watched, bg_error *err)
{
    bg_session *session = a->session;
    bg_arena *arena = session->arena;
    const char *folder, *text = bg_trial_text(arena, a->guess, NULL, &out->entry);
    if (bg_make_temporary_folder(&folder, arena, err) < 0)
        return -1;
    if (out->entry.output)
        bg_watch_output(&a->watch, out->entry.output);

    const char *path = bg_format(arena, "%s/%s.yaml", folder, a->name);
    bg_settings before = session->settings;
    session->settings.suites = (bg_strings){&path, 1, 0};
    session->settings.effort = (bg_effort){.min_runs = 1, .max_runs = 1, .timed_only = true};
    session->host.writes = is_watched ? &a->watch.writes : NULL;
    bg_recordings recordings = {0};
    int64_t started = bg_now();
    int status = bg_file_replace(arena, path, (bg_bytes){text, strlen(text)}, err);
    if (status == 0)
        status = bg_measure_suites(&recordings, session, NULL, err);
    *out = (outcome){out->entry, .run = bg_recordings_join(arena, recordings)};
    count_results(out, arena);
    a->trial->run_time += out->results ? bg_since(started) : 0;
    session->host.writes = NULL;
    session->settings = before;
    bg_remove(folder, &(bg_error){0});
    return status;
}

/* Runs a command to see what it prints. With `both_streams`, that is what `format: text` reads. */
static int listen_to(bg_execution *process, outcome *out, attempt *a, bool both_streams,
                     bg_error *err)
{
    bg_session *session = a->session;
    bg_arena *arena = session->arena;
    bg_suite_file suite;
    if (parse(&suite, a, bg_trial_text(arena, a->guess, NULL, &out->entry), err) < 0)
        return -1;
    bg_progress(session, "%s: %s", a->name, out->entry.name);
    bg_arm_benchmark arm = {suite.benchmarks.items, .root = session->project.root};
    bg_runner runner;
    bg_sample sample;
    *process = (bg_execution){0};
    session->host.writes = &a->watch.writes;
    int status = bg_runner_open(&sample, &runner, arena, &session->host, arm, err);
    if (status == 0) {
        bg_job job = bg_runner_job(&runner, arena, bg_runner_calls(&runner, arena).items);
        job.capture = job.digest_excess = true;
        job.capture_errors = both_streams;
        status = bg_launch(process, arena, &job, 1, err);
    }
    bg_runners_close(&(bg_runner *){&runner}, 1, arena);
    session->host.writes = NULL;
    process->captured.data = process->captured.data ? process->captured.data : "";
    process->tail = process->tail ? process->tail : "";
    *out = (outcome){.entry = out->entry};
    if (status == 0 && process->failure)
        out->failure = (bg_trial_failure){
            bg_format(arena, "`%s` %s", out->entry.run, process->failure), process->tail};
    return status;
}

/* Looks for the speeds of a command that times itself. A second run shows which numbers vary. */
static int find_figures(outcome *out, attempt *a, const bg_execution *first, bg_error *err)
{
    bg_arena *arena = a->session->arena;
    bg_entry *entry = &out->entry;
    bool any_time = entry->standing == BG_TENTATIVE || strcasestr(entry->run, "bench");
    const char *earlier = bg_format(arena, "%s\n%s", first->captured.data, first->tail), *trouble;
    if (!bg_may_measure_itself(arena, earlier, any_time))
        return 0;
    bg_execution second;
    if (listen_to(&second, out, a, true, err) < 0)
        return -1;
    if (out->failure.what)
        return 0;
    entry->figures = bg_find_figures(&trouble, arena, second.captured.data, earlier, any_time);
    entry->format = entry->figures.count ? "text" : NULL;
    entry->unreadable = trouble ? bg_format(arena, "measures itself, but %s", trouble) : NULL;
    return 0;
}

static int try_command(outcome *out, attempt *a, bg_error *err)
{
    bg_entry *entry = &out->entry;
    bg_execution process;
    if (listen_to(&process, out, a, false, err) < 0)
        return -1;
    bg_recognise_output(entry, a->survey, process.captured, process.tail);
    if (!out->failure.what && !entry->format && !entry->unreadable &&
        find_figures(out, a, &process, err) < 0)
        return -1;
    if (out->failure.what || entry->unreadable)
        return 0;
    /* Watching slows a command, and the first run has shown what it writes. */
    if (measure(out, a, entry->output, err) < 0)
        return -1;
    if (entry->figures.count && out->failure.what)
        entry->unreadable = "measures itself, but it prints other lines in each run";
    return 0;
}

static int try_entry(outcome *out, attempt *a, bg_error *err)
{
    bg_entry plain = out->entry;
    if (plain.format || plain.stand_in)
        return measure(out, a, true, err);
    bg_recognise_program(&out->entry, a->survey);
    if (out->entry.format && measure(out, a, true, err) < 0)
        return -1;
    if (out->results)
        return 0;

    /* A program may link a harness without using it. It keeps the format if it fails both ways. */
    bg_entry hinted = out->entry;
    out->entry = plain;
    int status = try_command(out, a, err);
    if (hinted.format && (status < 0 || out->failure.what))
        out->entry = hinted;
    return status;
}

/* Without a package index the benchmarks may still run, on the active environment alone. */
static int build_entry(bg_build *built, outcome *out, attempt *a, bg_error *err)
{
    bg_entry *entry = &out->entry;
    if (entry->wants_packages && run_build(built, a, BG_PYTHON_INSTALL, false, err) < 0)
        return -1;
    if (entry->wants_packages && built->failure)
        a->trial->packages = (bg_trial_failure){built->failure, built->output};
    if (run_build(built, a, entry->build, entry->stand_in, err) < 0)
        return -1;
    out->failure = (bg_trial_failure){built->failure, built->output};
    return 0;
}

static bool has_results(outcomes all)
{
    BG_EACH(const outcome, each, all)
        if (each->results && !each->entry.unreadable)
            return true;
    return false;
}

/* A build that was to lead only to a stand-in may turn out to make benchmarks. */
static int try_products(outcomes *all, attempt *a, const bg_entry *stand_in, const bg_build *built,
                        bg_error *err)
{
    bg_guess found = bg_find_built_benchmarks(a->survey, built->footprint.table.uses);
    BG_EACH(bg_entry, entry, found.entries) {
        bool is_tried = false;
        BG_EACH(const outcome, each, *all)
            is_tried |= bg_equal(each->entry.run, entry->run);
        if (is_tried)
            continue;
        entry->build = stand_in->build;
        BG_PUSH(a->session->arena, all, (outcome){.entry = *entry});
        if (try_entry(&all->items[all->count - 1], a, err) < 0)
            return -1;
    }
    return 0;
}

/* After an error, the entries that are left are kept untried. */
static int try_all(outcomes *all, attempt *a, int status, bg_error *err)
{
    BG_EACH(const bg_entry, entry, a->guess->entries) {
        outcome own = {.entry = *entry};
        bg_build built;
        bool is_spare = entry->standing == BG_LAST_RESORT;
        if (status == 0 && !(is_spare && has_results(*all))) {
            status = build_entry(&built, &own, a, err);
            if (status == 0 && entry->stand_in && !own.failure.what)
                status = try_products(all, a, entry, &built, err);
        }
        if (is_spare && all->count && (status < 0 || has_results(*all)))
            continue;
        if (status == 0 && !own.failure.what)
            status = try_entry(&own, a, err);
        if (own.results || !is_spare || !all->count)
            BG_PUSH(a->session->arena, all, own);
    }
    return status;
}

/* A check runs a row some ten times, so one that dwarfs all the others would be the whole wait. */
static void exclude_slow_row(outcome *out, bg_arena *arena)
{
    const double longest = 30 * BG_SECOND, dwarfing = 10;
    const bg_measurement *slowest = NULL;
    double most = 0, total = 0;
    BG_EACH(const bg_measurement, each, out->run.measurements) {
        const bg_metric *time = bg_metric_find(each, BG_TIME);
        total += time ? time->value : 0;
        slowest = time && time->value > most ? each : slowest;
        most = time && time->value > most ? time->value : most;
    }
    if (!slowest || !out->entry.exclusion || out->results < 2 || most < longest ||
        most < dwarfing * (total - most))
        return;
    /* pytest would also leave out every row whose name starts with this one's. */
    BG_EACH(const bg_measurement, each, out->run.measurements)
        if (each != slowest && bg_after(each->name, slowest->name))
            return;
    bg_entry *entry = &out->entry;
    const char *row = slowest->name + strlen(entry->name) + 1;
    entry->run =
        bg_format(arena, "%s %s %s", entry->run, entry->exclusion, bg_shell_word(arena, row));
    entry->slow_row =
        bg_format(arena, "%s, one call of which takes %s", row, bg_show(most, "ns").text);
    bg_run rest = {.commit = out->run.commit, .machine = out->run.machine};
    BG_EACH(const bg_measurement, each, out->run.measurements)
        if (each != slowest)
            *bg_run_entry(arena, &rest, each->name) = *each;
    out->run = rest;
    out->results--;
}

static void settle(bg_guess *guess, bg_trial *trial, bg_arena *arena, outcomes all)
{
    bool works = has_results(all);
    guess->entries.count = 0;
    BG_EACH(outcome, each, all) {
        bg_entry *entry = &each->entry;
        /* A trial that failed, for want of a tool say, has not shown what the harness prints. */
        if (entry->unreadable && entry->likely_format &&
            (each->failure.what || trial->interrupted)) {
            entry->format = entry->likely_format;
            entry->unreadable = NULL;
        }
        if (entry->unreadable)
            entry->left_out = bg_format(arena, "`%s` %s", entry->run, entry->unreadable);
        else if (works && !each->results && entry->standing != BG_DECLARED)
            entry->left_out = each->failure.what;
        exclude_slow_row(each, arena);
        entry->wants_packages &= !(trial->packages.what && each->results);
        bg_guess_add(guess, arena, *entry);
        if (entry->left_out)
            continue;
        trial->results += each->results;
        trial->failure = trial->failure.what ? trial->failure : each->failure;
        if (each->results) {
            trial->run.commit = each->run.commit;
            trial->run.machine = each->run.machine;
            bg_run_absorb(arena, &trial->run, &each->run);
        }
    }
}

static const char *remedy_for(const bg_trial *trial, const bg_survey *survey)
{
    const char *output = trial->failure.output ? trial->failure.output : "";
    if (bg_matches(output, "No module named '?pytest'?$|unrecognized arguments:.*--benchmark"))
        return "Install pytest and its benchmark plugin, or activate the environment that has "
               "them.";
    if (bg_matches(output, "No module named|'minversion' requires"))
        return "Install what the project's tests need, or activate the environment that has it.";
    return bg_submodule_advice(survey);
}

static void stop(bg_trial *trial, const bg_error *err, const bg_session *session)
{
    trial->failure = (bg_trial_failure){.what = bg_copy(session->arena, err->message)};
    trial->interrupted = bg_host_stopped(&session->host);
}

bg_trial bg_try_suite(bg_guess *guess, bg_session *session, const bg_survey *survey,
                      const char *name, bg_tree_listing before)
{
    bg_error err;
    bg_trial trial = {0};
    outcomes all = {0};
    int status = bg_session_claim_tree(session, &err);
    attempt a = {
        guess,          session, survey, name, bg_watch_tree(&session->project, guess, before),
        .trial = &trial};
    if (try_all(&all, &a, status, &err) < 0)
        stop(&trial, &err, session);
    if (bg_end_watch(&trial.tree, &a.watch, &err) < 0)
        stop(&trial, &err, session);
    settle(guess, &trial, session->arena, all);
    trial.remedy = trial.failure.what ? remedy_for(&trial, survey) : NULL;
    return trial;
}

#include "commands/init/trial.h"

#include <string.h>

#include "check/arms/build.h"
#include "commands/init/backup.h"
#include "commands/init/recognise.h"
#include "commands/init/suite_text.h"
#include "commands/record.h"
#include "core/util/clock.h"
#include "core/util/file.h"
#include "os/files.h"

typedef struct {
    bg_guess *guess;
    bg_session *session;
    const bg_survey *survey;
    const char *name;
    bg_backup *backup;
    bg_writes *writes;       /* the paths that the benchmarks wrote, without the build's */
    int64_t began, built_at; /* times from bg_next_file_time() */
} attempt;

static int parse(bg_suite_file *out, const attempt *a, const char *text, bg_error *err)
{
    return bg_suite_parse(out, a->session->arena, (bg_bytes){text, strlen(text)}, a->name, err);
}

static int build(bg_trial *out, const attempt *a, bg_error *err)
{
    bg_suite_file suite;
    bg_build built;
    int64_t started = bg_now();
    if (parse(&suite, a, bg_suite_text(a->session->arena, a->guess), err) < 0 ||
        bg_build_arm(&built, a->session, &(bg_build_request){.suite = &suite, .role = a->name},
                     err) < 0)
        return -1;
    *out = (bg_trial){
        .build_time = bg_since(started), .failure = built.failure, .output = built.output};
    return 0;
}

static void count_results(bg_trial *out, bg_arena *arena, const bg_run *run)
{
    BG_EACH(const bg_measurement, each, run->measurements) {
        out->results += !each->error;
        if (each->error && !out->failure) {
            out->failure = *each->error == '`'
                               ? each->error
                               : bg_format(arena, "%s: %s", each->name, each->error);
            out->output = each->output;
        }
    }
}

/* Runs a harness as `benchgate run --runs 1` would, from a suite in a temporary folder. */
static int run_harness(bg_trial *out, const attempt *a, const bg_entry *entry, bg_error *err)
{
    bg_session *session = a->session;
    bg_arena *arena = session->arena;
    const char *folder, *text = bg_trial_text(arena, a->guess, entry);
    if (bg_make_temporary_folder(&folder, arena, err) < 0)
        return -1;

    const char *path = bg_format(arena, "%s/%s.yaml", folder, a->name);
    bg_settings before = session->settings;
    session->settings.suites = (bg_strings){&path, 1, 0};
    session->settings.effort.min_runs = session->settings.effort.max_runs = 1;
    bg_recordings recordings = {0};
    int status = bg_file_replace(arena, path, (bg_bytes){text, strlen(text)}, err);
    if (status == 0)
        status = bg_measure_suites(&recordings, session, false, err);
    BG_EACH(const bg_recording, recording, recordings)
        count_results(out, arena, &recording->run);
    session->settings = before;
    bg_remove(folder, &(bg_error){0});
    return status;
}

/* Runs a plain command and keeps its output, which may show that it is a harness after all. */
static int run_command(bg_trial *out, const attempt *a, bg_entry *entry, bg_error *err)
{
    bg_session *session = a->session;
    bg_arena *arena = session->arena;
    bg_suite_file suite;
    if (parse(&suite, a, bg_trial_text(arena, a->guess, entry), err) < 0)
        return -1;
    bg_progress(session, "%s: %s", a->name, entry->name);
    bg_arm_benchmark arm = {suite.benchmarks.items, .root = session->project.root};
    bg_runner runner;
    bg_sample sample;
    bg_execution process = {0};
    int status = bg_runner_open(&sample, &runner, arena, &session->host, arm, err);
    if (status == 0) {
        bg_job job = bg_runner_job(&runner, arena, bg_runner_calls(&runner, arena).items);
        job.capture = !entry->stand_in;
        status = bg_launch(&process, arena, &job, 1, err);
    }
    bg_runners_close(&(bg_runner *){&runner}, 1, arena);
    if (status < 0)
        return -1;

    if (process.failure) {
        out->failure = bg_format(arena, "`%s` %s", entry->run, process.failure);
        out->output = process.tail;
    }
    out->results = !process.failure;
    if (!entry->stand_in)
        bg_recognise_output(a->guess, entry, a->survey,
                            process.captured.data ? process.captured : (bg_bytes){"", 0},
                            process.tail);
    return 0;
}

static int run_once(bg_trial *out, const attempt *a, bg_entry *entry, bg_error *err)
{
    int64_t started = bg_now();
    *out = (bg_trial){0};
    if (entry->output) {
        bg_arena *arena = a->session->arena;
        const char *path = bg_path_resolve(arena, bg_path(arena, a->survey->root, entry->output));
        if (bg_last_changed(path) < a->began)
            bg_backup_add(a->backup, path);
        BG_PUSH(arena, &a->writes->paths, path);
    }
    a->session->host.writes = a->writes;
    int status = entry->format ? run_harness(out, a, entry, err) : run_command(out, a, entry, err);
    a->session->host.writes = NULL;
    out->run_time = bg_since(started);
    return status;
}

static int try_entry(bg_trial *out, const attempt *a, bg_entry *entry, bg_error *err)
{
    bg_entry plain = *entry;
    if (!plain.format)
        bg_recognise_program(entry, a->survey);
    if (entry->format) {
        if (run_once(out, a, entry, err) < 0)
            return -1;
        if (plain.format || out->results)
            return 0;
    }

    /* A program may link a harness without using it. It keeps the format if it fails both ways. */
    bg_entry hinted = *entry;
    *entry = plain;
    int status = run_once(out, a, entry, err);
    if (hinted.format && (status < 0 || out->failure))
        *entry = hinted;
    if (status < 0 || out->failure || !entry->format)
        return status;
    return run_once(out, a, entry, err);
}

static int try_all(bg_trial *out, attempt *a, bg_error *err)
{
    if (build(out, a, err) < 0)
        return -1;
    if (out->failure)
        return 0;
    a->built_at = bg_next_file_time();
    BG_EACH(bg_entry, entry, a->guess->entries) {
        bg_trial own = {0};
        if (try_entry(&own, a, entry, err) < 0)
            return -1;
        out->results += own.results;
        out->run_time += own.run_time;
        if (!out->failure) {
            out->failure = own.failure;
            out->output = own.output;
        }
    }
    return 0;
}

static const char *remedy_for(const bg_trial *trial, const bg_survey *survey)
{
    const char *output = trial->output ? trial->output : "";
    if (bg_matches(output, "No module named '?pytest'?$|unrecognized arguments:.*--benchmark"))
        return "Install pytest and pytest-benchmark, or activate the environment that has them.";
    if (bg_matches(output, "No module named|'minversion' requires"))
        return "Install what the project's tests need, or activate the environment that has it.";
    return bg_submodule_advice(survey);
}

/* Returns no files if the project is in no repository. */
static bg_strings unignored_files(bg_project *project)
{
    bg_strings files;
    bg_error ignored;
    if (bg_project_need_repo(project, &ignored) < 0 ||
        bg_repo_files(&files, project->repo, NULL, &ignored) < 0)
        return (bg_strings){0};
    return files;
}

/* Returns the files that differ from HEAD, or no files if there is no commit yet. */
static bg_strings changed_files(bg_project *project)
{
    bg_strings files;
    bg_error ignored;
    if (bg_project_need_repo(project, &ignored) < 0 || !bg_repo_head(project->repo) ||
        bg_repo_changes(&files, project->repo, bg_repo_head(project->repo), NULL, &ignored) < 0)
        return (bg_strings){0};
    return files;
}

bg_tree_listing bg_list_tree(bg_project *project)
{
    return (bg_tree_listing){unignored_files(project), changed_files(project)};
}

/* Covers each new file by its outermost folder that is wholly new, or else by its own path. */
static bg_strings lines_to_ignore(bg_arena *arena, bg_strings before, bg_strings after)
{
    bg_map known = {0};
    bg_strings lines = {0};
    BG_EACH(const char *, file, before)
        for (const char *end = *file; end; end = strchr(end + 1, '/'))
            bg_map_put(
                arena, &known,
                end == *file ? *file : bg_copy_bytes(arena, *file, (size_t)(end + 1 - *file)), 0);
    BG_EACH(const char *, file, after) {
        const char *line = *file;
        if (bg_map_get(&known, line, NULL))
            continue;
        for (const char *end = strchr(*file, '/'); end && line == *file;
             end = strchr(end + 1, '/')) {
            const char *folder = bg_copy_bytes(arena, *file, (size_t)(end + 1 - *file));
            line = bg_map_get(&known, folder, NULL) ? line : folder;
        }
        line = bg_ends_with(line, "__pycache__/") ? "__pycache__/" : bg_format(arena, "/%s", line);
        if (!bg_map_get(&known, line, NULL))
            BG_PUSH(arena, &lines, line);
        bg_map_put(arena, &known, line, 0);
    }
    return lines;
}

/* A command may name a file for its results anywhere, as in `--out=build/results.json`. */
static void back_up(bg_backup *backup, const bg_guess *guess, const char *root)
{
    bg_arena *arena = backup->arena;
    BG_EACH(const bg_entry, entry, guess->entries) {
        bg_strings words = bg_capture_all(arena, entry->run, "([^ =<>'\"]+)");
        const char *folder = bg_path(arena, root, entry->dir ? entry->dir : "");
        BG_EACH(const char *, word, words) {
            const char *path = bg_path_resolve(arena, bg_path(arena, folder, *word));
            if (bg_path_within(path, root))
                bg_backup_add(backup, path);
        }
    }
    bg_backup_add_project(backup, root);
}

/* Only what a benchmark was seen to write is put back, since the user may be editing meanwhile. */
static int put_back(bg_trial *out, const attempt *a, bg_error *err)
{
    bg_arena *arena = a->session->arena;
    BG_EACH(const char *, path, a->writes->paths) {
        const bg_saved_file *file = bg_backup_find_changed(a->backup, *path);
        if (file && bg_backup_write(arena, file, *path, err) < 0)
            return -1;
        if (file)
            BG_PUSH(arena, &out->restored, bg_project_shown_path(&a->session->project, *path));
    }
    return 0;
}

/*
 * Keeps both versions of a text file that either a benchmark or the user may have changed. A binary
 * file is taken for a product of the build.
 */
static int keep_beside(bg_trial *out, const attempt *a, bg_error *err)
{
    bg_arena *arena = a->session->arena;
    BG_EACH(const bg_saved_file, file, a->backup->files) {
        int64_t changed = bg_last_changed(file->path);
        bool is_text = strlen(file->content.data) == file->content.size;
        if (!is_text || changed < a->built_at || !bg_backup_find_changed(a->backup, file->path))
            continue;
        const char *copy = bg_format(arena, "%s.before-benchgate", file->path);
        while (bg_exists(copy))
            copy = bg_format(arena, "%s~", copy);
        if (bg_backup_write(arena, file, copy, err) < 0)
            return -1;
        BG_PUSH(arena, &out->copies, bg_project_shown_path(&a->session->project, copy));
    }
    return 0;
}

static bg_trial stopped_by(const bg_error *err, const bg_session *session)
{
    return (bg_trial){.failure = bg_copy(session->arena, err->message),
                      .interrupted = bg_host_stopped(&session->host)};
}

bg_trial bg_try_suite(bg_guess *guess, bg_session *session, const bg_survey *survey,
                      const char *name, bg_tree_listing before)
{
    bg_error err;
    if (bg_session_claim_tree(session, &err) < 0)
        return stopped_by(&err, session);
    bg_backup backup = {.arena = session->arena};
    bg_writes writes = {.arena = session->arena};
    attempt a = {guess, session, survey, name, &backup, &writes, .began = bg_next_file_time()};
    back_up(&backup, guess, session->project.root);

    bg_trial trial = {0};
    if (try_all(&trial, &a, &err) < 0)
        trial = stopped_by(&err, session);
    bg_strings after = unignored_files(&session->project);
    if (put_back(&trial, &a, &err) < 0 || (writes.incomplete && keep_beside(&trial, &a, &err) < 0))
        trial = stopped_by(&err, session);
    trial.remedy = trial.failure ? remedy_for(&trial, survey) : NULL;
    trial.untracked = lines_to_ignore(session->arena, before.unignored, after);
    bg_strings changed = changed_files(&session->project);
    BG_EACH(const char *, file, changed)
        if (bg_strings_have(before.unignored, *file) && !bg_strings_have(before.changed, *file))
            BG_PUSH(session->arena, &trial.rewritten, *file);
    return trial;
}

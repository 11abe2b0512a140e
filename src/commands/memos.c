#include "commands/memos.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "check/cache/cache.h"
#include "core/saved/saved.h"
#include "core/util/file.h"
#include "project/ci/service.h"
#include "runner/activity.h"

static const char *memo_name(const bg_session *session, const char *kind, const char *key)
{
    return bg_format(session->arena, "%s-%016" PRIx64, kind, bg_hash(0, key));
}

/* The name includes the suites and filters, since jobs with others have judged other things. */
static const char *checked_name(const bg_session *session)
{
    const bg_settings *settings = &session->settings;
    return memo_name(session, "checked",
                     bg_format(session->arena, "%s\n%s",
                               bg_join(session->arena, settings->suites, " "),
                               bg_join(session->arena, settings->filters, " ")));
}

bg_strings bg_recall_checked_commits(const bg_session *session)
{
    return bg_service_from_environment(session->arena).automated
               ? bg_memo_read(session->arena, session->settings.cache, checked_name(session))
               : (bg_strings){0};
}

static void remember_commit(bg_session *session, const char *commit)
{
    /* The limit keeps the memo small. A push's base is among the latest commits. */
    enum { KEPT = 1000 };
    bg_strings known = bg_recall_checked_commits(session), kept = {0};
    BG_PUSH(session->arena, &kept, commit);
    for (size_t i = 0; i < known.count && kept.count < KEPT; i++)
        BG_PUSH(session->arena, &kept, known.items[i]);
    bg_memo_write(session->arena, session->settings.cache, checked_name(session), kept);
}

/* A failed check's memo has these items, and then each suite's name and run file. */
enum { TERMS, FILES, REPORT, RECORDINGS };

static const char *terms_of(const bg_session *session, const bg_check_request *request,
                            const char *base)
{
    bg_strings suites = {0};
    BG_EACH(const char *, operand, session->settings.suites)
        BG_PUSH(session->arena, &suites, bg_suite_name(session->arena, *operand));
    bg_strings_sort(&suites);
    return bg_format(session->arena, "%s %s%s", base, bg_join(session->arena, suites, " "),
                     request->accept_flags);
}

static const char *describe_file(const bg_project *project, const char *path)
{
    const char *place = bg_path(project->arena, bg_repo_root(project->repo), path);
    return bg_format(project->arena, "%016" PRIx64,
                     bg_hash(bg_digest_file(place, BG_INPUT_DIGESTED), path));
}

/* A log or an empty file may be where this check's output goes, so it is expected to change. */
static bool is_our_log(const bg_project *project, const char *path)
{
    struct stat file;
    return bg_ends_with(path, ".log") ||
           (stat(bg_path(project->arena, bg_repo_root(project->repo), path), &file) == 0 &&
            !file.st_size);
}

/* A check of a commit counts if the working tree equals it, as when the hook refuses a push. */
static bool is_of_working_tree(const bg_report *report, const bg_project *project,
                               const bg_check_request *request)
{
    bg_strings edits = {0};
    bg_error unknown;
    return !request->head ||
           (bg_repo_changes(&edits, project->repo, report->head.commit, NULL, &unknown) == 0 &&
            !edits.count);
}

static void remember_failure(const bg_report *report, const char *json, bg_recordings measured,
                             bg_session *session, const bg_check_request *request)
{
    bg_arena *arena = session->arena;
    bg_strings files, states = {0}, memo = {0};
    bg_error unknown; /* Without the memo, `accept` runs a check of its own. */
    if (bg_repo_changes(&files, session->project.repo, report->base.commit, NULL, &unknown) < 0)
        return;
    BG_EACH(const char *, file, files)
        if (!is_our_log(&session->project, *file))
            BG_PUSH(arena, &states, describe_file(&session->project, *file));
    BG_PUSH(arena, &memo, terms_of(session, request, report->base.commit));
    BG_PUSH(arena, &memo, bg_join(arena, states, " "));
    BG_PUSH(arena, &memo, json);
    BG_EACH(const bg_recording, recording, measured) {
        bg_text text = {.arena = arena};
        bg_run_write(&text, &recording->run);
        BG_PUSH(arena, &memo, recording->suite.name);
        BG_PUSH(arena, &memo, bg_text_string(&text));
    }
    bg_memo_write(arena, session->settings.cache,
                  memo_name(session, "failed", session->project.root), memo);
}

void bg_remember_check(const bg_report *report, bg_report_writer *write, bg_recordings measured,
                       bg_session *session, const bg_check_request *request)
{
    bg_arena *arena = session->arena;
    /* Shards have a cache each, and must all choose the same base. */
    if (request->shards || report->error || !report->head.commit)
        return;
    bg_report concluded = *report;
    bg_report_conclude(&concluded, arena);
    const char *name = memo_name(session, "failed", session->project.root);
    if (bg_service_from_environment(arena).automated) {
        if (concluded.status != BG_STATUS_ERROR)
            remember_commit(session, report->head.commit);
    } else if (concluded.status >= BG_STATUS_FAIL &&
               is_of_working_tree(report, &session->project, request)) {
        bg_text json = {.arena = arena};
        write(&json, &concluded);
        remember_failure(report, bg_text_string(&json), measured, session, request);
    } else if (!request->head && bg_memo_read(arena, session->settings.cache, name).count) {
        bg_memo_write(arena, session->settings.cache, name, (bg_strings){0});
    }
}

/* Whether the changed files are as they were. A new untracked file is likely the check's report. */
static bool has_same_files(const bg_project *project, const char *base, const char *then)
{
    bg_strings files, committed = {0};
    bg_error unknown;
    if (bg_repo_changes(&files, project->repo, base, NULL, &unknown) < 0 ||
        bg_repo_files(&committed, project->repo, bg_repo_head(project->repo), &unknown) < 0)
        return false;
    size_t kept = 0;
    BG_EACH(const char *, file, files) {
        if (strstr(then, describe_file(project, *file)))
            kept++;
        else if (bg_strings_have(committed, *file))
            return false;
    }
    return kept == (*then ? bg_split(project->arena, then, ' ').count : 0);
}

static bg_bytes bytes_of(const char *text)
{
    return (bg_bytes){text, strlen(text)};
}

bool bg_recall_failed_check(bg_report *report, bg_recordings *measured, bg_session *session,
                            const bg_check_request *request)
{
    bg_arena *arena = session->arena;
    bg_project *project = &session->project;
    bg_strings memo =
        bg_memo_read(arena, session->settings.cache, memo_name(session, "failed", project->root));
    bg_base base;
    bg_error unusable; /* The check that follows will say why. */
    if (memo.count < RECORDINGS || bg_project_need_repo(project, &unusable) < 0 ||
        bg_find_base(&base, project->repo,
                     (bg_base_request){.against = request->against, .base = request->base},
                     &unusable) < 0 ||
        !bg_equal(memo.items[TERMS], terms_of(session, request, base.commit)) ||
        !has_same_files(project, base.commit, memo.items[FILES]) ||
        bg_read_report(report, arena, bytes_of(memo.items[REPORT]), "", &unusable) < 0)
        return false;
    for (size_t i = RECORDINGS; i + 1 < memo.count; i += 2) {
        bg_recording recording = {.suite.name = memo.items[i]};
        if (bg_read_baseline(&recording.run, arena, bytes_of(memo.items[i + 1]), "", &unusable) ==
            0)
            BG_PUSH(arena, measured, recording);
    }
    BG_EACH(bg_report_suite, suite, report->suites)
        BG_PUSH(arena, &suite->notes,
                "these are the last check's results, since nothing has changed");
    return true;
}

#include "gate/check.h"

#include "gate/isolation.h"
#include "gate/lineup.h"
#include "gate/stored.h"
#include "gate/terms.h"
#include "util/file.h"

typedef struct {
    bg_session *session;
    const bg_check_request *request;
    bg_report *report;
    bg_agenda agenda;
} checker;

/* The results of a baseline, which may be NULL, set apart by the benchmark that they come from. */
static bg_run *split_by_owner(bg_arena *arena, const bg_suite_file *suite, const bg_run *baseline)
{
    bg_run *parts = BG_NEW(arena, bg_run, suite->benchmarks.count);
    if (!baseline)
        return parts;
    BG_EACH(const bg_measurement, each, baseline->measurements) {
        const bg_benchmark *owner = bg_owner_of(arena, suite, each->name);
        bool is_its_own = owner && (owner->format || bg_equal(each->name, owner->name) ||
                                    bg_equal(each->stage_of, owner->name));
        if (is_its_own && !each->error)
            *bg_run_entry(arena, &parts[owner - suite->benchmarks.items], each->name) = *each;
    }
    return parts;
}

static bg_contest arrange(const checker *c, const bg_chapter *chapter, const bg_lineup *lineup,
                          const bg_item *item)
{
    bg_session *session = c->session;
    const bg_benchmark *benchmark = item->benchmark;
    bg_terms *terms = BG_NEW(session->arena, bg_terms, 1);
    *terms = bg_terms_for(session->arena, chapter->precedent, chapter->head.file, item->precedent,
                          benchmark);
    bool paired = lineup->mode == BG_MODE_PAIRED;
    bg_contest contest = {
        .suite = chapter->head.name,
        .base_borrows = !item->precedent.benchmark || item->precedent.renamed,
        .trusts_recorded = !paired,
        .terms = {.policy = &terms->policy,
                  .acceptances = lineup->amendments.acceptances,
                  .comparisons = c->agenda.to_measure,
                  .rerecorded = lineup->amendments.rerecorded,
                  .changed = terms->changed},
        .effort = bg_session_effort(session, terms->effort, paired),
        .concurrent = terms->concurrent,
        .filters = session->settings.filters,
    };
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        contest.subjects[arm] = bg_build_subject(&lineup->builds[arm], benchmark);
    return contest;
}

static void check_isolation(const checker *c, const bg_chapter *chapter, const bg_build *base,
                            const bg_benchmark *benchmark)
{
    bg_arena *arena = c->session->arena;
    const char *breach = base->root ? bg_find_breach(c->session, base, benchmark) : NULL;
    if (breach)
        bg_strings_add_once(arena, &c->report->warnings,
                            bg_format(arena,
                                      "%s: the base may really be running head's code, from "
                                      "the working tree, since %s %s",
                                      chapter->head.name, benchmark->family, breach));
}

static const char *suite_operand(const checker *c, const bg_source *suite)
{
    const bg_project *project = &c->session->project;
    bool by_name = bg_equal(bg_path_folder(project->arena, suite->path), project->suites);
    return bg_shell_word(project->arena,
                         by_name ? suite->name : bg_project_shown_path(project, suite->path));
}

static const char *reproduction(const checker *c, const bg_chapter *chapter,
                                const bg_result *result)
{
    bg_arena *arena = c->session->arena;
    const char *head = c->agenda.head, *name = result->stage_of ? result->stage_of : result->name;
    return bg_format(arena, "%s check %s --filter%s%s --against %s%s%s%s", c->request->program,
                     suite_operand(c, &chapter->head), *name == '-' ? "=" : " ",
                     bg_shell_word(arena, name), bg_short_commit(arena, c->agenda.base),
                     head ? " --head " : "", head ? bg_short_commit(arena, head) : "",
                     c->request->check_flags);
}

static void file_result(const checker *c, const bg_chapter *chapter, const bg_item *item,
                        bg_result result)
{
    result.file = bg_project_tracked_path(&c->session->project, chapter->head.path);
    result.line = item->task == BG_REPORT_MISSING ? 0 : item->benchmark->line;
    result.position = item->position;
    if (result.status != BG_STATUS_PASS && result.verdict != BG_VERDICT_MISSING)
        result.reproduce = reproduction(c, chapter, &result);
    BG_PUSH(c->session->arena, &c->report->results, result);
}

/* `recorded` and `next` are the benchmark's part of the base's baseline, and of head's. */
static int measure_item(bg_run *measured, const checker *c, const bg_chapter *chapter,
                        const bg_lineup *lineup, const bg_item *item, const bg_run *recorded,
                        const bg_run *next, bg_error *err)
{
    bg_session *session = c->session;
    bg_contest contest = arrange(c, chapter, lineup, item);
    contest.recorded = recorded;
    check_isolation(c, chapter, &lineup->builds[BG_BASE], item->benchmark);
    if (contest.trusts_recorded && item->precedent.benchmark && !recorded->measurements.count &&
        !next->measurements.count)
        bg_strings_add_once(session->arena, &c->report->warnings,
                            bg_format(session->arena,
                                      "%s: %s was not compared, since the base's baseline lacks "
                                      "it; run `benchgate record`, and commit it",
                                      chapter->head.name, item->benchmark->family));
    bg_score score;
    bg_hindsight hindsight = {next, lineup->unrecorded};
    if ((contest.trusts_recorded ? bg_contest_run_stored(&score, session, &contest, hindsight, err)
                                 : bg_contest_run(&score, session, &contest, err)) < 0)
        return -1;
    BG_EACH(const bg_result, result, score.results)
        file_result(c, chapter, item, *result);
    bg_run_absorb(session->arena, measured, &score.head);
    return 0;
}

static bool is_ours(const checker *c, const bg_item *item)
{
    return item->shard == c->request->shard;
}

static const bg_suite_file *latest_file(const bg_chapter *chapter)
{
    return chapter->head.file ? chapter->head.file : chapter->base.file;
}

static int work_through(bg_run *measured, const checker *c, const bg_chapter *chapter,
                        const bg_lineup *lineup, bg_error *err)
{
    const bg_suite_file *suite = latest_file(chapter);
    const char *name = chapter->head.name;
    const bg_run *recorded = split_by_owner(c->session->arena, suite, lineup->recorded);
    const bg_run *next = split_by_owner(c->session->arena, suite, lineup->next);
    BG_EACH(const bg_item, item, chapter->items) {
        if (!is_ours(c, item))
            continue;
        const bg_benchmark *benchmark = item->benchmark;
        if (item->task == BG_REPORT_MISSING)
            file_result(c, chapter, item, bg_missing_result(name, benchmark->name));
        else if (item->task == BG_SKIP)
            file_result(c, chapter, item,
                        bg_plain_result(name, benchmark->name, BG_VERDICT_SKIPPED,
                                        "neither its inputs nor its suite changed"));
        else if (measure_item(measured, c, chapter, lineup, item,
                              &recorded[benchmark - suite->benchmarks.items],
                              &next[benchmark - suite->benchmarks.items], err) < 0)
            return -1;
    }
    return 0;
}

/* A baseline that has none of the base's own benchmarks would let everything pass as `new`. */
static int check_baseline_applies(const bg_chapter *chapter, const bg_lineup *lineup,
                                  bg_arena *arena, bg_error *err)
{
    if (lineup->mode != BG_MODE_STORED || !lineup->recorded || lineup->amendments.rerecorded)
        return 0;
    BG_EACH(const bg_measurement, each, lineup->recorded->measurements)
        if (each->metrics.count && bg_owner_of(arena, chapter->head.file, each->name))
            return 0;
    return bg_fail(err,
                   "nothing was compared: the base's baseline has none of the benchmarks of "
                   "%s. Run `benchgate record`, and commit it",
                   chapter->head.name);
}

static int check_chapter(bg_recordings *measured, const checker *c, const bg_chapter *chapter,
                         bg_error *err)
{
    bg_session *session = c->session;
    bg_lineup lineup = {
        .mode =
            c->agenda.mode ? c->agenda.mode : bg_mode_for(chapter->precedent, latest_file(chapter)),
    };
    bool has_work = false;
    BG_EACH(const bg_item, item, chapter->items)
        has_work = has_work || (is_ours(c, item) && item->task == BG_MEASURE);

    bg_recording recording = {.suite = chapter->head};
    int status = has_work ? bg_lineup_build(&lineup, session, &c->agenda, chapter, err) : 0;
    if (status == 0)
        status = work_through(&recording.run, c, chapter, &lineup, err);
    if (status == 0)
        status = check_baseline_applies(chapter, &lineup, session->arena, err);
    bg_lineup_release(&lineup, session);

    recording.run.commit = c->report->head.commit;
    recording.run.machine = lineup.platform.machine;
    BG_PUSH(session->arena, measured, recording);
    BG_PUSH(session->arena, &c->report->suites,
            (bg_report_suite){chapter->head.name,
                              lineup.mode == BG_MODE_STORED ? "stored" : "paired",
                              lineup.baseline_commit, lineup.platform.machine, lineup.notes});
    BG_EACH(const char *, warning, lineup.warnings)
        BG_PUSH(session->arena, &c->report->warnings, *warning);
    return status;
}

static void suggest_commands(const checker *c)
{
    bg_arena *arena = c->session->arena;
    bg_text chosen = {.arena = arena};
    if (c->session->settings.suites.count)
        BG_EACH(const bg_chapter, chapter, c->agenda.chapters)
            bg_text_addf(&chosen, " %s", suite_operand(c, &chapter->head));
    const char *suites = bg_text_string(&chosen), *program = c->request->program;
    c->report->accept =
        bg_format(arena, "%s accept%s --against %s%s --reason 'why it is worth it'", program,
                  suites, bg_short_commit(arena, c->agenda.base), c->request->accept_flags);
    c->report->record =
        bg_format(arena, "%s record%s%s", program, suites, c->request->record_flags);
}

static int draw_up_agenda(checker *c, bg_error *err)
{
    const bg_check_request *request = c->request;
    bg_project *project = &c->session->project;
    bg_agenda *agenda = &c->agenda;
    bg_base base;
    if (bg_project_need_repo(project, err) < 0 ||
        (request->head && bg_repo_resolve(&agenda->head, project->repo, request->head, err) < 0) ||
        bg_find_base(&base, project->repo,
                     (bg_base_request){request->against, request->base, agenda->head}, err) < 0)
        return -1;

    if (base.is_head)
        BG_PUSH(project->arena, &c->report->warnings,
                bg_format(project->arena,
                          "%s contains head, so head was compared with itself; pass --against "
                          "the commit before the change",
                          request->base));
    agenda->base = c->report->base.commit = base.commit;
    c->report->base.reason = base.reason;
    c->report->head.commit = agenda->head ? agenda->head : bg_repo_head(project->repo);
    c->report->head.reason = agenda->head ? NULL : "working tree";
    if (bg_agenda_load(agenda, c->session, err) < 0 ||
        bg_agenda_skip_unchanged(agenda, c->session, err) < 0)
        return -1;
    suggest_commands(c);
    return request->shards
               ? bg_agenda_deal(&c->report->shard.plan, agenda, c->session, request->shards, err)
               : 0;
}

void bg_check(bg_report *report, bg_recordings *measured, bg_session *session,
              const bg_check_request *request)
{
    *report = (bg_report){.shard = {request->shard, request->shards, NULL}};
    *measured = (bg_recordings){0};
    checker c = {
        .session = session, .request = request, .report = report, .agenda.mode = request->mode};
    bg_error err;
    if (draw_up_agenda(&c, &err) < 0) {
        bg_report_add_error(report, session->arena, err.message);
        return;
    }
    /* One suite's trouble leaves the others worth hearing about. */
    BG_EACH(const bg_chapter, chapter, c.agenda.chapters) {
        if (check_chapter(measured, &c, chapter, &err) < 0)
            bg_report_add_error(report, session->arena, err.message);
        if (report->error && bg_host_interrupted(&session->host))
            return;
    }
    if (!report->results.count && !report->error && !request->shards) {
        bg_nothing_matches(session->arena, session->settings.filters, &err);
        bg_report_add_error(report, session->arena, err.message);
    }
}

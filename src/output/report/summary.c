#include "output/report/summary.h"
#include "output/render/profile.h"

#include <math.h>

enum { MOST_COMMANDS = 5 };

bg_rank bg_result_rank(const bg_report *report, const bg_result *result)
{
    if (result->status == BG_STATUS_ERROR)
        return BG_RANK_ERROR;
    if (bg_result_blocks(result, report->strict))
        return BG_RANK_BLOCKS;
    if (result->status == BG_STATUS_WARN)
        return BG_RANK_WARNS;
    return result->verdict == BG_VERDICT_IMPROVED ? BG_RANK_IMPROVED : BG_RANK_OTHER;
}

const char *bg_rank_word(bg_rank rank)
{
    static const char *const words[BG_RANK_COUNT] = {"ERROR", "FAIL", "warn", "pass", "pass"};
    return words[rank];
}

static bg_group group_at(const bg_report *report, size_t first)
{
    const bg_result *parent = &report->results.items[first];
    bg_group group = {parent, 1, .rank = bg_result_rank(report, parent)};
    for (; first + group.count < report->results.count; group.count++) {
        const bg_result *stage = parent + group.count;
        if (!bg_equal(stage->stage_of, parent->name) || !bg_equal(stage->suite, parent->suite))
            break;
        bg_rank rank = bg_result_rank(report, stage);
        group.rank = rank < group.rank ? rank : group.rank;
    }
    return group;
}

static void order_groups(bg_summary *summary)
{
    for (size_t at = 0; at < summary->report->results.count;) {
        bg_group group = group_at(summary->report, at);
        BG_PUSH(summary->arena, &summary->groups, group);
        at += group.count;
    }
    bg_fold_groups(&summary->groups, summary->arena, summary->report);
}

static const char *count_verdicts(bg_arena *arena, const bg_report *report)
{
    size_t counts[BG_STATUS_ERROR + 1][BG_VERDICT_COUNT] = {0};
    BG_EACH(const bg_result, result, report->results)
        counts[result->status][result->verdict]++;

    bg_strings parts = {0};
    for (bg_status status = BG_STATUS_ERROR + 1; status-- > BG_STATUS_PASS;) {
        for (bg_verdict verdict = 0; verdict < BG_VERDICT_COUNT; verdict++) {
            size_t count = counts[status][verdict];
            if (count)
                BG_PUSH(arena, &parts,
                        bg_format(arena, "%zu %s%s", count,
                                  bg_describe_verdict(arena, verdict, status),
                                  verdict == BG_VERDICT_ERROR ? bg_plural(count) : ""));
        }
    }
    size_t warnings = report->warnings.count;
    if (warnings)
        BG_PUSH(arena, &parts, bg_format(arena, "%zu warning%s", warnings, bg_plural(warnings)));
    if (report->error)
        return bg_format(arena, "the gate could not do its job%s%s", parts.count ? "; " : "",
                         bg_join(arena, parts, ", "));
    return parts.count ? bg_join(arena, parts, ", ") : "no results";
}

/* A message may move to the shared notes, but a failure's always stays beside its result. */
static const char *shareable_message(const bg_result *result)
{
    return result->status < BG_STATUS_FAIL ? result->message : NULL;
}

static bool shows_rate(const bg_result *result)
{
    const bg_finding *headline = bg_result_headline(result);
    BG_EACH(const bg_finding, finding, result->findings)
        if (finding->higher_is_better && isfinite(finding->change.ratio) &&
            (finding == headline || bg_finding_is_notable(finding)))
            return true;
    return false;
}

/* Returns a reason that many rows may share, which is then said once; otherwise NULL. */
static const char *shareable_reason(bg_arena *arena, const bg_finding *finding)
{
    if (finding && !finding->gated)
        return finding->reason;
    if (!bg_describe_reason(arena, finding) || finding->verdict != BG_VERDICT_INCONCLUSIVE)
        return NULL;
    return bg_format(arena, "inconclusive: %s", finding->reason);
}

static void gather_reasons(bg_summary *summary, const bg_result *result)
{
    bg_strings reasons = {0};
    BG_EACH(const bg_finding, finding, result->findings) {
        const char *reason = shareable_reason(summary->arena, finding);
        if (reason)
            bg_strings_add_once(summary->arena, &reasons, reason);
    }
    BG_EACH(const char *, reason, reasons)
        bg_notes_add(&summary->gathered, *reason, result->name);
}

static void gather_notes(bg_summary *summary)
{
    const bg_report *report = summary->report;
    bg_arena *arena = summary->arena;
    bg_notes of_suites = {.arena = arena};
    BG_EACH(const bg_report_suite, suite, report->suites)
        BG_EACH(const char *, note, suite->notes)
            bg_notes_add(&of_suites, *note, suite->name);
    bg_notes_list_shared(&summary->notes, &of_suites, report->suites.count);
    BG_EACH(const bg_report_suite, suite, report->suites)
        BG_EACH(const char *, note, suite->notes)
            if (!bg_notes_shared(&of_suites, *note))
                BG_PUSH(arena, &summary->notes,
                        report->suites.count > 1 ? bg_format(arena, "%s: %s", suite->name, *note)
                                                 : *note);

    bool rates = false;
    BG_EACH(const bg_result, result, report->results) {
        bg_notes_add(&summary->gathered, shareable_message(result), result->name);
        bg_notes_add(&summary->gathered, bg_describe_method(bg_result_headline(result)),
                     result->name);
        gather_reasons(summary, result);
        for (size_t i = 0; i < BG_PROFILES; i++)
            bg_notes_add(&summary->gathered, result->profiles[i].note, result->name);
        BG_EACH(const char *, note, result->notes)
            bg_notes_add(&summary->gathered, *note, result->name);
        rates = rates || shows_rate(result);
    }
    bg_notes_list_shared(&summary->notes, &summary->gathered, report->results.count);
    if (rates)
        BG_PUSH(arena, &summary->notes,
                "a rate's change is in its cost, so plus is worse: 100/s to 80/s is +25% cost");
}

static void add_step(bg_summary *summary, const char *advice, const char *command)
{
    bg_step step = {advice, bg_text_lines(summary->arena, command)};
    if (step.commands.count)
        BG_PUSH(summary->arena, &summary->steps, step);
}

static void plan_steps(bg_summary *summary)
{
    const bg_report *report = summary->report;
    bg_step reproduce = {.advice = "To reproduce:"};
    bool failed = false, vanished = false, improved = false;
    BG_EACH(const bg_group, group, summary->groups) {
        BG_EACH(const bg_result, result, *group) {
            failed = failed || result->status == BG_STATUS_FAIL;
            vanished = vanished || bg_result_has_vanished(result);
            improved = improved || result->verdict == BG_VERDICT_IMPROVED;
            if (!result->reproduce || !bg_result_blocks(result, report->strict) ||
                bg_strings_have(reproduce.commands, result->reproduce))
                continue;
            if (reproduce.commands.count < MOST_COMMANDS)
                BG_PUSH(summary->arena, &reproduce.commands, result->reproduce);
            else
                reproduce.advice = "To reproduce the first few:";
        }
    }
    if (reproduce.commands.count)
        BG_PUSH(summary->arena, &summary->steps, reproduce);
    if (failed)
        add_step(summary, "If the cost is intended, accept it:", report->accept);
    else if (vanished && summary->outcome >= BG_STATUS_FAIL)
        add_step(summary, "If what is missing was meant to go, accept that:", report->accept);
    if (improved && summary->outcome < BG_STATUS_FAIL)
        add_step(summary,
                 "To keep the improvement, record it and commit the baselines:", report->record);
}

bg_summary bg_summary_of(bg_arena *arena, const bg_report *report)
{
    bg_summary summary = {
        .arena = arena,
        .report = report,
        .outcome = bg_report_exit_code(report) == 1 ? BG_STATUS_FAIL : report->status,
        .counts = count_verdicts(arena, report),
        .gathered = {.arena = arena},
    };
    if (summary.outcome > report->status)
        summary.counts = bg_format(arena, "%s; --strict fails on warnings", summary.counts);
    const char *undecided = bg_describe_undecided(arena, report);
    if (undecided)
        summary.counts = bg_format(arena, "%s; %s", undecided, summary.counts);
    summary.undecided = undecided && summary.outcome < BG_STATUS_FAIL;
    order_groups(&summary);
    gather_notes(&summary);
    plan_steps(&summary);
    return summary;
}

static void add_unshared(bg_arena *arena, bg_strings *out, const bg_summary *summary,
                         const char *text)
{
    if (text && !bg_notes_shared(&summary->gathered, text))
        BG_PUSH(arena, out, text);
}

bg_strings bg_summary_remarks(const bg_summary *summary, bg_arena *arena, const bg_result *result)
{
    bg_strings remarks = {0};
    if (result->message && !shareable_message(result))
        BG_PUSH(arena, &remarks, result->message);
    add_unshared(arena, &remarks, summary, shareable_message(result));
    add_unshared(arena, &remarks, summary, bg_describe_cause(arena, result));
    bg_strings functions = bg_describe_functions(arena, result);
    BG_EACH(const char *, line, functions)
        BG_PUSH(arena, &remarks, *line);
    for (size_t i = 0; i < BG_PROFILES; i++)
        add_unshared(arena, &remarks, summary, result->profiles[i].note);
    add_unshared(arena, &remarks, summary, bg_describe_method(bg_result_headline(result)));
    BG_EACH(const char *, note, result->notes)
        add_unshared(arena, &remarks, summary, *note);
    return remarks;
}

const char *bg_summary_reason(const bg_summary *summary, bg_arena *arena, const bg_finding *finding)
{
    const char *shareable = shareable_reason(arena, finding);
    if (shareable && bg_notes_shared(&summary->gathered, shareable))
        return NULL;
    return bg_describe_reason(arena, finding);
}

bg_strings bg_summary_explain(const bg_summary *summary, bg_arena *arena, const bg_result *result)
{
    bg_strings remarks = bg_summary_remarks(summary, arena, result);
    BG_EACH(const bg_finding, finding, result->findings) {
        const char *reason = bg_summary_reason(summary, arena, finding);
        if (reason && finding->verdict == BG_VERDICT_ACCEPTED) /* All metrics share this reason. */
            bg_strings_add_once(arena, &remarks, reason);
        else if (reason)
            BG_PUSH(arena, &remarks, bg_format(arena, "%s: %s", finding->name, reason));
    }
    return remarks;
}

bg_selection bg_select_findings(bg_arena *arena, const bg_result *result, bool all)
{
    const bg_finding *headline = bg_result_headline(result);
    bg_selection selection = {0};
    if (headline)
        BG_PUSH(arena, &selection, headline);
    BG_EACH(const bg_finding, finding, result->findings)
        if (finding != headline && (all || bg_finding_is_notable(finding)))
            BG_PUSH(arena, &selection, finding);
    return selection;
}

#include "judge/suspects.h"

#include <math.h>

#include "core/util/units.h"

/* Code is seldom made a third faster, but a program that crashes in a pipe looks as if it were. */
static const double LARGE_GAIN = 2.0 / 3;

enum { HOLDS_SUSPECT, UNSETTLED, FAILED_ONCE };

const bg_finding *bg_speed_of(const bg_result *result)
{
    const bg_finding *time = bg_finding_find(result, BG_TIME), *rate = NULL;
    BG_EACH(const bg_finding, finding, result->findings)
        if (!rate && finding->gated && finding->higher_is_better &&
            bg_ends_with(finding->unit, "/s"))
            rate = finding;
    const bg_finding *speed = time && (time->gated || !rate) ? time : rate;
    return speed && isfinite(speed->change.ratio) ? speed : NULL;
}

const bg_finding *bg_undecided_by_noise(const bg_result *result)
{
    const bg_finding *finding = bg_result_headline(result);
    bool is_noise = finding && finding->verdict == BG_VERDICT_INCONCLUSIVE &&
                    finding->method == BG_METHOD_PAIRED && !(finding->change.high < 1);
    return is_noise ? finding : NULL;
}

/* An advisory failure counts too, although it only warns. */
static bool fails(const bg_finding *finding)
{
    return finding->gated &&
           (finding->verdict == BG_VERDICT_REGRESSED || finding->verdict == BG_VERDICT_DRIFTED);
}

/* Neither a count nor a size depends on where code lies. */
static bool is_a_time(const bg_finding *finding)
{
    bg_metric_kind kind = bg_metric_kind_of(finding->name);
    return !kind.exact && kind.group != BG_GROUP_MEMORY;
}

/* Code layout never excuses an exceeded budget, which limits the build as it is. */
static bool could_be_layout(const bg_finding *finding)
{
    return fails(finding) && is_a_time(finding) &&
           (finding->verdict == BG_VERDICT_DRIFTED ||
            finding->change.ratio > 1 + finding->threshold);
}

/* Returns the finding that was over its line but not yet sure when time ran out, or NULL. */
static const bg_finding *seems_to_fail(const bg_result *result)
{
    const bg_finding *finding = bg_undecided_by_noise(result);
    return finding && finding->change.ratio > 1 + finding->threshold ? finding : NULL;
}

static bool has_large_gain(const bg_result *result)
{
    const bg_finding *speed = bg_speed_of(result);
    return speed && speed->gated && speed->method == BG_METHOD_PAIRED && speed->change.high < 1 &&
           speed->change.ratio < LARGE_GAIN;
}

static void add(bg_suspects *found, bg_arena *arena, const bg_result *result, size_t kind)
{
    bg_map_put(arena, &found->results, result->name, kind);
    if (result->stage_of && !bg_holds_suspect(found, result->stage_of))
        bg_map_put(arena, &found->results, result->stage_of, HOLDS_SUSPECT);
    BG_EACH(const bg_finding, finding, result->findings)
        if (finding->status != BG_STATUS_PASS && finding != bg_speed_of(result))
            found->all_are_times = false;
}

bg_suspects bg_list_suspects(bg_arena *arena, bg_results screened)
{
    bg_suspects found = {.all_are_times = true};
    BG_EACH(const bg_result, result, screened) {
        bool failed = false;
        BG_EACH(const bg_finding, finding, result->findings) {
            failed |= fails(finding);
            found.any_could_be_layout |= could_be_layout(finding);
        }
        const bg_finding *seeming = seems_to_fail(result);
        if (failed || seeming || has_large_gain(result))
            add(&found, arena, result, failed ? FAILED_ONCE : UNSETTLED);
        if (failed)
            bg_map_put(arena, &found.rounds, result->name, bg_result_headline(result)->runs);
        found.any_could_be_layout |= seeming && is_a_time(seeming);
        found.any_may_fail |= failed || seeming;
        found.any_fails |= failed;
        found.any_gains |= has_large_gain(result);
    }
    /* A failure cuts the screening short, so undecided results are measured again with it. */
    BG_EACH(const bg_result, result, screened)
        if (found.any_fails && bg_undecided_by_noise(result))
            add(&found, arena, result, UNSETTLED);
    return found;
}

bool bg_holds_suspect(const bg_suspects *suspects, const char *name)
{
    return bg_map_get(&suspects->results, name, NULL);
}

bool bg_is_suspect(const bg_suspects *suspects, const char *name)
{
    size_t kind;
    return bg_map_get(&suspects->results, name, &kind) && kind != HOLDS_SUSPECT;
}

bool bg_has_failed_once(const bg_suspects *suspects, const char *name)
{
    size_t kind;
    return bg_map_get(&suspects->results, name, &kind) && kind == FAILED_ONCE;
}

void bg_recall_screening(bg_evidence *evidence, const bg_suspects *suspects)
{
    evidence->must_fail_twice = bg_has_failed_once(suspects, evidence->head->name);
    bg_map_get(&suspects->rounds, evidence->head->name, &evidence->rounds_to_fail);
}

/* The change as it was first measured stays on show, since that is what the build gives. */
static bg_finding as_layout(bg_arena *arena, bg_finding before, const bg_finding *after,
                            const char *remedy)
{
    before.verdict = BG_VERDICT_LAYOUT;
    before.status = BG_STATUS_WARN;
    before.reason = bg_format(arena,
                              "its code has only moved in memory: with the functions of both "
                              "builds aligned, the change is %s. To pin their alignment, %s",
                              bg_show_change(after->change.ratio).text, remedy);
    return before;
}

/* A second change that lies within the first interval may be lower only by chance. */
static bool has_vanished(const bg_finding *before, const bg_finding *after)
{
    bool is_cleared = after->status == BG_STATUS_PASS || after->verdict == BG_VERDICT_SLOWER ||
                      after->verdict == BG_VERDICT_INHERITED;
    return is_cleared && !(after->change.ratio >= before->change.low);
}

static void replace(bg_result *result, bg_arena *arena, const bg_result *again, const char *aligned)
{
    bg_result first = *result;
    *result = *again;
    result->name = first.name;
    result->stage_of = first.stage_of;
    result->row = first.row;
    result->difference = first.difference;
    result->seconds += first.seconds;
    if (!again->findings.count)
        return;
    for (size_t i = 0; i < BG_PROFILES; i++)
        result->profiles[i] = again->profiles[i].metric ? again->profiles[i] : first.profiles[i];

    result->findings.count = result->findings.capacity = 0;
    BG_EACH(const bg_finding, before, first.findings) {
        /* A count that has passed is not taken again. */
        const bg_finding *after = bg_finding_find(again, before->name);
        bool has_moved = after && aligned && could_be_layout(before) && has_vanished(before, after);
        BG_PUSH(arena, &result->findings,
                has_moved ? as_layout(arena, *before, after, aligned)
                : after   ? *after
                          : *before);
    }
    bg_take_worst(result);
    result->cause = result->verdict == first.verdict && !again->cause ? first.cause : again->cause;
    if (first.status == BG_STATUS_FAIL && result->status < BG_STATUS_FAIL &&
        result->verdict != BG_VERDICT_LAYOUT && bg_result_was_compared(again)) {
        result->notes.capacity = 0;
        BG_PUSH(arena, &result->notes, "it seemed worse once, but not when measured again");
    }
}

/* Keeps the figures of a failure that was not measured again, but takes back its blame. */
static void leave_unconfirmed(bg_result *result)
{
    bg_status status = bg_verdict_status(BG_VERDICT_INCONCLUSIVE);
    BG_EACH(bg_finding, finding, result->findings) {
        if (!fails(finding))
            continue;
        finding->verdict = BG_VERDICT_INCONCLUSIVE;
        finding->status = status;
    }
    result->verdict = BG_VERDICT_INCONCLUSIVE;
    result->status = status;
    result->message = "it failed once, and the check was stopped before it was measured again";
}

void bg_settle_suspects(bg_results results, bg_arena *arena, const bg_suspects *suspects,
                        bg_second_measurement second)
{
    bg_map places = {0};
    for (size_t i = 0; i < second.results.count; i++)
        if (second.results.items[i].verdict != BG_VERDICT_MISSING)
            bg_map_put(arena, &places, second.results.items[i].name, i);
    /* Where head does not run at all, one error stands for the whole benchmark. */
    bool has_failed =
        second.results.count == 1 && second.results.items->verdict == BG_VERDICT_ERROR;

    BG_EACH(bg_result, result, results) {
        size_t at = 0;
        bool was_measured = (bg_map_get(&places, result->name, &at) || has_failed) &&
                            (!second.stopped || bg_result_was_compared(&second.results.items[at]));
        /* A row that head has lost may have had the name that a suspect has now. */
        if (!bg_is_suspect(suspects, result->name) || result->verdict == BG_VERDICT_MISSING)
            continue;
        bg_result absent = bg_plain_result(result->suite, result->name, BG_VERDICT_ERROR,
                                           "it gave no result when it was measured again; check "
                                           "that its name is the same every time");
        if (was_measured || !second.stopped)
            replace(result, arena, was_measured ? &second.results.items[at] : &absent,
                    second.aligned);
        else if (bg_has_failed_once(suspects, result->name))
            leave_unconfirmed(result);
    }
}

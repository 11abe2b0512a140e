#include "check/comparison/advice.h"

#include <math.h>

#include "core/stats/power.h"
#include "core/stats/stats.h"
#include "core/util/units.h"
#include "harness/import/import.h"

/* The advised time settles this share of the results, so that the noisiest do not dictate it. */
static const double SETTLED_SHARE = 0.75;

void bg_add_caveats(bg_result *result, bg_arena *arena, const bg_benchmark_comparison *comparison,
                    const bg_part *part)
{
    const bg_samples *base = &part->arms[BG_BASE], *baseline = &part->arms[BG_BASELINE_ARM];
    if (result->verdict == BG_VERDICT_NEW && base->failure)
        result->message = bg_format(arena, "the base lacks it, and there %s", base->failure);
    if (baseline->failure && !base->failure && !result->stage_of)
        BG_PUSH(arena, &result->notes,
                bg_format(arena, "drift was not checked: in the baseline commit, %s",
                          baseline->failure));

    const bg_finding *time = bg_finding_find(result, BG_TIME);
    if (time && time->head < BG_SHORTEST_COMMAND && !result->stage_of &&
        !comparison->arms[BG_HEAD].benchmark->harness)
        BG_PUSH(arena, &result->notes,
                "it takes under 5 ms, so starting the process is much of what is measured; give it "
                "more work, or use the C library");
}

static const char *advise_on_time(const bg_comparison_outcome *outcome, bg_arena *arena,
                                  bg_effort effort)
{
    if (effort.max_runs < BG_USUAL_ROUNDS)
        return "rows need more rounds than this; raise --runs or `max_runs`";
    double spent = 0;
    bg_numbers needs = {0};
    BG_EACH(const bg_part, part, outcome->sampled.parts)
        spent += part->seconds * BG_SECOND;
    BG_EACH(const bg_result, result, outcome->results) {
        const bg_finding *finding = bg_undecided_by_noise(result);
        if (finding)
            BG_PUSH(arena, &needs, bg_time_to_settle(finding->change, finding->threshold, spent));
    }
    double needed =
        bg_sorted(arena, needs).items[(size_t)(SETTLED_SHARE * (double)(needs.count - 1))];
    if (isinf(needed))
        return "more time would not settle this: it is too noisy here, or too near the line; "
               "`benchgate doctor` says what this machine can detect";
    return bg_format(arena, "--max-time %.0fs would settle most of what is inconclusive",
                     ceil(needed / BG_SECOND));
}

static const char *choose_advice(const bg_comparison_outcome *outcome, bg_arena *arena,
                                 const bg_benchmark_comparison *comparison)
{
    const bg_benchmark *head = comparison->arms[BG_HEAD].benchmark;
    const bg_part *first = outcome->sampled.parts.items;
    bool could_be_concurrent = !first->row && head->pairing != BG_PAIRING_CONCURRENT &&
                               head->harness && head->harness->has_cpu_time;
    const char *concurrent = "if it does not wait, use threads or share a port or file, "
                             "`pairing: concurrent` needs far fewer rounds";
    if (outcome->sampled.obstacle)
        return bg_format(arena,
                         "running only the undecided rows would settle this sooner, and the note "
                         "on the suite says how to allow that%s%s",
                         could_be_concurrent ? "; or, " : "",
                         could_be_concurrent ? concurrent : "");
    if (outcome->sampled.no_turns && !first->is_foreign_row)
        return bg_format(
            arena, "taking turns would settle this far sooner, but the arms took none, since %s",
            outcome->sampled.no_turns);
    if (could_be_concurrent)
        return concurrent;
    /* Any other result has a reason of its own that says how much time it needs. */
    return first->is_foreign_row ? advise_on_time(outcome, arena, comparison->effort) : NULL;
}

void bg_add_advice(bg_comparison_outcome *outcome, bg_arena *arena,
                   const bg_benchmark_comparison *comparison)
{
    const char *name = comparison->arms[BG_HEAD].benchmark->name;
    bg_sampled sampled = outcome->sampled;
    if (sampled.obstacle)
        BG_PUSH(arena, &outcome->notes,
                bg_format(arena,
                          "%s was run as written, with all of its rows in every round, since %s. "
                          "To keep it so, set `drive: false`",
                          name, sampled.obstacle));
    if (sampled.no_turns && comparison->arms[BG_HEAD].benchmark->harness)
        BG_PUSH(arena, &outcome->notes,
                bg_format(arena,
                          "the arms of %s ran one after the other, which is slower, since %s", name,
                          sampled.no_turns));

    const char *advice = NULL;
    BG_EACH(bg_result, result, outcome->results) {
        if (!bg_undecided_by_noise(result) || outcome->stopped)
            continue;
        advice = advice ? advice : choose_advice(outcome, arena, comparison);
        if (advice)
            BG_PUSH(arena, &result->notes, advice);
    }
}

#include "check/comparison/advice.h"

#include <math.h>

#include "core/stats/power.h"
#include "core/stats/stats.h"
#include "core/util/units.h"
#include "harness/import/import.h"

/* The advised time settles this share of the results, so that the noisiest do not dictate it. */
static const double SETTLED_SHARE = 0.75;
/* For a likely pass, users are asked to wait for the default `max_time`, or three times as long. */
static const double BEARABLE_TIME = 600 * BG_SECOND, BEARABLE_FACTOR = 3;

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

static bool seems_over(const bg_finding *finding)
{
    return finding->change.ratio > 1 + finding->threshold;
}

/* `max_time` is for all of another harness's rows together, and otherwise for each part. */
static double time_spent(bg_parts parts)
{
    double seconds = 0;
    BG_EACH(const bg_part, part, parts)
        seconds = part->is_foreign_row ? seconds + part->seconds : fmax(seconds, part->seconds);
    return seconds * BG_SECOND;
}

/* Names the limit that keeps the results on one side of the line from being settled. */
static const char *advise_on_effort(const bg_comparison_outcome *outcome, bg_arena *arena,
                                    bg_effort effort, bool over)
{
    bg_numbers factors = {0}, rounds = {0};
    BG_EACH(const bg_result, result, outcome->results) {
        const bg_finding *finding = bg_undecided_by_noise(result);
        if (!finding || seems_over(finding) != over)
            continue;
        /* The interval of very few rounds says little about the noise. */
        double factor = finding->runs < BG_FEWEST_ROUNDS
                            ? 2.0 * BG_FEWEST_ROUNDS / (double)finding->runs
                            : bg_effort_to_settle(finding->change, finding->threshold);
        BG_PUSH(arena, &factors, factor);
        BG_PUSH(arena, &rounds, ceil(factor * (double)finding->runs));
    }
    if (!factors.count)
        return NULL;
    size_t at = (size_t)(SETTLED_SHARE * (double)(factors.count - 1));
    double factor = bg_sorted(arena, factors).items[at], runs = bg_sorted(arena, rounds).items[at];
    double spent = time_spent(outcome->sampled.parts), needed = factor * spent;
    if (!over && factor > BEARABLE_FACTOR && !(needed <= BEARABLE_TIME))
        return "it is too noisy here, or too near the threshold, to be settled in a reasonable "
               "time; `benchgate doctor` says what this machine can detect";

    const char *lead = over ? "it seems to be over the threshold, and " : "";
    if (runs > (double)effort.max_runs)
        return bg_format(arena, "%sabout %.0f runs would settle it (--runs %.0f)", lead, runs,
                         runs);
    const char *more = bg_format(arena, "%sabout %s more would settle it", lead,
                                 bg_show(needed - spent, "ns").text);
    if (needed > effort.max_time)
        return bg_format(arena, "%s (--max-time %.0fs)", more, ceil(needed / BG_SECOND));
    return bg_format(arena, "%s; a check allows less once it has failed, or under --deadline",
                     more);
}

static const char *advise_on_method(const bg_comparison_outcome *outcome, bg_arena *arena,
                                    const bg_benchmark_comparison *comparison)
{
    const bg_benchmark *head = comparison->arms[BG_HEAD].benchmark;
    const bg_part *first = outcome->sampled.parts.items;
    bool could_be_concurrent = !first->row && head->pairing != BG_PAIRING_CONCURRENT &&
                               head->harness && head->harness->has_cpu_time;
    const char *concurrent = "if it does not wait, use threads or share a port or file, `pairing: "
                             "concurrent` needs far fewer runs";
    if (outcome->sampled.obstacle)
        return bg_format(arena,
                         "running only the undecided rows would settle this sooner, and the note "
                         "on the suite says how to allow that%s%s",
                         could_be_concurrent ? "; or, " : "",
                         could_be_concurrent ? concurrent : "");
    if (outcome->sampled.no_turns && !first->is_foreign_row)
        return bg_format(arena,
                         "interleaving head and the base would settle this far sooner, but they "
                         "ran one after the other, since %s",
                         outcome->sampled.no_turns);
    return could_be_concurrent ? concurrent : NULL;
}

void bg_add_advice(bg_comparison_outcome *outcome, bg_arena *arena,
                   const bg_benchmark_comparison *comparison)
{
    const char *name = comparison->arms[BG_HEAD].benchmark->name;
    bg_sampled sampled = outcome->sampled;
    /* A harness that fails as it is written has its own error, which says more. */
    if (sampled.obstacle && !(sampled.parts.count && sampled.parts.items->arms[BG_HEAD].failure))
        BG_PUSH(arena, &outcome->notes,
                bg_format(arena,
                          "%s was run as written, with all of its rows every time, since %s. To "
                          "keep it so, set `drive: false`",
                          name, sampled.obstacle));
    if (sampled.no_turns && comparison->arms[BG_HEAD].benchmark->harness)
        BG_PUSH(
            arena, &outcome->notes,
            bg_format(arena,
                      "%s: head and the base ran one after the other, which is slower, since %s",
                      name, sampled.no_turns));

    if (outcome->stopped || !sampled.parts.count)
        return;
    const char *method = advise_on_method(outcome, arena, comparison);
    const char *under = advise_on_effort(outcome, arena, comparison->effort, false);
    const char *over = advise_on_effort(outcome, arena, comparison->effort, true);
    BG_EACH(bg_result, result, outcome->results) {
        const bg_finding *finding = bg_undecided_by_noise(result);
        if (finding)
            BG_PUSH(arena, &result->notes, seems_over(finding) ? over : under);
        if (finding && method)
            BG_PUSH(arena, &result->notes, method);
    }
}

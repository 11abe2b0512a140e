#include "judge/stopping.h"

#include <math.h>

#include "core/stats/estimate.h"
#include "core/stats/stats.h"
#include "core/util/units.h"

/* The chance that a check fails though nothing in it is slower. */
static const double BLAMING_RISK = 0.001;
/* The chance that one measurement passes a result a fifth of the threshold over the line. */
static const double PASSING_RISK = 0.15;
/*
 * A process can be slow for its whole life, through where its memory lies. The rule assumes that
 * this favours one arm in at most one round of four.
 */
static const double LUCK = 0.25;

enum {
    MOST_ROUNDS = 640, /* A result that is undecided at this look is too noisy to gate. */
    MOST_ROUNDS_GIVEN_TIME = 100000, /* Where users set `max_time`, this only bounds memory. */
    MOST_COUNTS = 20,  /* This is enough for the sign test, where a heap's counts vary. */
    QUICK_ROUNDS = 10, /* Ten rounds are 89% sure to meet a run that is slow one time in five. */
};
/* A check stops as soon as it is sure, so its limit is generous. A lone arm gates nothing. */
static const double TIME_FOR_VERDICT = 600 * BG_SECOND, TIME_FOR_ONE_ARM = 5 * BG_SECOND;
/* Rounds that cannot change the exit code only add detail, so nobody waits long for them. */
static const double TIME_FOR_DETAIL = 15 * BG_SECOND;
/* Results that are as slow to decide as the first failure need a little longer than it took. */
static const double AFTER_FAILING = 1.25;
/* Results that are well over the line get twice as long, so that one check names them all. */
static const double FOR_SUSPECTS = 2;
/* Slow rounds are too dear to wait for QUICK_ROUNDS of them, so they are looked at sooner. */
static const double SLOW_ROUND = BG_SECOND;
/*
 * One arm is known well enough once its 95% interval is 5% wide. But a machine keeps one speed for
 * seconds, so samples that span less time must agree almost exactly.
 */
static const double PRECISE = 0.05, PRECISE_AT_ONCE = 0.003, STEADY_SECONDS = 2;

double bg_blaming_risk(size_t results, bool must_fail_twice)
{
    double share = BLAMING_RISK / fmax(1, (double)results);
    return must_fail_twice ? sqrt(share) : share;
}

/* Looks come after 2, 3, 4, 5, 7, 10, 14, 20... rounds. From the fourth on, they grow by √2. */
static size_t rounds_at_look(size_t look)
{
    return look <= 4 ? look + 1 : (size_t)round(5 * exp2((double)(look - 4) / 2));
}

/* Sampling that ends between two looks takes the place of the next. */
static size_t look_after(size_t rounds)
{
    size_t look = 1;
    while (rounds_at_look(look) < rounds)
        look++;
    return look;
}

/* The shares are 1/3, 1/6, 1/10, 1/15..., which add up to 1 however many looks there are. */
bg_risks bg_risks_of_look(double blaming_risk, size_t rounds)
{
    double look = (double)look_after(rounds), share = 2 / ((look + 1) * (look + 2));
    return (bg_risks){share * blaming_risk, share * PASSING_RISK};
}

bool bg_is_beyond_luck(double blaming_risk, size_t rounds)
{
    return pow(LUCK, (double)rounds) <= blaming_risk / 2;
}

bg_effort bg_effort_with_defaults(bg_effort asked, bool for_verdict)
{
    bg_effort effort = asked;
    effort.min_runs_given = asked.min_runs > 0;
    if (asked.max_time == 0)
        effort.max_time = for_verdict ? TIME_FOR_VERDICT : TIME_FOR_ONE_ARM;
    if (!asked.max_runs)
        effort.max_runs = asked.max_time > 0 ? MOST_ROUNDS_GIVEN_TIME : MOST_ROUNDS;
    if (!asked.min_runs)
        effort.min_runs = effort.max_runs < BG_FEWEST_ROUNDS ? effort.max_runs : BG_FEWEST_ROUNDS;
    if (effort.max_runs < effort.min_runs)
        effort.max_runs = effort.min_runs;
    return effort;
}

bg_effort bg_effort_in_turns(bg_effort effort, bool is_harness)
{
    size_t fewest = BG_FEWEST_IN_TURNS + !is_harness;
    effort.in_turns = true;
    if (!effort.min_runs_given && effort.min_runs > fewest)
        effort.min_runs = fewest;
    return effort;
}

static bool is_spent(bg_effort effort, const bg_part_state *part, bg_sampling_progress all)
{
    double limit = part->certainty == BG_PASSING
                       ? TIME_FOR_DETAIL
                       : fmax(TIME_FOR_DETAIL, AFTER_FAILING * all.failed_at);
    limit *= part->certainty >= BG_SUSPECT ? FOR_SUSPECTS : 1;
    return part->rounds >= effort.max_runs || part->elapsed >= effort.max_time ||
           all.elapsed >= (effort.total_time > 0 ? fmin(effort.total_time, limit) : limit);
}

bool bg_should_look(bg_effort effort, const bg_part_state *part, bg_sampling_progress all)
{
    size_t rounds = part->rounds, look = look_after(rounds);
    bool is_due =
        (rounds == rounds_at_look(look) || rounds == effort.min_runs) && look > part->last_look &&
        (effort.in_turns || rounds >= QUICK_ROUNDS || part->elapsed > (double)rounds * SLOW_ROUND);
    return rounds >= effort.min_runs && (is_due || is_spent(effort, part, all));
}

void bg_record_look(bg_effort effort, bg_part_state *part, bg_sampling_progress all,
                    bg_certainty certainty)
{
    part->certainty = certainty;
    part->last_look = look_after(part->rounds);
    part->done = certainty == BG_SETTLED || part->rounds >= effort.max_runs ||
                 (certainty != BG_PREMATURE && is_spent(effort, part, all));
}

bool bg_should_recount(bg_effort effort, size_t counts, double elapsed, bg_certainty certainty)
{
    return certainty != BG_SETTLED &&
           (counts < BG_FEWEST_COUNTS ||
            (counts < MOST_COUNTS && elapsed < fmin(effort.max_time, TIME_FOR_DETAIL)));
}

bg_certainty bg_certainty_of_one_arm(bg_arena *scratch, const bg_measurement *measurement,
                                     double seconds)
{
    const bg_metric *metric = bg_main_metric(measurement);
    if (measurement->error || !metric || !metric->samples.count)
        return BG_SETTLED;
    bg_interval level = bg_locate(bg_sorted(scratch, metric->samples), BG_95_PERCENT);
    double width = seconds >= STEADY_SECONDS ? PRECISE : PRECISE_AT_ONCE;
    return level.high - level.low <= width * fabs(metric->value) ? BG_SETTLED : BG_OPEN;
}

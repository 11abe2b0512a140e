/* Rates as low as one in a thousand, which take very many simulated checks to show. */
#include "unit.h"

#include "trials.h"
#include "util/units.h"

/* Half the benchmarks get time for hundreds of rounds, and half for only about fifteen. */
static void unchanged_suites_of_fifty_fail_at_most_once_in_a_thousand(void **state)
{
    enum { SUITES = 1000 / SLOWDOWN, HALF = 25 };
    for (size_t i = 0; i < BG_COUNT(noises); i++) {
        machine host = {.slowdown = noises[i], .random = {i + 1}};
        size_t failed = 0;
        for (size_t suite = 0; suite < SUITES; suite++) {
            totals quick = trials(*state, &host, HALF, 25 * BG_MILLISECOND, 0, 2 * HALF);
            totals slow = trials(*state, &host, HALF, 800 * BG_MILLISECOND, 0, 2 * HALF);
            failed +=
                quick.verdicts[BG_VERDICT_REGRESSED] + slow.verdicts[BG_VERDICT_REGRESSED] > 0;
        }
        assert_in_range(failed, 0, 1);
    }
}

/* Five rounds cannot hold the rate above, since noise can make all five look like a doubling. */
static void unchanged_slow_commands_fail_under_once_in_two_thousand(void **state)
{
    enum { TRIALS = 50000 / SLOWDOWN };
    for (size_t i = 0; i < BG_COUNT(noises); i++) {
        machine host = {.slowdown = noises[i], .random = {i + 21}};
        totals same = trials(*state, &host, TRIALS, 5 * BG_SECOND, 0, 50);
        assert_in_range(same.verdicts[BG_VERDICT_REGRESSED], 0, TRIALS / 2500);
        assert_true(same.latest_round < 300 * BG_SECOND); /* ten times max_time */
    }
}

/* As the sampler does it: a row that is slower in short slices is judged on longer ones. */
static bg_verdict judge_row(bg_arena *arena, machine *host, double change, size_t rows)
{
    bg_arena *scratch = bg_arena_child(arena);
    double slice = 5 * BG_MILLISECOND;
    host->to_be_confirmed = true;
    simulated row = simulate(scratch, host, (double[]){slice * (1 + change), slice}, rows);
    host->to_be_confirmed = false;
    slice *= 6;
    host->confirming = row.needs_confirming;
    if (host->confirming)
        row = simulate(scratch, host, (double[]){slice * (1 + change), slice}, rows);
    host->confirming = false;
    bg_arena_free(scratch);
    return row.result.verdict;
}

static void unchanged_harnesses_of_fifty_rows_fail_at_most_once_in_a_thousand(void **state)
{
    enum { ROWS = 50, SUITES = 1000 / SLOWDOWN };
    for (size_t i = 0; i < BG_COUNT(noises); i++) {
        machine host = {.slowdown = noises[i], .random = {i + 41}, .design = BG_IN_SLICES};
        size_t failed = 0, caught = 0;
        for (size_t row = 0; row < SUITES * ROWS; row++)
            failed += judge_row(*state, &host, 0, ROWS) == BG_VERDICT_REGRESSED;
        for (size_t row = 0; row < 200; row++)
            caught += judge_row(*state, &host, 0.15, ROWS) == BG_VERDICT_REGRESSED;
        print_message("slices, noise %zu: %zu false failures, +15%% caught in %zu of 200\n", i,
                      failed, caught);
        assert_in_range(failed, 0, 1);
        assert_in_range(caught, 180, 200);
    }
}

/* Each process has its own luck in memory, which costs it a few percent. */
static double scattered(machine *host)
{
    return exp(0.03 * normal(host));
}

static double (*const lucks[])(machine *) = {scattered, heavy_tailed, two_level, rarely_disturbed};

static void unchanged_suites_in_turns_fail_at_most_once_in_a_thousand(void **state)
{
    enum { COMMANDS = 10, SUITES = 2000 / SLOWDOWN };
    for (size_t i = 0; i < BG_COUNT(lucks); i++) {
        machine host = {.slowdown = lucks[i], .random = {i + 51}, .design = BG_IN_TURNS};
        totals same = trials(*state, &host, SUITES * COMMANDS, 2 * BG_SECOND, 0, COMMANDS);
        assert_in_range(same.verdicts[BG_VERDICT_REGRESSED], 0, 2);
    }
}

/* The worst luck leaves a third inconclusive. Telling that from 35% takes this many trials. */
static void fifteen_percent_slower_in_turns_is_caught(void **state)
{
    enum { TRIALS = 2000 };
    for (size_t i = 0; i < BG_COUNT(lucks); i++) {
        machine host = {.slowdown = lucks[i], .random = {i + 61}, .design = BG_IN_TURNS};
        totals slower = trials(*state, &host, TRIALS, 2 * BG_SECOND, 0.15, 1);
        size_t caught = slower.verdicts[BG_VERDICT_REGRESSED];
        print_message("turns, luck %zu: +15%% caught in %zu of %d\n", i, caught, TRIALS);
        assert_in_range(caught, lucks[i] == scattered ? 1950 : 1300, TRIALS);
        assert_in_range(slower.verdicts[BG_VERDICT_UNCHANGED], 0, TRIALS / 20);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(unchanged_suites_of_fifty_fail_at_most_once_in_a_thousand),
        UNIT(unchanged_slow_commands_fail_under_once_in_two_thousand),
        UNIT(unchanged_harnesses_of_fifty_rows_fail_at_most_once_in_a_thousand),
        UNIT(unchanged_suites_in_turns_fail_at_most_once_in_a_thousand),
        UNIT(fifteen_percent_slower_in_turns_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

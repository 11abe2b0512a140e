/* Rates as low as one in a thousand, which take very many simulated checks to show. */
#include "unit.h"

#include "core/util/units.h"
#include "trials.h"

enum { RESULTS = 50, SUITES = 1000 / SLOWDOWN };

static const double ROW = 100 * BG_MILLISECOND;

/* In turns the machine's own noise falls on both arms, and each process's luck is what remains. */
static double (*const lucks[])(machine *) = {scattered, heavy_tailed, two_level, rarely_disturbed};

static void unchanged_suites_of_fifty_commands_fail_at_most_once_in_a_thousand(void **state)
{
    for (size_t i = 0; i < BG_COUNT(noises); i++) {
        machine host = {.slowdown = noises[i], .random = {i + 1}};
        size_t failed = 0;
        for (size_t suite = 0; suite < SUITES; suite++) {
            totals quick = trials(*state, &host, RESULTS / 2, 25 * BG_MILLISECOND, 0, RESULTS);
            totals slow = trials(*state, &host, RESULTS / 2, 5 * BG_SECOND, 0, RESULTS);
            failed += quick.failed + slow.failed > 0;
        }
        print_message("commands, noise %zu: %zu of %d suites fail\n", i, failed, SUITES);
        assert_in_range(failed, 0, 1);
    }
}

static void unchanged_harnesses_of_fifty_rows_fail_at_most_once_in_a_thousand(void **state)
{
    for (size_t i = 0; i < BG_COUNT(lucks); i++) {
        machine host = {.slowdown = lucks[i], .random = {i + 41}, .in_turns = true};
        totals same = trials_of(*state, &host, SUITES, (workload){ROW, 0, RESULTS, RESULTS});
        print_message("rows, luck %zu: %zu of %d suites fail\n", i, same.failed, SUITES);
        assert_in_range(same.failed, 0, 1);
    }
}

static void unchanged_suites_in_turns_fail_at_most_once_in_a_thousand(void **state)
{
    enum { COMMANDS = 10 };
    for (size_t i = 0; i < BG_COUNT(lucks); i++) {
        machine host = {.slowdown = lucks[i], .random = {i + 51}, .in_turns = true};
        totals same = trials(*state, &host, (size_t)SUITES * COMMANDS, 2 * BG_SECOND, 0, COMMANDS);
        assert_in_range(same.failed, 0, 1);
    }
}

static void assert_caught(bg_arena *arena, machine host, workload work, size_t percent)
{
    enum { TRIALS = 1000 };
    totals slower = trials_of(arena, &host, TRIALS, work);
    size_t caught = slower.verdicts[BG_VERDICT_REGRESSED];
    print_message("+15%% of %g ms, %s: caught in %zu of %d, and passed in %zu\n",
                  work.time / BG_MILLISECOND, host.in_turns ? "in turns" : "one after the other",
                  caught, TRIALS, slower.verdicts[BG_VERDICT_UNCHANGED]);
    assert_in_range(caught, TRIALS * percent / 100, TRIALS);
    assert_in_range(slower.verdicts[BG_VERDICT_UNCHANGED], 0, TRIALS / 50);
}

static void fifteen_percent_slower_is_caught(void **state)
{
    for (size_t i = 0; i < BG_COUNT(noises); i++) {
        machine apart = {.slowdown = noises[i], .random = {i + 61}};
        machine together = {.slowdown = lucks[i], .random = {i + 71}, .in_turns = true};
        assert_caught(*state, apart, (workload){25 * BG_MILLISECOND, 0.15, 0, RESULTS}, 98);
        /* With heavy tails, a single run of a slow command can use up all of max_time. */
        assert_caught(*state, together, (workload){2 * BG_SECOND, 0.15, 0, 1},
                      lucks[i] == heavy_tailed ? 95 : 98);
        assert_caught(*state, together, (workload){ROW, 0.15, 1, RESULTS}, 98);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(unchanged_suites_of_fifty_commands_fail_at_most_once_in_a_thousand),
        UNIT(unchanged_harnesses_of_fifty_rows_fail_at_most_once_in_a_thousand),
        UNIT(unchanged_suites_in_turns_fail_at_most_once_in_a_thousand),
        UNIT(fifteen_percent_slower_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

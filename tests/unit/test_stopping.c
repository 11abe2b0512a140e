#include "unit.h"

#include "simulation.h"
#include "util/units.h"

/* Sanitizers make the same seeded sums far slower, and no surer. */
#ifdef __SANITIZE_ADDRESS__
enum { SLOWDOWN = 20 };
#else
enum { SLOWDOWN = 1 };
#endif

static double normal(machine *host)
{
    double radius = sqrt(-2 * log(1 - bg_random_unit(&host->random)));
    return radius * cos(2 * M_PI * bg_random_unit(&host->random));
}

/* A speed that wanders by a quarter, under jitter. */
static double drifting(machine *host)
{
    host->state = 0.98 * host->state + 0.05 * normal(host);
    return exp(host->state + 0.03 * normal(host));
}

/* Neighbours that come for some ten runs at a time, and up to triple the time. */
static double bursty(machine *host)
{
    if (bg_random_unit(&host->random) < (host->state > 0 ? 0.1 : 0.04))
        host->state = 1 - host->state;
    return (1 + 2 * host->state * bg_random_unit(&host->random)) * exp(0.03 * normal(host));
}

/* Pareto delays of infinite variance. */
static double heavy_tailed(machine *host)
{
    return 1 + 0.1 * (pow(1 - bg_random_unit(&host->random), -1 / 1.2) - 1);
}

/* Each process lands on a fast core or a slow one. */
static double two_level(machine *host)
{
    return (bg_random_unit(&host->random) < 0.5 ? 1 : 1.4) * exp(0.01 * normal(host));
}

/* One run in twenty meets a neighbour. */
static double rarely_disturbed(machine *host)
{
    return (bg_random_unit(&host->random) < 0.05 ? 1.7 : 1) * exp(0.01 * normal(host));
}

static double (*const noises[])(machine *) = {drifting, bursty, heavy_tailed, two_level};

typedef struct {
    size_t verdicts[BG_VERDICT_COUNT], most_rounds;
} totals;

static totals trials(bg_arena *arena, machine *host, size_t count, double time, double change,
                     size_t benchmarks)
{
    totals all = {0};
    for (size_t i = 0; i < count; i++) {
        bg_arena *scratch = bg_arena_child(arena);
        simulated one = simulate(scratch, host, (double[]){time * (1 + change), time}, benchmarks);
        all.verdicts[one.result.verdict]++;
        all.most_rounds = one.rounds > all.most_rounds ? one.rounds : all.most_rounds;
        bg_arena_free(scratch);
    }
    return all;
}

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

static void real_changes_are_found_in_every_noise(void **state)
{
    const double time = 25 * BG_MILLISECOND;
    for (size_t i = 0; i < BG_COUNT(noises); i++) {
        machine host = {.slowdown = noises[i], .random = {i + 11}};
        assert_in_range(trials(*state, &host, 200, time, 0, 1).verdicts[BG_VERDICT_UNCHANGED], 195,
                        200);
        assert_in_range(trials(*state, &host, 200, time, 0.03, 1).verdicts[BG_VERDICT_REGRESSED], 0,
                        0);
        assert_in_range(trials(*state, &host, 200, time, 0.12, 1).verdicts[BG_VERDICT_REGRESSED],
                        190, 200);
        assert_in_range(trials(*state, &host, 200, time, 0.15, 50).verdicts[BG_VERDICT_REGRESSED],
                        195, 200);
        assert_in_range(trials(*state, &host, 200, time, -0.15, 1).verdicts[BG_VERDICT_IMPROVED],
                        195, 200);
    }
}

static void a_slow_command_made_twice_as_slow_fails_in_five_rounds(void **state)
{
    machine host = {.slowdown = drifting, .random = {5}};
    totals doubled = trials(*state, &host, 500, 5 * BG_SECOND, 1, 50);
    assert_int_equal(doubled.verdicts[BG_VERDICT_REGRESSED], 500);
    assert_int_equal(doubled.most_rounds, 5);
}

/* Five rounds cannot hold the rate above, since noise can make all five look like a doubling. */
static void unchanged_slow_commands_fail_under_once_in_two_thousand(void **state)
{
    enum { TRIALS = 50000 / SLOWDOWN };
    for (size_t i = 0; i < BG_COUNT(noises); i++) {
        machine host = {.slowdown = noises[i], .random = {i + 21}};
        totals same = trials(*state, &host, TRIALS, 5 * BG_SECOND, 0, 50);
        assert_in_range(same.verdicts[BG_VERDICT_REGRESSED], 0, TRIALS / 2500);
        assert_in_range(same.most_rounds, 5, 31); /* ten times max_time */
    }
}

/* The default max_time allows these only eight rounds. */
static void an_outlier_does_not_hide_a_slow_commands_regression(void **state)
{
    machine host = {.slowdown = rarely_disturbed, .random = {6}};
    totals slower = trials(*state, &host, 500, 2 * BG_SECOND, 0.3, 1);
    assert_in_range(slower.verdicts[BG_VERDICT_REGRESSED], 485, 500);
    assert_int_equal(trials(*state, &host, 500, 2 * BG_SECOND, 0, 1).verdicts[BG_VERDICT_REGRESSED],
                     0);
}

static void only_suspicion_earns_overtime_and_that_ends(void **state)
{
    (void)state;
    bg_effort effort = bg_effort_in_full((bg_effort){.max_time = BG_SECOND}, true);
    assert_true(bg_should_stop(effort, 14, BG_SECOND, BG_OPEN));
    assert_false(bg_should_stop(effort, 14, 9 * BG_SECOND, BG_SUSPECT));
    assert_false(bg_should_look(effort, 15, 9 * BG_SECOND, BG_SUSPECT));
    assert_true(bg_should_stop(effort, 14, 10 * BG_SECOND, BG_SUSPECT));
    assert_true(bg_should_stop(effort, 57, BG_SECOND, BG_SUSPECT));
    assert_false(bg_should_stop(effort, 7, 100 * BG_SECOND, BG_PREMATURE));
}

static void min_runs_outranks_max_time(void **state)
{
    (void)state;
    bg_effort effort = bg_effort_in_full((bg_effort){.min_runs = 1000, .max_time = 1}, true);
    assert_false(bg_should_look(effort, 999, BG_SECOND, BG_OPEN));
    assert_true(bg_should_look(effort, 1000, BG_SECOND, BG_OPEN));
    assert_true(bg_should_stop(effort, 1000, BG_SECOND, BG_OPEN));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(unchanged_suites_of_fifty_fail_at_most_once_in_a_thousand),
        UNIT(real_changes_are_found_in_every_noise),
        UNIT(a_slow_command_made_twice_as_slow_fails_in_five_rounds),
        UNIT(unchanged_slow_commands_fail_under_once_in_two_thousand),
        UNIT(an_outlier_does_not_hide_a_slow_commands_regression),
        UNIT(only_suspicion_earns_overtime_and_that_ends),
        UNIT(min_runs_outranks_max_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

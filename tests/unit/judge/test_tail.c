/* A slowdown in some runs only must be seen, and noise that has outliers of its own must not. */
#include "unit.h"

#include "core/util/units.h"
#include "trials.h"

static const double TIME = 25 * BG_MILLISECOND;

static double quiet(machine *host)
{
    return exp(0.02 * normal(host));
}

/* The program itself takes three times as long in one run of five, in both arms. */
static double spiky(machine *host)
{
    return (bg_random_unit(&host->random) < 0.2 ? 3 : 1) * quiet(host);
}

/* Short bursts that quadruple the time, so that most cover one arm of a round and not the other. */
static double short_bursts(machine *host)
{
    host->state = bg_random_unit(&host->random) < (host->state > 0 ? 0.4 : 0.05);
    return (1 + 3 * host->state) * exp(0.1 * normal(host));
}

/* In ten rounds, one check in nine meets no slow run at all. */
static void one_run_in_five_at_three_times_is_seen_in_four_checks_of_five(void **state)
{
    enum { TRIALS = 100 };
    double (*const kinds[])(machine *) = {quiet, drifting, bursty, heavy_tailed, short_bursts};
    for (size_t i = 0; i < BG_COUNT(kinds); i++) {
        machine host = {.slowdown = kinds[i], .random = {i + 1}, .tail_share = 0.2, .tail_cost = 3};
        totals slow = trials(*state, &host, TRIALS, TIME, 0, i % 2 ? 50 : 1);
        print_message("a slow tail, noise %zu: fails in %zu of %d\n", i, slow.failed, TRIALS);
        assert_in_range(slow.verdicts[BG_VERDICT_UNCHANGED], 0, TRIALS / 5);
    }
}

static void outliers_in_both_arms_are_taken_for_a_tail_at_most_once_in_a_thousand(void **state)
{
    enum { TRIALS = 2000 / SLOWDOWN };
    double (*const kinds[])(machine *) = {bursty,    short_bursts,     spiky,
                                          two_level, rarely_disturbed, heavy_tailed};
    for (size_t i = 0; i < BG_COUNT(kinds); i++) {
        machine host = {.slowdown = kinds[i], .random = {i + 11}};
        totals same = trials(*state, &host, TRIALS, TIME, 0, 1);
        print_message("no tail, noise %zu: %zu failures in %d\n", i, same.failed, TRIALS);
        assert_in_range(same.failed, 0, 2);
    }
}

/* With two speeds, a shift of 3% makes all the largest ratios head's. */
static void a_small_shift_is_no_tail(void **state)
{
    machine host = {.slowdown = two_level, .random = {21}};
    assert_int_equal(trials(*state, &host, 200, TIME, 0.03, 1).failed, 0);
}

static void a_quiet_machine_takes_no_further_round(void **state)
{
    machine host = {.slowdown = quiet, .random = {22}};
    assert_in_range(trials(*state, &host, 200, TIME, 0, 1).rounds, 0, 200 * 10 + 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(one_run_in_five_at_three_times_is_seen_in_four_checks_of_five),
        UNIT(outliers_in_both_arms_are_taken_for_a_tail_at_most_once_in_a_thousand),
        UNIT(a_small_shift_is_no_tail),
        UNIT(a_quiet_machine_takes_no_further_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

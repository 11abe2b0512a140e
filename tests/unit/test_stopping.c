#include "unit.h"

#include "trials.h"
#include "util/units.h"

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

/* The default max_time allows these only eight rounds. */
static void an_outlier_does_not_hide_a_slow_commands_regression(void **state)
{
    machine host = {.slowdown = rarely_disturbed, .random = {6}};
    totals slower = trials(*state, &host, 500, 2 * BG_SECOND, 0.3, 1);
    assert_in_range(slower.verdicts[BG_VERDICT_REGRESSED], 485, 500);
    assert_int_equal(trials(*state, &host, 500, 2 * BG_SECOND, 0, 1).verdicts[BG_VERDICT_REGRESSED],
                     0);
}

static void a_one_second_command_twelve_percent_slower_is_caught(void **state)
{
    for (size_t i = 0; i < BG_COUNT(noises); i++) {
        machine host = {.slowdown = noises[i], .random = {i + 31}};
        size_t caught =
            trials(*state, &host, 200, BG_SECOND, 0.12, 1).verdicts[BG_VERDICT_REGRESSED];
        print_message("+12%% on a 1 s command, noise %zu: %zu of 200 caught\n", i, caught);
        /* Ten times max_time holds about 100 rounds, which in the worst noise leave +12% in the
         * band. */
        assert_in_range(caught, 140, 200);
    }
}

static bool stops(bg_effort effort, bg_part_state part, bg_certainty certainty)
{
    bg_record_look(effort, &part, part.elapsed, certainty);
    return part.done;
}

static void only_suspicion_earns_overtime_and_that_ends(void **state)
{
    (void)state;
    bg_effort effort = bg_effort_in_full((bg_effort){.max_time = BG_SECOND}, true);
    bg_part_state late = {.rounds = 14, .elapsed = 9 * BG_SECOND}, suspected = late;
    suspected.suspected = true;
    assert_true(stops(effort, (bg_part_state){.rounds = 14, .elapsed = BG_SECOND}, BG_OPEN));
    assert_false(stops(effort, late, BG_SUSPECT));
    assert_false(stops(effort, suspected, BG_OPEN)); /* a dip under the line settles nothing */
    assert_true(stops(effort, suspected, BG_PASSING));
    suspected.rounds = 15;
    assert_false(bg_should_look(effort, &suspected, suspected.elapsed));
    assert_true(
        stops(effort, (bg_part_state){.rounds = 14, .elapsed = 10 * BG_SECOND}, BG_SUSPECT));
    assert_true(stops(effort, (bg_part_state){.rounds = 160, .elapsed = BG_SECOND}, BG_SUSPECT));
    assert_false(
        stops(effort, (bg_part_state){.rounds = 7, .elapsed = 100 * BG_SECOND}, BG_PREMATURE));
}

static void min_runs_outranks_max_time(void **state)
{
    (void)state;
    bg_effort effort = bg_effort_in_full((bg_effort){.min_runs = 1000, .max_time = 1}, true);
    bg_part_state part = {.rounds = 999, .elapsed = BG_SECOND};
    assert_false(bg_should_look(effort, &part, part.elapsed));
    part.rounds++;
    assert_true(bg_should_look(effort, &part, part.elapsed));
    assert_true(stops(effort, part, BG_OPEN));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(real_changes_are_found_in_every_noise),
        UNIT(a_slow_command_made_twice_as_slow_fails_in_five_rounds),
        UNIT(an_outlier_does_not_hide_a_slow_commands_regression),
        UNIT(a_one_second_command_twelve_percent_slower_is_caught),
        UNIT(only_suspicion_earns_overtime_and_that_ends),
        UNIT(min_runs_outranks_max_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

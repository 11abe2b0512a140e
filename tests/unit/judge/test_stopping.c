#include "unit.h"

#include "core/util/units.h"
#include "trials.h"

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
        assert_in_range(caught, 180, 200);
    }
}

static void the_looks_share_each_risk(void **state)
{
    (void)state;
    bg_effort effort = bg_effort_in_turns(bg_effort_with_defaults((bg_effort){0}, true), true);
    bg_sampling_progress all = {0, INFINITY};
    bg_part_state part = {0};
    bg_risks spent = {0, 0};
    while (!part.done) {
        part.rounds++;
        if (!bg_should_look(effort, &part, all))
            continue;
        bg_risks risks = bg_risks_of_look(0.001, part.rounds);
        spent = (bg_risks){spent.low + risks.low, spent.high + risks.high};
        bg_record_look(effort, &part, all, BG_OPEN);
    }
    assert_int_equal(part.rounds, effort.max_runs);
    assert_true(spent.low > 0.00085 && spent.low <= 0.001);
    assert_true(spent.high > 0.13 && spent.high <= 0.15);
}

/* The benchmark has only this part, and first failed firmly at `failed_at`. */
static bool stops(bg_effort effort, size_t rounds, double elapsed, double failed_at,
                  bg_certainty certainty)
{
    bg_part_state part = {.rounds = rounds, .elapsed = elapsed * BG_SECOND};
    bg_record_look(effort, &part, (bg_sampling_progress){part.elapsed, failed_at * BG_SECOND},
                   certainty);
    return part.done;
}

static void max_time_ends_all_but_a_failure_that_could_be_luck(void **state)
{
    (void)state;
    bg_effort effort = bg_effort_with_defaults((bg_effort){.max_time = 100 * BG_SECOND}, true);
    assert_false(stops(effort, 14, 99, INFINITY, BG_OPEN));
    assert_true(stops(effort, 14, 100, INFINITY, BG_OPEN));
    assert_false(stops(effort, 3, 1000, INFINITY, BG_PREMATURE));
}

static void rounds_that_cannot_change_the_exit_code_end_soon(void **state)
{
    (void)state;
    bg_effort effort = bg_effort_with_defaults((bg_effort){0}, true);
    assert_false(stops(effort, 14, 14, INFINITY, BG_PASSING));
    assert_true(stops(effort, 14, 16, INFINITY, BG_PASSING));
    assert_false(stops(effort, 14, 120, 100, BG_OPEN));
    assert_true(stops(effort, 14, 130, 100, BG_OPEN));
    assert_false(stops(effort, 14, 240, 100, BG_SUSPECT));
    assert_true(stops(effort, 14, 260, 100, BG_SUSPECT));
}

static void min_runs_outranks_max_time(void **state)
{
    (void)state;
    bg_effort effort = bg_effort_with_defaults((bg_effort){.min_runs = 1000, .max_time = 1}, true);
    bg_part_state part = {.rounds = 999, .elapsed = BG_SECOND};
    bg_sampling_progress all = {BG_SECOND, INFINITY};
    assert_false(bg_should_look(effort, &part, all));
    part.rounds++;
    assert_true(bg_should_look(effort, &part, all));
    assert_true(stops(effort, part.rounds, 1, INFINITY, BG_OPEN));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(real_changes_are_found_in_every_noise),
        UNIT(a_slow_command_made_twice_as_slow_fails_in_five_rounds),
        UNIT(an_outlier_does_not_hide_a_slow_commands_regression),
        UNIT(a_one_second_command_twelve_percent_slower_is_caught),
        UNIT(the_looks_share_each_risk),
        UNIT(max_time_ends_all_but_a_failure_that_could_be_luck),
        UNIT(rounds_that_cannot_change_the_exit_code_end_soon),
        UNIT(min_runs_outranks_max_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <stdio.h>

#include "core/stats/shifts.h"
#include "core/util/random.h"
#include "unit.h"

enum { TRIALS = 1000, LENGTH = 200 };

static double normal(bg_random *random)
{
    double radius = sqrt(-2 * log(1 - bg_random_unit(random)));
    return radius * cos(2 * M_PI * bg_random_unit(random));
}

typedef struct {
    size_t length;
    double step;     /* at a random point; 0 for a flat series */
    double outliers; /* the share of points that are up to three times too slow */
} shape;

/* The share of series with 3% noise that show just their one step, within two points; or none. */
static double share_right(bg_arena *arena, shape of)
{
    bg_random random = {1};
    size_t right = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        bg_arena *scratch = bg_arena_child(arena);
        size_t at = of.length / 20 + bg_random_below(&random, of.length * 9 / 10);
        bg_series series = {0};
        for (size_t i = 0; i < of.length; i++) {
            double value = 1e6 * (1 + (i >= at ? of.step : 0)) * (1 + 0.03 * normal(&random));
            if (bg_random_unit(&random) < of.outliers)
                value *= 1 + 2 * bg_random_unit(&random);
            BG_PUSH(scratch, &series.points, (bg_point){.commit = i, .value = value});
        }
        bg_find_shifts(scratch, &series);
        const bg_shift *shift = series.shifts.items;
        right += of.step == 0
                     ? !series.shifts.count
                     : series.shifts.count == 1 && shift->point + 2 >= at && shift->point <= at + 2;
        bg_arena_free(scratch);
    }
    printf("%zu points, step %+.0f%%, %.0f%% outliers: %zu of %d right\n", of.length, 100 * of.step,
           100 * of.outliers, right, TRIALS);
    return (double)right / TRIALS;
}

static void a_step_is_located(void **state)
{
    assert_true(share_right(*state, (shape){LENGTH, 0.1, 0}) >= 0.95);
    assert_true(share_right(*state, (shape){LENGTH, -0.1, 0}) >= 0.95);
    assert_true(share_right(*state, (shape){LENGTH, 0.1, 0.05}) >= 0.95);
}

static void flat_series_show_no_shift(void **state)
{
    assert_true(share_right(*state, (shape){LENGTH, 0, 0}) >= 0.95);
    assert_true(share_right(*state, (shape){LENGTH, 0, 0.05}) >= 0.95);
    for (size_t length = 4; length <= 32; length *= 2)
        assert_true(share_right(*state, (shape){length, 0, 0}) >= 0.95);
}

static bg_series series_of(bg_arena *arena, const char *values)
{
    bg_series series = {0};
    for (char *end = NULL; *values; values = end) {
        double value = strtod(values, &end);
        BG_PUSH(arena, &series.points, (bg_point){.commit = series.points.count, .value = value});
    }
    return series;
}

/* "POINT:BEFORE>AFTER" for each shift, with "!" if it is accepted; then "?" for a stray. */
static const char *shifts_of(bg_arena *arena, bg_series series)
{
    bg_find_shifts(arena, &series);
    bg_strings words = {0};
    BG_EACH(const bg_shift, shift, series.shifts)
        BG_PUSH(arena, &words,
                bg_format(arena, "%zu:%g>%g%s", shift->point, shift->before, shift->after,
                          shift->accepted ? "!" : ""));
    if (series.strays)
        BG_PUSH(arena, &words, "?");
    return bg_join(arena, words, " ");
}

static void short_and_odd_series(void **state)
{
    static const char *const cases[][2] = {
        {"7", ""},
        {"0 0 0", ""},
        {"100 150", "?"},
        {"100 101 99 150", "?"},
        {"100 101 300 99 100", ""},
        {"100 101 99 150 152", "3:100>151"},
        {"100 100 100 105 105 105 80 80 80", "3:100>105 6:105>80"},
        {"100 100 100 101 101 101", ""},
        {"0 0 0 64 64 64", "3:0>64"},
        {"-5 -5 -5 5 5 5", "3:-5>5"},
        {"1e-300 1e-300 1e-300 1e300 1e300 1e300", "3:1e-300>1e+300"},
        /* Noise in coarse steps, and noisy values that were each recorded many times. */
        {"10 10 11 10 10 10 11 11 11 11 10 10 11 10 10 10 11 10 10 10", ""},
        {"97 97 97 97 103 103 103 103 99 99 99 104 104 104 104 96 96 96 96 101 101 98 98 98 102 "
         "102 102 100",
         ""},
    };
    for (size_t i = 0; i < BG_COUNT(cases); i++)
        assert_string_equal(shifts_of(*state, series_of(*state, cases[i][0])), cases[i][1]);
}

static void an_acceptance_vouches_for_a_rise_in_cost(void **state)
{
    static const struct {
        const char *values;
        bool higher_is_better;
        const char *shifts;
    } cases[] = {
        {"100 115", false, "1:100>115!"},
        {"115 100", true, "1:115>100!"},
        {"100 100.5", false, ""},
        {"100 97 103 99", false, ""},
        {"100 120 120 120 60 60 60", false, "1:100>120! 4:120>60"},
    };
    for (size_t i = 0; i < BG_COUNT(cases); i++) {
        bg_series series = series_of(*state, cases[i].values);
        series.higher_is_better = cases[i].higher_is_better;
        BG_PUSH(*state, &series.shifts, (bg_shift){.point = 1, .accepted = "safer"});
        assert_string_equal(shifts_of(*state, series), cases[i].shifts);
    }
}

static void ratios_are_of_costs(void **state)
{
    bg_series rate = series_of(*state, "100 100 100 50 50 50");
    rate.higher_is_better = true;
    bg_find_shifts(*state, &rate);
    assert_near(rate.ratio, 2, 1e-12);
    assert_near(rate.shifts.items[0].ratio, 2, 1e-12);

    bg_series from_zero = series_of(*state, "0 5");
    bg_find_shifts(*state, &from_zero);
    assert_true(isnan(from_zero.ratio));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_step_is_located),    UNIT(flat_series_show_no_shift),
        UNIT(short_and_odd_series), UNIT(an_acceptance_vouches_for_a_rise_in_cost),
        UNIT(ratios_are_of_costs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

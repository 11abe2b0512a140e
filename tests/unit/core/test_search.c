#include "unit.h"

#include "core/stats/search.h"

enum { COMMITS = 65 };

typedef struct {
    double costs[COMMITS]; /* NaN where a commit does not build */
    double spread;         /* of every interval */
    size_t lie_at, measured;
} history;

static int measure(bg_ratio *out, void *context, size_t before, size_t after, double line)
{
    (void)line;
    history *line_of = context;
    double ratio = line_of->costs[after] / line_of->costs[before];
    if (++line_of->measured == line_of->lie_at)
        ratio = ratio > 1 ? 1 : 1.15;
    *out = (bg_ratio){ratio, ratio - line_of->spread, ratio + line_of->spread};
    return 0;
}

static history step_at(size_t culprit)
{
    history commits = {.spread = 0.01};
    for (size_t i = 0; i < COMMITS; i++)
        commits.costs[i] = i < culprit ? 100 : 115;
    return commits;
}

static bg_search_result search(bg_arena *arena, history *commits)
{
    bg_search plan = {COMMITS, commits->costs[COMMITS - 1] / commits->costs[0], 0.1, measure,
                      commits};
    bg_search_result result;
    assert_int_equal(bg_search_step(&result, arena, &plan), 0);
    return result;
}

static void finds_a_step_anywhere_even_after_a_wrong_turn(void **state)
{
    for (size_t culprit = 1; culprit < COMMITS; culprit++) {
        for (size_t lie_at = 0; lie_at <= 6; lie_at++) {
            history commits = step_at(culprit);
            commits.lie_at = lie_at;
            bg_search_result result = search(*state, &commits);
            assert_int_equal(result.outcome, BG_FOUND);
            assert_int_equal(result.after, culprit);
            assert_in_range(commits.measured, 7, lie_at ? 14 : 7);
        }
    }
}

static void steps_over_commits_that_do_not_build(void **state)
{
    history commits = step_at(40);
    commits.costs[31] = commits.costs[32] = commits.costs[33] = commits.costs[41] = NAN;
    assert_int_equal(search(*state, &commits).outcome, BG_FOUND);

    commits.costs[39] = NAN;
    bg_search_result result = search(*state, &commits);
    assert_int_equal(result.outcome, BG_AMBIGUOUS);
    assert_int_equal(result.before, 38);
    assert_int_equal(result.after, 40);
}

static void names_no_commit_for_a_slope_or_in_a_fog(void **state)
{
    history commits = step_at(40);
    commits.spread = 0.2;
    assert_int_equal(search(*state, &commits).outcome, BG_UNCERTAIN);

    commits.spread = 0.01;
    for (size_t i = 0; i < COMMITS; i++)
        commits.costs[i] = 100 * pow(1.005, (double)i);
    assert_int_equal(search(*state, &commits).outcome, BG_GRADUAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(finds_a_step_anywhere_even_after_a_wrong_turn),
        UNIT(steps_over_commits_that_do_not_build),
        UNIT(names_no_commit_for_a_slope_or_in_a_fog),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The timed pass and comparisons, on a clock that only the benchmarks move. */
#include "unit.h"

#include "benchgate/compare.h"
#include "library/registry.h"

static int64_t clock_reading;
static long preemptions;

static int64_t scripted_now(void)
{
    return clock_reading;
}

static long scripted_preemptions(void)
{
    return preemptions;
}

static bg_timing_plan scripted(void)
{
    bg_timing_plan plan = bg_timing_brief;
    plan.now = scripted_now;
    plan.preemptions = scripted_preemptions;
    return plan;
}

static bg_run time_it(bg_arena *arena, bg_function *function, void *data)
{
    bg_run run = {0};
    bg_timing_plan plan = scripted();
    bg_time_routine(&run, arena, &(bg_routine){"b", function, data}, &plan);
    return run;
}

static const bg_metric *metric_of(bg_run run, const char *name, const char *metric)
{
    const bg_metric *found = bg_metric_find(bg_run_find(&run, name), metric);
    assert_non_null(found);
    return found;
}

/* Every `period`-th iteration costs `extra` more. */
typedef struct {
    int64_t cost, first, extra;
    uint64_t period, iterations;
    bool by_preemption;
} script;

static void play(bg_state *state, void *data)
{
    script *plot = data;
    clock_reading += 1000000000; /* set-up */
    for (plot->iterations = 0; bg_next(state);) {
        clock_reading += plot->cost + (plot->iterations++ ? 0 : plot->first);
        if (plot->period && plot->iterations % plot->period == 0) {
            clock_reading += plot->extra;
            preemptions += plot->by_preemption;
        }
    }
    assert_int_equal(bg_state_iterations(state), plot->iterations);
    clock_reading += 1000000000;
}

static void any_speed_is_timed_exactly_and_briefly(void **state)
{
    for (int64_t cost = 7; cost < 3000000; cost *= 5) {
        script plot = {.cost = cost};
        bg_run run = time_it(*state, play, &plot);
        const bg_metric *time = metric_of(run, "b", "time");
        assert_near(time->value, (double)cost, 0);
        assert_near(time->percentiles.p99, (double)cost, 0);
        assert_in_range(time->operations.count, 1, 200);
        assert_in_range(plot.iterations * (uint64_t)cost, 14000000, 20000000);
        assert_near(metric_of(run, "b", "ops_per_second")->value, 1e9 / (double)cost, 1e-6);
    }
}

static void a_slow_iteration_is_warmed_once_and_timed_once(void **state)
{
    script plot = {.cost = 100000000, .first = 50000000};
    assert_near(metric_of(time_it(*state, play, &plot), "b", "time")->value, 1e8, 0);
    assert_int_equal(plot.iterations, 2);
}

static void a_slow_first_iteration_does_not_spoil_calibration(void **state)
{
    script plot = {.cost = 10, .first = 500000000};
    assert_near(metric_of(time_it(*state, play, &plot), "b", "time")->value, 10, 0);
    assert_true(plot.iterations > 1000000);
}

static void preemption_is_left_out_but_an_occasional_cost_is_not(void **state)
{
    script plot = {.cost = 1000, .period = 2000, .extra = 2000000, .by_preemption = true};
    assert_near(metric_of(time_it(*state, play, &plot), "b", "time")->value, 1000, 0);
    plot.by_preemption = false;
    assert_near(metric_of(time_it(*state, play, &plot), "b", "time")->value, 2000, 200);
}

static void percentiles_come_from_single_iterations(void **state)
{
    script plot = {.cost = 100, .period = 20, .extra = 4000};
    const bg_metric *time = metric_of(time_it(*state, play, &plot), "b", "time");
    assert_near(time->value, 300, 3);
    assert_near(time->percentiles.p90, 100, 0);
    assert_near(time->percentiles.p99, 4100, 0);
}

static void staged(bg_state *state, void *data)
{
    (void)data;
    bg_state_items(state, 50);
    bg_state_rate(state, "flops", 5, "FLOP/s");
    while (bg_next(state)) {
        clock_reading += 100;
        bg_state_stage(state, "read");
        clock_reading += 150;
        bg_state_pause(state);
        clock_reading += 9000;
        bg_state_resume(state);
        clock_reading += 50;
        bg_state_stage(state, "write");
        clock_reading += 700;
        bg_state_pause(state); /* ended by the next iteration */
        clock_reading += 9000;
    }
    bg_state_metric(state, "accuracy", 0.5, NULL, BG_HIGHER_IS_BETTER);
    bg_state_metric(state, "accuracy", 0.75, NULL, BG_HIGHER_IS_BETTER);
    bg_state_context(state, "kernel", "Zen");
}

static void stages_pauses_and_figures_add_up(void **state)
{
    bg_run run = time_it(*state, staged, NULL);
    assert_int_equal(run.measurements.count, 3);
    assert_near(metric_of(run, "b", "time")->value, 1000, 0);
    assert_near(metric_of(run, "b/read", "time")->value, 200, 0);
    assert_near(metric_of(run, "b/write", "time")->percentiles.p50, 700, 0);
    assert_string_equal(bg_run_find(&run, "b/write")->stage_of, "b");
    assert_near(metric_of(run, "b", "items_per_second")->value, 5e7, 0);
    assert_near(metric_of(run, "b", "flops")->value, 5e6, 0);
    assert_near(metric_of(run, "b", "accuracy")->value, 0.75, 0);
    assert_true(metric_of(run, "b", "accuracy")->higher_is_better);
    assert_string_equal(run.measurements.items[0].context.items[0].value, "Zen");
}

static void misbehave(bg_state *state, void *data)
{
    const char *how = data;
    if (bg_equal(how, "has no loop"))
        return;
    if (bg_equal(how, "outside the loop"))
        bg_state_stage(state, "early");
    if (bg_equal(how, "measures 'time' itself"))
        bg_state_metric(state, "time", 1, "ns", BG_LOWER_IS_BETTER);
    if (bg_equal(how, "cannot be inf"))
        bg_state_items(state, INFINITY);
    for (int i = 0; bg_next(state) && !bg_equal(how, "left its loop early"); i++) {
        clock_reading += 1000;
        assert_true(i <= 500 || !bg_equal(how, "wrong at 500"));
        if (i == 500 && bg_equal(how, "wrong at 500"))
            bg_state_fail(state, "wrong at %d", i);
        if (bg_equal(how, "64 stages at most"))
            bg_state_stage(state, (char[]){(char)(' ' + i), 0});
    }
    if (bg_equal(how, "after its loop had ended"))
        assert_false(bg_next(state));
}

static void failures_and_misuse_become_errors(void **state)
{
    char ways[][32] = {"has no loop",   "outside the loop",        "measures 'time' itself",
                       "cannot be inf", "left its loop early",     "64 stages at most",
                       "wrong at 500",  "after its loop had ended"};
    for (size_t i = 0; i < BG_COUNT(ways); i++) {
        bg_run run = time_it(*state, misbehave, ways[i]);
        assert_contains(run.measurements.items[0].error, ways[i]);
        assert_int_equal(run.measurements.items[0].metrics.count, 0);
    }
}

static void the_first_mistake_in_a_suite_is_kept(void **state)
{
    (void)state;
    bg_suite *suite = bg_suite_new();
    assert_int_equal(bg_suite_add(suite, "g/a", play, NULL), 0);
    assert_int_equal(bg_suite_group(suite, "g"), 0);
    assert_int_equal(bg_suite_add(suite, "a", play, NULL), -1);
    assert_int_equal(bg_suite_add(suite, NULL, play, NULL), -1);
    assert_null(bg_suite_compare(suite, NULL));
    assert_contains(bg_suite_error(suite), "two benchmarks are named 'g/a'");
    bg_suite_free(suite);
    assert_int_equal(bg_suite_add(NULL, "a", play, NULL), -1);
    assert_string_equal(bg_suite_error(NULL), "out of memory");
}

static void spend(bg_state *state, void *cost)
{
    while (bg_next(state))
        clock_reading += *(int64_t *)cost;
}

static void comparisons_use_the_gates_lines(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int64_t cost;
        bg_outcome outcome;
    } cases[] = {
        {"unchanged", 104000, BG_OUTCOME_PASS},
        {"slower", 110000, BG_OUTCOME_WARN},
        {"regressed", 111000, BG_OUTCOME_FAIL},
        {"improved", 80000, BG_OUTCOME_PASS},
    };
    bg_timing_plan plan = scripted();
    bg_suite *suite = bg_suite_new();
    suite->sample_plan = &plan;
    bg_suite_add(suite, "new", spend, &(int64_t){100000});
    for (size_t i = 0; i < BG_COUNT(cases); i++)
        bg_suite_add(suite, cases[i].name, spend, (void *)&cases[i].cost);
    assert_int_equal(bg_suite_compare(suite, "new")->outcome, BG_OUTCOME_WARN);

    assert_int_equal(bg_suite_baseline_from(suite, NULL, "new"), 0);
    const bg_comparison *all = bg_suite_compare(suite, NULL);
    assert_int_equal(all->outcome, BG_OUTCOME_FAIL);
    BG_EACH(const bg_compared *const, each, all->results)
        assert_string_equal((*each)->verdict, (*each)->name);
    assert_int_equal(all->regressions.count, 1);
    assert_int_equal(all->memory_regressions.count, 0);
    assert_near(all->improvements.items[0]->improvement_percent, 20, 1e-9);
    assert_contains(all->text, "1 regression: regressed\n1 improvement: improved\n");

    for (size_t i = 0; i < BG_COUNT(cases); i++) {
        assert_int_equal(bg_suite_baseline(suite, cases[i].name, 100000, 0), 0);
        const bg_comparison *one = bg_suite_compare(suite, cases[i].name);
        assert_int_equal(one->results.count, 1);
        assert_int_equal(one->outcome, cases[i].outcome);
        assert_near(one->results.items[0]->time_ratio, (double)cases[i].cost / 1e5, 1e-9);
    }
    bg_suite_free(suite);
}

static void comparisons_refuse_unknown_names_and_bad_figures(void **state)
{
    (void)state;
    bg_suite *suite = bg_suite_new();
    assert_null(bg_suite_compare(suite, NULL));
    bg_suite_add(suite, "insert", misbehave, "has no loop");
    assert_null(bg_suite_compare(suite, "insret"));
    assert_contains(bg_suite_error(suite), "did you mean 'insert'");
    assert_int_equal(bg_suite_baseline(suite, "other", 1, 1), -1);
    assert_int_equal(bg_suite_baseline(suite, "insert", NAN, 1), -1);
    assert_int_equal(bg_suite_baseline_from(suite, "insert", "insert"), -1);
    const bg_comparison *failed = bg_suite_compare(suite, "insert");
    assert_int_equal(failed->outcome, BG_OUTCOME_FAIL);
    assert_string_equal(failed->results.items[0]->verdict, "error");
    bg_suite_free(suite);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(any_speed_is_timed_exactly_and_briefly),
        UNIT(a_slow_iteration_is_warmed_once_and_timed_once),
        UNIT(a_slow_first_iteration_does_not_spoil_calibration),
        UNIT(preemption_is_left_out_but_an_occasional_cost_is_not),
        UNIT(percentiles_come_from_single_iterations),
        UNIT(stages_pauses_and_figures_add_up),
        UNIT(failures_and_misuse_become_errors),
        UNIT(the_first_mistake_in_a_suite_is_kept),
        UNIT(comparisons_use_the_gates_lines),
        UNIT(comparisons_refuse_unknown_names_and_bad_figures),
    };
    return cmocka_run_group_tests_name("harness", tests, NULL, NULL);
}

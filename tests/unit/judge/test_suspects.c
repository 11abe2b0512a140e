#include "unit.h"

#include "figures.h"
#include "judge/suspects.h"

static bg_result against_100(bg_arena *arena, bg_measurement *head)
{
    return judged(arena, (bg_evidence){.base = timed(arena, 100), .head = head});
}

static bg_result settled(bg_arena *arena, bg_result first, bg_second_measurement second)
{
    bg_results results = {&first, 1, 0};
    bg_suspects suspects = bg_list_suspects(arena, results);
    bg_settle_suspects(results, arena, &suspects, second);
    return first;
}

static void failures_and_very_large_gains_are_suspects(void **state)
{
    bg_arena *a = *state;
    static const struct {
        double head;
        bool is_suspect;
    } cases[] = {{130, true}, {108, false}, {100, false}, {70, false}, {60, true}};
    for (size_t i = 0; i < BG_COUNT(cases); i++) {
        bg_result result = against_100(a, timed(a, cases[i].head));
        bg_suspects suspects = bg_list_suspects(a, (bg_results){&result, 1, 0});
        assert_int_equal(bg_is_suspect(&suspects, "work"), cases[i].is_suspect);
    }
}

static void what_is_undecided_goes_on_only_beside_a_failure(void **state)
{
    bg_arena *a = *state;
    bg_result results[] = {against_100(a, noisy(a, 100, 0.6, 1)), against_100(a, timed(a, 130))};
    results[1].name = "other";
    bg_suspects alone = bg_list_suspects(a, (bg_results){results, 1, 0});
    bg_suspects both = bg_list_suspects(a, (bg_results){results, 2, 0});
    assert_false(bg_is_suspect(&alone, "work"));
    assert_true(bg_is_suspect(&both, "work"));
    assert_false(bg_has_failed_once(&both, "work"));
    assert_true(bg_has_failed_once(&both, "other"));
}

static void what_is_undecided_but_over_the_line_is_a_suspect(void **state)
{
    bg_arena *a = *state;
    bg_result result = against_100(a, noisy(a, 115, 0.6, 1));
    bg_suspects suspects = bg_list_suspects(a, (bg_results){&result, 1, 0});
    assert_int_equal(result.verdict, BG_VERDICT_INCONCLUSIVE);
    assert_true(bg_is_suspect(&suspects, "work") && suspects.any_could_be_layout);
    assert_false(bg_has_failed_once(&suspects, "work"));
}

static void the_second_measurement_decides(void **state)
{
    bg_arena *a = *state;
    static const struct {
        double before, noise_before, after, noise_after;
        const char *aligned, *verdict;
    } cases[] = {
        {130, 0, 130, 0, NULL, "regressed"},          {130, 0, 100, 0, NULL, "unchanged"},
        {130, 0, 100, 0, "pin it", "layout"},         {130, 0, 115, 0, "pin it", "regressed"},
        {130, 0, 109, 0.3, "pin it", "inconclusive"}, /* It may still be over the line. */
        {112, 0.08, 109, 0, "pin it", "slower"},      /* The two agree within their noise. */
    };
    for (size_t i = 0; i < BG_COUNT(cases); i++) {
        bg_result first = against_100(a, noisy(a, cases[i].before, cases[i].noise_before, 1));
        bg_result again = against_100(a, noisy(a, cases[i].after, cases[i].noise_after, 1));
        assert_int_equal(first.verdict, BG_VERDICT_REGRESSED);
        bg_second_measurement second = {{&again, 1, 0}, .aligned = cases[i].aligned};
        assert_string_equal(bg_verdict_name(settled(a, first, second).verdict), cases[i].verdict);
    }
}

static void memory_is_never_put_down_to_layout(void **state)
{
    bg_arena *a = *state;
    bg_measurement *small = with(a, "peak_rss", 1e7), *large = with(a, "peak_rss", 2e7);
    bg_result first = judged(a, (bg_evidence){.base = small, .head = large});
    bg_result again = judged(a, (bg_evidence){.base = small, .head = small});
    bg_result last = settled(a, first, (bg_second_measurement){{&again, 1, 0}, .aligned = "pin"});
    assert_int_equal(last.verdict, BG_VERDICT_UNCHANGED);
    assert_contains(last.notes.items[0], "seemed worse once");
}

static void a_suspect_without_a_second_result_is_not_dropped(void **state)
{
    bg_arena *a = *state;
    bg_result slower = against_100(a, timed(a, 130));
    assert_int_equal(settled(a, slower, (bg_second_measurement){0}).verdict, BG_VERDICT_ERROR);
    assert_int_equal(settled(a, slower, (bg_second_measurement){.stopped = true}).verdict,
                     BG_VERDICT_INCONCLUSIVE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(failures_and_very_large_gains_are_suspects),
        UNIT(what_is_undecided_goes_on_only_beside_a_failure),
        UNIT(what_is_undecided_but_over_the_line_is_a_suspect),
        UNIT(the_second_measurement_decides),
        UNIT(memory_is_never_put_down_to_layout),
        UNIT(a_suspect_without_a_second_result_is_not_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

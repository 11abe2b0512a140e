/* Leaks and their look-alikes, replayed at many speeds. */
#include "unit.h"

#include "core/util/random.h"
#include "core/util/units.h"
#include "library/memory/growth.h"

enum { PAGE = 4096, MEBIBYTE = 1 << 20 };

typedef int64_t shape(int64_t iteration);

typedef struct {
    int64_t bytes, iterations;
    double rate;
} outcome;

static outcome replay(shape *level, double iteration_ns)
{
    bg_growth growth = bg_growth_begin(level(0), 16);
    int64_t done = 1;
    while (bg_growth_step(&growth, level(done), (double)done * iteration_ns))
        done++;
    return (outcome){bg_growth_bytes(&growth), done, bg_growth_rate(&growth)};
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t flat(int64_t iteration)
{
    (void)iteration;
    return 50 * MEBIBYTE;
}

static int64_t page_each(int64_t iteration)
{
    return PAGE * iteration;
}

static int64_t byte_each(int64_t iteration)
{
    return iteration;
}

static int64_t page_now_and_then(int64_t iteration)
{
    return iteration / 1000 * PAGE;
}

static int64_t doubling_vector(int64_t iteration)
{
    int64_t capacity = 1;
    while (capacity < iteration)
        capacity *= 2;
    return 64 * capacity;
}

static int64_t bounded_cache(int64_t iteration)
{
    return least(iteration, 200) * 64 * PAGE;
}

static int64_t cache_hiding_a_leak(int64_t iteration)
{
    return least(iteration, 10) * 10 * MEBIBYTE + page_each(iteration);
}

static int64_t flushed_buffer(int64_t iteration)
{
    return iteration % 250 * 8 * PAGE;
}

static int64_t churning_cache(int64_t iteration)
{
    bg_random random = {(uint64_t)iteration};
    return bounded_cache(iteration) + (int64_t)bg_random_below(&random, 4 * MEBIBYTE);
}

static void a_flat_heap_ends_the_pass_at_once(void **state)
{
    (void)state;
    assert_int_equal(replay(flat, 5 * BG_MILLISECOND).iterations, 16);
    assert_int_equal(replay(flat, 100).bytes, 0);
    assert_true(replay(flat, 100).iterations * 100 < 50 * 1000000);
}

static void a_page_an_iteration_is_a_leak_at_any_speed(void **state)
{
    (void)state;
    for (int64_t ns = 10; ns <= 100000000; ns *= 10) {
        assert_in_range(replay(page_each, (double)ns).bytes, MEBIBYTE + 1, 257 * MEBIBYTE);
        assert_true(ns > 10000000 || replay(cache_hiding_a_leak, (double)ns).bytes > MEBIBYTE);
    }
}

static void small_and_rare_leaks_show_in_fast_functions(void **state)
{
    (void)state;
    assert_true(replay(byte_each, 500).bytes > MEBIBYTE);
    assert_true(replay(page_now_and_then, 500).bytes > MEBIBYTE);
    assert_true(replay(doubling_vector, 5000).bytes > MEBIBYTE);
}

static void a_leak_too_slow_to_cross_the_line_is_reported_as_measured(void **state)
{
    (void)state;
    outcome slow = replay(byte_each, 5 * BG_MILLISECOND);
    assert_int_equal(slow.bytes, slow.iterations);
    assert_int_equal(slow.iterations, 200);
}

static void what_is_bounded_is_no_leak(void **state)
{
    (void)state;
    for (int64_t ns = 100; ns <= 10000000; ns *= 10) {
        assert_int_equal(replay(bounded_cache, (double)ns).bytes, 0);
        assert_int_equal(replay(flushed_buffer, (double)ns).bytes, 0);
        assert_true(ns > 1000000 || replay(churning_cache, (double)ns).bytes < MEBIBYTE);
    }
}

static void the_rate_of_a_leak_does_not_depend_on_the_speed(void **state)
{
    (void)state;
    for (int64_t iteration = 100; iteration <= 10000; iteration *= 10) {
        assert_near(replay(page_each, (double)iteration).rate, PAGE, 1e-9);
        assert_near(replay(page_now_and_then, (double)iteration).rate, PAGE / 1000.0, 1e-9);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_flat_heap_ends_the_pass_at_once),
        UNIT(a_page_an_iteration_is_a_leak_at_any_speed),
        UNIT(small_and_rare_leaks_show_in_fast_functions),
        UNIT(a_leak_too_slow_to_cross_the_line_is_reported_as_measured),
        UNIT(what_is_bounded_is_no_leak),
        UNIT(the_rate_of_a_leak_does_not_depend_on_the_speed),
    };
    return cmocka_run_group_tests_name("growth", tests, NULL, NULL);
}

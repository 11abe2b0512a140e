/* The profiler and the leak detector. Under a sanitizer, malloc's figures must be declared absent.
 */
#include "unit.h"

#include <pthread.h>

#include "benchgate/profiler.h"
#include "library/memory/watch.h"

enum { THREADS = 4, EACH = 20000, MEBIBYTE = 1 << 20 };

static void *allocate(size_t size)
{
    void *block = malloc(size);
    bg_keep(block);
    return block;
}

static void calls_out_of_order_are_errors(void **state)
{
    (void)state;
    bg_profiler *profiler = bg_profiler_new();
    assert_int_equal(bg_profiler_stop(profiler), -1);
    assert_contains(bg_profiler_error(profiler), "has not been started");
    assert_null(bg_profiler_read(profiler));
    assert_int_equal(bg_profiler_start(profiler), 0);
    assert_int_equal(bg_profiler_start(profiler), -1);
    assert_int_equal(bg_profiler_metric(profiler, "x", NAN, NULL, BG_LOWER_IS_BETTER), -1);
    assert_int_equal(bg_profiler_stop(profiler), 0);
    assert_int_equal(bg_profiler_stop(profiler), -1);
    bg_profiler_free(profiler);
    assert_int_equal(bg_profiler_start(NULL), -1);

    bg_leak_detector *detector = bg_leak_detector_new();
    assert_int_equal(bg_leak_detector_check(detector), -1);
    assert_contains(bg_leak_detector_error(detector), "has not been started");
    bg_leak_detector_free(detector);
}

static void rates_and_custom_figures_follow_what_was_recorded(void **state)
{
    bg_profiler *profiler = bg_profiler_new();
    bg_profiler_start(profiler);
    bg_profiler_record_operations(profiler, 10);
    bg_profiler_record_samples(profiler, 320);
    bg_profiler_record_gpu(profiler, 40);
    bg_profiler_record_gpu(profiler, 61);
    bg_profiler_record_gpu(profiler, 250);
    bg_profiler_stop(profiler);
    bg_profiler_record_operations(profiler, 10);
    for (int i = 0; i < 65; i++)
        assert_int_equal(bg_profiler_metric(profiler, bg_format(*state, "%0127d", i), i, "ms",
                                            BG_LOWER_IS_BETTER),
                         i < 64 ? 0 : -1);

    const bg_profile *profile = bg_profiler_read(profiler);
    assert_near(profile->operations_per_second * profile->elapsed_ns / 1e9, 10, 1e-9);
    assert_near(profile->samples_per_second / profile->operations_per_second, 32, 1e-9);
    assert_near(profile->gpu_percent, 50.5, 0);
    assert_true(profile->cpu_percent > 0);
    assert_near(profile->metrics[63]->value, 63, 0);
    assert_contains(profile->text, "GPU          50.5%\n");

    bg_profiler_start(profiler);
    profile = bg_profiler_read(profiler);
    assert_true(isnan(profile->gpu_percent));
    assert_int_equal(profile->operations + profile->metric_count, 0);
    assert_near(profile->memory->freed_ratio, 1, 0);
    assert_near(profile->memory->mean_allocation_bytes, 0, 0);
    bg_profiler_free(profiler);
}

static void *use_pool(void *profiler)
{
    for (int i = 0; i < EACH; i++) {
        bg_memory_record_allocation(100);
        bg_profiler_record_operations(profiler, 1);
        if (i % 4)
            bg_memory_record_free(100);
    }
    return NULL;
}

static void threads_record_without_loss(void **state)
{
    (void)state;
    bg_profiler *profiler = bg_profiler_new();
    bg_profiler_count_malloc(profiler, false);
    bg_profiler_start(profiler);
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, use_pool, profiler), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

    const bg_profile *profile = bg_profiler_read(profiler);
    assert_int_equal(profile->operations, THREADS * EACH);
    assert_int_equal(profile->memory->allocations, THREADS * EACH);
    assert_int_equal(profile->memory->current_bytes, THREADS * EACH * 25);
    assert_near(profile->memory->freed_ratio, 0.75, 0);
    assert_near(profile->memory->mean_allocation_bytes, 100, 0);
    bg_profiler_free(profiler);
}

static void nested_profilers_each_see_their_own_stretch(void **state)
{
    (void)state;
    bg_profiler *outer = bg_profiler_new(), *inner = bg_profiler_new();
    bg_profiler_start(outer);
    free(allocate(9000));
    bg_profiler_start(inner);
    void *kept = allocate(300);
    free(allocate(700));
    bg_profiler_stop(inner);
    free(kept);
    bg_profiler_stop(outer);

    const bg_memory_stats *whole = bg_profiler_read(outer)->memory;
    const bg_memory_stats *part = bg_profiler_read(inner)->memory;
    if (bg_heap_lacks_counter()) {
        assert_int_equal(whole->peak_bytes, 9000);
        assert_int_equal(whole->freed_bytes, 10000);
        assert_int_equal(whole->frees, 3);
        assert_int_equal(part->peak_bytes, 1000);
        assert_int_equal(part->current_bytes, 300);
    } else {
        assert_contains(whole->uncounted, "sanitizer");
    }
    bg_profiler_free(inner);
    bg_profiler_free(outer);
}

static void growth_over_the_threshold_is_a_leak(void **state)
{
    (void)state;
    bg_leak_detector *detector = bg_leak_detector_new();
    bg_leak_detector_start(detector);
    if (!bg_heap_lacks_counter()) {
        assert_int_equal(bg_leak_detector_check(detector), -1);
        assert_contains(bg_leak_detector_error(detector), "sanitizer");
    }
    bg_memory_record_allocation(MEBIBYTE);
    assert_int_equal(bg_leak_detector_check(detector), 0);
    bg_memory_record_allocation(1);
    const bg_leak_report *report = bg_leak_detector_report(detector);
    assert_true(report->is_leak);
    assert_int_equal(report->threshold_bytes, MEBIBYTE);
    assert_int_equal(report->current_bytes - report->start_bytes, MEBIBYTE + 1);
    assert_int_equal(report->live_allocations, 2);
    assert_int_equal(report->live_bytes, MEBIBYTE + 1);
    bg_leak_detector_threshold(detector, 2 * MEBIBYTE);
    assert_int_equal(bg_leak_detector_check(detector), 0);
    bg_leak_detector_free(detector);
}

static void replacing_an_older_block_is_no_leak(void **state)
{
    (void)state;
    if (!bg_heap_lacks_counter())
        skip();
    void *block = allocate(8 * MEBIBYTE);
    bg_leak_detector *detector = bg_leak_detector_new();
    bg_leak_detector_start(detector);
    assert_true(bg_leak_detector_report(detector)->start_bytes >= 8 * MEBIBYTE);
    void *replacement = allocate(8 * MEBIBYTE);
    assert_int_equal(bg_leak_detector_check(detector), 1);
    free(block);
    assert_int_equal(bg_leak_detector_check(detector), 0);
    bg_leak_detector_free(detector);
    free(replacement);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(calls_out_of_order_are_errors),
        UNIT(rates_and_custom_figures_follow_what_was_recorded),
        UNIT(threads_record_without_loss),
        UNIT(nested_profilers_each_see_their_own_stretch),
        UNIT(growth_over_the_threshold_is_a_leak),
        UNIT(replacing_an_older_block_is_no_leak),
    };
    return cmocka_run_group_tests_name("profiler", tests, NULL, NULL);
}

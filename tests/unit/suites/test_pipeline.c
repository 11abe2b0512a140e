/* The reference pipeline's parts that tests/e2e/suites/test_pipeline.py sees only from a distance.
 */
#include "unit.h"

#include "core/util/random.h"
#include "pipeline/field.h"
#include "pipeline/pipeline.h"

static void gelu_matches_erf(void **state)
{
    (void)state;
    enum { COUNT = 4001 };
    float x[COUNT];
    for (int i = 0; i < COUNT; i++)
        x[i] = (float)(i - 2000) / 128;
    gelu(x, COUNT);
    for (int i = 0; i < COUNT; i++) {
        double input = (i - 2000) / 128.0;
        assert_near(x[i], input * (1 + erf(input / sqrt(2))) / 2, 1e-6);
    }
}

static void softmax_survives_large_scores_at_any_width(void **state)
{
    (void)state;
    enum { ROWS = 5, MOST = 131 };
    bg_random random = {1};
    for (size_t columns = 1; columns <= MOST; columns += 13) {
        float x[ROWS * MOST];
        double power[ROWS * MOST], sum[MOST] = {0};
        for (size_t i = 0; i < ROWS * columns; i++) {
            x[i] = (float)(bg_random_unit(&random) * (i % 3 ? 4 : -900) + 500);
            power[i] = exp((double)x[i] - 500);
            sum[i % columns] += power[i];
        }
        softmax_columns(x, ROWS, columns);
        for (size_t i = 0; i < ROWS * columns; i++)
            if (sum[i % columns] > 1e-300)
                assert_near(x[i], power[i] / sum[i % columns], 1e-6);
    }
}

static void log_softmax_keeps_masked_tokens_out(void **state)
{
    (void)state;
    float x[] = {-INFINITY, 100, -INFINITY, 100};
    log_softmax(x, 4);
    assert_true(x[0] == -INFINITY && x[2] == -INFINITY);
    assert_near(x[1], log(0.5), 1e-5);
}

static void field_arithmetic_matches_wide_division(void **state)
{
    (void)state;
    uint64_t values[200] = {0, 1, 2, UINT32_MAX, 1ull << 32, 1ull << 63, PRIME - 2, PRIME - 1};
    bg_random random = {2};
    for (size_t i = 8; i < 200; i++)
        values[i] = bg_random_next(&random) % PRIME;
    for (const uint64_t *a = values; a < values + 200; a++) {
        for (const uint64_t *b = values; b < values + 200; b++) {
            assert_int_equal(field_add(*a, *b), (uint64_t)(((__uint128_t)*a + *b) % PRIME));
            assert_int_equal(field_multiply(*a, *b), (uint64_t)((__uint128_t)*a * *b % PRIME));
        }
        assert_int_equal(field_multiply(*a, field_invert(*a)), *a != 0);
    }
}

static void no_token_outgrows_the_grammars_stack(void **state)
{
    (void)state;
    for (const instruction *in = vocabulary; in < vocabulary + VOCABULARY; in++)
        assert_true(in->needs >= in->pops && in->pushes * MAX_LENGTH <= MAX_GROWTH);
}

static void run_stages(pipeline *p)
{
    assert_true(pipeline_graph(p));
    pipeline_features(p);
    pipeline_encode(p);
    pipeline_decode(p);
    pipeline_validate(p);
}

static void a_run_leaves_nothing_behind_for_the_next(void **state)
{
    (void)state;
    pipeline fresh, used;
    pipeline_open(&fresh, SMALL_PIPELINE, 1);
    pipeline_open(&used, SMALL_PIPELINE, 3);
    used.source = "read_mem 5\nwrite_mem 2\nmul";
    run_stages(&used);
    used.source = fresh.source;
    run_stages(&used);
    run_stages(&fresh);

    assert_int_equal(used.candidate_count, SMALL_PIPELINE.beams);
    assert_memory_equal(used.decoder.logits, fresh.decoder.logits,
                        SMALL_PIPELINE.beams * VOCABULARY * sizeof(float));
    pipeline_close(&used);
    pipeline_close(&fresh);
}

/* With every logit equal, all 35 tokens that an empty stack allows score the same. */
static void ties_go_to_the_lowest_index(void **state)
{
    (void)state;
    pipeline p;
    pipeline_open(&p, (pipeline_config){&SMALL_MODEL, .ops = 5, .beams = 4, .steps = 1}, 1);
    linear *logits = &p.model.decoder.logits;
    memset(logits->weight, 0, logits->in * logits->out * sizeof(float));
    memset(logits->bias, 0, logits->out * sizeof(float));
    run_stages(&p);
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(p.candidates[i].length, 1);
        assert_int_equal(p.candidates[i].tokens[0], i + 1);
        assert_near(p.search.tree[p.search.width + i].last.total, -log(35), 1e-5);
    }
    pipeline_close(&p);
}

static void count_call(void *calls, size_t index)
{
    ((int *)calls)[index]++;
}

static void workers_run_each_index_once_in_every_loop(void **state)
{
    (void)state;
    enum { LOOPS = 300 };
    memory owner = {0};
    workers w;
    int calls[LOOPS] = {0};
    workers_start(&w, &owner, 4);
    for (size_t count = 0; count <= LOOPS; count++)
        workers_run(&w, count_call, calls, count);
    workers_stop(&w);
    memory_release(&owner);
    for (int i = 0; i < LOOPS; i++)
        assert_int_equal(calls[i], LOOPS - i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gelu_matches_erf),
        cmocka_unit_test(softmax_survives_large_scores_at_any_width),
        cmocka_unit_test(log_softmax_keeps_masked_tokens_out),
        cmocka_unit_test(field_arithmetic_matches_wide_division),
        cmocka_unit_test(no_token_outgrows_the_grammars_stack),
        cmocka_unit_test(a_run_leaves_nothing_behind_for_the_next),
        cmocka_unit_test(ties_go_to_the_lowest_index),
        cmocka_unit_test(workers_run_each_index_once_in_every_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

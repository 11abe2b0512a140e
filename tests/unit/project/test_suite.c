/* What a suite means. Its mistakes and limits are in test_suite_errors.c. */
#include "unit.h"

#include "core/util/units.h"
#include "harness/table.h"
#include "project/suite/suite.h"

static bg_suite_file parse_bytes(bg_arena *arena, bg_bytes text)
{
    bg_suite_file suite;
    bg_error err;
    if (bg_suite_parse(&suite, arena, text, "s.yaml", &err) < 0)
        fail_msg("%s", err.message);
    return suite;
}

static bg_suite_file parse(bg_arena *arena, const char *text)
{
    return parse_bytes(arena, bytes_of(text));
}

static double limit(bg_limits limits, const char *name)
{
    const bg_limit *found = bg_limit_find(limits, name);
    return found ? found->value : NAN;
}

#define assert_words(strings, wanted) assert_string_equal(bg_join(*state, strings, "|"), wanted)
#define assert_exact(got, wanted) assert_near(got, wanted, 1e-12)

static void the_least_suite_gets_the_defaults(void **state)
{
    bg_suite_file suite = parse(*state, "benchmarks:\n  - name: a\n    run: true\n");
    const bg_benchmark *a = bg_suite_find(&suite, "a");
    assert_true(suite.drift && suite.mode == BG_MODE_UNSET && !suite.build.text);
    assert_null(bg_suite_find(&suite, "b"));
    assert_int_equal(a->line, 2);
    assert_int_equal(a->warmup, 1);
    assert_null(a->stages.items[0].name);
    assert_words(a->stages.items[0].run.argv, "true");
    assert_exact(a->policy.time, 0.10);
    assert_exact(a->policy.warn, 0.05);
    assert_exact(a->policy.leak, BG_MEBIBYTE);
}

static void the_suites_own_keys_are_read(void **state)
{
    bg_suite_file suite = parse(*state, "build: [make, -j, 'a b']\n"
                                        "fingerprint: cc --version | head -1\n"
                                        "link: [./data/, a/../b, data]\n"
                                        "mode: stored\ndrift: no\nenv: {A: 1, B: ''}\n"
                                        "benchmarks: [{name: a, run: x}]\n");
    assert_string_equal(suite.build.text, "make -j 'a b'");
    assert_words(suite.build.argv, "make|-j|a b");
    assert_words(suite.fingerprint.argv, "/bin/sh|-c|cc --version | head -1");
    assert_words(suite.link, "data|b");
    assert_words(suite.env, "A=1|B=");
    assert_true(suite.mode == BG_MODE_STORED && !suite.drift);
}

static void parameters_multiply_in_the_order_written(void **state)
{
    bg_suite_file suite = parse(*state, "env: {N: '${n}'}\n"
                                        "budget: {p90: '${n}ms'}\n"
                                        "benchmarks:\n"
                                        "- name: sort\n"
                                        "  params: {n: [10, 20], kind: [a, '${n}'], one: 1}\n"
                                        "  run: ./sort ${n} ${kind} ${HOME} ${n\n"
                                        "  setup: [gen, '${n}${n}']\n"
                                        "  dir: d${n}/\n"
                                        "  items: ${n}\n"
                                        "  format: benchgate\n"
                                        "  output: out/${n}.json\n"
                                        "  inputs: ['src/${n}/*']\n");
    assert_int_equal(suite.benchmarks.count, 4);
    assert_string_equal(suite.benchmarks.items[1].name, "sort/n=10/kind=${n}/one=1");
    assert_string_equal(suite.benchmarks.items[1].stages.items[0].run.text,
                        "./sort 10 ${n} ${HOME} ${n");
    const bg_benchmark *third = &suite.benchmarks.items[2];
    assert_ptr_equal(bg_suite_find(&suite, "sort/n=20/kind=a/one=1"), third);
    assert_string_equal(third->family, "sort");
    assert_words(third->setup.argv, "gen|2020");
    assert_words(third->env, "N=20");
    assert_words(third->inputs, "src/20/*");
    assert_string_equal(third->dir, "d20");
    assert_string_equal(third->output, "out/20.json");
    assert_exact(third->items, 20);
    assert_exact(limit(third->policy.budgets, "p90"), 20e6);
    assert_int_equal(suite.policy.budgets.count, 0);
}

static void defaults_are_handed_down_key_by_key(void **state)
{
    bg_suite_file suite =
        parse(*state, "env: {A: 1, B: 2}\ndir: sub\ntimeout: 1.5s\nwarmup: 0\nmin_runs: 3\n"
                      "max_runs: 9\nmax_time: 200 ms\nleaks: true\npairing: concurrent\n"
                      "inputs: src\nadvisory: true\nprepare: sync\nteardown: sync\n"
                      "thresholds: {time: 20 %, metrics: {allocations: 0%}}\n"
                      "budget: {peak_rss: 64MB}\n"
                      "benchmarks:\n"
                      "- {name: a, run: x, env: }\n"
                      "- name: b\n  run: x\n  env: {B: 3, C: 4}\n  dir: .\n  prepare: null\n"
                      "  inputs: []\n  advisory: [memory]\n  pairing: sequential\n"
                      "  thresholds: {memory: 1%, metrics: {cpu_time: 5%}}\n"
                      "  budget: {p50: 1s, peak_rss: 64 MiB}\n");
    const bg_benchmark *a = bg_suite_find(&suite, "a"), *b = bg_suite_find(&suite, "b");
    assert_words(a->env, "A=1|B=2");
    assert_true(a->pairing == BG_PAIRING_CONCURRENT && a->policy.leaks && a->policy.advisory_all &&
                a->prepare.text);
    assert_true(a->warmup == 0 && a->effort.min_runs == 3 && a->effort.max_runs == 9);
    assert_exact(a->timeout, 1.5e9);
    assert_exact(a->effort.max_time, 2e8);
    assert_exact(limit(a->policy.budgets, "peak_rss"), 64e6);
    assert_exact(suite.policy.time, 0.2);

    assert_words(b->env, "A=1|B=3|C=4");
    assert_words(b->policy.advisory, "memory");
    assert_true(!b->dir && !b->prepare.text && b->teardown.text && !b->inputs.count);
    assert_true(b->pairing == BG_PAIRING_SEQUENTIAL && !b->policy.advisory_all);
    assert_exact(b->policy.time, 0.2);
    assert_exact(b->policy.memory, 0.01);
    assert_exact(limit(b->policy.metrics, "allocations"), 0);
    assert_exact(limit(b->policy.metrics, "cpu_time"), 0.05);
    assert_exact(limit(b->policy.budgets, "peak_rss"), 64 * BG_MEBIBYTE);
}

static void warn_follows_a_tight_time_threshold(void **state)
{
    bg_suite_file suite = parse(*state, "thresholds: {time: 4%}\nbenchmarks:\n"
                                        "- {name: a, run: x}\n"
                                        "- {name: b, run: x, thresholds: {time: 30%}}\n"
                                        "- {name: c, run: x, thresholds: {warn: 3%}}\n");
    assert_exact(bg_suite_find(&suite, "a")->policy.warn, 0.02);
    assert_exact(bg_suite_find(&suite, "b")->policy.warn, 0.05);
    assert_exact(bg_suite_find(&suite, "c")->policy.warn, 0.03);
}

static void only_harnesses_have_metrics_of_their_own(void **state)
{
    bg_suite_file suite =
        parse(*state, "thresholds: {metrics: {bytes_per_second: 5%}}\nbenchmarks:\n"
                      "- {name: a, run: x, budget: {cpu_percent: 150%, ops_per_second: 1e3}}\n"
                      "- name: b\n  run: x\n  format: benchgate\n"
                      "  budget: {gpu_time: 2ms, vram: 1KiB, misses: 7%, nodes: 12}\n");
    bg_policy a = bg_suite_find(&suite, "a")->policy, b = bg_suite_find(&suite, "b")->policy;
    assert_true(a.metrics.count == 0 && b.metrics.count == 1);
    assert_exact(limit(a.budgets, "cpu_percent"), 150);
    assert_exact(limit(a.budgets, "ops_per_second"), 1000);
    assert_exact(limit(b.budgets, "gpu_time"), 2e6);
    assert_exact(limit(b.budgets, "vram"), 1024);
    assert_exact(limit(b.budgets, "misses"), 7);
    assert_exact(limit(b.budgets, "nodes"), 12);
}

static void every_format_can_be_named(void **state)
{
    bg_strings formats = bg_harness_names(*state);
    assert_true(formats.count > 0);
    BG_EACH(const char *, format, formats) {
        const char *more = bg_equal(*format, "text") ? "figures: [{match: (a)(1)}]" : "";
        const char *text =
            bg_format(*state, "benchmarks: [{name: a, run: x, format: %s, %s}]", *format, more);
        assert_string_equal(parse(*state, text).benchmarks.items[0].harness->name, *format);
    }
}

static void anchors_and_merges_work(void **state)
{
    bg_suite_file suite = parse(*state, "---\nx-one: &one {run: one, warmup: 1, dir: one}\n"
                                        ".two: &two {<<: *one, run: two, items: 2}\n"
                                        "benchmarks:\n"
                                        "- {name: a, warmup: 7, <<: [*one, *two]}\n"
                                        "- {<<: *two, name: b}\n"
                                        "- {name: c, stages: &stages [{name: s, run: x}]}\n"
                                        "- {name: d, stages: *stages}\n---\n");
    const bg_benchmark *a = bg_suite_find(&suite, "a"), *b = bg_suite_find(&suite, "b");
    assert_string_equal(a->stages.items[0].run.text, "one");
    assert_true(a->warmup == 7 && a->items == 2);
    assert_string_equal(b->stages.items[0].run.text, "two");
    assert_string_equal(b->dir, "one");
    assert_string_equal(bg_suite_find(&suite, "d")->stages.items[0].name, "s");
}

static void any_encoding_reads_alike(void **state)
{
    const char *text = "benchmarks:\r\n- name: caf\xE9\r\n  run: |\r\n    a\r\n    b\r\n";
    for (size_t variant = 0; variant < 2; variant++) {
        bg_text wide = {.arena = *state};
        bool big = variant & 1;
        bg_text_add(&wide, big ? "\xFE\xFF" : "\xFF\xFE");
        for (const char *at = text; *at; at++)
            bg_text_add_bytes(&wide, big ? (char[]){0, *at} : (char[]){*at, 0}, 2);
        bg_suite_file suite = parse_bytes(*state, bg_text_bytes(&wide));
        assert_string_equal(bg_suite_find(&suite, "caf\u00e9")->stages.items[0].run.text, "a\nb");
    }
    assert_int_equal(
        parse(*state, "\xEF\xBB\xBF\r\nbenchmarks: [{name: a, run: x}]").benchmarks.items[0].line,
        2);
}

static void plain_commands_need_no_shell(void **state)
{
    static const char *const plain[][2] = {
        {"true\n", "true"},
        {"  ./sort\t--count=5  a#b c~", "./sort|--count=5|a#b|c~"},
        {"python3 -c 'print(\"$x\")' \"a b\"c ''", "python3|-c|print(\"$x\")|a bc|"},
        {"'./my program' \"it's\"", "./my program|it's"},
        {"echo hello", "echo|hello"},
    };
    for (size_t i = 0; i < BG_COUNT(plain); i++)
        assert_words(bg_command_from_string(*state, plain[i][0]).argv, plain[i][1]);

    static const char *const others[] = {
        "a | b", "a; b",  "a > f",  "a $X",     "a \"$X\"", "a *.c", "a ~/f",       "a # b",
        "a\nb",  "A=1 b", "exit 3", "cd there", "time a",   "! a",   "a 'open",     "a\\ b",
        ". ./f", "a `b`", "(a)",    "a &",      "[ -f a ]", "''",    "echo 'a\\n'", "a {b,c}"};
    for (size_t i = 0; i < BG_COUNT(others); i++)
        assert_words(bg_command_from_string(*state, others[i]).argv,
                     bg_format(*state, "/bin/sh|-c|%s", others[i]));
}

static void a_suite_may_reach_the_limit(void **state)
{
    bg_text text = {.arena = *state};
    bg_text_add(&text,
                "x-ten: &ten [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\nenv: {THREADS: 1}\nbenchmarks:\n"
                "- name: a\n  run: ./work ${a} ${e}\n  thresholds: {time: 5%}\n"
                "  params: {a: *ten, b: *ten, c: *ten, d: *ten, e: *ten}\n");
    bg_suite_file suite = parse_bytes(*state, bg_text_bytes(&text));
    assert_int_equal(suite.benchmarks.count, BG_SUITE_BENCHMARK_LIMIT);
    assert_words(bg_suite_find(&suite, "a/a=9/b=0/c=1/d=2/e=3")->stages.items[0].run.argv,
                 "./work|9|3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_least_suite_gets_the_defaults),
        UNIT(the_suites_own_keys_are_read),
        UNIT(parameters_multiply_in_the_order_written),
        UNIT(defaults_are_handed_down_key_by_key),
        UNIT(warn_follows_a_tight_time_threshold),
        UNIT(only_harnesses_have_metrics_of_their_own),
        UNIT(every_format_can_be_named),
        UNIT(anchors_and_merges_work),
        UNIT(any_encoding_reads_alike),
        UNIT(plain_commands_need_no_shell),
        UNIT(a_suite_may_reach_the_limit),
    };
    return cmocka_run_group_tests_name("suite", tests, NULL, NULL);
}

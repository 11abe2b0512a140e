/* Every mistake in a suite gets its place and a way out. */
#include "unit.h"

#include "project/suite/suite.h"

typedef struct {
    const char *text, *place, *advice;
} mistake;

static void assert_refused(bg_arena *arena, bg_bytes text, const char *place, const char *advice)
{
    bg_suite_file suite;
    bg_error err = {0};
    if (bg_suite_parse(&suite, arena, text, "s.yaml", &err) == 0)
        fail_msg("accepted: %.200s", text.data);
    assert_contains(err.message, bg_format(arena, "s.yaml:%s", place));
    assert_contains(err.message, advice);
}

static void assert_all_refused(bg_arena *arena, const char *start, const mistake *mistakes,
                               size_t count)
{
    for (const mistake *each = mistakes; each < mistakes + count; each++)
        assert_refused(arena, bytes_of(bg_format(arena, "%s%s\n", start, each->text)), each->place,
                       each->advice);
}

static void bad_yaml(void **state)
{
    static const mistake mistakes[] = {
        {"# nothing", "1:1:", "needs a list of benchmarks"},
        {"- name: a", "1:1:", "needs a list of benchmarks"},
        {"benchmarks: []", "1:1:", "needs a list of benchmarks"},
        {"benchmarks:\n\t- name: a", "2:1:", "spaces, not tabs"},
        {"build: echo a: b", "1:14:", "quote any text that holds ': '"},
        {"build: [a, ${x}]", "1:13:", "put \"${...}\" in quotes"},
        {"build: [a, b\nmode: stored", "1:8:", "close the bracket"},
        {"build: 'a\nmode: stored", "1:8:", "close the quote"},
        {"build: \"a\\.b\"", "1:10:", "single quotes"},
        {"build: \"./a b\" c", "1:16:", "quoted as a whole"},
        {"build: ! grep x", "1:8:", "as a tag"},
        {"build: \"a\\0b\"", "1:8:", "NUL"},
        {"mode: stored\nbuild: caf\xE9 x", "2:", "UTF-8"},
        {"a: 1\n<<<<<<< HEAD\nb: 1\n=======", "2:1:", "merge conflict"},
        {"a: 1\n---\nb: 1", "2:1:", "second YAML document"},
        {"a: 1\nb: 1\na: 2", "3:1:", "repeated (first on line 1)"},
        {"env:\n  A:\u00a0b\n  B: c", "3:4:", "no-break spaces"},
        {"\u00a0\u00a0build: x", "1:1:", "no-break spaces"},
        {"```yaml", "1:1:", "Markdown fence"},
        {"[a]: 1", "1:1:", "a key must be a word"},
        {"a: *b", "1:4:", "no anchor &b"},
        {"a: &a [*a]", "1:8:", "its own anchor"},
        {"a: {<<: b}", "1:9:", "'<<' takes a map"},
    };
    assert_all_refused(*state, "", mistakes, BG_COUNT(mistakes));
}

static void bad_keys_at_the_top(void **state)
{
    static const mistake mistakes[] = {
        {"treshold: {}", "2:1:", "did you mean 'thresholds'?"},
        {"zzz: 1", "2:1:", "use one of: benchmarks, build,"},
        {"\"\\e[2J\": 1", "2:1:", "'\\x1b[2J'"},
        {"run: x", "2:1:", "belongs to a benchmark"},
        {"name: x", "2:1:", "named after its file"},
        {"common: &common {}", "2:1:", "start its name with 'x-'"},
        {"mode: pared", "2:7:", "did you mean 'paired'?"},
        {"drift: 3", "2:8:", "true or false"},
        {"link: [a, b/../../c]", "2:11:", "inside the project"},
        {"link: /data", "2:7:", "inside the project"},
        {"link: .", "2:7:", "inside the project"},
        {"build: [cmake -B b, make]", "2:9:", "Join several commands with &&"},
        {"thresholds: 10%", "2:13:", "takes a map"},
        {"thresholds: {time: 10}", "2:20:", "needs a unit"},
        {"thresholds: {time:10%}", "2:", "space after the colon"},
        {"thresholds: {leaks: 1MiB}", "2:14:", "did you mean 'leak'?"},
        {"thresholds: {allocations: 0%}", "2:14:", "under 'metrics'"},
        {"thresholds: {improvement: 100%}", "2:27:", "smaller percentage"},
        {"budget: {latency: 1s}", "2:10:", "unknown metric"},
    };
    assert_all_refused(*state, "benchmarks: [{name: a, run: x}]\n", mistakes, BG_COUNT(mistakes));
}

static void bad_keys_in_a_benchmark(void **state)
{
    static const mistake mistakes[] = {
        {"cwd: x", "4:3:", "did you mean 'dir'?"},
        {"build: x", "4:3:", "at the top of the suite"},
        {"time: 5%", "4:3:", "under 'thresholds'"},
        {"timeout: 30", "4:12:", "needs a unit"},
        {"timeout: 0s", "4:12:", "is zero"},
        {"timeout:", "4:3:", "lacks a value"},
        {"items: ${n}", "4:10:", "not a number"},
        {"warmup: -1", "4:11:", "whole number from 0"},
        {"min_runs: 2.5", "4:13:", "whole number from 1"},
        {"min_runs: 9\n  max_runs: 3", "5:13:", "min_runs on line 4 is 9"},
        {"setup: ' '", "4:10:", "write a command"},
        {"setup: {a: b}", "4:10:", "put it in quotes"},
        {"env: [A=1]", "4:8:", "takes a map"},
        {"env: {A=1: }", "4:9:", "NAME: value"},
        {"inputs: [/src]", "4:12:", "from the project root"},
        {"params: {n: []}", "4:12:", "no values"},
        {"params: {a b: 1}", "4:12:", "cannot name a parameter"},
        {"params: {n: [[1]]}", "4:16:", "one value"},
        {"params: {n: [1, 1]}", "2:9:", "named 'a/n=1'"},
        {"budget: {p95: 1s}", "4:12:", "p50, p90, p99"},
        {"budget: {p90: 1MB}", "4:17:", "not a duration"},
        {"budget: {peak_rss: 64}", "4:22:", "needs a unit"},
        {"budget: {allocations: 5ms}", "4:25:", "not a number"},
        {"budget: {p95: 1s}\n  format: benchgate", "4:12:", "p50, p90, p99"},
        {"budget: {peak_rs: 1MB}\n  format: benchgate", "4:12:", "did you mean 'peak_rss'?"},
        {"advisory: [memroy]", "4:14:", "did you mean 'memory'?"},
        {"format: benchgat", "4:11:", "did you mean 'benchgate'?"},
        {"output: out.json", "4:3:", "add its 'format'"},
        {"stages: [{name: s, run: x}]", "4:3:", "either 'run' or 'stages'"},
        {"pairing: concurrent\n  format: benchgate", "5:3:", "pairing: sequential"},
    };
    assert_all_refused(*state, "benchmarks:\n- name: a\n  run: x\n  ", mistakes,
                       BG_COUNT(mistakes));
}

static void bad_benchmarks(void **state)
{
    static const mistake mistakes[] = {
        {"./bench", "2:3:", "a benchmark is a map"},
        {"{run: x}", "2:3:", "has no name"},
        {"{name: '', run: x}", "2:10:", "name is empty"},
        {"{name: a}", "2:3:", "nothing to run"},
        {"{name: a, command: x}", "2:13:", "did you mean 'run'?"},
        {"{name: 'a${n}', run: x, params: {n: 1}}", "2:10:", "remove the ${...}"},
        {"{name: a, run: x}\n- {name: a, run: y}", "3:10:", "the first is from line 2"},
        {"{name: a, stages: []}", "2:13:", "takes a list"},
        {"{name: a, stages: [{name: s}]}", "2:22:", "nothing to run"},
        {"{name: a, stages: [{name: s, run: x, dir: d}]}", "2:40:", "belongs to a benchmark"},
        {"{name: a, stages: [&s {name: s, run: x}, *s]}", "2:22:", "named 'a/s'"},
        {"{name: a, stages: [{name: s, run: x}]}\n- {name: a/s, run: x}", "3:10:", "named 'a/s'"},
        {"{name: a, format: benchgate, stages: [{name: s, run: x}]}", "2:13:", "no 'format'"},
    };
    assert_all_refused(*state, "benchmarks:\n- ", mistakes, BG_COUNT(mistakes));
}

static void bad_figures(void **state)
{
    static const mistake mistakes[] = {
        {"", "4:11:", "add `figures: ["},
        {"figures: []", "5:3:", "takes a list"},
        {"figures: {match: (a)(1)}", "5:3:", "takes a list"},
        {"figures: [(1)]", "5:13:", "a figure is a map"},
        {"figures: [{name: b}]", "5:13:", "add `match:"},
        {"figures: [{regex: (a)(1)}]", "5:14:", "did you mean 'match'?"},
        {"figures: [{match: (a)(1), better: lower}]", "5:29:", "put it under 'results'"},
        {"figures: [{match: '(1'}]", "5:21:", "no POSIX extended regular expression"},
        {"figures: [{match: '(a) (\\d+)'}]", "5:21:", "write [0-9]"},
        {"figures: [{match: a}]", "5:21:", "has 0 groups"},
        {"figures: [{match: (a)(1)(2)}]", "5:21:", "has 3 groups"},
        {"figures: [{match: (1)}]", "5:13:", "add `name: NAME`"},
        {"figures: [{match: (a)(1), name: b}]", "5:29:", "remove 'name'"},
        {"figures: [{match: (1), name: ' '}]", "5:32:", "name is empty"},
        {"figures: [{match: (1), name: b}]", "5:13:", "{'b': {better: higher}}"},
        {"figures: [{match: (1), name: b, unit: points}]\n  results: {c: {better: lower}}",
         "5:13:", "higher or lower is better for 'b'"},
        {"figures:\n  - {match: (1), name: b, unit: s}\n  - {match: (2), name: b, unit: ms}",
         "7:5:", "gives 'b' its time already"},
        {"unit: ms", "5:3:", "an item of 'figures'"},
        {"results: {b: {better: more}}", "5:25:", "higher, lower"},
    };
    const char *start = "benchmarks:\n- name: a\n  run: x\n  format: text\n  ";
    assert_all_refused(*state, start, mistakes, BG_COUNT(mistakes));

    static const mistake misplaced[] = {
        {"{name: a, run: x, figures: [{match: (a)(1)}]}", "2:21:", "only for `format: text`"},
        {"{name: a, run: x, figures: [], format: go}", "2:21:", "only for `format: text`"},
        {"{name: a, results: {s: {better: higher}}, stages: [{name: s, run: x}]}",
         "2:27:", "remove 'better'"},
    };
    assert_all_refused(*state, "benchmarks:\n- ", misplaced, BG_COUNT(misplaced));
}

static const char *repeated(bg_arena *arena, const char *piece, size_t count)
{
    bg_text text = {.arena = arena};
    while (count--)
        bg_text_add(&text, piece);
    return bg_text_string(&text);
}

static void size_and_depth_are_limited(void **state)
{
    bg_arena *arena = *state;
    assert_refused(arena, bytes_of(repeated(arena, "#", BG_SUITE_FILE_LIMIT + 1)), "1:1:", "4 MiB");
    assert_refused(arena, bytes_of(repeated(arena, "[", 1000000)), "1:65:", "64 levels");
    assert_refused(arena, bytes_of(repeated(arena, "%TAG !a! b\n", 2000)), "1:1:", "%TAG");

    const char *open = repeated(arena, "[", 63), *close = repeated(arena, "]", 63);
    const char *deepest = bg_format(arena, "x-a: &a %s%s\n", open, close);
    assert_refused(arena, bytes_of(deepest), "1:1:", "needs a list of benchmarks");
    assert_refused(arena, bytes_of(bg_format(arena, "%sx-b: [*a]", deepest)), "2:7:", "64 levels");
}

static void figures_are_limited(void **state)
{
    const char *start = "benchmarks:\n- name: a\n  run: x\n  format: text\n  figures: [";
    const char *deep = bg_format(*state, "%s{match: '%s'}]", start, repeated(*state, "(", 100000));
    assert_refused(*state, bytes_of(deep), "5:21:", "over 1000 bytes");
    const char *many = bg_format(*state, "%s%s]", start, repeated(*state, "{match: (a)(1)},", 501));
    assert_refused(*state, bytes_of(many), "5:3:", "over 500 figures");
}

static void aliases_are_limited(void **state)
{
    static const char *const links[] = {"x-%d: &a%d [*a%d, *a%d]\n",
                                        "x-%d: &a%d {<<: [*a%d, *a%d]}\n"};
    for (size_t kind = 0; kind < BG_COUNT(links); kind++) {
        bg_text text = {.arena = *state};
        bg_text_add(&text, "x-0: &a0 {a: b}\n");
        for (int i = 1; i < 30; i++)
            bg_text_addf(&text, links[kind], i, i, i - 1, i - 1);
        assert_refused(*state, bg_text_bytes(&text), "", "aliases expand");
    }
}

static void parameters_are_limited(void **state)
{
    bg_arena *arena = *state;
    bg_text text = {.arena = arena};
    bg_text_add(&text, "benchmarks:\n- name: a\n  params:\n");
    for (int i = 0; i < 70; i++) {
        bg_text_addf(&text, "    p%d: [0, 1]\n", i);
        if (i == 15) /* few enough benchmarks, but each is large */
            assert_refused(
                arena,
                bytes_of(bg_format(arena, "%s  run: %s", text.data, repeated(arena, "x", 100000))),
                "2:3:", "64 MiB");
    }
    assert_refused(arena, bg_text_bytes(&text), "2:3:", "100,000 benchmarks");

    const char *squared = bg_format(arena, "benchmarks:\n- name: a\n  params: {p: %s}\n  run: %s",
                                    repeated(arena, "x", 100000), repeated(arena, "${p}", 100000));
    assert_refused(arena, bytes_of(squared), "4:8:", "64 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(bad_yaml),
        UNIT(bad_keys_at_the_top),
        UNIT(bad_keys_in_a_benchmark),
        UNIT(bad_benchmarks),
        UNIT(bad_figures),
        UNIT(figures_are_limited),
        UNIT(size_and_depth_are_limited),
        UNIT(aliases_are_limited),
        UNIT(parameters_are_limited),
    };
    return cmocka_run_group_tests_name("suite errors", tests, NULL, NULL);
}

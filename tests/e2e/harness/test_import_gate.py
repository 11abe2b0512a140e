"""Formats inside suites and in `compare`, with scripted outputs."""
import json

import pytest

from scratch import by_name, verdicts
from test_import import FORMATS, fixture
from test_import_llama import GENERATION, PROMPT

# For each format, one benchmark whose cost is in proportion to the argument.
OUTPUTS = {
    "benchgate": lambda cost: {"format": "benchgate-run", "version": 1, "benchmarks": [
        {"name": "a", "metrics": {"time": {"value": cost}}}]},
    "llama-bench": lambda cost: [{"n_prompt": 8, "avg_ts": 1e3 / cost}],
    "gbench": lambda cost: {"benchmarks": [{"name": "a", "real_time": cost}]},
    "criterion": lambda cost: f"a time: [1 ns {cost} ns 999 ns]",
    "libtest": lambda cost: f"test a ... bench: {cost} ns/iter (+/- 1)",
    "go": lambda cost: f"BenchmarkA-2 100 {cost} ns/op",
    "hyperfine": lambda cost: {"results": [{"command": "a", "times": [cost]}]},
    "pytest-benchmark": lambda cost: {"benchmarks": [{"name": "a", "stats": {"mean": cost}}]},
    "jmh": lambda cost: [
        {"benchmark": "a", "primaryMetric": {"score": 1e3 / cost, "scoreUnit": "ops/s"}}],
    "bencher": lambda cost: {"a": {"instructions": {"value": cost}}},
    "custom-smaller": lambda cost: [{"name": "a", "unit": "MB", "value": cost}],
    "custom-bigger": lambda cost: [{"name": "a", "unit": "req/s", "value": 1e3 / cost}],
}


def script(repo, output):
    repo.write("results", output if isinstance(output, str) else json.dumps(output))


def set_up(repo, format, output, mode="paired", run="cat results", more=""):
    repo.write("suites/s.yaml", f"mode: {mode}\nbenchmarks:\n"
                                f"- {{name: x, run: '{run}', format: {format}, {more}}}\n")
    script(repo, output)
    repo.commit()
    if mode == "stored":
        repo.gate("record")
        repo.commit()


@pytest.mark.parametrize("mode", ["paired", "stored"])
@pytest.mark.parametrize("format", OUTPUTS)
def test_every_format_is_gated(repo, format, mode):
    set_up(repo, format, OUTPUTS[format](100), mode)
    script(repo, OUTPUTS[format](101))
    assert list(verdicts(repo.json("check")).values()) == ["unchanged"]
    script(repo, OUTPUTS[format](130))
    assert list(verdicts(repo.json("check", code=1)).values()) == ["regressed"]


@pytest.mark.parametrize("name", [name for name in FORMATS if "custom" not in name])
def test_a_file_compares_equal_to_its_own_import(folder, name):
    folder.write("raw", fixture(name).encode())
    folder.write("run", folder.gate("import", "raw").stdout)
    results = folder.json("compare", "raw", "run", code=(0, 2))["results"]
    ratios = {each.get("ratio") for result in results for each in result["metrics"].values()}
    assert ratios - {None} == {1}
    assert not {"new", "missing"} & {result["verdict"] for result in results}


@pytest.mark.parametrize("mode", ["paired", "stored"])
@pytest.mark.may_be_undecided
def test_llama_tests_pair_although_their_names_differ(repo, mode):
    set_up(repo, "llama-bench", [PROMPT, GENERATION], mode)
    script(repo, [PROMPT | {"n_threads": count, "gpu_info": "Other GPU"} for count in (4, 8)])
    report = repo.json("check")
    assert verdicts(report) == {"x/small-q4 pp512 n_threads=4": "new",
                                "x/small-q4 pp512 n_threads=8": "unchanged",
                                "x/small-q4 tg128": "missing"}
    assert "gpu_info differs" in json.dumps(report)


def test_two_models_under_one_file_name_are_explained(folder):
    other = PROMPT | {"model_type": "llama 8B Q4_0", "model_size": 1}
    folder.write("old", json.dumps([PROMPT, GENERATION]))
    folder.write("new", json.dumps([other, GENERATION]))
    assert "llama 8B Q4_0 in head" in " ".join(folder.gate("compare", "old", "new").stdout.split())


def test_llamas_mean_time_does_not_overrule_its_rate(folder):
    for name, time, rate in (("old", 100, 50), ("outlier", 140, 51), ("slow", 130, 38)):
        folder.write(name, json.dumps([{"n_gen": 8, "avg_ns": time, "avg_ts": rate}]))
    assert verdicts(folder.json("compare", "old", "outlier")) == {"tg8": "unchanged"}
    assert verdicts(folder.json("compare", "old", "slow", code=1)) == {"tg8": "regressed"}


def test_a_row_with_nothing_but_its_memory_is_an_error(repo):
    set_up(repo, "benchgate", OUTPUTS["benchgate"](100))
    script(repo, OUTPUTS["benchgate"](None))
    assert list(verdicts(repo.json("check", code=2)).values()) == ["error"]


def test_a_stale_output_file_is_an_error(repo):
    repo.write(".gitignore", "out\n")
    repo.write("bench", "cp results out\n")
    set_up(repo, "go", OUTPUTS["go"](100), run="sh bench", more="output: out")
    script(repo, OUTPUTS["go"](101))
    assert verdicts(repo.json("check")) == {"x/BenchmarkA-2": "unchanged"}
    repo.write("bench", "true\n")
    assert "stale" in json.dumps(repo.json("check", code=2))


@pytest.mark.may_be_undecided
def test_stale_results_in_criterions_folder_are_missing(repo):
    repo.write(".gitignore", "target\n")
    bench = "for n in {}; do mkdir -p target/$n/new; cp results target/$n/new/sample.json; done\n"
    repo.write("bench", bench.format("a b"))
    set_up(repo, "criterion", {"iters": [1], "times": [9]}, run="sh bench", more="output: target")
    repo.gate("run")
    repo.write("bench", bench.format("a"))
    assert verdicts(repo.json("check")) == {"x/a": "unchanged", "x/b": "missing"}


def pytest_result(timer, seconds):
    return {"benchmarks": [{"name": "a", "options": {"timer": timer}, "stats": {"mean": seconds}}]}


def test_concurrent_harnesses_are_judged_by_cpu_time(repo):
    def times(wall, cpu):
        return {"benchmarks": [{"name": "a", "real_time": wall, "cpu_time": cpu}]}

    set_up(repo, "gbench", times(200, 100), more="pairing: concurrent")
    script(repo, times(400, 101))
    assert verdicts(repo.json("check")) == {"x/a": "unchanged"}
    script(repo, times(200, 130))
    time = by_name(repo.json("check", code=1))["x/a"]["metrics"]["time"]
    assert (time["base"], time["head"], time["verdict"]) == (100, 130, "regressed")


@pytest.mark.parametrize("pairing", ["sequential", "concurrent"])
@pytest.mark.may_be_undecided
def test_an_inconclusive_harness_is_told_of_concurrent_pairing(repo, pairing):
    set_up(repo, "pytest-benchmark", pytest_result("process_time", 1),
           more=f"drive: false, pairing: {pairing}")
    script(repo, pytest_result("process_time", 1.3))
    table = repo.gate("check", "--runs", "1").stdout
    assert "inconclusive" in table
    assert ("`pairing: concurrent`" in table) == (pairing == "sequential")


@pytest.mark.may_be_undecided
def test_the_change_that_adopts_concurrent_pairing_is_not_told_of_it(repo):
    set_up(repo, "pytest-benchmark", pytest_result("process_time", 1), more="drive: false")
    script(repo, pytest_result("process_time", 1.3))
    repo.write("suites/s.yaml", repo.read("suites/s.yaml") + "pairing: concurrent\n")
    table = repo.gate("check", "--runs", "1").stdout
    assert "inconclusive" in table and "fewer runs" not in table


def test_concurrent_pytest_needs_its_cpu_timer_and_a_fresh_file(repo):
    repo.write(".gitignore", "out\n")
    repo.write("bench", "cp results out\n")
    set_up(repo, "pytest-benchmark", pytest_result("process_time", 1), run="sh bench",
           more="output: out, pairing: concurrent")
    script(repo, pytest_result("process_time", 1.3))
    assert verdicts(repo.json("check", code=1)) == {"x/a": "regressed"}
    script(repo, pytest_result("perf_counter", 1))
    assert "--benchmark-timer=time.process_time" in repo.gate("check", code=2).stdout

    script(repo, pytest_result("process_time", 1))
    repo.write("bench", "[ -e once ] || cp results out; touch once\n")  # in the warm-up alone
    assert "stale" in json.dumps(repo.json("check", code=2))


def test_cut_off_output_is_an_error(repo):
    text = fixture("llama.json")
    set_up(repo, "llama-bench", text)
    repo.write("whole", text)
    script(repo, text[:text.rindex("]")])
    for command in (["check"], ["compare", "whole", "results"]):
        report = repo.json(*command, code=2)
        assert report["status"] == "error" and "cut off" in json.dumps(report)


def test_a_missing_last_line_is_not_passed_in_silence(repo):
    text = fixture("llama.md")
    set_up(repo, "llama-bench", text)
    script(repo, text[:text.index("build:")])
    assert "may be cut off" in repo.gate("check").stdout


def test_a_check_repeats_the_importers_warning(repo):
    set_up(repo, "llama-bench", [PROMPT])
    script(repo, [PROMPT, PROMPT | {"build_commit": "fff"}])
    assert "another build" in json.dumps(repo.json("check"))


def test_a_failed_row_is_an_error_and_the_others_are_judged(repo):
    rows = [{"name": name, "real_time": 5} for name in "ab"]
    set_up(repo, "gbench", {"benchmarks": rows})
    rows[1] |= {"real_time": 0, "error_occurred": True, "error_message": "no input"}
    script(repo, {"benchmarks": rows})
    report = repo.json("check", code=2)
    assert verdicts(report) == {"x/a": "unchanged", "x/b": "error"}
    assert "no input" in by_name(report)["x/b"]["message"]

"""Catch2, asv and vitest are run in slices, here as imitations."""
import json
import sys

import pytest

from scratch import by_name, verdicts
from test_slices_rust_jmh_llama import AS_WRITTEN, IMITATIONS, Suite, regressed

CATCH2 = "./tests '[!benchmark]' -r xml --benchmark-samples 50"


@pytest.fixture
def suite(repo):
    return Suite(repo)


def ratios(report):
    return {name: next(iter(each["metrics"].values())).get("ratio")
            for name, each in by_name(report).items() if each["metrics"]}


@pytest.mark.slow
def test_catch2_runs_the_undecided_tests_in_one_process_and_confirms_them_together(suite):
    tests = {"a, [b]*": [["x", 1000], ["y", 1000]], "plain": [], "-c": [["x", 1000], ["x", 1000]]}
    suite.program("tests", "catch2", tests)
    suite.branch(CATCH2, "catch2")
    suite.script("tests", tests | {"a, [b]*": [["x", 2000], ["y", 2000]]})
    report = suite.sliced(code=1)
    assert list(by_name(report)) == ["b/a, [b]*/x", "b/a, [b]*/y", "b/-c/x", "b/-c/x #2"]
    assert regressed(report) == {"b/a, [b]*/x", "b/a, [b]*/y"}
    assert suite.calls("tests", r" a\, \[b\]\*,\-c --benchmark-samples 2000 ")
    assert not suite.calls("tests", "plain")
    assert 50 not in suite.values("tests", "--benchmark-samples")
    assert 0 < len(suite.calls("tests", r"\* --benchmark-samples")) <= 2 * 10


def test_catch2_takes_few_samples_of_a_test_that_is_slow(suite):
    suite.program("tests", "catch2", {"t": [["quick", 1000], ["slow", 1e7]]})
    suite.branch(CATCH2, "catch2")
    suite.sliced()
    assert suite.values("tests", "--benchmark-samples") == [1, 10]


@pytest.mark.slow
def test_a_catch2_loop_of_another_length_is_not_guessed_at(suite):
    suite.program("tests", "catch2", {"t": [["x", 100], ["x", 900], ["y", 100]]})
    suite.branch(CATCH2, "catch2")
    suite.script("tests", {"t": [["x", 900], ["y", 100]]})
    first = suite.check()["results"][0]
    assert first["verdict"] == "new" and "a name of its own" in first["notes"][0]


def test_a_script_around_catch2_is_run_as_written(suite):
    suite.program("tests", "catch2", {"t": [["x", 100]]})
    suite.repo.write("bench.sh", CATCH2)
    suite.branch("sh bench.sh", "catch2")
    assert "name the program itself" in suite.obstacle()


ASV_BENCHMARKS = """
import os, time
from work import SECONDS

def time_spin(count, kind):
    until = time.thread_time() + SECONDS
    while time.thread_time() < until:
        pass
time_spin.params = [[0.5, 2], ["a"]]
time_spin.setup = lambda count, kind: "skip" if count == 2 else None

fresh = []
def time_uses_up():
    fresh.pop()
time_uses_up.number, time_uses_up.setup = 1, lambda: fresh.append(1)

def track_cached(cache):
    return cache + len(open("file").read())
def setup_cache():
    print(1, file=open(os.environ["HOME"] + "/caches", "a"))
    print("abc", end="", file=open("file", "w"))
    return 4
track_cached.setup_cache = setup_cache

def time_fails():
    assert SECONDS < 0.005
"""


def asv_project(suite, options):
    site = suite.repo.home / "site"
    for module in ("asv/__init__", "asv/__main__", "asv/commands", "asv/config", "asv_runner/_aux",
                   "asv_runner/discovery", "asv_runner/benchmarks/mark"):
        suite.repo.write(site / f"{module}.py", (IMITATIONS / "asv_packages.py").read_text())
    suite.repo.env["PYTHONPATH"] = str(site)
    suite.repo.write("benchmarks/text.py", ASV_BENCHMARKS)
    suite.repo.write("src/work.py", "SECONDS = 0.001")
    suite.branch(f"{sys.executable} -m asv run {options}", "asv", advisory=True,
                 env={"ASV_PYTHONPATH": "${BENCHGATE_ROOT}/src"})
    suite.repo.write("src/work.py", "SECONDS = 0.01")


@pytest.mark.slow
@pytest.mark.once
def test_one_asv_process_serves_all_rows_on_its_own_arms_code(suite):
    asv_project(suite, "--python=same")
    report = suite.check()
    found = ratios(report)
    assert list(found) == ["b/text.time_spin(0.5, a)", "b/text.time_uses_up", "b/text.track_cached"]
    assert found["b/text.time_spin(0.5, a)"] > 3 and AS_WRITTEN not in json.dumps(report)
    assert by_name(report)["b/text.track_cached"]["metrics"]["value"]["head"] == 7
    assert verdicts(report)["b/text.time_fails"] == "error"
    assert len((suite.repo.home / "caches").read_text().split()) == 2


@pytest.mark.slow
@pytest.mark.once
def test_asvs_own_filter_is_kept(suite):
    asv_project(suite, "--python=same --bench \"0.5, 'a'\"")
    assert list(by_name(suite.check())) == ["b/text.time_spin(0.5, a)"]


@pytest.mark.slow
def test_asv_that_builds_its_own_environments_is_run_as_written(suite):
    asv_project(suite, "")
    assert "a commit of its own choosing" in suite.obstacle()
    assert list(by_name(suite.check())) == ["b/text.time_as_written"]


VITEST_BENCHMARKS = """
const MILLISECONDS = 1;
const bench = (name, fn, more) => ({ name, fn, mode: "run", meta: { benchmark: true }, ...more });
function spin() {
  for (const end = performance.now() + MILLISECONDS; performance.now() < end; );
}
let ready;
export const tasks = [
  bench("spin", spin),
  bench("skipped", spin, { mode: "skip" }),
  { name: "group", type: "suite", mode: "run", tasks: [
    bench("twice", () => Promise.resolve().then(spin)),
    bench("twice", () => ready.length, { options: { setup: () => { ready = []; } } }),
    bench("throws", () => { if (MILLISECONDS > 1) throw new Error("no"); })] }];
"""


@pytest.mark.slow
@pytest.mark.once
def test_one_vitest_process_serves_all_rows(suite):
    package = suite.repo.home / "vitest"
    for file in "vitest.mjs", "dist/worker.js", "dist/runners.js", "dist/suite.js":
        suite.repo.write(package / file, (IMITATIONS / "vitest.mjs").read_text())
    suite.repo.write(package / "package.json", '{"version": "4.0.0", "type": "module"}')
    suite.repo.write("a.bench.mjs", VITEST_BENCHMARKS)
    suite.repo.write("bench.sh", f"node {package}/vitest.mjs bench")
    suite.branch("sh bench.sh", "vitest", output="out.json", advisory=True)
    suite.repo.write("a.bench.mjs", VITEST_BENCHMARKS.replace("= 1;", "= 30;"))
    report = suite.check()
    found = {name.removeprefix("b/a.bench.mjs > "): ratio for name, ratio in ratios(report).items()}
    assert list(found) == ["spin", "group > twice", "group > twice #2"]
    assert found["spin"] > 3 and found["group > twice"] > 3
    assert verdicts(report)["b/a.bench.mjs > group > throws"] == "error"
    assert AS_WRITTEN not in json.dumps(report)

"""The plugins that pick rows and set their time: in the real pytest, and an imitation of vitest."""
import json

import pytest

from imitated import AS_WRITTEN, IMITATIONS, Suite, notes, regressed, times
from scratch import by_name, verdicts

pytestmark = [pytest.mark.slow, pytest.mark.once]

PYTEST = "/usr/bin/python3 -m pytest -p no:cacheprovider --benchmark-only --benchmark-json out.json"
TESTS = """
import time, pytest
from imitation import start
start("rows")

def spin(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass

def test_plain():
    assert False

def test_works(benchmark):
    benchmark(spin, WORK)

def test_waits(benchmark):
    benchmark(lambda: (spin(0.002), WAIT and time.sleep(WAIT)))

@pytest.mark.parametrize("name", ["a b"])
def test_pedantic(benchmark, name):
    assert benchmark.pedantic(lambda: 7, rounds=3) == 7

def test_skips(benchmark):
    pytest.skip()
"""
# Each call moves a clock of the test's own by the row's scripted seconds.
SCRIPTED = """
import json, sys, pytest
from imitation import start

ROWS = json.load(open("rows.json"))
now = 0

def clock():
    global now
    now += 1e-9
    return now

@pytest.mark.benchmark(timer=clock)
@pytest.mark.parametrize("name", ROWS)
def test(benchmark, name):
    def work():
        global now
        now += ROWS[name]
    benchmark._precisions[benchmark._timer] = 1e-9  # Finding that out would take a second.
    benchmark(work)
    sys.argv[1:] = [name, str(benchmark.stats.stats.rounds)]
    start("rows")
"""


def pytest_suite(repo, source, run=PYTEST, rows=None, **keys):
    suite = Suite(repo)
    repo.write(".gitignore", "out.json\n.benchmarks\n")
    repo.write("test_x.py", source)
    suite.script("rows", rows)
    suite.branch(run, "pytest-benchmark", output="out.json", **keys)
    return suite


@pytest.mark.parametrize("run", [PYTEST, "sh bench.sh"])
@pytest.mark.measures_all
def test_one_pytest_process_serves_all_rows(repo, run):
    repo.write("bench.sh", PYTEST)
    suite = pytest_suite(repo, TESTS.replace("WORK", "0.002").replace("WAIT", "0"), run)
    repo.write("test_x.py", TESTS.replace("WORK", "0.008").replace("WAIT", "0.02"))
    report = repo.json("check", "--runs", "2", "--no-explain", code=None)
    ratios = times(report, "ratio")
    assert list(ratios) == [f"b/test_x.py::test_{name}"
                            for name in ("works", "waits", "pedantic[a b]")]
    assert ratios["b/test_x.py::test_works"] > 2 and ratios["b/test_x.py::test_waits"] > 2
    assert AS_WRITTEN not in notes(report) and "one after the other" not in notes(report)
    # Each arm lists and takes two rounds, and may do as much again to confirm.
    assert len(suite.calls("rows")) <= 2 * 6


@pytest.mark.parametrize("own, rounds", [("", "10"), ("--benchmark-max-time=0.3", "30"),
                                         ("--benchmark-min-rounds=200", "200")])
@pytest.mark.measures_all
def test_pytest_keeps_a_stated_length(repo, own, rounds):
    suite = pytest_suite(repo, SCRIPTED, f"{PYTEST} {own}", {"a": 0.01001})
    repo.json("check", "--runs", "1", code=None)
    assert suite.values("rows", "a") == ["1", "1", rounds, rounds]


def test_pytest_runs_only_the_row_that_is_confirmed(repo):
    suite = pytest_suite(repo, SCRIPTED, rows={"a": 0.01, "a::b": 0.01}, max_runs=5)
    suite.script("rows", {"a": 0.01, "a::b": 0.02})
    report = repo.json("check", "--no-explain", code=1)
    assert regressed(report) == {"b/test_x.py::test[a::b]"}
    runs = times(report, "runs")
    assert len(suite.calls("rows", " a ")) == 2 * (1 + runs["b/test_x.py::test[a]"])
    assert all("a::b" in call for call in suite.calls("rows")[-4:])


@pytest.mark.measures_all
def test_pytest_rows_whose_names_hold_addresses_are_found_again(repo):
    pytest_suite(repo, """
        import pytest
        @pytest.mark.parametrize("thing", [object(), object()], ids=repr)
        def test_a(benchmark, thing):
            benchmark.pedantic(lambda: 7)
        def test_b(benchmark):
            benchmark.pedantic(lambda: 7)
    """)
    report = repo.json("check", "--runs", "1", "--filter", "*test_a*", code=None)
    name = "b/test_x.py::test_a[<object object>]"
    assert list(by_name(report)) == [name, f"{name} #2"] and AS_WRITTEN not in notes(report)
    assert all("ratio" in each["metrics"]["time"] for each in report["results"])


def test_a_file_that_pytest_cannot_collect_is_an_error(repo):
    pytest_suite(repo, "def test_x(benchmark): benchmark.pedantic(int)")
    repo.write("test_y.py", "import absent")
    assert verdicts(repo.json("check", "--runs", "1", code=2)) == {"b": "error"}


@pytest.mark.measures_all
def test_a_command_that_starts_pytest_twice_gives_the_rows_of_its_output(repo):
    repo.write("test_y.py", "def test_y(benchmark): benchmark.pedantic(int)")
    pytest_suite(repo, SCRIPTED, f"{PYTEST} test_y.py && {PYTEST} test_x.py",
                 {"a": 0.01, "b": 0.01})
    report = repo.json("check", "--runs", "1", "--filter", "*b]", code=None)
    assert times(report, "ratio") == {"b/test_x.py::test[b]": pytest.approx(1)}


@pytest.mark.measures_all
def test_vitest_keeps_a_stated_length_and_gives_the_others_the_usual_one(repo):
    suite, modules = Suite(repo), repo.home / "node_modules"
    for file in "vitest/vitest.mjs", "vitest/dist/worker.js", "tinybench/index.js":
        repo.write(modules / file, (IMITATIONS / "vitest.mjs").read_text())
        repo.write(modules / file.split("/")[0] / "package.json",
                   '{"type": "module", "main": "index.js"}')
    suite.script("rows", [["usual", {}], ["stated", {"time": 30}], ["twice", {}], ["twice", {}]])
    repo.write("bench.sh", f"node {modules}/vitest/vitest.mjs bench")
    suite.branch("sh bench.sh", "vitest", output="out.json")
    lengths = {"usual": 1e8, "stated": 3e7, "twice": 1e8, "twice #2": 1e8}
    for glob, names in ("b", lengths), ("*#2", ["twice #2"]):
        report = repo.json("check", "--runs", "1", "--filter", glob, code=None)
        assert times(report, "head") == {f"b/a.bench.js > {name}": lengths[name] for name in names}
        assert AS_WRITTEN not in json.dumps(report)


@pytest.mark.measures_all
@pytest.mark.may_be_undecided
def test_a_pytest_row_that_raises_on_both_sides_leaves_the_others_compared(repo):
    repo.write("test_x.py", "def test_good(benchmark):\n    benchmark(int)\n"
                            "def test_bad(benchmark):\n    benchmark(int, 'x')\n")
    repo.write("suites/core.yaml", "advisory: true\nbenchmarks: [{name: b, output: out.json, "
                                   f"format: pytest-benchmark, run: {PYTEST}}}]")
    repo.commit()
    results = by_name(repo.json("check", "--runs", "2", "--no-explain"))
    assert results["b/test_x.py::test_bad"]["verdict"] == "inherited"
    assert "ratio" in results["b/test_x.py::test_good"]["metrics"]["time"]

"""Tests that are written for pytest-codspeed, in the real pytest and on a scripted clock."""
import json
import textwrap

import pytest

from imitated import AS_WRITTEN, Suite, notes, regressed, times
from scratch import by_name, verdicts

pytestmark = [pytest.mark.slow, pytest.mark.once]

PYTEST = "/usr/bin/python3 -m pytest -p no:cacheprovider --codspeed"
# work(NAME) moves the clock by that row's scripted milliseconds, the last of which repeat.
CLOCK = """
import atexit, collections, json, sys, pytest, benchgate_codspeed
from imitation import start

ROWS, CALLS, now = json.load(open("rows.json")), collections.Counter(), 0
benchgate_codspeed.perf_counter_ns = lambda: now

def work(name):
    global now
    now += round(ROWS[name][min(CALLS[name], len(ROWS[name]) - 1)] * 1e6)
    CALLS[name] += 1
    return name

@atexit.register
def log():
    sys.argv[1:] = [str(word) for pair in CALLS.items() for word in pair]
    start("rows")
"""
EACH_KIND = """
def test_plain():
    assert False

@pytest.mark.benchmark
def test_marked():
    work("marked")

class TestClass:
    pytestmark = pytest.mark.codspeed_benchmark(group="g")

    @pytest.mark.parametrize("name", ["method"])
    def test_method(self, name):
        work(name)

@pytest.mark.benchmark
def test_fixture(benchmark):
    work("set-up")
    benchmark.extra_info["a"] = 1
    assert benchmark(lambda target, self: work(target), target="fixture", self=1) == "fixture"

def test_pedantic(codspeed_benchmark):
    assert codspeed_benchmark.pedantic(work, setup=lambda: (work("set-up") and ["pedantic"], {}),
                                       teardown=lambda _: work("set-up"), rounds=2) == "pedantic"

def test_skips(benchmark):
    pytest.skip()
"""
ROWS = {"marked": [10], "method": [20], "fixture": [30], "pedantic": [40], "set-up": [1000]}
FIGURES = {"b/test_x.py::test_marked": 1e7, "b/test_x.py::TestClass::test_method[method]": 2e7,
           "b/test_x.py::test_fixture": 3e7, "b/test_x.py::test_pedantic": 4e7}
ONE = "@pytest.mark.benchmark({})\ndef test_a():\n    work('a')\n"


def scripted(repo, source, rows, run=PYTEST, **keys):
    suite = Suite(repo)
    repo.write("test_x.py", CLOCK + textwrap.dedent(source))
    suite.script("rows", rows)
    suite.branch(run, "pytest-codspeed", **keys)
    return suite


def run_once(repo):
    return {name: each["metrics"]["time"]["value"]
            for name, each in by_name(repo.json("run", "--runs", "1")).items()}


@pytest.mark.parametrize("run", [
    PYTEST, f"{PYTEST} -p no:benchmark -p no:xdist", f"{PYTEST} --benchmark-disable -n 2",
    f'PYTHONPATH=".:$PYTHONPATH" {PYTEST} --strict-markers -W error::pytest.PytestWarning',
    "sh bench.sh"])
def test_marks_and_fixtures_are_timed_without_their_set_up(repo, run):
    repo.write("bench.sh", PYTEST)
    scripted(repo, EACH_KIND, ROWS, run)
    assert run_once(repo) == pytest.approx(FIGURES)


def test_an_installed_plugin_keeps_only_its_options(repo):
    repo.write("pytest_codspeed/__init__.py", "")
    repo.write("pytest_codspeed/plugin.py", """
        import pytest
        def pytest_addoption(parser):
            parser.addoption("--codspeed", action="store_true")
            parser.addoption("--codspeed-novelty", action="store_true")
        def pytest_sessionfinish():
            assert False
        @pytest.fixture
        def benchmark():
            assert False
        """)
    repo.write("conftest.py", """
        def pytest_configure(config):
            assert config.getoption("--codspeed") and config.pluginmanager.hasplugin("codspeed")
        """)
    scripted(repo, EACH_KIND, ROWS, PYTEST + "-novelty -p pytest_codspeed.plugin")
    assert run_once(repo) == pytest.approx(FIGURES)


@pytest.mark.parametrize("drive", [True, False])
def test_only_the_slower_row_fails(repo, drive):
    suite = scripted(repo, EACH_KIND, ROWS, drive=drive, max_runs=5)
    suite.script("rows", ROWS | {"marked": [12.5], "set-up": [5000]})
    report = repo.json("check", "--no-explain", code=1)
    assert regressed(report) == {"b/test_x.py::test_marked"} and AS_WRITTEN not in notes(report)
    assert times(report, "ratio")["b/test_x.py::test_marked"] == pytest.approx(1.25)
    assert ("fixture" not in suite.calls("rows")[-1]) == drive


@pytest.mark.parametrize("own, mark, script, figure, calls", [
    ("", "", [500, 30], 30, 1 + 4),
    ("", "max_rounds=5", [0.006], 0.006, 1 + 1 + 2 + 4 * 5),
    ("", "max_rounds=5", [0.006, 9, 0.006], 0.006, 1 + 1 + 1 + 2 + 4 * 4),
    ("", "", [40000, 1], 40000, 1),
    ("--codspeed-max-time 1", "", [30], 30, 1 + 34),
    ("--codspeed-max-time 1", "max_time=0.2", [30], 30, 1 + 7),
    ("--codspeed-max-rounds 2", "", [30], 30, 1 + 2),
    ("--codspeed-warmup-time 1", "max_rounds=1", [600, 600, 600, 30], 30, 1 + 2 + 1),
    ("", "min_time=0.1", [30], 30, 1 + 1 + 2 + 4),
])
def test_a_row_warms_up_and_keeps_a_stated_length(repo, own, mark, script, figure, calls):
    suite = scripted(repo, ONE.format(mark), {"a": script}, f"{PYTEST} {own}", warmup=0)
    assert run_once(repo) == {"b/test_x.py::test_a": pytest.approx(figure * 1e6)}
    assert suite.values("rows", "a") == [str(calls)]


def test_garbage_is_collected_between_rounds_and_never_within_one(repo):
    scripted(repo, """
        import gc, weakref
        class Cycle:
            def __init__(self):
                self.me = self
        alive = weakref.WeakSet()

        @pytest.mark.benchmark
        def test_a():
            assert not gc.isenabled() and not alive
            alive.add(Cycle())
            work("a")

        def test_b(benchmark):
            assert gc.isenabled()
        """, {"a": [10]})
    assert run_once(repo) == {"b/test_x.py::test_a": pytest.approx(1e7)}


@pytest.mark.measures_all
def test_a_test_that_fails_in_head_is_an_error(repo):
    scripted(repo, EACH_KIND, ROWS)
    repo.write("test_x.py", CLOCK + EACH_KIND.replace('== "fixture"', "== 0"))
    report = repo.json("check", "--runs", "2", "--no-explain", code=2)
    assert [name for name, verdict in verdicts(report).items() if verdict == "error"] == [
        "b/test_x.py::test_fixture"], json.dumps(report)
    assert "ratio" in by_name(report)["b/test_x.py::test_marked"]["metrics"]["time"]


def test_a_script_that_keeps_the_plugin_out_is_told_so(repo):
    repo.write("test_y.py", "def test_y(): pass")
    scripted(repo, "", {}, "env -i /usr/bin/python3 -B -m pytest -p no:cacheprovider test_y.py")
    assert "plugin did not reach the harness" in repo.gate("run", "--runs", "1", code=2).stdout


def test_benchmarks_that_are_all_skipped_say_why(repo):
    scripted(repo, EACH_KIND, ROWS)
    repo.write("test_x.py", "import pytest\npytest.importorskip('absent', reason='Needs absent')\n")
    report = repo.json("check", code=2)
    assert "Needs absent" in report["results"][0]["output"] and AS_WRITTEN not in notes(report)


def test_a_change_to_a_document_is_skipped(repo):
    scripted(repo, ONE.format(""), {"a": [10]})
    repo.write("README.md", "Words")
    repo.write("test_x.py", "import pytest\n@pytest.mark.benchmark\ndef test_a(): pass\n")
    repo.commit()
    repo.write("README.md", "Other words")
    assert verdicts(repo.json("check", "--against", "HEAD")) == {"b/test_x.py::test_a": "skipped"}

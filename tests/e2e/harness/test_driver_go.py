"""Go's benchmarks, here as imitations of `go test` and of the binaries that it builds."""
import pytest

from imitated import Suite, regressed
from scratch import by_name, verdicts

SORTS = {"BenchmarkSort/n-1": 1e6, "BenchmarkSort/n": 1e6}


def module(repo, run="./go test -bench . ./...", folder="."):
    suite = Suite(repo)
    suite.program("go", "go", ["a", "b"])
    suite.program(f"{folder}/a/test", "go_binary", SORTS | {"BenchmarkBoth": 1e6})
    suite.program(f"{folder}/b/test", "go_binary", {"BenchmarkBoth": 1e6})
    suite.branch(run, "go")
    return suite


@pytest.mark.slow
@pytest.mark.measures_all
def test_go_test_is_not_asked_in_each_round_and_keeps_its_names(repo):
    suite = module(repo)
    written = list(by_name(repo.json("run", "--runs", "1")))
    suite.check()
    assert len([call for call in suite.calls("go") if call.startswith(" test")]) == 2
    suite.script("b/test", {"BenchmarkBoth": 2e6})
    report = suite.check(code=1)
    assert list(verdicts(report)) == written
    assert [name for name, verdict in verdicts(report).items() if verdict != "unchanged"] == [
        "b/example.test/b.BenchmarkBoth-8"]
    assert len([call for call in suite.calls("go") if call.startswith(" test")]) <= 4


@pytest.mark.slow
@pytest.mark.parametrize("own, length", [("", "100ms"), ("-benchtime 3s -count 6", "3s"),
                                         ("-benchtime=50x", "50x")])
def test_a_stated_time_is_kept_and_rounds_take_the_place_of_count(repo, own, length):
    suite = module(repo, f"./go test -bench . {own} ./...")
    suite.check()
    assert suite.values("test", "-test.benchtime") == ["1x"] * 4 + [length] * 20
    assert set(suite.values("test", "-test.count")) == {"1"}


@pytest.mark.slow
@pytest.mark.parametrize("start", ["test -C sub", "test -C=sub", "-C sub test"])
def test_a_module_in_another_folder_is_driven(repo, start):
    suite = module(repo, f"./go {start} -bench . ./...", "sub")
    suite.script("sub/b/test", {"BenchmarkBoth": 2e6})
    assert regressed(suite.driven(code=1)) == {"b/example.test/b.BenchmarkBoth-8"}


@pytest.mark.slow
def test_an_exec_of_the_users_is_not_bypassed(repo):
    assert "an -exec of its own" in module(repo, "./go test -exec nice -bench . ./...").obstacle()


@pytest.mark.slow
def test_the_printed_command_runs_one_row_on_any_machine(repo):
    suite = module(repo)
    suite.script("a/test", SORTS | {"BenchmarkSort/n-1": 2e6, "BenchmarkBoth": 1e6})
    command = by_name(suite.check(code=1))["b/BenchmarkSort/n-1-8"]["reproduce"]
    suite.forget_calls()
    again = repo.json(*command.split()[1:], code=1, env={"CORES": "2"})
    assert verdicts(again) == {"b/BenchmarkSort/n-1-2": "regressed"}
    patterns = zip(suite.values("test", "-test.bench"), suite.values("test", "-test.list"))
    assert all("Sort" in pattern or pattern == "^$" for pattern, listed in patterns if not listed)


@pytest.mark.slow
def test_a_benchmark_that_moves_to_another_package_is_compared(repo):
    suite = module(repo)
    suite.script("a/test", {"BenchmarkBoth": 1e6})
    suite.script("b/test", {"BenchmarkBoth": 1e6, "BenchmarkSort/n": 2e6})
    found = verdicts(suite.check(code=1))
    assert found["b/BenchmarkSort/n-8"] == "regressed"
    assert found["b/BenchmarkSort/n-1-8"] == "missing"


@pytest.mark.slow
def test_on_one_cpu_a_number_that_ends_a_name_is_its_own(repo):
    suite = Suite(repo)
    suite.program("test", "go_binary", {"BenchmarkFill/size-32": 1e6})
    suite.branch("./test -test.bench=.", "go")
    suite.script("test", {"BenchmarkFill/size-64": 2e6})
    assert verdicts(suite.check(code=(0, 2), env={"CORES": "1"})) == {
        "b/BenchmarkFill/size-64": "new", "b/BenchmarkFill/size-32": "missing"}


def test_a_package_that_cannot_be_read_is_an_error(repo):
    suite = module(repo)
    suite.script("b/test", {"BenchmarkBoth": "5 ns/op x"})
    assert verdicts(suite.check(code=2)) == {"b": "error"}


def test_a_filter_that_matches_no_row_says_so(repo):
    module(repo)
    assert "no benchmark matches" in repo.gate("check", "--filter=b/BenchmarkNone", code=2).stderr


def test_a_driver_leaves_no_files_behind(repo, tmp_path):
    (tmp_path / "tmp").mkdir()
    module(repo).check(env={"TMPDIR": str(tmp_path / "tmp")})
    assert not list((tmp_path / "tmp").iterdir())

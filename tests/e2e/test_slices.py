"""Harnesses are run row by row. Small scripts stand in for them, and print scripted times."""
import json
import re

import pytest

from scratch import by_name, verdicts

# Each reads rows.json: a name's time, or [time in short slices, time in long ones].
# The last may be a list, which the row's runs go through in turn.
COMMON = """#!/usr/bin/python3 -S
import json, os, re, sys
with open(os.environ["HOME"] + "/calls", "a") as log:
    print(json.dumps([os.getcwd(), *sys.argv[1:]]), file=log)
flags = dict((word.split("=", 1) + [""])[:2] for word in sys.argv[1:])
rows = json.load(open("rows.json"))

def time_of(name, size):
    time = rows[name]
    if isinstance(time, list):
        length = int(size[:-1]) * time[0] / 1e9 if size.endswith("x") else float(size.strip("s"))
        time = time[length > 0.02]
    if isinstance(time, list):
        log = open(os.environ["HOME"] + "/calls")
        time = time[sum(f'"{os.getcwd()}"' in call and name in call for call in log) % len(time)]
    return time
"""
GBENCH = COMMON + """
size = flags.get("--benchmark_min_time", "0.5")
if size.endswith("x") and os.path.exists("old"):
    sys.exit("The value of flag --benchmark_min_time is expected to be a double")
names = [name for name in rows if re.search(flags.get("--benchmark_filter", ""), name)]
if "--benchmark_list_tests" in flags:
    print(*names, sep="\\n")
    sys.exit()
if any(rows[name] == "needs the others" for name in names) and len(names) < len(rows):
    sys.exit(1)
times = {name: 50 if rows[name] == "needs the others" else time_of(name, size) for name in names}
text = json.dumps({"context": {"num_cpus": 1}, "benchmarks": [
    {"name": name, "run_type": "iteration", "real_time": time or 0, "cpu_time": time or 0,
     "skipped": time is None} for name, time in times.items()]})
print(text, file=open(flags["--benchmark_out"], "w") if "--benchmark_out" in flags else None)
"""
GO_BINARY = COMMON + """
if "-test.list" in flags:
    print(*{name.split("/")[0] for name in rows if re.search(flags["-test.list"], name)}, sep="\\n")
    sys.exit()
print(f"goos: linux\\ngoarch: amd64\\npkg: example.test/{os.path.basename(os.getcwd())}")
for name in rows:
    if any(all(re.search(*pair) for pair in zip(pattern.split("/"), name.split("/")))
           for pattern in flags["-test.bench"].split("|")):
        time = time_of(name, flags.get("-test.benchtime", "1s"))
        if [word for word in sys.argv if "-test.v=" in word][-1:] == ["-test.v=true"]:
            print(name)
        suffix = f"-{os.environ.get('CORES', 8)}".replace("-1", "")
        print(f"{name}{suffix}   \\t 100\\t {time} ns/op")
print("PASS")
"""
GO_TOOL = """#!/bin/sh
# As `go test -exec` does: each package's binary is run in its folder, and then removed.
echo '["go test"]' >>"$HOME/calls"
[ "$2" = -exec ] && run=$3
for package in a b; do
    cp binary "$HOME/$package.test"
    (cd $package && eval "$run" "$HOME/$package.test" -test.bench=.) || exit
    rm "$HOME/$package.test"
done
"""
RUN_GBENCH = "./harness --benchmark_format=json"


def start(repo, program, run, rows, format="gbench", keys=""):
    repo.write("harness", program, executable=True)
    repo.write("suites/core.yaml", f"{keys}\nbenchmarks:\n  - name: h\n    format: {format}\n"
                                   f"    run: {json.dumps(run)}\n")
    set_rows(repo, rows)
    repo.commit()
    repo.git("checkout", "-q", "-b", "change")
    repo.write("README", "changed")


def set_rows(repo, rows, folder="."):
    repo.write(f"{folder}/rows.json", json.dumps(rows))


def calls(repo):
    return [json.loads(line)[1:] for line in (repo.home / "calls").read_text().splitlines()]


def words(repo):
    return " ".join(word for call in calls(repo) for word in call)


def notes(report):
    return " ".join(report["suites"][0].get("notes", []))


@pytest.mark.parametrize("old", [False, True])
def test_each_row_of_google_benchmark_gets_its_own_verdict(repo, old):
    if old:
        repo.write("old", "")
    rows = {"BM_A/1": 1e6, "BM_A/1/2": 1e6, "BM<int>(+)": 1e6, "BM_Gone": 1e6, "BM_Skips": None}
    start(repo, GBENCH, RUN_GBENCH, rows)
    del rows["BM_Gone"]
    set_rows(repo, rows | {"BM<int>(+)": 2e6, "BM_New": 1e6})
    report = repo.json("check", "--no-explain", "--runs", "5", code=1)
    assert verdicts(report) == {"h/BM_A/1": "unchanged", "h/BM_A/1/2": "unchanged",
                                "h/BM<int>(+)": "regressed", "h/BM_New": "new",
                                "h/BM_Gone": "missing"}
    assert "skips, such as h/BM_Skips" in notes(report)
    assert ("--benchmark_min_time=0.005" if old else "--benchmark_min_time=4x") in words(repo)
    assert not any("peak_rss" in result["metrics"] for result in report["results"])


@pytest.mark.slow
@pytest.mark.parametrize("times, verdict", [([2e6, 1e6], "unchanged"),
                                            ([1.07e6, 1.3e6], "regressed")])
def test_longer_slices_have_the_last_word(repo, times, verdict):
    start(repo, GBENCH, RUN_GBENCH, {"a": [1e6, 1e6]})
    set_rows(repo, {"a": times})
    report = repo.json("check", "--no-explain", "--runs", "5", code=None)
    assert verdicts(report) == {"h/a": verdict}


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("other, rounds", [(1e6, 80), (2e6, 57)])
def test_overtime_ends_once_another_row_has_failed(repo, other, rounds):
    start(repo, GBENCH, RUN_GBENCH, {"on_the_line": 1e6, "other": 1e6}, keys="max_runs: 80")
    scattered = [1.07e6 * 1.08 ** (sign * step) for step in range(10) for sign in (1, -1)]
    set_rows(repo, {"on_the_line": [2e6, scattered], "other": other})
    report = repo.json("check", "--no-explain", code=None)
    assert by_name(report)["h/on_the_line"]["metrics"]["time"]["runs"] == rounds


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("confirmed, rounds", [(1e6, 80), (2e6, 57)])
def test_overtime_waits_until_another_row_is_confirmed_or_cleared(repo, confirmed, rounds):
    start(repo, GBENCH.replace("[length > 0.02]", "[length > 0.02] if name == 'other' else time"),
          RUN_GBENCH, {"on_the_line": 1e6, "other": 1e6}, keys="max_runs: 80")
    scattered = [1.07e6 * 1.5 ** (sign * step / 9) for step in range(10) for sign in (1, -1)]
    set_rows(repo, {"on_the_line": scattered, "other": [2e6, confirmed]})
    found = by_name(repo.json("check", "--no-explain", code=1 if confirmed > 1e6 else 0))
    assert found["h/on_the_line"]["verdict"] == "inconclusive"
    assert found["h/on_the_line"]["metrics"]["time"]["runs"] == rounds


@pytest.mark.slow
def test_a_row_that_is_skipped_alone_leaves_the_others_in_slices(repo):
    start(repo, GBENCH, RUN_GBENCH, {"a": [1e6, 1e6]})
    set_rows(repo, {"a": [1e6, 1e6], "skips": None})
    report = repo.json("check", "--runs", "1")
    assert "then skips" in notes(report) and "as written" not in notes(report)


@pytest.mark.slow
def test_a_new_budget_on_rss_does_not_blame_its_change(repo):
    start(repo, GBENCH, RUN_GBENCH, {"a": 1e9, "b": 1e9})
    repo.write("suites/core.yaml", "budget: {peak_rss: 1KiB}\n" + repo.read("suites/core.yaml"))
    assert set(verdicts(repo.json("check", "--runs", "5")).values()) == {"inherited"}


@pytest.mark.slow
def test_only_undecided_rows_are_run_again(repo):
    noisy = GBENCH.replace("    return time", """
    if name == "noisy":
        os.rename(*(("odd", "even") if os.path.exists("odd") else ("even", "odd")))
        time *= 1.4 if os.path.exists("odd") and os.path.exists("README") else 0.7
    return time""")
    repo.write("odd", "")
    start(repo, noisy, RUN_GBENCH, {"quiet": 1e9, "noisy": 1e9}, keys="max_runs: 20")
    report = repo.json("check")
    assert {name: each["metrics"]["time"]["runs"] for name, each in by_name(report).items()} == {
        "h/quiet": 10, "h/noisy": 20}
    assert len(by_name(report)["h/noisy"]["notes"]) == 1


@pytest.mark.slow
@pytest.mark.parametrize("once", [2e7, 2e8])
def test_a_slice_grows_until_a_cold_start_no_longer_shows(repo, once):
    cold = GBENCH.replace("    return time", f"    return time + {once} / int(size[:-1])")
    start(repo, cold, RUN_GBENCH, {"a": 1e4})
    assert by_name(repo.json("check", "--runs", "1"))["h/a"]["metrics"]["time"]["head"] < 2e4


@pytest.mark.slow
def test_one_unlucky_slice_does_not_make_all_longer(repo):
    start(repo, GBENCH, RUN_GBENCH, {"a": [1e6, 1e6]})
    repo.write("harness", GBENCH.replace("    return time", """
    mine = [call for call in open(os.environ["HOME"] + "/calls") if f'"{os.getcwd()}"' in call]
    return time * (1.9 if size == "4x" and sum("=4x" in call for call in mine) == 1 else 1)"""),
               executable=True)
    repo.commit()
    repo.write("README", "changed again")
    repo.json("check", "--against", "HEAD", "--runs", "5")
    assert "--benchmark_min_time=4x" in calls(repo)[-1]


@pytest.mark.slow
@pytest.mark.parametrize("glob", ["h/a2", "*2", "h/*2"])
def test_the_users_filter_is_kept_and_ours_reaches_the_harness(repo, glob):
    start(repo, GBENCH, RUN_GBENCH + " --benchmark_filter=^a$NOTHING",
          {"a1": 1e9, "a2": 1e9, "b": 1e9})
    assert list(verdicts(repo.json("check", "--runs", "1"))) == ["h/a1", "h/a2"]
    (repo.home / "calls").unlink()
    assert list(verdicts(repo.json("check", "--runs", "1", "--filter", glob))) == ["h/a2"]
    assert "a1" not in words(repo)


@pytest.mark.slow
def test_a_count_that_the_user_fixed_is_kept(repo):
    start(repo, GBENCH, RUN_GBENCH + " --benchmark_min_time=7x", {"a": 1e3})
    repo.gate("check", "--runs", "2")
    sizes = [[word for word in call if "min_time" in word] for call in calls(repo)
             if not any("list_tests" in word for word in call)]
    assert {size[-1] for size in sizes} == {"--benchmark_min_time=7x"}


@pytest.mark.parametrize("run, rows, remedy", [
    (RUN_GBENCH + " | cat", {"a": 1}, "more than one command"),
    ("sh wrapper --benchmark_format=json", {"a": 1}, "does not pass on its arguments"),
    ("sh wrapper", {"a": 1}, "name the program itself"),
    (RUN_GBENCH, {"a": "needs the others"} | {f"b{n}": 1 for n in range(3000)}, "run alone"),
])
def test_what_cannot_be_driven_runs_as_written(repo, run, rows, remedy):
    repo.write("wrapper", RUN_GBENCH)
    start(repo, GBENCH, run, rows)
    report = repo.json("check", "--runs", "2", "--filter", "h/a")
    assert verdicts(report) == {"h/a": "unchanged"} and remedy in notes(report)
    assert calls(repo)[-1] == ["--benchmark_format=json"]


@pytest.mark.parametrize("keys, command", [
    ("drive: false", ["check"]), ("", ["record"]), ("", ["run"])])
def test_some_commands_never_drive(repo, keys, command):
    start(repo, GBENCH, RUN_GBENCH, {"a": 1, "b": 1}, keys=keys)
    assert "slices" not in repo.gate(*command, "--runs", "2").stdout
    assert {tuple(call) for call in calls(repo)} == {("--benchmark_format=json",)}


@pytest.mark.slow
def test_accept_records_whole_runs(repo):
    start(repo, GBENCH, RUN_GBENCH, {"a": [1e6, 1e6]})
    set_rows(repo, {"a": 2e6})
    repo.gate("accept", "--reason", "r", "--runs", "5")
    assert calls(repo)[-1] == ["--benchmark_format=json"]
    assert list(repo.path.glob("baselines/core/linux*.json"))


@pytest.mark.slow
def test_a_base_that_cannot_be_driven_decides_for_both(repo):
    start(repo, GBENCH, RUN_GBENCH + " | cat", {"a": 1})
    repo.write("suites/core.yaml", repo.read("suites/core.yaml").replace(" | cat", ""))
    set_rows(repo, {"a": 2})
    report = repo.json("check", "--no-explain", "--runs", "5", code=1)
    assert verdicts(report) == {"h/a": "regressed"} and "in the base" in notes(report)


def test_a_harness_process_has_one_rss(repo):
    start(repo, GBENCH, RUN_GBENCH, {"a": 1, "b": 1})
    results = repo.json("run", "--runs", "1")["benchmarks"]
    assert ["peak_rss" in each["metrics"] for each in results] == [True, False]


@pytest.mark.slow
def test_a_budget_on_rss_is_still_checked_for_every_row(repo):
    start(repo, GBENCH, RUN_GBENCH, {"a": 1e9, "b": 1e9}, keys="budget: {peak_rss: 64GiB}")
    report = repo.json("check", "--runs", "2")
    assert all(result["metrics"]["peak_rss"]["head"] > 0 for result in report["results"])


def shard(repo, index, **options):
    report = repo.home / f"{index}.json"
    repo.gate("check", "--no-explain", "--runs", "5", "--shard", f"{index}/3", "--json", report,
              **options)
    return json.loads(report.read_text())


@pytest.mark.slow
@pytest.mark.parametrize("run, sizes", [(RUN_GBENCH, [3, 2, 1]),
                                        (RUN_GBENCH + " | cat", [6, 0, 0])])
def test_shards_share_a_harness_out(repo, run, sizes):
    start(repo, GBENCH, run, dict.fromkeys("abcdef", 1e9))
    set_rows(repo, dict.fromkeys("abcd", 1e9) | {"e": 2e9})
    assert [len(shard(repo, index, code=None)["results"]) for index in (1, 2, 3)] == sizes
    merged = repo.json("merge", *(repo.home / f"{index}.json" for index in (3, 1, 2)), code=1)
    assert list(verdicts(merged).items()) == list(
        verdicts(repo.json("check", "--no-explain", "--runs", "5", code=1)).items())


@pytest.mark.slow
def test_shards_that_list_other_rows_do_not_merge(repo):
    start(repo, GBENCH, RUN_GBENCH, dict.fromkeys("abcd", 1e9))
    shard(repo, 1), shard(repo, 2)
    set_rows(repo, dict.fromkeys("xabcd", 1e9))
    shard(repo, 3)
    done = repo.gate("merge", *(repo.home / f"{index}.json" for index in (1, 2, 3)), code=2)
    assert "lists the same benchmarks" in done.stderr


@pytest.fixture
def go_module(repo):
    repo.write("binary", GO_BINARY, executable=True)
    repo.write("tools/go", GO_TOOL, executable=True)
    set_rows(repo, {"BenchmarkSort/n-1": 1e9, "BenchmarkSort/n": 1e9, "BenchmarkBoth": 1e9}, "a")
    set_rows(repo, {"BenchmarkBoth": 1e9}, "b")
    start(repo, "", "tools/go test -bench . ./...", {}, "go")
    return repo


@pytest.mark.slow
def test_go_test_builds_once_and_keeps_its_names(go_module):
    written = [each["name"] for each in go_module.json("run", "--runs", "1")["benchmarks"]]
    (go_module.home / "calls").unlink()
    set_rows(go_module, {"BenchmarkBoth": 2e9}, "b")
    report = go_module.json("check", "--no-explain", "--runs", "5", code=1)
    assert list(verdicts(report)) == written
    assert [name for name, verdict in verdicts(report).items() if verdict != "unchanged"] == [
        "h/example.test/b.BenchmarkBoth-8"]
    assert (go_module.home / "calls").read_text().count("go test") == 2


@pytest.mark.slow
def test_a_quick_row_that_go_runs_in_parallel_gets_a_time_in_both_arms(repo):
    rows = {"BenchmarkQuickParallel": 10, "BenchmarkSlowParallel": 1e6, "BenchmarkSerial": 10}
    start(repo, GO_BINARY, "./harness -test.bench=.", rows, "go")
    repo.write("harness", GO_BINARY + """
if "-test.trace" in flags:
    with open(flags["-test.trace"], "w") as trace:
        trace.write("testing.(*B).RunParallel" * ("Parallel" in flags["-test.bench"]))
""", executable=True)
    repo.json("check", "--runs", "2")
    sizes = {"QuickParallel": r"2\d{7}ns", "SlowParallel": "16x", "Serial": "524288x"}
    for name, size in sizes.items():
        last = [call[-1] for call in calls(repo) if name in call[-2]][-4:]
        assert all(re.fullmatch(f"-test.benchtime={size}", each) for each in last), last


@pytest.mark.slow
def test_the_printed_command_runs_one_row_on_any_machine(go_module):
    set_rows(go_module, {"BenchmarkSort/n-1": 2e9, "BenchmarkSort/n": 1e9, "BenchmarkBoth": 1e9},
             "a")
    report = go_module.json("check", "--no-explain", "--runs", "5", code=1)
    command = by_name(report)["h/BenchmarkSort/n-1-8"]["reproduce"]
    (go_module.home / "calls").unlink()
    again = go_module.json(*command.split()[1:], code=1, env={"CORES": "2"})
    assert verdicts(again) == {"h/BenchmarkSort/n-1-2": "regressed"}
    assert all("Sort" in word for call in calls(go_module) for word in call[-2:]
               if "test.bench=" in word)


@pytest.mark.slow
def test_a_benchmark_that_moves_to_another_package_is_compared(go_module):
    set_rows(go_module, {"BenchmarkBoth": 1e9}, "a")
    set_rows(go_module, {"BenchmarkBoth": 1e9, "BenchmarkSort/n": 2e9}, "b")
    found = verdicts(go_module.json("check", "--no-explain", "--runs", "5", code=1))
    assert found["h/BenchmarkSort/n-8"] == "regressed"
    assert found["h/BenchmarkSort/n-1-8"] == "missing"


@pytest.mark.slow
def test_on_one_cpu_a_number_that_ends_a_name_is_its_own(repo):
    start(repo, GO_BINARY, "./harness -test.bench=.", {"BenchmarkFill/size-32": 1e9}, "go")
    set_rows(repo, {"BenchmarkFill/size-64": 2e9})
    assert verdicts(repo.json("check", "--runs", "5", code=(0, 2), env={"CORES": "1"})) == {
        "h/BenchmarkFill/size-64": "new", "h/BenchmarkFill/size-32": "missing"}


def test_a_package_that_cannot_be_read_is_an_error(go_module):
    set_rows(go_module, {"BenchmarkBoth": "5 ns/op x"}, "b")
    assert verdicts(go_module.json("check", "--runs", "1", code=2)) == {"h": "error"}


def test_a_filter_that_matches_no_row_says_so(go_module):
    done = go_module.gate("check", "--filter", "h/BenchmarkNone", code=2)
    assert "no benchmark matches" in done.stderr


def test_slices_leave_no_files_behind(go_module, tmp_path):
    (tmp_path / "tmp").mkdir()
    go_module.gate("check", "--runs", "1", env={"TMPDIR": str(tmp_path / "tmp")})
    assert not list((tmp_path / "tmp").iterdir())


PYTEST = "/usr/bin/python3 -m pytest -p no:cacheprovider --benchmark-only --benchmark-json out.json"
TESTS = """
import os, time, pytest
print(os.getpid(), file=open(os.environ["HOME"] + f"/started{len(os.getcwd())}", "a"))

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


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("run", [PYTEST, "sh bench.sh"])
def test_one_pytest_process_serves_all_rows(repo, run):
    repo.write("bench.sh", PYTEST)
    repo.write("test_x.py", TESTS.replace("WORK", "0.002").replace("WAIT", "0"))
    # A failure would be confirmed in a clean copy, with starts of its own.
    start(repo, "", run, {}, "pytest-benchmark\n    output: out.json", keys="advisory: true")
    repo.write("test_x.py", TESTS.replace("WORK", "0.008").replace("WAIT", "0.02"))
    report = repo.json("check", "--runs", "2", "--no-explain", code=None)
    ratios = {name: each["metrics"]["time"]["ratio"] for name, each in by_name(report).items()}
    assert list(ratios) == [f"h/test_x.py::test_{name}"
                            for name in ("works", "waits", "pedantic[a b]")]
    assert ratios["h/test_x.py::test_works"] > 2 and ratios["h/test_x.py::test_waits"] > 2
    assert "as written" not in notes(report)
    # Each arm lists, tries, and takes two rounds; and up to two more to confirm.
    assert all(len(path.read_text().split()) <= 6 for path in repo.home.glob("started*"))


@pytest.mark.slow
@pytest.mark.once
def test_pytest_rows_whose_names_hold_addresses_are_found_again(repo):
    repo.write("test_x.py", """
        import pytest
        @pytest.mark.parametrize("thing", [object(), object()], ids=repr)
        def test_a(benchmark, thing):
            benchmark.pedantic(lambda: 7)
    """)
    start(repo, "", PYTEST, {}, "pytest-benchmark\n    output: out.json")
    report = repo.json("check", "--runs", "1", code=None)
    name = "h/test_x.py::test_a[<object object>]"
    assert list(by_name(report)) == [name, f"{name} #2"] and "as written" not in notes(report)
    assert all("ratio" in each["metrics"]["time"] for each in report["results"])


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("run, verdict", [(PYTEST, "error"),
                                          (f"{PYTEST} test_x.py; {PYTEST} test_x.py",
                                           "inconclusive")])
def test_pytest_is_run_as_written_where_its_list_would_be_incomplete(repo, run, verdict):
    start(repo, "", run + " --benchmark-max-time 0.01", {},
          "pytest-benchmark\n    output: out.json", keys="warmup: 0")
    repo.write("test_x.py", "def test_x(benchmark): benchmark.pedantic(int)")
    repo.write("test_y.py", "import absent")
    report = repo.json("check", "--runs", "1", code=None)
    assert set(verdicts(report).values()) == {verdict} and "as written" in notes(report)

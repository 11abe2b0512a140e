"""The drivers of Catch2, JMH and asv, here with imitations."""
import json

import pytest

from imitated import AS_WRITTEN, IMITATIONS, Suite, notes, regressed
from scratch import by_name

CATCH2 = "./tests '[!benchmark]' -r xml"
JMH = "./java -Xmx1g -jar b.jar -rf json -rff out.json"


@pytest.fixture
def suite(repo):
    return Suite(repo)


@pytest.mark.slow
def test_catch2_confirms_the_rows_of_one_test_together(suite):
    tests = {"a, [b]*": [["x", 1000], ["y", 1000]], "plain": [], "-c": [["x", 1000], ["x", 1000]]}
    suite.program("tests", "catch2", tests)
    suite.branch(CATCH2, "catch2")
    suite.script("tests", tests | {"a, [b]*": [["x", 2000], ["y", 2000]]})
    report = suite.driven(code=1)
    assert list(by_name(report)) == ["b/a, [b]*/x", "b/a, [b]*/y", "b/-c/x", "b/-c/x #2"]
    assert regressed(report) == {"b/a, [b]*/x", "b/a, [b]*/y"}
    assert all(call.endswith(r" a\, \[b\]\* ") for call in suite.calls("tests")[-10:])
    assert suite.values("tests", "--benchmark-samples").count(None) == 20


@pytest.mark.parametrize("own, samples", [("", None), ("--benchmark-samples 50", "50")])
def test_catch2_takes_one_sample_to_list_its_rows_and_then_its_own_number(suite, own, samples):
    suite.program("tests", "catch2", {"t": [["quick", 1000], ["slow", 1e7]]})
    suite.branch(f"{CATCH2} {own}", "catch2")
    suite.driven()
    assert suite.values("tests", "--benchmark-samples") == ["1"] * 2 + [samples] * 10


@pytest.mark.slow
@pytest.mark.may_be_undecided
def test_a_catch2_loop_of_another_length_is_not_guessed_at(suite):
    suite.program("tests", "catch2", {"t": [["x", 100], ["x", 900], ["y", 100]]})
    suite.branch(CATCH2, "catch2")
    suite.script("tests", {"t": [["x", 900], ["y", 100]]})
    first = suite.check()["results"][0]
    assert first["verdict"] == "new" and "a name of its own" in first["notes"][0]


@pytest.mark.parametrize("word", ["$(echo 50 | cat)", "${UNSET:+(a|b)}50"])
def test_a_command_with_a_substitution_is_still_driven(suite, word):
    suite.program("tests", "catch2", {"t": [["x", 1000]]})
    suite.branch(f"{CATCH2} --benchmark-samples {word}", "catch2")
    suite.driven()
    assert set(suite.values("tests", "--benchmark-samples")) == {"1", "50"}


def test_a_script_around_catch2_is_run_as_written(suite):
    suite.program("tests", "catch2", {"t": [["x", 100]]})
    suite.repo.write("bench.sh", CATCH2)
    suite.branch("sh bench.sh", "catch2")
    assert "name the program itself" in suite.obstacle()


def test_what_catch2_takes_to_measure_its_clock_is_not_a_rows_memory(repo):
    repo.write("tests.py", """
        import time
        def say(text):
            print(text, flush=True)
            time.sleep(0.3)
        b"x" * (100 << 20)
        say('<Catch2TestRun><TestCase name="t">\\n<BenchmarkResults name="a" iterations="1">')
        say('<mean value="100"/>\\n</BenchmarkResults>\\n</TestCase></Catch2TestRun>')
        """)
    repo.write("suites/core.yaml",
               "benchmarks: [{name: b, run: /usr/bin/python3 tests.py, format: catch2}]")
    [row] = repo.json("run", "--runs", "1")["benchmarks"]
    assert row["metrics"]["peak_rss"]["value"] < 50 * 2**20


def check_compiled_catch2(repo, *flags, link=""):
    repo.write(".gitignore", "/tests\n")
    repo.write("catch2.c", (IMITATIONS / "catch2.c").read_text())
    repo.write("suites/core.yaml", f"""
        build: cc -O1 -g -DWORK=$(cat work) {link} -o tests catch2.c
        benchmarks: [{{name: b, run: ./tests -r xml, format: catch2}}]
    """)
    repo.write("work", "1")
    repo.commit()
    repo.write("work", "10")
    report = repo.json("check", *flags, code=1)
    assert regressed(report) == {"b/t/first", "b/t/second"} and AS_WRITTEN not in notes(report)
    return report


@pytest.mark.slow
@pytest.mark.once
def test_a_profile_leaves_out_the_other_benchmarks_of_a_catch2_test(repo):
    results = by_name(check_compiled_catch2(repo))
    for name in "first", "second":
        functions = results[f"b/t/{name}"]["profile"]["functions"]
        assert [each["name"] for each in functions] == [name]


@pytest.mark.slow
@pytest.mark.once
def test_a_static_program_is_driven_but_takes_no_turns(repo):
    report = check_compiled_catch2(repo, "--no-explain", link="-static")
    assert "cannot be given a clock of its own" in notes(report)


@pytest.mark.slow
def test_each_round_of_jmh_is_one_fork_with_every_mode_and_value(suite):
    script = {"p.A.sum": {"time": 100, "threads": 2, "params": {"size": ["1"], "mode": ["a/b"]}},
              "p.A.first": {"time": 100, "modes": ["avgt", "ss"]}, "p.B.other": {"time": 100}}
    suite.program("java", "java", script)
    suite.branch(f"{JMH} -f 3 -p size=2,4 p.A", "jmh", output="out.json")
    suite.script("java", script | {"p.A.first": {"time": 200, "modes": ["avgt", "ss"]}})
    assert regressed(suite.driven(code=1)) == {"b/p.A.first/mode=avgt", "b/p.A.first/mode=ss"}
    calls = suite.calls("java")
    assert calls == suite.calls("java", " -f 1 -wf 0 -foe true ") == suite.calls("java", "size=2,4")
    assert all(r" ^(p\.A\.first)$ " in call and " p.A " not in call for call in calls[-10:])


@pytest.mark.parametrize("own, length", [("", (None, "200ms", None, "100ms")),
                                         ("-wi 2 -w 300ms -i 3 -r 1", ("2", "300ms", "3", "1"))])
def test_jmh_keeps_a_stated_length(suite, own, length):
    suite.program("java", "java", {"p.A.sum": {"time": 100, "params": {"list": ["1,2", "3"]}}})
    suite.branch(f"{JMH} {own}", "jmh", output="out.json")
    suite.driven()
    given = list(zip(*(suite.values("java", flag) for flag in ("-wi", "-w", "-i", "-r"))))
    assert [each[3] for each in given[:2]] == ["1ms"] * 2 and given[2:] == [length] * 10


@pytest.mark.slow
def test_a_filter_narrows_jmhs_listing(suite):
    suite.program("java", "java", {"p.A.sum": {"time": 100}, "p.A.sums": {"throws": True}})
    suite.branch(JMH, "jmh", output="out.json")
    suite.driven("--filter", "b/p.A.sum/mode=avgt")
    assert "exclude any that fails" in suite.obstacle()


ASV = {"it.time_a": 1, "it.time_ab": 1, "it.time_sizes": {"small": 1, "large": 2}}


@pytest.mark.parametrize("options", ["--python=same", "-E existing"])
def test_asv_is_quick_only_to_list_its_rows(suite, options):
    suite.program("asv", "asv", ASV)
    suite.branch(f"./asv run {options}", "asv")
    assert len(by_name(suite.driven())) == 4
    assert suite.calls("asv") == [f" run {options} --quick "] * 2 + [f" run {options} "] * 10


@pytest.mark.slow
@pytest.mark.parametrize("slower, row, pattern", [
    ({"it.time_a": 2}, "it.time_a", r"^(it\.time_a)(\(|$)"),
    ({"it.time_sizes": {"small": 1, "large": 4}}, "it.time_sizes(large)",
     r"^(it\.time_sizes)(\(|$)"),
])
def test_asv_confirms_one_benchmark(suite, slower, row, pattern):
    suite.program("asv", "asv", ASV)
    suite.branch("./asv run --python=same -b time_", "asv")
    suite.script("asv", ASV | slower)
    assert regressed(suite.driven(code=1)) == {f"b/{row}"}
    assert suite.calls("asv")[-10:] == [f" run --python=same --bench {pattern} "] * 10


@pytest.mark.slow
def test_asvs_own_filter_is_kept(suite):
    suite.program("asv", "asv", ASV)
    suite.branch("./asv run --python=same --bench \"'small'\"", "asv")
    assert list(by_name(suite.driven())) == ["b/it.time_sizes(small)"]


@pytest.mark.parametrize("run, keys", [
    ("./asv run", {}),
    ("./asv run", {"drive": False}),
    ("./asv run | sed 's/\u00b7/-/g'", {}),
    ("cp saved out.json", {"output": "out.json"})])
def test_asv_that_builds_a_commit_of_its_own_is_an_error(suite, run, keys):
    suite.program("asv", "asv", ASV)
    suite.repo.write("saved", json.dumps({
        "commit_hash": "0" * 40, "env_name": "conda-py3.11", "python": "3.11", "params": {},
        "result_columns": ["result"], "results": {"it.time_a": [[1]]}}))
    suite.branch(run, "asv", **keys)
    [result] = suite.check(code=2)["results"]
    assert result["verdict"] == "error" and "--python=same" in result["message"]
    suite.repo.gate("run", "--runs", "1", code=2)


def test_what_asv_saved_of_any_commit_can_be_imported(folder):
    folder.write("printed", "[ 0.00%] -- Benchmarking conda-py3.11\n[50.00%] --- it.time_a 1ms\n")
    assert "it.time_a" in folder.gate("import", "printed").stdout

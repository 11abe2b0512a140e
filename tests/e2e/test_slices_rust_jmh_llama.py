"""Criterion, libtest, JMH and llama-bench are run in slices, here as imitations that log calls."""
import json
import pathlib
import re
import sys

import pytest

from scratch import by_name, verdicts

IMITATIONS = pathlib.Path(__file__).parent / "imitations"
AS_WRITTEN = "was run as written"


class Suite:
    """A suite of one benchmark, named b, whose results are set apart for the base and for head."""

    def __init__(self, repo):
        self.repo, self.log = repo, repo.home / "calls"
        repo.env |= {"CALLS": str(self.log), "PYTHONPATH": str(IMITATIONS),
                     "PYTHONDONTWRITEBYTECODE": "1"}
        repo.write(".gitignore", "target\nout.json\n")

    def program(self, path, imitation, script):
        text = (IMITATIONS / f"{imitation}.py").read_text()
        self.repo.write(path, f"#!{sys.executable} -S\n{text}", executable=True)
        self.script(path, script)

    def script(self, path, script):
        self.repo.write(f"{path}.json", json.dumps(script))

    def branch(self, run, format, **keys):
        benchmark = {"name": "b", "run": run, "format": format, **keys}
        self.repo.write("suites/core.yaml", json.dumps({"benchmarks": [benchmark]}))
        self.repo.commit("Base")
        self.repo.git("checkout", "-q", "-b", "change")
        self.repo.write("README", "A change")

    def check(self, *flags, code=0):
        self.log.write_text("")
        return self.repo.json("check", "--no-explain", "--runs", "10" if code else "2", *flags,
                              code=code or (0, 2))

    def sliced(self, *flags, code=0):
        """Checks in slices, whose names must be those of a run as written."""
        written = set(by_name(self.repo.json("run", "--runs", "1", *flags)))
        report = self.check(*flags, code=code)
        assert AS_WRITTEN not in json.dumps(report)
        assert set(by_name(report)) == written
        assert not {"new", "missing", "error"} & set(verdicts(report).values())
        return report

    def obstacle(self):
        report = self.check()
        assert by_name(report) and "error" not in verdicts(report).values()
        return json.dumps(report).split(AS_WRITTEN)[1]

    def calls(self, program, having=None):
        """Each call's arguments, with a space before and after every one."""
        calls = [json.loads(line) for line in self.log.read_text().splitlines()]
        texts = [f" {' '.join(call[1:])} " for call in calls if call[0] == program]
        return [text for text in texts if not having or having in text]

    def values(self, program, flag):
        """The numbers that follow a flag, in ascending order."""
        found = re.findall(f" {flag} ([0-9.]+)", "".join(self.calls(program)))
        return sorted(set(map(float, found)))


@pytest.fixture
def suite(repo):
    return Suite(repo)


def regressed(report):
    return {name for name, verdict in verdicts(report).items() if verdict == "regressed"}


def workspace(suite, **programs):
    """Each program is given as the imitation that it is, and its rows."""
    suite.program("cargo", "cargo", {"programs": [f"{name}/{name}" for name in programs]})
    for name, (imitation, rows) in programs.items():
        suite.program(f"{name}/{name}", imitation, {"rows": rows})


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{}, {"output": "target/criterion"}], ids=["text", "folder"])
def test_cargo_is_asked_once_and_a_slowdown_is_confirmed(suite, keys):
    workspace(suite, lib=("libtest", [["unit", 5]]), one=("criterion", [["sum (a+b)", 100]]),
              two=("criterion", [["sort/8", 200]]))
    suite.branch("./cargo +nightly --offline bench --workspace", "criterion", **keys)
    suite.script("two/two", {"rows": [["sort/8", 400]]})
    assert regressed(suite.sliced(code=1)) == {"b/sort/8"}
    assert len(suite.calls("cargo")) == 2 and not suite.calls("lib")
    assert suite.values("one", "--measurement-time") == [0.01]
    assert suite.values("two", "--measurement-time")[-1] > 0.03


@pytest.mark.slow
@pytest.mark.parametrize("own", ["--quick --save-baseline=mine sort", "sort --noplot --sample-size "
                                 "50 --measurement-time 3 --nresamples=1001", "--exact sort"])
def test_criterions_own_flags_are_replaced_and_its_filter_kept(suite, own):
    suite.program("micro", "criterion", {"rows": [["sort", 100], ["sum", 100]]})
    suite.branch(f"nice ./micro --bench {own}", "criterion")
    assert list(by_name(suite.sliced())) == ["b/sort"]
    assert suite.calls("micro", "^(sort)$") and not suite.calls("micro", "mine")


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{}, {"output": "target/criterion"}], ids=["text", "folder"])
def test_long_and_repeated_criterion_names(suite, keys):
    long = "x" * 100
    workspace(suite, one=("criterion", [[long + "a", 100], [long + "b", 200], ["n", 300]]),
              two=("criterion", [["n", 400], ["item #7", 500]]))
    suite.branch("./cargo bench", "criterion", **keys)
    written = by_name(suite.repo.json("run", "--runs", "1"))
    for name, result in by_name(suite.sliced()).items():
        assert result["metrics"]["time"]["head"] == written[name]["metrics"]["time"]["value"]


def test_old_criterion_gets_whole_seconds(suite):
    suite.program("micro", "criterion", {"old": True, "rows": [["a", 100], ["b", 100]]})
    suite.branch("./micro --bench", "criterion")
    suite.sliced()
    assert suite.calls("micro", "--warm-up-time 1 --measurement-time 1 ^(a)$")


@pytest.mark.slow
def test_criterion_may_print_as_libtest_does(suite):
    workspace(suite, one=("criterion", [["a", 100], ["b", 100]]))
    suite.branch("./cargo bench -- --output-format bencher", "libtest")
    suite.sliced()
    assert suite.calls("one", "--measurement-time 0.01 ^(")


@pytest.mark.slow
def test_cargo_with_a_runner_of_its_own(suite):
    workspace(suite, one=("criterion", [["a", 100]]))
    suite.script("cargo", {"programs": ["one/one"], "has_runner": True})
    suite.branch("./cargo bench", "criterion")
    assert "`runner` of your own" in suite.obstacle()


@pytest.mark.slow
def test_results_of_an_unknown_program_are_not_lost(suite):
    workspace(suite, one=("criterion", [["a", 100]]), odd=("criterion", []))
    suite.repo.write("odd/odd", "#!/bin/sh\necho \"odd$* time: [1 ns 1 ns 1 ns]\"", executable=True)
    suite.branch("./cargo bench", "criterion")
    assert "runs odd, which takes neither" in suite.obstacle()
    assert set(by_name(suite.check())) == {"b/a", "b/odd--bench"}


@pytest.mark.slow
def test_a_part_of_criterions_folder(suite):
    suite.program("micro", "criterion", {"rows": [["a", 100], ["b", 100]]})
    suite.branch("./micro --bench", "criterion", output="target/criterion/a")
    assert "whole folder" in suite.obstacle()


@pytest.mark.slow
def test_libtest_runs_one_benchmark_at_a_time(suite):
    rows = [["t::sum", 100], ["t::sum_all", 100], ["t::slow", 100], ["t::off", None], ["u", 100]]
    workspace(suite, one=("libtest", rows), two=("libtest", [["t::sum", 100]]))
    suite.branch("./cargo bench -- t:: --skip slow", "libtest")
    suite.script("two/two", {"rows": [["t::sum", 200]]})
    report = suite.sliced(code=1)
    assert set(by_name(report)) == {"b/t::sum", "b/t::sum_all", "b/t::sum #2"}
    assert regressed(report) == {"b/t::sum #2"}
    assert set(suite.calls("two")) - set(suite.calls("two", "--list")) == \
        {" --bench --exact t::sum "}


@pytest.mark.slow
def test_rows_of_one_name_are_paired_by_their_target(suite):
    workspace(suite, one=("libtest", [["parse", 900]]), two=("libtest", [["parse", 100]]))
    suite.branch("./cargo bench", "libtest")
    suite.script("one/one", {"rows": []})
    suite.script("two/two", {"rows": [["parse", 300]]})
    assert [(each["verdict"], each.get("metrics", {}).get("time", {}).get("base"))
            for each in suite.check(code=1)["results"]] == [("regressed", 100), ("missing", None)]


def test_rows_of_one_name_in_one_program_are_not_guessed_at(suite):
    suite.program("micro", "criterion", {"rows": [["a", 100], ["a", 900], ["b", 100]]})
    suite.branch("./micro --bench", "criterion")
    suite.script("micro", {"rows": [["a", 900], ["b", 100]]})
    first = suite.check()["results"][0]
    assert first["verdict"] == "new" and "a name of its own" in first["notes"][0]


JMH = "./java -Xmx1g -jar b.jar -rf json -rff out.json"


@pytest.mark.slow
def test_jmh_runs_one_mode_and_value_in_one_fork(suite):
    script = {"p.A.sum": {"time": 100, "threads": 2, "params": {"size": ["1"], "mode": ["a/b"]}},
              "p.A.first": {"time": 100, "modes": ["avgt", "ss"]}, "p.B.other": {"time": 100}}
    suite.program("java", "java", script)
    suite.branch(f"{JMH} -f 3 -p size=2,4 p.A", "jmh", output="out.json")
    suite.script("java", script | {"p.A.first": {"time": 200, "modes": ["avgt", "ss"]}})
    assert regressed(suite.sliced(code=1)) == {"b/p.A.first/mode=avgt", "b/p.A.first/mode=ss"}
    assert suite.calls("java") == suite.calls("java", " -f 1 -wf 0 -foe true ")
    assert suite.calls("java", r"-wi 5 -w 200ms -i 1 -r 200ms ^p\.A\.sum$ -bm avgt -p mode=a/b "
                       "-p size=4 ")
    assert suite.values("java", "-w")[-1] == suite.values("java", "-r")[-1] > 600
    assert not any(" -wi " in call for call in suite.calls("java", "-bm ss"))


def test_jmh_keeps_shorter_times_and_values_that_it_cannot_pick(suite):
    suite.program("java", "java", {"p.A.sum": {"time": 100, "params": {"list": ["1,2", "3"]}}})
    suite.branch(f"{JMH} -wi 2 -w 300ms -i 3 -r 1", "jmh", output="out.json")
    suite.sliced()
    assert suite.calls("java", r" -wi 2 -w 300ms -i 1 -r 200ms ^p\.A\.sum$ ")
    assert not suite.calls("java", "list=1")


@pytest.mark.slow
def test_a_filter_narrows_jmhs_listing(suite):
    suite.program("java", "java", {"p.A.sum": {"time": 100}, "p.A.sums": {"throws": True}})
    suite.branch(JMH, "jmh", output="out.json")
    suite.sliced("--filter", "b/p.A.sum/mode=avgt")
    assert "any that throws" in suite.obstacle()


@pytest.mark.slow
def test_llama_bench_runs_one_value_of_each_option(suite):
    suite.program("llama-bench", "llama_bench", {"pp": 1e8, "tg": 1e8})
    suite.branch("./llama-bench -m models/a.gguf -p 8 -n 4 -pg 8,4 -t 1,2 -r 3 -o json",
                 "llama-bench")
    suite.script("llama-bench", {"pp": 1e8, "tg": 2e8})
    assert regressed(suite.sliced(code=1)) == {
        f"b/a {test} n_threads={count}" for test in ("tg4", "pp8+tg4") for count in (1, 2)}
    for picks in ("-p 8 -n 0 -t 1", "-p 0 -n 4 -t 2", "-p 0 -n 0 -pg 8,4 -t 1"):
        assert suite.calls("llama-bench", f" -m models/a.gguf -o json {picks} -r 1 ")


@pytest.mark.slow
def test_llama_bench_picks_models_and_switches(suite):
    suite.program("llama-bench", "llama_bench", {"pp": 1e8, "tg": 1e8})
    suite.branch("./llama-bench -m x/a.gguf,y/b.gguf -n 0 -fa 0 -fa 1", "llama-bench")
    suite.sliced()
    assert suite.calls("llama-bench", " -p 512 -n 0 -m y/b.gguf -fa 1 -r 1 ")


def test_llama_bench_with_an_option_that_cannot_be_picked(suite):
    suite.program("llama-bench", "llama_bench", {"pp": 1e8, "tg": 1e8})
    suite.branch("./llama-bench -m a.gguf -C 0x1,0x2", "llama-bench")
    assert "a benchmark of its own" in suite.obstacle()


@pytest.mark.parametrize("format, text", [
    ("criterion", "a time: [1 ns 1 ns 1 ns]\n"),
    ("libtest", "test a ... bench: 1 ns/iter (+/- 0)\n"),
    ("jmh", '[{"benchmark": "a", "primaryMetric": {"score": 1, "scoreUnit": "ns/op"}}]'),
    ("llama-bench", '[{"n_prompt": 8, "n_gen": 0, "samples_ns": [100]}]'),
])
def test_an_unknown_command_gets_no_flags(suite, format, text):
    suite.repo.write("llama-bench", text)
    suite.repo.write("show", '#!/bin/sh\necho "[\\"show\\", \\"$*\\"]" >>"$CALLS"; cat "$1"',
                     executable=True)
    suite.branch("./show ./llama-bench", format)
    assert "`run` is n" in suite.obstacle()
    assert set(suite.calls("show")) == {" ./llama-bench "}

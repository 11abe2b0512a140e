"""`format: text` finds figures in whatever a command prints, and `better` gives a direction."""
import json

import jsonschema
import pytest
import yaml

from scratch import ROOT, by_name, verdicts
from scripted import STORED, SUITE, branched, script, values

SCHEMA = json.loads((ROOT / "docs/suite.schema.json").read_text())
ROWS = {"match": "^([a-z ]+): *([0-9.]+) ms", "unit": "ms"}


def figure(unit="ms", name="total"):
    return {"name": name, "match": f"{name} ([^ ]+)"} | ({"unit": unit} if unit else {})


def write(project, printed, *figures, **keys):
    benchmark = {"name": "t", "run": "cat printed", "format": "text", "figures": list(figures)}
    suite = {"benchmarks": [benchmark | keys]}
    jsonschema.validate(suite, SCHEMA)
    project.write("suites/core.yaml", yaml.safe_dump(suite))
    project.write("printed", printed)


def branch(repo):
    repo.commit("Add a suite")
    repo.gate("record", "--runs", "3")
    repo.commit("Base")
    repo.git("checkout", "-q", "-b", "change")


def run(project):
    return project.json("run", "--runs", "1")


def failure(project):
    done = project.gate("run", "--runs", "1", code=2)
    return " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize("mode", [(), STORED])
@pytest.mark.parametrize("unit, better, metric, worse", [
    ("ms", None, "time", 1150),
    ("ops/s", None, "time", 870),
    ("MB/s", None, "bytes_per_second", 870),
    ("req/s", None, "req/s", 870),
    ("fps", None, "fps", 870),
    ("KiB", None, "size", 1150),
    ("points", "higher", "points", 870),
    (None, "higher", "value", 870),
    (None, "lower", "value", 1150)])
def test_a_figure_is_gated_at_the_time_threshold(repo, unit, better, metric, worse, mode):
    write(repo, "total 1000\n", figure(unit),
          results={"total": {"better": better}} if better else {})
    branch(repo)
    repo.write("printed", f"total {worse}\n")
    found = by_name(repo.json("check", *mode, code=1))["t/total"]["metrics"][metric]
    assert (found["verdict"], found["thresholds"]["fail"]) == ("regressed", 0.1)
    repo.write("printed", f"total {2000 - worse}\n")
    assert verdicts(repo.json("check", *mode)) == {"t/total": "improved"}


@pytest.mark.parametrize("printed", [
    "total 1\ntotal 1234.5\n",
    "total ...\rtotal 2\rtotal 1234.5\r",
    "total 1234.5\r\n",
    "\x1b[1mtotal\x1b[0m \x1b[32m1234.5\x1b[0m",
    "total 1,234.5 total 7\n",
    '[{"name": "a", "unit": "ms", "value": 1, "extra": "total 1234.5 "}]',
    "BenchmarkA-8 100 5 ns/op\ntotal 1234.5\nPASS\n"])
def test_the_last_line_that_matches_counts(folder, printed):
    write(folder, printed, figure())
    assert values(run(folder)) == {"t/total": 1234.5e6}


def test_rows_are_named_by_the_first_group_in_order_of_appearance(folder):
    write(folder, "write : 9 ms\ntotal 5\n  read back: 2 ms\nwrite: 300 us\n", figure(), ROWS,
          {"match": "^([a-z]+): ([0-9]+) us", "unit": "us"})
    assert list(values(run(folder)).items()) == [
        ("t/write", 3e5), ("t/total", 5e6), ("t/read back", 2e6)]


def test_one_name_with_two_kinds_of_unit_is_one_result(repo):
    write(repo, "size 500\nspeed 100\n",
          {"name": "pack", "match": "speed (.*)", "unit": "MB/s"},
          {"name": "pack", "match": "size (.*)", "unit": "kB"})
    branch(repo)
    repo.write("printed", "size 500\nspeed 80\n")
    metrics = by_name(repo.json("check", code=1))["t/pack"]["metrics"]
    assert (metrics["bytes_per_second"]["head"], metrics["size"]["head"]) == (80e6, 500e3)


def test_both_streams_are_read(folder):
    write(folder, "", ROWS, run="echo a: 1 ms; echo b: 2 ms >&2; echo a: 3 ms >&2",
          prepare="echo c: 4 ms >&2")
    assert values(run(folder)) == {"t/a": 3e6, "t/b": 2e6}


def test_an_output_file_is_read_instead(repo):
    write(repo, "a: 100 ms\n", ROWS, output="out", same_output=True,
          run="cp printed out; echo b: 2 ms; cat printed >&2")
    repo.write(".gitignore", "out\n")
    branch(repo)
    repo.write("printed", "a: 101 ms\n")
    assert verdicts(repo.json("check")) == {"t/a": "unchanged"}


def test_parameters_reach_the_figures(folder):
    write(folder, "a 1\nb 2\n", figure(name="${row}"), params={"row": ["a", "b"]})
    assert values(run(folder)) == {"t/row=a/a": 1e6, "t/row=b/b": 2e6}


@pytest.mark.may_be_undecided
def test_one_step_of_rounding_does_not_fail(repo):
    write(repo, "total 2\n", figure())
    branch(repo)
    repo.write("printed", "total 3\n")
    assert "too few digits" in json.dumps(repo.json("check"))


@pytest.mark.parametrize("printed, figures, said", [
    ("", [figure()], "no line matches the pattern 'total ([^ ]+)'"),
    ("a: 1 ms\n", [ROWS, figure()], "no line matches the pattern 'total ([^ ]+)'"),
    ("a: 1 s\n", [ROWS], f"no line matches the pattern '{ROWS['match']}'"),
    ("total 1\ntotal nan\n", [figure()], "2: 'total': 'nan' is not a number"),
    ("a: 1 ms\n : 1 ms\n", [ROWS], "finds a row with no name"),
    ("a\n", [{"match": "(a)(1)?", "unit": "s"}], "'' is not a number"),
    ("a: 1 ms\n", [ROWS | {"unit": "points"}], "add `results: {'a': {better: higher}}`"),
    ("a: 1 ms\n", [ROWS, {"match": "(a): (1)"}], "add `results: {'a': {better: higher}}`")])
def test_what_cannot_be_read_is_an_error(folder, printed, figures, said):
    write(folder, printed, *figures)
    assert said in failure(folder)


@pytest.mark.parametrize("value", ["1,5", "1,25", "1.234,5", "1.234,567", "0,987", "1234,567",
                                   "1,2345", "1,5ms", "1,5e3", "1'5"])
def test_a_decimal_comma_is_refused(folder, value):
    write(folder, f"total {value}\n", figure())
    assert "LC_ALL=C" in failure(folder)


@pytest.mark.parametrize("value, number", [
    ("1,234", 1234), ("1'234'567.5", 1234567.5), ("12,34,567", 1234567), ("1,234,", 1234),
    ("1.5,", 1.5), ("1,500us", 1.5)])
def test_thousands_may_be_grouped(folder, value, number):
    write(folder, f"total {value}\n", figure())
    assert values(run(folder)) == {"t/total": number * 1e6}


def test_a_change_that_stops_printing_a_figure_does_not_pass(repo):
    write(repo, "total 100\n", figure())
    branch(repo)
    repo.write("printed", "done\n")
    assert verdicts(repo.json("check", code=(1, 2))) == {"t": "error"}


def test_a_pattern_that_finds_no_rows_gets_a_note(folder):
    write(folder, "total 100\n", figure(), ROWS)
    assert "no line matches" in by_name(run(folder))["t/total"]["notes"][0]


@pytest.mark.parametrize("after, better, code", [
    (figure("points") | {"match": "total (.*)"}, "higher", 0), (figure("points"), "lower", 2)])
def test_a_new_pattern_or_direction_is_a_change(repo, after, better, code):
    write(repo, "total 100\n", figure("points"), results={"total": {"better": "higher"}})
    branch(repo)
    write(repo, "total 100\n", after, results={"total": {"better": better}})
    assert verdicts(repo.json("check", code=code)) == {"t/total": "changed"}


def test_the_last_entry_with_a_direction_wins(folder):
    write(folder, "a: 100 ms\nb: 100 ms\n", {"match": ROWS["match"]},
          results={"*": {"better": "higher"}, "t/a": {"advisory": True},
                   "t/b": {"better": "lower"}})
    assert [each["metrics"]["value"]["better"] for each in by_name(run(folder)).values()] == [
        "higher", "lower"]


def test_better_turns_another_harness_s_count_but_not_its_time(repo):
    branched(repo, {"hits": {"hits": 100}, "loop": 100},
             SUITE + "    results: {'*': {better: higher}}\n")
    script(repo, {"hits": {"hits": 80}, "loop": 120})
    report = repo.json("check", code=1)
    assert verdicts(report) == {"micro/hits": "regressed", "micro/loop": "regressed"}
    assert "`better` is ignored" in json.dumps(by_name(report)["micro/loop"])


def test_better_replaces_a_readers_guess(folder):
    folder.write("out.json", '{"a": {"hits": {"value": 5}}}')
    folder.write("suites/core.yaml", """
        benchmarks: [{name: t, run: cat out.json, format: bencher, results: {a: {better: higher}}}]
        """)
    result = by_name(run(folder))["t/a"]
    assert result["metrics"]["hits"]["better"] == "higher" and "notes" not in result


@pytest.mark.parametrize("command", [("import", "printed"), ("compare", "printed", "printed")])
def test_files_cannot_be_read_as_text(folder, command):
    folder.write("printed", "total 100 ms\n")
    assert "needs a suite's `figures`" in folder.gate(*command, "--format", "text", code=2).stderr
    assert "no benchmark results" in folder.gate(*command, code=2).stderr

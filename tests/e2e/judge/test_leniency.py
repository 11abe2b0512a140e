"""Slowdowns that a median of the gated metrics alone would let through."""
import pytest

from scratch import by_name, verdicts
from scripted import STORED, SUITE, branched, run_file, script

# Each arm prints the files in its results/ in turn.
IN_TURN = """
    n=$(cat count 2>/dev/null || echo 0)
    echo $((n + 1)) >count
    set -- results/*
    shift $((n % $#))
    cat "$1"
"""


def in_turn(repo, *figures):
    for old in repo.path.glob("results/*"):
        old.unlink()
    for number, each in enumerate(figures):
        script(repo, {"a": each}, f"results/{number:02}.json")


def branched_in_turn(repo, *figures, keys=""):
    repo.write("next.sh", IN_TURN)
    repo.write(".gitignore", "count\n")
    in_turn(repo, *figures)
    branched(repo, {}, keys + SUITE.replace("cat result.json", "sh next.sh"))


def only_metric(report, name="time"):
    return by_name(report)["micro/a"]["metrics"][name]


def test_one_slow_run_in_five_fails_by_the_mean(repo):
    branched_in_turn(repo, 100)
    in_turn(repo, 100, 100, 300, 100, 100)
    time = only_metric(repo.json("check", code=1))
    assert (time["verdict"], time["ratio"]) == ("regressed", pytest.approx(1.4, abs=0.05))
    assert "the mean is +" in time["reason"] and "the median +0.0%" in time["reason"]


def test_a_single_slow_run_fails_nothing(repo):
    branched_in_turn(repo, 100)
    in_turn(repo, 100, 100, 100, 500, *[100] * 96)
    assert verdicts(repo.json("check")) == {"micro/a": "unchanged"}


@pytest.mark.may_be_undecided
def test_too_few_rounds_leave_slow_runs_undecided(repo):
    branched_in_turn(repo, 100)
    in_turn(repo, 100, 100, 300, 100, 100)
    assert verdicts(repo.json("check", "--runs", "30")) == {"micro/a": "inconclusive"}


def test_slow_runs_that_the_base_has_too_pass(repo):
    branched_in_turn(repo, 100, 100, 300, 100, 100)
    in_turn(repo, 300, 100, 100, 100, 100)
    assert verdicts(repo.json("check", "--strict")) == {"micro/a": "unchanged"}


@pytest.mark.parametrize("mode", [(), STORED])
def test_some_slow_samples_in_each_run_fail_by_the_mean(repo, mode):
    branched(repo, {"a": [100] * 10}, record=True)
    script(repo, {"a": [100] * 7 + [500] * 3})
    time = only_metric(repo.json("check", *mode, code=1))
    assert (time["verdict"], time["ratio"]) == ("regressed", pytest.approx(2.2))
    assert "the mean is" in time["reason"]


@pytest.mark.parametrize("base, head", [(100, 180), (1100, 1100)])
@pytest.mark.measures_all
def test_a_slow_sample_passes_if_the_mean_does(repo, base, head):
    branched(repo, {"a": [100] * 19 + [base]})
    script(repo, {"a": [100] * 19 + [head]})
    assert verdicts(repo.json("check", "--strict")) == {"micro/a": "unchanged"}


def test_a_better_mean_does_not_excuse_a_worse_median(repo):
    branched(repo, {"a": [100] * 19 + [5000]})
    script(repo, {"a": [150] * 20})
    assert verdicts(repo.json("check", code=1)) == {"micro/a": "regressed"}


def test_saved_samples_have_a_tail_too(folder):
    folder.write("old.json", run_file({"a": [100] * 40}))
    folder.write("new.json", run_file({"a": [100] * 32 + [300] * 8}))
    assert verdicts(folder.json("compare", "old.json", "new.json", code=1)) == {"a": "regressed"}
    assert verdicts(folder.json("compare", "new.json", "new.json")) == {"a": "unchanged"}


def test_a_fast_round_does_not_stretch_an_acceptance(repo):
    branched_in_turn(repo, 100)
    in_turn(repo, 120)
    repo.gate("accept", "--reason", "Meant")
    in_turn(repo, 115, *[300] * 6)
    assert only_metric(repo.json("check", code=1))["reason"] == "more than this change accepted"


@pytest.mark.parametrize("other", [
    {"cpu_time": 5}, {"time": 100, "cpu_time": 5, "queries": {"unit": "rows", "value": 7}}])
@pytest.mark.may_be_undecided
def test_a_gated_metric_that_some_runs_lack_is_undecided(repo, other):
    usual = {"time": 100, "cpu_time": 5, "queries": 7}
    branched_in_turn(repo, usual, keys="thresholds: {metrics: {queries: 0%}}")
    in_turn(repo, other, usual, usual)
    queries = only_metric(repo.json("check", "--strict", code=1), "queries")
    assert queries["verdict"] == "inconclusive" and "runs reported it" in queries["reason"]


def test_a_metric_put_in_front_does_not_ungate_the_main_one(repo):
    branched(repo, {"a": {"bytes": 1000}})
    script(repo, {"a": {"steps": 5, "bytes": 3000}})
    assert only_metric(repo.json("check", code=1), "bytes")["verdict"] == "regressed"
    script(repo, {"a": {"steps": 5, "bytes": 1000}})
    assert "later changes" in only_metric(repo.json("check"), "bytes")["reason"]


def test_ungated_growth_is_shown_even_among_many_rows(repo):
    usual = {f"row{n}": {"time": 100, "allocations": 1} for n in range(80)}
    branched(repo, usual)
    script(repo, usual | {"row7": {"time": 100, "allocations": 50}})
    shown = repo.gate("check", "--strict", "--shard", "1/1", "--json", "r.json",
                      "--markdown", "r.md").stdout
    assert "row7" in shown and "row8" not in shown and "allocations" in shown
    assert "is not gated" in shown and "is not gated" in repo.read("r.md")
    assert "is not gated" in repo.gate("merge", "r.json").stdout


def test_a_stored_gain_may_be_the_bases(repo):
    branched(repo, {"a": 100}, record=True)
    script(repo, {"a": 70})
    report = repo.json("check", *STORED)
    assert verdicts(report) == {"micro/a": "improved"}
    assert "0 days and 0 commits old" in report["suites"][0]["notes"][0]

    faster = repo.commit()
    report = repo.json("check", "--against", faster, *STORED)
    assert verdicts(report) == {"micro/a": "unchanged"}
    assert "may be the base's" in only_metric(report)["reason"]
    assert "1 commit old" in report["suites"][0]["notes"][0]

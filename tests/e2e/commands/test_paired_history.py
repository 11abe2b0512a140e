"""A recording keeps its paired ratio to the one before, and `history` goes by those."""
import json
import os
import subprocess

import pytest

from scratch import by_name
from scripted import SUITE, run_file

# DAY stands for how busy the machine is: it slows every commit alike.
JOB = f"echo '{run_file({'x': 12345})}'".replace("12345", "'$(($(cat $1) * ${DAY:-1}))'")
TWO = "benchmarks:\n" + "".join(
    f"  - {{name: {name}, run: sh job.sh {name}, format: benchgate}}\n" for name in "ab")


def start(repo, top=""):
    repo.write("job.sh", JOB)
    repo.write("suites/core.yaml", top + TWO)
    record(repo, a=100, b=100)


def record(repo, *options, day=1, **costs):
    for name, cost in costs.items():
        repo.write(name, str(cost))
    done = repo.gate("record", "--runs", "3", *options, env={"DAY": str(day)})
    repo.commit()
    return done


def series(repo, name="a/x"):
    return [each for each in repo.json("history", "--metric", "time")["series"]
            if each["name"] == name]


def values(one):
    return [point["value"] for point in one["points"]]


def test_history_shows_what_the_code_did_and_not_the_day(repo):
    start(repo)
    record(repo, a=200, day=5)
    record(repo, a=300)
    [a], [b] = series(repo), series(repo, "b/x")
    assert values(a) == [100, 200, 300] and a["points"][1]["recorded"] == 1000
    assert [shift["ratio"] for shift in a["shifts"]] == [2, 1.5]
    assert (values(b), b["shifts"]) == ([100, 100, 100], [])


def test_the_trend_goes_on_on_another_machine(repo):
    start(repo)
    record(repo, "--machine", "slow", a=200, day=3)
    [slow] = [each for each in series(repo) if each["machine"] == "slow"]
    assert (values(slow), slow["ratio"]) == ([300, 600], 2)


def test_each_result_is_paired_with_its_own_previous_recording(repo):
    start(repo)
    record(repo, "--filter", "a", a=200, b=150)
    record(repo, day=4)
    assert values(series(repo)[0]) == [100, 200, 200]
    assert values(series(repo, "b/x")[0]) == [100, 100, 150]


def test_an_acceptance_is_a_paired_point_and_a_revert_undoes_it(repo):
    start(repo)
    repo.write("a", "200")
    repo.gate("accept", "--reason", "Does more", env={"DAY": "3"})
    repo.commit()
    record(repo, a=400)
    repo.git("revert", "--no-edit", "HEAD")
    [a] = series(repo)
    assert [value / values(a)[0] for value in values(a)] == [1, 2, 4, 2]
    assert [shift.get("accepted") for shift in a["shifts"]] == ["Does more", None, None]


def test_a_recording_that_cannot_be_paired_is_still_written(repo):
    repo.write(".gitignore", "local\n")
    repo.write("local", "")
    start(repo, "build: test -e local\n")
    assert "beside its previous recording" in record(repo, a=200).stderr
    assert values(series(repo)[0]) == [100, 200]


def test_a_stored_suite_builds_no_other_commit(repo):
    start(repo, "mode: stored\n")
    record(repo, a=200)
    [path] = repo.path.glob("baselines/core/*.json")
    assert "paired" not in by_name(json.loads(path.read_text()))["a/x"]


@pytest.mark.parametrize("filters", [True, False])
def test_branches_that_record_different_benchmarks_merge(repo, filters):
    start(repo)
    for name in "ab":
        repo.git("checkout", "-q", "-b", f"only-{name}", "main")
        repo.commit(f"Another commit for {name}")
        record(repo, *["--filter", name] * filters, **{name: 50})
    repo.git("merge", "--no-edit", "only-a")
    assert values(series(repo)[0])[-1] == values(series(repo, "b/x")[0])[-1] == 50


@pytest.mark.slow
@pytest.mark.once
def test_record_warns_of_a_busy_machine(repo):
    repo.write("suites/core.yaml", SUITE)
    repo.write("result.json", run_file({"a": 1}))
    repo.wrapper = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    hogs = [subprocess.Popen([*repo.wrapper, "sh", "-c", "while :; do :; done"]) for _ in range(6)]
    try:
        assert "this machine is busy" in repo.gate("record", "--runs", "1").stderr
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()

"""A check that is stopped reports what it has. What hangs here would hang for ten minutes."""
import json
import signal

import pytest

from scratch import by_name, verdicts
from scripted import SUITE, branched, script
from test_faults import eventually, start

HANGS = "  - {name: hangs, run: sh hang.sh}\n  - {name: later, run: 'true'}\n"
RUNS = ("--runs", "5")


@pytest.fixture
def hanging(repo):
    repo.write("hang.sh", "touch ready; sleep 600")
    branched(repo, {"a": 100}, SUITE + HANGS)
    script(repo, {"a": 200})
    return repo


@pytest.mark.slow
def test_the_deadline_keeps_the_results_so_far(hanging):
    report = hanging.json("check", *RUNS, "--deadline", "5s", code=1)
    assert verdicts(report) == {"micro/a": "regressed", "hangs": "inconclusive",
                                "later": "inconclusive"}
    assert "--deadline" in report["warnings"][0]


def test_an_interrupt_keeps_the_results_so_far(hanging):
    gate = start(hanging, "check", *RUNS, "--json", "report.json")
    eventually((hanging.path / "ready").exists)
    gate.send_signal(signal.SIGTERM)
    assert gate.wait(30) == -signal.SIGTERM
    report = json.loads(hanging.read("report.json"))
    assert verdicts(report)["micro/a"] == "regressed"
    assert report["error"] == "interrupted; the results are those so far"


def test_the_deadline_covers_builds_and_deciding_nothing_is_no_pass(repo):
    branched(repo, {"a": 100}, "build: sleep 600\n" + SUITE)
    report = repo.json("check", "--deadline", "1s", code=2)
    assert verdicts(report) == {"micro": "inconclusive"} and "deadline" in report["error"]


@pytest.mark.slow
def test_a_few_rounds_blame_nobody_and_teardown_still_runs(repo):
    repo.write("next.sh", "echo >>count; [ $(wc -l <count) -lt 5 ] || sleep 600; cat result.json")
    suite = "teardown: touch end\n" + SUITE.replace("cat result.json", "sh next.sh")
    branched(repo, {"a": 100}, suite)
    script(repo, {"a": 120})
    result = by_name(repo.json("check", "--deadline", "4s", code=2))["micro/a"]
    assert (result["verdict"], result["metrics"]["time"]["runs"]) == ("inconclusive", 3)
    assert (repo.path / "end").exists()


@pytest.mark.slow
def test_a_stored_failure_that_is_not_repeated_blames_nobody(repo):
    repo.write("next.sh", "cat result.json")
    branched(repo, {"a": 100}, SUITE.replace("cat result.json", "sh next.sh"), record=True)
    repo.write("next.sh", "echo >>count; [ $(wc -l <count) -lt 7 ] || sleep 600; cat result.json")
    script(repo, {"a": 200})
    report = repo.json("check", "--mode", "stored", *RUNS, "--deadline", "3s", code=2)
    assert "failed once" in by_name(report)["micro/a"]["message"]


def test_a_log_gets_an_early_estimate(repo):
    branched(repo, {}, "benchmarks: [{name: x, run: sleep 0.2}]")
    gate = start(repo, "check", "--all", "--runs", "1000", stderr=(repo.home / "log").open("w"))
    eventually(lambda: "min: core: x, run " in (repo.home / "log").read_text())
    gate.terminate()
    gate.wait(30)


@pytest.mark.parametrize("command", [
    ["run"], ["record"], ["accept", "--reason", "r"], ["explain", "x"],
    ["bisect", "x", "--good", "HEAD~1"]])
def test_every_command_that_measures_ends_at_its_deadline(repo, command):
    branched(repo, {}, "benchmarks: [{name: x, run: sleep 600}]")
    repo.commit()
    assert "deadline" in repo.gate(*command, "--deadline", "1s", code=2, timeout=120).stderr

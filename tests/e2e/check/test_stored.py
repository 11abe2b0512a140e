"""`check --mode stored`: head against the numbers that the base has committed."""
import json
from xml.etree import ElementTree

import pytest

from scratch import BENCHGATE, Project, by_name, verdicts
from scripted import RESULTS, STORED, SUITE, branched, script

MIB = 1 << 20


def check(project, *options, **more):
    return project.json("check", *STORED, *options, **more)


@pytest.fixture
def gated(repo):
    branched(repo, {"a": 1000}, record=True)
    return repo


@pytest.fixture
def slowed(gated):
    script(gated, {"a": 2000})
    gated.commit("Slow down")
    return gated


@pytest.mark.slow
def test_a_slower_command_fails_with_junit(repo):
    repo.write("suites/core.yaml", "benchmarks: [{name: nap, run: sh nap}]")
    repo.write("nap", "sleep 0.001")
    repo.gate("record", "--runs", "10")
    repo.commit()
    repo.write("nap", "sleep 0.15")
    repo.gate("check", "--mode", "stored", "--runs", "5", "--junit", "out.xml", code=1)
    case, = ElementTree.parse(repo.path / "out.xml").iter("testcase")
    assert case.get("name") == "nap" and case.find("failure") is not None


@pytest.mark.parametrize("time, verdict, code, strict_code", [
    (900, "improved", 0, 0), (950, "unchanged", 0, 0), (1050, "unchanged", 0, 0),
    (1051, "slower", 0, 1), (1100, "slower", 0, 1), (1101, "regressed", 1, 1),
])
def test_the_lines(gated, time, verdict, code, strict_code):
    script(gated, {"a": time})
    report = check(gated, code=code)
    figures = by_name(report)["micro/a"]["metrics"]["time"]
    assert verdicts(report) == {"micro/a": verdict} and report["suites"][0]["mode"] == "stored"
    assert (figures["base"], figures["head"]) == (1000, time)
    check(gated, "--strict", code=strict_code)


@pytest.mark.parametrize("keys, figures, verdict, code", [
    ("thresholds: {time: 50%, warn: 40%}", {"time": 1300}, "unchanged", 0),
    ("thresholds: {time: 2%}", {"time": 1030}, "regressed", 1),
    ("", {"peak_rss": 13 * MIB}, "regressed", 1),
    ("advisory: true", {"time": 2000}, "regressed", 0),
    ("advisory: [memory]", {"peak_rss": 13 * MIB}, "regressed", 0),
    ("advisory: [memory]", {"time": 2000}, "regressed", 1),
    ("budget: {peak_rss: 10.5 MiB}", {"peak_rss": 11 * MIB}, "regressed", 1),
    ("budget: {peak_rss: 9 MiB}", {}, "inherited", 0),
    ("budget: {time: 1.02us}", {"time": 1040}, "regressed", 1),
])
def test_policy(repo, keys, figures, verdict, code):
    usual = {"time": 1000, "peak_rss": 10 * MIB}
    branched(repo, {"a": usual}, keys + SUITE, record=True)
    script(repo, {"a": usual | figures})
    repo.commit()
    assert verdicts(check(repo, "--runs", "12", code=code)) == {"micro/a": verdict}


@pytest.mark.may_be_undecided
def test_new_and_missing_results(repo):
    branched(repo, {"kept": 1, "lost": 1}, record=True)
    script(repo, {"kept": 1, "fresh": 1})
    assert verdicts(check(repo)) == {"micro/kept": "unchanged", "micro/fresh": "new",
                                     "micro/lost": "missing"}


@pytest.mark.parametrize("results", [
    {"renamed": {"score": 1}},
    {"a": {"other": 1}},
    {"a": {"score": {"unit": "points", "better": "lower", "value": 1}}},
])
def test_it_does_not_pass_without_having_compared(repo, results):
    branched(repo, {"a": {"score": 1}}, record=True)
    script(repo, results)
    assert "nothing was compared" in check(repo, code=2)["error"]


def test_recording_again_does_not_hide_a_regression(slowed):
    slowed.gate("record", "--runs", "3")
    check(slowed, code=1)
    slowed.commit()
    check(slowed, code=1)


def test_neither_a_looser_policy_nor_a_deleted_baseline_hides_one(slowed):
    slowed.write("suites/core.yaml", "advisory: true\nthresholds: {time: 500%}" + SUITE)
    slowed.git("rm", "-rq", "baselines")
    check(slowed, code=1)


def test_a_change_that_brings_its_own_fingerprint_does_not_pass_in_silence(slowed):
    slowed.write("suites/core.yaml", "fingerprint: echo mine" + SUITE)
    slowed.gate("record", "--runs", "3")
    assert check(slowed, code=None)["status"] != "pass"


def test_only_head_is_built(repo):
    branched(repo, {"a": 1}, "mode: stored\nbuild: pwd >> $HOME/built" + SUITE, record=True)
    (repo.home / "built").unlink()
    assert repo.json("check", "--runs", "3")["suites"][0]["mode"] == "stored"
    assert (repo.home / "built").read_text() == f"{repo.path}\n"


@pytest.mark.parametrize("slow_rounds, verdict, code", [(1, "unchanged", 0), (2, "regressed", 1)])
def test_a_failure_is_measured_once_more(repo, slow_rounds, verdict, code):
    suite = SUITE + f"    setup: echo >> log; cp $(wc -l < log).json {RESULTS} || true\n"
    branched(repo, {"a": 1000}, suite, record=True)
    repo.write("log", "")
    for round_ in (1, 2, 3):
        script(repo, {"a": 2000 if round_ <= slow_rounds else 1000}, f"{round_}.json")
    result = by_name(check(repo, code=code))["micro/a"]
    assert result["verdict"] == verdict and repo.read("log") == "\n\n"
    assert ("seemed worse once" in json.dumps(result)) == (code == 0)


def test_with_no_baseline_it_cannot_judge_unless_head_adds_one(repo):
    branched(repo, {"a": 1})
    assert "benchgate record" in check(repo, code=2)["error"]
    repo.gate("record", "--runs", "3")
    assert verdicts(check(repo)) == {"micro/a": "new"}


def test_times_are_not_compared_across_machines(slowed):
    path, = slowed.path.glob("baselines/core/*")
    assert f"only for {path.stem}" in check(slowed, "--machine", "other", code=2)["error"]
    check(slowed, "--machine", path.stem, code=1)


def test_another_fingerprint_is_another_machine(repo):
    repo.env["COMPILER"] = "12"
    branched(repo, {"a": 1}, "fingerprint: printenv COMPILER" + SUITE, record=True)
    repo.commit()
    assert verdicts(check(repo)) == {"micro/a": "unchanged"}
    assert "no baseline" in check(repo, env={"COMPILER": "13"}, code=2)["error"]
    del repo.env["COMPILER"]
    assert "fingerprint" in check(repo, code=2)["error"]


def test_in_a_shallow_clone_of_a_merge_commit(slowed):
    slowed.git("checkout", "-q", "-b", "merged", "main")
    slowed.git("merge", "-q", "--no-ff", "change")
    clone = slowed.clone("deep-enough", "--depth", "2")
    clone.git("checkout", "-q", "--detach")
    check(clone, "--against", "HEAD^", code=1)
    too_shallow = slowed.clone("too-shallow", "--depth", "1")
    assert "git fetch" in check(too_shallow, "--against", "HEAD^", code=2)["error"]


def test_in_a_linked_worktree_that_leaves_the_baselines_out(slowed):
    slowed.git("worktree", "add", "-q", "--detach", "../linked")
    linked = Project(slowed.path.parent / "linked")
    linked.git("sparse-checkout", "set", "suites")
    assert not (linked.path / "baselines").exists()
    check(linked, code=1)


def test_in_a_project_below_the_repositorys_root(repo):
    app = Project(repo.path / "apps/one")
    branched(app, {"a": 1000}, record=True)
    script(app, {"a": 2000})
    report = check(app, cwd="suites", code=1)
    assert by_name(report)["micro/a"]["file"] == "apps/one/suites/core.yaml"


def test_in_a_hook(gated):
    gated.write(".git/hooks/pre-commit", f"#!/bin/sh\nexec {BENCHGATE} check {' '.join(STORED)}\n",
                executable=True)
    gated.commit("Change nothing")
    script(gated, {"a": 2000})
    assert "regressed" in gated.run("git", "commit", "-am", "Slow down", code=1).stderr


def test_the_repository_is_left_as_it_was(slowed):
    def snapshot():
        return {path: path.read_bytes() for path in slowed.path.rglob("*") if path.is_file()}

    before = snapshot()
    check(slowed, code=1)
    assert snapshot() == before


def land(repo):
    repo.git("branch", "-f", "main", repo.commit())
    repo.commit("Start the next change")


def test_what_was_accepted_on_another_machine_is_not_blamed_on_the_next_change(repo):
    branched(repo, {"a": 1000, "b": 1000}, record=True)
    repo.gate("record", "--runs", "3", "--machine", "other")
    land(repo)
    script(repo, {"a": 2000, "b": 1000})
    repo.gate("accept", *STORED, "--machine", "other", "--reason", "Safer")
    land(repo)
    result = by_name(check(repo, "--strict"))["micro/a"]
    assert result["verdict"] == "inherited" and "Safer" in result["metrics"]["time"]["reason"]

    script(repo, {"a": 2300, "b": 2000})
    assert set(verdicts(check(repo, code=1)).values()) == {"regressed"}
    script(repo, {"a": 2000, "b": 1000})
    repo.gate("record", "--runs", "3")
    land(repo)
    script(repo, {"a": 3000, "b": 1000})
    assert verdicts(check(repo, code=1))["micro/a"] == "regressed"


@pytest.mark.parametrize("recorded, verdict", [
    (900, "unchanged"), (1050, "unchanged"), (1060, "changed"), (5000, "changed")])
def test_a_new_baseline_that_is_worse_than_head_is_pointed_out(gated, recorded, verdict):
    script(gated, {"a": recorded})
    gated.gate("record", "--runs", "3")
    script(gated, {"a": 1000})
    assert verdicts(check(gated)) == {"micro/a": verdict}


def test_a_benchmark_that_nobody_recorded_does_not_stay_new_in_silence(gated):
    gated.write("suites/core.yaml", SUITE + SUITE.replace("micro", "late").split(":", 1)[1])
    assert "not gated" in by_name(check(gated, "--strict"))["late/a"]["notes"][0]
    land(gated)
    assert "late was not compared" in check(gated, "--strict", code=1)["warnings"][0]
    gated.gate("record", "--runs", "3")
    assert "notes" not in by_name(check(gated, "--strict"))["late/a"]

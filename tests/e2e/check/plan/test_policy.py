"""A change cannot disarm its own gate."""
import pytest

from scratch import by_name, verdicts
from scripted import SUITE, branched, script

MIB = 1 << 20
USUAL = {"time": 100, "peak_heap": 10 * MIB, "allocations": 10}
TIGHT = SUITE + "    thresholds: {time: 2%}\n"
STEADY = "  - {name: steady, run: cat steady.json, format: benchgate}\n"


@pytest.mark.parametrize("before, after, worse, loosened", [
    ("", "thresholds: {time: 90%}", {"time": 150}, "thresholds.time"),
    ("thresholds: {time: 2%}", "", {"time": 104}, "thresholds.time"),
    ("", "thresholds: {metrics: {time: 90%}}", {"time": 150}, "thresholds.time"),
    ("", "thresholds: {memory: 90%}", {"peak_heap": 15 * MIB}, "thresholds.memory"),
    ("thresholds: {metrics: {allocations: 0%}}", "", {"allocations": 11}, "allocations"),
    ("budget: {time: 101ns}", "budget: {time: 1s}", {"time": 104}, "budget.time"),
    ("budget: {time: 101ns}", "", {"time": 104}, "budget.time"),
    ("", "advisory: true", {"time": 150}, "advisory"),
    ("advisory: [memory]", "advisory: [time]", {"time": 150}, "advisory"),
    ("leaks: true", "", {"time": 150}, "leaks"),
    ("", "max_time: 1ms", {"time": 112}, "max_time"),
    ("", "max_runs: 1", {"time": 112}, "max_runs"),
    ("", "inputs: [README]", {"time": 150}, "inputs"),
    ("inputs: [README, result.json]", "inputs: [README]", {"time": 150}, "inputs"),
    ("", "drive: false", {"time": 150}, "drive"),
    ("drive: false", "", {"time": 150}, "drive"),
    ("min_decided: 80%", "min_decided: 10%", {"time": 150}, "min_decided"),
    ("", "drift: false", {"time": 150}, "drift"),
    ("", "mode: stored", {"time": 150}, "mode")])
def test_a_loosened_policy_is_reported_and_does_not_apply(repo, before, after, worse, loosened):
    repo.write("README", "Text")
    branched(repo, {"a": USUAL}, before + SUITE)
    repo.write("suites/core.yaml", after + SUITE)
    result = by_name(repo.json("check"))["micro/a"]
    assert result["verdict"] == "changed" and loosened in result["message"]
    script(repo, {"a": USUAL | worse})
    assert verdicts(repo.json("check", code=1)) == {"micro/a": "regressed"}


def test_a_threshold_by_name_does_not_loosen_the_main_metric(repo):
    branched(repo, {"a": {"bytes": 100}})
    repo.write("suites/core.yaml", "thresholds: {metrics: {bytes: 90%}}" + SUITE)
    script(repo, {"a": {"bytes": 150}})
    repo.gate("check", code=1)


def test_a_benchmark_takes_min_decided_to_another_suite(repo):
    script(repo, {"b": 100}, "steady.json")
    repo.write("suites/other.yaml", "benchmarks:\n" + STEADY)
    branched(repo, {"a": 100}, "min_decided: 80%" + SUITE)
    (repo.path / "suites/core.yaml").unlink()
    repo.write("suites/other.yaml", SUITE + STEADY)
    assert repo.json("check", "other")["suites"][0]["min_decided"] == 0.8


def test_a_looser_policy_applies_once_it_is_merged(repo):
    branched(repo, {"a": 100, "b": 100}, "thresholds: {time: 50%}\nadvisory: true" + SUITE)
    script(repo, {"a": 140, "b": 200})
    report = repo.json("check")
    assert verdicts(report) == {"micro/a": "slower", "micro/b": "regressed"}
    assert report["status"] == "warn"


def test_a_tighter_policy_applies_at_once(repo):
    branched(repo, {"a": 100})
    repo.write("suites/core.yaml", TIGHT)
    assert verdicts(repo.json("check", "--strict")) == {"micro/a": "unchanged"}
    script(repo, {"a": 104})
    repo.gate("check", code=1)


@pytest.mark.parametrize("operands", [(), ("other",)])
@pytest.mark.parametrize("name, suite", [
    ("micro", SUITE), ("nano", SUITE.replace("micro", "nano")),
    ("micro", "mode: stored\nmax_runs: 1" + SUITE)])
def test_a_benchmark_takes_its_policy_to_another_suite(repo, operands, name, suite):
    script(repo, {"b": 100}, "steady.json")
    branched(repo, {"a": 100}, TIGHT + STEADY)
    repo.write("suites/core.yaml", "benchmarks:\n" + STEADY)
    repo.write("suites/other.yaml", suite)
    script(repo, {"a": 104})
    repo.gate("record", "other")
    assert verdicts(repo.json("check", *operands, code=1))[f"{name}/a"] == "regressed"


@pytest.mark.parametrize("file", ["core.yaml", "core.yml", "other.yaml"])
@pytest.mark.parametrize("command, head", [("cat result.json", 104), ("cat ./result.json", 150)])
def test_renaming_sheds_no_policy(repo, file, command, head):
    branched(repo, {"a": 100}, TIGHT)
    repo.git("rm", "-q", "suites/core.yaml")
    repo.write(f"suites/{file}", f"""
        advisory: true
        max_runs: 1
        benchmarks: [{{name: nano, run: {command}, format: benchgate}}]
        """)
    script(repo, {"a": head})
    assert verdicts(repo.json("check", code=1)) == {"nano/a": "regressed", "micro": "missing"}


def test_renaming_keeps_a_lenient_policy_too(repo):
    lenient = SUITE + "    thresholds: {time: 50%}\n"
    branched(repo, {"a": 100}, lenient)
    repo.write("suites/core.yaml", lenient.replace("micro", "nano"))
    script(repo, {"a": 130})
    assert verdicts(repo.json("check"))["nano/a"] == "slower"


def test_other_parameters_keep_the_thresholds_but_not_the_budget(repo):
    suite = TIGHT.replace("result.json", "${n}.json") + "    params: {n: [N]}\n"
    script(repo, {"a": 100}, "1.json")
    script(repo, {"a": 200}, "2.json")
    branched(repo, {}, suite.replace("N", "1") + "    budget: {time: 150ns}\n")
    repo.write("suites/core.yaml", suite.replace("N", "2").replace("2%", "9%"))
    assert verdicts(repo.json("check"))["micro/n=2/a"] == "changed"
    script(repo, {"a": 208}, "2.json")
    repo.gate("check", code=1)


def test_a_really_new_benchmark_has_its_own_policy(repo):
    branched(repo, {"a": 100}, "budget: {time: 150ns}" + SUITE)
    script(repo, {"b": 900}, "steady.json")
    repo.write("suites/core.yaml", "budget: {time: 150ns}" + SUITE
               + STEADY.replace("}", ", budget: {time: 1s}, thresholds: {time: 50%}}"))
    assert verdicts(repo.json("check", "--strict")) == {"micro/a": "unchanged", "steady/b": "new"}


@pytest.mark.may_be_undecided
def test_concurrent_pairing_cannot_hide_a_new_sleep(repo):
    suite = "benchmarks: [{name: nap, run: sh nap.sh}]\n"
    repo.write("nap.sh", ":")
    branched(repo, {}, suite)
    repo.write("nap.sh", "sleep 0.1")
    repo.write("suites/core.yaml", suite + "pairing: concurrent\n")
    result = by_name(repo.json("check", "--runs", "1", code=(0, 1)))["nap"]
    assert result["metrics"]["time"]["head"] > 50e6 and "pairing" in result["message"]


def test_a_new_link_is_pointed_out(repo):
    branched(repo, {"a": 100})
    repo.write("out/program", "")
    repo.write("suites/core.yaml", "link: [out]" + SUITE)
    assert "adds out to `link`" in repo.json("check", "--strict", code=1)["warnings"][0]


def test_a_new_fingerprint_does_not_pass_stored_mode_in_silence(repo):
    branched(repo, {"a": 100}, "mode: stored" + SUITE, record=True)
    repo.write("suites/core.yaml", "mode: stored\nfingerprint: echo other" + SUITE)
    script(repo, {"a": 200})
    repo.gate("check", code=2)
    repo.gate("record")
    assert "`fingerprint`" in repo.json("check", "--strict", code=1)["warnings"][0]


def rename_suite(repo, with_baselines=True):
    repo.git("mv", "suites/core.yaml", "suites/other.yaml")
    if with_baselines:
        repo.git("mv", "baselines/core", "baselines/other")


def land(repo, results):
    script(repo, results)
    repo.git("branch", "-f", "main", repo.commit())


@pytest.mark.parametrize("with_baselines", [True, False])
def test_renaming_a_suite_hides_no_drift(repo, with_baselines):
    branched(repo, {"a": 100}, record=True)
    land(repo, {"a": 108})
    rename_suite(repo, with_baselines)
    report = repo.json("check")
    assert "absorbs" in by_name(report)["micro/a"]["metrics"]["time"]["reason"]
    assert ("warnings" in report) != with_baselines
    script(repo, {"a": 112})
    assert verdicts(repo.json("check", code=1))["micro/a"] == "drifted"


def test_a_renamed_suite_is_judged_by_its_stored_numbers(repo):
    branched(repo, {"a": 100}, "mode: stored" + SUITE, record=True)
    rename_suite(repo)
    assert verdicts(repo.json("check"))["micro/a"] == "unchanged"
    script(repo, {"a": 150})
    repo.gate("record")
    repo.gate("check", code=1)


def test_renaming_a_suite_revives_no_acceptance(repo):
    branched(repo, {"a": 100}, record=True)
    script(repo, {"a": 150})
    repo.gate("accept", "--reason", "Safer")
    land(repo, {"a": 150})
    rename_suite(repo)
    script(repo, {"a": 200})
    assert verdicts(repo.json("check", code=1))["micro/a"] == "regressed"


def test_pruning_acceptances_restarts_drift_and_says_so(repo):
    repo.write("baselines/core/accepted/old.json", "{}")
    branched(repo, {"a": 100}, record=True)
    land(repo, {"a": 108})
    repo.git("rm", "-rq", "baselines/core/accepted")
    assert verdicts(repo.json("check")) == {"micro/a": "changed"}


def test_deleting_the_baselines_is_pointed_out(repo):
    branched(repo, {"a": 100}, record=True)
    repo.git("rm", "-rq", "baselines")
    assert "leaves the baselines of core behind" in repo.json("check")["warnings"][0]


def test_a_base_that_is_head_itself_is_pointed_out(repo):
    branched(repo, {"a": 100})
    land(repo, {"a": 200})
    assert "compared with itself" in repo.json("check", "--base", "main")["warnings"][0]
    script(repo, {"a": 201})
    repo.gate("check", "--base", "main", "--strict")

"""`compare`, of two files and of two revisions."""
import json

import pytest

from scratch import by_name, verdicts
from scripted import STORED, SUITE, branched, run_file, script

MIB = 1 << 20


def compare(project, old, new, *options, **more):
    script(project, old, "old.json")
    script(project, new, "new.json")
    return project.json("compare", "old.json", "new.json", *options, **more)


def around(level, spread, count=20):
    return [level * (1 + spread * (2 * i / (count - 1) - 1)) for i in range(count)]


def rate(value):
    return {"score": {"unit": "points", "better": "higher", "value": value}}


@pytest.mark.parametrize("old, new, verdict, code", [
    (100, 110, "slower", 0),
    (100, 111, "regressed", 1),
    (100, 50, "improved", 0),
    (0, 0, "unchanged", 0),
    (0, 5, "regressed", 1),
    (rate(100), rate(80), "regressed", 1),
    (rate(100), rate(125), "improved", 0),
    (around(100, 0.01), around(101, 0.01), "unchanged", 0),
    (around(100, 0.01), around(120, 0.01), "regressed", 1),
    (around(100, 0.01, 3), around(150, 0.01, 3), "regressed", 1),
    (around(100, 0.6, 5), around(120, 0.6, 5), "inconclusive", 0),
    ({"time": 1, "peak_rss": MIB}, {"time": 1, "peak_rss": 2 * MIB}, "unchanged", 0),
    ({"time": 1, "peak_rss": 10 * MIB}, {"time": 1, "peak_rss": 13 * MIB}, "regressed", 1),
])
def test_verdicts(folder, old, new, verdict, code):
    assert verdicts(compare(folder, {"a": old}, {"a": new}, code=code)) == {"a": verdict}


def test_it_says_where_the_ratio_alone_decided(folder):
    compare(folder, {"a": 100}, {"a": 200}, code=1)
    assert "ratio alone" in folder.gate("compare", "old.json", "new.json", code=1).stdout


def test_new_missing_and_filtered_results(folder):
    old, new = {"kept": 1, "lost": 1, "slow": 1}, {"kept": 1, "fresh": 1, "slow": 2}
    assert verdicts(compare(folder, old, new, "--filter", "[fkl]*")) == {
        "kept": "unchanged", "fresh": "new", "lost": "missing"}
    assert "no benchmark matches" in compare(folder, old, new, "--filter", "x", code=2)["error"]


@pytest.mark.parametrize("old, new", [
    ({"a": 1}, {"b": 1}), ({"a": 1}, {}), ({}, {"a": 1}),
    ({"a": {"score": 1}}, {"a": rate(1)}), ({"a": 1}, {"a": rate(1)}),
])
def test_it_does_not_pass_without_having_compared(folder, old, new):
    assert compare(folder, old, new, code=2)["error"]


def test_a_benchmark_that_failed_in_the_new_run_is_an_error(folder):
    folder.write("suites/core.yaml", "benchmarks: [{name: x, run: test ! -e broken}]")
    folder.gate("run", "--runs", "1", "--json", "old.json")
    folder.write("broken", "")
    folder.gate("run", "--runs", "1", "--json", "new.json", code=2)
    assert verdicts(folder.json("compare", "old.json", "new.json", code=2)) == {"x": "error"}


def test_the_memory_of_a_foreign_harness_is_gated(folder):
    for name, size in ("old", "1M"), ("new", "32M"):
        script(folder, {"a": 1})
        folder.write("suites/core.yaml", SUITE.replace(
            "cat", f"dd if=/dev/zero of=/dev/null bs={size} count=1; cat"))
        folder.gate("run", "--runs", "3", "--json", f"{name}.json")
    metrics = by_name(folder.json("compare", "old.json", "new.json", code=1))["micro/a"]["metrics"]
    assert metrics["peak_rss"]["verdict"] == "regressed"


def test_files_from_two_machines_get_a_warning(folder):
    for name in "old", "new":
        folder.write(name, run_file({"a": 1}, machine={"name": f"{name}-box"}))
    assert "different machines" in folder.json("compare", "old", "new")["warnings"][0]


def test_a_side_may_come_from_standard_input(folder):
    script(folder, {"a": 1}, "old.json")
    folder.gate("compare", "old.json", "-", input=run_file({"a": 2}), code=1)
    assert "standard input" in folder.gate("compare", "old.json", "-", input="", code=2).stderr


def test_a_file_that_is_absent_or_too_large_is_named(folder):
    script(folder, {"a": 1}, "old.json")
    assert "new.json" in folder.json("compare", "old.json", "new.json", code=2)["error"]
    assert "is no file" in folder.json("compare", "one.json", "two.json", code=2)["error"]
    with open(folder.path / "new.json", "wb") as file:
        file.truncate(64 * MIB + 1)
    assert "64 MiB" in folder.json("compare", "old.json", "new.json", code=2)["error"]


def commit_baselines(repo, **times):
    for machine, time in times.items():
        script(repo, {"micro/a": time}, f"baselines/core/{machine}.json")
    return repo.commit()


def test_revisions_are_compared_by_what_they_committed(repo):
    repo.write("baselines/README.md", "Not a suite")
    old, new = commit_baselines(repo, box=100), commit_baselines(repo, box=150)
    repo.write("baselines/core/box.json", "uncommitted")
    report = repo.json("compare", "HEAD^", "HEAD", code=1)
    assert (report["base"]["commit"], report["head"]["commit"]) == (old, new)
    assert by_name(report)["micro/a"]["suite"] == "core"
    assert verdicts(repo.json("compare", "HEAD", "HEAD^")) == {"micro/a": "improved"}
    assert "nowhere" in repo.json("compare", "HEAD", "nowhere", code=2)["error"]


def test_the_stricter_of_the_revisions_policies_holds(repo):
    repo.write("suites/core.yaml", "thresholds: {time: 60%}" + SUITE)
    commit_baselines(repo, box=100)
    commit_baselines(repo, box=150)
    repo.gate("compare", "HEAD^", "HEAD")
    repo.write("suites/core.yaml", "thresholds: {time: 900%}" + SUITE)
    commit_baselines(repo, box=300)
    repo.gate("compare", "HEAD^", "HEAD", code=1)


def test_what_was_accepted_between_the_revisions_is_not_a_failure(repo):
    branched(repo, {"a": 100}, record=True)
    script(repo, {"a": 150})
    repo.gate("accept", *STORED, "--reason", "Safer")
    repo.commit()
    assert verdicts(repo.json("compare", "main", "change")) == {"micro/a": "accepted"}


def test_a_machine_whose_baseline_is_stale_does_not_hide_another(repo):
    commit_baselines(repo, a=100, b=100, c=100)
    commit_baselines(repo, b=200, c=101)
    report = repo.json("compare", "HEAD^", "HEAD", code=1)
    assert "--machine c" in json.dumps(report["warnings"])
    assert repo.json("compare", "HEAD^", "HEAD", "--machine", "c")["status"] == "pass"
    assert "machine d" in repo.json("compare", "HEAD^", "HEAD", "--machine", "d", code=2)["error"]


def test_machine_finds_a_baseline_with_a_fingerprint(repo):
    commit_baselines(repo, **{"box-0a1b2c3d": 100, "box-large": 100})
    commit_baselines(repo, **{"box-0a1b2c3d": 100, "box-large": 200})
    assert repo.json("compare", "HEAD^", "HEAD", "--machine", "box")["status"] == "pass"


def test_revisions_with_no_machine_or_baseline_in_common(repo):
    repo.commit()
    commit_baselines(repo, one=100)
    assert "benchgate record" in repo.json("compare", "HEAD^", "HEAD", code=2)["error"]
    repo.git("rm", "-rq", "baselines")
    commit_baselines(repo, two=100)
    assert "share no machine" in repo.json("compare", "HEAD^", "HEAD", code=2)["error"]


def test_the_means_survive_an_import_and_are_gated(folder):
    for name, mean in ("old", 1), ("new", 3):
        time = {"unit": "ms", "samples": around(1, 0.01)}
        row = {"name": "x", "means": {"time": around(mean, 0.01)}, "metrics": {"time": time}}
        folder.write("given.json", json.dumps(
            {"format": "benchgate-run", "version": 1, "benchmarks": [row]}))
        folder.write(f"{name}.json", folder.gate("import", "given.json").stdout)
    [imported] = json.loads(folder.read("new.json"))["benchmarks"]
    assert imported["means"]["time"] == pytest.approx(around(3e6, 0.01))
    assert verdicts(folder.json("compare", "old.json", "new.json", code=1)) == {"x": "regressed"}

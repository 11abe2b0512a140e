"""What a suite asks for is gated, or the report says that it is not."""
import pytest

from scratch import by_name, verdicts
from scripted import STORED, SUITE, branched, script

OTHER = "  - {name: other, run: cat other.json, format: benchgate}\n"


@pytest.mark.parametrize("keys, said", [
    ("thresholds: {metrics: {querys: 0%}}", "did you mean 'queries'?"),
    ("thresholds: {metrics: {widgets: 0%}}", "only time, queries"),
    ("thresholds: {metrics: {allocations: 0%}}", "heap is not counted"),
    ("leaks: true", "heap is not counted"),
    ("thresholds: {leak: 1kB}", "leaks are looked for only")])
@pytest.mark.measures_all
def test_a_gate_on_what_is_not_measured_warns(repo, keys, said):
    branched(repo, {"a": {"time": 100, "queries": 5}}, keys + SUITE)
    report = repo.json("check", "--strict", code=1)
    assert len(report["warnings"]) == 1 and said in report["warnings"][0]
    assert verdicts(report) == {"micro/a": "unchanged"}


@pytest.mark.parametrize("options", [(), ("--filter", "other")])
def test_a_default_need_not_apply_to_every_result(repo, options):
    script(repo, {"c": 100}, "other.json")
    branched(repo, {"a": {"time": 100, "queries": 5}, "b": 100},
             "thresholds: {metrics: {queries: 0%}}" + SUITE + OTHER)
    repo.gate("check", "--strict", *options)


@pytest.mark.measures_all
def test_a_benchmarks_own_threshold_must_apply_to_it(repo):
    script(repo, {"c": 100}, "other.json")
    branched(repo, {"a": {"time": 100, "queries": 5}},
             SUITE + OTHER.replace("}", ", thresholds: {metrics: {queries: 0%}}}"))
    assert "gates nothing in other" in repo.json("check")["warnings"][0]


def test_a_gated_metric_that_the_baseline_lacks_warns_until_it_is_recorded(repo):
    branched(repo, {"a": 100}, record=True)
    repo.write("suites/core.yaml", "thresholds: {metrics: {queries: 0%}}" + SUITE)
    script(repo, {"a": {"time": 100, "queries": 5}})
    assert "the baseline lacks it" in repo.json("check", *STORED)["warnings"][0]
    repo.gate("record", "--runs", "3")
    repo.gate("check", "--strict", *STORED)


def move(repo, old, new):
    (repo.path / new).mkdir(parents=True, exist_ok=True)
    for name in "suites", "baselines", "result.json":
        repo.git("mv", f"{old}/{name}", f"{new}/{name}")


@pytest.mark.parametrize("mode", [(), STORED])
@pytest.mark.parametrize("old, new", [("svc/a", "svc/b"), (".", "svc/b"), ("svc/a", ".")])
def test_a_moved_project_keeps_its_base_and_its_policy(repo, old, new, mode):
    repo.write("README", "Text")
    repo.write(f"{old}/suites/core.yaml", "thresholds: {time: 2%}" + SUITE)
    script(repo, {"a": 100}, f"{old}/result.json")
    repo.gate("-C", old, "record", "--runs", "3")
    repo.commit()
    repo.git("checkout", "-q", "-b", "change")
    move(repo, old, new)
    assert verdicts(repo.json("-C", new, "check", "--strict", *mode)) == {"micro/a": "unchanged"}

    repo.write(f"{new}/suites/core.yaml", SUITE)
    script(repo, {"a": 104}, f"{new}/result.json")
    repo.commit()
    report = repo.json("-C", new, "check", "--head", "HEAD", *mode, code=1)
    assert "the project was in" in report["base"]["reason"]


def test_a_new_project_is_not_taken_for_one_that_was_removed(repo):
    for name in "one", "two", "three":
        repo.write(f"old/{name}.c", name)
    repo.write("old/suites/core.yaml", SUITE)
    script(repo, {"a": 100}, "old/result.json")
    repo.commit()
    repo.git("checkout", "-q", "-b", "change")
    repo.git("rm", "-qr", "old")
    repo.write("new/suites/core.yaml", SUITE)
    script(repo, {"a": 300}, "new/result.json")
    assert verdicts(repo.json("-C", "new", "check")) == {"micro/a": "new"}


@pytest.mark.parametrize("head", [(), ("--head", "HEAD")])
@pytest.mark.parametrize("glob, links", [
    ("app", {"app/lib": "../lib"}),
    ("app/lib/*.json", {"app/lib": "../lib"}),
    ("app", {"app/data": "../lib/result.json"}),
    ("app", {"app/lib": "../middle/lib", "middle/lib": "../lib", "app/loop": "loop"})])
def test_inputs_see_through_symbolic_links(repo, glob, links, head):
    for link, target in links.items():
        (repo.path / link).parent.mkdir(exist_ok=True)
        (repo.path / link).symlink_to(target)
    script(repo, {"a": 100}, "lib/result.json")
    branched(repo, {}, f"inputs: ['{glob}']" + SUITE.replace("cat ", "cat lib/"))
    repo.write("README", "Text")
    repo.commit()
    assert verdicts(repo.json("check", *head)) == {"micro": "skipped"}
    script(repo, {"a": 300}, "lib/result.json")
    repo.commit()
    repo.gate("check", *head, code=1)


@pytest.mark.parametrize("name", ["more.YAML", "more.Yml"])
def test_a_suites_ending_may_be_in_capitals(repo, name):
    script(repo, {"c": 100}, "other.json")
    repo.write(f"suites/{name}", "benchmarks:\n" + OTHER)
    branched(repo, {"a": 100})
    script(repo, {"c": 300}, "other.json")
    for operands in (), ("more",):
        assert by_name(repo.json("check", *operands, code=1))["other/c"]["suite"] == "more"


def test_a_suite_in_a_subfolder_is_pointed_out(repo):
    repo.write("suites/data/settings.yaml", "size: 3\n")
    repo.write("suites/_nightly/long.yaml", SUITE)
    branched(repo, {"a": 100})
    repo.gate("check", "--strict")
    repo.write("suites/io/disk.yaml", SUITE)
    assert "suites/io/disk.yaml" in repo.json("check", "--strict", code=1)["warnings"][0]
    assert "suites/io/disk.yaml" in repo.gate("run", "--runs", "1").stderr
    repo.gate("check", "--strict", "core")
    (repo.path / "suites/core.yaml").unlink()
    assert "suites/io/disk.yaml" in repo.gate("check", code=2).stderr

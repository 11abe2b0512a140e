"""`record`: what a baseline holds, and what becomes of the one that was there."""
import json
import shutil
import socket

import pytest

from scratch import ROOT, by_name, verdicts
from scripted import STORED, SUITE, branched, run_file, script, values

BASELINE = "baselines/core/box.json"
TWO = """
    benchmarks:
      - {name: one, run: cat one.json, format: benchgate}
      - {name: two, run: cat two.json, format: benchgate}
    """
DAMAGE = {
    "cut short": (run_file({"micro/a": 1})[:-20], "box.json"),
    "empty": ("", "box.json"),
    "not ours": ('{"benchmarks": []}', "format"),
    "conflict": (f"<<<<<<< ours\n{run_file({})}\n=======\n{run_file({})}\n>>>>>>> theirs\n",
                 "conflict"),
    "newer": (run_file({"micro/a": 1}, version=2), "newer"),
}


def record(project, *options, **more):
    project.gate("record", "--runs", "3", "--machine", "box", *options, **more)
    return json.loads(project.read(BASELINE))


@pytest.fixture
def recorded(folder):
    folder.write("suites/core.yaml", TWO)
    script(folder, {"a": {"time": 10, "peak_rss": 1}, "b": {"time": 20, "peak_rss": 1}}, "one.json")
    script(folder, {"a": {"time": 30, "peak_rss": 1}}, "two.json")
    record(folder)
    return folder


def test_it_writes_one_file_and_says_what_to_do_with_it(repo):
    base = branched(repo, {"a": 100})
    said = repo.gate("record", "--runs", "3", cwd="suites").stdout
    path, = repo.path.glob("baselines/core/*")
    baseline = json.loads(path.read_text())
    assert f"wrote ../baselines/core/{path.name}" in said and "Commit" in said
    assert (baseline["commit"], baseline["machine"]["name"]) == (base, path.stem)
    assert values(baseline) == {"micro/a": 100}
    assert repo.git("status", "--porcelain") == "?? baselines/"


def test_a_baseline_is_small_and_holds_nothing_personal(folder):
    folder.write("suites/core.yaml", """
        fingerprint: uname -n; pwd
        benchmarks: [{name: x, run: "true"}]
        """)
    folder.gate("record", "--runs", "200", env={"USER": "someone"})
    path, = folder.path.glob("baselines/core/*")
    text = path.read_text()
    time = by_name(json.loads(text))["x"]["metrics"]["time"]
    assert len(text) < 2500 and time["value"] == time["samples"][15]
    assert not any(word in text for word in [str(folder.path.parent), "someone"])
    assert socket.gethostname() not in json.loads(text)["machine"].values()


def test_one_changed_figure_is_one_changed_line(recorded):
    before = recorded.read(BASELINE).splitlines()
    script(recorded, {"b": {"time": 21, "peak_rss": 1}, "a": {"time": 10, "peak_rss": 1}},
           "one.json")
    record(recorded)
    after = recorded.read(BASELINE).splitlines()
    changed = [new for old, new in zip(before, after) if old != new]
    assert len(before) == len(after) and len(changed) == 1 and '"value": 21' in changed[0]


def test_entries_that_a_filter_left_out_are_kept(recorded):
    script(recorded, {"a": 11, "b": 21}, "one.json")
    script(recorded, {"a": 31}, "two.json")
    assert values(record(recorded, "--filter", "one/b")) == {"one/a": 10, "one/b": 21, "two/a": 30}


def test_the_entry_of_a_benchmark_that_failed_is_kept(recorded):
    recorded.write("one.json", "garbage")
    script(recorded, {"a": 31}, "two.json")
    assert values(record(recorded, code=2)) == {"one/a": 10, "one/b": 20, "two/a": 31}


def test_the_entry_of_a_benchmark_that_left_the_suite_is_kept(recorded):
    recorded.write("suites/core.yaml", TWO.replace("name: one", "name: three"))
    assert list(values(record(recorded))) == ["three/a", "three/b", "two/a", "one/a", "one/b"]


def test_a_result_that_its_program_no_longer_gives_is_dropped(recorded):
    script(recorded, {"a": 10}, "one.json")
    assert values(record(recorded)) == {"one/a": 10, "two/a": 30}


def test_nothing_is_written_where_nothing_was_measured(folder):
    folder.write("suites/core.yaml", "benchmarks: [{name: x, run: 'false'}]")
    folder.gate("record", code=2)
    assert not (folder.path / "baselines").exists()


def test_other_machines_and_the_files_mode_are_left_alone(recorded):
    path = recorded.path / BASELINE
    path.chmod(0o664)
    other = recorded.write("baselines/core/other.json", "not even JSON")
    record(recorded, umask=0o077)
    assert other.read_text() == "not even JSON" and path.stat().st_mode & 0o777 == 0o664


def test_samples_are_kept_for_every_figure_that_they_could_decide(folder):
    folder.write("suites/core.yaml", "thresholds: {metrics: {cpu_time: 10%}}" + SUITE)
    rate = {"unit": "items/s", "better": "higher", "value": 5}
    script(folder, {"a": {"items_per_second": rate, "cpu_time": 1, "allocations": 2}})
    kept = by_name(record(folder))["micro/a"]["metrics"]
    assert [name for name in kept if "samples" in kept[name]] == ["items_per_second", "cpu_time"]


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_baseline_is_not_replaced_nor_measured_for(folder, damage):
    text, word = DAMAGE[damage]
    folder.write("suites/core.yaml", "benchmarks: [{name: x, run: touch ran}]")
    folder.write(BASELINE, text)
    error = folder.gate("record", "--machine", "box", code=2).stderr
    assert word in error and "delete it first" in error
    assert folder.read(BASELINE) == text and not (folder.path / "ran").exists()


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_baseline_never_passes(repo, damage):
    text, word = DAMAGE[damage]
    repo.write(BASELINE, text)
    branched(repo, {"a": 1})
    assert word in repo.json("check", *STORED, "--machine", "box", code=2)["error"]
    assert word in repo.json("compare", "main", "main", code=2)["error"]


def test_files_of_version_1_open_whole(repo):
    fixtures = ROOT / "tests/fixtures"
    original = json.loads((fixtures / "baseline-v1.json").read_text())
    repo.write(BASELINE, (fixtures / "baseline-v1.json").read_bytes())
    branched(repo, {"a": {"time": 1500, "allocations": 3}},
             "thresholds: {metrics: {allocations: 0%}}" + SUITE)
    check = ("check", *STORED, "--machine", "box")
    assert verdicts(repo.json(*check, code=1)) == {"micro/a": "regressed"}

    shutil.copy(fixtures / "acceptance-v1.json", repo.write("baselines/core/accepted/x.json", ""))
    report = repo.json(*check)
    assert verdicts(report) == {"micro/a": "accepted"} and "now verified" in json.dumps(report)
    assert json.loads(repo.gate("import", BASELINE).stdout) == original
    assert record(repo)["benchmarks"][1:] == original["benchmarks"][1:]

"""`benchgate history`: committed baselines as series, and where they shifted."""
import json
import random

import pytest

from repositories import fast_import, follow

FILE = "baselines/core/ci.json"
MIB = 1 << 20


def baseline(**benchmarks):
    """Each benchmark is a time, or its metrics."""
    return json.dumps({"format": "benchgate-run", "version": 1, "benchmarks": [
        {"name": name, "metrics": each if isinstance(each, dict) else {"time": {"value": each}}}
        for name, each in benchmarks.items()]})


def acceptance(reason, benchmark):
    return json.dumps({"format": "benchgate-acceptance", "version": 1, "reason": reason,
                       "accepted": [{"benchmark": benchmark, "metric": "time", "ratio": 1.5}]})


def record(repo, *versions):
    """Commits each version, a baseline or several files, and returns the commits."""
    fast_import(repo, [(f"Record {number}", each if isinstance(each, dict) else {FILE: each})
                       for number, each in enumerate(versions)])
    return repo.git("rev-list", "--reverse", "main").split()


def values(history):
    return {(each["name"], each["metric"]): [point["value"] for point in each["points"]]
            for each in history["series"]}


def test_a_shift_is_shown_with_its_commit(repo):
    noise = random.Random(1)
    commits = record(repo, *(baseline(sort=noise.gauss(1e6 if number < 25 else 1.3e6, 2e4),
                                      hash=noise.gauss(500, 10)) for number in range(40)))
    sort, hash_ = repo.json("history")["series"]
    shift, = sort["shifts"]
    assert (shift["commit"], shift["ratio"]) == (commits[25], pytest.approx(1.3, abs=0.03))
    assert [point["commit"] for point in sort["points"]] == commits and hash_["shifts"] == []
    table = repo.gate("history").stdout
    assert "core on ci" in table and "▁" in table and "█" in table
    assert commits[25][:7] in table and "Record 25" in table and "1 shift in 40 commits" in table


def test_only_committed_first_parents_count(repo):
    for branch, time in [("main", 1), ("feature", 2), ("feature", 3)]:
        repo.git("checkout", "-q", "-B", branch)
        repo.write(FILE, baseline(a=time))
        repo.commit()
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "feature")
    repo.commit("Leave the baseline alone")
    repo.write(FILE, baseline(a=4))
    assert values(repo.json("history")) == {("a", "time"): [1, 3]}


def test_an_accepted_reason_goes_with_each_machines_next_recording(repo):
    other = "baselines/core/laptop.json"
    commits = record(repo, {FILE: baseline(a=100, b=10), other: baseline(a=200)},
                     {FILE: baseline(a=130, b=10),
                      "baselines/core/accepted/x.json": acceptance("Check bounds", "a")},
                     {other: baseline(a=250)},
                     {"baselines/core/accepted/y.json": acceptance("Not recorded yet", "a")})
    shifts = [[(shift["commit"], shift["accepted"]) for shift in each["shifts"]]
              for each in repo.json("history")["series"]]
    assert shifts == [[(commits[1], "Check bounds")], [], [(commits[2], "Check bounds")]]
    assert "accepted: Check bounds" in repo.gate("history").stdout


def test_a_jump_in_the_latest_recording_is_pointed_out(repo):
    record(repo, *(baseline(a=time) for time in [100, 101, 99, 150]))
    series, = repo.json("history")["series"]
    assert series["strays"] and series["shifts"] == [] and series["ratio"] == 1.5
    assert "too new to tell" in repo.gate("history").stdout


def test_entries_that_were_only_copied_are_no_measurements(repo):
    commits = record(repo, *(baseline(copied={"time": {"samples": [9, 10, 12]}},
                                      exact={"size": {"value": 5}}, fresh=time)
                             for time in [1, 2, 3]))
    assert values(repo.json("history")) == {
        ("copied", "time"): [10], ("exact", "size"): [5, 5, 5], ("fresh", "time"): [1, 2, 3]}
    assert ("copied", "time") not in values(repo.json("history", f"{commits[0]}.."))


def test_memory_is_shown_where_it_shifted(repo):
    record(repo, *(baseline(a={"peak_rss": {"value": size * MIB}, "time": {"value": 700 + number},
                               "peak_heap": {"value": MIB}, "allocations": {"value": size}})
                   for number, size in enumerate([8, 8, 8, 16, 16, 16])))
    assert list(values(repo.json("history"))) == [("a", "time"), ("a", "peak_rss")]
    assert list(values(repo.json("history", "--metric", "allocations"))) == [("a", "allocations")]


def test_a_new_unit_starts_a_new_series(repo):
    record(repo, *(baseline(a={"size": {"value": value, "unit": unit}})
                   for value, unit in [(1, "kB"), (1000, "B")]))
    assert [each["unit"] for each in repo.json("history")["series"]] == ["kB", "B"]


def test_choosing_what_to_show(repo):
    commits = record(repo, *({FILE: baseline(a=time, b=time),
                              "baselines/core/mac.json": baseline(a=10 * time),
                              "baselines/io/ci.json": baseline(c=time)} for time in [1, 2, 3, 4]))
    repo.write("suites/io.yaml", "")

    def shown(*arguments, **options):
        return values(repo.json("history", *arguments, **options))

    assert shown("../suites/io.yaml", cwd="suites") == {("c", "time"): [1, 2, 3, 4]}
    assert shown("--machine", "mac", "HEAD~2..") == {("a", "time"): [30, 40]}
    assert shown("--filter", "b", "--range", f"{commits[0]}..HEAD~1") == {("b", "time"): [2, 3]}
    assert shown("io", "--range", "HEAD~2") == shown("io", "..HEAD~2") == {("c", "time"): [1, 2]}
    assert shown("HEAD..HEAD~1") == {}
    for arguments, complaint in [
        ("cor", "choose from core, io"), ("--machine pc", "choose from ci, mac"),
        ("--metric tim", "choose from time"), ("--filter z", "picks no recorded benchmark"),
        ("a...b", "two dots"), ("nope..HEAD", "'nope' names no commit"), ("a..b c..d", "give one"),
        ("--baselines ..", "outside the repository"), ("--json suites", "cannot write"),
    ]:
        assert complaint in repo.gate("history", *arguments.split(), code=2).stderr


def test_a_project_below_the_root_with_baselines_elsewhere(repo):
    record(repo, {"lib/perf/core/ci.json": baseline(a=1), FILE: baseline(b=2)})
    repo.write("lib/suites/core.yaml", "")
    assert list(values(repo.json("history", "--baselines", "perf", cwd="lib"))) == [("a", "time")]
    assert "benchgate record" in repo.gate("history", cwd="lib").stdout


@pytest.mark.parametrize("damage", ["", baseline(a=2)[:-9], baseline(a=-2), "[]",
                                    baseline(a=2).replace('"version": 1', '"version": 9'),
                                    "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> other"])
def test_a_corrupt_old_file_is_skipped_with_a_warning(repo, damage):
    commits = record(repo, baseline(a=1), {FILE: damage, "baselines/core/accepted/x.json": "{"},
                     baseline(a=3))
    done = repo.gate("history", "--json", "-")
    history = json.loads(done.stdout)
    assert values(history) == {("a", "time"): [1, 3]} and len(history["warnings"]) == 2
    assert f"warning: skipped at {commits[1][:10]}: {FILE}" in done.stderr


def test_shallow_and_partial_clones_say_what_to_fetch(repo):
    record(repo, *(baseline(a=time) for time in [1, 2, 3, 4]))
    repo.git("config", "uploadpack.allowFilter", "true")
    shallow, partial = repo.clone("shallow", "--depth=2"), repo.clone("part", "--filter=blob:none")
    history = shallow.json("history")
    assert values(history) == {("a", "time"): [3, 4]}
    assert "warnings" not in shallow.json("history", "HEAD~1..")
    follow(shallow, history["warnings"][0])
    follow(partial, partial.gate("history", code=2).stderr)
    assert shallow.json("history") == partial.json("history") == repo.json("history")


def test_names_and_subjects_stay_text(repo):
    name, subject = "<b>\x1b[31m", "<script>alert(1)</script> \x1b]0;x\x07"
    fast_import(repo, [(subject, {FILE: baseline(**{name: time})})
                       for time in [100, 101, 99, 200, 201, 199]])
    done = repo.gate("history", "--html", "page.html", "--json", "history.json")
    assert "alert(1)" in done.stdout and "\x1b" not in done.stdout
    assert "&lt;script&gt;alert" in repo.read("page.html")
    assert "<script>alert" not in repo.read("page.html")
    assert json.loads(repo.read("history.json"))["commits"][0]["subject"] == subject


def test_without_a_history(folder):
    assert "not in a git repository" in folder.gate("history", code=2).stderr
    assert "no commit yet" in folder.init().gate("history", code=2).stderr
    folder.commit()
    assert folder.json("history", "--html", "page.html")["series"] == []

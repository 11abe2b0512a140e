"""`exit_codes` and `same_output`: what counts as a command having done its work."""
import json

import pytest

from scratch import by_name, verdicts
from scripted import branched


def suite(keys, run="run: sh job.sh"):
    return f"advisory: true\nbenchmarks: [{{name: x, {run}, {keys}}}]"


def start(repo, keys, base, head=None, **run):
    repo.write("job.sh", base)
    branched(repo, {}, suite(keys, **run))
    repo.write("job.sh", head or base)


def check(repo, *options, code=0):
    return repo.json("check", "--runs", "2", *options, code=code)


def error(repo):
    return by_name(check(repo, code=2))["x"]["message"]


@pytest.mark.parametrize("codes, job, complaint", [
    ("[0, 1]", "exit 1", None), ("1", "exit 1", None), ("any", "exit 77", None),
    ("[0, 1]", "exit 2", "status 2"), ("[1]", "exit 0", "status 0"),
    ("any", "absent-program", "status 127"), ("[0, 9, 137]", "kill -9 $$", "signal 9")])
def test_only_the_listed_codes_are_success(folder, codes, job, complaint):
    folder.write("job.sh", job)
    folder.write("suites/core.yaml", suite(f"exit_codes: {codes}"))
    result = by_name(folder.json("run", "--runs", "2", code=2 if complaint else 0))["x"]
    assert complaint in result["error"] if complaint else "allocations" in result["metrics"]


@pytest.mark.parametrize("key", ["setup", "prepare", "teardown"])
def test_the_codes_are_not_those_of_other_commands(folder, key):
    folder.write("suites/core.yaml", suite(f"exit_codes: any, {key}: 'false'", "run: 'true'"))
    assert key in by_name(folder.json("run", "--runs", "1", code=2))["x"]["error"]


@pytest.mark.parametrize("run", ["run: sh job.sh", "run: sh job.sh | cat",
                                 "stages: [{name: s, run: sh job.sh}]"])
@pytest.mark.measures_all
def test_the_arms_may_end_with_different_listed_codes(repo, run):
    start(repo, "exit_codes: [0, 3]", "exit 0", "exit 3", run=run)
    assert "ratio" in by_name(check(repo))["x"]["metrics"]["time"]


@pytest.mark.parametrize("keys, code", [("", 2), ("exit_codes: [1]", 0)])
def test_the_codes_cover_the_failures_that_hyperfine_ignores(folder, keys, code):
    timed = {"command": "grep", "mean": 1, "user": 1, "system": 0, "times": [1], "exit_codes": [1]}
    folder.write("out.json", json.dumps({"results": [timed]}))
    folder.write("suites/core.yaml", suite(keys, "run: cat out.json, format: hyperfine"))
    result = by_name(folder.json("run", "--runs", "1", code=code))["x/grep"]
    assert ("error" in result) == bool(code)


def test_wider_codes_count_from_the_next_change(repo):
    start(repo, "", "exit 0")
    repo.write("suites/core.yaml", suite("exit_codes: [0, 1]"))
    assert "loosened (exit_codes)" in by_name(check(repo))["x"]["message"]
    repo.write("job.sh", "exit 1")
    assert "`exit_codes` does not allow" in error(repo)
    repo.write("suites/core.yaml", suite("exit_codes: [0, 1]", "run: sh job.sh --strict"))
    assert by_name(check(repo))["x"]["message"] == "its command changed"


@pytest.mark.slow
@pytest.mark.parametrize("base, head, words", [
    ("seq 3", "seq 2; echo 4", "in line 3 head has `4`, and the base `3`"),
    ("seq 3", "true", "head has nothing more"),
    ("printf 'a\\0b'", "printf 'a\\0c'", "from byte 3"),
    ("head -c 65M /dev/zero; echo a", "head -c 65M /dev/zero; echo b", "past the first 64 MiB")])
def test_other_output_is_an_error_that_shows_the_difference(repo, base, head, words):
    start(repo, "same_output: true", base, head)
    assert words in error(repo)


def test_every_stages_output_counts(repo):
    start(repo, "same_output: true, warmup: 0", "echo a", "echo b",
          run="stages: [{name: s, run: sh job.sh}, {name: t, run: echo end}]")
    assert "head has `b`" in error(repo)


def test_what_is_particular_to_an_arm_is_no_difference(repo):
    start(repo, "same_output: true", "echo $PWD/file localhost:$BENCHGATE_PORT; echo $$ >&2")
    report = check(repo)
    assert "warnings" not in report and verdicts(report)["x"] != "error"


@pytest.mark.may_be_undecided
@pytest.mark.measures_all
def test_output_that_varies_blames_nobody(repo):
    start(repo, "same_output: true", "echo $$")
    assert "something else each time" in check(repo)["warnings"][0]


def test_dropping_same_output_counts_from_the_next_change(repo):
    start(repo, "same_output: true", "echo a")
    repo.write("suites/core.yaml", suite(""))
    assert "loosened (same_output)" in by_name(check(repo))["x"]["message"]
    repo.write("job.sh", "echo b")
    assert "same_output" in error(repo)


def test_stored_mode_says_that_it_cannot_compare_output(repo):
    start(repo, "same_output: true", "echo a")
    repo.gate("record", "--runs", "2")
    report = check(repo, "--mode", "stored", "--against", repo.commit())
    assert "`same_output` gates nothing" in report["warnings"][0]


@pytest.mark.parametrize("keys, words", [
    ("run: a, exit_codes: [256]", "no exit code"), ("run: a, exit_codes: [one]", "no exit code"),
    ("run: a, exit_codes: {a: 1}", "[0, 1]"), ("run: a, ready: b", "add its 'service'"),
    ("run: a, service: b, pairing: concurrent", "only the client"),
    ("run: a, size: b", "cannot go with 'size'"), ("size: /bin/sh", "from the project root"),
    ("run: a, format: go, same_output: true", "prints its results")])
def test_keys_that_make_no_sense_are_refused(folder, keys, words):
    folder.write("suites/core.yaml", f"benchmarks: [{{name: x, {keys}}}]")
    message = folder.gate("run", code=2).stderr
    assert "core.yaml:1:" in message and words in message

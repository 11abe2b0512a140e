"""The command line: help, mistakes, where output goes, and terminals."""
import contextlib
import json
import os
import pty
import re
import subprocess

import pytest

from scratch import BENCHGATE
from scripted import STORED, SUITE, branched, script

REPORTS = ("--junit", "out.xml", "--tap", "out.tap", "--json", "out.json", "--markdown", "out.md")


def test_every_command_has_help_that_fits_a_terminal(folder):
    overview = folder.gate("--help").stdout
    commands = re.findall(r"^  ([\w-]+)  ", overview, re.MULTILINE)
    assert {"check", "record", "run", "compare"} < set(commands)
    for command in commands:
        text = folder.gate(command, "--help").stdout
        assert text.startswith(f"usage: benchgate {command} ") and "\noptions:\n" in text
        assert max(map(len, text.splitlines())) <= 80
        assert folder.gate("help", command).stdout == text
    assert folder.gate(code=2).stderr == overview


def test_help_outranks_a_mistake(folder):
    assert folder.gate("run", "--nonsense", "-h").stdout.startswith("usage:")


def test_version(folder):
    assert re.fullmatch(r"benchgate \d+\.\d+\.\d+\n", folder.gate("--version").stdout)


@pytest.mark.parametrize("arguments, advice", [
    ("chekc", "did you mean 'check'?"),
    ("check --junti x", "did you mean --junit?"),
    ("run --strict", "takes no --strict"),
    ("check --strict=yes", "takes no value"),
    ("check --junit", "--junit FILE"),
    ("check --junit --strict", "--junit FILE"),
    ("check --mode fast", "paired or stored"),
    ("check --base a --against b", "only one"),
    ("run --runs 0", "more than zero"),
    ("run --runs 1.5", "whole number"),
    ("run --max-time 5", "--max-time"),
    ("record --machine ../x", "cannot name a file"),
    ("compare a", "needs OLD NEW"),
    ("compare a b c", "unexpected argument 'c'"),
    ("check --junit - --tap -", "two reports"),
    ("check --junit x --tap ./x", "two reports"),
    ("-C absent run", "cannot enter absent"),
    ("-C", "-C DIR"),
    ("--junit x check", "command comes first"),
    ("run", "benchgate init"),
    ("check", "not in a git repository"),
])
def test_a_mistake_gets_advice(folder, arguments, advice):
    done = folder.gate(*arguments.split(), code=2)
    assert done.stderr.startswith("benchgate: error: ") and advice in done.stderr


@pytest.mark.parametrize("arguments, suite, words", [
    (["check", "--nonsense"], SUITE, "unknown option"),
    (["check", "--runs", "0"], SUITE, "more than zero"),
    (["check", "--mode", "fast"], SUITE, "paired or stored"),
    (["check", "--against", "nowhere"], SUITE, "nowhere"),
    (["check", "absent"], SUITE, "there is no suite"),
    (["check"], "benchmark: []", "core.yaml:1:1"),
    (["check"], "build: exit 7" + SUITE, "status 7"),
    (["check", *STORED], SUITE, "no baseline"),
    (["compare", "result.json", "absent.json"], SUITE, "absent.json"),
    (["compare", "a", "b", "--machine", "a/b"], SUITE, "cannot name a file"),
])
def test_every_report_carries_the_error(repo, arguments, suite, words):
    branched(repo, {"a": 1}, suite)
    repo.gate(*arguments, *REPORTS, code=2)
    assert json.loads(repo.read("out.json"))["status"] == "error"
    assert "<error" in repo.read("out.xml") and "not ok" in repo.read("out.tap")
    for name in REPORTS[1::2]:
        assert words in repo.read(name).replace("\\", "")


@pytest.mark.parametrize("arguments", [
    "compare --json old.json new.json",
    "compare old.json new.json --json old.json",
    "compare old.json new.json --json ./old.json --nonsense",
    "run --json old.json --nonsense",
    "run --json old.json absent",
])
def test_a_slip_does_not_replace_a_file_of_results(folder, arguments):
    before = script(folder, {"a": 1}, "old.json").read_text()
    script(folder, {"a": 1}, "new.json")
    folder.gate(*arguments.split(), code=2)
    assert folder.read("old.json") == before


def test_the_table_makes_way_for_a_report(folder):
    script(folder, {"sort": 1})
    sides = ("compare", "result.json", "result.json")
    plain, with_tap = folder.gate(*sides), folder.gate(*sides, "--tap=-")
    assert "sort" in plain.stdout and not plain.stderr
    assert with_tap.stdout.startswith("TAP version 13") and with_tap.stderr == plain.stdout


def test_folders_can_be_moved(repo):
    repo.write("perf/core.yaml", SUITE)
    script(repo, {"a": 1})
    places = ("--suites", "perf", "--baselines", "perf/kept")
    repo.gate("record", "--runs", "3", *places)
    repo.commit()
    script(repo, {"a": 2})
    done = repo.gate("-C", "..", "-C", repo.path.name, "check", *STORED, *places, code=1)
    assert "--suites perf --baselines perf/kept" in done.stdout


def on_a_terminal(project, env):
    ours, theirs = pty.openpty()
    gate = subprocess.Popen([BENCHGATE, "check", *STORED], cwd=project.path, stdout=theirs,
                            stderr=theirs, env=project.env | {"TERM": "xterm"} | env)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):  # how a terminal says that its other end has closed
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert gate.wait() == 0
    return shown.decode()


@pytest.mark.parametrize("env, colour, progress", [
    ({}, True, True), ({"NO_COLOR": ""}, True, True), ({"NO_COLOR": "1"}, False, True),
    ({"TERM": "dumb"}, False, False),
])
def test_colour_and_progress_on_a_terminal(repo, env, colour, progress):
    branched(repo, {"a": 1}, record=True)
    shown = on_a_terminal(repo, env)
    assert bool(re.search(r"\033\[[\d;]*m", shown)) == colour
    assert ("core: micro, warming up" in shown) == progress
    assert "micro, run " not in shown.split("\r\033[K")[-1].splitlines()[0]


def test_neither_anywhere_else(repo):
    branched(repo, {"a": 1}, record=True)
    done = repo.gate("check", *STORED, env={"TERM": "xterm"})
    assert "\033" not in done.stdout and not done.stderr

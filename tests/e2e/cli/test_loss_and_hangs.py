"""Files are not lost to other processes, and nothing waits for ever."""
import fcntl
import json
import os
import resource
import signal
import subprocess
import time

import pytest

from scratch import BENCHGATE, by_name
from scripted import SUITE, branched, run_file, script


def start(project, *arguments):
    return subprocess.Popen([BENCHGATE, *arguments], cwd=project.path, env=project.env,
                            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                            stderr=subprocess.DEVNULL)


def test_records_that_run_at_once_all_reach_the_baseline(folder):
    folder.write("suites/core.yaml", SUITE + "    params: {n: [0, 1, 2, 3, 4, 5, 6, 7]}\n")
    script(folder, {"a": 100})
    records = [start(folder, "record", "--runs", "1", "--filter", f"micro/n={n}") for n in range(8)]
    assert [each.wait(60) for each in records] == [0] * 8
    [baseline] = folder.path.glob("baselines/core/*")
    assert len(by_name(json.loads(baseline.read_text()))) == 8


def test_a_leftover_draft_is_removed_and_one_in_use_is_not(folder):
    folder.write("suites/core.yaml", SUITE)
    script(folder, {"a": 100})
    leftover = folder.write("baselines/core/.benchgate-1.tmp", "{")
    in_use = folder.write("baselines/core/.benchgate-2.tmp", "{")
    with in_use.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        folder.gate("record", "--runs", "1")
    assert in_use.exists() and not leftover.exists()


def test_an_output_that_is_a_named_pipe_is_an_error(repo):
    branched(repo, {}, "benchmarks: [{name: a, run: rm -f o; mkfifo o, output: o, format: go}]")
    assert "named pipe" in repo.gate("check", code=2, timeout=60).stdout


def test_a_suite_that_is_a_named_pipe_is_an_error(repo):
    branched(repo, {"a": 100})
    os.mkfifo(repo.path / "suites/pipe.yaml")
    assert "named pipe" in repo.gate("check", code=2, timeout=60).stderr


def test_named_pipes_may_be_read_and_written_on_request(folder):
    folder.write("old.json", run_file({"a": 100}))
    for name in "new", "report":
        os.mkfifo(folder.path / name)
    compare = start(folder, "compare", "old.json", "new", "--json", "report")
    (folder.path / "new").write_text(run_file({"a": 200}))
    assert json.loads(folder.read("report"))["status"] == "fail"
    assert compare.wait(60) == 1


@pytest.mark.parametrize("arguments", [("pipe",), ("-",), ("old.json", "--json", "pipe")])
def test_an_interrupt_ends_the_wait_for_a_pipe(folder, arguments):
    folder.write("old.json", run_file({"a": 100}))
    os.mkfifo(folder.path / "pipe")
    compare = start(folder, "compare", "old.json", *arguments)
    time.sleep(0.3)
    compare.terminate()
    assert compare.wait(60) in (2, -signal.SIGTERM)


@pytest.mark.once
def test_running_out_of_memory_still_writes_the_reports(folder):
    with (folder.path / "huge.json").open("w") as huge:
        huge.truncate(60 << 20)

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (30 << 20, 30 << 20))

    folder.write("report.json", '{"status": "pass"}')
    folder.gate("compare", "huge.json", "huge.json", "--json", "report.json", "--junit", "r.xml",
                code=2, preexec_fn=limit)
    assert "out of memory" in json.loads(folder.read("report.json"))["error"]
    assert "out of memory" in folder.read("r.xml")

"""Commands that misbehave, interrupts, and files that cannot be written."""
import json
import os
import resource
import signal
import subprocess
import time

import pytest

from scratch import BENCHGATE, by_name, verdicts
from scripted import STORED, SUITE, branched, script

# A child, an orphan in a session of its own, and the script itself, all deaf to polite signals.
FAMILY = """
    trap '' INT TERM HUP
    sleep 60 & echo $! >> pids
    (setsid sleep 60 & echo $! >> pids)
    echo $$ >> pids
    """
HANGING = FAMILY + "touch ready; sleep 60\n"


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def survivors(project):
    pids = project.read("pids").split()
    assert len(pids) >= 3
    return [pid for pid in pids if os.path.exists(f"/proc/{pid}")]


def start(project, *arguments, **options):
    return subprocess.Popen([BENCHGATE, *arguments], cwd=project.path, env=project.env,
                            **dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL) | options)


def with_a_sound_one(keys):
    return f"benchmarks:\n- {{name: bad, {keys}}}\n- {{name: good, run: 'true'}}\n"


@pytest.mark.parametrize("keys, words", [
    ("run: 'echo last words; exit 3'", ["status 3", "last words"]),
    ("run: 'echo last words >&2; kill -SEGV $$'", ["signal 11", "last words"]),
    ("run: 'echo last words; sleep 60', timeout: 500ms", ["timed out", "last words"]),
    ("run: no-such-program", ["not on PATH"]),
    ("run: ./absent", ["could not start", "build"]),
    ("run: suites/core.yaml", ["chmod +x"]),
    ("run: 'true', dir: absent", ["`dir` does not exist"]),
    ("run: 'true', setup: 'false'", ["setup `false`"]),
    ("run: 'true', prepare: 'false'", ["prepare `false`"]),
    ("run: 'true', teardown: 'false'", ["teardown `false`"]),
    ("stages: [{name: a, run: 'true'}, {name: b, run: 'false'}]", ["stage b"]),
    ("run: 'echo >> n; test $(wc -l < n) != 3'", ["status 1"]),
    ("run: echo chatter, format: benchgate", ["no usable results", "chatter"]),
])
def test_a_failing_benchmark_is_an_error_and_the_others_still_run(folder, keys, words):
    folder.write("suites/core.yaml", with_a_sound_one(keys))
    done = folder.gate("run", "--runs", "3", "--json", "-", code=2)
    results = by_name(json.loads(done.stdout))
    assert results["bad"]["error"] and "time" in results["good"]["metrics"]
    assert all(word in done.stderr for word in words), done.stderr


def test_an_error_outranks_a_failure_and_shows_the_end_of_the_output(repo):
    repo.write("work", "true")
    branched(repo, {"a": 1}, SUITE + "  - {name: work, run: sh work}\n", record=True)
    script(repo, {"a": 2})
    repo.write("work", "seq 100000; exit 1")
    report = repo.json("check", *STORED, code=2)
    output = by_name(report)["work"]["output"]
    assert verdicts(report) == {"micro/a": "regressed", "work": "error"}
    assert output.endswith("99999\n100000") and len(output) < 1000


@pytest.mark.parametrize("suite, body, code", [
    ("benchmarks: [{name: x, run: sh family, timeout: 1s}]", HANGING, 2),
    ("benchmarks: [{name: x, run: sh family}]", FAMILY, 0),
    ("benchmarks: [{name: x, run: 'true', setup: sh family}]", FAMILY, 0),
    ("build: sh family\nbenchmarks: [{name: x, run: 'true'}]", FAMILY, 0),
])
def test_no_process_outlives_a_run(folder, suite, body, code):
    folder.write("suites/core.yaml", suite)
    folder.write("family", body)
    folder.gate("run", "--runs", "2", code=code, timeout=40)
    assert not survivors(folder)


def test_a_server_from_setup_lives_until_teardown(folder):
    folder.write("suites/core.yaml", """
        benchmarks:
          - name: x
            setup: sleep 60 & echo $! > pid
            run: kill -0 $(cat pid)
            teardown: kill $(cat pid)
        """)
    folder.gate("run", "--runs", "2")


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("step", ["build", "run"])
def test_an_interrupt_cleans_up_reports_and_ends_us_by_its_signal(repo, interrupt, step):
    repo.write("build", "")
    repo.write("run", "")
    branched(repo, {}, "build: sh build\nbenchmarks: [{name: x, run: sh run, teardown: touch end}]",
             record=True)
    (repo.path / "end").unlink()
    repo.write(step, HANGING)
    gate = start(repo, "check", *STORED, "--json", "report.json",
                 preexec_fn=lambda: signal.signal(interrupt, signal.SIG_DFL))
    eventually((repo.path / "ready").exists)
    gate.send_signal(interrupt)
    assert gate.wait(30) == -interrupt and not survivors(repo)
    assert "interrupted" in json.loads(repo.read("report.json"))["error"]
    assert (repo.path / "end").exists() == (step == "run")


@pytest.mark.parametrize("interrupt", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_record_leaves_the_old_baseline_and_no_process(repo, interrupt):
    repo.write("family", "")
    branched(repo, {"a": 1}, SUITE + "  - {name: x, run: sh family}\n", record=True)
    script(repo, {"a": 2})
    repo.write("family", HANGING)
    gate = start(repo, "record", "--runs", "3")
    eventually((repo.path / "ready").exists)
    gate.send_signal(interrupt)
    assert gate.wait(30) == -interrupt
    eventually(lambda: not survivors(repo))
    assert not repo.git("status", "--porcelain", "baselines")


def test_under_nohup_a_hangup_is_ignored(folder):
    folder.write("suites/core.yaml", """
        benchmarks: [{name: x, run: 'touch ready; until test -e go; do sleep 0.01; done'}]
        """)
    gate = start(folder, "run", "--runs", "1",
                 preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    eventually((folder.path / "ready").exists)
    gate.send_signal(signal.SIGHUP)
    folder.write("go", "")
    assert gate.wait(30) == 0


def test_compare_can_be_interrupted_while_it_waits_for_input(folder):
    script(folder, {"a": 1})
    os.mkfifo(folder.path / "pipe")
    gate = start(folder, "compare", "result.json", "pipe")
    with open(folder.path / "pipe", "w"):
        gate.terminate()
        assert gate.wait(10) == -signal.SIGTERM


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("keys, code, most_mib", [("", 0, 32), (", format: benchgate", 2, 100)])
def test_gigabytes_of_output_do_not_bloat_us(folder, keys, code, most_mib):
    folder.write("suites/core.yaml", f"""
        benchmarks: [{{name: x, run: 'test -e once || head -c 2G /dev/zero; touch once'{keys}}}]
        """)
    done = folder.run("/usr/bin/time", "-f", "%M", BENCHGATE, "run", "--runs", "1", code=code)
    assert int(done.stderr.split()[-1]) < most_mib * 1024
    assert ("limit of 64 MiB" in done.stdout) == (code == 2)


def test_a_command_that_reads_gets_nothing_of_our_input(folder):
    folder.write("suites/core.yaml", "benchmarks: [{name: x, run: cat >> seen}]")
    folder.gate("run", "--runs", "2", input="meant for another")
    assert folder.read("seen") == ""


def test_a_command_gets_ordinary_signals_and_no_descriptor_of_ours(folder):
    folder.write("suites/core.yaml", """
        benchmarks:
          - {name: files, run: exec ls /proc/self/fd > files}
          - {name: signals, run: cp --remove-destination /proc/self/status status}
        """)
    folder.gate("run", "--runs", "1")
    masks = dict(line.split(":") for line in folder.read("status").splitlines() if "Sig" in line)
    assert folder.read("files").split() == ["0", "1", "2", "3"]
    assert int(masks["SigBlk"], 16) == 0 == int(masks["SigIgn"], 16) >> (signal.SIGPIPE - 1) & 1


@pytest.mark.parametrize("closing", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_standard_descriptors_change_no_verdict(repo, closing):
    branched(repo, {"a": 1}, record=True)
    script(repo, {"a": 2})
    repo.run("sh", "-c", f'exec "$@" {closing}', "-", BENCHGATE, "check", *STORED, "--json", "out",
             code=1)
    assert verdicts(json.loads(repo.read("out"))) == {"micro/a": "regressed"}


@pytest.mark.parametrize("rest, code", [
    ("--json - >&-", 2), ("--json - > /dev/full", 2), ("> /dev/full", 2), ("--tap /dev/full", 2),
    ("--junit /dev/null --tap /dev/null", 0),
])
def test_output_that_is_lost_is_an_error(folder, rest, code):
    script(folder, {"a": 1})
    done = folder.run("sh", "-c", f'exec "$0" compare result.json result.json {rest}', BENCHGATE,
                      code=code)
    assert ("cannot write" in done.stderr) == (code == 2)


def test_a_reader_that_leaves_early_changes_no_verdict(folder):
    script(folder, {"a": 1})
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([BENCHGATE, "compare", "result.json", "result.json"], cwd=folder.path,
                          env=folder.env, stdout=writing)
    os.close(writing)
    assert done.returncode == 0


def test_a_write_that_fails_halfway_leaves_the_old_baseline_whole(repo):
    branched(repo, {"a": 1}, record=True)
    script(repo, {f"result-{number}": 1 for number in range(2000)})
    limit = 200_000  # enough for the launcher, which is kept in a file in memory
    done = repo.gate("record", "--runs", "1", code=2,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert "cannot write baselines/core/" in done.stderr and "wrote" not in done.stdout
    assert not repo.git("status", "--porcelain", "baselines")


@pytest.mark.parametrize("path", ["suites", "result.json/report.xml", "absent/"])
def test_an_unwritable_report_is_found_first_and_the_others_say_so(repo, path):
    branched(repo, {}, "benchmarks: [{name: x, run: touch ran}]")
    assert path in repo.json("check", "--junit", path, code=2)["error"]
    assert not (repo.path / "ran").exists()


def test_a_report_goes_through_a_link_and_into_a_new_folder(folder):
    script(folder, {"a": 1})
    link = folder.path / "link"
    link.symlink_to(folder.write("target", "old"))
    folder.gate("compare", "result.json", "result.json", "--tap", link, "--junit", "new/deep/x.xml")
    assert link.is_symlink() and folder.read("target").startswith("TAP version 13")
    assert "<testcase" in folder.read("new/deep/x.xml")


def test_the_end_of_one_very_long_line_is_shown(folder):
    folder.write("suites/core.yaml", "benchmarks: [{name: x, run: 'printf %09000dend 0; false'}]")
    assert "00end" in folder.gate("run", code=2).stdout

"""Long commands take turns where that is safe. A command knows that it did by its SIGCONTs."""
import os
import subprocess

import pytest

from scratch import by_name

PROGRAM = """\
import os, signal, socket, threading, time
resumed = []
signal.signal(signal.SIGCONT, lambda *_: resumed.append(1))

def spin(seconds, clock=time.thread_time):
    until = clock() + seconds
    while clock() < until:
        sum(range(20000))  # reading this clock is a system call

{}
with open("resumed", "a") as log:
    print(len(resumed), file=log)
"""
SPIN = "spin(0.25)"


def start(repo, base, head=None, keys=""):
    repo.write("suites/core.yaml",
               f"{keys}\nbenchmarks: [{{name: x, run: /usr/bin/python3 -S program.py}}]")
    repo.write("program.py", PROGRAM.format(base))
    repo.commit()
    repo.write("program.py", PROGRAM.format(head or base) + "# changed\n")


def resumptions(repo):
    return [int(count) for count in repo.read("resumed").split()]


def ratio(report):
    return by_name(report)["x"]["metrics"]["time"]["ratio"]


@pytest.mark.slow
@pytest.mark.parametrize("work", [
    SPIN, SPIN + "; open('own-file', 'w')",
    "other = threading.Timer(0, int); other.start(); other.join(); " + SPIN,
    SPIN + "; open(os.environ['HOME'] + f'/{os.getpid()}', 'w')",
    SPIN + "; import tempfile; tempfile.TemporaryFile(dir=os.environ['HOME'])",
])
def test_a_long_command_takes_turns(repo, work):
    start(repo, work)
    repo.gate("check", "--runs", "1")
    assert max(resumptions(repo)) > 5


@pytest.mark.slow
@pytest.mark.parametrize("work, keys", [
    ("spin(0.01)", ""),
    (SPIN, "pairing: sequential"),
    (SPIN, "warmup: 0"),
    (SPIN, "prepare: touch $HOME/shared"),
    (SPIN + "; socket.create_server(('127.0.0.1', 0))", ""),
    (SPIN + "; open(os.environ['HOME'] + '/shared', 'w')", ""),
    (SPIN + "; os.mkdir(os.environ['HOME'] + '/lock'); os.rmdir(os.environ['HOME'] + '/lock')", ""),
    (SPIN + "; os.fsync(os.open('own-file', os.O_CREAT | os.O_WRONLY))", ""),
    ("threading.Thread(target=time.sleep, args=[0.1]).start(); " + SPIN, ""),
    (SPIN + "; os.fork() or (os.setsid(), os._exit(0)); os.wait()", ""),
    (SPIN + "; time.sleep(0.5)", ""),
])
def test_in_doubt_the_arms_run_one_after_the_other(repo, work, keys):
    start(repo, work, keys=keys)
    repo.gate("check", "--runs", "1")
    assert max(resumptions(repo)) == 0


@pytest.mark.slow
def test_a_file_written_through_a_link_is_shared(repo):
    repo.write(".gitignore", "data\n")
    repo.write("data/file", "")
    start(repo, SPIN + "; open('data/file', 'w')", keys="link: [data]")
    repo.gate("check", "--runs", "1")
    assert max(resumptions(repo)) == 0


@pytest.mark.slow
def test_turns_do_not_hide_added_sleeps(repo):
    start(repo, "for _ in range(50): spin(0.008)",
          "for _ in range(50): spin(0.008); time.sleep(0.005)")
    assert ratio(repo.json("check", "--runs", "1")) > 1.3
    assert max(resumptions(repo)) > 5


@pytest.mark.slow
def test_a_command_that_fails_in_turns_is_run_without_them(repo):
    start(repo, SPIN + "; resumed and (open('failed', 'w'), exit(1))")
    result = by_name(repo.json("check", "--runs", "1"))["x"]
    assert (repo.path / "failed").exists() and result["metrics"]["time"]["runs"] == 1


@pytest.mark.slow
def test_a_command_that_follows_the_clock_is_run_without_turns(repo):
    # As a loop that ends at a set time would, it does far less when it is stopped.
    start(repo, "spin(0.1); spin(0 if resumed else 0.4)")
    assert by_name(repo.json("check", "--runs", "1"))["x"]["metrics"]["time"]["head"] > 0.45e9


@pytest.mark.slow
@pytest.mark.parametrize("command", ["check", "doctor"])
def test_threads_without_a_spare_core_are_noted(repo, command):
    start(repo, "children = os.fork(), os.fork(); spin(0.2); children[1] and os.wait(); "
                "os.wait() if all(children) else os._exit(0)")
    one_core = {min(os.sched_getaffinity(0))}
    done = repo.gate(command, "--runs", "2", preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    assert "parallelism was not judged" in done.stdout, done.stdout


@pytest.mark.slow
def test_neighbours_do_not_add_to_the_time_of_threads(repo):
    # Two processes share one core, so their time is their CPU time. Neighbours make it tenfold.
    core = min(os.sched_getaffinity(0))
    start(repo, f"os.sched_setaffinity(0, [{core}]); child = os.fork(); spin(0.11); "
                "os.wait() if child else os._exit(0)")
    neighbours = [subprocess.Popen(["taskset", "-c", str(core), "sh", "-c", "while :; do :; done"])
                  for _ in range(18)]
    try:
        metrics = by_name(repo.json("check", "--runs", "1"))["x"]["metrics"]
    finally:
        for neighbour in neighbours:
            neighbour.kill()
            neighbour.wait()
    assert max(resumptions(repo)) > 5
    assert 0.75 < metrics["time"]["head"] / metrics["cpu_time"]["head"] < 4


def test_observing_does_not_get_in_a_debuggers_way(repo):
    start(repo, "import ctypes; child = os.fork(); "
                "child or os._exit(ctypes.CDLL(None).ptrace(0, 0, 0, 0)); "
                "assert os.wait()[1] == 0")
    assert by_name(repo.json("check", "--runs", "1"))["x"]["metrics"]["time"]["runs"] == 1
    assert len(resumptions(repo)) >= 2  # The observed warm-up got to its end too.

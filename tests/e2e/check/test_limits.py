"""Sandboxes, the machine's limits and other gates cost a check neither its life nor its verdict."""
import os
import resource
import signal

import pytest

from scratch import BENCHGATE, by_name, verdicts
from scripted import SUITE, branched, script
from test_faults import eventually, start

SANDBOX = """
    #include <errno.h>
    #include <linux/filter.h>
    #include <linux/seccomp.h>
    #include <sys/prctl.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    int main(int argc, char **argv)
    {
        struct sock_filter rules[] = {
            BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
            BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, FORBIDDEN, 1, 0),
            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
            BPF_STMT(BPF_RET | BPF_K, PENALTY),
        };
        struct sock_fprog program = {4, rules};
        if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
            prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0)
            execv(argv[1], argv + 1);
        return 77;
    }
    """
SPIN = "/usr/bin/python3 -S spin.py"


def sandbox(repo, call, penalty):
    """A program that runs its arguments where one system call has this penalty."""
    source, program = repo.write("../sandbox.c", SANDBOX), repo.path.parent / "sandbox"
    repo.run("cc", f"-DFORBIDDEN=SYS_{call}", f"-DPENALTY={penalty}", source, "-o", program)
    if repo.run(program, "/bin/true", code=None).returncode == 77:
        pytest.skip("this kernel has no seccomp")
    return program


@pytest.mark.once  # LeakSanitizer itself calls ptrace.
@pytest.mark.parametrize("call, penalty", [
    ("ptrace", "SECCOMP_RET_KILL_PROCESS"), ("ptrace", "SECCOMP_RET_KILL_THREAD"),
    ("ptrace", "SECCOMP_RET_TRAP"), ("process_vm_readv", "SECCOMP_RET_KILL_PROCESS"),
    ("sched_setattr", "SECCOMP_RET_KILL_PROCESS"), ("perf_event_open", "SECCOMP_RET_KILL_PROCESS"),
    ("sched_setaffinity", "SECCOMP_RET_KILL_PROCESS"),
])
def test_a_sandbox_that_kills_costs_no_verdict(repo, call, penalty):
    branched(repo, {"a": 100}, "build: sh -c true" + SUITE)
    script(repo, {"a": 200})
    repo.wrapper = [sandbox(repo, call, penalty)]
    assert verdicts(repo.json("check", code=1)) == {"micro/a": "regressed"}
    repo.gate("doctor", "--runs", "5", code=(0, 1))
    assert not list(repo.path.glob("core*"))


@pytest.mark.once
@pytest.mark.parametrize("cause, remedy", [("EAGAIN", "ulimit -u"), ("ENOMEM", "memory")])
def test_a_process_that_the_system_refuses_blames_no_command(folder, cause, remedy):
    if os.uname().machine != "x86_64":
        pytest.skip("vfork is no system call of its own here")
    folder.write("suites/core.yaml", "benchmarks: [{name: x, run: 'true'}]")
    folder.wrapper = [sandbox(folder, "vfork", f"(SECCOMP_RET_ERRNO|{cause})")]
    message = folder.gate("run", "--runs", "1", code=2).stderr
    assert "cannot start a process" in message and remedy in message and "#!" not in message


@pytest.mark.slow
@pytest.mark.parametrize("other", [f"run: {SPIN}, format: custom-smaller", "size: spin.py"])
@pytest.mark.parametrize("gains", [True, False])
@pytest.mark.may_be_undecided
def test_a_long_command_may_become_another_kind_of_benchmark(repo, other, gains):
    repo.write("spin.py", """
        import time
        while time.process_time() < 0.21:
            sum(range(20000))
        print('[{"name": "a", "unit": "ms", "value": 5}]')
        """)
    before, after = (f"run: {SPIN}", other)[::1 if gains else -1]
    branched(repo, {"a": 100}, SUITE + f"  - {{name: x, {before}}}\n")
    repo.write("suites/core.yaml", SUITE + f"  - {{name: x, {after}}}\n")
    found = verdicts(repo.json("check", "--runs", "1", code=(0, 1)))
    assert "x" in found and "error" not in found.values()


def test_what_a_service_prints_is_not_held(folder):
    folder.write("server.sh", """
        until [ -e go ]; do sleep 0.01; done
        head -c 300M /dev/zero
        blocks=$(stat -L -c %b /proc/$$/fd/1) && echo "$blocks" >held
        printf '\\nlast words\\n'
        echo $$ >pid && mv pid done
        exit 3
        """)
    folder.write("client.sh", """
        touch go
        until [ -e done ] && ! kill -0 "$(cat done)"; do sleep 0.01; done
        """)
    folder.write("suites/core.yaml", """
        service: sh server.sh
        ready: 'true'
        benchmarks: [{name: x, run: sh client.sh}]
        """)
    limit = 200 << 20
    done = folder.gate("run", "--runs", "1", code=2,
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert int(folder.read("held")) * 512 < 2 << 20 and "last words" in done.stdout


def test_every_teardown_starts_at_once_after_an_interrupt(repo):
    # Each waits for the other, so neither would end if they took turns.
    repo.write("teardown.sh", """
        echo >>"$HOME/began"
        until [ "$(wc -l <"$HOME/began")" = 2 ]; do sleep 0.01; done
        echo >>"$HOME/ended"
        """)
    repo.write("work.sh", 'echo >>"$HOME/runs"; [ "$(wc -l <"$HOME/runs")" -lt 4 ] || sleep 600')
    branched(repo, {}, "benchmarks: [{name: x, run: sh work.sh, teardown: sh teardown.sh}]")
    runs = repo.write("../home/runs", "")
    gate = start(repo, "check", "--all")
    eventually(lambda: len(runs.read_text()) == 4)
    gate.terminate()
    assert gate.wait(60) == -signal.SIGTERM
    assert (repo.home / "ended").read_text() == "\n\n"


def test_an_interrupt_ends_a_checkout(repo):
    # The base's blob becomes a pipe that nobody writes to, so libgit2 would wait for ever.
    repo.write("data", "the base's data")
    blob = repo.git("hash-object", "data")
    branched(repo, {"a": 100})
    repo.write("data", "head's data")
    repo.commit()
    stored = repo.path / ".git/objects" / blob[:2] / blob[2:]
    stored.unlink()
    os.mkfifo(stored)
    gate = start(repo, "check", "--json", "report.json")
    eventually(lambda: list(repo.home.glob(".cache/benchgate/builds/*/tree/.git/HEAD")))
    gate.terminate()
    assert gate.wait(60) == -signal.SIGTERM and "interrupted" in repo.read("report.json")
    assert "deadline" in repo.json("check", "--deadline", "200ms", code=2)["error"]
    assert not list(repo.home.glob(".cache/benchgate/builds/*/tree"))


@pytest.mark.parametrize("second", [["check"], ["run"], ["record"], ["doctor"],
                                    ["init", "other", "--", "sh", "work.sh"]])
def test_a_second_gate_waits_for_the_working_tree(repo, second):
    repo.write("work.sh", """
        echo "$GATE" >>"$HOME/runs"
        while [ -e "$HOME/hold" ]; do sleep 0.01; done
        """)
    branched(repo, {"a": 100}, "setup: sh work.sh\nmax_runs: 10" + SUITE)
    runs, hold = repo.write("../home/runs", ""), repo.write("../home/hold", "")
    repo.env["GATE"] = "first"
    first = start(repo, "check")
    eventually(runs.read_text)
    repo.env["GATE"] = "second"
    assert "another benchgate" in repo.json("check", "--deadline", "200ms", code=2)["error"]
    waiting = start(repo, *second)
    hold.unlink()
    assert first.wait(60) == 0 and waiting.wait(60) in (0, 1)
    order = runs.read_text().split()
    assert order == sorted(order) and order[-1] == "second"


def test_a_benchmark_may_run_benchgate_in_its_own_tree(folder):
    folder.write("inner/core.yaml", "benchmarks: [{name: inner, run: 'true'}]")
    folder.write("suites/core.yaml", "benchmarks: [{name: x, run: $GATE run inner/core.yaml "
                                     "--runs 1, timeout: 60s}]")
    run = folder.json("run", "--runs", "1", env={"GATE": str(BENCHGATE)})
    assert "time" in by_name(run)["x"]["metrics"]

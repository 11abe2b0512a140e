"""Failures that a command's own status hides, and references that fail by chance."""
import pytest

from scratch import by_name, verdicts
from scripted import SUITE, branched, script

REGRESSED = {"micro/a": "regressed"}
CRASH = "ulimit -c 0; kill -SEGV $$"


def with_program(repo, text):
    repo.write("program", f"#!/bin/sh\n{text}\n", executable=True)


def start(repo, command, top="", base="echo fine"):
    with_program(repo, base)
    repo.write("job.sh", f"{command}\ncat result.json")
    branched(repo, {"a": 100}, top + SUITE.replace("cat result.json", "sh job.sh"))


def check(repo, *options, code=0):
    return repo.json("check", "--no-explain", "--runs", "3", *options, code=code)


@pytest.mark.parametrize("command", ["./program | wc -l >&2", "./program >&2", ": $(./program)"])
@pytest.mark.parametrize("head, words", [(CRASH, "signal 11"), ("exit 3", "status 3")])
def test_a_part_of_a_command_that_newly_fails_is_an_error(repo, command, head, words):
    start(repo, command)
    with_program(repo, "echo last words >&2; " + head)
    result = by_name(check(repo, code=2))["micro"]
    assert "./program" in result["message"] and words in result["message"]
    assert "last words" in result["output"]


def test_a_program_that_is_gone_from_a_pipe_is_an_error(repo):
    start(repo, "./program | wc -l >&2")
    (repo.path / "program").unlink()
    assert "status 127" in by_name(check(repo, code=2))["micro"]["message"]


@pytest.mark.slow
def test_a_failure_is_seen_after_very_many_system_calls(repo):
    start(repo, "dd if=/dev/zero of=/dev/null bs=1 count=40000; ./program | wc -l >&2")
    with_program(repo, "exit 3")
    assert "status 3" in by_name(check(repo, code=2))["micro"]["message"]


def test_a_line_of_setup_that_newly_fails_is_an_error(repo):
    start(repo, "", "setup: ./program; true")
    with_program(repo, "exit 3")
    assert "within `setup`" in by_name(check(repo, code=2))["micro"]["message"]


@pytest.mark.parametrize("used_before", [False, True])
def test_a_line_of_the_build_that_newly_fails_is_an_error(repo, used_before):
    start(repo, "", "build: |\n  ./program\n  touch built")
    if used_before:
        check(repo)
    with_program(repo, "echo does not compile; exit 1")
    for _ in range(2):
        error = check(repo, code=2)["error"]
        assert "./program` exited with status 1" in error and "does not compile" in error


@pytest.mark.parametrize("base", [CRASH, "exit 3"])
def test_a_failure_in_every_arm_is_tolerated(repo, base):
    start(repo, "./program | wc -l >&2", "build: ./program; true\nsetup: ./program; true", base)
    script(repo, {"a": 300})
    for _ in ("built", "reused"):
        assert verdicts(check(repo, code=1)) == REGRESSED


@pytest.mark.parametrize("head", [
    "if ls absent; then :; fi", "yes | head -1", "sleep 60 & kill $!; wait",
    "grep -q x /dev/null; :", "absent-tool --version | cat"])
def test_a_new_failure_that_a_script_expects_is_no_error(repo, head):
    start(repo, "./program >&2", base="grep -q fine program")
    with_program(repo, head)
    assert verdicts(check(repo, "--strict")) == {"micro/a": "unchanged"}


@pytest.mark.parametrize("script_name", ["job.sh", "build.sh"])
def test_a_new_line_that_fails_on_the_projects_files_is_warned_of(repo, script_name):
    repo.write("build.sh", "true")
    start(repo, "", "build: sh build.sh")
    repo.write("new.sh", "exit 3")
    repo.write(script_name, "sh new.sh\n" + repo.read(script_name))
    assert "`sh new.sh` exited with status 3" in check(repo)["warnings"][0]


def test_asking_git_about_the_remote_is_no_failure_of_the_bases(repo):
    repo.git("remote", "add", "origin", repo.path)
    start(repo, "git remote get-url origin >&2")
    assert "clean copy" not in str(check(repo, "--strict", "--against", "main"))


def test_a_child_whose_failure_its_parent_ignores_is_an_error(repo):
    start(repo, "/usr/bin/python3 -Sc 'import subprocess; subprocess.run(\"./program\")' >&2")
    with_program(repo, "exit 3")
    assert "status 3" in by_name(check(repo, code=2))["micro"]["message"]


@pytest.mark.measures_all
def test_a_line_that_fails_only_in_a_used_working_tree_is_no_error(repo):
    repo.write(".gitignore", "out\n")
    start(repo, "", "build: ./program; true", base="test ! -e out && touch out")
    repo.write("out", "")
    assert verdicts(check(repo, "--strict")) == {"micro/a": "unchanged"}


def test_mending_a_crash_in_a_pipe_is_not_blamed(repo):
    start(repo, "./program | wc -l >&2", base=CRASH)
    with_program(repo, "echo fine")
    script(repo, {"a": 300})
    report = check(repo, code=2)
    assert verdicts(report) == {"micro/a": "inconclusive"} and "signal 11" in str(report)


def in_the_base(what, *at):
    """Does something on some of the base's calls."""
    return ("case $PWD in */builds/*) echo >>$HOME/calls; "
            f"case $(wc -l <$HOME/calls) in {'|'.join(map(str, at))}) {what};; esac; esac")


@pytest.mark.parametrize("calls", [[1], [3], [2, 3, 5]])
def test_a_base_that_dies_now_and_then_is_run_again(repo, calls):
    start(repo, in_the_base("kill -9 $$", *calls))
    script(repo, {"a": 300})
    assert verdicts(check(repo, code=1)) == REGRESSED


@pytest.mark.parametrize("key", ["build", "setup"])
def test_a_base_whose_build_or_setup_is_killed_once_is_run_again(repo, key):
    start(repo, "", f"{key}: ./program", base=in_the_base("kill -9 $$", 1))
    script(repo, {"a": 300})
    assert verdicts(check(repo, code=1)) == REGRESSED


FULL = "echo cc: No space left on device; exit 1"


@pytest.mark.parametrize("calls", [[1, 2], [3]])
def test_a_base_that_fills_the_disk_is_an_error(repo, calls):
    start(repo, in_the_base(FULL, *calls))
    assert "a disk filled up" in check(repo, code=2)["error"]


NO_SPACE = """
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Has the kernel answer the call with ENOSPC, and makes it. */
#define NO_SPACE(call, ...) (refuse(SYS_##call), syscall(SYS_##call, __VA_ARGS__))

static void refuse(unsigned number)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSPC),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules});
}

int main(void)
{
    int file = open("out", O_WRONLY | O_CREAT, 0666), device = open("/dev/null", O_WRONLY);
    return NO_SPACE(CALL) != -1 || errno != ENOSPC;
}
"""


@pytest.mark.parametrize("call, full", [
    ('pwrite64, file, "x", 1, 0', True),
    ("copy_file_range, 0, 0, file, 0, 1, 0", True),
    ('mkdirat, AT_FDCWD, "made", 0777', True),
    ('pwrite64, device, "x", 1, 0', False),
    ("pkey_alloc, 0, 0", False),  # as Node does, on a CPU without protection keys
    ('fsetxattr, file, "user.x", "x", 1, 0', False),
])
def test_no_space_means_a_full_disk_only_where_a_file_was_written(repo, call, full):
    repo.write("call.c", NO_SPACE.replace("CALL", call))
    repo.run("cc", "call.c", "-o", repo.home / "call")
    start(repo, f"{repo.home}/call || exit")
    script(repo, {"a": 101})
    assert ("a disk filled up" in (check(repo, code=2 if full else 0).get("error") or "")) == full


def test_a_full_disk_does_not_drop_the_baseline_commit(repo):
    with_program(repo, in_the_base(FULL, 2))
    branched(repo, {"a": 1000}, "build: ./program" + SUITE, record=True)
    script(repo, {"a": 1080})
    base = repo.commit()
    script(repo, {"a": 1120})
    assert "a disk filled up" in check(repo, "--against", base, code=2)["error"]
    assert verdicts(check(repo, "--against", base, code=1)) == {"micro/a": "drifted"}


def test_a_crash_inside_is_warned_of_where_no_base_runs(repo):
    start(repo, "./program | wc -l >&2", "mode: stored")
    repo.gate("record", "--runs", "3")
    base = repo.commit()
    with_program(repo, CRASH)
    assert "signal 11" in check(repo, "--against", base, "--strict", code=1)["warnings"][0]

"""The heap counter, on commands that know nothing of it."""
import os
import shutil

import pytest

from counting import PROGRAMS, count, valgrind_summary
from scratch import Project


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("heap") / "with space")
    own = project.write("own.c", """
        #include <stddef.h>
        static _Alignas(16) char pool[1 << 20], *top = pool;
        void *malloc(size_t size) { return (top += (size + 15) & ~15ul) - ((size + 15) & ~15ul); }
        void free(void *block) { (void)block; }
        """)
    for name, flags in {"cases": [], "static": ["-static"], "asan": ["-fsanitize=address"],
                        "own": [own]}.items():
        project.run("gcc", "-D_GNU_SOURCE", "-w", PROGRAMS / "heap_cases.c", *flags, "-o", name)
    project.run("gcc", "-shared", "-fPIC", own, "-o", project.home / "own.so")
    return project


def figures(peak, allocations, deallocations, allocated, leaked, **others):
    return {"exit": 0, "peak_heap": peak, "allocations": allocations,
            "deallocations": deallocations, "allocated_bytes": allocated,
            "deallocated_bytes": allocated - leaked, "leaked_bytes": leaked} | others


PAGE = os.sysconf("SC_PAGE_SIZE")


@pytest.mark.parametrize("case, wanted", [
    ("churn 0", figures(0, 0, 0, 0, 0)),
    ("family", figures(10_000_000, 9, 9, 11_111_111, 0)),
    ("edges", figures(PAGE, 3, 3, 40 + PAGE, 0)),
    ("forks", figures(1500, 7, 4, 2521, 21)),
    ("leak 123", figures(123, 1, 0, 123, 123)),
    ("killed 123", figures(123, 1, 0, 123, 123, exit=-9)),
    ("posix_spawn ./cases hold 50", figures(50, 2, 1, 55, 5)),
    ("execle ./cases hold 50", figures(50, 2, 1, 55, 5, leaked_bytes=0)),
    ("execlp ./cases hold 50", figures(50, 2, 1, 55, 5, leaked_bytes=0)),
])
def test_counts_are_exact(built, case, wanted):
    assert count(built, "./cases", *case.split()) == wanted


def test_threads_lose_nothing(built):
    idle, busy = (count(built, "./cases", "threads", rounds) for rounds in (0, 200_000))
    assert busy["allocations"] - idle["allocations"] == 800_000
    assert busy["deallocated_bytes"] - idle["deallocated_bytes"] == 80_000_000
    assert busy["leaked_bytes"] == idle["leaked_bytes"]


@pytest.mark.slow
@pytest.mark.once
def test_new_and_delete_are_counted(folder):
    folder.write("new.cc", """
        struct alignas(128) wide { char bytes[256]; };
        int main(int argc, char **) {
            if (argc > 1) { delete new long; delete[] new char[100]; delete new wide; new int; }
        }
        """)
    folder.run("g++", "-std=c++17", "new.cc", "-o", "new")
    idle, busy = count(folder, "./new"), count(folder, "./new", "go")
    assert [busy[name] - idle[name] for name in ("allocations", "allocated_bytes", "leaked_bytes")
            ] == [4, 368, 4]


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_a_wrapper_shell_adds_nothing_and_the_peak_is_the_largest_process(built, shell):
    line = "./cases hold 3000 | ./cases hold 2000 & ./cases leak 9 2>&-; wait"
    assert count(built, shutil.which(shell), "-c", line) == figures(3000, 3, 2, 5009, 9)


def test_a_shell_that_does_the_work_is_counted(built):
    assert count(built, "/bin/sh", "-c", "x=1")["allocations"] > 0
    line = "x=$(head -c 3000000 /dev/zero | tr '\\0' x)"
    assert count(built, "/bin/sh", "-c", line)["peak_heap"] > 3_000_000


@pytest.mark.parametrize("program, cause", [
    ("static", "statically linked"), ("asan", "sanitizer"), ("own", "another allocator")])
@pytest.mark.parametrize("way", ["", "./cases posix_spawn", "./cases execvp", "shell"])
@pytest.mark.measures_all
def test_what_cannot_be_counted_still_runs_and_says_why(built, program, cause, way):
    command = [*way.split(), f"./{program}", "hold", "50"]
    if way == "shell":
        command = ["/bin/sh", "-c", f"./cases hold 1 && ./{program} hold 50 && true"]
    result = count(built, *command)
    assert cause in result.pop("uncounted") and result == {"exit": 0}


def test_a_preloaded_allocator_stays_in_charge(built):
    result = count(built, "./cases", "hold", "50",
                   env={"COUNT_HEAP_PRELOAD": str(built.home / "own.so")})
    assert result["exit"] == 0 and "another allocator" in result["uncounted"]


def test_a_cleared_environment_is_noticed(built):
    assert "LD_PRELOAD" in count(built, "/usr/bin/env", "-i", "./cases", "hold", "1")["uncounted"]


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("command", [("gcc", "-dumpspecs"),
                                     ("sed", "-E", r"s/([0-9]+)7/<\1>/g", "words")])
def test_valgrind_agrees_on_real_programs(folder, command):
    folder.write("words", "".join(f"line {n * n}\n" for n in range(2000)))
    command = [shutil.which(command[0]), *command[1:]]
    ours = count(folder, *command)
    theirs = valgrind_summary(folder, *command)
    assert theirs["allocations"] > 50
    assert {name: ours[name] for name in theirs} == theirs

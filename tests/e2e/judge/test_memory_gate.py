"""Memory as the gate judges it. Time is advisory throughout, so that noise cannot fail a test."""
import shlex

import pytest

from counting import PROGRAMS, STATIC_LIBRARY
from scratch import by_name

MIB = 1 << 20
LINK = shlex.join(map(str, STATIC_LIBRARY))


def judge(repo, source, run, keys, base, head, code):
    """`base` and `head` hold the files that differ between the two sides."""
    repo.write(".gitignore", "program\n")
    repo.write("suites/memory.yaml", f"""
        build: gcc -O1 -w -D_GNU_SOURCE {PROGRAMS / source} $(cat flags) {LINK} -o program
        advisory: [time, peak_rss]
        min_runs: 5
        max_time: 200ms
        benchmarks:
          - {{name: it, run: '{run}', {keys}}}
        """)
    for side in base, head:
        for name, content in side.items():
            repo.write(name, f"{content}\n")
        if side is base:
            repo.commit()
    return by_name(repo.json("check", code=code))


def command(repo, case, base, head, code, keys="", flags=""):
    return judge(repo, "heap_cases.c", f"read n <n; ./program {case} $n", keys,
                 {"n": base, "flags": flags}, {"n": head}, code)["it"]


def library(repo, name, base, head, code, keys=""):
    return judge(repo, "library_cases.c", f"./program --filter {name}",
                 f"format: benchgate, {keys}", {"flags": base}, {"flags": head}, code)[f"it/{name}"]


def finding(result, metric):
    found = result["metrics"][metric]
    return found["base"], found["head"], found["verdict"]


@pytest.mark.parametrize("mebibytes, verdict", [(12, "unchanged"), (13, "regressed")])
@pytest.mark.measures_all
def test_peak_heap_fails_over_twenty_percent(repo, mebibytes, verdict):
    result = command(repo, "hold", 10 * MIB, mebibytes * MIB, int(verdict == "regressed"))
    assert finding(result, "peak_heap") == (10 * MIB, mebibytes * MIB, verdict)


@pytest.mark.slow
@pytest.mark.parametrize("mebibytes, verdict", [(12, "unchanged"), (13, "regressed")])
def test_a_library_benchmarks_peak_heap_does_too(repo, mebibytes, verdict):
    result = library(repo, "heap/table", "", f"-DTABLE_MIB={mebibytes}",
                     int(verdict == "regressed"))
    assert finding(result, "peak_heap") == (10 * MIB, mebibytes * MIB, verdict)


@pytest.mark.parametrize("keys, code", [("", 0), ("leaks: true", 1)])
@pytest.mark.measures_all
def test_a_commands_leak_fails_only_when_asked(repo, keys, code):
    result = command(repo, "leak", 20 * MIB, 22 * MIB, code, keys)
    assert result["metrics"]["leaked_bytes"]["head"] == 22 * MIB


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("base, verdict", [("", "regressed"), ("-DLEAKED=1", "inherited")])
@pytest.mark.measures_all
def test_a_page_leaked_per_iteration_fails_unless_the_base_leaks_it(repo, base, verdict):
    result = library(repo, "heap/leak", base, "-DLEAKED=1 -DUNRELATED", int(verdict == "regressed"))
    assert result["metrics"]["leaked_bytes"]["verdict"] == verdict


@pytest.mark.slow
@pytest.mark.once
def test_a_rare_leak_is_not_inherited_from_a_smaller_one(repo):
    result = library(repo, "heap/leak", "-DLEAKED=1", "-DLEAKED=1 -DRARELY_LEAKED=1000000", 1)
    assert result["metrics"]["leaked_bytes"]["verdict"] == "regressed"
    assert result["metrics"]["leaked_per_iteration"]["base"] == 4096


def test_a_failing_teardown_of_a_library_benchmark_is_an_error(repo):
    results = judge(repo, "library_cases.c", "./program --filter blocks",
                    "format: benchgate, teardown: 'false'", {"flags": ""}, {}, 2)
    assert list(results) == ["it"] and "teardown" in results["it"]["message"]


@pytest.mark.measures_all
def test_a_cache_is_not_a_leak(repo):
    result = library(repo, "heap/cache", "", "-DUNRELATED", 0)
    assert finding(result, "leaked_bytes") == (0, 0, "unchanged")


EXACT = "thresholds: {metrics: {allocations: 0%}}"


@pytest.mark.slow
@pytest.mark.parametrize("extra, verdict", [(0, "unchanged"), (1, "regressed")])
@pytest.mark.measures_all
def test_one_more_allocation_is_caught_in_a_command(repo, extra, verdict):
    result = command(repo, "churn", 100_000, f" {100_000 + extra}", extra, EXACT)
    assert result["metrics"]["allocations"]["verdict"] == verdict


@pytest.mark.slow
@pytest.mark.parametrize("extra, verdict", [(0, "unchanged"), (1, "regressed")])
@pytest.mark.measures_all
def test_one_more_allocation_is_caught_in_a_library_benchmark(repo, extra, verdict):
    result = library(repo, "blocks", "", f"-DBLOCKS={100 + extra}", extra, EXACT)
    assert finding(result, "allocations") == (101, 101 + extra, verdict)


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("flag, cause", [("-static", "statically linked"),
                                         ("-fsanitize=address", "sanitizer")])
@pytest.mark.parametrize("in_process", [False, True])
@pytest.mark.measures_all
def test_what_cannot_be_counted_is_still_timed_and_says_why(repo, flag, cause, in_process):
    if in_process:
        result = library(repo, "blocks", flag, f"{flag} -DUNRELATED", 0)
    else:
        result = command(repo, "hold", 1000, 1001, 0, flags=flag)
    assert "time" in result["metrics"] and "peak_heap" not in result["metrics"]
    assert cause in " ".join(result["notes"])

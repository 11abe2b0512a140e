"""The library that is preloaded into Catch2 programs, here into an imitation in C."""
import json
import time

import pytest

from scratch import by_name
from test_slices_rust_jmh_llama import AS_WRITTEN, IMITATIONS

pytestmark = [pytest.mark.slow, pytest.mark.once]
BASE, HEAD = "1", "10"


def check(repo, *flags, link=""):
    """Returns the report, and the program's events as (arm, event, the clock's gain in s)."""
    repo.env["CALLS"] = str(repo.home / "calls")
    repo.write(".gitignore", "/tests\n")
    repo.write("catch2.c", (IMITATIONS / "catch2.c").read_text())
    repo.write("suites/core.yaml", f"""
        build: cc -O1 -g -DWORK=$(cat work) {link} -o tests catch2.c
        benchmarks: [{{name: b, run: ./tests -r xml, format: catch2}}]
    """)
    repo.write("work", BASE)
    repo.commit()
    repo.write("work", HEAD)
    report = repo.json("check", *flags, code=1)
    assert AS_WRITTEN not in json.dumps(report)
    lead = time.clock_gettime(time.CLOCK_MONOTONIC) - time.clock_gettime(time.CLOCK_BOOTTIME)
    lines = [line.split() for log in repo.home.glob("calls.*") for line in log.open()]
    return report, [(arm, event, float(value) / 1e9 - lead)
                    for _, arm, event, value in sorted(lines, key=lambda line: int(line[0]))]


def last_round(events):
    return [(arm, event) for arm, event, _ in events if event != "calibrated"][-8:]


def test_the_arms_take_turns_at_each_benchmark(repo):
    steps = last_round(check(repo, "--no-explain")[1])
    assert [event for _, event in steps] == ["first", "done"] * 2 + ["second", "done"] * 2
    assert [arm for arm, _ in steps[:4]] in ([BASE] * 2 + [HEAD] * 2, [HEAD] * 2 + [BASE] * 2)


def test_the_clock_gains_only_until_the_first_benchmark(repo):
    _, events = check(repo, "--no-explain")
    assert 0.45 < max(gain for _, event, gain in events if event == "calibrated") < 0.55
    assert max(gain for _, event, gain in events if event in ("first", "second")) < 0.05


def test_a_profile_leaves_out_the_tests_other_benchmarks(repo):
    results = by_name(check(repo)[0])
    for name in "first", "second":
        functions = results[f"b/t/{name}"]["profile"]["functions"]
        assert [each["name"] for each in functions] == [name]


def test_a_static_program_is_still_run_in_slices(repo):
    report, events = check(repo, "--no-explain", link="-static")
    assert {each["verdict"] for each in by_name(report).values()} == {"regressed"}
    assert [event for _, event in last_round(events)] == ["first", "done", "second", "done"] * 2

"""`instructions` as a gate. Counts have no noise to speak of, so small changes are safe to test."""
import shlex
import shutil

import pytest

from counting import STATIC_LIBRARY
from scratch import ROOT, by_name

pytestmark = [pytest.mark.slow, pytest.mark.once]

COMMAND = "int main(void) { for (volatile long i = 0; i < STEPS; i++) continue; }"
LIBRARY = """
#include <benchgate/bench.h>
static void spin(bg_state *state, void *data)
{
    for (volatile long i = 0; i < 3000000; i++) continue;
    while (bg_next(state))
        for (volatile long i = 0; i < STEPS; i++) continue;
}
int main(int argc, char **argv)
{
    bg_suite *suite = bg_suite_new();
    bg_suite_add(suite, "spin", spin, 0);
    return bg_suite_main(suite, argc, argv);
}
"""
GATE = "thresholds: {metrics: {instructions: 1%}}"


def start(repo, base, head, keys=GATE, source=COMMAND, run="run: ./program"):
    repo.write(".gitignore", "/program\n")
    repo.write("suites/core.yaml", f"""
        build: cc -O1 -I{ROOT}/include -o program program.c {shlex.join(map(str, STATIC_LIBRARY))}
        advisory: [time, memory]
        max_runs: 5
        benchmarks:
          - {{name: it, {run}, {keys}}}
        """)
    repo.write("program.c", source.replace("STEPS", str(base)))
    repo.commit()
    repo.write("program.c", source.replace("STEPS", str(head)) + "/* changed */")


def instructions(report, name="it"):
    return by_name(report)[name]["metrics"]["instructions"]


@pytest.mark.parametrize("head, verdict", [(2000000, "unchanged"), (2040000, "regressed")])
@pytest.mark.measures_all
def test_two_percent_more_instructions_fail_a_gate_of_one(repo, head, verdict):
    start(repo, 2000000, head)
    found = instructions(repo.json("check", code=int(verdict == "regressed")))
    assert found["verdict"] == verdict
    assert found["ratio"] == pytest.approx(head / 2000000, abs=0.002)


def test_they_are_counted_only_when_asked_for(repo):
    start(repo, 1000, 1000, keys="")
    assert "instructions" not in by_name(repo.json("check"))["it"]["metrics"]


def test_a_budget_asks_for_them_too(repo):
    start(repo, 1000, 1000000, keys="budget: {instructions: 2000000}")
    assert "over its budget" in instructions(repo.json("check", code=1))["reason"]


@pytest.mark.measures_all
def test_stages_and_their_children_add_up(repo):
    start(repo, 2000000, 2000000,
          run="stages: [{name: a, run: ./program}, {name: b, run: ./program; ./program}]")
    report = repo.json("check")
    once, twice, total = (instructions(report, name)["head"] for name in ("it/a", "it/b", "it"))
    assert twice / once == pytest.approx(2, abs=0.1) and total == once + twice


def test_a_row_is_counted_per_operation_without_its_set_up(repo):
    start(repo, 1000, 1020, source=LIBRARY, run="run: ./program, format: benchgate")
    found = instructions(repo.json("check", code=1), "it/spin")
    assert 3000 < found["base"] < 10000 and found["ratio"] == pytest.approx(1.02, abs=0.002)


@pytest.mark.measures_all
def test_a_harness_that_takes_no_count_gets_a_warning(repo):
    start(repo, 1, 1, run="run: echo 'BenchmarkA 1 5 ns/op' | cat, format: go")
    report = repo.json("check")
    assert "instructions" in " ".join(report["warnings"])
    assert "number of iterations" in " ".join(report["results"][0]["notes"])


@pytest.mark.measures_all
def test_a_harness_keeps_its_own_count(repo):
    start(repo, 1, 1, run="run: echo 'BenchmarkA 1 5 ns/op 77 instructions' | cat, format: go")
    assert instructions(repo.json("check"), "it/BenchmarkA")["head"] == 77


@pytest.mark.measures_all
def test_without_any_counter_the_gate_warns(repo, tmp_path):
    start(repo, 1000, 1000)
    if instructions(repo.json("check"))["unit"] == "count":
        pytest.skip("this CPU's counter can be read")
    (tmp_path / "bin").mkdir()
    for program in "cc", "as", "ld":
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    report = repo.json("check", env={"PATH": str(tmp_path / "bin")})
    assert "instructions" in " ".join(report["warnings"])
    assert "install Valgrind" in " ".join(report["results"][0]["notes"])


def test_counts_from_two_sources_are_not_compared(repo):
    start(repo, 1000, 1000)
    repo.gate("record")
    baseline, = (repo.path / "baselines/core").glob("*.json")
    unit = instructions(repo.json("check"))["unit"]
    other = {"count": "simulated", "simulated": "count"}[unit]
    lines = [line.replace(unit, other) if '"instructions"' in line else line
             for line in baseline.read_text().splitlines()]
    baseline.write_text("\n".join(lines))
    repo.commit()
    found = instructions(repo.json("check", "--mode", "stored", "--against", "HEAD"))
    assert (found["verdict"], found["ratio"]) == ("changed", None)

"""`run`: what is executed, how often and where, and what is measured."""
import json
import os
import re

import pytest

from scratch import BENCHGATE, by_name
from scripted import SUITE, script, values

MIB = 1 << 20


def measure(project, suite, *options, runs=2, **more):
    project.write("suites/core.yaml", suite)
    return project.json("run", "--runs", runs, *options, **more)


def metrics(run, name):
    return by_name(run)[name]["metrics"]


def test_a_plain_command_has_every_figure_and_needs_no_repository(folder):
    run = measure(folder, "benchmarks: [{name: nap, run: sleep 0.02, items: 50}]", runs=3)
    figures = metrics(run, "nap")
    time = figures["time"]
    assert (run["format"], run["version"]) == ("benchgate-run", 1) and "commit" not in run
    assert (time["unit"], time["better"]) == ("ns", "lower")
    assert time["value"] == sorted(time["samples"])[1] >= 15e6
    assert time["p50"] <= time["p90"] <= time["p99"] <= max(time["samples"])
    assert figures["cpu_time"]["value"] < time["value"] and figures["cpu_percent"]["value"] < 60
    assert figures["ops_per_second"]["value"] == pytest.approx(1e9 / time["value"])
    assert figures["items_per_second"]["value"] == pytest.approx(50e9 / time["value"])
    assert figures["items_per_second"]["better"] == "higher"


def test_peak_rss_is_the_commands_own(folder):
    sizes = values(measure(folder, """
        benchmarks:
          - {name: large, run: dd if=/dev/zero of=/dev/null bs=64M count=1}
          - {name: tiny, run: "true"}
        """), "peak_rss")
    assert 64 * MIB < sizes["large"] < 72 * MIB
    assert MIB / 4 < sizes["tiny"] < 512 * os.sysconf("SC_PAGE_SIZE")  # 2 MiB, in 4 KiB pages


@pytest.mark.parametrize("command", ["./parent 'a b' c", "[./parent, a b, c]"])
def test_a_plain_command_is_started_without_a_shell(folder, command):
    folder.write("parent", '#!/bin/sh\necho "$(cat /proc/$PPID/comm) $#" > seen\n', executable=True)
    measure(folder, f"benchmarks:\n- name: x\n  run: {command}")
    assert folder.read("seen") == "bg-launcher 2\n"


def test_a_script_with_no_first_line_runs_as_in_a_shell(folder):
    folder.write("bare", "echo $1 > seen\n", executable=True)
    measure(folder, "benchmarks: [{name: x, run: ./bare word}]")
    assert folder.read("seen") == "word\n"


def test_steps_run_in_order_and_as_often_as_they_should(folder):
    measure(folder, """
        build: printf b >> log
        benchmarks:
          - name: x
            setup: printf s >> log
            prepare: printf p >> log
            stages: [{name: one, run: printf 1 >> log}, {name: two, run: printf 2 >> log}]
            teardown: printf t >> log
            warmup: 2
        """, runs=3)
    warm_ups, samples, heap_counts = 2, 3, 1
    assert folder.read("log") == "bs" + "p12" * (warm_ups + samples + heap_counts) + "t"


def test_untimed_steps_are_not_timed(folder):
    run = measure(folder, """
        benchmarks: [{name: x, warmup: 0, prepare: sleep 0.3, run: "true"}]
        """, runs=1)
    assert values(run)["x"] < 0.3e9


def test_a_pipeline_is_the_sum_of_its_stages(folder):
    run = measure(folder, """
        benchmarks:
          - name: etl
            stages: [{name: extract, run: "true"}, {name: load, run: sleep 0.01}]
        """, runs=1)
    times = values(run)
    assert list(times) == ["etl", "etl/extract", "etl/load"]
    assert times["etl"] == times["etl/extract"] + times["etl/load"]
    assert by_name(run)["etl/load"]["stage_of"] == "etl"


def test_params_env_and_dir_reach_the_command(folder):
    folder.write("work/keep", "")
    run = measure(folder, """
        env: {SHARED: suite, OWN: suite}
        benchmarks:
          - name: x
            params: {n: [1, 2], kind: [a]}
            env: {OWN: "own-${n}"}
            dir: work
            run: echo ${kind} $SHARED $OWN ${OUTER} $BENCHGATE_ROOT > seen-${n}
        """, env={"OUTER": "outer"}, cwd="work")
    assert list(by_name(run)) == ["x/n=1/kind=a", "x/n=2/kind=a"]
    assert folder.read("work/seen-2") == f"a suite own-2 outer {folder.path}\n"


@pytest.mark.parametrize("keys, options, samples", [
    ("min_runs: 7, max_time: 1ms", [], 7),
    ("max_runs: 3", [], 3),
    ("min_runs: 7", ["--runs", "2"], 2),
    ("max_time: 1h", ["--max-time", "1us"], 5),
])
def test_run_counts(folder, keys, options, samples):
    folder.write("suites/core.yaml", f"benchmarks: [{{name: x, run: 'true', {keys}}}]")
    assert len(metrics(folder.json("run", *options), "x")["time"]["samples"]) == samples


def test_a_process_gives_one_sample_of_each_result(folder):
    script(folder, {"a": [10, 20, 90], "b": {"time": 5, "misses": 7}})
    run = measure(folder, SUITE, runs=4)
    assert metrics(run, "micro/a")["time"]["samples"] == [20] * 4
    assert values(run, "misses") == {"micro/b": 7}


def test_an_earlier_runs_output_file_is_not_taken_for_this_ones(folder):
    script(folder, {"a": 1})
    suite = "benchmarks: [{name: x, run: %s, format: benchgate, output: result.json}]"
    assert values(measure(folder, suite % "touch result.json")) == {"x/a": 1}
    error = by_name(measure(folder, suite % "'true'", code=2))["x"]["error"]
    assert "result.json" in error and str(folder.path) not in error


@pytest.mark.parametrize("arguments, names", [
    ([], ["core/same", "sort/n=1", "sort/n=10", "more/same"]),
    (["more"], ["same"]),
    (["suites/more.yml"], ["same"]),
    (["--filter", "sort"], ["sort/n=1", "sort/n=10"]),
    (["--filter", "sort/n=1"], ["sort/n=1"]),
    (["--filter", "*=10", "--filter", "more/*"], ["sort/n=10", "same"]),
])
def test_suites_and_filters_pick_benchmarks(folder, arguments, names):
    folder.write("suites/more.yml", "benchmarks: [{name: same, run: 'true'}]")
    run = measure(folder, """
        benchmarks: [{name: same, run: 'true'}, {name: sort, run: 'true', params: {n: [1, 10]}}]
        """, *arguments, runs=1)
    assert list(by_name(run)) == names


@pytest.mark.parametrize("arguments, advice", [
    (["cor"], "choose from: core"),
    (["--filter", "nothing"], "no benchmark matches --filter 'nothing'"),
    (["--filter", "micro/nothing"], "no benchmark matches"),
    (["--suites", "elsewhere"], "benchgate init"),
])
def test_picking_nothing_is_an_error(folder, arguments, advice):
    folder.write("suites/core.yaml", SUITE)
    script(folder, {"a": 1})
    assert advice in folder.gate("run", *arguments, code=2).stderr


def test_the_table_has_human_units(folder):
    folder.write("suites/core.yaml", SUITE)
    script(folder, {"a": {"time": 1_200_000, "peak_rss": 8 * MIB}})
    table = folder.run(BENCHGATE, "-C", folder.path, "run", "--runs", "2", cwd="..").stdout
    assert re.search(r"micro/a +1\.20 ms", table) and "8.00 MiB" in table


def test_a_failed_build_spares_the_other_suites_and_marks_the_file(folder):
    folder.write("suites/a.yaml", "build: echo no compiler; exit 3" + SUITE)
    folder.write("suites/b.yaml", SUITE)
    script(folder, {"a": 1})
    done = folder.gate("run", "--runs", "1", "--json", "run.json", code=2)
    assert "no compiler" in done.stderr and "micro/a" in done.stdout
    assert values(json.loads(folder.read("run.json"))) == {"micro/a": 1}
    assert "did not finish" in folder.gate("compare", "run.json", "run.json", code=2).stderr

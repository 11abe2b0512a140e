"""`doctor`: a suite against itself."""
from scratch import by_name
from scripted import SUITE, script

DOCTOR = ("doctor", "--runs", "20")


def noisy(folder, figures):
    """A benchmark that reports each of the figures in turn."""
    folder.write("suites/core.yaml", SUITE.replace("cat result.json", "sh next.sh"))
    folder.write("next.sh", f"echo >>count; cat $(($(wc -l <count) % {len(figures)})).json")
    for number, figure in enumerate(figures):
        script(folder, {"a": figure, "steady": 100}, f"{number}.json")


def test_noise_is_measured_for_each_result_and_needs_no_repository(folder):
    noisy(folder, [100, 160, 250])
    results = by_name(folder.json(*DOCTOR))
    steady, unsteady = results["micro/steady"], results["micro/a"]
    assert (steady["noise"], steady["detectable"], steady["threshold"]) == (0, 0, 0.1)
    assert "advice" not in steady
    assert unsteady["noise"] > 0.2 and unsteady["detectable"] > 0.1 and unsteady["advice"]
    assert "1 of 2 can be gated" in folder.gate(*DOCTOR).stdout


def test_more_rounds_detect_less(folder):
    noisy(folder, [100, 160, 250])
    few, many = (by_name(folder.json("doctor", "--runs", runs))["micro/a"] for runs in (6, 60))
    assert many["detectable"] < few["detectable"]


def test_it_builds_and_sets_up_once(folder):
    folder.write("suites/core.yaml", """
        build: echo build >>log
        benchmarks:
          - {name: one, run: cat log, setup: echo setup >>log, teardown: echo teardown >>log}
          - {name: two, run: "false"}
        """)
    assert list(by_name(folder.json(*DOCTOR, "--filter", "one"))) == ["one"]
    assert folder.read("log").split() == ["build", "setup", "teardown"]


def test_failures_are_errors_that_the_report_carries(folder):
    script(folder, {"a": 100})
    folder.write("suites/core.yaml", SUITE + "  - {name: crash, run: 'false'}\n")
    report = folder.json(*DOCTOR, code=2)
    assert "status 1" in by_name(report)["crash"]["error"] and "micro/a" in by_name(report)
    assert "no benchmark matches" in folder.json(*DOCTOR, "--filter", "z", code=2)["error"]
    folder.write("suites/core.yaml", "build: exit 1" + SUITE)
    assert "does not build" in folder.json(*DOCTOR, code=2)["error"]

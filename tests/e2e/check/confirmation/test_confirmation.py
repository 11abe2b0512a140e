"""Failures and very large gains are measured a second time, and that measurement decides."""
import pytest

from scratch import by_name, verdicts
from scripted import SUITE, branched, script

TWICE = "setup: sh setup.sh" + SUITE.replace("cat result.json", "sh report.sh")
FLUKE = "it seemed worse once, but not when measured again"


def start(repo, results, keys=""):
    repo.write("setup.sh", "true")
    repo.write("report.sh", "cat result.json")
    return branched(repo, results, TWICE + keys)


def change(repo, *measurements):
    """Head reports the first results in its first measurement, and so on. The last ones stay."""
    for number, results in enumerate(measurements, 1):
        script(repo, results, f"{number}.json")
    script(repo, measurements[-1])
    repo.write("setup.sh", "echo >>$HOME/measurements")
    repo.write("report.sh", "own=$(wc -l <$HOME/measurements).json\n"
                            "if [ -e $own ]; then cat $own; else cat result.json; fi")


def measurements(repo):
    return len((repo.home / "measurements").read_text())


@pytest.mark.parametrize("flags", [(), ("--no-explain",)])
def test_a_failure_that_does_not_repeat_passes_with_a_note(repo, flags):
    start(repo, {"a": 100, "b": 100})
    change(repo, {"a": 200, "b": 100}, {"a": 101, "b": 100})
    results = by_name(repo.json("check", "--strict", *flags))
    assert (results["micro/a"]["verdict"], results["micro/a"]["notes"]) == ("unchanged", [FLUKE])
    assert results["micro/a"]["metrics"]["time"]["head"] == 101
    assert "notes" not in results["micro/b"] and measurements(repo) == 2


@pytest.mark.parametrize("metric, base, worse", [("time", 100, 200), ("peak_heap", 1e7, 2e7)])
def test_each_suspect_is_settled_by_itself(repo, metric, base, worse):
    def results(**figures):
        return {name: {"time": 100, metric: figure} for name, figure in figures.items()}

    start(repo, results(real=base, fluke=base, late=base))
    change(repo, results(real=worse, fluke=worse, late=base),
           results(real=worse, fluke=base, late=worse))
    assert verdicts(repo.json("check", code=1)) == {
        "micro/real": "regressed", "micro/fluke": "unchanged", "micro/late": "unchanged"}
    assert measurements(repo) == 2


@pytest.mark.parametrize("head, verdict, count", [
    (100, "unchanged", 1), (108, "slower", 1), (80, "improved", 1), (50, "improved", 2),
    (111, "regressed", 2)])
def test_only_failures_and_very_large_gains_are_measured_again(repo, head, verdict, count):
    start(repo, {"a": 100})
    change(repo, {"a": head})
    assert verdicts(repo.json("check", code=int(verdict == "regressed"))) == {"micro/a": verdict}
    assert measurements(repo) == count


def test_a_very_large_gain_that_does_not_repeat_is_no_gain(repo):
    start(repo, {"a": 100})
    change(repo, {"a": 20}, {"a": 100})
    assert verdicts(repo.json("check")) == {"micro/a": "unchanged"}


@pytest.mark.parametrize("setup", ["true", "rm -f used"])
def test_a_very_large_gain_that_is_a_crash_is_an_error(repo, setup):
    # The pipe hides the crash, and the run that is observed first does not have it.
    program = "#!/bin/sh\necho so far 20\n{}\necho so far 100\n"
    repo.write(".gitignore", "used\n")
    repo.write("program", program.format(""), executable=True)
    branched(repo, {}, f"""
        setup: {setup} && true
        benchmarks:
          - name: it
            run: ./program | cat
            format: text
            figures: [{{name: all, match: so far (.*), unit: ms}}]
        """)
    repo.write("program", program.format("[ -e used ] && ulimit -c 0 && kill -SEGV $$; : >used"))
    result, = repo.json("check", code=2)["results"]
    assert result["verdict"] == "error" and "signal 11" in result["message"]


@pytest.mark.parametrize("first", [200, 20])
def test_a_row_with_no_second_result_is_not_dropped(repo, first):
    start(repo, {"a": 100, "b": 100})
    change(repo, {"a": first, "b": 100}, {"b": 100})
    report = repo.json("check", code=2)
    assert verdicts(report) == {"micro/a": "error", "micro/b": "unchanged"}
    assert "no result when it was measured again" in by_name(report)["micro/a"]["message"]


def test_a_benchmark_that_breaks_in_its_second_measurement_is_an_error(repo):
    start(repo, {"a": 100})
    change(repo, {"a": 200}, {"a": 200})
    repo.write("2.json", "nonsense")
    assert "no usable results" in by_name(repo.json("check", code=2))["micro/a"]["message"]


def test_a_base_that_breaks_in_the_second_measurement_clears_nobody(repo):
    repo.write("setup.sh", "echo >>$HOME/bases; [ $(wc -l <$HOME/bases) = 1 ]")
    repo.write("report.sh", "cat result.json")
    branched(repo, {"a": 100}, TWICE)
    change(repo, {"a": 200})
    result = by_name(repo.json("check", code=2))["micro/a"]
    assert result["verdict"] == "inconclusive" and FLUKE not in result.get("notes", [])


def test_bisect_blames_no_commit_for_a_failure_that_does_not_repeat(repo):
    good = start(repo, {"a": 100})
    repo.commit("Innocent")
    change(repo, {"a": 200}, {"a": 100})
    repo.commit("Unlucky")
    found = repo.json("bisect", "micro/a", "--good", good)
    assert (found["outcome"], found["culprit"], measurements(repo)) == ("none", None, 2)


def test_bisect_is_not_led_astray_by_a_fluke_on_its_way(repo):
    good = start(repo, {"a": 100})
    change(repo, {"a": 200}, {"a": 100})
    repo.commit("Unlucky")
    repo.git("checkout", good, "--", "setup.sh", "report.sh")
    script(repo, {"a": 200})
    culprit = repo.commit("Slow")
    assert repo.json("bisect", "micro/a", "--good", good)["culprit"] == culprit
    assert measurements(repo) >= 2

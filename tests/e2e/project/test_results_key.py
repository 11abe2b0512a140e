"""`results:` gives single rows a policy of their own."""
import pytest

from scratch import by_name, verdicts
from scripted import STORED, SUITE, branched, script

USUAL = {"small/1": 100, "small/2": 100, "large": 100}


def suite(entries, more=""):
    return f"{SUITE}    results: {entries}\n{more}"


def statuses(report):
    return {name: result["status"] for name, result in by_name(report).items()}


@pytest.mark.parametrize("mode", [(), STORED])
@pytest.mark.parametrize("glob", ["'small/*'", "small", "micro/small", "'*/[12]'"])
def test_a_glob_picks_the_rows_that_it_tightens(repo, glob, mode):
    branched(repo, USUAL, suite(f"{{{glob}: {{thresholds: {{time: 3%}}}}}}"), record=True)
    script(repo, {"small/1": 104, "small/2": 102, "large": 104})
    assert verdicts(repo.json("check", *mode, code=1)) == {
        "micro/small/1": "regressed", "micro/small/2": "slower", "micro/large": "unchanged"}


def test_entries_apply_in_order_and_key_by_key(repo):
    branched(repo, USUAL, suite("""
      '*': {advisory: true, thresholds: {time: 50%}}
      small: {thresholds: {time: 20%}}
      small/2: {advisory: false}""", "    thresholds: {warn: 40%}\n"))
    script(repo, dict.fromkeys(USUAL, 130))
    assert statuses(repo.json("check", code=1)) == {
        "micro/small/1": "warn", "micro/small/2": "fail", "micro/large": "pass"}


@pytest.mark.measures_all
def test_a_row_can_have_a_budget_and_a_metric_of_its_own(repo):
    usual = {"a": 100, "b": {"time": 100, "queries": 5}}
    branched(repo, usual, suite("""
      a: {budget: {time: 101ns}}
      b: {thresholds: {metrics: {queries: 0%}}}"""))
    repo.gate("check", "--strict")
    script(repo, {"a": 102, "b": {"time": 102, "queries": 6}})
    results = by_name(repo.json("check", code=1))
    assert "budget" in results["micro/a"]["metrics"]["time"]["reason"]
    assert [results["micro/b"]["metrics"][name]["verdict"] for name in ("time", "queries")] == [
        "unchanged", "regressed"]


def test_gos_suffix_may_be_left_off(repo):
    branched(repo, {"BenchmarkA/small-8": 100}, suite("{'*/small': {thresholds: {time: 3%}}}"))
    script(repo, {"BenchmarkA/small-8": 104})
    repo.gate("check", code=1)


@pytest.mark.measures_all
def test_a_stage_has_only_its_own_budget(repo):
    branched(repo, {}, """
        advisory: [time, memory]
        max_runs: 10
        benchmarks:
          - name: etl
            stages: [{name: extract, run: sleep 0.01}, {name: load, run: sleep 0.01}]
            results: {'*': {budget: {cpu_time: 1ns}}, load: {budget: {peak_rss: 1B}}}
        """)
    reasons = {name: [metric for metric, each in result["metrics"].items()
                      if "budget" in each.get("reason", "")]
               for name, result in by_name(repo.json("check")).items()}
    assert reasons == {"etl": ["cpu_time"], "etl/extract": [], "etl/load": ["peak_rss"]}


TIGHT = "{small/1: {thresholds: {time: 3%}}}"


@pytest.mark.parametrize("before, after, worse", [
    (TIGHT, "{}", 104),
    (TIGHT, "{small/1: {thresholds: {time: 3%}}, '*/1': {thresholds: {time: 9%}}}", 104),
    ("{}", "{small/1: {thresholds: {time: 90%}}}", 150),
    ("{}", "{small/1: {thresholds: {metrics: {time: 90%}}}}", 150),
    ("{}", "{small/1: {advisory: true}}", 150),
    ("{small/1: {budget: {time: 101ns}}}", "{}", 102)])
def test_a_change_cannot_loosen_its_own_rows(repo, before, after, worse):
    branched(repo, USUAL, suite(before))
    repo.write("suites/core.yaml", suite(after))
    assert verdicts(repo.json("check")) == {
        "micro/small/1": "changed", "micro/small/2": "unchanged", "micro/large": "unchanged"}
    script(repo, USUAL | {"small/1": worse})
    assert verdicts(repo.json("check", code=1))["micro/small/1"] == "regressed"


def test_rewriting_a_glob_loosens_nothing(repo):
    branched(repo, USUAL, suite("{'small/*': {advisory: true}}"))
    repo.write("suites/core.yaml", suite("{small/1: {advisory: true}, small/2: {advisory: true}}"))
    repo.gate("check", "--strict")


def test_renaming_the_benchmark_sheds_no_entry(repo):
    branched(repo, USUAL, suite(TIGHT.replace("small", "micro/small")))
    repo.write("suites/core.yaml", SUITE.replace("micro", "nano"))
    script(repo, USUAL | {"small/1": 104})
    assert verdicts(repo.json("check", code=1))["nano/small/1"] == "regressed"


def test_revisions_are_compared_by_their_entries(repo):
    base = branched(repo, USUAL, suite(TIGHT), record=True)
    script(repo, dict.fromkeys(USUAL, 104))
    repo.gate("record", "--runs", "3")
    found = statuses(repo.json("compare", base, repo.commit(), code=1))
    assert found == {"micro/small/1": "fail", "micro/small/2": "pass", "micro/large": "pass"}


@pytest.mark.parametrize("entries, said", [
    ("{smal: {advisory: true}}", "`results.smal` gates nothing"),
    ("{small: {thresholds: {metrics: {queries: 0%}}}}", "no such metric")])
@pytest.mark.measures_all
def test_an_entry_that_gates_nothing_warns(repo, entries, said):
    branched(repo, USUAL, suite(entries))
    assert said in repo.json("check", "--strict", code=1)["warnings"][0]
    repo.gate("check", "--strict", "--filter", "micro/large")


@pytest.mark.parametrize("text, said", [
    (suite("[small]"), "takes a map"),
    (suite("{small: 3%}"), "takes a map"),
    (suite("{small: {time: 3%}}"), "put it under 'thresholds'"),
    (suite("{small: {max_time: 1s}}"), "only for the whole benchmark"),
    (suite("{small: {treshold: {}}}"), "did you mean 'thresholds'"),
    ("results: {}" + SUITE, "belongs to a benchmark"),
    ("benchmarks: [{name: a, run: 'true', results: {a: {advisory: true}}}]", "has one result")])
def test_mistakes_are_explained(folder, text, said):
    folder.write("suites/core.yaml", text)
    assert said in folder.gate("run", code=2).stderr

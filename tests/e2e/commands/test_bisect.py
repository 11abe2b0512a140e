"""`bisect` over histories with scripted results."""
import pytest

from repositories import fast_import
from scripted import SUITE, run_file

MIB = 1 << 20
BUILT = "build: cp result.json built.json && test \"$(cat state)\" = fine" + SUITE.replace(
    "result.json", "built.json")


def history(repo, figures, broken=(), crashing=(), suite_from=0):
    """One commit for each figure of micro/a, oldest first."""
    fast_import(repo, [(f"Step {number}", {
        "result.json": "nonsense" if number in crashing else run_file({"a": figure}),
        "state": "broken" if number in broken else "fine",
        "number": number,
    } | ({"suites/core.yaml": BUILT} if number >= suite_from else {}))
        for number, figure in enumerate(figures)])
    repo.git("reset", "-q", "--hard")
    return repo.git("rev-list", "--reverse", "HEAD").split()


def step(at, count=12):
    return [100] * at + [115] * (count - at)


def bisect(repo, good, *options, **keywords):
    return repo.json("bisect", "micro/a", "--good", good, *options, **keywords)


@pytest.mark.parametrize("at", [1, 7, 11])
def test_a_slowdown_is_found(repo, at):
    commits = history(repo, step(at))
    found = bisect(repo, commits[0])
    assert (found["outcome"], found["culprit"], found["metric"]) == ("found", commits[at], "time")
    assert found["step"]["ratio"] == found["total"]["ratio"] == pytest.approx(1.15)


def test_the_working_tree_is_not_touched(repo):
    commits = history(repo, step(5))
    repo.write("result.json", "work in progress")
    index = (repo.path / ".git/index").read_bytes()
    said = repo.gate("bisect", "core/micro/a", "--good", commits[0], "--bad", commits[9]).stdout
    assert f"{commits[5]} Step 5" in said and "confirmed against its parent" in said
    assert (repo.path / ".git/index").read_bytes() == index
    assert repo.git("status", "--porcelain", "--ignored") == "M result.json"
    assert repo.git("rev-parse", "HEAD") == commits[-1]


def test_growth_in_memory_is_found_and_a_metric_can_be_chosen(repo):
    commits = history(repo, [{"time": 100, "peak_heap": MIB * (10 if number < 4 else 20),
                              "allocations": 0 if number < 2 else 3} for number in range(8)])
    found = bisect(repo, commits[0])
    assert (found["metric"], found["culprit"]) == ("peak_heap", commits[4])
    assert bisect(repo, commits[0], "--metric", "allocations")["culprit"] == commits[2]
    assert bisect(repo, commits[0], "--metric", "time")["outcome"] == "none"
    assert "no colour" in bisect(repo, commits[0], "--metric", "colour", code=2)["error"]


def test_commits_older_than_the_suite_run_heads_definition(repo):
    commits = history(repo, step(3), suite_from=11)
    assert bisect(repo, commits[0])["culprit"] == commits[3]


def test_commits_that_do_not_build_or_run_are_stepped_over(repo):
    commits = history(repo, step(9), broken=(4, 5), crashing=(6,))
    assert bisect(repo, commits[0])["culprit"] == commits[9]


def test_a_step_among_broken_commits_names_them_all(repo):
    commits = history(repo, step(5), broken=(5, 6))
    found = bisect(repo, commits[0])
    assert (found["outcome"], found["culprit"]) == ("ambiguous", None)
    assert found["suspects"] == commits[5:8]


@pytest.mark.slow
@pytest.mark.parametrize("figures, outcome", [
    ([100 + 2 * number for number in range(12)], "gradual"),
    ([100] * 4, "none"), ([100, 150, 100], "none"), ([100, 100, 50], "none")])
def test_no_commit_is_named_for_a_gradual_change_or_none(repo, figures, outcome):
    found = bisect(repo, history(repo, figures)[0])
    assert (found["outcome"], found["culprit"], found["suspects"]) == (outcome, None, [])


def test_a_merge_is_not_blamed_for_what_the_trunk_had(repo):
    commits = history(repo, [100, 150])
    repo.git("checkout", "-q", "-b", "side", commits[0])
    good = repo.commit("Side")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "-m", "Merge", "side")
    assert bisect(repo, good)["culprit"] == commits[1]
    assert bisect(repo, commits[0])["culprit"] == commits[1]


def work(repo, name, cost, fine=True):
    """A commit that sets one part of the time. Branches that set different parts merge cleanly."""
    repo.write(f"parts/{name}", f"{cost}\n")
    repo.write("state", "fine" if fine else "broken")
    return repo.commit(f"Set {name}")


def summed(repo):
    """Starts a history in which the time is the sum of parts/, and 50 more if x and y meet."""
    repo.write("suites/core.yaml", BUILT.replace("cp result.json built.json", "sh sum.sh"))
    repo.write("sum.sh", f"""
        time=$(($(cat parts/* | tr '\\n' +)0))
        if [ -e parts/x ] && [ -e parts/y ]; then time=$((time + 50)); fi
        echo '{run_file({"a": 777})}' | sed s/777/$time/ >built.json
        """)
    return work(repo, "start", 100)


def branch(repo, name):
    repo.git("checkout", "-q", "-b", name)


def merge(repo, into, *branches):
    repo.git("checkout", "-q", into)
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", *branches)
    return repo.git("rev-parse", "HEAD")


@pytest.mark.slow
def test_the_search_goes_on_into_merged_branches(repo):
    good = summed(repo)
    branch(repo, "outer")
    on_branch = work(repo, "a", 0)
    branch(repo, "inner")
    work(repo, "b", 0)
    culprit = work(repo, "c", 30)
    work(repo, "d", 0)
    inner = merge(repo, "outer", "inner")
    work(repo, "e", 0)
    outer = merge(repo, "main", "outer")
    work(repo, "f", 0)
    for start in good, on_branch:
        found = bisect(repo, start)
        assert (found["culprit"], found["merges"]) == (culprit, [outer, inner])
    assert f"merged by:\n  {inner} Merge\n  {outer}" in repo.gate(
        "bisect", "micro/a", "--good", good).stdout


@pytest.mark.slow
@pytest.mark.parametrize("before, trunk, after", [(40, -45, 0), (0, 12, 40)])
def test_what_a_branch_took_from_the_trunk_is_not_held_against_it(repo, before, trunk, after):
    summed(repo)
    branch(repo, "side")
    early = work(repo, "a", before)
    work(repo, "b", 0)
    repo.git("checkout", "-q", "main")
    good = work(repo, "c", trunk)
    merge(repo, "side", "main")
    late = work(repo, "d", after)
    merge(repo, "main", "side")
    assert bisect(repo, good)["culprit"] == (early if before else late)


def test_any_branch_of_an_octopus_is_searched(repo):
    good = summed(repo)
    for name, cost in ("one", 0), ("two", 30):
        repo.git("checkout", "-q", "-b", name, good)
        culprit = work(repo, name, cost)
    merge(repo, "main", "one", "two")
    assert bisect(repo, good)["culprit"] == culprit


@pytest.mark.slow
@pytest.mark.parametrize("parts, why", [
    ([("y", 0)], "the merge made it"),
    ([(f"step{number}", 3) for number in range(10)], "spread over")])
def test_a_merge_stays_the_culprit_if_no_commit_of_its_branch_is(repo, parts, why):
    good = summed(repo)
    branch(repo, "side")
    for name, cost in parts:
        work(repo, name, cost)
    repo.git("checkout", "-q", "main")
    work(repo, "x", 0)
    culprit = merge(repo, "main", "side")
    assert (bisect(repo, good)["culprit"], bisect(repo, good)["merges"]) == (culprit, [])
    assert why in repo.gate("bisect", "micro/a", "--good", good).stdout


@pytest.mark.slow
def test_a_merge_stays_the_culprit_if_its_branch_forked_from_a_broken_commit(repo):
    summed(repo)
    work(repo, "a", 0, fine=False)
    branch(repo, "side")
    work(repo, "b", 30)
    repo.git("checkout", "-q", "main")
    good = work(repo, "c", 0)
    culprit = merge(repo, "main", "side")
    said = repo.gate("bisect", "micro/a", "--good", good).stdout
    assert f"{culprit} Merge" in said and "could not be measured" in said


@pytest.mark.slow
@pytest.mark.parametrize("metric, before, after", [
    ("time", 100, 80), ("time", 1000, 1), ("peak_heap", 20 * MIB, 10 * MIB)])
def test_a_speedup_is_found_and_blames_nobody(repo, metric, before, after):
    commits = history(repo, [{"time": 100, metric: before if number < 5 else after}
                             for number in range(9)], broken=(2,), crashing=(6,))
    found = bisect(repo, commits[0])
    assert (found["outcome"], found["culprit"]) == ("none", None)
    assert (found["speedup"]["culprit"], found["speedup"]["metric"]) == (commits[5], metric)
    assert found["speedup"]["step"]["ratio"] == pytest.approx(after / before)
    assert f"{commits[5]} Step 5" in repo.gate("bisect", "micro/a", "--good", commits[0]).stdout


def test_a_rows_own_threshold_sets_what_is_worth_finding(repo):
    commits = history(repo, [100, 100, 103, 103])
    assert "speedup" not in bisect(repo, commits[0])
    assert bisect(repo, commits[0])["outcome"] == "none"
    repo.write("suites/core.yaml", BUILT + "    results: {a: {thresholds: {time: 2%}}}\n")
    assert bisect(repo, commits[0])["culprit"] == commits[2]


def test_what_cannot_be_searched_is_an_error(repo):
    def refusal(name, *options):
        return repo.json("bisect", name, *options, code=2)["error"]

    commits = history(repo, step(2, 4), broken=(0,))
    assert "--good" in repo.gate("bisect", "micro/a", code=2).stderr
    assert "such as: micro" in refusal("macro", "--good", commits[1])
    assert "micro/a" in refusal("micro", "--good", commits[1])
    assert "does not build" in refusal("micro/a", "--good", commits[0])
    assert "does not build" not in refusal("micro/a", "--good", commits[2], "--bad", commits[1])
    assert "same commit" in refusal("micro/a", "--good", "HEAD")


def test_commits_that_would_all_run_the_working_tree_are_refused(repo):
    commits = history(repo, step(1, 3), suite_from=3)
    repo.write("suites/core.yaml", SUITE.replace("result.json", f"{repo.path}/result.json"))
    assert "from the working tree, and not its own" in bisect(repo, commits[0], code=2)["error"]

"""`check` in paired mode: the verdicts, the arms, and what the arms borrow from head."""
import re

import pytest

from repositories import follow
from scratch import BUILD, Project, by_name, verdicts
from scripted import SUITE, branched, run_file, script

MIB = 1 << 20
BUILT = "build: cp result.json built.json" + SUITE.replace("result.json", "built.json")
FRAGILE = "build: test ! -e broken" + SUITE
OTHER = "  - {name: other, run: cat other.json, format: benchgate}\n"


def timing(report, name="micro/a"):
    return by_name(report)[name]["metrics"]["time"]


def notes(report):
    return " ".join(report["suites"][0].get("notes", []))


def land(repo, results=None):
    """Commits to main, as if a change had been merged, and starts the next branch."""
    repo.git("checkout", "-q", "main")
    if results:
        script(repo, results)
    commit = repo.commit()
    repo.git("checkout", "-q", "-B", "change")
    return commit


@pytest.mark.parametrize("head, verdict, status, code", [
    (1000, "unchanged", "pass", 0), (1050, "unchanged", "pass", 0), (1051, "slower", "warn", 0),
    (1100, "slower", "warn", 0), (1101, "regressed", "fail", 1), (950, "unchanged", "pass", 0),
    (949, "improved", "pass", 0)])
@pytest.mark.measures_all
def test_time_against_its_thresholds(repo, head, verdict, status, code):
    base = branched(repo, {"a": 1000})
    script(repo, {"a": head})
    report = repo.json("check", code=code)
    assert (verdicts(report), report["status"]) == ({"micro/a": verdict}, status)
    assert report["base"]["commit"] == base and report["suites"][0]["mode"] == "paired"
    assert timing(report)["ratio"] == pytest.approx(head / 1000)
    repo.gate("check", "--strict", code=int(status != "pass"))


@pytest.mark.parametrize("base, head, verdict", [
    (10, 12, "unchanged"), (10, 12.1, "regressed"), (1, 1.9, "unchanged")])
def test_memory_must_grow_by_a_fifth_and_a_mebibyte(repo, base, head, verdict):
    branched(repo, {"a": {"time": 100, "peak_heap": base * MIB}})
    script(repo, {"a": {"time": 100, "peak_heap": head * MIB}})
    assert verdicts(repo.json("check", code=int(verdict == "regressed"))) == {"micro/a": verdict}


@pytest.mark.parametrize("base, head, verdict", [
    (99, 103, "regressed"), (150, 150, "inherited"), (150, 156, "regressed")])
@pytest.mark.measures_all
def test_a_budget_blames_only_who_exceeds_it_or_makes_it_worse(repo, base, head, verdict):
    branched(repo, {"a": base}, SUITE + "    budget: {time: 100ns}\n")
    script(repo, {"a": head})
    report = repo.json("check", "--strict", code=int(verdict == "regressed"))
    assert verdicts(report) == {"micro/a": verdict}


@pytest.mark.parametrize("text, complaint", [
    ("exit 3", "status 3"), ("kill -SEGV $$", "signal 11"),
    ("echo nonsense", "no usable results")])
def test_a_benchmark_of_heads_that_fails_outranks_a_regression(repo, text, complaint):
    repo.write("other.sh", "cat result.json")
    branched(repo, {"a": 100}, SUITE + OTHER.replace("cat other.json", "sh other.sh"))
    repo.write("other.sh", text)
    script(repo, {"a": 200})
    report = repo.json("check", code=2)
    assert verdicts(report) == {"micro/a": "regressed", "other": "error"}
    assert complaint in by_name(report)["other"]["message"]


def swing(repo, even, odd, keys=""):
    """The base takes 100 ns, and head takes each of two times in turn. Gives the row's notes."""
    repo.write("next.sh", "cat result.json")
    branched(repo, {"a": 100}, keys + SUITE.replace("cat result.json", "sh next.sh"))
    script(repo, {"a": even}, "even.json")
    script(repo, {"a": odd}, "odd.json")
    repo.write("next.sh", "if rm odd; then cat odd.json; else : >odd; cat even.json; fi")

    def advice(*options):
        [result] = repo.json("check", *options)["results"]
        assert result["verdict"] == "inconclusive"
        return " ".join(result["notes"])
    return advice


@pytest.mark.may_be_undecided
def test_noise_is_inconclusive_and_says_which_limit_to_raise(repo):
    advice = swing(repo, 80, 130)
    by_runs = advice("--runs", "10")
    assert "runs would settle it (--runs " in by_runs and "--max-time" not in by_runs
    by_time = advice("--max-time", "1ms")
    assert "more would settle it (--max-time " in by_time and "--runs" not in by_time


@pytest.mark.may_be_undecided
def test_what_seems_far_over_the_line_is_not_called_hopeless(repo):
    advice = swing(repo, 70, 400, "max_runs: 6\n")()
    assert "it seems to be over the threshold, and about" in advice and "(--runs " in advice


def test_a_first_suite_is_judged_at_once(repo):
    script(repo, {"a": 100})
    repo.commit()
    repo.git("checkout", "-q", "-b", "change")
    repo.write("suites/core.yaml", BUILT)
    script(repo, {"a": 200})
    report = repo.json("check", code=1)
    assert verdicts(report) == {"micro/a": "regressed"}
    assert "drift was not checked" in notes(report)


@pytest.mark.parametrize("suite", [SUITE, BUILT])
def test_a_first_suite_that_the_base_cannot_run_is_new_but_has_budgets(repo, suite):
    repo.commit()
    repo.git("checkout", "-q", "-b", "change")
    repo.write("suites/core.yaml", suite)
    script(repo, {"a": 200})
    assert verdicts(repo.json("check", "--strict")) == {"micro/a": "new"}
    repo.write("suites/core.yaml", suite + "    budget: {time: 100ns}\n")
    assert verdicts(repo.json("check", code=1)) == {"micro/a": "regressed"}


def test_a_renamed_benchmark_is_judged_at_once(repo):
    branched(repo, {"a": 100})
    repo.write("suites/core.yaml", SUITE.replace("micro", "nano"))
    script(repo, {"a": 200})
    assert verdicts(repo.json("check", code=1)) == {"nano/a": "regressed", "micro": "missing"}


def test_each_arm_runs_as_its_own_suite_says(repo):
    branched(repo, {"a": 100})
    repo.write("suites/core.yaml", SUITE.replace("result.json", "moved.json"))
    repo.git("mv", "result.json", "moved.json")
    result = by_name(repo.json("check"))["micro/a"]
    assert (result["verdict"], result["message"]) == ("changed", "its command changed")


@pytest.mark.may_be_undecided
def test_a_removed_suite_and_a_removed_result_are_missing(repo):
    repo.write("suites/extra.yaml", SUITE.replace("micro", "extra"))
    branched(repo, {"a": 100, "b": 100})
    repo.git("rm", "-q", "suites/extra.yaml")
    script(repo, {"a": 100, "c": 100})
    assert verdicts(repo.json("check")) == {
        "micro/a": "unchanged", "micro/b": "missing", "micro/c": "new", "extra": "missing"}
    repo.gate("check", "extra", code=2)


def test_comparing_nothing_is_an_error(repo):
    branched(repo, {"a": 100})
    script(repo, {"b": 900})
    assert "nothing was compared" in repo.json("check", code=2)["error"]
    assert "no benchmark matches" in repo.json("check", "--filter", "micro/z", code=2)["error"]
    repo.git("rm", "-q", "suites/core.yaml")
    assert "no suite" in repo.json("check", code=2)["error"]


@pytest.mark.may_be_undecided
@pytest.mark.measures_all
def test_a_base_whose_run_fails_blames_nobody(repo):
    repo.write("other.json", "nonsense")
    branched(repo, {"a": 100}, SUITE + OTHER)
    script(repo, {"b": 100}, "other.json")
    assert verdicts(repo.json("check")) == {"micro/a": "unchanged", "other/b": "inconclusive"}
    assert "nothing was compared" in repo.json("check", "--filter", "other", code=2)["error"]


def test_a_failed_build_of_heads_is_quoted(repo):
    branched(repo, {"a": 100}, "build: sh -c '! cat broken'" + SUITE)
    repo.write("broken", "main.c:1: no such thing")
    assert "main.c:1: no such thing" in repo.json("check", code=2)["error"]


def test_the_baseline_commit_stands_in_for_a_base_that_does_not_build(repo):
    recorded = branched(repo, {"a": 100}, FRAGILE, record=True)
    repo.write("broken", "")
    land(repo)
    repo.git("rm", "-q", "broken")
    script(repo, {"a": 200})
    report = repo.json("check", code=1)
    assert "does not build" in report["warnings"][0] and recorded[:10] in report["warnings"][0]


def test_a_base_that_does_not_build_and_has_no_stand_in_is_an_error(repo):
    repo.write("broken", "")
    branched(repo, {"a": 100}, FRAGILE)
    repo.git("rm", "-q", "broken")
    assert re.match(r"the base \w+ does not build", repo.json("check", code=2)["error"])


def test_a_change_can_mend_the_bases_suite(repo):
    branched(repo, {"a": 100}, SUITE + "treshold: 3\n")
    repo.write("suites/core.yaml", SUITE)
    report = repo.json("check")
    assert verdicts(report) == {"micro/a": "unchanged"} and "unreadable" in report["warnings"][0]


@pytest.mark.parametrize("mode", ["paired", "stored"])
def test_a_change_can_mend_the_bases_baseline(repo, mode):
    repo.write("baselines/core/ci.json", "<<<<<<< HEAD")
    branched(repo, {"a": 100})
    check = ("check", "--mode", mode, "--machine", "ci")
    assert "ci.json" in repo.json(*check, code=2)["error"]
    repo.write("baselines/core/ci.json", run_file({"micro/a": 100}))
    assert "unreadable baseline" in repo.json(*check)["warnings"][0]


@pytest.mark.measures_all
def test_small_steps_add_up_to_drift_which_blames_only_who_adds_to_it(repo):
    recorded = branched(repo, {"a": 1000}, record=True)
    for step in (1040, 1080):
        script(repo, {"a": step})
        assert verdicts(repo.json("check", "--strict")) == {"micro/a": "unchanged"}
        land(repo)
    script(repo, {"a": 1120})
    report = repo.json("check", code=1)
    assert verdicts(report) == {"micro/a": "drifted"}
    assert report["suites"][0]["baseline_commit"] == recorded
    assert timing(report)["drift"]["ratio"] == pytest.approx(1.12)
    assert timing(report)["recorded"] == 1000

    land(repo)
    repo.commit("Innocent")
    assert verdicts(repo.json("check", "--strict")) == {"micro/a": "inherited"}


def test_drift_can_be_turned_off(repo):
    branched(repo, {"a": 1000}, "drift: false" + SUITE, record=True)
    land(repo, {"a": 1080})
    script(repo, {"a": 1120})
    assert "drift" not in timing(repo.json("check", "--strict"))


def test_recording_again_hides_neither_drift_nor_a_regression(repo):
    branched(repo, {"a": 1000}, record=True)
    land(repo, {"a": 1080})
    repo.gate("record")
    repo.commit()
    report = repo.json("check")
    assert verdicts(report) == {"micro/a": "changed"} and "absorbs" in timing(report)["reason"]
    script(repo, {"a": 2000})
    repo.gate("record")
    assert verdicts(repo.json("check", code=1)) == {"micro/a": "regressed"}


@pytest.mark.parametrize("how", ["squash", "rebase", "merge"])
def test_the_baseline_commit_survives_rewritten_history(repo, how):
    branched(repo, {"a": 1000})
    repo.gate("record")
    repo.commit("Record")
    repo.git("checkout", "-q", "main")
    repo.write("README", "Meanwhile")
    repo.commit()
    repo.git(*{"squash": ("merge", "--squash"), "rebase": ("cherry-pick", "-n"),
               "merge": ("merge", "--no-commit")}[how], "change")
    landed = repo.commit("Record, as it landed")
    land(repo, {"a": 1080})
    script(repo, {"a": 1120})
    assert repo.json("check", code=1)["suites"][0]["baseline_commit"] == landed


def test_a_shallow_clone_is_judged_without_drift_until_it_is_deepened(repo):
    branched(repo, {"a": 1000}, record=True)
    for step in (1040, 1060, 1080, 1120):
        land(repo, {"a": step})
    clone = repo.clone("shallow", "--depth=2", "--branch=main")
    report = clone.json("check")
    assert verdicts(report) == {"micro/a": "unchanged"}
    assert "drift was not checked" in notes(report)
    follow(clone, notes(report))
    assert verdicts(clone.json("check", code=1)) == {"micro/a": "drifted"}


def test_a_baseline_commit_that_no_longer_builds_leaves_the_base(repo):
    branched(repo, {"a": 1000}, FRAGILE, record=True)
    repo.write("broken", "")
    repo.write("baselines/core/other.json", run_file({"micro/a": 1000}))
    land(repo)
    repo.git("rm", "-q", "broken")
    land(repo)
    script(repo, {"a": 2000})
    assert "no longer builds" in notes(repo.json("check", code=1))


def test_head_and_against_choose_commits_and_leave_the_working_tree_alone(repo):
    first = branched(repo, {"a": 100}, BUILT)
    script(repo, {"a": 200})
    second = repo.commit()
    repo.write("suites/core.yaml", "half written")
    report = repo.json("check", "--head", second, code=1)
    assert (report["base"]["commit"], report["head"]["commit"]) == (first, second)
    assert verdicts(repo.json("check", "--head", first, "--against", second)) == {
        "micro/a": "improved"}
    assert repo.git("status", "--porcelain") == "M suites/core.yaml"


def test_the_printed_command_reproduces_a_failure(repo):
    repo.write("my app/gates/core.yaml", SUITE)
    script(repo, {"it's [1] *": 100, "b": 100}, "my app/result.json")
    repo.commit()
    script(repo, {"it's [1] *": 200, "b": 100}, "my app/result.json")
    table = repo.gate("-C", "my app", "check", "--suites", "gates", code=1).stdout
    command = re.search(r"benchgate -C .* check .*", table).group()
    again = repo.run("sh", "-c", command, env={"PATH": f"{BUILD}:{repo.env['PATH']}"}, code=1)
    assert "it's [1] *" in again.stdout and "micro/b" not in again.stdout


def test_a_failing_fingerprint_is_an_error(repo):
    branched(repo, {"a": 100}, "fingerprint: cat gpu" + SUITE)
    assert "the fingerprint `cat gpu`" in repo.json("check", code=2)["error"]


@pytest.mark.may_be_undecided
@pytest.mark.measures_all
def test_concurrent_arms_run_at_once(repo):
    meeting = repo.home / "meeting"
    repo.write("meet.sh", f"""
        [ "$(nproc)" = 1 ] || exit 0 # only the timed rounds are pinned
        echo >>{meeting}
        until [ $(($(wc -l <{meeting}) % 2)) = 0 ]; do sleep 0.01; done
        """)
    if repo.run("nproc").stdout.strip() == "1":
        pytest.skip("a pinned run cannot be told from another on one core")
    branched(repo, {}, """
        benchmarks: [{name: meet, run: sh meet.sh, pairing: concurrent, advisory: true}]
        timeout: 5s
        """)
    assert timing(repo.json("check", "--runs", "1"), "meet")["ratio"] > 0
    # Both arms have met in one round, and in one more if chance made its result a suspect.
    assert meeting.read_text().count("\n") in (2, 4)


def test_a_submodule_is_at_its_pinned_commit_in_each_arm(repo):
    library = Project(repo.path.parent / "library").init()
    script(library, {"a": 100})
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.path, "lib")
    branched(repo, {}, SUITE.replace("result.json", "lib/result.json"))
    script(repo, {"a": 200}, "lib/result.json")
    repo.git("-C", "lib", "commit", "-qam", "Slower")
    repo.commit()
    assert timing(repo.json("check", code=1))["base"] == 100


def test_an_lfs_pointer_is_an_error_until_it_is_linked(repo):
    suite = SUITE.replace("result.json", "big.json")
    repo.write(".gitattributes", "big.json filter=lfs\n")
    repo.write("big.json", f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\n"
                           "size 99\n")
    branched(repo, {}, suite)
    content = script(repo, {"a": 100}, "big.json").read_text()
    error = by_name(repo.json("check", code=2))["micro"]["message"]
    assert "LFS" in error and "link" in error
    repo.write("suites/core.yaml", "link: [big.json]" + suite)
    assert verdicts(repo.json("check")) == {"micro/a": "unchanged"}
    assert repo.read("big.json") == content


def test_links_lend_only_what_an_arm_lacks(repo):
    repo.write(".gitignore", "data/big\nmodels\n")
    script(repo, {"a": 100}, "data/v1.json")
    script(repo, {"a": 200}, "data/v2.json")
    (repo.path / "data/current").symlink_to("v1.json")
    branched(repo, {}, "link: [data, models, models/small]\nsetup: cat data/big models/small"
             + SUITE.replace("result.json", "data/current"))
    assert "`link` names models" in repo.json("check", code=2)["error"]
    repo.write("data/big", "big")
    repo.write("models/small", "small")
    repo.run("ln", "-sf", "v2.json", "data/current")
    for _ in ("built", "reused"):
        report = repo.json("check", code=1)
        assert timing(report)["base"] == 100 and "warnings" not in report
    repo.gate("check", "--cache-size", "1B", code=1)
    assert (repo.read("data/big"), repo.read("models/small")) == ("big", "small")

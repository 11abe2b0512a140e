"""Criterion and libtest, here as imitations."""
import pytest

from imitated import Suite, notes, regressed, times
from scratch import by_name
from scripted import values


@pytest.fixture
def suite(repo):
    return Suite(repo)


def workspace(suite, **programs):
    """Each program is given as the imitation that it is, and its rows."""
    suite.program("cargo", "cargo", {"programs": [f"{name}/{name}" for name in programs]})
    for name, (imitation, rows) in programs.items():
        suite.program(f"{name}/{name}", imitation, {"rows": rows})


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{}, {"output": "target/criterion"}], ids=["text", "folder"])
@pytest.mark.measures_all
def test_cargo_is_not_asked_in_each_round_and_a_slowdown_is_confirmed(suite, keys):
    workspace(suite, lib=("libtest", [["unit", 5]]), one=("criterion", [["sum (a+b)", 100]]),
              two=("criterion", [["sort/8", 200]]))
    suite.branch("./cargo +nightly --offline bench --workspace", "criterion", **keys)
    suite.script("two/two", {"rows": [["sort/8", 400]]})
    assert regressed(suite.driven(code=1)) == {"b/sort/8"}
    assert len(suite.calls("cargo")) <= 4 and not suite.calls("lib")
    assert suite.values("one", "--measurement-time").count("0.1") == 10
    assert suite.values("two", "--measurement-time").count("0.1") == 20


@pytest.mark.slow
@pytest.mark.parametrize("own, length", [
    ("--quick --save-baseline=mine sort", ("0.1", "0.1", None)),
    ("sort --noplot --sample-size 50 --measurement-time 3 --nresamples=1001", ("0.1", "3", "50")),
    ("--exact sort --warm-up-time=2", ("2", "0.1", "10")),
])
def test_criterion_keeps_its_filter_and_length_but_saves_nothing(suite, own, length):
    suite.program("micro", "criterion", {"rows": [["sort", 100], ["sum", 100]]})
    suite.branch(f"nice ./micro --bench {own}", "criterion")
    assert list(by_name(suite.driven())) == ["b/sort"]
    assert not suite.calls("micro", "mine")
    flags = "--warm-up-time", "--measurement-time", "--sample-size"
    assert list(zip(*(suite.values("micro", flag) for flag in flags)))[-10:] == [length] * 10


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sum (a+b)", "x" * 101, "n"], ids=["plain", "cut", "repeated"])
@pytest.mark.parametrize("keys", [{}, {"output": "target/criterion"}], ids=["text", "folder"])
def test_criterion_picks_one_row_by_its_title(suite, name, keys):
    rows = [["n", 100], ["other", 100]]
    suite.program("micro", "criterion", {"rows": [*rows, [name, 100]]})
    suite.branch("./micro --bench", "criterion", **keys)
    suite.script("micro", {"rows": [*rows, [name, 200]]})
    assert len(regressed(suite.driven(code=1))) == 1
    assert all(" ^(" in call and "other" not in call for call in suite.calls("micro")[-10:])


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{}, {"output": "target/criterion"}], ids=["text", "folder"])
def test_memory_fails_the_row_whose_long_title_has_a_line_of_its_own(suite, keys):
    first, second = "z comes first, and has a long name", "a comes second, and has a long name"
    suite.program("micro", "criterion", {"rows": [[first, 100, 8], [second, 100, 8]]})
    suite.branch("./micro --bench", "criterion", **keys)
    suite.script("micro", {"rows": [[first, 100, 40], [second, 100, 8]]})
    assert regressed(suite.driven(code=1)) == {f"b/{first}"}


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{}, {"output": "target/criterion"}], ids=["text", "folder"])
@pytest.mark.measures_all
def test_long_and_repeated_criterion_names(suite, keys):
    long = "x" * 100
    workspace(suite, one=("criterion", [[long + "a", 100], [long + "b", 200], ["n", 300]]),
              two=("criterion", [["n", 400], ["item #7", 500]]))
    suite.branch("./cargo bench", "criterion", **keys)
    written = values(suite.repo.json("run", "--runs", "1"))
    report = suite.check()
    overwritten = {"b/n #2": 300} if keys else {}
    assert times(report, "head") == times(report, "base") == written | overwritten
    assert not notes(report)


def test_old_criterion_gets_whole_seconds(suite):
    suite.program("micro", "criterion", {"old": True, "rows": [["a", 100], ["b", 100]]})
    suite.branch("./micro --bench", "criterion")
    suite.driven()
    assert len(suite.calls("micro", " --warm-up-time 1 --measurement-time 1 ")) >= 10


@pytest.mark.slow
@pytest.mark.measures_all
def test_criterion_may_print_as_libtest_does(suite):
    workspace(suite, one=("criterion", [["a", 100], ["b", 100]]))
    suite.branch("./cargo bench -- --output-format bencher", "libtest")
    suite.driven()
    assert suite.values("one", "--measurement-time")[-10:] == ["0.1"] * 10


@pytest.mark.slow
def test_cargo_with_a_runner_of_its_own(suite):
    workspace(suite, one=("criterion", [["a", 100]]))
    suite.script("cargo", {"programs": ["one/one"], "has_runner": True})
    suite.branch("./cargo bench", "criterion")
    assert "`runner` of your own" in suite.obstacle()


@pytest.mark.slow
def test_results_of_an_unknown_program_are_not_lost(suite):
    workspace(suite, one=("criterion", [["a", 100]]), odd=("criterion", []))
    suite.repo.write("odd/odd", "#!/bin/sh\necho \"odd$* time: [1 ns 1 ns 1 ns]\"", executable=True)
    suite.branch("./cargo bench", "criterion")
    assert "runs odd, which takes neither" in suite.obstacle()
    assert set(by_name(suite.check())) == {"b/a", "b/odd--bench"}


@pytest.mark.slow
def test_a_part_of_criterions_folder(suite):
    suite.program("micro", "criterion", {"rows": [["a", 100], ["b", 100]]})
    suite.branch("./micro --bench", "criterion", output="target/criterion/a")
    assert "whole folder" in suite.obstacle()


@pytest.mark.slow
def test_libtest_keeps_its_filters_and_picks_rows_exactly(suite):
    rows = [["t::sum", 100], ["t::sum_all", 100], ["t::slow", 100], ["t::off", None], ["u", 100]]
    workspace(suite, one=("libtest", rows), two=("libtest", rows[:2]))
    suite.branch("./cargo bench -- t:: --skip slow", "libtest")
    suite.script("two/two", {"rows": [["t::sum", 200], rows[1]]})
    report = suite.driven(code=1)
    assert set(by_name(report)) == {"b/t::sum", "b/t::sum_all", "b/t::sum #2", "b/t::sum_all #2"}
    assert regressed(report) == {"b/t::sum #2"}
    assert suite.calls("two")[-10:] == [" --bench --exact t::sum "] * 10


@pytest.mark.slow
def test_rows_of_one_name_are_paired_by_their_target(suite):
    workspace(suite, one=("libtest", [["parse", 900]]), two=("libtest", [["parse", 100]]))
    suite.branch("./cargo bench", "libtest")
    suite.script("one/one", {"rows": []})
    suite.script("two/two", {"rows": [["parse", 300]]})
    assert [(each["verdict"], each.get("metrics", {}).get("time", {}).get("base"))
            for each in suite.check(code=1)["results"]] == [("regressed", 100), ("missing", None)]


@pytest.mark.may_be_undecided
def test_rows_of_one_name_in_one_program_are_not_guessed_at(suite):
    suite.program("micro", "criterion", {"rows": [["a", 100], ["a", 900], ["b", 100]]})
    suite.branch("./micro --bench", "criterion")
    suite.script("micro", {"rows": [["a", 900], ["b", 100]]})
    first = suite.check()["results"][0]
    assert first["verdict"] == "new" and "a name of its own" in first["notes"][0]

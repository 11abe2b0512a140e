"""The arms differ by the change alone, whatever lies around in the working tree or the cache."""
import os
import shutil
import tempfile

import pytest

from scratch import Project, by_name, verdicts
from scripted import SIZED, SUITE, branched, run_file, script

UNCHANGED, REGRESSED = {"micro/a": "unchanged"}, {"micro/a": "regressed"}
# The time is the sum of two objects, each its source times FACTOR plus the header.
MAKEFILE = """
    FACTOR ?= 1
    all: a.o b.o
    %.o: %.c
    \techo "$$PWD $@" >>$(HOME)/compiled
    \techo $$(($$(cat $<) * $(FACTOR) + $$(cat common.h))) >$@
    """
REPORT = f"echo '{run_file({'a': 12345})}'".replace("12345", "'$((TIME))'")


def reporting(repo, time, top="", end=""):
    repo.write("job.sh", REPORT.replace("TIME", time))
    return branched(repo, {}, top + SUITE.replace("cat result.json", "sh job.sh") + end)


def made(repo, ignored="*.o\n", top="build: make -s"):
    for name, content in {"Makefile": MAKEFILE, "a.c": "50", "b.c": "50", "common.h": "0",
                          ".gitignore": ignored}.items():
        repo.write(name, content)
    reporting(repo, "$(cat a.o) + $(cat b.o)", top)


def check(repo, *options, code=0, **env):
    return repo.json("check", "--no-explain", "--runs", "3", *options, code=code, env=env)


def compiled(repo):
    """What has been compiled since the last call, and whether that was in the working tree."""
    log = repo.home / "compiled"
    lines = log.read_text().splitlines() if log.exists() else []
    log.write_text("")
    return [(line.split()[1], line.split()[0] == str(repo.path)) for line in lines]


def edit(repo, name, old, new):
    repo.write(name, repo.read(name).replace(old, new))


@pytest.mark.parametrize("ignored", ["*.o\n", ""])
@pytest.mark.parametrize("name, old, new", [
    ("Makefile", "?= 1", "?= 3"), ("common.h", "0", "100"),
    ("suites/core.yaml", "make -s", "make -s FACTOR=3")])
@pytest.mark.measures_all
def test_a_change_that_make_does_not_notice_is_measured(repo, ignored, name, old, new):
    made(repo, ignored)
    repo.run("make")
    assert verdicts(check(repo, "--strict")) == UNCHANGED
    edit(repo, name, old, new)
    assert verdicts(check(repo, code=1)) == REGRESSED
    edit(repo, name, new, old)
    assert verdicts(check(repo, "--strict")) == UNCHANGED


def test_stored_mode_measures_a_change_that_make_does_not_notice(repo):
    made(repo, top="build: make -s\nmode: stored")
    repo.gate("record", "--runs", "3")
    base = repo.commit()
    assert verdicts(check(repo, "--against", base, "--strict")) == UNCHANGED
    edit(repo, "Makefile", "?= 1", "?= 3")
    assert "warnings" not in check(repo, "--against", base, code=1)


def test_stored_mode_warns_of_an_old_build_if_a_copy_lacks_its_input(repo):
    repo.write("input", "0")
    made(repo, "*.o\ninput\n", "build: make -s\nmode: stored\nsetup: cat input")
    repo.gate("record", "--runs", "3")
    report = check(repo, "--against", repo.commit())
    assert verdicts(report) == UNCHANGED and "with an old build" in report["warnings"][0]


def test_a_debug_build_in_the_working_tree_is_neither_blamed_nor_touched(repo):
    made(repo)
    repo.run("make", "FACTOR=9")
    report = check(repo, "--strict")
    assert "a.o from an earlier build" in str(report["suites"][0]["asides"])
    assert repo.read("a.o") == "450\n"


@pytest.mark.parametrize("ignored, verdict", [("local.mk\n", UNCHANGED), ("", REGRESSED)])
@pytest.mark.measures_all
def test_local_settings_count_only_if_they_are_part_of_the_change(repo, ignored, verdict):
    made(repo, "*.o\n" + ignored)
    repo.write("Makefile", b"-include $(CURDIR)/local.mk\n" + repo.read("Makefile").encode())
    base = repo.commit()
    repo.write("local.mk", "FACTOR = 9")
    assert verdicts(check(repo, "--against", base, code=(0, 1))) == verdict


def test_a_fresh_working_tree_is_built_once_and_in_place(repo):
    made(repo)
    check(repo)
    assert compiled(repo) == [("a.o", True), ("b.o", True), ("a.o", False), ("b.o", False)]


def test_suites_that_build_alike_share_the_working_trees_build(repo):
    made(repo)
    repo.write("suites/more.yaml", repo.read("suites/core.yaml"))
    check(repo, "--against", repo.commit())
    assert len(compiled(repo)) == 4


def test_make_starts_from_nothing_unless_it_used_nothing_that_has_changed(repo):
    repo.write("README.md", "Words")
    made(repo)
    repo.run("make")
    check(repo)
    compiled(repo)
    repo.write("README.md", "Other words")
    check(repo)
    assert compiled(repo) == []
    for value, code in (("250", 1), ("50", 0)):
        repo.write("a.c", value)
        check(repo, code=code)
        assert compiled(repo) == [("a.o", False), ("b.o", False)]
        repo.commit()


def test_a_source_file_that_the_build_does_not_track_gets_a_clean_build(repo):
    repo.write("part.c", "0")
    made(repo)
    edit(repo, "Makefile", "common.h", "part.c")
    repo.run("make")
    check(repo)
    repo.write("part.c", "100")
    assert verdicts(check(repo, code=1)) == REGRESSED


def test_the_copy_has_new_files_and_lacks_deleted_ones(repo):
    repo.write("parts/old", "")
    repo.write(".gitignore", "stamp\n")
    reporting(repo, "$(ls parts | wc -l)", "build: test -e stamp || touch stamp")
    repo.write("stamp", "")
    for name in ("parts/new", "parts/newer"):
        repo.write(name, "")
    (repo.path / "parts/old").unlink()
    assert by_name(check(repo, code=1))["micro/a"]["metrics"]["time"]["head"] == 2


def test_the_copy_has_a_submodules_uncommitted_changes(repo):
    library = Project(repo.path.parent / "library").init()
    library.write("cost", "100")
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.path, "lib")
    reporting(repo, "$(cat lib/built)", "build: test -e lib/built || cp lib/cost lib/built")
    repo.write("lib/built", "100")
    repo.write("lib/cost", "300")
    assert verdicts(check(repo, code=1)) == REGRESSED


def test_a_head_that_builds_only_in_the_working_tree_is_measured_there(repo):
    made(repo, "*.o\nlocal\n")
    repo.run("make")
    repo.write("local", "")
    edit(repo, "Makefile", "all:", "all: local")
    assert "`link`" in check(repo)["warnings"][0]


@pytest.mark.parametrize("key", ["setup", "prepare"])
@pytest.mark.measures_all
def test_what_an_earlier_run_left_is_not_measured(repo, key):
    repo.write("cost", "100")
    repo.write(".gitignore", "kept\n")
    reporting(repo, "$(cat kept)", f"{key}: test -e kept || cp cost kept")
    assert verdicts(check(repo)) == UNCHANGED
    repo.write("cost", "300")
    assert verdicts(check(repo, code=1)) == REGRESSED


@pytest.mark.parametrize("tracked", [True, False])
@pytest.mark.measures_all
def test_what_a_benchmark_writes_changes_no_later_verdict(repo, tracked):
    repo.write(".gitignore", "" if tracked else "rows\n")
    repo.write("rows", "")
    reporting(repo, "$(echo >>rows; wc -l <rows)")
    for _ in range(3):
        assert verdicts(check(repo)) == UNCHANGED


@pytest.mark.slow
@pytest.mark.parametrize("top, variable", [
    ("build: make -s", "FACTOR"), ("build: make -s FACTOR=$LEVEL", "LEVEL"),
    ("build: sh scripts/build.sh", "LEVEL"),
    ("build: make -s\nenv: {FACTOR: '${LEVEL}'}", "LEVEL")])
@pytest.mark.measures_all
def test_a_variable_that_the_build_reads_makes_another_build(repo, top, variable):
    repo.write("scripts/build.sh", "make -s FACTOR=$LEVEL")
    made(repo, top=top)
    for value in ("1", "3"):
        time = by_name(check(repo, **{variable: value}))["micro/a"]["metrics"]["time"]
        assert time["base"] == time["head"] == 100 * int(value)


def test_the_base_gets_its_own_files_through_their_filter(repo):
    repo.git("config", "filter.wrapped.clean", "base64")
    repo.git("config", "filter.wrapped.smudge", "base64 -d")
    repo.write(".gitattributes", "result.json filter=wrapped\n")
    branched(repo, {"a": 100})
    script(repo, {"a": 300})
    assert verdicts(check(repo, code=1)) == REGRESSED
    repo.git("config", "filter.wrapped.smudge", "echo no key >&2; false")
    repo.git("config", "filter.wrapped.required", "true")
    assert "no key" in check(repo, code=2)["error"]


@pytest.mark.measures_all
def test_line_endings_that_only_the_working_tree_has_are_not_blamed(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.write("text", b"\r\n" * 9)
    reporting(repo, "$(wc -c <text)")
    assert verdicts(check(repo)) == UNCHANGED


@pytest.mark.parametrize("time", ["$(ls data | wc -l)", "$(cat data/* | wc -l)",
                                  "$(test -e data/big.csv; echo $((2 - $?)))"])
@pytest.mark.measures_all
def test_ignored_inputs_are_not_blamed_and_link_is_advised(repo, time):
    repo.write(".gitignore", "*.csv\n")
    repo.write("data/small", "\n\n")
    reporting(repo, time)
    repo.write("data/big.csv", b"\n" * 9)
    report = check(repo)
    assert verdicts(report) == UNCHANGED
    assert all("data/big.csv" in each and "`link`" in each for each in report["warnings"])
    repo.write("suites/core.yaml", "link: [data]\n" + repo.read("suites/core.yaml"))
    assert verdicts(check(repo, "--against", repo.commit(), "--strict")) == UNCHANGED


@pytest.mark.parametrize("time", ["$(ls data | wc -l)", "$(cat data/* | wc -l)"])
def test_a_copy_warns_of_ignored_inputs_beside_tracked_ones(repo, time):
    repo.write(".gitignore", "*.csv\n")
    repo.write("data/small", "\n\n")
    repo.write("data/generate.py", "")
    reporting(repo, time.replace("*", "[bs]*"), end=SIZED)
    repo.write("data/big.csv", b"\n" * 9)
    [warning] = check(repo)["warnings"]
    assert "data/big.csv" in warning and "`link`" in warning
    repo.write("suites/core.yaml", "link: [data]\n" + repo.read("suites/core.yaml"))
    assert "warnings" not in check(repo, "--against", repo.commit())


def test_a_copy_does_not_miss_products_or_what_lies_beside_code(repo):
    repo.write(".gitignore", "*.log\n*.out\n__pycache__\n")
    for name in "data/small", "docs/index", "src/app/__init__.py", "src/app/__main__.py":
        repo.write(name, "")
    reporting(repo, "$(ls . docs >/dev/null; cat data/*; /usr/bin/python3 -Sm app) 100",
              "build: touch data/made.out\nenv: {PYTHONPATH: src}", SIZED)
    for name in "a.log", "docs/a.log", "src/a.log", "src/app/a.log", "data/made.out":
        repo.write(name, "")
    assert "warnings" not in check(repo, "--all")


@pytest.mark.parametrize("name, link", [("big.bin", "big.bin"), ("data/big.bin", "data"),
                                        ("data/new", "data")])
def test_a_linked_file_is_no_installed_copy(repo, name, link):
    repo.write(".gitattributes", "*.bin filter=lfs\n")
    for pointer in "big.bin", "data/big.bin":
        repo.write(pointer, "version https://git-lfs.github.com/spec/v1\n"
                            f"oid sha256:{'0' * 64}\nsize 3\n")
    reporting(repo, f"$(cat {name})", f"link: [{link}]", SIZED)
    repo.write(name, "100")
    assert verdicts(check(repo, "--all"))["micro/a"] == "unchanged"


def test_a_real_regression_stands_beside_ignored_files(repo):
    repo.write(".gitignore", "*.log\n")
    repo.write("cost", "100")
    reporting(repo, "$(ls >/dev/null; cat cost)")
    repo.write("notes.log", "")
    repo.write("cost", "300")
    assert "warnings" not in check(repo, code=1)


def test_what_only_heads_run_wrote_stays_out_of_the_copy(repo):
    repo.write(".gitignore", "*.log\n")
    repo.write("step", "")
    reporting(repo, "$(ls >/dev/null; sh step; ls | grep -c '[.]log\\|state' || :) + 1")
    repo.write("notes.log", "")
    repo.write("step", "test ! -e notes.log || touch state")
    assert "and not in a clean copy" in by_name(check(repo, code=2))["micro/a"]["message"]


def test_a_first_check_says_which_input_the_base_lacks(repo):
    repo.commit()
    repo.write(".gitignore", "result.json\n")
    repo.write("suites/core.yaml", SUITE)
    script(repo, {"a": 100})
    [warning] = check(repo, "--strict", code=1)["warnings"]
    assert "reads result.json" in warning and "`link`" in warning


@pytest.mark.measures_all
def test_a_long_path_is_not_blamed(repo):
    reporting(repo, "${#PWD}")
    far = Project(repo.path.parent / ("workspace" * 20))
    shutil.copytree(repo.path, far.path, dirs_exist_ok=True)
    assert verdicts(check(far, "--strict")) == UNCHANGED


@pytest.mark.measures_all
def test_an_exact_gate_gets_paths_of_one_length(repo):
    repo.write("Makefile", "all:\n\t@:\n")
    branched(repo, {}, """
        advisory: [time, peak_rss]
        benchmarks: [{name: x, run: make -s, thresholds: {metrics: {allocated_bytes: 0%}}}]
        """)
    allocated = by_name(check(repo))["x"]["metrics"]["allocated_bytes"]
    assert allocated["base"] == allocated["head"]


@pytest.mark.measures_all
def test_an_lfs_file_that_nothing_reads_does_not_matter(repo):
    repo.write(".gitattributes", "*.png filter=lfs\n")
    repo.write("logo.png", f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\n"
                           "size 99\n")
    branched(repo, {"a": 100})
    assert verdicts(check(repo, "--strict")) == UNCHANGED


@pytest.fixture
def other_disk(repo):
    """A folder on another file system than the project's."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        if os.stat(folder).st_dev == repo.path.stat().st_dev:
            pytest.skip("there is only one file system")
        yield folder


@pytest.mark.parametrize("work", ["touch new; rm new", "cat data >/dev/null"])
def test_a_faster_disk_under_the_working_tree_hides_no_slowdown(repo, other_disk, work):
    repo.write("data", bytes(2 << 20))
    repo.write("cost", "100")
    slow = os.stat(other_disk).st_dev
    reporting(repo, f"$({work}; cat cost) * ($(stat -c %d .) == {slow} ? 3 : 1)")
    repo.write("cost", "300")
    assert verdicts(check(repo, "--cache", other_disk, code=1)) == REGRESSED


def test_another_disk_is_no_reason_to_copy_where_files_hardly_matter(repo, other_disk):
    made(repo)
    edit(repo, "a.c", "50", "49")
    check(repo, "--cache", other_disk)
    assert compiled(repo) == [("a.o", True), ("b.o", True), ("a.o", False), ("b.o", False)]


def test_another_disk_is_warned_of_where_a_copy_would_lack_an_input(repo, other_disk):
    repo.write(".gitignore", "*.csv\n")
    reporting(repo, "$(touch new; rm new; ls >/dev/null; echo 100)")
    repo.write("big.csv", "")
    [warning] = check(repo, "--all", "--cache", other_disk)["warnings"]
    assert "another file system" in warning and "--cache" in warning


def importing(repo, time, mode):
    """The working tree has bytecode of the module that the benchmark imports."""
    repo.write(".gitignore", "__pycache__\n")
    repo.write("widget.py", "COST = 100\n")
    repo.write("job.py", f"import os, widget\nprint({time})\n")
    reporting(repo, "$(/usr/bin/python3 -S job.py)")
    repo.run("/usr/bin/python3", "-m", "compileall", "--invalidation-mode", mode, "widget.py")


def test_bytecode_that_python_does_not_check_hides_no_slowdown(repo):
    importing(repo, "widget.COST", "unchecked-hash")
    repo.write("widget.py", "COST = 3000\n")
    assert verdicts(check(repo, code=1, PYTHONDONTWRITEBYTECODE="")) == REGRESSED


@pytest.mark.measures_all
def test_head_gains_nothing_by_bytecode_that_the_base_may_not_write(repo):
    importing(repo, "90 if os.path.exists(widget.__cached__) else 100", "timestamp")
    assert verdicts(check(repo, PYTHONDONTWRITEBYTECODE="1")) == UNCHANGED


def test_bytecode_that_python_renews_keeps_head_in_the_working_tree(repo):
    importing(repo, "widget.COST", "timestamp")
    repo.write("widget.py", "COST = 50 + 50\n")
    done = repo.gate("check", "--verbose", env={"PYTHONDONTWRITEBYTECODE": ""})
    assert "clean copy" not in done.stdout + done.stderr

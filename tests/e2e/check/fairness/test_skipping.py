"""What is seen to use nothing that has changed is skipped, and nothing else is."""
import os
import random
import shutil

import pytest

from scratch import by_name, verdicts
from scripted import SUITE, branched, run_file, script

SKIPPED, REGRESSED = {"micro/a": "skipped"}, {"micro/a": "regressed"}
REPORT = f"echo '{run_file({'a': 12345})}'".replace("12345", "'$((TIME))'")


def reporting(repo, time, top="", **files):
    """A benchmark whose time is a shell expression, and that counts its runs."""
    for name, content in {"README.md": "Words", **files}.items():
        repo.write(name.replace("__", "/"), content)
    repo.write("job.sh", 'echo >>"$HOME/.runs"\n' + REPORT.replace("TIME", time))
    branched(repo, {}, top + SUITE.replace("cat result.json", "sh job.sh"))
    repo.write("README.md", "Other words")


def check(repo, *options, code=0, **env):
    return repo.json("check", "--no-explain", "--runs", "3", *options, code=code, env=env)


def difference(repo, code=0):
    return check(repo, code=code)["results"][0]["difference"]


def runs(repo):
    """How often the benchmark has run since the last call."""
    log = repo.home / ".runs"
    count = len(log.read_text())
    log.write_text("")
    return count


def test_each_arm_runs_once_and_then_not_at_all(repo):
    reporting(repo, "$(cat cost)", cost="100")
    assert verdicts(check(repo, "--strict")) == SKIPPED and runs(repo) == 2
    assert verdicts(check(repo, "--strict")) == SKIPPED and runs(repo) == 0
    assert verdicts(check(repo, "--all")) == {"micro/a": "unchanged"}
    repo.write("cost", "300")
    assert verdicts(check(repo, code=1)) == REGRESSED
    assert "measured, since cost has changed" in repo.gate("check", "--verbose", code=1).stdout


def test_a_stored_observation_ends_with_what_it_read_outside(repo):
    switch = repo.write("../switch", "")
    reporting(repo, f"$(if [ -s {switch} ]; then cat cost; else echo 100; fi)", cost="100")
    repo.write("cost", "300")
    assert verdicts(check(repo)) == SKIPPED
    switch.write_text("on")
    assert verdicts(check(repo, code=1)) == REGRESSED


def test_a_stored_observation_ends_with_its_environment(repo):
    reporting(repo, '$(if [ "$SWITCH" ]; then cat cost; else echo 100; fi)', cost="100")
    repo.write("cost", "300")
    assert verdicts(check(repo)) == SKIPPED
    assert verdicts(check(repo, code=1, SWITCH="on")) == REGRESSED


def test_a_benchmark_that_leaves_a_file_for_another_still_runs(repo):
    repo.write(".gitignore", "made\n")
    branched(repo, {"a": 1}, """
        benchmarks:
          - {name: first, run: cp result.json made && cat made, format: benchgate}
          - {name: micro, run: cat made, format: benchgate}
        """)
    for _ in range(2):
        assert set(verdicts(check(repo, "--strict")).values()) == {"skipped"}


def test_only_the_benchmarks_that_a_change_reaches_are_measured(repo):
    script(repo, {"a": 100}, "other.json")
    branched(repo, {"a": 100}, SUITE + "  - {name: other, run: cat other.json, format: benchgate}")
    script(repo, {"a": 300})
    assert verdicts(check(repo, code=1)) == REGRESSED | {"other/a": "skipped"}


def test_a_pipelines_stages_are_skipped_with_it(repo):
    branched(repo, {}, "benchmarks: [{name: p, stages: [{name: a, run: cat result.json}, "
                       "{name: b, run: cat result.json}]}]")
    for _ in range(2):
        results = check(repo)["results"]
        assert [(each["name"], each.get("stage_of"), each["verdict"]) for each in results] == [
            ("p", None, "skipped"), ("p/a", "p", "skipped"), ("p/b", "p", "skipped")]


@pytest.mark.parametrize("time, edit", [
    ("$(test -e slow && echo 300 || echo 100)", "touch slow"),
    ("$(test -e data/one && echo 100 || echo 300)", "rm data/one"),
    ("$(test -x data/one && echo 300 || echo 100)", "chmod +x data/one"),
    ("$(ls data | wc -l)", "touch data/three"),
    ("$(stat -c %s data/one)", "echo 100000 >>data/one"),
    ("$(stat -c %s README.md)", "seq 100 >>README.md"),
    ("$(cat link)", "ln -sf data/two link"),
    ("$(cat link)", "echo 300 >data/one")])
def test_whatever_a_run_can_tell_apart_is_measured(repo, time, edit):
    (repo.path / "link").symlink_to("data/one")
    reporting(repo, time, data__one="100", data__two="300")
    repo.git("checkout", "README.md")
    assert verdicts(check(repo)) == SKIPPED
    repo.run("sh", "-c", edit)
    assert verdicts(check(repo, code=1)) == REGRESSED


def test_a_file_beside_one_that_was_read_as_data_is_measured(repo):
    reporting(repo, "$(cat data/one)", data__one="100", data__two="100")
    repo.write("data/two", "300")
    assert difference(repo) == "data/two has changed, and lies beside data/one, which it reads"


def test_a_walk_past_a_document_is_not_a_use_of_it(repo):
    reporting(repo, "$(for name in *; do test -d $name; done; echo 100)")
    assert verdicts(check(repo)) == SKIPPED


@pytest.mark.parametrize("time, top, why", [
    ("$(git rev-parse HEAD >/dev/null; echo 100)", "", "it reads .git"),
    ("100", "setup: (sleep 30 >/dev/null 2>&1 &)", "leaves a process running"),
    ("$(/usr/bin/python3 -Sc 'import socket; socket.socket().bind((\"127.0.0.1\", 0))'; echo 100)",
     "", "a socket")])
def test_in_doubt_it_is_measured(repo, time, top, why):
    reporting(repo, time, top)
    assert why in difference(repo)


def test_without_a_warm_up_it_is_measured(repo):
    branched(repo, {}, "warmup: 0\nadvisory: true\nbenchmarks: [{name: x, run: cat result.json}]")
    assert "no warm-up" in difference(repo)


def test_skipping_does_not_hide_that_leaks_cannot_be_counted(repo):
    reporting(repo, "100", "leaks: true")
    assert "`leaks` gates nothing" in check(repo)["warnings"][0]


def test_an_edited_suite_is_measured(repo):
    reporting(repo, "100")
    repo.write("suites/core.yaml", "budget: {time: 10ns}\n" + repo.read("suites/core.yaml"))
    assert verdicts(check(repo, code=(0, 1))) != SKIPPED


PROGRAM = r"""
    #include <stdio.h>
    int main(void) { printf("[{\"name\": \"a\", \"unit\": \"ms\", \"value\": %d}]\n", 100); }
    """


def test_programs_are_compared_without_their_debugging_information(repo):
    repo.write("job.c", PROGRAM)
    repo.write(".gitignore", "job\n")
    branched(repo, {}, "build: cc -g -Wl,--build-id -o job job.c\n"
                       "benchmarks: [{name: micro, run: ./job, format: custom-smaller}]")
    repo.write("job.c", "/* A comment moves every line. */\n" + repo.read("job.c"))
    assert verdicts(check(repo)) == SKIPPED
    repo.write("job.c", repo.read("job.c").replace("100", "300"))
    assert difference(repo, 1) == "job differs"


def test_what_is_appended_to_a_program_counts(repo):
    reporting(repo, "$(tail -c 3 job)", "build: cat /bin/true cost >job", cost="100",
              **{".gitignore": "job\n"})
    repo.write("cost", "300")
    assert verdicts(check(repo, code=1)) == REGRESSED


def test_products_may_differ_if_the_builds_met_no_change(repo):
    reporting(repo, "$(cat stamp >/dev/null; echo 100)", "build: date +%N >stamp",
              **{".gitignore": "stamp\n"})
    assert verdicts(check(repo)) == SKIPPED


GO_TEST = """
    package NAME

    import (
        "testing"

        "example.test/m/shared"
    )

    func BenchmarkNAME(b *testing.B) { b.ReportMetric(float64(cost+shared.Cost), "ns/op") }
    """


@pytest.mark.slow
@pytest.mark.once
def test_a_changed_go_package_costs_only_its_own_rows(repo):
    def outcome(code):
        report = check(repo, code=code, GOMAXPROCS="1", GOFLAGS="-buildvcs=false")
        return list(verdicts(report).values())

    repo.write("go.mod", "module example.test/m\n")
    repo.write("README.md", "Words")
    repo.write("shared/shared.go", "package shared\n\nvar Cost = 0\n")
    for name in "A", "B":
        repo.write(f"{name}/x.go", f"package {name}\n\nvar cost = 100\n")
        repo.write(f"{name}/x_test.go", GO_TEST.replace("NAME", name))
    branched(repo, {}, "benchmarks: [{name: go, run: go test -bench . -benchtime 1x ./..., "
                       "format: go}]")
    repo.write("README.md", "Other words")
    assert outcome(0) == outcome(0) == ["skipped", "skipped"]
    repo.write("B/new.go", "package B\n\nfunc init() { cost = 300 }\n")
    assert outcome(1) == ["skipped", "regressed"]
    repo.write("shared/shared.go", "package shared\n\nvar Cost = 200\n")
    assert outcome(1) == ["regressed", "regressed"]


@pytest.mark.slow
@pytest.mark.once
def test_pytest_is_skipped_for_a_document_and_not_for_a_module(repo):
    repo.write("README.md", "Words")
    repo.write(".gitignore", "__pycache__\n.*cache\n.benchmarks\nout.json\n")
    repo.write("work.py", "COUNT = 1\n")
    repo.write("pytest.ini", "[pytest]\nfilterwarnings = error::pytest.PytestWarning\n")
    repo.write("test_x.py", "import work\ndef test_a(benchmark):\n"
                            "    benchmark(sum, range(work.COUNT))\n")
    branched(repo, {}, "benchmarks: [{name: b, format: pytest-benchmark, output: out.json, run: "
                       "/usr/bin/python3 -m pytest --benchmark-json out.json}]")
    repo.write("README.md", "Other words")
    assert verdicts(check(repo)) == {"b/test_x.py::test_a": "skipped"}
    repo.write("work.py", "COUNT = 100000\n")
    assert by_name(check(repo, code=(0, 1, 2)))["b/test_x.py::test_a"]["verdict"] != "skipped"


# The job prints a checksum of all that it can tell of its project, by many kinds of call.
PROJECT = {
    "Makefile": "out/table: gen/a.in gen/b.in\n\tmkdir -p out\n\tcat gen/*.in gen/extra >$@\n",
    "job.sh": """
        . lib/util.sh
        seen() {
            helper; cat out/table current prepared "$(cat pointer)"; ls plugins
            test -e override.conf && cat override.conf
            test -x tool.sh && ./tool.sh
            stat -c %s blob; readlink current; find tree -type f | sort
        }
        """ + REPORT.replace("TIME", "$(seen 2>/dev/null | cksum | cut -d' ' -f1) + 1"),
    "lib/util.sh": "helper() { echo helper; }\n", "lib/unused.sh": "# unused\n",
    "tool.sh": "#!/bin/sh\necho tool\n", "pointer": "sets/one", "blob": "# blob\n",
    "gen/a.in": "a\n", "gen/b.in": "b\n", "gen/extra": "extra\n", "seed": "seed\n",
    "sets/one": "1\n", "sets/two": "2\n", "plugins/p": "", "tree/deep/leaf": "",
    "README.md": "Words\n", "docs/guide.md": "Words\n", "docs/more.md": "Words\n",
    "ci/steps.yml": "[]\n", ".gitignore": "out\nprepared\n"}
NEW_NAMES = ["override.conf", "plugins/q", "tree/deep/other", "tree/new/leaf", "gen/c.in",
             "docs/new.md", "ci/new.yml", "notes/a.md"]
FIXED = ("Makefile", "job.sh", ".gitignore")


def edit_at_random(path, dice):
    file = path / dice.choice([name for name in PROJECT if name not in FIXED])
    new = path / dice.choice(NEW_NAMES)
    new.parent.mkdir(parents=True, exist_ok=True)
    kind = dice.choice(["append"] * 3 + ["rewrite", "add", "remove", "move", "mode", "link"])
    if kind == "add":
        new.write_text("new\n")
    elif kind == "link":
        (path / "current").unlink()
        (path / "current").symlink_to(dice.choice(["sets/two", "./sets/one", "README.md"]))
    elif not file.exists():
        return
    elif kind == "append":
        file.write_text(file.read_text() + dice.choice(["# more\n", "echo more\n"]))
    elif kind == "rewrite":  # Its size and its time stay as they were.
        before = file.stat()
        file.write_text(file.read_text().swapcase())
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    elif kind == "mode":
        file.chmod(file.stat().st_mode ^ 0o111)
    else:
        file.unlink() if kind == "remove" else file.rename(new)


def behaviour(repo):
    """What the job prints when it is built from nothing, with no help from the gate."""
    copy = repo.path.parent / "oracle"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(repo.path, copy, symlinks=True,
                    ignore=shutil.ignore_patterns(".git", "out", "prepared"))
    done = repo.run("sh", "-c", "make -s && cp seed prepared && sh job.sh", cwd=copy, code=None)
    return done.returncode, done.stdout


@pytest.mark.parametrize("seed", range(int(os.environ.get("SKIPPING_SEEDS", 4))))
def test_no_random_edit_that_changes_what_a_benchmark_does_is_skipped(repo, seed):
    for name, content in PROJECT.items():
        repo.write(name, content.encode(), executable=name == "tool.sh")
    (repo.path / "current").symlink_to("sets/one")
    branched(repo, {}, "build: make -s\nsetup: cp seed prepared\nadvisory: true"
             + SUITE.replace("cat result.json", "sh job.sh"))
    dice, before, outcomes = random.Random(seed), behaviour(repo), set()
    for _ in range(25):
        for _ in range(dice.choice([1, 1, 2])):
            edit_at_random(repo.path, dice)
        changes = behaviour(repo) != before
        if dice.random() < 0.3:
            repo.commit()
        report = repo.json("check", "--against", "main", "--runs", "1", "--no-explain", code=None)
        is_skipped = "skipped" in verdicts(report).values()
        assert not (changes and is_skipped), repo.git("diff", "--stat", "main")
        outcomes.add((changes, is_skipped))
        repo.git("reset", "-q", "--hard", "main")
        repo.git("clean", "-qfd")
    assert {(True, False), (False, True)} <= outcomes

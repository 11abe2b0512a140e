"""`inputs:` skips what a change cannot have touched."""
import pytest

from scratch import Project, verdicts
from scripted import SUITE, branched, script

SKIPPED, MEASURED = {"micro": "skipped"}, {"micro/a": "unchanged"}


def start(repo, inputs):
    for name in ("src/a.c", "src/b.c", "src/deep/c.c", "src/a.h", "README"):
        repo.write(name, name)
    repo.write(".gitignore", "*.o\n")
    branched(repo, {"a": 100}, f"inputs: {inputs}\nbuild: touch $HOME/built" + SUITE)


@pytest.mark.parametrize("inputs, change, expected", [
    ("[src]", "echo >>README", SKIPPED),
    ("[src]", "echo >>src/a.o", SKIPPED),
    ("[src]", "echo >>src/deep/c.c", MEASURED),
    ("[./src/]", "echo >>src/untracked.c", MEASURED),
    ("[src/*.c]", "echo >>src/a.h", SKIPPED),
    ("[src/*.c]", "echo >>src/deep/c.c", SKIPPED),
    ("[src/*.c]", "git rm -q src/b.c", MEASURED),
    ("[src/*.c]", "git mv src/b.c b.c && git commit -qm Move", MEASURED),
    ("['**/*.c']", "echo >>src/deep/c.c", MEASURED),
    ("[src/**/*.c]", "echo >>src/a.c", MEASURED),
    ("[src/**.c]", "echo >>src/deep/c.c", MEASURED),
    ("[src/a.c, README]", "echo >>README", MEASURED),
    ("[src]", "echo '# A comment' >>suites/core.yaml", MEASURED)])
def test_only_a_change_to_the_inputs_or_the_suite_is_measured(repo, inputs, change, expected):
    start(repo, inputs)
    repo.run("sh", "-c", change)
    assert verdicts(repo.json("check", "--strict")) == expected
    assert (repo.home / "built").exists() == (expected == MEASURED)


def test_every_commit_since_the_base_counts(repo):
    start(repo, "[src]")
    before = repo.commit()
    repo.write("src/a.c", "changed")
    repo.commit()
    repo.commit()
    assert verdicts(repo.json("check")) == MEASURED
    assert verdicts(repo.json("check", "--head", before)) == SKIPPED


def test_a_glob_that_matches_nothing_is_an_error(repo):
    start(repo, "[src, scr/*.c]")
    error = repo.json("check", code=2)["error"]
    assert error.startswith("suites/core.yaml:4: ") and "'scr/*.c'" in error


def test_globs_start_at_the_project_root_and_may_leave_it(repo):
    repo.write("app/suites/core.yaml", "inputs: [src, ../lib]" + SUITE)
    script(repo, {"a": 100}, "app/result.json")
    for name in ("app/src/a.c", "lib/a.c", "src/a.c"):
        repo.write(name, name)
    repo.commit()
    repo.write("src/a.c", "changed")
    assert verdicts(repo.json("check", cwd="app")) == SKIPPED
    repo.write("lib/a.c", "changed")
    assert verdicts(repo.json("check", cwd="app")) == MEASURED


def test_a_glob_may_lead_into_a_submodule(repo):
    library = Project(repo.path.parent / "library").init()
    library.write("src/a.c", "one")
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.path, "lib")
    start(repo, "[lib/src/*.c]")
    repo.commit()
    assert verdicts(repo.json("check")) == SKIPPED
    repo.write("lib/src/a.c", "two")
    assert verdicts(repo.json("check")) == MEASURED
    repo.git("-C", "lib", "commit", "-qam", "Two")
    assert verdicts(repo.json("check", "--head", repo.commit())) == MEASURED


@pytest.mark.parametrize("mode, verdict", [("paired", "changed"), ("stored", "slower")])
def test_recording_again_is_measured_for_what_it_absorbs(repo, mode, verdict):
    branched(repo, {"a": 100}, f"mode: {mode}\ninputs: [result.json]" + SUITE, record=True)
    script(repo, {"a": 108})
    repo.git("branch", "-f", "main", repo.commit())
    repo.commit()
    assert verdicts(repo.json("check")) == SKIPPED
    repo.gate("record")
    assert verdicts(repo.json("check", "--strict", code=1)) == {"micro/a": verdict}


def test_removing_a_suite_only_warns_where_the_rest_is_skipped(repo):
    repo.write("suites/old.yaml", SUITE.replace("micro", "old"))
    start(repo, "[src]")
    repo.git("rm", "-q", "suites/old.yaml")
    assert verdicts(repo.json("check")) == SKIPPED | {"old": "missing"}

"""The `git` program is asked only for an index that libgit2 refuses, and changes nothing."""
import os

import pytest

from repositories import ask, grow, refusal

REFUSED = ["update-index --split-index", "sparse-checkout set --sparse-index in"]
NO_GIT = {"PATH": "/nonexistent"}


@pytest.fixture
def commit(repo):
    grow(repo, "in/a")
    return grow(repo, "out/b")[0]


def contents(repo):
    return {file: file.read_bytes() for file in repo.path.rglob("*") if file.is_file()}


@pytest.mark.parametrize("command", ["status", "sparse-checkout set --no-sparse-index in"])
def test_an_ordinary_index_needs_no_git(repo, commit, command):
    repo.git(*command.split())
    assert ask(repo, "changes", commit, env=NO_GIT) == []


@pytest.mark.parametrize("command", REFUSED)
def test_a_missing_git_is_explained(repo, commit, command):
    repo.git(*command.split())
    assert "install git" in refusal(repo, "changes", commit, env=NO_GIT)


@pytest.mark.parametrize("command", REFUSED)
def test_git_writes_nothing_and_runs_no_monitor(repo, commit, command):
    repo.git(*command.split())
    staged = "in/ odd\t\"name\"\n"
    repo.write(staged, "new")
    repo.git("add", staged)
    repo.write("out/b", "outside the sparse checkout")
    repo.write(".git/monitor", "#!/bin/sh\ntouch ran\n", executable=True)
    repo.git("config", "core.fsmonitor", ".git/monitor")
    before = contents(repo)
    changes = ask(repo, "changes", commit, env={"GIT_INDEX_FILE": "another"})
    assert changes == f"{staged}\nout/b".splitlines()
    assert contents(repo) == before


@pytest.mark.parametrize("command", ["status", *REFUSED])
def test_a_filtered_file_is_unchanged_by_its_recorded_times(repo, commit, command):
    """As with Git LFS, the file's own hash is not the one in the index."""
    repo.git("config", "filter.upper.clean", "tr a-z A-Z")
    repo.write(".gitattributes", "*.bin filter=upper\n")
    repo.write("in/model.bin", "weights")
    os.utime(repo.path / "in/model.bin", ns=(1, 1_000_000_005))
    commit = repo.commit()
    repo.git(*command.split())
    assert ask(repo, "changes", commit) == []


@pytest.mark.parametrize("command", ["status", *REFUSED])
@pytest.mark.parametrize("hiding", ["config core.ignoreStat 1", "update-index --skip-worktree in/a",
                                    "update-index --assume-unchanged in/a"])
def test_an_edit_that_git_overlooks_is_a_change(repo, commit, command, hiding):
    repo.git(*command.split())
    repo.git(*hiding.split())
    assert ask(repo, "changes", commit) == []
    repo.write("in/a", repo.read("in/a").upper())
    assert ask(repo, "changes", commit) == ["in/a"]


@pytest.mark.parametrize("command", ["status", *REFUSED])
def test_files_as_new_as_the_index_are_read_without_filters_or_hooks(repo, commit, command):
    repo.git("config", "filter.upper.clean", "touch ../ran; tr a-z A-Z")
    repo.git("config", "core.trustCtime", "false")
    repo.write(".gitattributes", "*.bin filter=upper\n")
    for name in "in/model.bin", "in/racy":
        os.utime(repo.write(name, "before"), (1000, 1000))
    commit = repo.commit()
    repo.git(*command.split())
    os.utime(repo.write("in/racy", "edited"), (1000, 1000))
    os.utime(repo.path / ".git/index", (1000, 1000))
    repo.write(".git/hooks/post-index-change", "#!/bin/sh\ntouch ../ran\n", executable=True)
    (repo.path / "../ran").unlink()
    assert ask(repo, "changes", commit, env={"TMPDIR": str(repo.home)}) == ["in/racy"]
    assert not (repo.path / "../ran").exists() and not list(repo.home.glob("benchgate-*"))


def test_an_edit_that_keeps_the_size_and_the_time_is_a_change(repo, commit):
    repo.git("config", "core.trustCtime", "false")
    os.utime(repo.write("in/a", "before"), (1000, 1000))
    commit = repo.commit()
    os.utime(repo.write("in/a", "edited"), (1000, 1000))
    assert ask(repo, "changes", commit) == ["in/a"]


def test_a_folder_in_the_place_of_a_sparse_file_is_a_change(repo, commit):
    repo.git("update-index", "--skip-worktree", "in/a")
    (repo.path / "in/a").unlink()
    (repo.path / "in/a").mkdir()
    assert ask(repo, "changes", commit) == ["in/a"]


def test_a_file_that_cannot_be_read_is_a_change_and_no_error(repo, commit):
    (repo.path / "in/a").chmod(0)
    is_readable = os.access(repo.path / "in/a", os.R_OK)  # Root reads it all the same.
    assert ask(repo, "changes", commit) == ([] if is_readable else ["in/a"])


def test_a_file_that_is_put_back_as_the_base_has_it_is_no_change(repo, commit):
    before = repo.read("in/a")
    repo.write("in/a", "of another size")
    head = repo.commit()
    repo.write("in/a", before)
    assert ask(repo, "changes", commit) == [] and ask(repo, "changes", head) == ["in/a"]

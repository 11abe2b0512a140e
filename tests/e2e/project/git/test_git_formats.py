"""git 3.0's defaults work where the linked libgit2 reads them. Elsewhere, the advice works."""
import re
import subprocess

import pytest

from repositories import DRIVER, ask, base, follow, grow
from scratch import Project, verdicts
from scripted import branched, script

GIT = tuple(map(int, re.findall(r"\d+", subprocess.check_output(["git", "version"], text=True))))
needs_reftable = pytest.mark.skipif(GIT < (2, 48), reason="this git cannot migrate references")


def test_sha256(folder):
    folder.git("init", "-q", "-b", "main", "--object-format=sha256")
    (folder.path / "link").symlink_to("result.json")
    fork = branched(folder, {"a": 100})
    script(folder, {"a": 200})
    report = folder.json("check", code=(1, 2))
    if report.get("error"):
        assert "SHA-256, which this libgit2 cannot read" in report["error"]
        return
    assert report["base"]["commit"] == fork and verdicts(report) == {"micro/a": "regressed"}
    (folder.path / "link").unlink()
    (folder.path / "link").symlink_to("result.json")
    assert ask(folder, "changes", fork) == ["result.json"]
    folder.commit()
    assert base(folder, env={"GITLAB_CI": "true", "CI_COMMIT_BRANCH": "main",
                             "CI_COMMIT_BEFORE_SHA": fork}) == fork


def test_another_format_of_references_is_not_taken_for_an_empty_repository(folder):
    folder.git("-c", "init.defaultRefFormat=files", "init", "-q")
    grow(folder, "a")
    folder.git("config", "core.repositoryFormatVersion", "1")
    folder.git("config", "extensions.refStorage", "reftable")
    folder.write(".git/HEAD", "ref: refs/heads/.invalid\n")
    assert "the repository at" in folder.run(DRIVER, "base", code=2).stderr


@pytest.fixture
def clone(repo):
    """In reftable, on a branch of two commits. It has a submodule, and so has that."""
    repo.git("config", "--global", "protocol.file.allow", "always")
    inner, lib = (Project(repo.path.parent / name).init() for name in ["inner", "lib"])
    grow(inner, "version")
    for outer, part in (lib, inner), (repo, lib):
        outer.git("submodule", "add", part.path.as_uri(), part.path.name)
        outer.commit()
    clone = repo.clone("clone", "--ref-format=reftable", "--recurse-submodules")
    clone.git("switch", "-qc", "topic")
    grow(clone, "a", 2)
    return clone


def assert_usable(project, fork):
    assert base(project) == fork and ask(project, "changes", fork) == ["a"]
    assert ask(project, "checkout", fork, project.home / "arm") == []
    assert project.read("../home/arm/lib/inner/version") == "version 0\n"


@needs_reftable
@pytest.mark.parametrize("migrated", [[], ["."], ["lib"]])
def test_reftable_with_submodules(repo, clone, migrated):
    for folder in migrated:
        clone.git("refs", "migrate", "--ref-format=files", cwd=folder)
    fork = repo.git("rev-parse", "HEAD")
    if error := clone.run(DRIVER, "changes", fork, code=(0, 2)).stderr:
        if migrated == ["."]:
            assert "reftable" in ask(clone, "checkout", fork, clone.home / "first")[0]
        follow(clone, error)
    assert_usable(clone, fork)


@needs_reftable
@pytest.mark.parametrize("has_remote", [True, False])
def test_reftable_with_a_linked_worktree(repo, clone, has_remote):
    clone.git("worktree", "add", "-q", "../linked")
    linked = Project(clone.path.parent / "linked")
    linked.git("submodule", "update", "--init", "--recursive")
    if not has_remote:
        clone.git("remote", "remove", "origin")
    if error := linked.run(DRIVER, "base", code=(0, 2)).stderr:
        follow(linked, error)
        linked = Project(clone.path.parent / "linked-files")
    assert_usable(linked, repo.git("rev-parse", "HEAD"))

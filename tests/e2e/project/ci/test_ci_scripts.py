"""The scripts that the CI templates call, on clones shaped as the services make them."""
import os

import pytest

from repositories import grow
from scratch import BUILD, ROOT, Project

pytestmark = pytest.mark.once

FETCH = ROOT / "ci/fetch-history"


def shallow_checkout(origin, revision):
    """As GitHub's checkout step: one commit, detached, and no branch."""
    clone = Project(origin.path.parent / "clone").init()
    clone.git("remote", "add", "origin", origin.path.as_uri())
    clone.git("fetch", "-q", "--depth", "1", "origin", revision)
    clone.git("checkout", "-q", "--detach", "FETCH_HEAD")
    return clone


def test_a_pull_request_gets_its_target_and_all_history(repo):
    repo.git("switch", "-qc", "trunk")
    fork = [repo.commit(f"Old {number}") for number in range(3)][-1]
    repo.git("branch", "release")
    repo.git("switch", "-q", "--detach")
    repo.commit("One")
    repo.git("update-ref", "refs/pull/1/head", repo.commit("Two"))
    repo.git("switch", "-q", "trunk")
    repo.commit("Newer")

    clone = shallow_checkout(repo, "refs/pull/1/head")
    assert not clone.run(FETCH, "release", "0" * 40).stderr
    assert clone.git("rev-parse", "--is-shallow-repository") == "false"
    assert clone.git("merge-base", "HEAD", "origin/release") == fork
    assert clone.git("symbolic-ref", "refs/remotes/origin/HEAD") == "refs/remotes/origin/trunk"


def test_a_shallow_submodule_gets_the_commit_that_the_base_pins(repo):
    allow = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "protocol.file.allow",
             "GIT_CONFIG_VALUE_0": "always"}
    library = Project(repo.path.parent / "library").init()
    old = library.commit("Old")
    library.commit("New")
    repo.git("submodule", "add", "-q", library.path.as_uri(), "lib", env=allow)
    clone = shallow_checkout(repo, repo.commit())
    clone.git("submodule", "update", "-q", "--init", "--depth", "1", env=allow)
    clone.git("cat-file", "-e", old, cwd="lib", code=1)
    clone.run(FETCH, "main", env=allow)
    clone.git("cat-file", "-e", old, cwd="lib")


def test_a_force_push_gets_the_old_tip(repo):
    repo.commit()
    old = repo.commit("Old")
    repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "New")
    clone = shallow_checkout(repo, "main")
    clone.run(FETCH, "", old)
    assert clone.git("cat-file", "-t", old) == "commit"


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
@pytest.mark.parametrize("depth", [[], ["--depth=1"]])
def test_a_partial_clone_gets_its_files(repo, left_out, depth):
    repo.git("config", "uploadpack.allowFilter", "true")
    grow(repo, "folder/file", 2)
    repo.git("switch", "-qc", "topic")
    grow(repo, "folder/other", 3)
    repo.git("switch", "-q", "main")
    clone = repo.clone("clone", f"--filter={left_out}", "-b", "topic", "--origin", "home", *depth)
    assert not clone.run(FETCH).stderr
    assert "?" not in clone.git("rev-list", "--objects", "--missing=print", "HEAD", "home/main")


def test_a_stale_target_is_brought_up_to_date(repo):
    repo.commit()
    repo.git("branch", "release")
    clone = repo.clone("clone")
    repo.git("switch", "-q", "release")
    newer = repo.commit("Newer")
    repo.git("switch", "-q", "main")
    clone.gate("fetch-history", "release")
    assert clone.git("rev-parse", "origin/release") == newer


def test_a_failed_fetch_only_warns(repo):
    repo.commit()
    assert "could not fetch" in shallow_checkout(repo, "main").run(FETCH, "gone").stderr


def test_refreshed_baselines_go_to_a_branch_of_their_own(repo):
    repo.write("lib/suites/core.yaml", "benchmarks: [{name: a, run: true, max_runs: 5}]")
    tip = repo.commit()
    clone = shallow_checkout(repo, "main")
    clone.run(ROOT / "ci/refresh-baselines", "lib", env={"PATH": f"{BUILD}:{os.environ['PATH']}"})
    assert repo.git("rev-parse", "main", "benchgate/baselines^").split() == [tip, tip]
    changed = repo.git("diff", "--name-only", "main", "benchgate/baselines")
    assert changed.startswith("lib/baselines/core/")

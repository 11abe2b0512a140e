"""The other arms' builds: reused where that is safe, and only there."""
import os
import subprocess
import time

import pytest

from scratch import BENCHGATE, verdicts
from scripted import SUITE, branched, script

LOGGED = "build: sh build.sh" + SUITE.replace("result.json", "built.json")
BUILD_SCRIPT = """
    echo "$PWD" >>"$HOME/builds"
    if [ -e "$HOME/hold" ] && [ "$PWD" != "$HEADS_TREE" ]; then
        echo half >built.json
        while [ -e "$HOME/hold" ]; do sleep 0.01; done
    fi
    cp result.json built.json
    """
UNCHANGED = {"micro/a": "unchanged"}


def start(repo, top=""):
    repo.write("build.sh", BUILD_SCRIPT)
    repo.write(".gitignore", "built.json\nvendor\n")
    repo.env["HEADS_TREE"] = str(repo.path)
    (repo.home / "builds").touch()
    branched(repo, {"a": 100}, f"{top}\n{LOGGED}")


def builds(repo):
    """The trees in the cache in which a build has started, in order."""
    return [tree for tree in (repo.home / "builds").read_text().splitlines()
            if "/builds/" in tree]


def builds_after_check(repo, *options, **env):
    assert verdicts(repo.json("check", *options, env=env)) == UNCHANGED
    return len(builds(repo))


def held_check(repo, count):
    """A check that is held in the base's build, which is the count-th."""
    (repo.home / "hold").touch()
    check = subprocess.Popen([BENCHGATE, "check", "--against", "HEAD"], cwd=repo.path,
                             env=repo.env, stdout=subprocess.DEVNULL)
    while len(builds(repo)) < count:
        assert check.poll() is None
        time.sleep(0.01)
    return check


@pytest.mark.measures_all
def test_a_build_is_reused_for_the_same_tree_even_by_another_clone(repo):
    start(repo)
    assert builds_after_check(repo) == builds_after_check(repo) == 1
    assert builds(repo)[0].startswith(str(repo.home / ".cache/benchgate"))
    assert builds_after_check(repo, "--against", repo.commit("The same tree")) == 1
    clone = repo.clone("clone")
    clone.env = repo.env
    clone.gate("check", "--against", "HEAD")
    assert len(builds(repo)) == 1


@pytest.mark.measures_all
def test_another_toolchain_is_another_build(repo):
    start(repo, "fingerprint: echo $GPU")
    compiler = repo.write("../tools/cp", '#!/bin/sh\ncat "$1" >"$2"\n', executable=True)
    repo.env["PATH"] = f"{compiler.parent}:{repo.env['PATH']}"
    assert builds_after_check(repo) == 1
    assert builds_after_check(repo, CFLAGS="-O3") == 2
    assert builds_after_check(repo, GPU="other") == 3
    assert builds_after_check(repo, "--machine", "other", GITHUB_RUN_ID="1") == 3
    assert builds_after_check(repo, ANYTHING_ELSE="1") == 4
    compiler.write_text(compiler.read_text() + "# upgraded\n")
    assert builds_after_check(repo) == 5


@pytest.mark.measures_all
def test_a_change_to_what_is_linked_is_another_build(repo):
    repo.write("vendor/library.h", "one")
    start(repo, "link: [vendor]")
    assert builds_after_check(repo) == 1
    repo.write("vendor/__pycache__/module.pyc", "")
    assert builds_after_check(repo) == 1
    repo.write("vendor/library.h", "three")
    assert builds_after_check(repo) == builds_after_check(repo) == 2


@pytest.mark.measures_all
def test_a_build_that_has_lost_a_file_is_made_again(repo):
    start(repo, "teardown: rm built.json")
    assert [builds_after_check(repo), builds_after_check(repo)] == [1, 2]


@pytest.mark.measures_all
def test_a_failed_build_is_tried_again(repo):
    start(repo)
    repo.write("build.sh",
               'test $PWD = $HEADS_TREE -o -e "$HOME/network" || exit 1' + BUILD_SCRIPT)
    base = repo.commit()
    repo.gate("check", "--against", base, code=2)
    (repo.home / "network").touch()
    assert builds_after_check(repo, "--against", base) == 1


@pytest.mark.measures_all
def test_the_least_recently_used_builds_make_room(repo):
    start(repo)
    commits = []
    for _ in range(3):
        repo.write("ballast", os.urandom(1 << 20))
        commits.append(repo.commit())
    for index in (0, 1, 0, 2):
        builds_after_check(repo, "--against", commits[index], "--cache-size", "2.8MiB")
    assert [os.path.exists(tree) for tree in builds(repo)] == [True, False, True]


@pytest.mark.measures_all
def test_two_checks_at_once_do_not_share_a_tree(repo):
    start(repo)
    other = repo.clone("other")
    other.env = repo.env | {"HEADS_TREE": str(other.path)}
    checks = [held_check(repo, 1), held_check(other, 2)]
    (repo.home / "hold").unlink()
    assert [check.wait(60) for check in checks] == [0, 0]
    assert len(set(builds(repo))) == builds_after_check(repo) == 2


@pytest.mark.parametrize("end", [subprocess.Popen.kill, subprocess.Popen.terminate])
@pytest.mark.measures_all
def test_a_killed_build_is_not_trusted(repo, end):
    start(repo)
    check = held_check(repo, 1)
    end(check)
    assert check.wait(60) < 0
    (repo.home / "hold").unlink()
    assert builds_after_check(repo) == 2


@pytest.mark.measures_all
def test_a_cache_that_was_moved_is_not_trusted(repo):
    start(repo)
    builds_after_check(repo, "--cache", repo.home / "old")
    (repo.home / "old").rename(repo.home / "new")
    assert builds_after_check(repo, "--cache", repo.home / "new") == 2


def test_a_cache_that_cannot_be_made_is_an_error(repo):
    start(repo)
    assert "--cache" in repo.json("check", "--cache", "build.sh", code=2)["error"]


def test_a_build_can_ask_git_about_its_own_commit_even_from_a_hook(repo):
    branched(repo, {"a": 100},
             "build: git describe --dirty >>$HOME/seen && git rev-parse HEAD >>$HOME/seen" + SUITE)
    repo.git("tag", "-a", "-m", "One", "v1")
    repo.commit()
    repo.gate("check", env={"GIT_DIR": str(repo.path / ".git")})
    assert (repo.home / "seen").read_text().split()[2:] == ["v1", repo.git("rev-parse", "main")]


@pytest.mark.slow
@pytest.mark.once
def test_cmake_and_its_absolute_paths_work_in_an_arm(repo):
    repo.write(".gitignore", "out\n")
    repo.write("CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.10)
        project(app NONE)
        file(WRITE ${CMAKE_BINARY_DIR}/app.sh "cat ${CMAKE_SOURCE_DIR}/result.json")
        """)
    branched(repo, {"a": 100}, "build: cmake -S . -B out && cmake --build out"
             + SUITE.replace("cat result.json", "sh out/app.sh"))
    script(repo, {"a": 200})
    for _ in ("built", "reused"):
        assert "warnings" not in repo.json("check", "--cache", "cache", code=1)

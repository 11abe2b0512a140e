"""The pre-push hook, under real pushes."""
import os
import re

import pytest

from scratch import BENCHGATE

HOOK = ".git/hooks/pre-push"
SUITE = "benchmarks: [{name: work, run: ./work}]\n"


@pytest.fixture
def project(repo):
    """One pushed commit with a suite."""
    repo.git("init", "-q", "--bare", "-b", "main", "../remote.git")
    repo.git("remote", "add", "origin", "../remote.git")
    repo.write("suites/core.yaml", SUITE)
    repo.commit()
    repo.git("push", "-q", "origin", "main")
    return repo


def install_with_spy(project, *options, hook=HOOK, **where):
    """Installs the hook with a program that only notes its arguments, and exits with $VERDICT."""
    project.gate("hook", "install", *options, **where)
    spy = project.write("../spy", '#!/bin/sh\necho "$*" >>"$HOME/calls"\nexit "${VERDICT:-0}"\n',
                        executable=True)
    project.write(hook, re.sub(r"(?m)^benchgate=.*", f"benchgate={spy}", project.read(hook)))


def push(project, *arguments, **options):
    """The checks that the hook asked for."""
    calls = project.write("../home/calls", "")
    project.git("push", *arguments, **options)
    return calls.read_text().splitlines()


def test_the_default_branch_is_judged_against_the_remotes_tip(project):
    install_with_spy(project, "--max-time", "2s", "--deadline", "1m", "--filter", "a *")
    _, tip = project.commit(), project.commit()
    assert push(project, "origin", "main") == [
        f"check --head {tip} --against origin/main --filter=a * --max-time=2s --deadline=1m"]
    head = project.commit()
    assert push(project, "../remote.git", "main")[0].startswith(
        f"check --head {head} --against {tip} ")


def test_every_push_of_a_branch_is_judged_against_the_default_branch(project):
    install_with_spy(project)
    project.git("switch", "-qc", "topic")
    assert push(project, "origin", "topic") == []
    for _ in range(2):
        head = project.commit()
        assert push(project, "origin", "topic") == [f"check --head {head} --base origin/main"]


def test_a_fork_is_not_blamed_for_the_originals_commits(project):
    install_with_spy(project)
    project.git("update-ref", "refs/remotes/upstream/main", project.commit("Theirs"))
    head = project.commit("Ours")
    for branch in "topic", "main":
        assert push(project, "origin", f"HEAD:refs/heads/{branch}") == [
            f"check --head {head} --base upstream/main"]
    head = project.commit("More")
    assert push(project, "origin", "main") == [f"check --head {head} --against origin/main"]


@pytest.mark.parametrize("verdict", ["1", "2"])
def test_a_failure_refuses_the_push_once_all_branches_are_judged(project, verdict):
    install_with_spy(project)
    project.commit()
    assert len(push(project, "origin", "main", "main:other", env={"VERDICT": verdict}, code=1)) == 2
    assert "other" not in project.git("ls-remote", "origin")


def test_tags_deletions_and_branches_without_suites_are_not_judged(project):
    project.git("push", "-q", "origin", "main:old")
    install_with_spy(project)
    project.commit()
    project.git("tag", "v1")
    project.git("switch", "-q", "--orphan", "pages")
    project.commit()
    project.commit()
    assert push(project, "origin", "v1", ":old", "pages") == []


@pytest.mark.parametrize("branch", ["main", "trunk"])
def test_first_pushes(repo, branch):
    repo.git("switch", "-qc", branch)
    repo.write("suites/core.yaml", SUITE)
    repo.commit()
    install_with_spy(repo)
    for remote in "one", "two":
        repo.git("init", "-q", "--bare", f"../{remote}.git")
        repo.git("remote", "add", remote, f"../{remote}.git")
    assert push(repo, "one", branch) == []
    head = repo.commit()
    assert push(repo, "one", branch) == [f"check --head {head} --against one/{branch}"]
    assert push(repo, "two", branch) == [f"check --head {head} --against {head}^"]


def test_a_forced_push_over_unseen_commits_asks_for_a_fetch(project):
    other = project.clone("other")
    other.commit("Theirs")
    other.git("push", "-q", "../remote.git", "main")
    install_with_spy(project)
    project.commit()
    assert "git fetch" in project.run("git", "push", "--force", "origin", "main", code=1).stderr


def test_a_project_that_is_not_checked_out_is_judged(project):
    project.git("switch", "-qc", "topic")
    project.write("lib/suites/new.yaml", "benchmarks: [{name: broken, run: false}]")
    project.commit()
    project.gate("hook", "install", cwd="lib")
    project.git("switch", "-q", "main")
    assert "broken" in project.git("push", "origin", "topic", code=1)
    assert not (project.path / "lib").exists()


def test_one_hook_serves_several_projects(project):
    project.write("it's here/suites/core.yaml", SUITE)
    project.gate("hook", "install")
    install_with_spy(project, cwd="it's here/suites")
    project.commit()
    assert sorted(call.split("check")[0] for call in push(project, "origin", "main")) == [
        "", "-C it's here "]
    assert "not the others" in project.gate("hook", "uninstall").stdout
    assert "Nothing to remove" in project.gate("hook", "uninstall").stdout
    project.gate("hook", "uninstall", cwd="it's here")
    assert not (project.path / HOOK).exists()


@pytest.mark.parametrize("script, name", [
    ('#!/usr/bin/env sh\n{ echo "${0##*/} $1"; cat; } >"$HOME/seen"\nexit $EARLIER\n', "pre-push"),
    ('#!/usr/bin/perl\nopen F, ">$ENV{HOME}/seen"; print F "perl $ARGV[0]\\n", <STDIN>;\n'
     'exit $ENV{EARLIER};\n', "perl")])
def test_an_earlier_hook_still_runs_and_comes_back(project, script, name):
    project.write(HOOK, script, executable=True)
    project.gate("hook", "install")
    install_with_spy(project)
    tip, head = project.git("rev-parse", "HEAD"), project.commit()
    assert push(project, "origin", "main", env={"EARLIER": "3"}, code=1) == []
    assert len(push(project, "origin", "main", env={"EARLIER": "0"})) == 1
    assert project.read("../home/seen") == \
        f"{name} origin\nrefs/heads/main {head} refs/heads/main {tip}\n"

    project.gate("hook", "uninstall")
    project.gate("hook", "uninstall")
    assert project.read(HOOK) == script and os.access(project.path / HOOK, os.X_OK)


def test_two_foreign_hooks_are_both_kept(project):
    project.write(HOOK, "one")
    project.gate("hook", "install")
    project.write(HOOK, "two")
    assert "merge them" in project.gate("hook", "install", code=2).stderr
    assert project.read(HOOK + ".before-benchgate") + project.read(HOOK) == "onetwo"


@pytest.mark.parametrize("setting, hooks", [("tools/hooks", "tools/hooks"),
                                            ("~/hooks", "../home/hooks")])
def test_hooks_path_is_honoured(project, setting, hooks):
    project.git("config", "core.hooksPath", setting)
    install_with_spy(project, hook=f"{hooks}/pre-push", cwd="suites")
    project.commit()
    assert len(push(project, "origin", "main")) == 1


def test_a_linked_worktree_uses_the_shared_hooks(project):
    project.git("worktree", "add", "-q", "../linked")
    project.gate("hook", "install", cwd="../linked")
    assert (project.path / HOOK).exists()


def test_a_program_that_is_gone_refuses_the_push(project):
    project.gate("hook", "install")
    project.write(HOOK, project.read(HOOK).replace(str(BENCHGATE.resolve()), "/gone")
                  .replace("|| benchgate=benchgate", "|| benchgate=no-such-benchgate"))
    project.commit()
    assert "install it again" in project.run("git", "push", "origin", "main", code=1).stderr


def test_mistakes_are_explained(folder):
    assert "git init" in folder.gate("hook", "install", code=2).stderr
    folder.init()
    assert "benchgate init" in folder.gate("hook", "install", code=2).stderr
    assert "hook uninstall" in folder.gate("hook", "remove", code=2).stderr
    folder.git("config", "core.hooksPath", "/dev/null")
    assert "turns hooks off" in folder.gate("hook", "install", code=2).stderr


NOTING = 'cat >>"$HOME/calls"\n'


def edit_hook(project, old, new):
    script = project.read(HOOK)
    assert old in script
    project.write(HOOK, script.replace(old, new, 1).encode())


@pytest.mark.parametrize("released", [False, True])
def test_lines_around_the_script_survive_and_get_the_updates(project, released):
    project.gate("hook", "install")
    script = project.read(HOOK)
    if released:
        script = script[:script.index("\n# Lines that you add below")]
    project.write(HOOK, script.replace("\n", "\nexport FIRST=1\n", 1) + NOTING)
    install_with_spy(project, "--max-time", "2s")
    tip = project.commit()
    check, update = push(project, "origin", "main")
    assert check.endswith("--max-time=2s") and update.startswith(f"refs/heads/main {tip} ")
    assert "kept your own lines" in project.gate("hook", "uninstall").stdout
    assert project.read(HOOK) == "#!/bin/sh\nexport FIRST=1\n" + NOTING
    assert os.access(project.path / HOOK, os.X_OK)


@pytest.mark.parametrize("earlier, old", [(False, "refused=\n"), (False, "    shift 5\n"),
                                          (True, "$updates\nUPDATES\n")])
def test_a_hook_that_cannot_be_taken_apart_stays_and_judges_nothing(project, earlier, old):
    if earlier:
        project.write(HOOK, '#!/bin/sh\necho earlier >>"$HOME/calls"\n', executable=True)
    project.gate("hook", "install")
    edit_hook(project, old, old + ": mine\n")
    for _ in "after the edit", "after uninstalling":
        install_with_spy(project)
        project.commit()
        assert len(push(project, "origin", "main")) == 1 + earlier
        assert "kept your own lines" in project.gate("hook", "uninstall").stdout
        project.commit()
        assert push(project, "origin", "main") == ["earlier"] * earlier
        assert project.read(HOOK).count(": mine\n") == 1


def test_lines_after_a_comment_that_was_removed_still_get_the_updates(project):
    project.gate("hook", "install")
    project.write(HOOK, re.sub("# Lines that you add.*\n", "", project.read(HOOK)) + NOTING)
    project.gate("hook", "uninstall")
    tip = project.commit()
    assert push(project, "origin", "main")[0].startswith(f"refs/heads/main {tip} ")


def test_a_hook_without_a_place_for_the_project_is_left_alone(project):
    project.gate("hook", "install")
    edit_hook(project, "\nproject . ", "\n# project . ")
    before = project.read(HOOK)
    assert "\n  project . suites" in project.gate("hook", "install", code=2).stderr
    assert project.read(HOOK) == before

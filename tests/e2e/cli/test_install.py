"""Installing, packing, and the life cycle of docs/walkthrough.md with the installed program."""
import json
import os
import shutil
import tarfile

import pytest

from scratch import BUILD, ROOT

pytestmark = pytest.mark.once


def make(project, *arguments):
    build = os.path.relpath(BUILD, ROOT)
    return project.run("make", "-s", "-C", ROOT, f"BUILD={build}", *arguments)


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*")
            if path.is_symlink() or not path.is_dir()}


def test_uninstall_removes_what_install_staged(folder):
    stage = folder.path / "the stage"
    folder.write("the stage/opt/bin/other", "")
    make(folder, "install", f"DESTDIR={stage}", "PREFIX=/opt")
    assert files_under(stage / "opt") > {
        "bin/benchgate", "share/man/man1/benchgate.1", "share/benchgate/suite.schema.json",
        "share/bash-completion/completions/benchgate", "share/zsh/site-functions/_benchgate",
        "include/benchgate/bench.h"}
    make(folder, "uninstall", f"DESTDIR={stage}", "PREFIX=/opt")
    assert files_under(stage) == {"opt/bin/other"}


def test_the_release_holds_sources_alone(folder):
    with tarfile.open(ROOT / make(folder, "dist").stdout.strip()) as archive:
        tops, names = zip(*(name.split("/", 1) for name in archive.getnames()))
    assert set(tops) == {folder.gate("--version").stdout.strip().replace(" ", "-")}
    assert {"Makefile", "src/cli/main.c", "ci/github/benchgate.yml"} < set(names)
    assert not [name for name in names if name.startswith(("build/", ".git/"))]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's packaging tools")
def test_the_package_depends_on_what_the_gate_links(folder):
    make(folder, "deb")
    package = max(BUILD.glob("benchgate_*.deb"), key=os.path.getmtime)
    depends = folder.run("dpkg-deb", "--field", package, "Depends").stdout
    assert all(name in depends for name in ("libc6", "libyaml", "libgit2", "libcjson", "libexpat"))
    assert "blas" not in depends
    folder.run("dpkg-deb", "--extract", package, "tree")
    folder.run("tree/usr/bin/benchgate", "--version")


def test_a_moved_installation_gates_a_push(repo):
    make(repo, "install", f"PREFIX={repo.home}/first")
    (repo.home / "first").rename(repo.home / "moved")
    repo.env["PATH"] = f"{repo.home}/moved/bin:{repo.env['PATH']}"
    repo.git("init", "-q", "--bare", "../remote.git")
    repo.git("remote", "add", "origin", "../remote.git")

    def commit_work(nanoseconds):
        repo.write("result.json", json.dumps({
            "format": "benchgate-run", "version": 1, "benchmarks": [
                {"name": "w", "metrics": {"time": {"unit": "ns", "value": nanoseconds}}}]}))
        return repo.commit()

    # The times are scripted, so that no noise can change the story.
    repo.run("benchgate", "init", "--", "cat", "result.json")
    repo.write("suites/core.yaml", repo.read("suites/core.yaml").replace(
        "result.json\n", "result.json\n    format: benchgate\n    max_runs: 20\n"))
    repo.run("benchgate", "hook", "install")
    fast = commit_work(1e6)
    repo.git("push", "-u", "origin", "main")

    commit_work(3e6)
    repo.git("restore", "--source", fast, "result.json")
    refusal = repo.run("git", "push", code=1)
    assert "regressed" in refusal.stdout and "push refused" in refusal.stderr
    assert repo.git("ls-remote", "origin", "main").startswith(fast)

    repo.git("restore", "result.json")
    repo.run("benchgate", "accept", "--reason", "Worth it")
    accepted = repo.commit()
    assert "accepted" in repo.git("push")
    assert repo.git("ls-remote", "origin", "main").startswith(accepted)

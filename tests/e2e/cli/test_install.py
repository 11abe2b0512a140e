"""Installing, packing, and the life cycle of docs/tutorial.md with the installed program."""
import os
import shutil
import tarfile

import pytest

from installed import build_with_cmake, gate_a_push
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
        "include/benchgate/bench.h", "lib/cmake/benchgate/benchgate-config.cmake"}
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
    triplet = folder.run("cc", "-print-multiarch").stdout.strip()
    make(folder, "deb", f"LIBDIR=/usr/lib/{triplet}")
    package = max(BUILD.glob("benchgate_*.deb"), key=os.path.getmtime)
    depends = folder.run("dpkg-deb", "--field", package, "Depends").stdout
    assert all(name in depends for name in ("libc6", "libyaml", "libgit2", "libcjson", "libexpat"))
    assert "blas" not in depends
    folder.run("dpkg-deb", "--extract", package, "tree")
    folder.run("tree/usr/bin/benchgate", "--version")
    assert "ldconfig" in folder.run("dpkg-deb", "--info", package, "triggers").stdout
    # CMake may come through this link, from where ../include is the wrong folder.
    (folder.path / "tree/lib").symlink_to("usr/lib")
    build_with_cmake(folder, f"-Dbenchgate_DIR={folder.path}/tree/lib/{triplet}/cmake/benchgate")


def test_a_moved_installation_gates_a_push(repo):
    make(repo, "install", f"PREFIX={repo.home}/first")
    (repo.home / "first").rename(repo.home / "moved")
    repo.env["PATH"] = f"{repo.home}/moved/bin:{repo.env['PATH']}"
    gate_a_push(repo)


@pytest.mark.slow
@pytest.mark.parametrize("places", [[], ["LIBDIR=/opt/lib/{}", "INCLUDEDIR=/opt/other headers"]])
def test_cmake_finds_a_moved_library(folder, places):
    triplet = folder.run("cc", "-print-multiarch").stdout.strip()
    make(folder, "install", f"DESTDIR={folder.home}/stage", "PREFIX=/opt",
         *(place.format(triplet) for place in places))
    moved = (folder.home / "stage/opt").rename(folder.home / "moved here")
    build_with_cmake(folder, f"-DCMAKE_PREFIX_PATH={moved}")
    assert str(moved) in folder.run("ldd", "build/bench").stdout


@pytest.mark.slow
def test_cmake_takes_only_a_version_that_will_do(folder):
    make(folder, "install-library", f"PREFIX={folder.home}", "VERSION=1.4.2", "-o", "library",
         f"SHARED_LIBRARY={(BUILD / 'libbenchgate.so').resolve().name}")
    good = ["", "1", "1.4.2", "1.4.2 EXACT", "1...<2", "1...1.4.2"]
    bad = ["1.5", "2", "1.4 EXACT", "1...<1.4.2", "1...1.4.1", "2...3"]
    folder.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.19)\nproject(p C)\n" + "".join(
        f'find_package(benchgate {wanted} QUIET PATHS "{folder.home}" NO_DEFAULT_PATH)\n'
        f'message("{wanted}=${{benchgate_FOUND}}")\n' for wanted in good + bad))
    assert folder.run("cmake", "-B", "build").stderr.splitlines() == [
        f"{wanted}={int(wanted in good)}" for wanted in good + bad]

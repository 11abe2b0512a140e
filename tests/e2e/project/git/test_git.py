"""Reading repositories of every shape, and checking their commits out elsewhere."""
import os
import random
import shutil

import pytest

from repositories import DRIVER, ask, base, follow, grow, mended, refusal
from scratch import Project

BASELINE = ("baseline", "baselines/core", "baselines/core/a.json")
LOCAL_SUBMODULES = ("-c", "protocol.file.allow=always")


def test_files_are_read_from_the_commit(repo):
    repo.write("real/a.yaml", "committed")
    repo.write("real/large", b"x" * (2 << 20))
    for name, target in [("suites", "real"), ("real/b.yaml", "../suites/a.yaml"), ("loop", "loop"),
                         ("outside", "/etc"), ("above", "..")]:
        (repo.path / name).symlink_to(target)
    commit = repo.commit()
    repo.write("real/a.yaml", "edited")
    assert ask(repo, "read", commit, "suites/b.yaml", cwd="real") == ["committed"]
    assert ask(repo, "list", commit, "suites") == ["a.yaml", "b.yaml", "large"]
    assert ask(repo, "list", commit, "real/a.yaml") == []
    for absent in ["none", "real", "real/a.yaml/x", "loop", "outside/hosts", "above/project"]:
        assert ask(repo, "read", commit, absent) == ["(none)"]
    assert "over the limit" in refusal(repo, "read", commit, "real/large")


def test_the_last_change_follows_first_parents(repo):
    root, = grow(repo, "baselines/a")
    repo.git("checkout", "-q", "-b", "feature")
    grow(repo, "baselines/b")
    repo.git("checkout", "-q", "main")
    untouched, = grow(repo, "code")
    repo.git("merge", "-q", "-m", "Merge", "feature")
    merged = repo.git("rev-parse", "HEAD")
    tip, = grow(repo, "more")
    assert ask(repo, "last-change", tip, "baselines") == [merged]
    assert ask(repo, "last-change", untouched, "baselines") == [root]
    assert ask(repo, "last-change", tip, "absent") == ["(none)"]


@pytest.mark.parametrize("options", ["--depth=2", "--filter=blob:none --sparse", "--filter=tree:0"])
def test_the_advised_fetch_brings_the_baseline(server, path, options):
    clone = server.clone(path, *options.split())
    assert mended(clone, *BASELINE)[:3] == [server.main[-2], server.main[1],
                                            "baselines/core/a.json 1"]


def test_inside_a_hook_of_a_linked_worktree(server, path):
    clone = server.clone(path)
    clone.git("worktree", "add", "-q", "../linked", "feature")
    clone.write(".git/hooks/pre-commit", f"#!/bin/sh\ncd src && exec '{DRIVER}' base\n", True)
    done = clone.run("git", "--work-tree=.", "commit", "--allow-empty", "-m", "x", cwd="../linked")
    assert done.stderr.split()[0] == server.fork


def test_gits_local_variables_are_all_known(repo):
    assert set(ask(repo, "variables")) >= set(repo.git("rev-parse", "--local-env-vars").split())


def test_repositories_that_cannot_be_used(repo):
    assert "no commit yet" in refusal(repo, "base")
    grow(repo, "a")
    assert "no repository" in refusal(repo, "base", cwd="../home")
    assert "bare repository" in refusal(repo.clone("bare", "--bare"), "base")
    repo.write("moved/.git", "gitdir: ../elsewhere\n")
    assert "git worktree repair" in refusal(repo, "base", cwd="moved")


def test_damage_is_not_taken_for_absence(repo):
    commit, = grow(repo, "a")
    blob = repo.git("rev-parse", "HEAD:a")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert "git fsck" in refusal(repo, "read", commit, "a")


def give_away(repo):
    """Makes the repository another user's, as root sees it, and returns that user's id."""
    if os.geteuid() == 0:
        repo.run("chown", "-R", "4321", ".")
        return 4321
    # Only root can give a folder away, so its owner pretends to be root instead.
    # Both ids change, since libgit2 ignores $HOME where they differ.
    source = "int getuid(void) { return 0; }\nint geteuid(void) { return 0; }\n"
    repo.run("cc", "-shared", "-o", "../root.so", repo.write("../root.c", source))
    repo.env["LD_PRELOAD"] = str(repo.path.parent / "root.so")
    repo.env["ASAN_OPTIONS"] += ":verify_asan_link_order=0"
    return os.geteuid()


def test_another_users_repository(repo):
    commit, = grow(repo, "a")
    repo.git("config", "safe.directory", "*")
    owner = give_away(repo)

    def trusted(*values, **env):
        lines = "".join(f"directory = {value}\n" for value in values)
        (repo.home / ".gitconfig").write_text("[safe]\n" + lines)
        return repo.run(DRIVER, "base", code=(0, 2), env=env).returncode == 0

    assert trusted("*") and trusted(repo.path) and trusted(f"{repo.path.parent}/*")
    assert trusted("~/../project") and trusted(SUDO_UID=str(owner))
    assert trusted(GIT_CONFIG_COUNT="1", GIT_CONFIG_KEY_0="safe.directory", GIT_CONFIG_VALUE_0="*")
    assert trusted(GIT_CONFIG_PARAMETERS=f"'a.b'='it'\\''s' 'safe.directory'='{repo.path}'")
    assert not trusted("*", GIT_CONFIG_GLOBAL="/dev/null")
    assert not trusted("*", "") and not trusted(repo.path.parent) and not trusted()
    follow(repo, refusal(repo, "base"))
    assert base(repo) == commit


def test_trust_in_a_repository_covers_its_submodules(nested):
    commit = nested.git("rev-parse", "HEAD")
    nested.git("config", "--global", "safe.directory", nested.path)
    give_away(nested)
    assert ask(nested, "changes", commit) == [] and check_out(nested, commit)[0] == []


def without_checksum(repo):
    index = repo.path / ".git/index"
    index.write_bytes(index.read_bytes()[:-20] + bytes(20))


INDEXES = {
    "plain": "status",
    "version 4": "update-index --index-version 4",
    "split": "update-index --split-index",
    "sparse checkout": "sparse-checkout set --no-sparse-index in",
    "sparse index": "sparse-checkout set --sparse-index in",
}


@pytest.mark.parametrize("kind", INDEXES)
def test_changes_of_the_working_tree(repo, kind):
    kept = [f"in/deep/{number:03}" for number in range(200)] + ["in/touched", "out/a", "out/b/c"]
    edited = ["in/edited", "in/staged", "in/removed", "in/deleted", "in/mode"]
    for name in kept + edited:
        repo.write(name, name)
    repo.write(".gitignore", "*.o\nbuild/\n")
    first = repo.commit()
    second, = grow(repo, "out/a")
    repo.git("config", "splitIndex.maxPercentChange", "100")
    repo.git(*INDEXES[kind].split())
    os.utime(repo.path / "in/touched", (1, 1))
    assert base(repo) == first and ask(repo, "changes", second) == []

    for name in ["in/edited", "in/staged", "in/added", "in/new/file", "in/x.o", "build/out"]:
        repo.write(name, "other")
    repo.git("add", "in/staged", "in/added")
    repo.git("rm", "-q", "in/removed")
    (repo.path / "in/deleted").unlink()
    (repo.path / "in/mode").chmod(0o755)
    without_checksum(repo)
    new = ["in/added", "in/new/file"]
    assert base(repo) == second
    assert ask(repo, "changes", first) == sorted(edited + new + ["out/a"])
    assert ask(repo, "changes", first, second) == ["out/a"]
    assert ask(repo, "files", first) == sorted(kept + edited + [".gitignore"])
    assert set(ask(repo, "files")) == {*kept, *edited, *new, ".gitignore"} - {"in/removed",
                                                                              "in/deleted"}


def test_line_ends_that_git_converts_are_no_change(repo):
    repo.write(".gitattributes", "*.bat text eol=crlf\n")
    repo.write("a.bat", b"one\r\n")
    commit = repo.commit()
    os.utime(repo.path / "a.bat", (1, 1))
    assert ask(repo, "changes", commit) == []


@pytest.mark.parametrize("kind", ["version 4", "split"])
def test_a_damaged_index_is_survived(repo, kind):
    grow(repo, "folder/a")
    repo.git(*INDEXES[kind].split())
    grow(repo, "folder/b")
    index = repo.path / ".git/index"
    whole, choice = index.read_bytes(), random.Random(1)
    for _ in range(25):
        index.write_bytes(bytes(choice.randrange(256) if choice.random() < 0.02 else byte
                                for byte in whole))
        repo.run(DRIVER, "files", code=(0, 2))
    index.write_bytes(whole[:50])
    assert "index is damaged" in refusal(repo, "files")


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def check_out(project, commit, name="arm"):
    folder = project.path.parent / "cache" / name
    return ask(project, "checkout", commit, folder), Project(folder)


@pytest.mark.parametrize("options", ["", "--depth=4", "--sparse"])
def test_a_checkout_is_a_repository_of_its_own(server, path, options):
    clone = server.clone(path, *options.split())
    clone.write("old", "uncommitted")
    before = snapshot(clone.path)
    gaps, arm = check_out(clone, server.main[-2])
    assert gaps == [] and snapshot(clone.path) == before
    assert (arm.read("old"), arm.read("src/main")) == ("old 0\n", "src/main 1\n")
    assert arm.git("rev-parse", "HEAD") == server.main[-2]
    assert arm.git("status", "--porcelain") == ""
    assert arm.git("describe", "--tags", "--dirty") == clone.git("describe", server.main[-2])
    assert arm.git("rev-list", "HEAD") == clone.git("rev-list", server.main[-2])


def test_a_checkout_has_the_commits_modes_and_attributes(repo):
    repo.write("-early.bat", b"one\n")
    repo.write("tool", "#!/bin/sh\n", executable=True)
    (repo.path / "link").symlink_to("tool")
    repo.write(".gitattributes", "*.bat text eol=crlf\ntool export-ignore\n")
    commit = repo.commit()
    repo.write(".gitattributes", "tool text eol=crlf\n")
    _, arm = check_out(repo, commit)
    assert (arm.path / "-early.bat").read_bytes() == b"one\r\n"
    assert (arm.path / "link").is_symlink() and (arm.path / "link").read_bytes() == b"#!/bin/sh\n"
    assert os.access(arm.path / "tool", os.X_OK) and arm.git("status", "--porcelain") == ""


@pytest.mark.parametrize("options", ["--filter=blob:none", "--filter=tree:0",
                                     "--filter=blob:none --depth=2"])
def test_a_checkout_from_a_partial_clone(server, path, options):
    clone = server.clone(path, *options.split())
    assert mended(clone, "checkout", server.main[-2], path.parent / "arm") == []
    assert (path.parent / "arm/src/main").read_text() == "src/main 1\n"


def test_a_checkout_from_a_sparse_pull_request_build(server, path):
    clone = Project(path).init()
    clone.git("remote", "add", "origin", server.project.path.as_uri())
    clone.git("fetch", "--filter=blob:none", "--depth=2", "origin", server.merge)
    clone.git("sparse-checkout", "set", "baselines")
    clone.git("checkout", server.merge)
    assert mended(clone, "checkout", base(clone), path.parent / "arm") == []


def test_lfs_pointers_are_gaps(repo):
    repo.write("data/model.bin",
               f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 9\n")
    gap, = check_out(repo, repo.commit())[0]
    assert gap.startswith("lfs data/model.bin: ") and "`link:`" in gap


@pytest.fixture
def nested(repo):
    """A project with lib, which holds lib/inner. Its first commit pins older ones of both."""
    inner, lib = (Project(repo.path.parent / name).init() for name in ["inner", "lib"])
    grow(inner, "version")
    lib.git(*LOCAL_SUBMODULES, "submodule", "add", inner.path.as_uri(), "inner")
    lib.commit()
    repo.git(*LOCAL_SUBMODULES, "submodule", "add", "--name", "a.b", lib.path.as_uri(), "lib")
    repo.commit()
    grow(inner, "version", 2)
    for project in lib, repo:
        project.git(*LOCAL_SUBMODULES, "submodule", "update", "--init", "--remote")
        project.commit()
    repo.git(*LOCAL_SUBMODULES, "submodule", "update", "--init", "--recursive")
    return repo


def test_submodules_are_checked_out_as_pinned(nested):
    first, second = nested.git("rev-parse", "HEAD~1", "HEAD").split()
    assert ask(nested, "changes", second) == [] and ask(nested, "changes", first) == ["lib"]
    nested.write("lib/inner/version", "edited")
    assert ask(nested, "changes", second) == ["lib"]
    shutil.rmtree(nested.path / "lib")
    gaps, arm = check_out(nested, first)
    assert gaps == [] and arm.read("lib/inner/version") == "version 0\n"
    assert arm.git("status", "--porcelain") == ""


def test_missing_submodules_are_gaps_with_a_remedy(nested):
    first = nested.git("rev-parse", "HEAD~1")
    clone = nested.clone("clone")
    clone.git("config", "--global", "protocol.file.allow", "always")
    gap, = check_out(clone, first, "none")[0]
    assert gap.startswith("submodule lib: ") and "git submodule update --init" in gap
    clone.git("submodule", "update", "--init", "--recursive", "--depth=1")
    for number, name in enumerate(["lib", "lib/inner"]):
        gap, = check_out(clone, first, str(number))[0]
        assert gap.startswith(f"submodule {name}: ")
        follow(clone, gap)
    assert check_out(clone, first)[0] == []

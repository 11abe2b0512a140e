"""Which commit a change is judged against, in all kinds of clone."""
import json
import random
import re

import pytest

from repositories import ask, base, follow, grow, mended, merge, refusal
from scripted import SUITE, script


def test_a_branch_is_judged_against_its_merge_base(server, path):
    clone = server.clone(path, "-b", "feature")
    clone.write("src/feature", "uncommitted")
    assert ask(clone, "base", cwd="src") == [server.fork, "merge-base with origin/main"]
    assert base(clone, against="origin/main") == server.main[-1]
    assert base(clone, against="v1") == server.fork
    assert base(clone, against="@~1") == server.feature[-2]
    assert base(clone, merge_base="origin/main") == server.fork
    assert base(clone, merge_base="HEAD") == server.feature[-1]


def test_on_the_default_branch(repo):
    first, = grow(repo, "a")
    assert base(repo) == first
    second, = grow(repo, "b")
    repo.write("untracked", "counts for nothing")
    assert base(repo) == first
    repo.write("a", "edited")
    assert base(repo) == second
    assert base(repo, head=second) == first
    assert base(repo, env={"CI": "true"}) == first


def test_unpushed_commits_are_one_change(server, path):
    clone = server.clone(path)
    grow(clone, "local", 2)
    assert base(clone) == server.main[-1]


def test_default_branches_of_other_names(repo):
    commits = grow(repo, "a", 3)
    repo.git("branch", "-m", "trunk")
    assert base(repo) == commits[1]
    repo.git("remote", "add", "origin", "../not-pushed-yet")
    assert base(repo, head=commits[2]) == commits[1]
    clone = repo.clone("clone", "--origin", "home")
    clone.git("checkout", "-q", "-b", "feature")
    grow(clone, "b", 2)
    assert ask(clone, "base") == [commits[2], "merge-base with home/trunk"]
    repo.git("checkout", "-q", "-b", "feature")
    assert "--base origin/BRANCH" in refusal(repo, "base")
    repo.git("remote", "remove", "origin")
    assert "--base BRANCH" in refusal(repo, "base")


def test_the_advice_finds_a_default_branch_of_another_name(repo):
    fork = grow(repo, "a", 2)[-1]
    repo.git("branch", "-m", "trunk")
    repo.git("checkout", "-q", "-b", "feature")
    grow(repo, "b", 2)
    repo.git("checkout", "-q", "trunk")
    clone = repo.clone("clone", "--depth=1", "-b", "feature")
    for command in re.findall(r"`(git .*?)`", refusal(clone, "base")):
        clone.run("sh", "-c", command)
    assert base(clone) == fork


def test_unrelated_histories_are_refused(repo):
    grow(repo, "a")
    repo.git("checkout", "-q", "--orphan", "pages")
    grow(repo, "b")
    assert "share no history" in refusal(repo, "base")


def test_unknown_revisions_get_advice(server, path):
    clone = server.clone(path)
    assert "did you mean origin/feature?" in refusal(clone, "base", "feature")
    assert "names no commit" in refusal(clone, "base", "HEAD~99")
    assert "names no commit" in refusal(clone, "base", "HEAD:old")


def test_depth_two_is_enough_on_the_default_branch(server, path):
    assert base(server.clone(path, "--depth=2")) == server.main[-2]


def test_a_merge_base_at_the_edge_of_a_shallow_clone(server, path):
    clone = server.clone(path, "--depth=5", "--no-single-branch", "-b", "feature")
    assert base(clone) == server.fork


def test_a_detached_merge_without_branches(server, path):
    assert base(server.fetch(path, server.merge, "refs/pull/1/merge", depth=2)) == server.main[-1]


def test_a_trial_merge_is_known_by_its_subject(server, path):
    clone = server.fetch(path, server.merge, server.merge, depth=2)
    clone.git("commit", "-q", "--amend", "-m", f"Merge {server.feature[-1]} into {server.main[-1]}")
    assert base(clone, env={"CI": "true"}) == server.main[-1]


def test_a_trial_merge_into_another_branch_than_the_default(server, path):
    clone = server.fetch(path, server.merge, "refs/pull/1/merge",
                         f"{server.main[0]}:refs/remotes/origin/main")
    assert base(clone, env={"CI": "true"}) == server.main[-1]


def test_a_branchs_own_merge_of_main_is_no_trial_merge(server, path):
    clone = server.fetch(path, server.feature[-1], server.feature[-1], server.main[-2])
    merge(clone, "HEAD", server.main[-2])
    assert mended(clone, "base", env={"CI": "true"})[0] == server.main[-2]


@pytest.mark.parametrize("merged", ["main", "origin/main"])
def test_main_moved_on_to_a_branch_that_had_merged_it(server, path, merged):
    clone = server.clone(path)
    clone.git("checkout", "-q", "feature")
    clone.git("merge", "-q", "--no-edit", merged)
    clone.git("checkout", "-q", "-B", "main")
    clone.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert base(clone) == server.main[-1]


@pytest.mark.parametrize("name", ["main", "master"])
def test_in_ci_a_checkout_named_like_the_default_branch_is_not_taken_for_it(server, path, name):
    clone = server.fetch(path, server.feature[-1], server.feature[-1])
    clone.git("checkout", "-q", "-B", name)
    assert mended(clone, "base", env={"CI": "true"})[0] == server.fork


def stale_fork(server, path, remote):
    """A clone whose origin/main lags, with the real one under another remote."""
    clone = server.clone(path)
    clone.git("update-ref", "refs/remotes/origin/main", server.main[0])
    clone.git("remote", "add", "-f", remote, server.project.path.as_uri())
    return clone


@pytest.mark.parametrize("remote", ["upstream", "canonical"])
def test_a_fork_is_judged_against_the_original(server, path, remote):
    clone = stale_fork(server, path, remote)
    clone.write("old", "edited")
    assert base(clone) == server.main[-1]
    clone.git("checkout", "-q", "-b", "mine")
    grow(clone, "mine", 2)
    assert ask(clone, "base") == [server.main[-1], f"merge-base with {remote}/main"]


def test_a_fork_that_is_ahead_of_the_original_keeps_its_own_base(server, path):
    clone = stale_fork(server, path, "upstream")
    clone.git("update-ref", "refs/remotes/origin/main", grow(clone, "ours")[0])
    grow(clone, "mine", 2)
    assert ask(clone, "base")[1] == "merge-base with origin/main"


def test_a_remote_that_holds_the_change_is_not_the_original(server, path):
    clone = server.clone(path, "-b", "feature")
    clone.git("init", "-q", "--bare", "../staging.git")
    clone.git("remote", "add", "staging", "../staging.git")
    clone.git("push", "-q", "staging", "HEAD~1:refs/heads/main")
    clone.git("remote", "add", "author", "../elsewhere")
    clone.git("update-ref", "refs/remotes/author/main", "HEAD")
    assert base(clone) == server.fork


@pytest.mark.parametrize("options, request_, wanted", [
    ("--depth=1", [], "main~1"),
    ("--depth=2 -b feature", [], "v1"),
    ("--single-branch -b feature", [], "v1"),
    ("--depth=2 --no-single-branch -b feature", [], "v1"),
    ("--depth=2 -b feature", ["-", "origin/main"], "v1"),
    ("--depth=2", ["HEAD~4"], "main~4"),
    ("--depth=2", ["v1"], "v1"),
    ("--no-tags", ["v1"], "v1"),
])
def test_the_advised_fetch_mends_a_clone(server, path, options, request_, wanted):
    clone = server.clone(path, *options.split())
    assert mended(clone, "base", *request_)[0] == server.project.git("rev-parse", wanted + "^0")


def test_a_commit_named_by_id_can_be_fetched(server, path):
    wanted = server.feature[1]
    assert mended(server.clone(path, "--depth=1"), "base", wanted)[0] == wanted


def test_a_revision_across_the_edge_of_a_shallow_clone(server, path):
    clone = server.clone(path, "--depth=2")
    clone.git("fetch", "-q", "--depth=1", "origin", server.main[-3])
    assert base(clone, against="HEAD~2") == base(clone, against="HEAD^^0~") == server.main[-3]
    assert "beyond the history" in refusal(clone, "base", "HEAD~3")


def test_a_shallow_linked_worktree(server, path):
    clone = server.clone(path, "--depth=2", "--no-single-branch")
    clone.git("worktree", "add", "-q", "../linked", "feature")
    follow(clone, refusal(clone, "base", cwd="../linked"))
    assert base(clone, cwd="../linked") == server.fork


@pytest.mark.slow
@pytest.mark.parametrize("clock", ["skewed", pytest.param("steady", marks=pytest.mark.once),
                                   pytest.param("stopped", marks=pytest.mark.once)])
def test_ancestry_agrees_with_git_on_tangled_histories(repo, clock):
    choice = random.Random(7)
    stream = ""
    for number in range(1, 61):
        time = 10**9 + {"steady": number, "stopped": 0, "skewed": choice.randrange(99)}[clock]
        earlier = range(max(1, number - 8), number)
        parents = choice.sample(earlier, min(len(earlier), choice.choice([1, 1, 2])))
        stream += f"commit refs/heads/c{number}\nmark :{number}\n"
        stream += f"committer t <t@example.com> {time} +0000\ndata 2\n{number:02}\n"
        stream += "".join(f"{word} :{each}\n" for word, each in zip(["from", "merge"], parents))
    repo.git("fast-import", "--quiet", input=stream)
    commits = repo.git("rev-parse", *[f"c{number}" for number in range(1, 61)]).split()
    for _ in range(15):
        one, other = sorted(choice.sample(commits, 2), key=commits.index)
        assert base(repo, merge_base=one, head=other) in repo.git("merge-base", "-a", one, other)
        descendants = repo.git("rev-list", "--ancestry-path", f"{one}..{other}").split()
        line = repo.git("rev-list", "--first-parent", "--reverse", other).split()
        if descendants:
            assert ask(repo, "first-parents", one, other) == [c for c in line if c in descendants]
        else:
            assert "not an ancestor" in refusal(repo, "first-parents", one, other)


def test_first_parents_in_a_shallow_clone(server, path):
    clone = server.clone(path, "--depth=2")
    clone.git("fetch", "-q", "--depth=1", "origin", server.main[0])
    assert mended(clone, "first-parents", server.main[0], server.main[-1]) == server.main[1:]


def test_check_names_its_base_or_the_fetch_that_brings_it(repo):
    repo.write("suites/core.yaml", """
        benchmarks:
          - {name: size, run: cat result.json, format: benchgate}
        """)
    commits = []
    for size in 100, 200:
        repo.write("result.json", json.dumps({
            "format": "benchgate-run", "version": 1,
            "benchmarks": [{"name": "a", "metrics": {"size": {"value": size}}}]}))
        commits.append(repo.commit())
    clone = repo.clone("clone", "--depth=1")
    follow(clone, clone.gate("check", code=2).stderr)
    assert clone.json("check", code=1)["base"] == {
        "commit": commits[0], "reason": "first parent of HEAD, which is on origin/main"}


def test_commits_from_before_a_suite_are_judged_by_the_working_trees(repo):
    for time in 100, 200:
        script(repo, {"a": time})
        repo.commit()
    repo.write("suites/core.yaml", SUITE)
    repo.commit()
    report = repo.json("check", "--head", "HEAD~1", "--against", "HEAD~2", code=1)
    assert "working tree's suites" in report["head"]["reason"]

    script(repo, {"a": 400})
    repo.commit()
    repo.write("suites/later.yaml", SUITE)
    assert {result["suite"] for result in repo.json("check", "--head", "HEAD", code=1)["results"]
            } == {"core"}
    repo.gate("check", "later", "--head", "HEAD", code=1)


def test_a_commit_that_deletes_the_suites_does_not_borrow_them(repo):
    repo.write("suites/core.yaml", SUITE)
    script(repo, {"a": 100})
    repo.commit()
    repo.git("rm", "-qr", "suites")
    repo.commit()
    repo.write("suites/core.yaml", SUITE)
    assert "there is no suite" in repo.gate("check", "--head", "HEAD", code=2).stderr

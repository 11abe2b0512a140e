"""Which commit a change is judged against on GitHub, GitLab and Jenkins."""
import json

import pytest

from repositories import ask, base, follow, mended, merge, refusal

ZERO = "0" * 40
DISCARDED = "1234567890" * 4
ALL_BRANCHES = "+refs/heads/*:refs/remotes/origin/*"


def github(clone, kind, ref, commit, **event):
    file = clone.home / "event.json"
    file.write_text(json.dumps({"repository": {"default_branch": "main"}} | event))
    target = event.get("pull_request", {}).get("base", {}).get("ref", "")
    clone.env |= {"CI": "true", "GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": kind,
                  "GITHUB_REF": ref, "GITHUB_SHA": commit, "GITHUB_BASE_REF": target,
                  "GITHUB_EVENT_PATH": str(file)}
    return clone


def pull_request(server):
    # The event's base.sha may be older than what GitHub merged with.
    return {"base": {"ref": "main", "sha": server.main[-2]}, "head": {"sha": server.feature[-1]}}


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_github_pull_request(server, path, depth):
    """A fork's looks the same: its merge commit is in the target repository."""
    clone = server.fetch(path, server.merge, f"+{server.merge}:refs/remotes/pull/1/merge",
                         depth=depth)
    github(clone, "pull_request", "refs/pull/1/merge", server.merge,
           pull_request=pull_request(server))
    clone.write("old", "a build step touched this")
    answer = (mended if depth == 1 else ask)(clone, "base")
    assert answer == [server.main[-1], "first parent of GitHub's merge commit"]


@pytest.mark.parametrize("kind, ref", [("pull_request", "refs/pull/1/merge"),
                                       ("pull_request_target", "refs/heads/main")])
def test_github_checkout_of_the_requests_own_tip(server, path, kind, ref):
    clone = server.fetch(path, server.feature[-1], server.feature[-1], depth=1)
    github(clone, kind, ref, server.main[-1] if "target" in kind else server.merge,
           pull_request=pull_request(server))
    assert "fetch-depth: 0" in refusal(clone, "base")
    assert mended(clone, "base")[0] == server.fork


@pytest.mark.parametrize("forks_main", ["lags", "is the request"])
def test_github_checkout_of_the_fork_itself(server, path, forks_main):
    clone = server.fetch(path, server.feature[-1], server.feature[-1])
    github(clone, "pull_request", "refs/pull/1/merge", server.merge,
           pull_request=pull_request(server))
    if forks_main == "lags":
        clone.git("fetch", "origin", server.main[-2])
        clone.git("update-ref", "refs/remotes/origin/main", server.main[0])
    else:
        clone.git("update-ref", "refs/remotes/origin/main", "HEAD")
        follow(clone, refusal(clone, "base"))
    assert base(clone) == server.fork


def test_a_target_that_lacks_the_tip_which_the_service_names(server, path):
    clone = server.fetch(path, server.feature[-1], server.feature[-1],
                         f"{server.main[0]}:refs/remotes/origin/main")
    github(clone, "pull_request", "refs/pull/1/head", server.feature[-1],
           pull_request=pull_request(server))
    assert mended(clone, "base")[0] == server.fork


def test_github_does_not_take_the_authors_merge_for_its_own(server, path):
    clone = server.clone(path)
    tip = merge(clone, "origin/feature", server.main[-2])
    github(clone, "pull_request", "refs/pull/1/merge", server.merge,
           pull_request={"base": {"ref": "main"}, "head": {"sha": tip}})
    assert base(clone) == server.main[-2]


def test_github_pull_request_target(server, path):
    clone = server.fetch(path, server.main[-1], "refs/pull/1/merge", depth=2)
    github(clone, "pull_request_target", "refs/heads/main", server.main[-1],
           pull_request=pull_request(server))
    assert "without the pull request's changes" in refusal(clone, "base")
    clone.git("checkout", "-q", server.merge)
    assert base(clone) == server.main[-1]


@pytest.mark.parametrize("kind", ["merge_group", "push"])
def test_github_merge_queue(server, path, kind):
    onto = server.main[-1]
    clone = server.fetch(path, server.rebased, "refs/queue/1", depth=2)
    event = {"merge_group": {"base_sha": onto}} if kind == "merge_group" else {"before": ZERO}
    github(clone, kind, f"refs/heads/gh-readonly-queue/main/pr-1-{onto}", server.rebased, **event)
    assert mended(clone, "base")[0] == onto


def test_github_with_an_unreadable_event(server, path):
    clone = github(server.clone(path), "push", "refs/heads/main", server.main[-1])
    (clone.home / "event.json").write_text('{"before": ')
    assert "event.json is not a JSON object" in refusal(clone, "base")


def gitlab(clone, commit, **variables):
    clone.env |= {"CI": "true", "GITLAB_CI": "true", "CI_COMMIT_SHA": commit,
                  "CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BEFORE_SHA": ZERO}
    clone.env |= {f"CI_{name}": value for name, value in variables.items()}
    return clone


def merge_request(server, kind):
    merged = kind != "detached"
    return {"MERGE_REQUEST_EVENT_TYPE": kind, "MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
            "MERGE_REQUEST_DIFF_BASE_SHA": server.fork,
            "MERGE_REQUEST_TARGET_BRANCH_SHA": server.main[-1] * merged,
            "MERGE_REQUEST_SOURCE_BRANCH_SHA": server.feature[-1] * merged}


@pytest.mark.parametrize("depth", [2, 20])
def test_gitlab_merge_request(server, path, depth):
    clone = server.fetch(path, server.feature[-1], "+refs/pull/1/head:refs/pipelines/7",
                         depth=depth)
    gitlab(clone, server.feature[-1], **merge_request(server, "detached"))
    assert (mended if depth == 2 else ask)(clone, "base")[0] == server.fork


def test_gitlab_merge_request_from_a_stale_fork(server, path):
    clone = server.clone(path, "-b", "feature")
    clone.git("update-ref", "refs/remotes/origin/main", server.main[0])
    gitlab(clone, server.feature[-1], **merge_request(server, "detached"))
    assert base(clone) == server.fork


@pytest.mark.parametrize("kind, shape", [("merged_result", "merge"), ("merge_train", "merge"),
                                         ("merge_train", "rebased")])
def test_gitlab_merged_results_and_trains(server, path, kind, shape):
    commit = getattr(server, shape)
    clone = server.fetch(path, commit, f"+{commit}:refs/pipelines/7", depth=20)
    assert base(gitlab(clone, commit, **merge_request(server, kind))) == server.main[-1]


def jenkins(clone, commit, **variables):
    clone.env |= {"JENKINS_URL": "https://jenkins.example.com/", "GIT_COMMIT": commit} | variables
    return clone


@pytest.mark.parametrize("remote", ["origin", "upstream"])
def test_jenkins_merges_the_target_into_the_request(server, path, remote):
    clone = server.fetch(path, server.feature[-1], "+refs/pull/1/head:refs/remotes/origin/PR-1",
                         f"+refs/heads/main:refs/remotes/{remote}/main")
    commit = merge(clone, "HEAD", f"{remote}/main")
    jenkins(clone, commit, BRANCH_NAME="PR-1", CHANGE_ID="1", CHANGE_TARGET="main",
            GIT_PREVIOUS_COMMIT=server.feature[-2])
    assert base(clone) == server.main[-1]


def test_jenkins_builds_the_request_as_it_is(server, path):
    clone = server.fetch(path, server.feature[-1], "+refs/pull/1/head:refs/remotes/origin/PR-1")
    jenkins(clone, server.feature[-1], BRANCH_NAME="PR-1", CHANGE_ID="1", CHANGE_TARGET="main")
    assert mended(clone, "base")[0] == server.fork


def test_jenkins_builds_a_commit_again(server, path):
    tip = server.main[-1]
    clone = jenkins(server.clone(path), tip, GIT_BRANCH="origin/main", GIT_PREVIOUS_COMMIT=tip,
                    GIT_PREVIOUS_SUCCESSFUL_COMMIT=server.fork)
    assert base(clone) == server.fork
    assert base(clone, env={"GIT_PREVIOUS_SUCCESSFUL_COMMIT": tip}) == server.main[-2]


@pytest.fixture(params=["github", pytest.param("gitlab", marks=pytest.mark.once),
                        pytest.param("jenkins", marks=pytest.mark.once)])
def pushed(request, server, path):
    """Clones a pushed branch or tag as each service does."""
    def clone_of(name, before, depth=0):
        commit = server.project.git("rev-parse", name + "^0")
        is_tag = name == "v1"
        ref = f"refs/tags/{name}" if is_tag else f"refs/heads/{name}"
        refspec = f"+{ref}:{ref}" if is_tag else f"+{ref}:refs/remotes/origin/{name}"
        clone = server.fetch(path, commit, refspec, *[ALL_BRANCHES] * (not depth), depth=depth)
        if request.param == "github":
            return github(clone, "push", ref, commit, before=before, forced=before == DISCARDED)
        if request.param == "gitlab":
            return gitlab(clone, commit, COMMIT_BEFORE_SHA=before,
                          **{"COMMIT_TAG" if is_tag else "COMMIT_BRANCH": name})
        return jenkins(clone, commit, BRANCH_NAME=name, TAG_NAME=name * is_tag,
                       GIT_PREVIOUS_COMMIT=before * (before != ZERO))
    return clone_of


@pytest.mark.parametrize("depth", [0, 2])
def test_a_push_of_several_commits_is_one_change(server, pushed, depth):
    answer = (mended if depth else ask)(pushed("main", server.fork, depth), "base")
    assert answer == [server.fork, "tip of main before the push"]


def test_a_feature_branch_is_never_judged_against_its_previous_push(server, pushed):
    assert mended(pushed("feature", server.feature[-2], depth=2), "base")[0] == server.fork


@pytest.mark.parametrize("before", [ZERO, DISCARDED])
def test_a_first_or_forced_push_of_a_feature_branch(server, pushed, before):
    assert base(pushed("feature", before)) == server.fork


def test_the_first_push_of_the_default_branch(server, pushed):
    assert base(pushed("main", ZERO, depth=2)) == server.main[-2]


def test_a_force_push_that_discarded_the_earlier_tip(server, pushed):
    commit, reason = ask(pushed("main", DISCARDED), "base")
    assert commit == server.main[-2] and "force push" in reason


def test_a_force_push_whose_earlier_tip_survives(server, pushed):
    assert base(pushed("main", server.feature[0])) == server.feature[0]


def test_a_tag_is_judged_against_its_parent(server, pushed):
    assert mended(pushed("v1", ZERO, depth=1), "base")[0] == server.main[1]

"""On each CI service, a request and a push of several commits get the right base or a remedy."""
import re

import pytest

import clones
from repositories import ask, base, follow, grow, refusal
from scratch import by_name

pytestmark = pytest.mark.once

NAME_THE_EARLIER_TIP = [clones.github, clones.forgejo, clones.gitea, clones.gitlab, clones.jenkins,
                        clones.woodpecker]
DO_NOT = [clones.azure, clones.bitbucket, clones.buildkite, clones.circleci]
ON_A_MERGE = [clones.github, clones.jenkins, clones.azure, clones.bitbucket]


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    return clones.Origin(tmp_path_factory.mktemp("origin") / "project")


def check(clone, remedy):
    """The report, after `fetch-history`, or else after doing what the errors advise."""
    if remedy == "fetch-history":
        assert not clone.gate("fetch-history").stderr
    # One command must do, but for naming a target that the service does not.
    unnamed = clone.env.get("CI_COMMIT_BRANCH", clone.env.get("CIRCLE_BRANCH")) == "topic"
    flags, steps = [], (1 + unnamed) * (remedy == "advice")
    while error := (report := clone.json("-C", "lib", "check", "--runs", "5", *flags, code=None)
                    ).get("error"):
        assert steps, error
        steps -= 1
        if advised := re.search("`benchgate check (.*?)`", error):
            flags = advised[1].split()
        else:
            follow(clone, error)
    return report


@pytest.mark.parametrize("remedy", ["advice", "fetch-history"])
@pytest.mark.parametrize("service", NAME_THE_EARLIER_TIP + DO_NOT + [clones.gitlab_merge_request])
def test_a_request_to_another_branch_than_the_default(origin, path, service, remedy):
    report = check(service(origin, path, True), remedy)
    assert report["base"]["commit"] == (origin.release if service in ON_A_MERGE else origin.fork)
    assert by_name(report)["micro/a"]["verdict"] == "regressed"


@pytest.mark.parametrize("remedy", ["advice", "fetch-history"])
@pytest.mark.parametrize("service", NAME_THE_EARLIER_TIP)
def test_a_push_is_judged_whole(origin, path, service, remedy):
    report = check(service(origin, path, False), remedy)
    assert report["base"]["commit"] == origin.before
    assert by_name(report)["micro/a"]["verdict"] == "regressed"


@pytest.mark.parametrize("service", DO_NOT)
def test_the_report_says_where_only_the_last_commit_is_judged(origin, path, service):
    found = check(service(origin, path, False), "advice")["base"]
    assert found["commit"] == origin.project.git("rev-parse", "main^")
    assert "only the last commit is judged" in found["reason"]


def test_woodpeckers_previous_pipeline_may_be_a_requests(origin, path):
    clone = clones.woodpecker(origin, path, False)
    clone.env |= {"CI_PREV_PIPELINE_EVENT": "pull_request", "CI_PREV_COMMIT_SHA": origin.topic}
    clone.gate("fetch-history", "release", origin.topic)
    assert "only the last commit" in ask(clone, "base")[1]


def test_a_restarted_build_is_not_judged_against_a_later_one(origin, path):
    clone = clones.jenkins(origin, path, False)
    clone.git("checkout", "-q", origin.before)
    clone.env |= {"GIT_COMMIT": origin.before, "GIT_PREVIOUS_COMMIT": origin.main}
    assert base(clone) == origin.root


def test_buildkites_merge_queue(origin, path):
    clone = clones.buildkite(origin, path, True)
    assert base(clone, env={"BUILDKITE_MERGE_QUEUE_BASE_COMMIT": origin.fork}) == origin.fork


def test_an_unnamed_target_is_the_default_branch_if_no_other_could_be(origin, path):
    clone = clones.circleci(origin, path, True)
    assert "--base origin/release" in refusal(clone, "base")
    clone.git("update-ref", "-d", "refs/remotes/origin/release")
    commit, reason = ask(clone, "base")
    assert commit == origin.before and "does not name the request's target" in reason


def test_an_old_trial_merge_is_not_trusted(origin, path):
    clone = clones.circleci(origin, path, True)
    clone.gate("fetch-history")
    clone.env["CIRCLE_SHA1"] = grow(clone, "newer")[0]
    assert "--base origin/release" in refusal(clone, "base")

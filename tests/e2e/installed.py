"""What every installed copy must be able to do, however it got there."""
import json
import re

from scratch import ROOT, by_name

LIBRARY_PAGE = (ROOT / "docs/library.md").read_text()


def gate_a_push(repo):
    """Takes the steps of docs/tutorial.md with the benchgate that is on the repository's PATH."""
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


def build_with_cmake(project, *options):
    """Builds the manual's first program with the manual's CMake file, and runs it."""
    for name, language in ("bench.c", "c"), ("CMakeLists.txt", "cmake"):
        project.write(name, re.search(f"```{language}\n(.*?)```", LIBRARY_PAGE, re.S)[1])
    project.run("cmake", "-B", "build", *options)
    project.run("cmake", "--build", "build")
    run = json.loads(project.run("build/bench", "--json", "-").stdout)
    assert by_name(run)["sum"]["metrics"]["allocations"]["value"] == 0

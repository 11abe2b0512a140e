"""What `init --ci` writes, run much as each service would on a pull request that regresses."""
import functools
import http.server
import json
import re
import shutil

import pytest
import yaml

import clones
from forges import TOKEN, serving
from scratch import BENCHGATE, ROOT, Project, verdicts

pytestmark = pytest.mark.once


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    return clones.Origin(tmp_path_factory.mktemp("origin") / "project")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of benchgate to clone. Its bootstrap installs the program that is already built."""
    copy = Project(tmp_path_factory.mktemp("source") / "source").init()
    shutil.copytree(ROOT / "ci", copy.path / "ci")
    for name in "Makefile", "include/a.h", "src/a.c":
        copy.write(name, "")
    copy.write("ci/bootstrap", f"""
        #!/bin/sh
        for word; do prefix=${{word#PREFIX=}}; done
        echo built >>"$HOME/builds"
        install -D '{BENCHGATE}' "$prefix/bin/benchgate"
        """, executable=True)
    copy.commit()
    return copy


def filled(text, **values):
    """Replaces the addresses that this build knows, so that no job looks beyond this machine."""
    for name, value in ({"RELEASE_URL": "", "SOURCE": "", "REF": "main"} | values).items():
        text, count = re.subn(f"(BENCHGATE_{name}[ :=]+)'.*'", rf"\1'{value}'", text)
        assert count == 1
    return text


@pytest.fixture(params=["source", "release"])
def supply(request):
    """The one variable that says where benchgate comes from."""
    place = request.getfixturevalue(request.param)
    return {"SOURCE": place.path.as_uri()} if request.param == "source" else {
        "RELEASE_URL": place.url}


@pytest.fixture
def set_up(origin, supply, tmp_path):
    """A service's clone of the request, and its file as `init` writes it and a user fills it in."""
    def clone_and_file(service):
        clone = getattr(clones, service)(origin, tmp_path / "clone", True)
        said = clone.gate("init", "--ci", service, cwd="lib").stdout
        text = (clone.path / "lib" / re.search("Wrote (.*)", said)[1]).read_text()
        assert "--deadline 30min" in text
        clone.git("clean", "-fdq")
        return clone, filled(text, **supply)
    return clone_and_file


def assert_regression_reported(folder):
    report = json.loads((folder / "report.json").read_text())
    assert verdicts(report) == {"micro/a": "regressed"}
    assert report["results"][0]["metrics"]["time"]["base"] == 1000
    assert {path.name for path in folder.iterdir()} == {
        "report.json", "report.md", "report.html", "junit.xml"}


def test_github(set_up):
    clone, text = set_up("github")
    workflow = yaml.safe_load(text)
    clone.env |= workflow["env"] | {
        "RUNNER_TEMP": str(clone.home / "temp"),
        **{f"GITHUB_{name}": str(clone.home / name) for name in ("PATH", "ENV", "OUTPUT")}}
    _, get, use = workflow["jobs"]["check"]["steps"]
    clone.run("bash", "-ec", get["run"])

    action = clone.path / use["uses"]
    steps = yaml.safe_load((action / "action.yml").read_text())["runs"]["steps"]
    identify, install, fetch, check = (step["run"] for step in steps if "run" in step)
    clone.env["GITHUB_ACTION_PATH"] = str(action)
    clone.run("bash", "-ec", f"{identify}\n{install}", env={"NAME": "benchgate"})
    outputs = dict(line.split("=", 1) for line in clone.read("../home/OUTPUT").splitlines())
    assert clone.read("../home/temp/benchgate/program/key").strip() == outputs["key"]
    clone.env["PATH"] = clone.read("../home/PATH").strip() + ":" + clone.env["PATH"]
    clone.run("bash", "-ec", fetch)
    clone.run("bash", "-ec", check, cwd="lib", code=1, env={
        "ARGUMENTS": use["with"]["arguments"] + " --filter *\n--strict",
        "CACHE": outputs["cache"], "REPORTS": outputs["reports"]})
    assert_regression_reported(clone.path / outputs["reports"])
    assert not clone.git("status", "--porcelain")
    assert all(step["continue-on-error"] for step in steps if "uses" in step)


def test_gitlab(set_up, supply):
    clone, text = set_up("gitlab")
    jobs = yaml.safe_load(text)
    job = jobs[".benchgate"] | jobs["benchgate"]
    clone.env |= job["variables"] | {"CI_PROJECT_DIR": str(clone.path), "TMPDIR": str(clone.home)}
    for _ in "with a cold cache", "with a warm one":
        clone.run("sh", "-ec", "\n".join(job["before_script"] + job["script"]), code=1)
        clone.run("sh", "-ec", "\n".join(job["after_script"]))
        assert list((clone.path / job["cache"]["paths"][0]).iterdir())
        assert_regression_reported(clone.path / job["artifacts"]["paths"][0])
    if "SOURCE" in supply:
        assert clone.read("../home/builds") == "built\n"


def test_gitlabs_job_makes_no_pipeline_of_its_own_and_needs_no_stage(repo):
    repo.write("suites/core.yaml", "")
    repo.write(".gitlab-ci.yml", "stages: [verify]")
    repo.gate("init", "--ci", "gitlab")
    jobs = yaml.safe_load(repo.read(".gitlab/benchgate.yml"))
    assert set(jobs) == {".benchgate", "benchgate", ".benchgate-comment", "benchgate-baselines"}
    assert "merge_request_event" not in json.dumps(jobs)
    assert jobs[".benchgate"]["stage"] == ".post" and "rules" not in jobs["benchgate"]


def test_jenkins(set_up):
    clone, text = set_up("jenkins")
    script, = re.findall(r"sh '''(.*?)'''", text, re.S)
    clone.env |= {"WORKSPACE_TMP": str(clone.home), "BENCHGATE_REF": "main"}
    assert "fill it in" in clone.run("sh", "-ec", script, code=(1, 2)).stderr
    clone.run("sh", "-ec", script, code=1, env=dict(re.findall(r"(\w+) = '(.*)'", text)))
    assert_regression_reported(clone.path / "benchgate-reports")


COMMANDS = {"run", "bash", "script", "command", "commands"}


def find(node, keys):
    """The values of those keys at any depth, in order, with lists taken apart."""
    if isinstance(node, list):
        return [value for item in node for value in find(item, keys)]
    found = []
    for key, value in node.items() if isinstance(node, dict) else []:
        if key in keys and not (key == "run" and isinstance(value, dict)):
            found += value if isinstance(value, list) else [value]
        elif key != "pipelines":
            found += find(value, keys)
    return found


@pytest.mark.slow
@pytest.mark.parametrize("service", ["azure", "bitbucket", "buildkite", "circleci", "forgejo",
                                     "gitea", "woodpecker"])
def test_the_short_templates(set_up, service):
    clone, text = set_up(service)
    if service in ("buildkite", "woodpecker"):
        assert not re.search(r"(?<!\$)\$\{?BENCHGATE", text), "the service would expand it early"
    file = yaml.safe_load(text.replace("$$", "$").replace("$(Pipeline.Workspace)", str(clone.home)))
    clone.env["GITHUB_OUTPUT"] = str(clone.home / "OUTPUT")
    for variables in find(file, {"env", "environment", "variables"}):
        clone.env |= variables
    clone.run("bash", "-ec", "\n".join(find(file, COMMANDS)), code=1)
    assert_regression_reported(clone.path / "benchgate-reports")


TEMPLATES = sorted(str(path.relative_to(ROOT / "ci")) for path in ROOT.glob("ci/*/*")
                   if path.is_file() and "BENCHGATE_SOURCE" in path.read_text())


@pytest.mark.parametrize("fault", ["changed", "no checksum", "empty checksum", "no archive"])
def test_no_template_unpacks_what_it_cannot_verify(repo, release, fault):
    name = release.archive.name
    repo.write("../served/top/bin/benchgate", "")
    repo.run("tar", "-czf", name, "top", cwd="../served")
    checksum = repo.write(f"../served/{name}.sha256", "" if fault == "empty checksum" else
                          release.archive.with_name(name + ".sha256").read_text())
    if fault.startswith("no "):
        (checksum if fault == "no checksum" else checksum.with_name(name)).unlink()
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=checksum.parent)
    assert len(TEMPLATES) == 12
    with serving(files) as url:
        for number, template in enumerate(TEMPLATES):
            text = (ROOT / "ci" / template).read_text().replace("$$", "$")
            get, = re.findall(r"(?ms)^ +\($.*?^ +\)$", text)
            place = repo.write(f"{number}/.git/HEAD", "").parents[1]
            said = repo.run("sh", "-c", get, cwd=place, code=(1, 22), env={
                "BENCHGATE_RELEASE_URL": url, "BENCHGATE_VERSION": release.version,
                "RUNNER_TEMP": str(place), "kit": str(place / ".git")}).stderr
            assert ("404" if fault.startswith("no ") else "sha256sum") in said
            assert not list(place.rglob("bin")), template


def test_the_comments_job_needs_no_clone_and_alone_has_the_token(forge, supply, release, folder):
    service = type(forge).__name__.lower()
    text = filled((ROOT / "ci" / service / "comment.yml").read_text(), VERSION=release.version,
                  **supply)
    file = yaml.safe_load(text.replace("${{ github.token }}", TOKEN))
    assert not find(file, {"uses", "cache"})
    assert ("pull-requests" in text) == (service == "github")
    assert not re.search("write|token|secrets", (ROOT / "ci/github/benchgate.yml").read_text())
    for variables in find(file, {"env", "variables"}):
        folder.env |= variables
    forge.finish({"benchgate": (ROOT / "tests/fixtures/report-v1.json").read_text()})
    folder.env |= forge.environment(folder) | {
        "RUNNER_TEMP": str(folder.home), "TMPDIR": str(folder.home)}
    if service == "gitlab":
        folder.env |= {"BENCHGATE_COMMENT_TOKEN": TOKEN, "BENCHGATE_COMMENT_ON": "group/project"}
    folder.run("bash", "-ec", "\n".join(find(file, COMMANDS)))
    assert "sort/n=1000" in forge.comments[0]["body"]


@pytest.mark.parametrize("forge", ["GitLab"], indirect=True)
def test_gitlab_comments_from_the_pipeline_of_the_check(set_up, forge):
    clone, text = set_up("gitlab")
    jobs = yaml.safe_load(text)
    shared, job = jobs[".benchgate"], jobs[".benchgate-comment"]
    assert job["allow_failure"] and job["variables"]["GIT_STRATEGY"] == "none"
    clone.write("lib/suites/core.yaml", clone.read("lib/suites/core.yaml").replace(
        "run: ", "run: env >>$HOME/seen; "))
    clone.env |= shared["variables"] | {"CI_PROJECT_DIR": str(clone.path),
                                        "TMPDIR": str(clone.home), "BENCHGATE_COMMENT_TOKEN": TOKEN}
    # Here the user forgot to limit the token to the comment's environment.
    check = "\n".join(shared["before_script"] + jobs["benchgate"]["script"])
    assert "renew the token" in clone.run("sh", "-ec", check, code=1).stderr
    assert TOKEN not in clone.read("../home/seen")
    forge.finish({"benchgate": clone.read("benchgate-reports/report.json")})
    clone.run("sh", "-ec", "\n".join(shared["before_script"] + job["script"]),
              env=forge.environment(clone))
    assert "micro/a" in forge.comments[0]["body"]


def test_a_release_alone_refreshes_the_baselines(repo, release):
    repo.write("suites/core.yaml", "benchmarks: [{name: a, run: true, max_runs: 5}]")
    repo.commit()
    clone = repo.clone("clone")
    workflow = yaml.safe_load(filled((ROOT / "ci/github/baselines.yml").read_text(),
                                     RELEASE_URL=release.url, VERSION=release.version))
    _, get, use, record, _ = workflow["jobs"]["record"]["steps"]
    clone.env |= workflow["env"] | {"PATH": f"{clone.home}/program/bin:{clone.env['PATH']}"}
    install = f"{use['uses']}/../../install ~/program"
    clone.run("bash", "-ec", "\n".join([get["run"], install, record["run"]]))
    assert "baselines/core/" in repo.git("diff", "--name-only", "main", "benchgate/baselines")
    assert str(clone.home) in clone.run("pkg-config", "--cflags", "benchgate", env={
        "PKG_CONFIG_PATH": f"{clone.home}/program/lib/pkgconfig"}).stdout
    assert list(clone.home.glob("program/include/benchgate/*.h"))


@pytest.mark.parametrize("service, path", [
    ("github", ".github/workflows/benchgate.yml"), ("forgejo", ".forgejo/workflows/benchgate.yml"),
    ("gitea", ".gitea/workflows/benchgate.yml"), ("bitbucket", "bitbucket-pipelines.yml")])
@pytest.mark.parametrize("name", ["trunk", "2.0"])
def test_pushes_to_the_default_branch_are_checked(repo, service, path, name):
    repo.write("suites/core.yaml", "")
    repo.commit()
    repo.git("remote", "add", "origin", str(repo.path))
    repo.git("update-ref", f"refs/remotes/origin/{name}", "HEAD")
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", f"refs/remotes/origin/{name}")
    assert "default branch" not in repo.gate("init", "--ci", service).stdout
    file = yaml.safe_load(repo.read(path))
    trigger = file["pipelines"] if service == "bitbucket" else file[True]["push"]  # `on` is True.
    assert list(trigger["branches"]) == [name]


@pytest.mark.parametrize("service, asks", [("github", True), ("gitlab", False)])
def test_init_asks_for_a_default_branch_that_it_cannot_tell(repo, service, asks):
    repo.write("suites/core.yaml", "")
    repo.commit()
    repo.git("branch", "-m", "trunk")
    repo.git("checkout", "-q", "-b", "change")
    said = " ".join(repo.gate("init", "--ci", service).stdout.split())
    assert ("default branch is neither" in said) == asks


def test_a_comment_workflow_that_exists_is_left_alone(repo):
    repo.write("suites/core.yaml", "")
    repo.write(".github/workflows/benchgate-comment.yml", "mine")
    assert "benchgate-comment.yml exists" in repo.gate("init", "--ci", "github", code=2).stderr
    assert not (repo.path / ".github/workflows/benchgate.yml").exists()


@pytest.mark.parametrize("service, own, written", [
    ("azure", "azure-pipelines.yml", "azure-pipelines.benchgate.yml"),
    ("bitbucket", "bitbucket-pipelines.yml", "bitbucket-pipelines.benchgate.yml"),
    ("buildkite", ".buildkite/pipeline.yaml", ".buildkite/benchgate.yml"),
    ("circleci", ".circleci/config.yml", ".circleci/benchgate.yml"),
    ("forgejo", ".github/workflows/test.yml", ".github/workflows/benchgate.yml"),
    ("forgejo", "README", ".forgejo/workflows/benchgate.yml"),
    ("gitea", ".gitea/workflows/test.yml", ".gitea/workflows/benchgate.yml"),
    ("woodpecker", ".woodpecker.yml", ".woodpecker.benchgate.yaml"),
    ("woodpecker", ".woodpecker/test.yaml", ".woodpecker/benchgate.yaml"),
])
def test_no_file_hides_or_clashes_with_the_projects_own(repo, service, own, written):
    repo.write("suites/core.yaml", "")
    repo.write(own, "mine")
    repo.commit()
    repo.gate("init", "--ci", service)
    assert repo.git("status", "--porcelain", "--untracked-files") == f"?? {written}"
    repo.gate("init", "--ci", service, code=2)


def test_a_cached_program_is_built_again_only_when_it_must_be(source):
    copy = source.clone("copy")
    prefix = copy.home / "prefix"

    def builds():
        copy.write("../home/builds", "")
        copy.run("ci/install", prefix)
        return copy.read("../home/builds").count("built")

    assert [builds(), builds()] == [1, 0]
    copy.write("src/a.c", "changed")
    assert [builds(), builds()] == [1, 0]
    (prefix / "bin/benchgate").write_text("#!/bin/sh\nexit 127\n")
    assert builds() == 1

"""Scratch projects, and the real program run inside them. Benchmarks use these too."""
import json
import os
import pathlib
import subprocess
import textwrap

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("BENCHGATE_BUILD", ROOT / "build"))
BENCHGATE = BUILD / "benchgate"

# The tests may themselves run under make, in a git hook or on a CI service.
FOREIGN = ("GIT", "CI", "JENKINS", "CHANGE_", "BRANCH_NAME", "TAG_NAME", "BUILD", "MAKE", "MFLAGS",
           "SANITIZE", "CFLAGS", "TESTS", "WERROR", "NO_COLOR", "XDG_", "BENCHGATE_",
           "TF_BUILD", "SYSTEM_PULLREQUEST_", "BITBUCKET_", "FORGEJO_")
SANITIZER_EXIT = 99


def environment(home):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN)}
    return kept | {
        "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1", "LC_ALL": "C.UTF-8",
        "GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
        "GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
        "ASAN_OPTIONS": f"exitcode={SANITIZER_EXIT}", "UBSAN_OPTIONS": f"exitcode={SANITIZER_EXIT}",
        "LSAN_OPTIONS": f"suppressions='{ROOT}/tests/e2e/leaks.supp'",
    }


class Project:
    """A folder with a home of its own beside it, so that no run sees the user's cache or config."""

    measures_all = may_be_undecided = False  # The markers of these names set them.

    def __init__(self, path):
        self.path = pathlib.Path(path)
        self.home = self.path.parent / "home"
        self.path.mkdir(parents=True, exist_ok=True)
        self.home.mkdir(exist_ok=True)
        self.env = environment(self.home)
        self.wrapper = []  # These words come before the gate's own, as those of a sandbox do.

    def write(self, name, content, executable=False):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, bytes):
            content = textwrap.dedent(content).lstrip("\n").encode()
        if self.may_be_undecided and path.suffix == ".yaml" and b"min_decided" not in content:
            content = (b'{"min_decided": "0%", ' + content[1:] if content.startswith(b"{")
                       else content + b"\nmin_decided: 0%\n")
        path.write_bytes(content)
        if executable:
            path.chmod(0o755)
        return path

    def read(self, name):
        return (self.path / name).read_text()

    def run(self, *command, code=0, env=None, cwd=".", **options):
        """Runs a command and asserts its exit code: a number, a tuple of them, or None for any."""
        done = subprocess.run([str(word) for word in command], cwd=self.path / cwd,
                              env=self.env | (env or {}), capture_output=True, text=True,
                              **{"timeout": 300} | options)
        wanted = (code,) if isinstance(code, int) else code
        assert done.returncode != SANITIZER_EXIT and (not wanted or done.returncode in wanted), \
            f"{command} exited {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def git(self, *arguments, **options):
        return self.run("git", *arguments, **options).stdout.strip()

    def init(self):
        self.git("init", "-q", "-b", "main")
        return self

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def clone(self, name, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), self.path.parent / name)
        return Project(self.path.parent / name)

    def gate(self, *arguments, **options):
        if self.measures_all and arguments[:1] == ("check",):
            arguments = ("check", "--all", *arguments[1:])
        return self.run(*self.wrapper, BENCHGATE, *arguments, **options)

    def json(self, *arguments, **options):
        return json.loads(self.gate(*arguments, "--json", "-", **options).stdout)


def by_name(document):
    """A report's results, or a run file's benchmarks."""
    return {each["name"]: each for each in document.get("results", document.get("benchmarks"))}


def verdicts(report):
    return {name: result["verdict"] for name, result in by_name(report).items()}

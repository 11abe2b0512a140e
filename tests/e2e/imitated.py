"""Suites whose harnesses are the scripts in imitations/, which log their calls."""
import json
import pathlib
import re
import sys

from scratch import by_name, verdicts

IMITATIONS = pathlib.Path(__file__).parent / "imitations"
AS_WRITTEN = "was run as written"
# Against a base of 100, a row with these times stays undecided.
NOISY = [70, 170]


class Suite:
    """A suite of one benchmark, named b, whose results are set apart for the base and for head."""

    def __init__(self, repo):
        self.repo = repo
        repo.env |= {"CALLS": str(repo.home / "calls"), "PYTHONPATH": str(IMITATIONS),
                     "PYTHONDONTWRITEBYTECODE": "1"}
        repo.write(".gitignore", "target\nout.json\n")

    def program(self, path, imitation, script):
        text = (IMITATIONS / f"{imitation}.py").read_text()
        self.repo.write(path, f"#!{sys.executable} -S\n{text}", executable=True)
        self.script(path, script)

    def script(self, path, script):
        self.repo.write(f"{path}.json", json.dumps(script))

    def define(self, run, format, **keys):
        benchmark = {"name": "b", "run": run, "format": format, **keys}
        self.repo.write("suites/core.yaml", json.dumps({"benchmarks": [benchmark]}))

    def branch(self, run, format, **keys):
        self.define(run, format, **keys)
        self.repo.commit("Base")
        self.repo.git("checkout", "-q", "-b", "change")
        self.repo.write("README", "A change")

    def forget_calls(self):
        for log in self.repo.home.glob("calls.*"):
            log.unlink()

    def check(self, *flags, code=0, **options):
        self.forget_calls()
        return self.repo.json("check", "--no-explain", "--runs", "5", *flags, code=code, **options)

    def driven(self, *flags, code=0):
        """A check by the driver, whose names must be those of a run as written."""
        written = list(by_name(self.repo.json("run", "--runs", "1", *flags)))
        report = self.check(*flags, code=code)
        assert AS_WRITTEN not in json.dumps(report)
        assert sorted(by_name(report)) == sorted(written)
        assert not {"new", "missing", "error"} & set(verdicts(report).values())
        return report

    def obstacle(self):
        report = self.check()
        assert by_name(report) and "error" not in verdicts(report).values()
        return json.dumps(report).split(AS_WRITTEN)[1]

    def calls(self, program, having=""):
        """Each call's arguments, with a space before and after every one. The oldest is first."""
        calls = sorted(json.loads(line) for log in self.repo.home.glob("calls.*")
                       for line in log.read_text().splitlines())
        texts = [f" {' '.join(words)} " for _, name, *words in calls if name == program]
        return [text for text in texts if having in text]

    def values(self, program, flag):
        """What each call gave a flag last, which is what counts; or None."""
        return [[None, *re.findall(f" {flag}[ =](\\S+)", call)][-1] for call in self.calls(program)]


def regressed(report):
    return {name for name, verdict in verdicts(report).items() if verdict == "regressed"}


def notes(report):
    """The suite's, less the one that every suite without a baseline has."""
    return " ".join(note for note in report["suites"][0].get("notes", [])
                    if not note.startswith("drift was not checked"))


def times(report, key):
    """One field of each row's finding on time."""
    return {name: each["metrics"]["time"].get(key) for name, each in by_name(report).items()
            if "time" in each.get("metrics", {})}

"""How often each way of gating at 10% is right about a change of known size."""
import argparse
import collections
import json
import pathlib
import shutil
import statistics
import tempfile
import time

from noise import WORKLOAD, neighbours, set_work, start_project


def gate(mode):
    def judge(project):
        report = project.json("check", "--all", "--base", "main", "--mode", mode, code=None)
        return report["results"][0]["verdict"]
    return judge


def hyperfine(project):
    """Its defaults, and the same lines drawn through the ratio of its means."""
    project.run("hyperfine", "--export-json", "../times.json", "../base", "./work")
    base, head = (each["mean"] for each in json.loads(project.read("../times.json"))["results"])
    ratio = head / base
    return ("regressed" if ratio > 1.10 else "slower" if ratio > 1.05 else
            "improved" if ratio < 0.95 else "unchanged")


METHODS = {"paired": gate("paired"), "stored": gate("stored"), "hyperfine": hyperfine}


def changed_project(folder, percent, source):
    project = start_project(folder / "project", source)
    project.gate("record")
    shutil.copy(project.path / "work", folder / "base")
    project.commit("Record")
    project.git("switch", "-qc", "change")
    set_work(project, percent, "changed")
    project.commit()
    project.run("cc", "-O2", "-o", "work", "work.c")
    return project


def try_change(percent, options):
    verdicts = collections.defaultdict(collections.Counter)
    seconds = collections.defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        project = changed_project(pathlib.Path(folder), percent, options.work)
        for _ in range(options.trials):
            for method in options.methods.split(","):  # in turn, so that all meet the same weather
                started = time.monotonic()
                verdicts[method][METHODS[method](project)] += 1
                seconds[method].append(time.monotonic() - started)
    for method, counts in verdicts.items():
        said = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
        print(f"| {percent:+d}% | {method} | {said} | {statistics.median(seconds[method]):.1f} s |",
              flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--changes", default="0,3,12,15,-15", help="in percent more work")
    parser.add_argument("--methods", default=",".join(METHODS))
    parser.add_argument("--load", action="store_true", help="with four bursty neighbours")
    parser.add_argument("--work", default=WORKLOAD, help="C whose cost is steps.h's STEPS")
    options = parser.parse_args()

    print("| true change | method | verdicts | median time |\n|---|---|---|--:|")
    with neighbours(4 if options.load else 0):
        for percent in options.changes.split(","):
            try_change(int(percent), options)


if __name__ == "__main__":
    main()

"""How often a check sees that one run in five, at random, does three times the work."""
import argparse
import collections
import pathlib
import statistics
import tempfile
import time

from noise import STEPS, start_project

STEPS_H = """
    #include <sys/auxv.h>
    #define IS_SLOW (*(const unsigned *)getauxval(AT_RANDOM) % 5 == 0)
    #define STEPS ((IS_SLOW ? {slow} : 1) * {steps})
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--factors", default="3,1", help="what a slow run costs; 1 is no change")
    options = parser.parse_args()

    print("| a slow run costs | verdicts | median rounds | median time |\n|---|---|--:|--:|")
    for factor in options.factors.split(","):
        with tempfile.TemporaryDirectory() as folder:
            project = start_project(pathlib.Path(folder) / "project")
            project.write("steps.h", STEPS_H.format(slow=1, steps=STEPS // 2))
            project.commit()
            project.git("switch", "-qc", "change")
            project.write("steps.h", STEPS_H.format(slow=f"({factor})", steps=STEPS // 2))
            verdicts, rounds, seconds = collections.Counter(), [], []
            for _ in range(options.trials):
                started = time.monotonic()
                result = project.json("check", "--all", "--base", "main", code=None)["results"][0]
                seconds.append(time.monotonic() - started)
                rounds.append(result["metrics"]["time"]["runs"])
                verdicts[result["verdict"]] += 1
        said = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        print(f"| {factor}x | {said} | {statistics.median(rounds):.0f} | "
              f"{statistics.median(seconds):.1f} s |", flush=True)


if __name__ == "__main__":
    main()

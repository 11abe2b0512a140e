"""How often `instructions: 1%` is right about unchanged code and about +2%, under load."""
import collections
import os
import tempfile

from noise import neighbours
from scratch import Project, by_name

TRIALS = int(os.environ.get("TRIALS", 20))
PROGRAM = "/* %d */ int main(void) { for (volatile long i = 0; i < %d; i++) continue; }"
SUITE = """
build: cc -O2 -o program program.c
benchmarks:
  - name: x
    run: ./program
    max_runs: 10
    advisory: [time]
    thresholds: {metrics: {instructions: 1%}}
"""


def main():
    with tempfile.TemporaryDirectory() as folder, neighbours(4):
        project = Project(f"{folder}/project").init()
        project.write(".gitignore", "/program\n")
        project.write("suites/core.yaml", SUITE)
        project.write("program.c", PROGRAM % (-1, 2000000))
        project.commit()
        for percent in 0, 2:
            verdicts = collections.Counter()
            for trial in range(TRIALS):
                project.write("program.c", PROGRAM % (trial, 20000 * (100 + percent)))
                report = project.json("check", "--all", code=None)
                found = by_name(report)["x"]["metrics"]["instructions"]
                verdicts[found["verdict"]] += 1
            print(f"+{percent}%, in the unit '{found['unit']}': {dict(verdicts)}", flush=True)


if __name__ == "__main__":
    main()

"""A tight loop that is slower where it straddles two cache lines: moved, and moved and slowed."""
import collections
import os
import tempfile
import time

from scratch import Project, by_name

TRIALS = int(os.environ.get("TRIALS", 20))
SLOW = 5
BUILD = "cc -O1 -g -fno-toplevel-reorder -o program program.c"
PROGRAM = """
__asm__(".text; .p2align 6; .skip {shift}");
unsigned char text[4096];
volatile long sink, calls = {calls};
__attribute__((noinline)) long count(const unsigned char *at)
{{
    long length = 0;
    while (*at++)
        length++;
    return length;
}}
int main(void)
{{
    __builtin_memset(text, 'x', sizeof text - 1);
    for (long i = 0; i < calls; i++)
        sink = count(text);
}}
"""


def write(project, shift, calls=8000):
    project.write("program.c", PROGRAM.format(shift=shift, calls=calls))


def shifts_by_speed(project):
    """The fastest first. They are run by turns, so that the machine's speed is alike for all."""
    best = {}
    for shift in range(64):
        write(project, shift, 2000)
        project.run("sh", "-c", f"{BUILD} && mv program ../{shift}")
    for shift in list(range(64)) * 9:
        started = time.perf_counter()
        project.run(f"../{shift}")
        best[shift] = min(best.get(shift, 1), time.perf_counter() - started)
    shifts = sorted(best, key=best.get)
    print(f"the slowest offset takes {best[shifts[-1]] / best[shifts[0]]:.2f} times the fastest")
    return shifts


def main():
    with tempfile.TemporaryDirectory() as folder:
        project = Project(f"{folder}/project").init()
        project.write(".gitignore", "/program\n")
        project.write("suites/core.yaml",
                      f"build: {BUILD}\nbenchmarks: [{{name: x, run: ./program}}]")
        fastest, *others = shifts_by_speed(project)
        write(project, fastest)
        project.commit()
        for title, calls in ("moved", 8000), ("moved, with 15% more calls", 9200):
            verdicts, started = collections.Counter(), time.monotonic()
            for trial in range(TRIALS):
                write(project, others[-1 - trial % SLOW] + 64 * (trial // SLOW), calls)
                verdicts[by_name(project.json("check", "--all", code=None))["x"]["verdict"]] += 1
            print(f"{title}, to one of the {SLOW} slowest offsets: {dict(verdicts)}, "
                  f"{(time.monotonic() - started) / TRIALS:.1f} s a check", flush=True)


if __name__ == "__main__":
    main()

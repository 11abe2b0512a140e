"""A whole Google Benchmark suite, judged by benchgate and by the harness's own compare.py.

The rows sort, hash, search and allocate. Two of them are given a fifth more work.
"""
import json
import tempfile
import time

from scratch import Project, by_name

COMPARE = "/usr/share/benchmark/compare.py"
BUILD = "c++ -O2 -falign-functions=64 -o micro micro.cc -lbenchmark -pthread"
SUITE = f"""
build: {BUILD}
benchmarks:
  - name: micro
    run: ./micro --benchmark_format=json
    format: gbench
"""
ROW_SECONDS = 0.1  # This is what benchgate gives a row by default.
SLOWED = {"Sort/4096", "Hash/512"}
PROGRAM = """
#include <algorithm>
#include <benchmark/benchmark.h>
#include <map>
#include <random>
#include <string>
#include <unordered_set>

static volatile int extra = EXTRA;

template <typename Work> static void measure(benchmark::State &state, long slowed, Work work)
{
    std::vector<unsigned> input(state.range(0));
    std::generate(input.begin(), input.end(), std::mt19937(1));
    int passes = 5 + (state.range(0) == slowed ? extra : 0);
    for (auto _ : state)
        for (int pass = 0; pass < passes; pass++)
            benchmark::DoNotOptimize(work(input));
}

#define ROW(name, slowed, ...)                                           \\
    static void name(benchmark::State &state)                            \\
    {                                                                    \\
        measure(state, slowed, [](std::vector<unsigned> v) __VA_ARGS__); \\
    }                                                                    \\
    BENCHMARK(name)->Arg(64)->Arg(512)->Arg(4096);

ROW(Sort, 4096, { std::sort(v.begin(), v.end()); return v[0]; })
ROW(Hash, 512, { return std::unordered_set<unsigned>(v.begin(), v.end()).size(); })
ROW(Tree, 0, { std::map<unsigned, int> m; for (auto x : v) m[x]++; return m.size(); })
ROW(Print, 0, { std::string s; for (auto x : v) s += std::to_string(x); return s.size(); })
BENCHMARK_MAIN();
"""


def timed(action):
    started = time.monotonic()
    return action(), time.monotonic() - started


def show(method, seconds, failed, undecided=0):
    print(f"{method}: {seconds:.0f} s; caught {len(failed & SLOWED)} of {len(SLOWED)}; "
          f"blamed {len(failed - SLOWED)} innocent rows; {undecided} undecided")


def compare(project):
    """The rows that its U test, at its own level and fewest repetitions, finds over 10% slower."""
    project.run("/usr/bin/python3", COMPARE, "-d", "diff.json", "benchmarks", "./base", "./micro",
                "--benchmark_repetitions=9", f"--benchmark_min_time={ROW_SECONDS}", timeout=3600)
    rows = {row["name"]: row for row in json.loads(project.read("diff.json"))}
    return {name for name, row in rows.items() if row["utest"]
            and row["utest"]["time_pvalue"] < 0.05
            and rows[name + "_median"]["measurements"][0]["time"] > 0.1}


def main():
    with tempfile.TemporaryDirectory() as folder:
        project = Project(f"{folder}/project").init()
        project.write("suites/core.yaml", SUITE)
        project.write("micro.cc", PROGRAM.replace("EXTRA", "0"))
        project.commit()
        project.run("sh", "-c", BUILD + " && mv micro base")
        project.write("micro.cc", PROGRAM.replace("EXTRA", "1"))

        report, seconds = timed(lambda: project.json("check", "--all", code=None))
        results = {name.split("/", 1)[1]: each for name, each in by_name(report).items()}
        show(f"benchgate, {len(results)} rows, with both builds", seconds,
             {name for name, each in results.items() if each["status"] == "fail"},
             sum(each["verdict"] == "inconclusive" for each in results.values()))
        print(f"one plain run: {timed(lambda: project.run('./micro'))[1]:.0f} s")
        failed, seconds = timed(lambda: compare(project))
        show("compare.py, 9 repetitions", seconds, failed)


if __name__ == "__main__":
    main()

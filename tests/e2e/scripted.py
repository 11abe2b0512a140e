"""Benchmarks that print what a test tells them to, so that no verdict depends on timing."""
import json

from scratch import by_name

RESULTS = "result.json"
SUITE = f"""
benchmarks:
  - name: micro
    run: cat {RESULTS}
    format: benchgate
"""
# A suite that ends in this runs head in a clean copy.
SIZED = "  - {name: size, size: suites/core.yaml}\n"
STORED = ("--mode", "stored", "--runs", "3")
UNITS = {"time": "ns", "cpu_time": "ns", "peak_rss": "bytes", "peak_heap": "bytes",
         "leaked_bytes": "bytes"}


def metric(name, figure):
    """A figure is a number, a list of samples, or a metric already written out."""
    if isinstance(figure, dict):
        return figure
    key = "samples" if isinstance(figure, list) else "value"
    return {"unit": UNITS.get(name, "count"), "better": "lower", key: figure}


def run_file(results, **header):
    """A run file's text. Each result is a time, or a dict of metric names to figures."""
    benchmarks = []
    for name, figures in results.items():
        figures = figures if isinstance(figures, dict) else {"time": figures}
        metrics = {key: metric(key, figure) for key, figure in figures.items()}
        benchmarks.append({"name": name, "metrics": metrics})
    return json.dumps({"format": "benchgate-run", "version": 1, **header, "benchmarks": benchmarks})


def script(project, results, name=RESULTS):
    """From now on, SUITE's benchmark reports these results, each as micro/NAME."""
    return project.write(name, run_file(results))


def branched(repo, results, suite=SUITE, record=False):
    """Commits suites/core.yaml and its results to main, and starts a branch. Returns the base."""
    repo.write("suites/core.yaml", suite)
    script(repo, results)
    if record:
        repo.commit("Add a suite")
        repo.gate("record", "--runs", "3")
    base = repo.commit("Base")
    repo.git("checkout", "-q", "-b", "change")
    return base


def values(run, name="time"):
    """One metric's value for each benchmark of a run file that has it."""
    return {benchmark: each["metrics"][name]["value"] for benchmark, each in by_name(run).items()
            if name in each.get("metrics", {})}

"""The RSS of each row of a harness, and of a command's processes together."""
import pytest

from scratch import by_name

pytestmark = pytest.mark.slow

MIB = 1 << 20
# The gate looks from outside, so each state lasts long enough to be seen on a busy machine.
PROGRAM = """\
import mmap, os, time

def hold(mebibytes):
    block = mmap.mmap(-1, mebibytes << 20, mmap.MAP_PRIVATE)
    block[::4096] = bytes(mebibytes << 8)
    return block

def workers(count, work):
    for _ in range(count):
        if not os.fork():
            held = work()
            time.sleep(0.3)
            os._exit(0)
    for _ in range(count):
        os.wait()

def row(name, mebibytes):
    hold(mebibytes).close()
    print(name, "took 5", flush=True)
    time.sleep(0.1)

"""
HARNESS = "format: text, figures: [{match: (.*) took (.*), unit: ms}]"


def check(repo, base, head, code, keys="advisory: [time]"):
    repo.write("suites/core.yaml",
               f"benchmarks: [{{name: it, run: /usr/bin/python3 -S program.py, {keys}}}]")
    repo.write("program.py", PROGRAM + base)
    repo.commit()
    repo.write("program.py", PROGRAM + head)
    return by_name(repo.json("check", "--runs", "5", "--no-explain", code=code))


def test_more_workers_fail_though_none_of_them_grew(repo):
    metrics = check(repo, "workers(1, lambda: hold(32))", "workers(4, lambda: hold(32))", 1)[
        "it"]["metrics"]
    assert metrics["peak_rss"]["verdict"] == "unchanged"
    assert metrics["total_rss"]["verdict"] == "regressed"
    assert metrics["total_rss"]["base"] < 64 * MIB < 128 * MIB < metrics["total_rss"]["head"]


def test_pages_that_workers_share_count_once(repo):
    total = check(repo, "held = hold(64); workers(1, int)", "held = hold(64); workers(4, int)", 0,
                  "advisory: [time, peak_heap]")["it"]["metrics"]["total_rss"]
    assert 64 * MIB < total["head"] < 96 * MIB and total["ratio"] == pytest.approx(1, abs=0.05)


def test_one_process_that_grows_fails_once(repo):
    metrics = check(repo, "hold(8)", "hold(64)", 1)["it"]["metrics"]
    assert [name for name in metrics if metrics[name].get("status") == "fail"] == ["peak_rss"]


def test_only_the_rows_whose_memory_grew_fail(repo):
    def rows(sizes):
        return "; ".join(f"row('{name}', {size})" for name, size in sizes.items())

    # The largest row does not hide those that follow it.
    sizes = {"first": 4, "largest": 96, "after": 4, "middle": 4, "before": 4, "last": 4}
    grown = {"first": 48, "middle": 48, "last": 48}
    results = check(repo, rows(sizes), rows(sizes | grown), 1, HARNESS)
    assert {name: result["metrics"]["peak_rss"]["verdict"] for name, result in results.items()} == {
        f"it/{name}": "regressed" if name in grown else "unchanged" for name in sizes}

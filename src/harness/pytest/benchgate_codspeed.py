"""Times the tests that are written for pytest-codspeed, in the place of its own plugin.

That plugin may be missing, has no clock before version 3, and calls even the slowest test three
times. So its marks, fixtures and options are served here, and mean what they do in its walltime
mode. benchgate_pytest.py picks the rows.
"""
from __future__ import annotations

import contextlib
import gc
import itertools
import json
import os
import platform
import random
import statistics
import sys
from time import perf_counter_ns
from typing import Any, Callable, Iterator

import pytest

from benchgate_pytest import FAILED, LENGTH, name_of

RESULTS = os.environ.pop("BENCHGATE_RESULTS", "")
NAMES = ("codspeed_benchmark", "benchmark")  # Each names both a mark and a fixture.
# A round of this many seconds dwarfs the clock's cost, and yet few such rounds are interrupted.
SHORTEST_ROUND = 20e-6
# A first call of this many seconds is the result, since a second would cost more than it shows.
LONGEST_WARM_UP = 30
STATS: list[tuple[str, dict[str, float]]] = []


def mark_of(item: Any) -> Any:
    return next(filter(None, map(item.get_closest_marker, NAMES)), None)


def takes_fixture(item: Any) -> bool:
    return any(name in getattr(item, "fixturenames", ()) for name in NAMES)


def run_round(calls: int, target: Callable[..., Any], args: Any, kwargs: Any) -> tuple[float, Any]:
    """Returns the seconds that the calls took, and what the last one returned."""
    # Garbage must not pile up, or faster code would get more rounds and so a higher peak memory.
    gc.collect(0)
    others = itertools.repeat(None, calls - 1)
    # pytest-codspeed calls through a wrapper, so its figures are about 20 ns higher than these.
    start = perf_counter_ns()
    for _ in others:
        target(*args, **kwargs)
    result = target(*args, **kwargs)
    return (perf_counter_ns() - start) / 1e9, result


class Benchmark:
    """This is the fixture."""

    def __init__(self, item: Any) -> None:
        self.extra_info: dict[str, Any] = {}
        self._item = item
        self._is_used = False

    def _stated(self, option: str, default: float) -> float:
        mark = mark_of(self._item)
        values = (mark and mark.kwargs.get(option),
                  self._item.config.getoption(f"codspeed_{option}", None))
        return next((value for value in values if value is not None), default)

    @contextlib.contextmanager
    def _measuring(self) -> Iterator[list[tuple[float, int]]]:
        """Yields a list for each round's seconds and number of calls."""
        if self._is_used:
            raise RuntimeError("a test can use its benchmark fixture once; split this one in two")
        self._is_used = True
        rounds: list[tuple[float, int]] = []
        was_collecting = gc.isenabled()
        random.seed(0)
        gc.disable()
        try:
            yield rounds
        finally:
            if was_collecting:
                gc.enable()
        if rounds:
            seconds, calls = map(sum, zip(*rounds))
            median = statistics.median(took / count for took, count in rounds)
            STATS.append((name_of(self._item),
                          {"median_ns": median * 1e9, "mean_ns": seconds / calls * 1e9}))

    def _add_rounds(self, rounds: list[tuple[float, int]], *call: Any) -> None:
        warm_up = self._stated("warmup_time", 0)
        shortest = self._stated("min_time", SHORTEST_ROUND)
        time_left = self._stated("max_time", int(LENGTH) / 1000)
        most_rounds = self._stated("max_rounds", float("inf"))
        calls = 1
        while not rounds or (time_left > 0 and len(rounds) < most_rounds):
            took = run_round(calls, *call)[0]
            # The sizing never ends, since an interruption can make any one round seem long enough.
            if took < shortest:
                calls *= 2
            elif warm_up <= 0:
                rounds.append((took, calls))
                time_left -= took
            warm_up -= took

    def __call__(*words: Any, **kwargs: Any) -> Any:
        self, target, *rest = words  # The target's own keywords may have these names too.
        args = tuple(rest)
        is_fixed = LENGTH == "0" or LENGTH.endswith("x")
        calls = int(LENGTH.rstrip("x")) or 1 if is_fixed else 1
        with self._measuring() as rounds:
            took, result = run_round(calls, target, args, kwargs)
            if is_fixed or took >= LONGEST_WARM_UP:
                rounds.append((took, calls))
            else:
                self._add_rounds(rounds, target, args, kwargs)
        return result

    def pedantic(self, target: Callable[..., Any], args: Any = (), kwargs: Any = None,
                 setup: Any = None, teardown: Any = None, rounds: int = 1, warmup_rounds: int = 0,
                 iterations: int = 1) -> Any:
        result, kwargs = None, kwargs or {}
        with self._measuring() as timed:
            for number in range(-warmup_rounds, rounds):
                own_args, own_kwargs = setup and setup(*args, **kwargs) or (args, kwargs)
                took, result = run_round(iterations, target, own_args, own_kwargs)
                if number >= 0:
                    timed.append((took, iterations))
                if teardown:
                    teardown(*own_args, **own_kwargs)
        return result


class StandIn:
    """This is the plugin that takes pytest-codspeed's place."""

    @pytest.fixture
    def codspeed_benchmark(self, request: Any) -> Benchmark:
        return Benchmark(request.node)

    @pytest.fixture
    def benchmark(self, codspeed_benchmark: Benchmark) -> Benchmark:
        return codspeed_benchmark

    def pytest_cmdline_main(self, config: Any) -> Iterator[None]:
        config.option.codspeed = True
        # Workers of xdist would compete for the cores, and keep their results to themselves.
        config.option.numprocesses, config.option.dist = 0, "no"
        # Where every benchmark is skipped, the end of the output must say why.
        config.option.reportchars += "s"
        yield

    def pytest_configure(self, config: Any) -> None:
        for name in NAMES:
            config.addinivalue_line("markers", f"{name}: the test is a benchmark")

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        items[:] = [item for item in items if takes_fixture(item) or mark_of(item)]

    def pytest_runtest_call(self, item: Any) -> None:
        if not takes_fixture(item):
            run_test = item.runtest
            item.runtest = lambda: Benchmark(item)(run_test)

    def pytest_sessionfinish(self) -> None:
        rows: list[Any] = [{"uri": name, "has_error": True} for name in sorted(FAILED)]
        rows += [{"uri": name, "stats": stats} for name, stats in STATS if name not in FAILED]
        with open(RESULTS, "w") as file:
            json.dump({"python_version": platform.python_version(), "benchmarks": rows}, file)


def pytest_load_initial_conftests(early_config: Any, parser: Any) -> None:
    """The installed plugins have added their options by now, and those stay valid."""
    if not RESULTS:
        return
    plugins = early_config.pluginmanager
    for name in "pytest_codspeed.plugin", "pytest_benchmark.plugin":
        if name in sys.modules and plugins.is_registered(sys.modules[name]):
            plugins.unregister(sys.modules[name])
    plugins.register(StandIn(), "codspeed")
    options: dict[str, dict[str, Any]] = {
        "codspeed": {"action": "store_true"}, "codspeed_mode": {},
        "codspeed_warmup_time": {"type": float}, "codspeed_max_time": {"type": float},
        "codspeed_max_rounds": {"type": int}}
    for name, settings in options.items():
        if not hasattr(early_config.known_args_namespace, name):
            parser.addoption("--" + name.replace("_", "-"), **settings)


pytest.hookimpl(hookwrapper=True)(StandIn.pytest_cmdline_main)
pytest.hookimpl(trylast=True)(StandIn.pytest_collection_modifyitems)
pytest.hookimpl(tryfirst=True)(StandIn.pytest_runtest_call)
pytest.hookimpl(tryfirst=True)(pytest_load_initial_conftests)

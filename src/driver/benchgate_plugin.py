"""What the plugins for pytest and asv share: their orders, and taking turns. See plugin.h."""
from __future__ import annotations

import gc
import itertools
import math
import os
import resource
import signal
import time
from typing import Any, Callable

# The share of a slice that is spent first, untimed, so that caches and the interpreter are warm.
WARM_UP = 0.1
# A benchmark whose other threads do less than this share of its work counts as one thread.
NEGLIGIBLE = 0.02
# The timers for which this thread's CPU time can stand in.
OWN_TIMERS = (time.perf_counter, time.process_time, time.thread_time)
HAS_TIMED, NEEDS_MACHINE, CAN_SHARE_CORE = 1, 2, 3


def take(name: str) -> str:
    """Removes the variable, so that a harness which a benchmark starts does not obey it too."""
    return os.environ.pop("BENCHGATE_" + name, "")


LIST, RESULTS, TURNS = take("PLUGIN_LIST"), take("PLUGIN_RESULTS"), take("TURNS").split()
ORDERS = [order.split("\t", 2) for order in
          itertools.takewhile(bool, (take(f"PLUGIN_{i}") for i in itertools.count()))]
SIZES = {name: size for size, _, name in ORDERS}
pipes = [os.open(path, mode) for path, mode in zip(TURNS[1:], (os.O_WRONLY, os.O_RDONLY))]


def write_list(rows: list[tuple[Any, str]]) -> None:
    """Each row is given as its place and its name."""
    with open(LIST, "a", encoding="utf-8") as file:
        file.write("listed\n" + "".join(f"{place}\t{name}\n" for place, name in rows))


def ask(state: int) -> tuple[int, bool]:
    """Waits until the gate lets this arm go on. Returns the core, and whether that is shared."""
    if not pipes:
        return -1, False
    os.write(pipes[0], bytes([4 * int(TURNS[0]) + state]))
    answer = os.read(pipes[1], 3)
    return int.from_bytes(answer[:2], "little") - 1, answer[2:] == b"\1"


def queued_time() -> float:
    """How long this thread has queued for a core. NaN if Linux does not say."""
    try:
        with open("/proc/thread-self/schedstat", encoding="ascii") as scheduling:
            running, queued = map(int, scheduling.read().split()[:2])
    except (OSError, ValueError):
        return math.nan
    return queued / 1e9 if running else math.nan


def unhindered_time() -> float:
    """A clock that stands still while this thread queues for a core."""
    while True:
        queued, now = queued_time(), time.perf_counter()
        # Losing the core between the two readings would put the clock out by that whole wait.
        if math.isnan(queued) or queued_time() == queued:
            return now - queued


def others_time() -> float:
    """The CPU time of this process's other threads, and of its children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() - time.thread_time() + children.ru_utime + children.ru_stime


def mark_timing() -> None:
    """Tells a profiler that timing begins or ends; see protocol/marks.h."""
    if "BENCHGATE_PROFILE" in os.environ:
        os.kill(os.getpid(), signal.SIGWINCH)


def warm_up(function: Callable[[], Any], length: float, timer: Any) -> tuple[float, bool]:
    """Returns the seconds that a call took, and whether its CPU time can stand in for that."""
    calls, spent, others, started = 0, 0.0, others_time(), time.perf_counter()
    while spent < WARM_UP * length:
        function()
        calls, spent = calls + 1, time.perf_counter() - started
    return spent / calls, (others_time() - others < NEGLIGIBLE * spent and timer in OWN_TIMERS
                           and not math.isnan(unhindered_time()))


def in_turn(measure: Callable[[Any], Any], timer: Any, can_share: bool) -> tuple[Any, float]:
    """Calls `measure` with the timer to use. Returns its value, and a factor for its times."""
    # Otherwise earlier benchmarks' garbage decides where collections fall, alike in every round.
    gc.collect()
    allowed = os.sched_getaffinity(0)
    core, shared = ask(CAN_SHARE_CORE if can_share else NEEDS_MACHINE)
    if core in allowed:
        os.sched_setaffinity(0, {core})
    if not shared:
        os.sched_setaffinity(0, allowed)
    started, cpu = unhindered_time(), time.thread_time()
    mark_timing()
    try:
        value = measure(time.thread_time if shared else timer)
    finally:
        mark_timing()
        elapsed, cpu = unhindered_time() - started, time.thread_time() - cpu
        os.sched_setaffinity(0, allowed)
        ask(HAS_TIMED)
    # CPU time leaves out the other arms, but also any waiting. The factor puts that back.
    return value, elapsed / cpu if shared and timer is time.perf_counter else 1

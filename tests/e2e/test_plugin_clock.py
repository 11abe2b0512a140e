"""The clock that the plugins for pytest and asv use while the arms share a core."""
import itertools
import math
import runpy
import types

import pytest

from scratch import ROOT

pytestmark = pytest.mark.once


def read_clock(queued, now):
    clock = runpy.run_path(ROOT / "src/driver/benchgate_plugin.py")["unhindered_time"]
    clock.__globals__.update(queued_time=queued, time=types.SimpleNamespace(perf_counter=now))
    return clock()


@pytest.mark.parametrize("readings_before_the_wait", range(4))
def test_losing_the_core_while_reading_does_not_move_it(readings_before_the_wait):
    readings = itertools.count()

    def waited():
        return 5 if next(readings) >= readings_before_the_wait else 0

    assert read_clock(lambda: 1 + waited(), lambda: 100 + waited()) == 99


def test_it_is_unknown_where_queueing_is():
    assert math.isnan(read_clock(lambda: math.nan, lambda: 100))

"""What the imitations of harnesses share. Each takes the real one's flags and times nothing."""
import argparse
import json
import mmap
import os
import pathlib
import sys
import time
import zlib


class Once(argparse.Action):
    """Criterion, libtest and JMH all refuse an option that is given twice."""

    def __call__(self, parser, namespace, value, flag=None):
        if getattr(namespace, self.dest) is not None:
            parser.error(f"{flag} was given more than once")
        setattr(namespace, self.dest, True if self.nargs == 0 else value)


def parser_of(valued, switches="", repeated=""):
    parser = argparse.ArgumentParser(allow_abbrev=False, add_help=False)
    for flag in valued.split():
        parser.add_argument(flag, action=Once)
    for flag in switches.split():
        parser.add_argument(flag, action=Once, nargs=0)
    for flag in repeated.split():
        parser.add_argument(flag, action="append", default=[])
    return parser


def own_log():
    """Each arm has its own, since arms that write one file may not take turns."""
    root = os.environ["BENCHGATE_ROOT"]
    return pathlib.Path(f"{os.environ['CALLS']}.{zlib.crc32(root.encode())}")


def start(path=None):
    """Logs this call, and returns what the test has scripted for this program in this arm."""
    program = pathlib.Path(path or sys.argv[0])
    order = sum(log.stat().st_size for log in own_log().parent.glob("calls.*"))
    with own_log().open("a") as log:
        print(json.dumps([order, program.name, *sys.argv[1:]]), file=log)
    return json.loads(program.with_name(program.name + ".json").read_text())


def flags():
    """For a harness whose flags have the form NAME=VALUE, of which the last one counts."""
    return dict((word.split("=", 1) + [""])[:2] for word in sys.argv[1:])


def in_turn(figure):
    """An arm's calls go through a list of figures in turn."""
    if not isinstance(figure, list):
        return figure
    return figure[len(own_log().read_text().splitlines()) % len(figure)]


def status(field):
    return int(pathlib.Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0])


def end_row(text, mebibytes=0):
    """Prints a row's end. With memory to use first, it then lets the gate take the row's peak."""
    if mebibytes:
        mmap.mmap(-1, mebibytes << 20, flags=mmap.MAP_PRIVATE | mmap.MAP_POPULATE).close()
    lower = status("VmHWM") - mebibytes * 1024 / 2
    print(text, flush=True)
    # The peaks of a run that is being observed are not taken.
    for _ in range(1000 if mebibytes and not status("TracerPid") else 0):
        if status("VmHWM") < lower:
            break
        time.sleep(0.001)

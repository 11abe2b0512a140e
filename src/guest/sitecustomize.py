"""Lets benchgate see Python's own functions, where a native stack shows only the interpreter.

After each of its samples the gate sends SIGURG, and this notes what every thread is doing. The
gate then gives each sample the next stack that was noted for its thread. The lines are:

F <tab> FUNCTION <tab> LINE <tab> NAME <tab> FILE   defines a word for a function
S <tab> THREAD <tab> NANOSECONDS <tab> FUNCTION...  a stack, innermost first
"""
from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import signal
import sys
import time
from types import CodeType, FrameType

HERE = os.path.dirname(__file__)
notes = os.open(os.path.join(HERE, "stacks"), os.O_WRONLY | os.O_APPEND | os.O_CREAT)
# By id(), since hashing code is slow. Keeping the code keeps its id from being used again.
words: dict[int, tuple[str, CodeType]] = {}
busy = False


def describe(frame: FrameType | None, lines: list[str]) -> str:
    stack = []
    while frame:
        code, frame = frame.f_code, frame.f_back
        if id(code) not in words:
            words[id(code)] = f"{os.getpid()}.{len(words)}", code
            file = code.co_filename
            lines.append(f"F\t{words[id(code)][0]}\t{code.co_firstlineno}\t"
                         f"{getattr(code, 'co_qualname', code.co_name)}\t"
                         f"{file if file.startswith('<') else os.path.abspath(file)}\n")
        stack.append(words[id(code)][0])
    return "\t".join(stack)


def note_stacks(interrupted: FrameType | None) -> None:
    now, frames = time.monotonic_ns(), sys._current_frames()
    threads = {os.getpid(): interrupted}
    for ident, thread in getattr(sys.modules.get("threading"), "_active", {}).copy().items():
        threads.setdefault(getattr(thread, "native_id", 0), frames.get(ident))
    lines: list[str] = []
    for thread, frame in threads.items():
        stack = describe(frame, lines)
        lines.append(f"S\t{thread}\t{now}\t{stack}\n")
    os.write(notes, "".join(lines).encode(errors="replace"))


def on_signal(_: int, interrupted: FrameType | None) -> None:
    """The next signal may come while this one is being handled, here or in what this calls."""
    global busy
    if busy or (interrupted and interrupted.f_code.co_filename == __file__):
        return
    busy = True
    try:
        note_stacks(interrupted)
    finally:
        busy = False


def run_hidden_module() -> None:
    """The system or the project may have a module of this name too."""
    others = [folder for folder in sys.path if folder != HERE]
    hidden = importlib.machinery.PathFinder.find_spec(__name__, others)
    if hidden and hidden.loader:
        sys.modules[__name__] = importlib.util.module_from_spec(hidden)
        hidden.loader.exec_module(sys.modules[__name__])


signal.signal(signal.SIGURG, on_signal)
run_hidden_module()

"""The terminal that standard error may be: whether a panel can be drawn on it, and fitting one to its size."""

import ctypes
import os
import sys
import textwrap
from collections.abc import Sequence
from contextlib import suppress

from rich.cells import set_cell_size

from heat_engine.cli.console import LABEL_WIDTH, printable

_USUAL_SIZE = os.terminal_size((80, 24))
_ALARMING, _PLAIN = "\x1b[1;37;41m", "\x1b[0m"


def takes_escape_codes() -> bool:
    """Whether standard error is a terminal that obeys them. A Windows console is asked to."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        import msvcrt

        enable_virtual_terminal_processing, mode = 4, ctypes.c_ulong()
        with suppress(OSError):
            console, kernel = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stderr.fileno())), ctypes.windll.kernel32
            if kernel.GetConsoleMode(console, ctypes.byref(mode)):
                return bool(kernel.SetConsoleMode(console, mode.value | enable_virtual_terminal_processing))
        return False
    with suppress(OSError):
        # A job in the background would erase what the shell has printed.
        return os.tcgetpgrp(sys.stderr.fileno()) == os.getpgrp()
    return True


def size() -> os.terminal_size:
    with suppress(OSError, ValueError):
        if all(found := os.get_terminal_size(sys.stderr.fileno())):
            return found
    return _USUAL_SIZE


def panel(details: Sequence[str], alarms: Sequence[str], status: str, size: os.terminal_size) -> list[str]:
    """Lines that fit the terminal, with the status last. Where rows are short, details give way to alarms."""
    # The last column and row stay free, or the terminal would wrap or scroll.
    width, height = max(size.columns - 1, 1), max(size.lines - 2, 0)
    shown_alarms = _wrapped(alarms, width)[:height]
    return [
        *_wrapped(details, width)[: height - len(shown_alarms)],
        *(f"{_ALARMING}{line}{_PLAIN}" for line in shown_alarms),
        _cut(printable(status), width),
    ]


def _wrapped(texts: Sequence[str], width: int) -> list[str]:
    indent = " " * min(LABEL_WIDTH + 2, width // 2)
    lines = (line for text in texts for line in textwrap.wrap(printable(text), width, subsequent_indent=indent))
    return [_cut(line, width) for line in lines]


def _cut(line: str, width: int) -> str:
    return set_cell_size(line, width).rstrip()

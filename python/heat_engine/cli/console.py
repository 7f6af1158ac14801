"""Results go to standard output, and all else to standard error."""

import errno
import logging
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from enum import IntEnum

from rich.cells import cell_len, set_cell_size
from rich.filesize import decimal

from heat_engine.errors import OutputError

_HELD_MESSAGE_LIMIT = 10_000


class ExitStatus(IntEnum):
    DONE = 0
    FAILED = 1
    WRONG_USAGE = 2
    DATA_LOST = 3


def printable(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would obey."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


class _StandardError:
    """Messages, with at most one line of status below them."""

    def __init__(self) -> None:
        self.held: deque[str] | None = None
        self._status = ""

    def write(self, message: str = "", status: str | None = None) -> None:
        # Spaces and a carriage return, as the old Windows console knows no escape codes.
        erasure = f"\r{' ' * cell_len(self._status)}\r" if self._status else ""
        self._status = self._status if status is None else status
        with suppress(OSError):  # A console that has gone must not end a recording.
            print(erasure, message, self._status, sep="", end="", file=sys.stderr, flush=True)


_standard_error = _StandardError()


def say(text: str) -> None:
    line, held = f"heat: {printable(text)}\n", _standard_error.held
    if held is None:
        _standard_error.write(line)
    else:
        held.append(line)


def show_status(text: str) -> None:
    """Replaces the line of status on a terminal."""
    columns = 0
    with suppress(OSError, ValueError):
        columns = os.get_terminal_size(sys.stderr.fileno()).columns
    _standard_error.write(status=set_cell_size(printable(text), (columns or 80) - 1).rstrip())


@contextmanager
def messages_held() -> Iterator[Callable[[], None]]:
    """`say` only queues, so that it never waits for the console, until the function that this gives is called."""
    held = _standard_error.held = deque(maxlen=_HELD_MESSAGE_LIMIT)

    def release() -> None:
        while held:
            _standard_error.write(held.popleft())

    try:
        yield release
    finally:
        _standard_error.held = None
        release()


class _SayHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        level = "" if record.levelno <= logging.INFO else f"{record.levelname.lower()}: "
        say(level + record.getMessage())


def show_log() -> None:
    log = logging.getLogger("heat_engine")
    log.setLevel(logging.INFO)
    log.addHandler(_SayHandler())


def print_lines(lines: Iterable[str]) -> None:
    """Prints results, until whoever reads them has had enough."""
    try:
        sys.stdout.writelines(f"{line}\n" for line in lines)
        sys.stdout.flush()
    except OSError as error:
        # Python would fail once more as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as the second.
            raise OutputError(f"cannot write to standard output: {error.strerror}") from None


def print_facts(facts: Iterable[tuple[str, str | None]]) -> None:
    """Prints each label and value. A value that is None or empty gets no line."""
    print_lines(f"{label:<11}{printable(value)}" for label, value in facts if value)


def listed(label: str, counts: Mapping[str, int]) -> list[tuple[str, str]]:
    """A line for each count, the first under `label`."""
    width = len(f"{max(counts.values(), default=0):,}")
    return [("" if n else label, f"{count:>{width},} {what}") for n, (what, count) in enumerate(counts.items())]


def size_text(size_bytes: int) -> str:
    return decimal(size_bytes)


def time_text(time_ns: int) -> str:
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=time_ns // 1_000_000)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")

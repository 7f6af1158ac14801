"""Results go to standard output, and all else to standard error."""

import errno
import logging
import os
import sys
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from enum import IntEnum

from rich.filesize import decimal

from heat_engine.errors import OutputError


class ExitStatus(IntEnum):
    DONE = 0
    FAILED = 1
    WRONG_USAGE = 2
    DATA_LOST = 3


def printable(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would obey."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def say(text: str) -> None:
    print(f"heat: {printable(text)}", file=sys.stderr, flush=True)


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

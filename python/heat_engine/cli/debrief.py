"""`heat export` and `heat report`."""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from heat_engine import debrief
from heat_engine.cli import reading
from heat_engine.cli.console import ExitStatus, print_lines, printable, say
from heat_engine.cli.options import ForceOption
from heat_engine.errors import HeatError
from heat_engine.recording import Recording

_LOG_INTERVAL_SECONDS = 5


class Format(StrEnum):
    PARQUET = "parquet"
    CSV = "csv"
    ACMI = "acmi"


def export(
    files: reading.FilesArgument,
    format: Annotated[Format, typer.Option(case_sensitive=False, help="Parquet and CSV give a folder of tables.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="PATH", help="The folder, or for ACMI the file.")],
    start: reading.FromOption = None,
    end: reading.ToOption = None,
    entity: reading.EntityOption = None,
    side: reading.SideOption = None,
    station: reading.StationOption = None,
    force: ForceOption = False,
) -> ExitStatus:
    """Write a recording as Parquet, CSV or Tacview ACMI."""
    recording = reading.open_selection(files, start, end, entity, side, station)
    with _working(output) as progress:
        debrief.export(recording, output, format=format.value, overwrite=force, progress=progress)
    return _finish(recording, output)


def report(
    files: reading.FilesArgument,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE.html", help="The page to write.")],
    start: reading.FromOption = None,
    end: reading.ToOption = None,
    entity: reading.EntityOption = None,
    side: reading.SideOption = None,
    station: reading.StationOption = None,
    force: ForceOption = False,
) -> ExitStatus:
    """Write a debrief as one HTML file that needs no network."""
    recording = reading.open_selection(files, start, end, entity, side, station)
    with _working(output) as progress:
        debrief.report(recording, output, overwrite=force, progress=progress)
    return _finish(recording, output)


def _finish(recording: Recording, output: Path) -> ExitStatus:
    print_lines([printable(str(output))])
    return reading.status_of(recording)


@contextmanager
def _working(output: Path) -> Iterator[Callable[[float], None]]:
    """Shows progress: a bar on a terminal, and elsewhere a line now and then."""
    # Ending by an exception removes the partial output.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    is_terminal, next_line = sys.stderr.isatty(), time.monotonic() + _LOG_INTERVAL_SECONDS
    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task("writing", total=1)

    def show(share: float) -> None:
        nonlocal next_line
        if is_terminal:
            bar.update(task, completed=share)
        elif time.monotonic() >= next_line:
            next_line += _LOG_INTERVAL_SECONDS
            say(f"{share:.0%} of {output}")

    try:
        with bar if is_terminal else nullcontext():
            yield show
    except KeyboardInterrupt:
        raise HeatError(f"interrupted: {output} was not written") from None

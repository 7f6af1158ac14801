"""`heat export` and `heat report`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from heat_engine import debrief
from heat_engine.cli import reading
from heat_engine.cli.console import ExitStatus, print_lines, printable
from heat_engine.cli.options import ForceOption
from heat_engine.recording import Recording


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
    with reading.working(output) as progress:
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
    with reading.working(output) as progress:
        debrief.report(recording, output, overwrite=force, progress=progress)
    return _finish(recording, output)


def _finish(recording: Recording, output: Path) -> ExitStatus:
    print_lines([printable(str(output))])
    return reading.status_of(recording)

"""Writes a recording in formats that other programs read."""

from os import PathLike
from pathlib import Path
from typing import Literal

from heat_engine.debrief.acmi import write_acmi
from heat_engine.debrief.csv_files import UNITS_FILE, write_csv
from heat_engine.debrief.staging import staged_file, staged_folder
from heat_engine.errors import UsageError
from heat_engine.recording import Recording
from heat_engine.recording.extras import require_arrow
from heat_engine.recording.playback import Progress


def export(
    recording: Recording,
    output: str | PathLike[str],
    *,
    format: Literal["parquet", "csv", "acmi"],
    overwrite: bool = False,
    progress: Progress | None = None,
) -> None:
    """Writes what is selected: Parquet and CSV as a folder with a file for each table, and Tacview ACMI as one file.

    Nothing appears under `output` until it is whole. `progress` is called with the share that is done, from 0 to 1.
    """
    path = Path(output)
    table_files = [f"{name}.{format}" for name in recording._tables.headings]
    if format == "parquet":
        require_arrow()
        from heat_engine.debrief.parquet import write_parquet

        with staged_folder(path, table_files, overwrite) as folder:
            write_parquet(recording, folder, progress)
    elif format == "csv":
        with staged_folder(path, [*table_files, UNITS_FILE], overwrite) as folder:
            write_csv(recording, folder, progress)
    elif format == "acmi":
        with staged_file(path, overwrite) as file:
            write_acmi(recording, file, path.name, progress)
    else:
        raise UsageError(f"there is no format '{format}': choose parquet, csv or acmi")

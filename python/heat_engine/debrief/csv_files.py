"""Tables as CSV files that a spreadsheet opens safely."""

import csv
import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from heat_engine.recording import Recording
from heat_engine.recording.columns import CODED_TYPES, Column, Heading
from heat_engine.recording.playback import Progress
from heat_engine.recording.tables import SUMMARY_HEADINGS

UNITS_FILE = "units.csv"

_BATCH_BYTES = 2 << 20
"""Each cell becomes a Python object, which takes many times its size."""
_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def write_csv(recording: Recording, folder: Path, progress: Progress | None) -> None:
    tables = recording._tables
    with ExitStack() as stack:

        def open_writer(file_name: str, header: list[str]) -> Any:
            # Excel takes a file for UTF-8 only if it has a byte order mark.
            writer = csv.writer(stack.enter_context((folder / file_name).open("w", encoding="utf-8-sig", newline="")))
            writer.writerow(header)
            return writer

        def open_table(name: str) -> Any:
            units.writerows((name, column, as_text(unit)) for column, unit in _units(tables.headings[name]))
            return open_writer(f"{name}.csv", [heading.name for heading in tables.headings[name]])

        units = open_writer(UNITS_FILE, ["table", "column", "unit"])
        writers = {name: open_table(name) for name in SUMMARY_HEADINGS}
        for name, rows in tables.read(recording._selection, tables.headings, _BATCH_BYTES, progress):
            if name not in writers:
                writers[name] = open_table(name)
            writers[name].writerows(zip(*map(_cells, rows.columns.values()), strict=True))


def as_text(text: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r")) else text


def _cells(column: Column) -> list[Any]:
    values, kind = column.to_list(), column.heading.type
    if column.values is None:
        return values
    if kind in CODED_TYPES:
        safe = {value: value and as_text(value) for value in set(values)}
        return [safe[value] for value in values]
    if kind == "list":
        return [value and json.dumps(value, ensure_ascii=False) for value in values]
    if kind == "bool":
        return [None if value is None else "true" if value else "false" for value in values]
    return values


def _units(headings: list[Heading] | tuple[Heading, ...], prefix: str = "") -> list[tuple[str, str]]:
    found = []
    for heading in headings:
        name = ".".join(filter(None, [prefix, heading.name]))
        found += _units(heading.inner, name) or ([(name, heading.unit)] if heading.unit else [])
    return found

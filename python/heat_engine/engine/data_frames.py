"""Entities that come as columns: a mapping of arrays, a structured array, or a frame of pandas, Polars or Arrow."""

from collections.abc import Iterable, Mapping, Sized
from typing import Any

import numpy as np

from heat_engine.engine.columns import Rows
from heat_engine.engine.errors import DtypeError, SnapshotError
from heat_engine.engine.layout import Layout, RowFormat
from heat_engine.engine.snapshot import Snapshot


def column_names(frame: Any) -> frozenset[object] | None:
    """The names of the columns of a mapping or a data frame. None for anything that is not made of columns."""
    if isinstance(frame, Mapping):
        return frozenset(frame)
    if isinstance(frame, np.ndarray):
        return frozenset(frame.dtype.names) if frame.dtype.names else None
    names = getattr(frame, "column_names" if hasattr(frame, "column_names") else "columns", None)
    return None if names is None else frozenset(names)


def columns_named(frame: Any, names: Iterable[str]) -> list[Any]:
    """They are of one length."""
    columns: list[Any] = []
    for name in names:
        column = frame[name]
        if isinstance(column, str | bytes | Mapping) or not isinstance(column, Sized) or not getattr(column, "ndim", 1):
            raise DtypeError("entities", name, f"expected a value for each entity, found {type(column).__name__}")
        if columns and len(column) != len(columns[0]):
            raise DtypeError("entities", name, f"it has {len(column)} values, and those before it {len(columns[0])}")
        columns.append(column)
    return columns


def listed(column: Any) -> list[Any]:
    """Its cells as Python's values, with None for those that are missing."""
    if hasattr(column, "notna"):  # pandas has several values for missing.
        column = column.astype(object).where(column.notna(), None)
    method = next((name for name in ("to_pylist", "tolist", "to_list") if hasattr(column, name)), None)
    return list(column) if method is None else getattr(column, method)()


def as_tables(layout: Layout, frame: Any) -> Snapshot:
    """Fills the entity table and every table of `layout` from the columns that have their columns' names."""
    if (names := column_names(frame)) is None:
        problem = f"expected a Snapshot, a mapping of columns or a data frame, found {type(frame).__name__}"
        raise SnapshotError("entities", None, f"{problem}. Objects need an ObjectLayout")
    if many := next((table for table in layout.tables if table.list_field), None):
        raise SnapshotError(many.name, None, "columns have one row for each entity, so a list needs a Snapshot")
    formats = [layout.entity_format, *(table.format for table in layout.tables)]
    for row_format in formats:
        if missing := next((name for name in row_format.required if name not in names), None):
            raise DtypeError(row_format.name, missing, "there is no such column")
    optional = [name for name in layout.entity_format.optional if name in names]
    used = list(dict.fromkeys([*(name for row_format in formats for name in row_format.required), *optional]))
    columns = dict(zip(used, columns_named(frame, used), strict=True))
    count = len(columns["key"])
    entities = _filled(layout.entities(count, *optional), layout.entity_format, columns, {})
    tables = {}
    for table in layout.tables:
        unknowns = {filling.column.name: filling.column.unknown for filling in table.fillings}
        tables[table] = _filled(table.rows(count), table.format, columns, unknowns)
    return Snapshot(entities, tables)


def _filled(rows: Rows, row_format: RowFormat, columns: Mapping[str, Any], unknowns: Mapping[str, int | None]) -> Rows:
    for name in rows.dtype.names or ():
        dtype, column = rows.dtype[name], columns[name]
        try:
            rows[name] = _texts(column, dtype) if dtype.kind in "SU" else _numbers(column, dtype, unknowns.get(name))
        except (ValueError, OverflowError) as problem:
            raise DtypeError(row_format.name, name, str(problem)) from None
    return rows


def _texts(column: Any, dtype: np.dtype[Any]) -> Rows:
    """Text that is too long is refused, where NumPy would cut it."""
    cells = ["" if cell is None else cell for cell in listed(column)]
    if others := set(map(type, cells)) - {str, bytes, np.str_, np.bytes_}:
        raise ValueError(f"expected text, found {others.pop().__name__}")
    encoded = np.array([cell.encode() if isinstance(cell, str) else cell for cell in cells], bytes)
    texts = encoded if dtype.kind == "S" else np.strings.decode(encoded, errors="replace")
    if len(too_long := np.flatnonzero(texts.astype(dtype) != texts)):
        raise ValueError(f"the text in row {too_long[0]} is too long for {dtype}: an ObjectLayout takes any length")
    return texts


def _numbers(column: Any, dtype: np.dtype[Any], unknown: int | None) -> Rows:
    """An integer that the type cannot hold is refused, where NumPy would wrap it round."""
    numbers = np.asarray(column)
    if numbers.dtype.kind not in "biuf" or np.ma.is_masked(column) or (dtype.kind != "f" and numbers.dtype.kind == "f"):
        missing = np.nan if unknown is None else unknown
        cells = [missing if cell is None or cell != cell else cell for cell in listed(column)]
        if other := next((type(cell) for cell in cells if not isinstance(cell, int | float | np.number)), None):
            raise ValueError(f"expected a number, found {other.__name__}")
        numbers = np.array(cells, object)
    if numbers.ndim != 1:
        raise ValueError("expected one number for each entity")
    cast = numbers.astype(dtype)
    if dtype.kind != "f" and len(wrong := np.flatnonzero(cast != numbers)):
        raise ValueError(f"{numbers[wrong[0]]} in row {wrong[0]} does not fit in {dtype}")
    return cast

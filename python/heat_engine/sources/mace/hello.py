"""The plug-in's description of its rows, and reading such rows as ours."""

from collections import defaultdict
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from heat_engine.engine import Rows
from heat_engine.engine.units import UNITS
from heat_engine.errors import SourceError
from heat_engine.rules.mace import formats
from heat_engine.rules.mace.cells import Cell, Format, Kind, Scale

_Text = Annotated[str, Field(max_length=20_000)]
_Model = TypeVar("_Model", bound=BaseModel)

# The engine's conversions are linear, so these are turned into decibels here. The number is one of the unit, in those.
_LEVELS = {"dBm": {"W": 30.0, "kW": 60.0}, "dBsm": {"m^2": 0.0}}


class BridgeError(SourceError):
    """What came over the bridge breaks its protocol or its limits."""


class ColumnDescription(BaseModel):
    name: _Text
    type: str = Field(pattern=r"^(b1|u[1248]|i8|f[48]|S[1-9][0-9]{0,3})$")
    offset: int = Field(ge=0)
    unit: _Text
    names: _Text


class TableDescription(BaseModel):
    name: _Text
    row_bytes: int = Field(ge=1, le=8192)
    columns: list[ColumnDescription] = Field(max_length=512)


class Hello(BaseModel):
    instance: _Text
    """Differs each time that the plug-in starts."""
    backlog_end: int
    """What has this sequence number or less happened before the connection."""
    tables: list[TableDescription] = Field(max_length=64)
    unbound: dict[_Text, _Text]
    """Why, by "table" or "table.column"."""
    unverified: list[_Text]


def parse_json(model: type[_Model], data: bytes) -> _Model:
    try:
        return model.model_validate_json(data)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, [model.__name__.lower(), *fault["loc"]]))
        raise BridgeError(f"{place[:100]} is malformed: {fault['msg']}") from None


class Translator:
    """Rows in our own layout are used where they lie. Those of another release's plug-in are copied by column name."""

    def __init__(self, hello: Hello) -> None:
        ours = {table.name: table for table in formats.FORMATS}
        self.formats = [ours.get(table.name) for table in hello.tables]
        self.scales: dict[str, Scale] = {}
        self.unbound = dict(hello.unbound)
        self._dtypes = [_dtype(table) for table in hello.tables]
        self._is_ours = [
            table and table.dtype == dtype for table, dtype in zip(self.formats, self._dtypes, strict=True)
        ]
        self._levels: defaultdict[Format, dict[str, float]] = defaultdict(dict)
        self._unusable: defaultdict[Format, list[str]] = defaultdict(list)
        described = {f"{table.name}.{column.name}": column for table in hello.tables for column in table.columns}
        for table in formats.FORMATS:
            for name, cell in table.cells.items():
                self._settle(table, name, cell, described.get(f"{table.name}.{name}"))

    def rows(self, number: int, data: Rows) -> Rows:
        table = self.formats[number]
        assert table
        rows = np.frombuffer(data, table.dtype) if self._is_ours[number] else self._copied(number, table, data)
        for name in self._unusable.get(table, ()):
            rows[name] = table.blank[name]
        for name, one_in_decibels in self._levels.get(table, {}).items():
            with np.errstate(all="ignore"):
                rows[name] = np.where(rows[name] > 0, 10 * np.log10(rows[name]), np.nan)
            rows[name] += one_in_decibels
        return rows

    def _copied(self, number: int, table: Format, data: Rows) -> Rows:
        theirs = np.frombuffer(data, self._dtypes[number])
        rows = table.rows(len(theirs))
        for name in table.cells.keys() & set(theirs.dtype.names or ()):
            if _is_alike(theirs.dtype[name], table.dtype[name]):
                rows[name] = theirs[name]
        return rows

    def _settle(self, table: Format, name: str, cell: Cell, column: ColumnDescription | None) -> None:
        field = f"{table.name}.{name}"
        if column is None or not _is_alike(np.dtype(column.type), np.dtype(cell.dtype)):
            if cell.kind is not Kind.OWN:
                self.unbound[field] = "this plug-in does not have it: run `heat mace install`"
        elif cell.kind is Kind.NUMBER and cell.unit:
            levels = _LEVELS.get(cell.unit, {})
            fitting = [*(name for name, unit in UNITS.items() if unit.dimension == UNITS[cell.unit].dimension), *levels]
            unit = next((name for name in fitting if name.lower() == (column.unit or cell.unit).lower()), None)
            negate = column.names.lower() == "negate"
            if unit is None or (column.names and not negate):
                fault = f"its unit '{column.unit}' is none of {', '.join(fitting)}"
                self.unbound[field] = "the names of a number can only be 'negate'" if unit else fault
                self._unusable[table].append(name)
            elif unit in levels:
                self._levels[table][name] = levels[unit]
            elif (unit, negate) != (cell.unit, False):
                self.scales[field] = Scale(unit, negate)


def _is_alike(theirs: np.dtype[Any], ours: np.dtype[Any]) -> bool:
    return theirs == ours or theirs.kind == ours.kind == "S"


def _dtype(table: TableDescription) -> np.dtype[Any]:
    names = [column.name for column in table.columns]
    if len(set(names)) < len(names):
        raise BridgeError(f"the hello gives {table.name[:100]} two columns of one name")
    if any(column.offset + np.dtype(column.type).itemsize > table.row_bytes for column in table.columns):
        raise BridgeError(f"the hello puts a column of {table.name[:100]} outside its row")
    types, offsets = [column.type for column in table.columns], [column.offset for column in table.columns]
    return np.dtype({"names": names, "formats": types, "offsets": offsets, "itemsize": table.row_bytes})

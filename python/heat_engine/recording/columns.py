"""Tables as NumPy arrays. Arrow, CSV, Tacview and the report are all made from these."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

TIME_UNITS = {"time_ns": "ns", "time_ms": "ms"}
CODED_TYPES = ("text", "label", "bytes")

_OLDEST_REPORT_MS = 60_000


@dataclass(frozen=True)
class Heading:
    """What a column holds."""

    name: str
    type: str
    """A NumPy type's name, time_ns, time_ms, text, label (text with few values), bytes or list."""
    unit: str | None = None
    inner: tuple["Heading", ...] = ()
    """For a list, the columns of its elements. A list of plain values has one, with no name."""


@dataclass
class Column:
    heading: Heading
    count: int
    values: NDArray[Any] | None
    """None if no row has one. For a coded type, numbers into `words`. For a list, where each row's elements start."""
    known: NDArray[np.bool_] | None = None
    """Which rows have a value, unless all or none do."""
    words: Sequence[Any] = ()
    inner: list["Column"] = field(default_factory=list)

    def floats(self) -> NDArray[np.float64]:
        """With NaN for unknown."""
        if self.values is None:
            return np.full(self.count, np.nan)
        with np.errstate(invalid="ignore"):
            values = self.values.astype(np.float64)
        return values if self.known is None else np.where(self.known, values, np.nan)

    def take(self, rows: NDArray[np.intp]) -> "Column":
        """Those rows alone, of a column that is no list."""
        values, known = (None if array is None else array[rows] for array in (self.values, self.known))
        return replace(self, count=len(rows), values=values, known=known)

    def to_list(self) -> list[Any]:
        """As JSON would hold them, with None for unknown: times are ISO 8601 and bytes are base64."""
        if self.values is None:
            return [None] * self.count
        values = self._plain(self.values)
        if self.known is not None:
            for row in np.flatnonzero(~self.known).tolist():
                values[row] = None
        return values

    def _plain(self, values: NDArray[Any]) -> list[Any]:
        kind = self.heading.type
        if kind in TIME_UNITS:
            times, rows = np.unique(values, return_inverse=True)
            texts = np.datetime_as_string(times.view(f"M8[{TIME_UNITS[kind]}]"), timezone="UTC").tolist()
            return [texts[row] for row in rows.tolist()]
        if kind in CODED_TYPES:
            words = [base64.b64encode(word).decode() for word in self.words] if kind == "bytes" else self.words
            return [words[code] for code in values.tolist()]
        if kind == "list":
            elements = self._elements()
            return [elements[start:end] or None for start, end in pairwise(values.tolist())]
        if kind == "float32":
            # By way of its shortest text, or 0.1 would show as 0.10000000149011612.
            return list(map(float, values.astype(str).tolist()))
        return list(values.tolist())

    def _elements(self) -> list[Any]:
        if not self.inner[0].heading.name:
            return self.inner[0].to_list()
        filled = [column for column in self.inner if column.values is not None] or self.inner[:1]
        names, rows = [c.heading.name for c in filled], zip(*(c.to_list() for c in filled), strict=True)
        return [{name: value for name, value in zip(names, row, strict=True) if value is not None} for row in rows]


@dataclass
class Rows:
    """Some rows of a table."""

    columns: dict[str, Column]
    lives: NDArray[np.uint64] | None = None
    """For a component, the `Life.number` of each row's entity."""

    def __len__(self) -> int:
        return next(iter(self.columns.values())).count

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def array(self, name: str) -> NDArray[Any]:
        """The values of a column that every row has, such as its time."""
        values = self.columns[name].values
        assert values is not None
        return values

    def life_numbers(self) -> NDArray[np.int64]:
        assert self.lives is not None
        return self.lives.view(np.int64)

    def report_times_ns(self) -> NDArray[np.int64]:
        """When each position was true: its `report_time` if it has one that makes sense, or else its frame's."""
        times_ns, reported_ms = self.array("time"), self.floats("report_time")
        is_earlier = (reported_ms <= times_ns // 1_000_000) & (reported_ms > times_ns // 1_000_000 - _OLDEST_REPORT_MS)
        return np.where(is_earlier, np.where(is_earlier, reported_ms, 0).astype(np.int64) * 1_000_000, times_ns)

    def take(self, rows: NDArray[np.intp]) -> "Rows":
        """Those rows alone, without the lists."""
        columns = {name: column.take(rows) for name, column in self.columns.items() if column.heading.type != "list"}
        return Rows(columns, None if self.lives is None else self.lives[rows])

    def changes(self, names: Iterable[str]) -> "Rows":
        """Each life's first row, and those in which one of these columns differs from its row before."""
        order = np.argsort(self.life_numbers(), kind="stable")
        is_change = np.diff(self.life_numbers()[order], prepend=-1) != 0
        for values in (self.floats(name)[order] for name in names):
            is_change[1:] |= (values[1:] != values[:-1]) & ~(np.isnan(values[1:]) & np.isnan(values[:-1]))
        return self.take(np.sort(order[is_change]))

    def floats(self, name: str) -> NDArray[np.float64]:
        """NaN stands for unknown, and for a field that the file's schema lacks."""
        return self.columns[name].floats() if name in self.columns else np.full(len(self), np.nan)

    def items(self, name: str) -> list[Any]:
        return self.columns[name].to_list() if name in self.columns else [None] * len(self)


def rows_of(headings: Iterable[Heading], records: Sequence[Mapping[str, Any]]) -> Rows:
    """Turns records into columns. A missing key is unknown, as None is."""
    return Rows({heading.name: _column(heading, [r.get(heading.name) for r in records]) for heading in headings})


def _column(heading: Heading, items: list[Any]) -> Column:
    known = np.array([item is not None for item in items], bool)
    if not known.any():
        return Column(heading, len(items), None)
    if heading.type == "list":
        starts = np.cumsum([0, *(len(item or ()) for item in items)], dtype=np.int32)
        elements = [element for item in items for element in item or ()]
        return Column(heading, len(items), starts, inner=[_column(heading.inner[0], elements)])
    codes: dict[Any, int] = {}
    if heading.type in CODED_TYPES:
        values = np.array([0 if item is None else codes.setdefault(item, len(codes)) for item in items], np.uint32)
    else:
        dtype = np.dtype("int64" if heading.type in TIME_UNITS else heading.type)
        values = np.array([0 if item is None else item for item in items], dtype)
    return Column(heading, len(items), values, None if known.all() else known, list(codes))

"""From the table of variables to what is asked of one simulator, and from its packets to samples.

Every value arrives behind its own tag, so one that the simulator leaves out cannot shift another.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from heat_engine.engine import Rows
from heat_engine.sources.simconnect import wire
from heat_engine.sources.simconnect.declaring import TEXT, Group, Unit
from heat_engine.sources.simconnect.simulators import Simulator
from heat_engine.sources.simconnect.variables import GROUPS


def _row_dtype(group: Group) -> np.dtype[Any]:
    columns: dict[str, DTypeLike] = {str(variable.field): variable.unit.dtype for variable in group.variables}
    columns |= {column.name: column.dtype for column in group.derived}
    return np.dtype([("entity", "u4"), *columns.items()])


_DTYPE = np.dtype([(name, _row_dtype(group), (len(group.labels),)) for name, group in GROUPS.items()])


class Sample:
    """The aircraft in one simulation frame, in the units asked for. What is unknown is NaN, or empty text."""

    def __init__(self, data: NDArray[np.uint8], supplied: frozenset[str] = frozenset()) -> None:
        self._groups = data.view(_DTYPE)[0]
        self._supplied = supplied

    def __getitem__(self, group: str) -> Rows:
        """A group's rows, as the engine takes them."""
        rows: Rows = self._groups[group]
        return rows

    def is_supplied(self, column: str) -> bool:
        """Tells text that is empty from text that is unknown."""
        return column in self._supplied

    def number(self, group: str, column: str, row: int = 0) -> float:
        return float(self[group][column][row])

    def whole(self, group: str, column: str, row: int = 0) -> int | None:
        """A count, id or code, or None if it is unknown or could not be one."""
        number = self.number(group, column, row)
        return round(number) if 0 <= number <= 2**32 - 1 else None

    def flag(self, group: str, column: str, row: int = 0) -> bool | None:
        number = self.number(group, column, row)
        return None if math.isnan(number) else number != 0

    def text(self, group: str, column: str, row: int = 0) -> str:
        return wire.text(self[group][column][row])


def _blank() -> NDArray[np.uint8]:
    data = np.zeros(_DTYPE.itemsize, np.uint8)
    sample = Sample(data)
    for rows in (sample[name] for name in GROUPS):
        for column in rows.dtype.names or ():
            if rows.dtype[column].kind == "f":
                rows[column] = np.nan
    return data


_BLANK = _blank()


@dataclass
class Datum:
    """One value that is asked for."""

    template: str
    label: int | str
    unit: Unit
    destinations: dict[int, str] = field(default_factory=dict)
    """The offsets in a sample that it is copied to, and the columns there."""

    @property
    def name(self) -> str:
        return self.template.replace("{}", str(self.label))

    @property
    def wire_type(self) -> int:
        return wire.STRING256 if self.unit == TEXT else wire.FLOAT64

    @property
    def size(self) -> int:
        return np.dtype(self.unit.dtype).itemsize


def _datums(simulator: Simulator, other_names: Mapping[str, str]) -> Iterator[Datum]:
    for group_name, group in GROUPS.items():
        row_dtype = _DTYPE[group_name].base
        row_limit = next((limit for which, limit in group.row_limits.items() if simulator in which), None)
        for variable in group.variables:
            template = other_names.get(variable.field, variable.name)
            if not template or simulator not in group.only & variable.only:
                continue
            if variable.name.endswith(":{}"):
                template = _without_index(template) + ":{}"
            for row, label in enumerate(group.labels[:row_limit]):
                offset = _offset(_DTYPE, group_name) + row * row_dtype.itemsize + _offset(row_dtype, variable.field)
                yield Datum(template, label, variable.unit, {offset: variable.field})


def _offset(dtype: np.dtype[Any], name: str) -> int:
    assert dtype.fields
    return dtype.fields[name][1]


def _without_index(name: str) -> str:
    # A colon after one letter marks the kind of variable, as in "L:Rounds".
    return name.rpartition(":")[0] if name.rfind(":") > 1 else name


class _Plan(NamedTuple):
    """How to copy packets that have one sequence of tags."""

    size: int
    tag_positions: NDArray[np.intp]
    tags: bytes
    sources: NDArray[np.intp]
    destinations: NDArray[np.intp]
    supplied: frozenset[str]

    def fits(self, values: NDArray[np.uint8]) -> bool:
        return len(values) == self.size and values[self.tag_positions].tobytes() == self.tags


class Definition:
    """All that is asked of one simulator. It is one definition, so that a sample is of one moment."""

    def __init__(self, simulator: Simulator, other_names: Mapping[str, str]) -> None:
        distinct: dict[tuple[str, Unit], Datum] = {}
        for datum in _datums(simulator, other_names):
            distinct.setdefault((datum.name, datum.unit), datum).destinations.update(datum.destinations)
        self.datums = dict(enumerate(distinct.values(), start=1))
        self.missing: set[int] = set()
        """The ids of the datums that were refused, or that some packet lacked."""
        self._refused: set[int] = set()
        self._sizes = {datum_id: datum.size for datum_id, datum in self.datums.items()}
        self._plan: _Plan | None = None

    def refuse(self, datum_id: int) -> None:
        """From now on the datum is unknown, even if the simulator sends something in its place."""
        self._refused.add(datum_id)
        self.missing.add(datum_id)
        self._plan = None

    def missing_names(self) -> list[str]:
        """The names of the missing datums. A variable that is missing at every index is named once."""
        present = {datum.template for datum_id, datum in self.datums.items() if datum_id not in self.missing}
        missing = [self.datums[datum_id] for datum_id in sorted(self.missing)]
        names = (each.name if each.template in present else each.template.replace("{}", "*") for each in missing)
        return list(dict.fromkeys(names))

    def decode(self, values: bytes) -> Sample:
        """Raises ProtocolError if `values` are not tagged values of this definition."""
        packet = np.frombuffer(values, np.uint8)
        if self._plan is None or not self._plan.fits(packet):
            self._plan = self._make_plan(values)
        data = _BLANK.copy()
        data[self._plan.destinations] = packet[self._plan.sources]
        return Sample(data, self._plan.supplied)

    def _make_plan(self, values: bytes) -> _Plan:
        offsets = wire.tagged_offsets(values, self._sizes)
        if not offsets:
            raise wire.ProtocolError("a sample is empty")
        self.missing |= self.datums.keys() - offsets.keys()
        taken = {offset: self.datums[id_] for id_, offset in offsets.items() if id_ not in self._refused}
        copies = [(offset, to, datum.size) for offset, datum in taken.items() for to in datum.destinations]
        tag_positions = _positions((offset - wire.TAG_BYTES, wire.TAG_BYTES) for offset in offsets.values())
        return _Plan(
            len(values),
            tag_positions,
            np.frombuffer(values, np.uint8)[tag_positions].tobytes(),
            _positions((source, size) for source, _, size in copies),
            _positions((destination, size) for _, destination, size in copies),
            frozenset(column for datum in taken.values() for column in datum.destinations.values()),
        )


def _positions(spans: Iterable[tuple[int, int]]) -> NDArray[np.intp]:
    """Every byte of these (start, size) spans."""
    return np.array([position for start, size in spans for position in range(start, start + size)], np.intp)

"""From the table of variables to what is asked of one simulator, and from its packets to samples.

Every value arrives behind its own tag, so one that the simulator leaves out cannot shift another.
"""

import math
import struct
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


def _offset(dtype: np.dtype[Any], name: str) -> int:
    assert dtype.fields
    return dtype.fields[name][1]


# By group and column, where each row's cell starts in a sample.
_CELLS = {
    (name, column): range(
        _offset(_DTYPE, name) + _offset(_DTYPE[name].base, column),
        _offset(_DTYPE, name) + _DTYPE[name].itemsize,
        _DTYPE[name].base.itemsize,
    )
    for name in GROUPS
    for column in _DTYPE[name].base.names or ()
}
_SPANS = {name: slice(_offset(_DTYPE, name), _offset(_DTYPE, name) + _DTYPE[name].itemsize) for name in GROUPS}
_NUMBER = struct.Struct("<d")
_TEXT_BYTES = np.dtype(TEXT.dtype).itemsize

# Packets and samples are copied by the word, which every tag and cell is a whole number of.
_WORD = np.dtype("u4")


def _words(spans: Iterable[tuple[int, int]]) -> NDArray[np.intp]:
    """The position of each word of these (start, size) spans of bytes."""
    starts = [at for start, size in spans for at in range(start, start + size, _WORD.itemsize)]
    return np.array(starts, np.intp) // _WORD.itemsize


class Sample:
    """The aircraft in one simulation frame, in the units asked for. What is unknown is NaN, or empty text."""

    def __init__(self, words: NDArray[np.uint32] | None = None, supplied: frozenset[str] = frozenset()) -> None:
        self._words = _BLANK.copy() if words is None else words
        self._bytes = self._words.data.cast("B")
        self._supplied = supplied

    def __getitem__(self, group: str) -> Rows:
        """A group's rows, as the engine takes them."""
        return np.frombuffer(self._bytes[_SPANS[group]], _DTYPE[group].base)

    def update(self, other: "Sample") -> None:
        """Takes over the variables of `other`, and keeps its own derived columns."""
        np.copyto(self._words, other._words, where=_IS_VARIABLE)

    def bytes_of(self, *groups: str) -> bytes:
        """The raw values of these groups, for telling cheaply whether any has changed."""
        return b"".join([self._bytes[_SPANS[group]] for group in groups])

    def is_supplied(self, column: str) -> bool:
        """Tells text that is empty from text that is unknown."""
        return column in self._supplied

    def number(self, group: str, column: str, row: int = 0) -> float:
        number: float = _NUMBER.unpack_from(self._bytes, _CELLS[group, column][row])[0]
        return number

    def whole(self, group: str, column: str, row: int = 0) -> int | None:
        """A count, id or code, or None if it is unknown or could not be one."""
        number = self.number(group, column, row)
        return round(number) if 0 <= number <= 2**32 - 1 else None

    def flag(self, group: str, column: str, row: int = 0) -> bool | None:
        number = self.number(group, column, row)
        return None if math.isnan(number) else number != 0

    def text(self, group: str, column: str, row: int = 0) -> str:
        start = _CELLS[group, column][row]
        return wire.text(bytes(self._bytes[start : start + _TEXT_BYTES]))


def _blank() -> NDArray[np.uint32]:
    words = np.zeros(_DTYPE.itemsize // _WORD.itemsize, _WORD)
    for group, column in _CELLS:
        cells = Sample(words)[group][column]
        if cells.dtype.kind == "f":
            cells[:] = np.nan
    return words


_BLANK = _blank()
_IS_VARIABLE = np.isin(
    np.arange(len(_BLANK)),
    _words(
        (start, np.dtype(variable.unit.dtype).itemsize)
        for name, group in GROUPS.items()
        for variable in group.variables
        for start in _CELLS[name, variable.field]
    ),
)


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
        row_limit = next((limit for which, limit in group.row_limits.items() if simulator in which), None)
        for variable in group.variables:
            template = other_names.get(variable.field, variable.name)
            if not template or simulator not in group.only & variable.only:
                continue
            if variable.name.endswith(":{}"):
                template = _without_index(template) + ":{}"
            for label, start in zip(group.labels[:row_limit], _CELLS[group_name, variable.field], strict=False):
                yield Datum(template, label, variable.unit, {start: variable.field})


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

    def fits(self, values: bytes) -> bool:
        return len(values) == self.size and np.frombuffer(values, _WORD).take(self.tag_positions).tobytes() == self.tags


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
        """The sample that `values` hold. Raises ProtocolError if they are not tagged values of this definition."""
        if self._plan is None or not self._plan.fits(values):
            self._plan = self._make_plan(values)
        words = _BLANK.copy()
        words[self._plan.destinations] = np.frombuffer(values, _WORD).take(self._plan.sources)
        return Sample(words, self._plan.supplied)

    def _make_plan(self, values: bytes) -> _Plan:
        offsets = wire.tagged_offsets(values, self._sizes)
        if not offsets:
            raise wire.ProtocolError("a sample is empty")
        self.missing |= self.datums.keys() - offsets.keys()
        taken = {offset: self.datums[id_] for id_, offset in offsets.items() if id_ not in self._refused}
        copies = [(offset, to, datum.size) for offset, datum in taken.items() for to in datum.destinations]
        tag_positions = _words((offset - wire.TAG_BYTES, wire.TAG_BYTES) for offset in offsets.values())
        return _Plan(
            len(values),
            tag_positions,
            np.frombuffer(values, _WORD).take(tag_positions).tobytes(),
            _words((source, size) for source, _, size in copies),
            _words((destination, size) for _, destination, size in copies),
            frozenset(column for datum in taken.values() for column in datum.destinations.values()),
        )

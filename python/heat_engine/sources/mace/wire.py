"""Reads what the plug-in sends. All numbers are little-endian, and no length is believed beyond its limit.

A connection starts with "HEATMACE" and the version as a u32. Each message is then a header (kind u32, length u32,
sequence u64, the plug-in's clock in ns i64) and a body. A body is JSON, or sections: a table's number in the hello
(u32), a row count (u32), and the rows, padded to 8 bytes. The recorder answers with requests.
"""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from heat_engine.engine import Rows
from heat_engine.rules.mace import formats
from heat_engine.rules.mace.cells import Format, Shape
from heat_engine.sources.mace.hello import BridgeError, Hello, Translator, parse_json

MAGIC = b"HEATMACE"
VERSION = 1
PREAMBLE = struct.Struct("<8sI")
HEADER = struct.Struct("<IIQq")
SECTION = struct.Struct("<II")

REQUEST = struct.Struct("<QQq")
"""The last sequence number dealt with, how many pictures are wanted in all, and the ns until the next is due."""

PREVIEW = -1
"""In place of those ns: the next picture is due now, though the mission is not running."""

MOST_ENTITIES = 500_000

Bytes = NDArray[np.uint8]


class Kind(IntEnum):
    HELLO = 1
    STATUS = 2
    CALLBACKS = 3
    PICTURE = 4
    NOTICE = 5
    HEARTBEAT = 6
    GOODBYE = 7


_MOST_BYTES = {
    Kind.HELLO: 1 << 20,
    Kind.STATUS: 1 << 16,
    Kind.CALLBACKS: 64 << 20,
    Kind.PICTURE: 512 << 20,
    Kind.NOTICE: 1 << 16,
    Kind.HEARTBEAT: 0,
    Kind.GOODBYE: 0,
}
_SHAPES = {
    Kind.STATUS: {Shape.MISSION},
    Kind.CALLBACKS: {Shape.CALLBACK},
    Kind.PICTURE: {Shape.MISSION, Shape.ENTITIES, Shape.PART, Shape.LIST},
}
_AFTER_HELLO = set(Kind) - {Kind.HELLO}
_MOST_ROWS = {Shape.MISSION: 1, Shape.ENTITIES: MOST_ENTITIES + 1}
_LATEST_CLOCK_NS = 2**61


class Notice(BaseModel):
    kind: Literal["warning", "count", "loss"]
    text: str = Field(max_length=4000)
    count: int = Field(ge=0, lt=2**63)


@dataclass(frozen=True)
class Message:
    kind: Kind
    sequence: int
    """0 for what the plug-in does not keep until it is acknowledged."""
    clock_ns: int
    size_bytes: int
    tables: dict[Format, Rows] = field(default_factory=dict)
    notice: Notice | None = None


class Reader:
    """Reads one connection's hello, and then its messages.

    `read` gives exactly so many bytes, in a writable array of their own, or raises EOFError.
    """

    def __init__(self, read: Callable[[int], Bytes]) -> None:
        self._read = read
        magic, version = PREAMBLE.unpack(read(PREAMBLE.size).data)
        if magic != MAGIC:
            raise BridgeError("it is not the MACE plug-in")
        if version != VERSION:
            raise BridgeError(f"it speaks version {version} of the bridge, not {VERSION}: run `heat mace install`")
        _, _, _, body = self._next({Kind.HELLO})
        self.hello = parse_json(Hello, body.tobytes())
        self.translator = Translator(self.hello)

    def __iter__(self) -> Iterator[Message]:
        while True:
            kind, sequence, clock_ns, body = self._next(_AFTER_HELLO)
            tables = self._tables(kind, body) if kind in _SHAPES else {}
            notice = parse_json(Notice, body.tobytes()) if kind is Kind.NOTICE else None
            yield Message(kind, sequence, clock_ns, HEADER.size + len(body), tables, notice)

    def _next(self, expected: set[Kind]) -> tuple[Kind, int, int, Bytes]:
        number, length, sequence, clock_ns = HEADER.unpack(self._read(HEADER.size).data)
        if number not in expected:
            raise BridgeError(f"a message of kind {number} cannot come here")
        kind = Kind(number)
        if length > _MOST_BYTES[kind]:
            raise BridgeError(f"a {kind.name.lower()} of {length:,} bytes is over the limit of {_MOST_BYTES[kind]:,}")
        if abs(clock_ns) > _LATEST_CLOCK_NS:
            raise BridgeError(f"{clock_ns} ns is no reading of a clock")
        return kind, sequence, clock_ns, self._read(length)

    def _tables(self, kind: Kind, body: Bytes) -> dict[Format, Rows]:
        tables: dict[Format, Rows] = {}
        while len(body):
            if len(body) < SECTION.size:
                raise BridgeError(f"a {kind.name.lower()} ends within the header of a table")
            number, count = SECTION.unpack_from(body.data)
            if number >= len(self.hello.tables):
                raise BridgeError(f"there is no table {number}: the hello described {len(self.hello.tables)}")
            size = count * self.hello.tables[number].row_bytes
            if SECTION.size + size > len(body):
                raise BridgeError(f"{count:,} rows of {self.hello.tables[number].name} do not fit in their message")
            if table := self.translator.formats[number]:
                if table.shape not in _SHAPES[kind] or table in tables:
                    raise BridgeError(f"a {kind.name.lower()} cannot hold these rows of {table.name}")
                _check_count(table, count, kind)
                tables[table] = self.translator.rows(number, body[SECTION.size : SECTION.size + size])
            body = body[SECTION.size + -(-size // 8) * 8 :]
        if kind is not Kind.CALLBACKS and not len(tables.get(formats.MISSION, ())):
            raise BridgeError(f"a {kind.name.lower()} lacks the mission's row")
        if kind is Kind.PICTURE:
            _check_owners(tables)
        return tables


def _check_count(table: Format, count: int, kind: Kind) -> None:
    most = _MOST_ROWS.get(table.shape, _MOST_BYTES[kind] // table.dtype.itemsize)
    if count > most:
        raise BridgeError(f"{count:,} rows of {table.name} are over the limit of {most:,}")


def _check_owners(tables: dict[Format, Rows]) -> None:
    entity_count = len(tables.get(formats.ENTITIES, ())) - 1
    if entity_count < 0:
        raise BridgeError("a picture lacks the entity table")
    for table in formats.OF_ENTITIES:
        if table in tables and len(owners := tables[table]["entity"].copy()):
            if table.shape is Shape.PART and np.count_nonzero(owners[1:] <= owners[:-1]):
                raise BridgeError(f"the rows of {table.name} are not one for each entity, in order")
            if (highest := owners[owners.argmax()]) >= entity_count:
                raise BridgeError(f"a row of {table.name} names entity {highest}, but there are {entity_count}")

"""The interface that the two cores share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from google.protobuf.message import Message

from heat_engine.engine.columns import Rows
from heat_engine.engine.layout import EventTable, Table
from heat_engine.engine.snapshot import TickMode


class Frame(Protocol):
    """A serialized SimulationFrame. `bytes(frame)` copies it out, and `len(frame)` is its size."""

    @property
    def sequence(self) -> int: ...
    @property
    def time_ns(self) -> int: ...
    @property
    def is_keyframe(self) -> bool: ...
    @property
    def entity_count(self) -> int: ...
    @property
    def event_count(self) -> int:
        """Occurrences: a pair counts once."""

    def __bytes__(self) -> bytes: ...
    def __len__(self) -> int: ...


class MessageEvent(NamedTuple):
    """An Event with its times settled. A simulation time of NaN is unknown."""

    key: str
    verb: int
    time_ns: int
    simulation_time_seconds: float
    payload: Message | None


CoreEvents: TypeAlias = MessageEvent | tuple[EventTable, Rows]


class Tick(NamedTuple):
    """One tick's input, with its tables declared and the types of its columns checked."""

    entities: Rows | None
    tables: Mapping[Table, Rows]
    messages: Sequence[tuple[int, Message]]
    events: Sequence[CoreEvents]
    time_ns: int
    simulation_time_seconds: float
    scheduled_ns: int
    mode: TickMode


class Core(Protocol):
    """Gates, hashes, converts and encodes. Both cores give the same bytes for the same ticks."""

    @property
    def entity_count(self) -> int: ...
    def tick(self, tick: Tick) -> Frame | None: ...
    def keyframe(self) -> Frame: ...

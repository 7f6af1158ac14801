"""What a source hands over each tick."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import Enum
from itertools import compress
from typing import NamedTuple, TypeAlias

import numpy as np
from google.protobuf.message import Message

from heat_engine.engine.columns import Rows
from heat_engine.engine.errors import SnapshotError
from heat_engine.engine.layout import EventTable, Table, check_size, payload_field
from heat_engine.engine.objects.plan import Objects


@dataclass(frozen=True)
class Event:
    """One occurrence: a TrackingEvent and, with a payload, its EntityDataEvent."""

    verb: int
    """A TrackingEventType."""
    key: str | int = ""
    """The key of the entity that it concerns, which need not be live. Empty for nobody."""
    payload: Message | None = None
    _: KW_ONLY
    time_ns: int | None = None
    """When it happened. If left out, both times are those at which it was handed over."""
    simulation_time_seconds: float | None = None

    def __post_init__(self) -> None:
        # A bad event fails on the thread that made it, not in some later tick.
        if self.payload is not None:
            payload_field(self.payload)
            check_size(self.payload)
        if not (isinstance(self.verb, int | np.integer) and 0 <= self.verb < 2**31):
            raise SnapshotError("events", "verb", f"{self.verb} is not a TrackingEventType")
        if self.time_ns is not None and not (isinstance(self.time_ns, int | np.integer) and abs(self.time_ns) < 2**63):
            raise SnapshotError("events", "time_ns", f"{self.time_ns} is not a whole number of nanoseconds")
        if not isinstance(self.simulation_time_seconds, int | float | np.number | None):
            raise SnapshotError("events", "simulation_time_seconds", f"{self.simulation_time_seconds!r} is no number")
        try:
            str(self.key).encode()
        except UnicodeEncodeError:
            raise SnapshotError("events", "key", f"{self.key!a} is not valid text") from None


Events: TypeAlias = Event | tuple[EventTable, Rows]


@dataclass(frozen=True)
class Snapshot:
    """The complete state of a source: an entity that is missing has left, and a missing row is a component gone."""

    entities: Rows | None = None
    """The entity table, or None if there is no news of the entities and the tick carries only events."""
    tables: Mapping[Table, Rows] = field(default_factory=dict)
    _: KW_ONLY
    messages: Sequence[tuple[int, Message]] = ()
    """Components that have no table, each with the row number of its entity."""
    events: Sequence[Events] = ()
    objects: Objects | None = None
    """What `ObjectLayout.snapshot` gives in place of the entity table and the tables."""

    @property
    def entity_count(self) -> int | None:
        """How many entities it has. None if there is no news of the entities."""
        if self.objects is not None:
            return len(self.objects.items)
        return None if self.entities is None else len(self.entities)


def without_entities(snapshot: Snapshot, entity_rows: Sequence[int]) -> Snapshot:
    """A copy that lacks these entities and their components."""
    if snapshot.entity_count is None:
        return snapshot
    kept = np.ones(snapshot.entity_count, bool)
    kept[list(entity_rows)] = False
    renumbered = np.cumsum(kept) - 1

    def filtered(rows: Rows) -> Rows:
        names_entities = "entity" in (rows.dtype.names or ())
        rows = rows[kept[rows["entity"]] if names_entities else kept]
        if names_entities:
            rows["entity"] = renumbered[rows["entity"]]
        return rows

    return replace(
        snapshot,
        entities=None if snapshot.entities is None else snapshot.entities[kept],
        objects=snapshot.objects and snapshot.objects._replace(items=tuple(compress(snapshot.objects.items, kept))),
        tables={table: filtered(rows) for table, rows in snapshot.tables.items()},
        messages=[(int(renumbered[row]), message) for row, message in snapshot.messages if kept[row]],
    )


class TickTime(NamedTuple):
    """When a tick takes place."""

    time_ns: int
    """UTC, in nanoseconds since 1970."""
    simulation_time_seconds: float | None = None
    scheduled_ns: int | None = None
    """When the tick was due, if not at `time_ns`. Publish intervals count in this time, so jitter skips no tick."""


class TickMode(Enum):
    """Which entities a tick publishes. Events, arrivals and departures always go out."""

    NORMAL = "normal"
    """Those that are due."""
    SHED = "shed"
    """No others, because the output is behind. Their gate and cadence stay put."""
    FINAL = "final"
    """All that have news, due or not, because no tick follows."""

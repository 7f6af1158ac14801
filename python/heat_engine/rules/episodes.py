"""Turns what is active in each tick (an emitter, a lock, a contact) into events for its start and its end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from heat_engine.engine import Events, EventTable, Rows, TickTime
from heat_engine.rules.matching import NEW, Identities, Positions, absent_from, distinct, identities, match, unmatched


@dataclass(frozen=True)
class Edge:
    """The event for one kind of transition: its verb, and payload columns that have one value for all of them."""

    verb: int
    values: Mapping[str, int] = field(default_factory=dict)


def event_rows(table: EventTable, edge: Edge, keys: Rows, rows: Rows, time: TickTime) -> Rows:
    """An event for each of `rows`, with every column that they and the table have in common."""
    events = table.rows(len(rows))
    for name in table.format.required.keys() & set(rows.dtype.names or ()):
        events[name] = rows[name]
    for name, value in edge.values.items():
        events[name] = value
    events["key"], events["verb"], events["time_ns"] = keys, edge.verb, time.time_ns
    if time.simulation_time_seconds is not None:
        events["simulation_time_seconds"] = time.simulation_time_seconds
    return events


def take(rows: Rows, positions: Positions) -> Rows:
    """`rows[positions]`, as whole rows. NumPy would copy a structured array field by field, many times slower."""
    return np.ascontiguousarray(rows).view(f"V{rows.itemsize}").take(positions).view(rows.dtype)


def copied(rows: Rows) -> Rows:
    """`rows.copy()`, as whole rows for the same reason."""
    return rows.view(f"V{rows.itemsize}").copy().view(rows.dtype)


@dataclass(frozen=True)
class _Active:
    """One tick's episodes, in arrays of their own."""

    ids: Identities
    keys: Rows
    rows: Rows

    def subset(self, positions: Positions) -> "_Active":
        return _Active(self.ids[positions], self.keys[positions], take(self.rows, positions))


class EpisodeRule:
    """An episode is an entity together with the `identity` columns of a row, for as long as any such row is there.

    What is active at first sight starts, and what is active when its entity leaves ends, so the two always balance.
    With `change`, a lasting episode also raises an event when one of the `watched` columns differs; a table column
    `previous_<name>` then gets the earlier value. With `subject`, events are about the key in that column, and the
    table's column `owner` gets the key of the row's own entity.
    """

    def __init__(
        self,
        table: EventTable,
        identity: Sequence[str],
        start: Edge,
        end: Edge | None,
        change: Edge | None = None,
        watched: Sequence[str] = (),
        subject: str | None = None,
    ) -> None:
        self.table = table
        self._identity = identity
        self._start, self._end, self._change = start, end, change
        self._watched = watched
        self._subject = subject
        self._previous: _Active | None = None

    def reset(self) -> None:
        """Forgets every episode, as a new capture session must."""
        self._previous = None

    def diff(
        self,
        entities: Rows,
        rows: Rows,
        time: TickTime,
        where: NDArray[np.bool_] | None = None,
        *,
        unknown: NDArray[np.bool_] | None = None,
    ) -> list[Events]:
        """The events since the last call, ends before starts. `rows` name their `entity`; `where` picks the active.

        An entity that is `unknown` could not be read, so its episodes stay as they were.
        """
        previous = self._previous
        if not len(rows) and (previous is None or not len(previous.ids)):
            return []
        rows = take(rows, np.arange(len(rows)) if where is None else np.flatnonzero(where))
        if unknown is not None and unknown.any():
            rows = self._with_earlier_rows(entities["key"], rows, unknown)
        keys = entities["key"][rows["entity"]]
        current = _Active(identities([keys, *(rows[name] for name in self._identity)]), keys, rows)
        if previous is None:
            previous = current.subset(np.arange(0))
        positions = match(previous.ids, current.ids)
        ended = absent_from(current.ids, previous.ids, unmatched(positions, len(previous.ids)))
        started = absent_from(previous.ids, current.ids, np.flatnonzero(positions == NEW))
        events = self._events(self._end, previous, ended, time)
        events += self._changes(previous, current, positions, time)
        events += self._events(self._start, current, started, time)
        if "leaving" in (entities.dtype.names or ()):
            is_leaving = entities["leaving"][current.rows["entity"]]
            if is_leaving.any():
                events += self._events(self._end, current, distinct(current.ids, np.flatnonzero(is_leaving)), time)
                current = current.subset(np.flatnonzero(~is_leaving))
        self._previous = current
        return events

    def _with_earlier_rows(self, keys: Rows, rows: Rows, unknown: NDArray[np.bool_]) -> Rows:
        rows = take(rows, np.flatnonzero(~unknown[rows["entity"]]))
        if self._previous is None:
            return rows
        places = np.flatnonzero(unknown)
        places = places[np.argsort(keys[places])]
        owners = places[np.searchsorted(keys[places], self._previous.keys).clip(max=len(places) - 1)]
        is_held = keys[owners] == self._previous.keys
        earlier = take(self._previous.rows, np.flatnonzero(is_held))
        earlier["entity"] = owners[is_held]
        return np.concatenate([rows, earlier], dtype=rows.dtype)

    def _events(self, edge: Edge | None, active: _Active, positions: Positions, time: TickTime) -> list[Events]:
        if edge is None or not len(positions):
            return []
        keys, rows = active.keys[positions], take(active.rows, positions)
        events = event_rows(self.table, edge, rows[self._subject] if self._subject else keys, rows, time)
        if self._subject:
            events["owner"] = keys
        return [(self.table, events)]

    def _changes(self, previous: _Active, current: _Active, positions: Positions, time: TickTime) -> list[Events]:
        if self._change is None or not len(previous.ids):
            return []
        differs = [previous.rows[name][positions] != current.rows[name] for name in self._watched]
        changed = np.flatnonzero(np.logical_or.reduce(differs) & (positions != NEW))
        if not len(changed):
            return []
        events = event_rows(self.table, self._change, current.keys[changed], current.rows[changed], time)
        for name in self._watched:
            if f"previous_{name}" in self.table.format.required:
                events[f"previous_{name}"] = previous.rows[name][positions[changed]]
        return [(self.table, events)]

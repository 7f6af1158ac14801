"""STATE_CHANGED: take-off and landing, the two warnings, and the selected weapon."""

from collections.abc import Mapping

import numpy as np

from heat_engine import schema
from heat_engine.engine import Column, Events, EventTable, Rows, TickTime
from heat_engine.rules.arrays import KeyIndex, Positions, copied, differing, take
from heat_engine.rules.episodes import Edge, event_rows
from heat_engine.rules.mace.cells import NOBODY

STATE_EVENTS = EventTable(schema.StateChangedEvent, [Column("state", "S64"), Column("previous_state", "S64")])

_EDGE = Edge(schema.TRACKING_EVENT_TYPE_STATE_CHANGED)
_NO_WEAPON = b"weapon_selection_cleared"


def _events(keys: Rows, changed: Positions, states: Rows, previous_states: Rows, time: TickTime) -> list[Events]:
    if not len(changed):
        return []
    events = event_rows(STATE_EVENTS, _EDGE, keys, keys, changed, time)
    events["state"], events["previous_state"] = states, previous_states
    return [(STATE_EVENTS, events)]


class _Holders:
    """Follows the entities that have a row in one table from picture to picture."""

    def __init__(self) -> None:
        self._by_key = KeyIndex()

    def follow(self, entities: Rows, rows: Rows) -> tuple[Rows, Positions]:
        """The key of each row's entity, and its row in the last picture or ABSENT. One that left starts afresh."""
        keys = take(entities["key"], rows["entity"])
        before, self._by_key = self._by_key, KeyIndex(keys)
        earlier = self._by_key.changes_since(before)[0]
        if "leaving" in (entities.dtype.names or ()):
            self._by_key = KeyIndex(np.where(take(entities["leaving"], rows["entity"]), NOBODY, keys))
        return keys, earlier


class FlagStates:
    """Flags of one table, each with the labels of off and on. The first known value of a flag raises nothing."""

    def __init__(self, labels: Mapping[str, tuple[bytes, bytes]], silent: bytes = b"") -> None:
        self._labels = {name: np.array(pair) for name, pair in labels.items()}
        self._silent = silent
        self._holders = _Holders()
        self._known = dict.fromkeys(labels, np.zeros(0, np.uint8))
        """The last value that each holder's flag was known to have."""

    def diff(self, entities: Rows, rows: Rows, time: TickTime) -> list[Events]:
        keys, earlier = self._holders.follow(entities, rows)
        events: list[Events] = []
        for name, labels in self._labels.items():
            known, flags = self._known[name], rows[name].copy()
            self._known[name] = flags
            if len(changed := differing(flags, known, earlier)):
                before, now = known[earlier[changed]], flags[changed]
                flags[changed] = now = np.where(now > 1, before, now)
                changed = changed[before + now == 1]
                changed = changed[labels[flags[changed]] != self._silent]
                events += _events(keys, changed, labels[flags[changed]], labels[1 - flags[changed]], time)
        return events


class WeaponSelections:
    """The weapon that each entity has selected."""

    def __init__(self, *, tells_clearing: bool) -> None:
        self._tells_clearing = tells_clearing
        self._holders = _Holders()
        self._weapons: Rows = np.zeros(0, "S1")

    def diff(self, entities: Rows, rows: Rows, time: TickTime) -> list[Events]:
        keys, earlier = self._holders.follow(entities, rows)
        before, self._weapons = self._weapons, copied(rows)["weapon"]
        if not len(changed := differing(self._weapons, before, earlier)):
            return []
        if not self._tells_clearing:
            changed = changed[self._weapons[changed] != b""]
        return _events(keys, changed, _labels(self._weapons[changed]), _labels(before[earlier[changed]]), time)


def _labels(weapons: Rows) -> Rows:
    return np.where(weapons == b"", _NO_WEAPON, np.add(b"weapon_selected:", weapons))

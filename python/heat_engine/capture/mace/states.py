"""STATE_CHANGED: take-off and landing, the two warnings, and the selected weapon."""

from collections.abc import Mapping

import numpy as np

from heat_engine import schema
from heat_engine.capture.episodes import Edge, event_rows
from heat_engine.capture.mace.cells import UNKNOWN_FLAG
from heat_engine.capture.matching import NEW, Positions, identities, match
from heat_engine.engine import Column, Events, EventTable, Rows, TickTime

STATE_EVENTS = EventTable(schema.StateChangedEvent, [Column("state", "S64"), Column("previous_state", "S64")])

_EDGE = Edge(schema.TRACKING_EVENT_TYPE_STATE_CHANGED)
_NO_WEAPON = b"weapon_selection_cleared"


class _Roster:
    """Where each entity was in the last tick's rows."""

    def __init__(self) -> None:
        self._ids = np.zeros(0, np.uint64)

    def advance(self, keys: Rows) -> Positions:
        previous, self._ids = self._ids, identities([keys])
        return match(previous, self._ids)


def _events(keys: Rows, states: Rows, previous_states: Rows, time: TickTime) -> list[Events]:
    if not len(keys):
        return []
    events = event_rows(STATE_EVENTS, _EDGE, keys, keys, time)
    events["state"], events["previous_state"] = states, previous_states
    return [(STATE_EVENTS, events)]


class FlagStates:
    """Flags of one table, each with the labels of off and on. The first known value of a flag raises nothing."""

    def __init__(self, labels: Mapping[str, tuple[bytes, bytes]], silent: bytes = b"") -> None:
        self._labels = {name: np.array(pair) for name, pair in labels.items()}
        self._silent = silent
        self._roster = _Roster()
        self._known = {name: np.full(1, UNKNOWN_FLAG, np.uint8) for name in labels}

    def diff(self, keys: Rows, rows: Rows, time: TickTime) -> list[Events]:
        places = self._roster.advance(keys)
        events: list[Events] = []
        for name, labels in self._labels.items():
            before = self._known[name][places]
            now = np.where(rows[name] > 1, before, rows[name])
            # NEW finds the spare place at the end.
            self._known[name] = np.append(now, np.uint8(UNKNOWN_FLAG))
            changed = np.flatnonzero(before + now == 1)
            changed = changed[labels[now[changed]] != self._silent]
            events += _events(keys[changed], labels[now[changed]], labels[before[changed]], time)
        return events


class WeaponSelections:
    def __init__(self, *, tells_clearing: bool) -> None:
        self._tells_clearing = tells_clearing
        self._roster = _Roster()
        self._weapons = np.zeros(0, "S1")

    def diff(self, keys: Rows, weapons: Rows, time: TickTime) -> list[Events]:
        places = self._roster.advance(keys)
        previous, self._weapons = self._weapons, weapons.copy()
        if not len(previous):
            return []
        changed = np.flatnonzero((previous[places] != self._weapons) & (places != NEW))
        if not self._tells_clearing:
            changed = changed[weapons[changed] != b""]
        if not len(changed):
            return []
        return _events(keys[changed], _labels(weapons[changed]), _labels(previous[places[changed]]), time)


def _labels(weapons: Rows) -> Rows:
    return np.where(weapons == b"", _NO_WEAPON, np.strings.add(b"weapon_selected:", weapons))

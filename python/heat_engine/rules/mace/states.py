"""STATE_CHANGED: take-off and landing, the two warnings, and the selected weapon."""

from collections.abc import Mapping

import numpy as np

from heat_engine import schema
from heat_engine.engine import Column, Events, EventTable, Rows, TickTime
from heat_engine.rules.episodes import Edge, copied, event_rows, take
from heat_engine.rules.mace.cells import UNKNOWN_FLAG
from heat_engine.rules.mace.formats import SELECTION
from heat_engine.rules.mace.picture import ABSENT
from heat_engine.rules.matching import Positions

STATE_EVENTS = EventTable(schema.StateChangedEvent, [Column("state", "S64"), Column("previous_state", "S64")])

_EDGE = Edge(schema.TRACKING_EVENT_TYPE_STATE_CHANGED)
_NO_WEAPON = b"weapon_selection_cleared"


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
        self._known = {name: np.full(1, UNKNOWN_FLAG, np.uint8) for name in labels}
        """By entity, with a spare place at the end for those that are new."""

    def diff(self, keys: Rows, earlier: Positions, rows: Rows, time: TickTime) -> list[Events]:
        """`earlier` is each entity's place in the last picture, or ABSENT."""
        owners = rows["entity"].astype(np.intp)
        places = earlier.take(owners)
        events: list[Events] = []
        for name, labels in self._labels.items():
            before, now = self._known[name].take(places), rows[name].copy()
            np.copyto(now, before, where=now > 1)
            self._known[name] = np.full(len(keys) + 1, UNKNOWN_FLAG, np.uint8)
            self._known[name][owners] = now
            if len(changed := (before + now == 1).nonzero()[0]):
                changed = changed[labels[now[changed]] != self._silent]
                events += _events(keys[owners[changed]], labels[now[changed]], labels[before[changed]], time)
        return events


class WeaponSelections:
    def __init__(self, *, tells_clearing: bool) -> None:
        self._tells_clearing = tells_clearing
        self._rows = SELECTION.rows(0)
        self._row_of_entity = np.full(1, ABSENT)

    def diff(self, keys: Rows, earlier: Positions, rows: Rows, time: TickTime) -> list[Events]:
        owners = rows["entity"].astype(np.intp)
        previous, places = self._rows, self._row_of_entity.take(earlier.take(owners))
        self._rows, self._row_of_entity = copied(rows), np.full(len(keys) + 1, ABSENT)
        self._row_of_entity[owners] = np.arange(len(rows))
        if not len(previous):
            return []
        # With the entity cells made equal, whole rows can be compared as words, which is far quicker than as text.
        previous = take(previous, places)
        previous["entity"] = rows["entity"]
        differing_words = (previous.view(np.uint64) != rows.view(np.uint64)).nonzero()[0]
        changed = np.unique(differing_words // (rows.itemsize // 8))
        changed = changed[(places[changed] != ABSENT) & (self._tells_clearing | (rows["weapon"][changed] != b""))]
        if not len(changed):
            return []
        now, before = rows["weapon"][changed], previous["weapon"][changed]
        return _events(keys[owners[changed]], _labels(now), _labels(before), time)


def _labels(weapons: Rows) -> Rows:
    return np.where(weapons == b"", _NO_WEAPON, np.strings.add(b"weapon_selected:", weapons))

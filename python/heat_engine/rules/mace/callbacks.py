"""The events that MACE raises itself, at any time: shots and their outcome, collisions and lasing."""

from collections import OrderedDict
from collections.abc import Hashable, Mapping
from typing import TypeAlias

import numpy as np

from heat_engine import schema
from heat_engine.engine import Column, Events, EventTable, Rows
from heat_engine.rules.arrays import converted
from heat_engine.rules.mace.cells import NOBODY, Format, Scales
from heat_engine.rules.mace.components import SEA_LEVEL
from heat_engine.rules.mace.directory import KEY_TEXT, Directory, key_texts
from heat_engine.rules.mace.formats import COLLISION, DESIGNATOR, DETONATION, FIRED, HIT

_COLLISION_WINDOW_SECONDS = 2
_DESIGNATOR_TIMEOUT_SECONDS = 12

_Subject: TypeAlias = tuple[bytes, bytes]
"""The keys of two parties."""

_VERBS = {
    FIRED: schema.TRACKING_EVENT_TYPE_FIRED,
    DETONATION: schema.TRACKING_EVENT_TYPE_DETONATION,
    HIT: schema.TRACKING_EVENT_TYPE_HIT,
    COLLISION: schema.TRACKING_EVENT_TYPE_COLLISION,
    DESIGNATOR: schema.TRACKING_EVENT_TYPE_LASED,
}


def _place(field: str, prefix: str = "") -> dict[str, str]:
    return {prefix + axis: f"{field}.{axis}" for axis in ("latitude", "longitude", "altitude")}


class _Repeats:
    """Tells the first report of an occurrence from those that follow it closely."""

    def __init__(self, window_seconds: float) -> None:
        self._window_seconds = window_seconds
        self._last: OrderedDict[_Subject, tuple[float, Hashable]] = OrderedDict()

    def is_first(self, subject: _Subject, now_seconds: float, variant: Hashable = None) -> bool:
        """Another variant of the same subject is a new occurrence."""
        while self._last and abs(now_seconds - next(iter(self._last.values()))[0]) > self._window_seconds:
            self._last.popitem(last=False)
        last = self._last.pop(subject, None)
        self._last[subject] = now_seconds, variant
        return last is None or last[1] != variant

    def end(self, party: bytes, other: bytes) -> None:
        """Without `other`, it ends all that `party` has going on."""
        for subject in [(party, other)] if other else [each for each in self._last if each[0] == party]:
            self._last.pop(subject, None)


class Callbacks:
    def __init__(self, scales: Scales) -> None:
        datum = {"position.altitude_datum": SEA_LEVEL}
        fired = _place("position") | _place("target_position", "target_")
        fired |= {"munition": "bullet_entity_id", "target": "target_entity_id"}
        detonation = {"munition": "munition_entity_id", "shooter": "firing_entity_id", "target": "target_entity_id"}
        self._tables = {
            FIRED: EventTable(
                schema.FiredEvent,
                FIRED.columns(scales, "weapon_name", "munition_name", **fired),
                key=KEY_TEXT,
                constants=datum | {"target_position.altitude_datum": SEA_LEVEL},
            ),
            DETONATION: EventTable(
                schema.DetonationEvent,
                DETONATION.columns(
                    scales, "result", "time_of_flight", "munition_name", **detonation | _place("position")
                ),
                key=KEY_TEXT,
                constants=datum,
            ),
            HIT: EventTable(
                schema.HitEvent,
                HIT.columns(scales, "damage", "munition_name", munition="bullet_entity_id", **_place("position")),
                key=KEY_TEXT,
                constants=datum,
            ),
            COLLISION: EventTable(
                schema.CollisionEvent,
                [*COLLISION.columns(scales, "mass", "collision_type"), _other_party("other_entity_id")],
                key=KEY_TEXT,
            ),
            DESIGNATOR: EventTable(
                schema.LasedEvent,
                [*DESIGNATOR.columns(scales, "laser_code", "power", "wavelength"), _other_party("target_entity_id")],
                key=KEY_TEXT,
            ),
        }
        self._blanks = {kind: _blank(table, _VERBS[kind]) for kind, table in self._tables.items()}
        self.reset()

    @property
    def event_tables(self) -> list[EventTable]:
        return list(self._tables.values())

    def reset(self) -> None:
        self._collisions = _Repeats(_COLLISION_WINDOW_SECONDS)
        self._lasings = _Repeats(_DESIGNATOR_TIMEOUT_SECONDS)

    def events(self, callbacks: Mapping[Format, Rows], directory: Directory) -> list[Events]:
        found: list[Events] = []
        for kind, table in self._tables.items():
            rows = callbacks.get(kind)
            if rows is None or not len(rows):
                continue
            events = converted(rows, np.arange(len(rows)), self._blanks[kind])
            if kind in (COLLISION, DESIGNATOR):
                events["key"], events["other"] = directory.texts_of(rows), directory.texts_of(rows, "other_")
                events = events[self._are_first(kind, events)]
            else:
                events["key"] = key_texts(_subjects(kind, rows))
            found.append((table, events))
        return found

    def _are_first(self, kind: Format, events: Rows) -> list[bool]:
        """Both parties report a collision, and a designator reports many times a second."""
        reports = events["key"].tolist(), events["other"].tolist(), mission_seconds(events).tolist()
        if kind is COLLISION:
            return list(map(self._starts_collision, *reports))
        return list(map(self._starts_lasing, *reports, events["laser_code"].tolist(), events["power"].tolist()))

    def _starts_collision(self, party: bytes, other: bytes, seconds: float) -> bool:
        return self._collisions.is_first((min(party, other), max(party, other)), seconds)

    def _starts_lasing(self, designator: bytes, target: bytes, seconds: float, code: int, power: float) -> bool:
        # No power means switched off, and a sender may clear the target as it says so. Unknown power counts as on.
        if power == 0:
            self._lasings.end(designator, target)
            return False
        return self._lasings.is_first((designator, target), seconds, code)


def mission_seconds(rows: Rows) -> Rows:
    """When each callback came, on a clock that stands still in a pause if the mission's own is known."""
    seconds = rows["simulation_time_seconds"]
    return np.where(np.isnan(seconds), rows["time_ns"] / 1e9, seconds)


def _other_party(field: str) -> Column:
    return Column("other", KEY_TEXT, field, holds_key=True)


def _blank(table: EventTable, verb: int) -> Rows:
    """One row with the verb, and with the optional column `order`."""
    row = np.zeros(1, list((table.format.required | table.format.optional).items()))
    row["verb"] = verb
    return row


def _subjects(kind: Format, rows: Rows) -> Rows:
    if kind is DETONATION:
        return np.where(rows["shooter"] == NOBODY, rows["munition"], rows["shooter"])
    return rows["victim" if kind is HIT else "shooter"]

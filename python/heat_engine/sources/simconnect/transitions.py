"""The events, which come from comparing each tick's sample with that of the tick before."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from google.protobuf.message import Message

from heat_engine import schema
from heat_engine.engine import Event
from heat_engine.schema import state_labels
from heat_engine.settings.simconnect import Prepar3DVariable as Weapon
from heat_engine.sources.simconnect import aircraft
from heat_engine.sources.simconnect.flight import FlightSample
from heat_engine.sources.simconnect.samples import Sample
from heat_engine.sources.simconnect.variables import GROUPS

_STATION_COUNT = len(GROUPS["stations"].labels)

_Occurrence: TypeAlias = tuple[int, Message]


class _State(NamedTuple):
    """The switches and choices whose changes raise events. None is unknown, and a session starts from the defaults."""

    airborne: bool | None = False
    engine_running: bool | None = False
    stalling: bool | None = False
    overspeeding: bool | None = False
    armed: bool | None = False
    trigger_pulled: bool | None = False
    weapon: str = ""
    target_id: int | None = 0


_LABELS = {
    "airborne": state_labels.AIRBORNE,
    "engine_running": state_labels.ENGINE,
    "stalling": state_labels.STALL_WARNING,
    "overspeeding": state_labels.OVERSPEED_WARNING,
    "armed": state_labels.MASTER_ARM,
}


class Transitions:
    """Raises the events of one capture session. `extended` is the setting ExtendedEvents."""

    def __init__(self, *, extended: bool) -> None:
        self._extended = extended
        self._previous: FlightSample | None = None
        self._state = _State()

    def advance(self, flown: FlightSample) -> list[Event]:
        previous, before = self._previous, self._state
        self._previous, self._state = flown, _state(flown.sample)
        title = aircraft.title(flown.sample)
        if previous is None:
            is_baseline = self._extended
        else:
            is_baseline = previous.leg != flown.leg or aircraft.title(previous.sample) != title
        if is_baseline:
            return []
        earlier, sample = (previous or flown).sample, flown.sample
        if before == self._state and earlier.bytes_of("stations") == sample.bytes_of("stations"):
            return []
        occurrences = [
            *self._state_changes(before, self._state),
            *_target_changes(before.target_id, self._state.target_id),
            # The last store of a type may clear the selection as it goes.
            *_releases(earlier, sample, self._state.weapon or before.weapon),
            *self._gunfire(before, self._state, earlier, sample),
            *_countermeasures(earlier, sample),
        ]
        return [Event(verb, title, payload) for verb, payload in occurrences]

    def _state_changes(self, before: _State, after: _State) -> Iterator[_Occurrence]:
        for name, label in _LABELS.items():
            change = getattr(before, name), getattr(after, name)
            if change == (False, True):
                yield _state_changed(label.on)
            elif change == (True, False) and (self._extended or not label.is_off_extended):
                yield _state_changed(label.off)
        if after.weapon != before.weapon and (after.weapon or self._extended):
            selected = state_labels.WEAPON_SELECTED + after.weapon
            yield _state_changed(selected if after.weapon else state_labels.WEAPON_SELECTION_CLEARED)

    def _gunfire(self, before: _State, after: _State, earlier: Sample, sample: Sample) -> Iterator[_Occurrence]:
        if (before.trigger_pulled, after.trigger_pulled) != (False, True):
            return
        if not (self._extended and _is_gun_empty(earlier) and _is_gun_empty(sample)):
            yield schema.TRACKING_EVENT_TYPE_FIRED, schema.FiredEvent(weapon_name="gun", munition_name="rounds")


def _state(sample: Sample) -> _State:
    is_fixed_wing = aircraft.airframe(sample) == schema.AIRFRAME_TYPE_FIXED_WING
    on_ground = sample.flag("aircraft", "on_ground")
    return _State(
        airborne=None if on_ground is None else not on_ground,
        engine_running=aircraft.is_engine_running(sample),
        stalling=sample.flag("fixed_wing", "stall_warning") if is_fixed_wing else None,
        overspeeding=sample.flag("fixed_wing", "overspeed_warning") if is_fixed_wing else None,
        armed=sample.flag("weapons", Weapon.MASTER_ARM),
        trigger_pulled=sample.flag("weapons", Weapon.GUN_TRIGGER),
        weapon=_selected_weapon(sample),
        target_id=sample.whole("weapons", Weapon.TARGET_ID),
    )


def _selected_weapon(sample: Sample) -> str:
    if sample.is_supplied(Weapon.WEAPON_TYPE):
        return _weapon_type(sample.text("weapons", Weapon.WEAPON_TYPE))
    selected = (row for row in range(_STATION_COUNT) if sample.flag("stations", Weapon.STATION_SELECTED, row))
    return next(filter(None, (_store_type(sample, station) for station in selected)), "")


def _store_type(sample: Sample, station: int) -> str:
    return _weapon_type(sample.text("stations", Weapon.STORE_TYPE, station))


def _weapon_type(reported: str) -> str:
    return "" if reported.strip().upper() in ("", "NONE") else reported


def _state_changed(label: str) -> _Occurrence:
    return schema.TRACKING_EVENT_TYPE_STATE_CHANGED, schema.StateChangedEvent(state=label)


def _target_changes(before: int | None, after: int | None) -> Iterator[_Occurrence]:
    if before is None or after is None or before == after:
        return
    if before:
        released = schema.TargetTrackingEvent(target_entity_id=before, state=schema.TARGET_TRACKING_STATE_RELEASED)
        yield schema.TRACKING_EVENT_TYPE_TARGETRELEASED, released
    if after:
        locked = schema.TargetTrackingEvent(target_entity_id=after, state=schema.TARGET_TRACKING_STATE_LOCKED)
        yield schema.TRACKING_EVENT_TYPE_TARGETLOCKED, locked


def _decreases(earlier: Sample, sample: Sample, count: Weapon) -> Iterator[tuple[int, int, int]]:
    """Each station whose count has fallen, by how many, and to how many."""
    for station in np.flatnonzero(sample["stations"][count] < earlier["stations"][count]).tolist():
        before, after = earlier.whole("stations", count, station), sample.whole("stations", count, station)
        if before is not None and after is not None and after < before:
            yield station, before - after, after


def _releases(earlier: Sample, sample: Sample, selected_weapon: str) -> Iterator[_Occurrence]:
    for station, quantity, _ in _decreases(earlier, sample, Weapon.STORE_COUNT):
        reported = selected_weapon if sample.is_supplied(Weapon.WEAPON_TYPE) else ""
        name = reported or _store_type(earlier, station) or None
        object_ids = (each.whole("stations", Weapon.STATION_OBJECT_ID, station) for each in (sample, earlier))
        fired = schema.FiredEvent(
            bullet_entity_id=next(filter(None, object_ids), None),
            weapon_name=name,
            munition_name=name,
            quantity=quantity,
            station_index=station,
        )
        yield schema.TRACKING_EVENT_TYPE_FIRED, fired


def _is_gun_empty(sample: Sample) -> bool:
    """Whether the gun is known to have no rounds. A shot that is left out cannot be got back, so doubt means no."""
    rounds = sample["stations"][Weapon.GUN_ROUNDS]
    return not (np.isnan(rounds).all() or (rounds > 0).any())


def _countermeasures(earlier: Sample, sample: Sample) -> Iterator[_Occurrence]:
    for station, quantity, remaining in _decreases(earlier, sample, Weapon.COUNTERMEASURE_COUNT):
        dispensed = schema.CountermeasureEvent(quantity=quantity, remaining=remaining, station_index=station)
        yield schema.TRACKING_EVENT_TYPE_COUNTERMEASURE_DEPLOYED, dispensed

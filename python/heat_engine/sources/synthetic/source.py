"""Aircraft of two sides in orbits, one of which fires each second."""

import time

import numpy as np

from heat_engine import schema
from heat_engine.capture import Clock, Source, SystemClock, VirtualClock
from heat_engine.capture.rules import gated_components
from heat_engine.engine import Column, Event, Layout, Snapshot, Table, TickTime
from heat_engine.errors import UsageError
from heat_engine.settings import Settings

_POSITION = Table(
    schema.WorldPositionComponent,
    [Column("latitude", "f8"), Column("longitude", "f8"), Column("altitude", "f8", unit="ft"), Column("heading", "f8")],
    constants={"altitude_datum": schema.ALTITUDE_DATUM_MEAN_SEA_LEVEL},
)
_COMBAT_STATE = Table(schema.CombatStateComponent, [Column("affiliation", "u1")])


class SyntheticSource(Source):
    name = "synthetic"

    def __init__(self, entity_count: int = 1000, settings: Settings | None = None, *, real_time: bool = False) -> None:
        if entity_count < 1:
            raise UsageError("an exercise needs at least one entity")
        self.layout = Layout([_POSITION, _COMBAT_STATE], gated=gated_components(settings or Settings()), name="S16")
        self._real_time = real_time
        self._entities = self.layout.entities(entity_count)
        self._entities["key"] = np.arange(1, entity_count + 1)
        self._entities["name"] = np.strings.add(b"Orbit ", self._entities["key"].astype("S10"))
        self._centres_deg = np.random.default_rng(0).uniform([36, -117], [38, -115], (entity_count, 2))
        self._sides = _COMBAT_STATE.rows(entity_count)
        self._sides["affiliation"] = schema.FORCE_AFFILIATION_FRIENDLY + self._entities["key"] % 2
        self._shot_count = 0

    def clock(self) -> Clock:
        return SystemClock() if self._real_time else VirtualClock(time.time_ns())

    def sample(self, time: TickTime) -> Snapshot:
        seconds = time.simulation_time_seconds or 0
        angles = self._entities["key"] + seconds / 30
        positions = _POSITION.rows(len(angles))
        positions["latitude"] = self._centres_deg[:, 0] + 0.05 * np.cos(angles)
        positions["longitude"] = self._centres_deg[:, 1] + 0.06 * np.sin(angles)
        positions["altitude"], positions["heading"] = 20_000, (np.degrees(angles) + 90) % 360
        shots = range(self._shot_count, int(seconds))
        self._shot_count = int(seconds)
        payload = schema.FiredEvent(weapon_name="gun")
        events = [Event(schema.TRACKING_EVENT_TYPE_FIRED, shot % len(angles) + 1, payload) for shot in shots]
        return Snapshot(self._entities, {_POSITION: positions, _COMBAT_STATE: self._sides}, events=events)

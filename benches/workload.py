"""The standard workload.

Every entity moves smoothly and publishes position and dynamics each tick, from f64 inputs in feet and knots. Six gated
components are handed over each tick, and 1% of entities change one of them. Names have 12 bytes.
"""

import time

import numpy as np
from numpy.typing import NDArray

from heat_engine import Clock, Column, Layout, Snapshot, Source, Table, TickTime, VirtualClock, schema
from heat_engine.capture import SystemClock
from heat_engine.engine import Rows

BYTES_IN, BYTES_OUT = 312, 142
START_NS = 1_800_000_000 * 10**9


def _columns(dtype: str, names: str, unit: str | None = None) -> list[Column]:
    return [Column(name.replace(".", "_"), dtype, name, unit=unit) for name in names.split()]


def _vector(name: str, unit: str | None) -> list[Column]:
    return _columns("f8", f"{name}.x {name}.y {name}.z", unit)


POSITION = Table(
    schema.WorldPositionComponent,
    _columns("f8", "latitude longitude") + _columns("f8", "altitude", "ft") + _columns("f8", "heading pitch roll"),
)
DYNAMICS = Table(
    schema.DynamicsComponent,
    _vector("velocity", "ft/s")
    + _vector("acceleration", "ft/s^2")
    + _vector("angular_velocity", None)
    + _columns("f8", "ground_speed true_airspeed", "kn"),
)
_HEALTH = Table(
    schema.HealthComponent,
    _columns("f8", "health max_health")
    + _columns("?", "killed mobility_kill firepower_kill")
    + _columns("u1", "damage_state"),
)
_UNIT_TYPE = Table(
    schema.UnitTypeComponent,
    _columns("u2", "dis_type.country")
    + _columns("u1", "kind domain dis_type.kind dis_type.domain dis_type.category dis_type.subcategory")
    + _columns("u1", "dis_type.specific dis_type.extra")
    + _columns("S16", "type_name"),
)
_SIGNATURE = Table(
    schema.SignatureComponent, _columns("f8", "radar_cross_section infrared_intensity") + _columns("S8", "eoir_mode")
)
_IFF = Table(
    schema.IffComponent,
    _columns("f8", "mode_c_altitude", "ft")
    + _columns("u1", "system_mode")
    + _columns("?", "mode_1_enabled mode_2_enabled mode_3a_enabled mode_4_enabled mode_5_enabled mode_c_enabled")
    + _columns("?", "mode_s_enabled")
    + _columns("S4", "mode_1_code mode_2_code mode_3a_code"),
)
_COMBAT_STATE = Table(
    schema.CombatStateComponent,
    _columns("f8", "max_engagement_range min_engagement_range")
    + _columns("u1", "affiliation weapons_posture engagement_posture emission_control"),
)
_RADIO = Table(
    schema.RadioComponent,
    _columns("f8", "frequency")
    + _columns("u4", "radio_id")
    + _columns("u1", "band")
    + _columns("?", "secure selected")
    + _columns("S15", "name"),
)

GATED = {
    schema.HealthComponent: _HEALTH,
    schema.UnitTypeComponent: _UNIT_TYPE,
    schema.SignatureComponent: _SIGNATURE,
    schema.IffComponent: _IFF,
    schema.CombatStateComponent: _COMBAT_STATE,
    schema.RadioComponent: _RADIO,
}
"""In the order of their field numbers. The first column of each is the one that changes."""

LAYOUT = Layout([POSITION, DYNAMICS, *GATED.values()], gated=GATED, name="S12")
MOTION_LAYOUT = Layout([POSITION, DYNAMICS], name="S12")

# Where the values of position and then dynamics start, and how fast they drift, in a tick of 10 ms.
_LOW = [30, -120, 0, 0, -20, -45, -600, -600, -50, -30, -30, -30, -10, -10, -10, 0, 0]
_HIGH = [40, -110, 30_000, 360, 20, 45, 600, 600, 50, 30, 30, 30, 10, 10, 10, 500, 550]
_DRIFT = [2e-5, 2e-5, 0.5, 0.03, 0.01, 0.02, 0.3, 0.3, 0.1, 0.02, 0.02, 0.02, 0.01, 0.01, 0.01, 0.1, 0.1]


def matrix(rows: Rows) -> NDArray[np.float64]:
    """A table of doubles as a two-dimensional view."""
    return rows.view(np.float64).reshape(len(rows), -1)


class Workload:
    """`snapshot` changes in place with each `advance`, as that of a live source does."""

    def __init__(
        self, count: int, *, layout: Layout = LAYOUT, shuffled: bool = False, unknown_share: float = 0
    ) -> None:
        rng = self._rng = np.random.default_rng(0)
        self.count, self.layout, self._is_shuffled = count, layout, shuffled
        self.tick_count = 0
        self.entities = layout.entities(count, "interval_ns")
        self.entities["key"] = np.arange(count) + 1_000_000
        self.entities["name"] = np.strings.add(b"Unit ", self.entities["key"].astype("S7"))
        self.tables = {table: table.rows(count) for table in layout.tables}
        values = rng.uniform(_LOW, _HIGH, (count, len(_LOW)))
        values[rng.random(count) < unknown_share, -1] = np.nan
        matrix(self.tables[POSITION])[:], matrix(self.tables[DYNAMICS])[:] = np.hsplit(values, [6])
        drifts = np.hsplit(rng.uniform(-1, 1, values.shape) * _DRIFT, [6])
        self._drifts = dict(zip((POSITION, DYNAMICS), map(np.ascontiguousarray, drifts), strict=True))
        self._gated = [self.tables[table] for table in GATED.values() if table in self.tables]
        for rows in self._gated:
            for name in rows.dtype.names or ():
                is_text = rows.dtype[name].kind == "S"
                rows[name] = rng.choice([b"1200", b"4371", b"7002"], count) if is_text else rng.integers(0, 3, count)
        self.snapshot = Snapshot(self.entities, self.tables)

    @property
    def time(self) -> TickTime:
        return TickTime(START_NS + self.tick_count * 10_000_000, self.tick_count / 100)

    def advance(self) -> None:
        self.tick_count += 1
        for table, drift in self._drifts.items():
            matrix(self.tables[table])[:] += drift
        changing = self._rng.integers(0, self.count, max(1, self.count // 100))
        for number, rows in enumerate(self._gated):
            rows[(rows.dtype.names or ())[0]][changing[(number + self.tick_count) % 6 :: 6]] += 1
        if self._is_shuffled:
            order = self._rng.permutation(self.count)
            for array in (self.entities, *self.tables.values(), *self._drifts.values()):
                array[:] = array[order]


class WorkloadSource(Source):
    name = "standard workload"

    def __init__(self, workload: Workload, *, real_time: bool = False) -> None:
        self.layout, self._workload, self._real_time = workload.layout, workload, real_time

    def clock(self) -> Clock:
        return SystemClock() if self._real_time else VirtualClock(time.time_ns())

    def sample(self, time: TickTime) -> Snapshot:
        self._workload.advance()
        return self._workload.snapshot

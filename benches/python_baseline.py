"""The standard workload in tuned Python on upb.

It has what the engine has: its messages are kept from tick to tick and set in place, ids and names are set once, and
NumPy converts the units and compares the raw rows of gated tables. Unlike the engine, it starts afresh if an entity
arrives or leaves, which none does in this workload.
"""

# ruff: noqa: B007

from typing import Any

import numpy as np

from benches.workload import DYNAMICS, GATED, POSITION, Workload, matrix
from heat_engine import Table, entity_id
from heat_engine.engine import Rows
from heat_engine.schema import SimulationFrame

_FOOT, _KNOT = 0.3048, 1852 / 3600
_POSITION_SCALES = np.array([1, 1, _FOOT, 1, 1, 1])
_DYNAMICS_SCALES = np.array([*[_FOOT] * 6, 1, 1, 1, _KNOT, _KNOT])


class TunedPython:
    def __init__(self) -> None:
        self._frame = SimulationFrame()
        self._entities = b""

    def tick(self, workload: Workload) -> bytes:
        if workload.entities.tobytes() != self._entities:
            self._start(workload.entities)
        frame = self._frame
        frame.sequence += 1
        frame.simulation_time_seconds = workload.time.simulation_time_seconds or 0
        frame.timestamp.unix_milliseconds = workload.time.time_ns // 1_000_000
        self._move(workload.tables)
        self._gate(workload.tables)
        return frame.SerializeToString()

    def _start(self, entities: Rows) -> None:
        self._frame, self._entities = SimulationFrame(sequence=self._frame.sequence), entities.tobytes()
        self._components: list[Any] = []
        for key, name in entities[["key", "name"]].tolist():
            entity = self._frame.entities.add().entity
            entity.id, entity.name = entity_id(key), name.decode()
            self._components.append(entity.components)
        self._positions = [components.add().world_position for components in self._components]
        dynamics = [components.add().dynamics for components in self._components]
        self._dynamics = [(one, one.velocity, one.acceleration, one.angular_velocity) for one in dynamics]
        self._last_raw: dict[Table, Rows] = {}
        self._changed: list[Any] = []

    def _move(self, tables: dict[Table, Rows]) -> None:
        # The loops' targets are the fields, which is the quickest way that Python has of setting them.
        places = zip(self._positions, *(matrix(tables[POSITION]) * _POSITION_SCALES).T.tolist(), strict=True)
        for p, p.latitude, p.longitude, p.altitude, p.heading, p.pitch, p.roll in places:
            pass
        motions = zip(self._dynamics, *(matrix(tables[DYNAMICS]) * _DYNAMICS_SCALES).T.tolist(), strict=True)
        for (d, v, a, w), v.x, v.y, v.z, a.x, a.y, a.z, w.x, w.y, w.z, d.ground_speed, d.true_airspeed in motions:
            pass

    def _gate(self, tables: dict[Table, Rows]) -> None:
        for components in self._changed:
            del components[2:]
        self._changed = []
        for table in GATED.values():
            rows = tables[table]
            raw, before = rows.view(np.uint8).copy(), self._last_raw.get(table)
            self._last_raw[table] = raw
            numbers = (
                np.arange(len(rows)) if before is None else np.unique((raw != before).nonzero()[0] // rows.itemsize)
            )
            for number, cells in zip(numbers.tolist(), rows[numbers].tolist(), strict=True):
                self._changed.append(components := self._components[number])
                _fill(getattr(components.add(), table.component_field.name), table, cells)


def _fill(component: Any, table: Table, cells: tuple[Any, ...]) -> None:
    for filling, cell in zip(table.fillings, cells, strict=True):
        parent = getattr(component, filling.path[0].name) if len(filling.path) > 1 else component
        setattr(parent, filling.path[-1].name, cell * _FOOT if filling.column.unit else cell)

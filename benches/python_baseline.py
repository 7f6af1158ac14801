"""The standard workload in tuned Python on upb: ids cached, fields set in place, raw values compared first."""

from typing import Any

from benches.workload import DYNAMICS, GATED, POSITION, Workload
from heat_engine import Table, entity_id
from heat_engine.schema import SimulationFrame

_FOOT, _KNOT = 0.3048, 1852 / 3600


class TunedPython:
    def __init__(self) -> None:
        self._known: dict[int, tuple[int, str]] = {}
        self._raw: dict[int, tuple[bytes, ...]] = {}
        self._sequence = 0

    def tick(self, workload: Workload) -> bytes:
        self._sequence += 1
        frame = SimulationFrame(sequence=self._sequence, simulation_time_seconds=workload.time.simulation_time_seconds)
        frame.timestamp.unix_milliseconds = workload.time.time_ns // 1_000_000
        tables, add_entity, known, last_raw = workload.tables, frame.entities.add, self._known, self._raw
        gated = [(table, tables[table]) for table in GATED.values()]
        raw_rows = zip(*(rows.view(f"V{rows.itemsize}").tolist() for _, rows in gated), strict=True)
        keys, nothing = workload.entities["key"].tolist(), (None,) * len(gated)
        rows = zip(keys, tables[POSITION].tolist(), tables[DYNAMICS].tolist(), raw_rows, strict=True)
        for number, (key, p, d, raw) in enumerate(rows):
            if key not in known:
                known[key] = entity_id(key), workload.entities["name"][number].decode()
            entity = add_entity().entity
            entity.id, entity.name = known[key]
            add = entity.components.add
            position = add().world_position
            position.latitude, position.longitude, position.altitude = p[0], p[1], p[2] * _FOOT
            position.heading, position.pitch, position.roll = p[3], p[4], p[5]
            dynamics = add().dynamics
            vector = dynamics.velocity
            vector.x, vector.y, vector.z = d[0] * _FOOT, d[1] * _FOOT, d[2] * _FOOT
            vector = dynamics.acceleration
            vector.x, vector.y, vector.z = d[3] * _FOOT, d[4] * _FOOT, d[5] * _FOOT
            vector = dynamics.angular_velocity
            vector.x, vector.y, vector.z = d[6], d[7], d[8]
            dynamics.ground_speed, dynamics.true_airspeed = d[9] * _KNOT, d[10] * _KNOT
            before = last_raw.get(key, nothing)
            if raw != before:
                last_raw[key] = raw
                for (table, table_rows), now, then in zip(gated, raw, before, strict=True):
                    if now != then:
                        _fill(getattr(add(), table.component_field.name), table, table_rows[number].item())
        return frame.SerializeToString()


def _fill(component: Any, table: Table, cells: tuple[Any, ...]) -> None:
    for filling, cell in zip(table.fillings, cells, strict=True):
        parent = getattr(component, filling.path[0].name) if len(filling.path) > 1 else component
        setattr(parent, filling.path[-1].name, cell * _FOOT if filling.column.unit else cell)

"""The standard workload's dataclasses in tuned Python on upb.

It has what the engine has. Its messages are kept from tick to tick and set in place, and ids and names are set once.
The gate compares attributes, by identity first, and touches no message unless one has changed. It is also spared some
of the engine's work: it checks nothing for None, makes no keyframes, and starts afresh if an entity arrives, leaves or
is renamed, which none does in this workload.
"""

from typing import Any

from benches.workload import GATED
from heat_engine import TickTime, entity_id
from heat_engine.schema import SimulationFrame

_FOOT, _KNOT = 0.3048, 1852 / 3600


def _gated_fields() -> list[tuple[str, slice, list[tuple[list[str], bool]]]]:
    """For each component: its name, where its values lie among all, and each field's path and whether it is in feet."""
    components, start = [], 0
    for table in GATED.values():
        fields = [([field.name for field in each.path], bool(each.column.unit)) for each in table.fillings]
        components.append((table.component_field.name, slice(start, start := start + len(fields)), fields))
    return components


_GATED_FIELDS = _gated_fields()


class TunedObjects:
    def __init__(self) -> None:
        self._frame = SimulationFrame()
        self._kept: list[list[Any]] = []
        self._changed: list[Any] = []

    def tick(self, units: list[Any], time: TickTime) -> bytes:
        if len(units) != len(self._kept) or not self._fill(units):
            self._start(units)
            self._fill(units)
        frame = self._frame
        frame.sequence += 1
        frame.simulation_time_seconds = time.simulation_time_seconds or 0
        frame.timestamp.unix_milliseconds = time.time_ns // 1_000_000
        return frame.SerializeToString()

    def _start(self, units: list[Any]) -> None:
        self._frame, self._kept, self._changed = SimulationFrame(sequence=self._frame.sequence), [], []
        for unit in units:
            entity = self._frame.entities.add().entity
            entity.id, entity.name = entity_id(unit.key), unit.name
            position, dynamics = entity.components.add().world_position, entity.components.add().dynamics
            vectors = dynamics.velocity, dynamics.acceleration, dynamics.angular_velocity
            self._kept.append([(), unit.key, unit.name, entity.components, position, dynamics, *vectors])

    def _fill(self, units: list[Any]) -> bool:
        """Says whether the entities are those of the last tick."""
        for components in self._changed:
            del components[2:]
        self._changed = []
        foot, knot = _FOOT, _KNOT
        for unit, kept in zip(units, self._kept, strict=True):
            before, key, name, components, position, dynamics, velocity, acceleration, turning = kept
            if unit.key != key or unit.name != name:
                return False
            p, d = unit.world_position, unit.dynamics
            v, a, w = d.velocity, d.acceleration, d.angular_velocity
            position.latitude, position.longitude, position.altitude = p.latitude, p.longitude, p.altitude * foot
            position.heading, position.pitch, position.roll = p.heading, p.pitch, p.roll
            velocity.x, velocity.y, velocity.z = v.x * foot, v.y * foot, v.z * foot
            acceleration.x, acceleration.y, acceleration.z = a.x * foot, a.y * foot, a.z * foot
            turning.x, turning.y, turning.z = w.x, w.y, w.z
            dynamics.ground_speed, dynamics.true_airspeed = d.ground_speed * knot, d.true_airspeed * knot
            h, u, s, i, c, r = unit.health, unit.unit_type, unit.signature, unit.iff, unit.combat_state, unit.radio
            t = u.dis_type
            # Python builds a tuple of more than 30 values by way of a list, so these are two.
            now = (
                (
                    h.health, h.max_health, h.killed, h.mobility_kill, h.firepower_kill, h.damage_state,
                    t.country, u.kind, u.domain, t.kind, t.domain, t.category, t.subcategory, t.specific, t.extra,
                    u.type_name, s.radar_cross_section, s.infrared_intensity, s.eoir_mode,
                ),
                (
                    i.mode_c_altitude, i.system_mode, i.mode_1_enabled, i.mode_2_enabled, i.mode_3a_enabled,
                    i.mode_4_enabled, i.mode_5_enabled, i.mode_c_enabled, i.mode_s_enabled,
                    i.mode_1_code, i.mode_2_code, i.mode_3a_code,
                    c.max_engagement_range, c.min_engagement_range, c.affiliation, c.weapons_posture,
                    c.engagement_posture, c.emission_control,
                    r.frequency, r.radio_id, r.band, r.secure, r.selected, r.name,
                ),
            )  # fmt: skip
            if now != before:
                kept[0] = now
                self._changed.append(components)
                _add_changed(components, sum(now, ()), sum(before, ()))
        return True


def _add_changed(components: Any, now: tuple[Any, ...], before: tuple[Any, ...]) -> None:
    for name, place, fields in _GATED_FIELDS:
        if now[place] != before[place]:
            component = getattr(components.add(), name)
            for (path, is_in_feet), value in zip(fields, now[place], strict=True):
                parent = getattr(component, path[0]) if len(path) > 1 else component
                setattr(parent, path[-1], value * _FOOT if is_in_feet else value)

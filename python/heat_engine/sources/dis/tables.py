"""The tables that the Rust side hands over, and what each one fills. Rust names columns after the schema's fields."""

from dataclasses import replace
from typing import Any

import numpy as np
from google.protobuf.message import Message

from heat_engine import _native, schema
from heat_engine.engine import Column, EventTable, Table


class _Format:
    """One table's rows. A column "section.field" is called just "field", except where sections would clash."""

    def __init__(self, table: str, row_bytes: int, columns: list[Any]) -> None:
        self.sections: dict[str, list[Column]] = {}
        fields = {}
        for path, kind, offset, unit, unknown, holds_key in columns:
            section, _, field = path.partition(".") if "." in path else ("", "", path)
            name = path if table == "states" else field
            fields[name] = (kind, offset)
            column = Column(name, kind, field, unit=unit, unknown=unknown, holds_key=holds_key)
            self.sections.setdefault(section, []).append(column)
        kinds, offsets = zip(*fields.values(), strict=True)
        self.dtype = np.dtype({"names": list(fields), "formats": kinds, "offsets": offsets, "itemsize": row_bytes})


_FORMATS = {table: _Format(table, row_bytes, columns) for table, row_bytes, columns in _native.dis_formats()}

DTYPES = {table: rows.dtype for table, rows in _FORMATS.items()}
KEY = DTYPES["entities"]["key"]
NAME = DTYPES["entities"]["name"]


def columns(table: str, section: str) -> list[Column]:
    return _FORMATS[table].sections[section]


def _component(component: type[Message], table: str, section: str) -> tuple[Table, str]:
    return Table(component, columns(table, section)), table


def _list(component: type[Message], table: str, field: str) -> tuple[Table, str]:
    return Table(component, [replace(one, field=f"{field}.{one.field}") for one in columns(table, field)]), table


EMISSION_TABLES: dict[Table, str] = dict(
    [
        _list(schema.EmissionComponent, "emitters", "emitters"),
        _list(schema.EmissionComponent, "emitter_targets", "targets"),
    ]
)
COMPONENT_TABLES: dict[Table, str] = dict(
    [
        _component(schema.WorldPositionComponent, "states", "position"),
        _component(schema.DynamicsComponent, "states", "dynamics"),
        _component(schema.HealthComponent, "states", "health"),
        _component(schema.UnitTypeComponent, "states", "unit_type"),
        _component(schema.CombatStateComponent, "states", "combat"),
        _component(schema.AircraftLightingComponent, "states", "aircraft_lights"),
        _component(schema.GroundVehicleLightingComponent, "states", "vehicle_lights"),
        _component(schema.IffComponent, "iff", "iff"),
        _component(schema.RadioComponent, "selected_radios", "radio"),
        _list(schema.RadioComponent, "radios", "radios"),
        _list(schema.DataLinkComponent, "networks", "networks"),
    ]
)

_PAYLOADS: dict[str, type[Message]] = {
    "fired": schema.FiredEvent,
    "countermeasures": schema.CountermeasureEvent,
    "detonations": schema.DetonationEvent,
    "hits": schema.HitEvent,
    "collisions": schema.CollisionEvent,
    "lased": schema.LasedEvent,
}
EVENT_TABLES = {table: EventTable(payload, columns(table, "payload"), key=KEY) for table, payload in _PAYLOADS.items()}

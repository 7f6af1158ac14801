"""The standard workload held in dataclasses: twelve objects and 62 values for each entity."""

from collections.abc import Callable
from dataclasses import make_dataclass
from functools import cache
from typing import Any

import numpy as np

from benches.workload import DYNAMICS, GATED, LAYOUT, POSITION, Workload, matrix
from heat_engine import ObjectLayout, Table, schema

_TABLES = {schema.WorldPositionComponent: POSITION, schema.DynamicsComponent: DYNAMICS, **GATED}

Holder = Callable[[dict[str, Any]], Any]
"""Makes an object with these attributes."""


def _dotted(table: Table) -> list[str]:
    return [filling.column.field or "" for filling in table.fillings]


def _fields(table: Table) -> dict[str, str | tuple[str, str]]:
    """Each attribute has its field's name. A unit holds an object for each component, under that one's name."""
    units = (filling.column.unit for filling in table.fillings)
    paths = {field: f"{table.component_field.name}.{field}" for field in _dotted(table)}
    return {field: (path, unit) if unit else path for (field, path), unit in zip(paths.items(), units, strict=True)}


OBJECT_LAYOUT = ObjectLayout(
    key="key", name="name", components={kind: _fields(table) for kind, table in _TABLES.items()}, gated=GATED
)


@cache
def _dataclass(names: tuple[str, ...], slots: bool) -> type:
    return make_dataclass("Part", names, slots=slots)


def in_dataclass(attributes: dict[str, Any]) -> Any:
    return _dataclass(tuple(attributes), False)(**attributes)


def in_slots(attributes: dict[str, Any]) -> Any:
    return _dataclass(tuple(attributes), True)(**attributes)


def _held(values: dict[str, Any], holder: Holder) -> Any:
    """From values by their dotted paths."""
    attributes: dict[str, Any] = {}
    for path, value in values.items():
        name, _, rest = path.partition(".")
        if rest:
            attributes.setdefault(name, {})[rest] = value
        else:
            attributes[name] = value.decode() if isinstance(value, bytes) else value
    return holder({name: _held(each, holder) if isinstance(each, dict) else each for name, each in attributes.items()})


class ObjectWorkload:
    """`units` follow `workload`, and change in place with each `advance`."""

    def __init__(self, count: int, holder: Holder = in_dataclass) -> None:
        self.workload = workload = Workload(count)
        paths = ["key", "name", *(f"{t.component_field.name}.{field}" for t in LAYOUT.tables for field in _dotted(t))]
        arrays = [workload.entities[["key", "name"]], *(workload.tables[table] for table in LAYOUT.tables)]
        rows = (sum(cells, ()) for cells in zip(*(array.tolist() for array in arrays), strict=True))
        self.units = [_held(dict(zip(paths, row, strict=True)), holder) for row in rows]

    def advance(self) -> None:
        tables = self.workload.tables
        before = {table: tables[table][_dotted(table)[0].replace(".", "_")].copy() for table in GATED.values()}
        self.workload.advance()
        for unit, place, motion in zip(
            self.units, *(matrix(tables[t]).tolist() for t in (POSITION, DYNAMICS)), strict=True
        ):
            p, d = unit.world_position, unit.dynamics
            v, a, w = d.velocity, d.acceleration, d.angular_velocity
            p.latitude, p.longitude, p.altitude, p.heading, p.pitch, p.roll = place
            v.x, v.y, v.z, a.x, a.y, a.z, w.x, w.y, w.z, d.ground_speed, d.true_airspeed = motion
        for table, earlier in before.items():
            *holders, name = table.component_field.name, *_dotted(table)[0].split(".")
            column = tables[table][table.fillings[0].column.name]
            for row in np.flatnonzero(column != earlier):
                holder = self.units[row]
                for step in holders:
                    holder = getattr(holder, step)
                setattr(holder, name, column[row].item())

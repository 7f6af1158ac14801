"""Hands a program's own objects to the Rust reader."""

from collections.abc import Iterator

from heat_engine import _native
from heat_engine.engine.columns import Column
from heat_engine.engine.layout import Table
from heat_engine.engine.objects.layout import ObjectLayout
from heat_engine.engine.objects.parts import Constant, EntityField, Leaf, Nested, Part
from heat_engine.engine.objects.plan import Objects, Plan

ENTITY_INPUTS = [("id", "u", 8), ("name_stamp", "u", 8)]
"""The entity table that the reader makes."""


class RustObjects:
    """A component that is not gated and reads only floats becomes a table, which the core encodes fastest.

    The reader encodes the others itself, and only when their attributes change.
    """

    def __init__(self, layout: ObjectLayout) -> None:
        ungated = [field for field in layout.plan.components if field.number not in layout.gated_numbers]
        self._tabled_numbers = {field.number for field in ungated if _reads_only_floats(field.part)}
        self.tables = [_table(field) for field in ungated if field.number in self._tabled_numbers]
        self._plan, self._reader = layout.plan, self._compile(layout.plan)

    def read(self, objects: Objects) -> _native.ObjectReader:
        if objects.plan is not self._plan:
            self._plan, self._reader = objects.plan, self._compile(objects.plan)
        self._reader.read(objects.items)
        return self._reader

    def _compile(self, plan: Plan) -> _native.ObjectReader:
        tabled = [field for field in plan.components if field.number in self._tabled_numbers]
        tables = [[part for _, part in _scalars(field.part) if isinstance(part, Leaf)] for field in tabled]
        return _native.ObjectReader(plan, tables, [field for field in plan.components if field not in tabled])


def _reads_only_floats(part: Part) -> bool:
    return all(scalar.kind in ("double", "float", "constant") for _, scalar in _scalars(part))


def _scalars(part: Part, names: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Part]]:
    """The parts that are not messages, each with the names of the fields that lead to it from Entity."""
    names = *names, part.field.name
    if isinstance(part, Nested):
        for inner in part.parts:
            yield from _scalars(inner, names)
    else:
        yield names, part


def _table(field: EntityField) -> Table:
    parts = {".".join(names[2:]): part for names, part in _scalars(field.part)}
    columns = [Column(dotted, "f8", unit=part.unit) for dotted, part in parts.items() if isinstance(part, Leaf)]
    constants = {dotted: part.value for dotted, part in parts.items() if isinstance(part, Constant)}
    assert field.component
    return Table(field.component, columns, constants=constants)

"""From a program's own objects to entity rows and messages."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from google.protobuf.message import Message

from heat_engine.engine.ids import entity_id
from heat_engine.engine.objects.parts import Constant, Each, EntityField, Leaf, Nested, Part, Path
from heat_engine.engine.objects.plan import Objects
from heat_engine.engine.python_core.cells import Row, rounded
from heat_engine.schema import Entity

_Result = TypeVar("_Result")


class _ReadError(Exception):
    """Its arguments are where reading failed, and the cause."""


def read_objects(objects: Objects) -> tuple[list[Row], list[tuple[int, Message]]]:
    plan, rows, messages = objects.plan, list[Row](), list[tuple[int, Message]]()
    for row, item in enumerate(objects.items):
        try:
            rows.append({"key": _at(plan.key.path, plan.key_of, item), "name": _entity(plan.name, item).name})
            components = (each for field in plan.components for each in _entity(field, item).components)
            messages += [(row, each.ListFields()[0][1]) for each in components]
        except _ReadError as error:
            refusal = plan.refusal(objects.items, row, *error.args)
            raise refusal from refusal.__cause__
    return rows, messages


def _entity(field: EntityField, item: object) -> Entity:
    entity = Entity(**_fields([field.part], item) or {})
    if entity.ByteSize() > field.limit_bytes:
        _at(field.path, field.refuse_size)
    return entity


def _fields(parts: Iterable[Part], item: object) -> dict[str, Any] | None:
    """A message as its constructor takes it, or None if nothing in it is known."""
    constants = {part.field.name: part.value for part in parts if isinstance(part, Constant)}
    values = {part.field.name: _value(part, item) for part in parts if not isinstance(part, Constant)}
    known = {name: value for name, value in values.items() if value is not None}
    return known | constants if known else None


def _value(part: Leaf | Nested | Each, item: object) -> Any:
    if isinstance(part, Nested):
        fields = _fields(part.parts, item)
        return [fields] if fields and part.field.is_repeated else fields
    if (value := _at(part.path, part.path.follow, item)) is None:
        return None
    if isinstance(part, Each):
        messages = (_fields(part.parts, element) for element in _at(part.path, part.elements, value))
        return [fields for fields in messages if fields] or None
    plain = _at(part.path, part.plain, value)
    if isinstance(plain, float):
        return rounded(part.field, part.conversion.apply(plain))
    return entity_id(plain) if part.kind == "id" and isinstance(plain, str) else plain


def _at(path: Path, read: Callable[..., _Result], *arguments: object) -> _Result:
    try:
        return read(*arguments)
    except Exception as cause:
        raise _ReadError(path, cause) from None

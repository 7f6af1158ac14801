"""From what an ObjectLayout is given to the parts of a plan, checked against the schema."""

import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from heat_engine.engine import units
from heat_engine.engine.errors import LayoutError, UnitError
from heat_engine.engine.layout import component_field, descriptor_of
from heat_engine.engine.objects.parts import Constant, Each, EntityField, Leaf, Nested, Part, Path, paths_of
from heat_engine.engine.objects.values import Scalar
from heat_engine.schema import Entity
from heat_engine.schema.reflection import repeats, unit_of

Fields: TypeAlias = Mapping[str, "Attribute"]
"""What fills each field of a message. A name may be dotted, such as "velocity.x"."""

Attribute: TypeAlias = str | tuple[str, str] | float | Fields | tuple[str, Fields]
"""A path, a path with its unit, or a constant. For a message, its fields, perhaps with the path that theirs go on from.
For a list, its path and the fields of each element."""

_ENTITY_FIELDS = descriptor_of(Entity).fields_by_name
_SCALARS: dict[int, Scalar] = {
    FieldDescriptor.TYPE_DOUBLE: "double",
    FieldDescriptor.TYPE_FLOAT: "float",
    FieldDescriptor.TYPE_BOOL: "bool",
    FieldDescriptor.TYPE_ENUM: "enum",
    FieldDescriptor.TYPE_STRING: "text",
    FieldDescriptor.TYPE_BYTES: "bytes",
}


class _Holder(NamedTuple):
    """The object that some paths go on from."""

    path: Path
    reroute: Callable[[Path], Path]

    def within(self, text: object) -> "_Holder":
        component, steps = self.path.component, re.sub(r"\[(\d+)]", r".\1", str(text)).removeprefix(".").split(".")
        if not isinstance(text, str) or not all(steps) or "[" in "".join(steps):
            raise LayoutError(component, None, f"{text!r} is not a path, such as 'place.lat' or 'position[0]'")
        onward = (int(step) if step.isdecimal() else step for step in steps)
        return self._replace(path=Path(component, f"{self.path.text}.{text}".lstrip("."), (*self.path.steps, *onward)))

    def path_to(self, text: object) -> Path:
        return self.reroute(self.within(text).path)

    def element_of(self, text: str) -> "_Holder":
        return _Holder(Path(self.path.component, f"{self.within(text).path.text}[]", ()), lambda path: path)


class _Entry(NamedTuple):
    """One item of a `Fields`, with what is left of its name."""

    name: str
    attribute: Any
    holder: _Holder


def declare_key(text: str, reroute: Callable[[Path], Path]) -> Leaf:
    """Declares where a key is read from. `reroute` may send each path that starts from the entity another way."""
    return Leaf(_ENTITY_FIELDS["id"], "id", _Holder(Path("the key", "", ()), reroute).path_to(text))


def declare_name(text: str | None, reroute: Callable[[Path], Path]) -> EntityField:
    entity = _Holder(Path("the name", "", ()), reroute)
    if text is None:
        return EntityField(Nested(_ENTITY_FIELDS["name"], ()), entity.path)
    return EntityField(Leaf(_ENTITY_FIELDS["name"], "text", path := entity.path_to(text)), path)


def declare_component(component: type[Message], attribute: Any, reroute: Callable[[Path], Path]) -> EntityField:
    if not (isinstance(component, type) and issubclass(component, Message)):
        raise LayoutError("components", None, f"{component!r} is not a class of heat_engine.schema")
    member, message = component_field(component), descriptor_of(component)
    entity, components = _Holder(Path(message.name, "", ()), reroute), _ENTITY_FIELDS["components"]
    part: Part
    if repeats(message) and _is_path_with_fields(attribute):
        instance = _part(member, [_Entry("", attribute[1], entity.element_of(attribute[0]))], None)
        part = Each(components, entity.path_to(attribute[0]), (instance,))
    else:
        part = Nested(components, (_part(member, [_Entry("", attribute, entity)], None),))
    if (first := next(paths_of([part]), None)) is None:
        raise LayoutError(message.name, None, "a component needs at least one attribute")
    return EntityField(part, first, component, member.number)


def _parts(message: Descriptor, entries: Iterable[_Entry], unit: str | None) -> tuple[Part, ...]:
    by_number: defaultdict[int, list[_Entry]] = defaultdict(list)
    for entry in entries:
        name, _, rest = str(entry.name).partition(".")
        if name not in message.fields_by_name:
            nearest = difflib.get_close_matches(name, list(message.fields_by_name), 1)
            hint = f": did you mean '{nearest[0]}'?" if nearest else ""
            raise LayoutError(entry.holder.path.component, None, f"{message.name} has no field '{name}'{hint}")
        by_number[message.fields_by_name[name].number].append(entry._replace(name=rest))
    return tuple(_part(message.fields_by_number[number], by_number[number], unit) for number in sorted(by_number))


def _part(field: FieldDescriptor, entries: list[_Entry], unit: str | None) -> Part:
    # The axes of a vector take their unit from the field that holds it.
    unit = unit_of(field) or unit
    if field.message_type and not field.is_repeated:
        inner = [each for entry in entries for each in ([entry] if entry.name else _entries(field, *entry[1:]))]
        return Nested(field, _parts(field.message_type, inner, unit))
    rest, attribute, holder = entries[0]
    if field.is_repeated:
        if not field.message_type or len(entries) > 1 or rest or not _is_path_with_fields(attribute):
            form = f"'{field.name}': ('path.to.list', {{'field': 'path.in.element'}})"
            raise LayoutError(holder.path.component, None, f"'{field.name}' is a list: declare it as {form}")
        inner = _entries(field, attribute[1], holder.element_of(attribute[0]))
        return Each(field, holder.path_to(attribute[0]), _parts(field.message_type, inner, unit))
    if rest or len(entries) > 1:
        problem = "has no fields of its own" if any(entry.name for entry in entries) else "is filled twice"
        raise LayoutError(holder.path.component, None, f"'{field.name}' {problem}")
    if isinstance(attribute, int | float):
        return _constant(field, attribute, holder.path.component)
    return _leaf(field, attribute, holder, unit)


def _entries(field: FieldDescriptor, attribute: Any, holder: _Holder) -> list[_Entry]:
    if _is_path_with_fields(attribute):
        holder, attribute = holder.within(attribute[0]), attribute[1]
    if not isinstance(attribute, Mapping):
        raise LayoutError(holder.path.component, None, f"'{field.name}' is a message: say what fills its fields")
    return [_Entry(name, each, holder) for name, each in attribute.items()]


def _is_path_with_fields(attribute: Any) -> bool:
    return isinstance(attribute, tuple | list) and len(attribute) == 2 and isinstance(attribute[1], Mapping)


def _constant(field: FieldDescriptor, value: float, component: str) -> Constant:
    constant = Constant(field, value)
    try:
        _ = constant.encoded
    except (TypeError, ValueError):
        raise LayoutError(component, None, f"the constant {value!r} cannot fill '{field.name}'") from None
    return constant


def _leaf(field: FieldDescriptor, attribute: Any, holder: _Holder, field_unit: str | None) -> Leaf:
    has_unit = isinstance(attribute, tuple | list) and len(attribute) == 2 and isinstance(attribute[1], str)
    text, unit = attribute if has_unit else (attribute, None)
    path = holder.path_to(text)
    try:
        conversion = units.conversion(unit, field_unit)
    except ValueError as problem:
        raise UnitError(path.component, path.text, str(problem)) from None
    is_id = field.type == FieldDescriptor.TYPE_UINT64 and field.name.endswith("entity_id")
    return Leaf(field, "id" if is_id else _SCALARS.get(field.type, "integer"), path, unit, conversion)

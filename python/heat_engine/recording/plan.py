"""How each component becomes a table, worked out from the descriptors that the file itself holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, TypeAlias, cast

import numpy as np
from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto, FileDescriptorSet
from google.protobuf.message import DecodeError
from numpy.typing import NDArray

from heat_engine.recording.columns import Column, Heading
from heat_engine.recording.names import short_label
from heat_engine.schema.v1 import options_pb2

KEY_HEADINGS = (
    Heading("time", "time_ns"),
    Heading("station", "label"),
    Heading("entity_id", "uint64"),
    Heading("entity_name", "label"),
)

NativeField: TypeAlias = tuple[int, bool, str, list["NativeField"]]
NativeColumn: TypeAlias = tuple[NDArray[Any], NDArray[Any] | None]

# Far above what the schema has. They keep damaged descriptors from sizing the decoder.
_HIGHEST_FIELD_NUMBER = 1023
_DEPTH_LIMIT = 8
_FIELD_LIMIT = 20_000

_TIMESTAMP = ".heat.v1.Timestamp"
_TYPES = {
    FieldDescriptorProto.TYPE_DOUBLE: ("fixed64", "float64"),
    FieldDescriptorProto.TYPE_FLOAT: ("fixed32", "float32"),
    FieldDescriptorProto.TYPE_INT64: ("varint64", "int64"),
    FieldDescriptorProto.TYPE_UINT64: ("varint64", "uint64"),
    FieldDescriptorProto.TYPE_INT32: ("varint32", "int32"),
    FieldDescriptorProto.TYPE_UINT32: ("varint32", "uint32"),
    FieldDescriptorProto.TYPE_FIXED64: ("fixed64", "uint64"),
    FieldDescriptorProto.TYPE_FIXED32: ("fixed32", "uint32"),
    FieldDescriptorProto.TYPE_SFIXED64: ("fixed64", "int64"),
    FieldDescriptorProto.TYPE_SFIXED32: ("fixed32", "int32"),
    FieldDescriptorProto.TYPE_SINT64: ("varint64", "int64"),
    FieldDescriptorProto.TYPE_SINT32: ("varint32", "int32"),
    FieldDescriptorProto.TYPE_BOOL: ("varint32", "bool"),
    FieldDescriptorProto.TYPE_ENUM: ("varint32", "label"),
    FieldDescriptorProto.TYPE_STRING: ("text", "text"),
    FieldDescriptorProto.TYPE_BYTES: ("text", "bytes"),
}


class Texts:
    """The values of a batch's text and bytes fields."""

    def __init__(self, stored: list[bytes]) -> None:
        self.stored = stored

    @cached_property
    def decoded(self) -> list[str]:
        return [text.decode(errors="replace") for text in self.stored]


@dataclass(frozen=True)
class _Leaf:
    """Makes one column of the decoder's bits."""

    heading: Heading
    labels: dict[int, str] | None = None
    is_zigzag: bool = False
    inner: Sequence["_Leaf"] = ()

    def column(self, decoded: Iterator[NativeColumn], count: int, texts: Texts) -> Column:
        (bits, known), heading = next(decoded), self.heading
        if heading.type == "list":
            inner = [leaf.column(decoded, len(bits), texts) for leaf in self.inner]
            starts = np.searchsorted(bits, np.arange(count + 1, dtype=np.uint32)).astype(np.int32)
            return Column(heading, count, starts if len(bits) else None, inner=inner)
        if not len(bits):
            return Column(heading, count, None)
        if self.labels is not None:
            return Column(heading, count, *self._coded(bits.view(np.int32), known, self.labels))
        if heading.type in ("text", "bytes"):
            return Column(heading, count, bits, known, texts.decoded if heading.type == "text" else texts.stored)
        if heading.type == "bool":
            return Column(heading, count, bits != 0, known)
        if self.is_zigzag:
            bits = (bits >> 1) ^ -(bits & 1)
        return Column(heading, count, bits.view("int64" if heading.type == "time_ms" else heading.type), known)

    @staticmethod
    def _coded(
        numbers: NDArray[np.int32], known: NDArray[np.bool_] | None, labels: dict[int, str]
    ) -> tuple[NDArray[np.uint32], NDArray[np.bool_] | None, list[str]]:
        is_uniform = numbers.min() == numbers.max()
        present = np.unique(numbers[:1] if is_uniform else numbers)
        codes = np.zeros(len(numbers), np.uint32) if is_uniform else np.searchsorted(present, numbers).astype(np.uint32)
        return codes, known, [labels.get(number, str(number)) for number in present.tolist()]


@dataclass(frozen=True)
class TablePlan:
    name: str
    """The component's field in Component, such as world_position."""
    message_name: str
    native: NativeField
    leaves: list[_Leaf] = field(repr=False)

    @property
    def headings(self) -> list[Heading]:
        return [*KEY_HEADINGS, *(leaf.heading for leaf in self.leaves)]

    def columns(self, decoded: list[NativeColumn], count: int, texts: Texts) -> list[Column]:
        remaining = iter(decoded)
        return [leaf.column(remaining, count, texts) for leaf in self.leaves]


@lru_cache(maxsize=4)
def plan_tables(descriptors: bytes) -> dict[str, TablePlan]:
    """By table name. Raises ValueError if `descriptors` are not those of a recording."""
    try:
        return _Planner(FileDescriptorSet.FromString(descriptors)).tables()
    except (DecodeError, KeyError, TypeError) as error:
        raise ValueError(str(error)) from None


class _Planner:
    def __init__(self, descriptors: FileDescriptorSet) -> None:
        self._messages: dict[str, DescriptorProto] = {}
        self._enums: dict[str, dict[int, str]] = {}
        self._field_count = 0
        for file in descriptors.file:
            self._declare(f".{file.package}", file.message_type, file.enum_type)

    def _declare(self, scope: str, messages: Sequence[DescriptorProto], enums: Sequence[Any]) -> None:
        for enum in enums:
            self._enums[f"{scope}.{enum.name}"] = {v.number: short_label(enum.name, v.name) for v in enum.value}
        for message in messages:
            self._messages[f"{scope}.{message.name}"] = message
            self._declare(f"{scope}.{message.name}", message.nested_type, message.enum_type)

    def tables(self) -> dict[str, TablePlan]:
        tables = {}
        for member in self._fields(".heat.v1.Component"):
            native, leaves = self._message(member.type_name, "", None, 0)
            leaves = _named_apart(leaves, member.name)
            message_name = member.type_name.rpartition(".")[2]
            tables[member.name] = TablePlan(
                member.name, message_name, (member.number, False, "message", native), leaves
            )
        return tables

    def _fields(self, message_name: str) -> list[FieldDescriptorProto]:
        fields = sorted(self._messages[message_name].field, key=lambda described: described.number)
        self._field_count += len(fields)
        numbers = {described.number for described in fields if 0 < described.number <= _HIGHEST_FIELD_NUMBER}
        # A table's name becomes a file's, so it must not be able to lead anywhere.
        are_named = all(isinstance(f.name, str) and f.name.isascii() and f.name.isidentifier() for f in fields)
        if len(numbers) != len(fields) or self._field_count > _FIELD_LIMIT or not are_named:
            raise ValueError(f"{message_name} is not a valid message")
        return fields

    def _message(self, name: str, prefix: str, unit: str | None, depth: int) -> tuple[list[NativeField], list[_Leaf]]:
        """Nested messages are flattened: velocity.x becomes velocity_x."""
        if depth > _DEPTH_LIMIT:
            raise ValueError(f"{name} is nested too deeply")
        natives, leaves = [], []
        for described in self._fields(name):
            own_unit = str(described.options.Extensions[cast(Any, options_pb2.unit)]) or unit
            is_list = described.label == FieldDescriptorProto.LABEL_REPEATED
            column_name = prefix + described.name
            kind, inner, found = self._value(described, "" if is_list else column_name, own_unit, depth)
            natives.append((described.number, is_list, kind, inner))
            if is_list and not found:
                raise ValueError(f"{name} has a list of nothing")
            headings = tuple(leaf.heading for leaf in found)
            leaves += [_Leaf(Heading(column_name, "list", own_unit, headings), inner=found)] if is_list else found
        return natives, leaves

    def _value(
        self, described: FieldDescriptorProto, name: str, unit: str | None, depth: int
    ) -> tuple[str, list[NativeField], list[_Leaf]]:
        if described.type_name == _TIMESTAMP:
            return "message", [(1, False, "time", [])], [_Leaf(Heading(name, "time_ms"))]
        if described.type == FieldDescriptorProto.TYPE_MESSAGE:
            return "message", *self._message(described.type_name, name and f"{name}_", unit, depth + 1)
        kind, type_name = _TYPES[described.type]
        labels = self._enums[described.type_name] if type_name == "label" else None
        is_zigzag = described.type in (FieldDescriptorProto.TYPE_SINT32, FieldDescriptorProto.TYPE_SINT64)
        return kind, [], [_Leaf(Heading(name, type_name, unit), labels, is_zigzag)]


def _named_apart(leaves: list[_Leaf], table_name: str) -> list[_Leaf]:
    """A field whose name is taken, such as `time`, gets the table's name before it."""
    taken, named = {heading.name for heading in KEY_HEADINGS}, []
    for leaf in leaves:
        name = leaf.heading.name
        while name in taken:
            name = f"{table_name}_{name}"
        taken.add(name)
        named.append(replace(leaf, heading=replace(leaf.heading, name=name)))
    return named

"""The parts of a plan, each of which fills one field. The Rust reader takes them by these attribute names."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, ClassVar, TypeAlias

import numpy as np
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from heat_engine.engine.columns import INTEGER_FIELD_TYPES
from heat_engine.engine.limits import LIST_LIMIT, MESSAGE_LIMIT_BYTES
from heat_engine.engine.objects import values
from heat_engine.engine.objects.values import Plain, Scalar, TooLargeError, UnfitError
from heat_engine.engine.units import Conversion


@dataclass(frozen=True)
class Path:
    """The way from an entity, or from a list's element, to a value."""

    component: str
    text: str
    """From the entity on, as an error shows it."""
    steps: tuple[str | int, ...]
    """Each is an attribute's name, a mapping's key or a sequence's index."""

    def follow(self, value: Any) -> Any:
        for step in self.steps:
            if value is None:
                break
            value = value[step] if isinstance(step, int) or isinstance(value, Mapping) else getattr(value, step)
        return value


@dataclass(frozen=True)
class Leaf:
    """An attribute that fills a scalar field."""

    field: FieldDescriptor
    kind: Scalar
    path: Path
    unit: str | None = None
    conversion: Conversion = Conversion()  # noqa: RUF009  # It is immutable.

    @property
    def bounds(self) -> tuple[int, int]:
        """The least value of an integer field, and one more than its greatest."""
        limits = np.iinfo(INTEGER_FIELD_TYPES[self.field.type])
        return limits.min, limits.max + 1

    def plain(self, value: Any) -> Plain:
        """`value` as a builtin that fits the field, still in its own unit, or None if it is unknown."""
        if value is None or (isinstance(value, float | np.floating) and math.isnan(value)):
            return None
        match self.kind:
            case "text":
                return values.text(value) or None
            case "bytes":
                return values.data(value) or None
            case "id":
                return values.key(value) or None
            case "enum":
                assert self.field.enum_type
                return None if isinstance(value, str) and not value else values.enum_number(value, self.field.enum_type)
            case "integer":
                return values.integer(value, self.conversion, self.bounds)
        return None if math.isnan(number := values.number(value)) else number

    def key_text(self, value: Any) -> str:
        """The entity's own key, which cannot be unknown."""
        if (text := self.plain(value)) is None:
            raise UnfitError(f"every entity needs a key, and this one's is {value!r}")
        return str(text)


@dataclass(frozen=True)
class Constant:
    """A value that is written wherever its message holds something known."""

    kind: ClassVar[str] = "constant"
    field: FieldDescriptor
    value: float

    @property
    def encoded(self) -> bytes:
        assert self.field.containing_type
        return GetMessageClass(self.field.containing_type)(**{self.field.name: self.value}).SerializeToString()


@dataclass(frozen=True)
class Nested:
    """A message, which is left out if nothing in it is known."""

    kind: ClassVar[str] = "message"
    field: FieldDescriptor
    parts: tuple["Part", ...]
    """In the order of their field numbers."""


@dataclass(frozen=True)
class Each:
    """An attribute each of whose elements fills one message of a repeated field."""

    kind: ClassVar[str] = "list"
    field: FieldDescriptor
    path: Path
    parts: tuple["Part", ...]

    @property
    def paths(self) -> list[Path]:
        return list(paths_of(self.parts))

    def elements(self, value: Any) -> tuple[Any, ...]:
        if isinstance(value, str | bytes) or not isinstance(value, Iterable):
            raise values.unfit(value, "a list")
        elements = tuple(islice(value.values() if isinstance(value, Mapping) else value, LIST_LIMIT + 1))
        if len(elements) > LIST_LIMIT:
            raise TooLargeError(f"the list has more than {LIST_LIMIT:,} elements")
        return elements


Part: TypeAlias = Leaf | Constant | Nested | Each


@dataclass(frozen=True)
class EntityField:
    """What an entity has of one field of its Entity message: its name, or its components of one type."""

    limit_bytes: ClassVar[int] = MESSAGE_LIMIT_BYTES
    part: Part
    path: Path
    """The first that fills it."""
    component: type[Message] | None = None
    number: int = 0
    """The component's field number in Component."""

    def refuse_size(self) -> None:
        raise TooLargeError(f"it is larger than {self.limit_bytes >> 20} MiB")


def paths_of(parts: Iterable[Part]) -> Iterator[Path]:
    """Those that start from the same object, and so none within a list."""
    for part in parts:
        if isinstance(part, Nested):
            yield from paths_of(part.parts)
        elif not isinstance(part, Constant):
            yield part.path

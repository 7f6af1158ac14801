"""What an attribute's value may be for each kind of field, and the builtin value that stands for it."""

import math
import re
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from typing import Any, Literal, TypeAlias
from uuid import UUID

import numpy as np
from google.protobuf.descriptor import EnumDescriptor

from heat_engine.engine.units import Conversion

Scalar: TypeAlias = Literal["double", "float", "bool", "integer", "enum", "text", "bytes", "id"]
Plain: TypeAlias = float | str | bytes | None

CASTS: dict[type, Callable[[Any], Plain]] = {
    **{np.dtype(code).type: int for code in np.typecodes["AllInteger"]},
    **{np.dtype(code).type: float for code in np.typecodes["Float"]},
    np.bool_: bool,
    np.str_: str,
    np.bytes_: bytes,
}
"""The builtin type of which each of NumPy's scalars is another form."""

_SURROGATE = re.compile("[\ud800-\udfff]")


class UnfitError(Exception):
    """A value is of the wrong type for its field, or outside its range."""


class TooLargeError(Exception):
    """A list or a component is past the engine's limit."""


def unfit(value: object, wanted: str) -> UnfitError:
    shown = f" {value!r:.60}" if isinstance(value, str | float | Enum) or _is_short_integer(value) else ""
    return UnfitError(f"expected {wanted}, found {type(value).__name__}{shown}")


def _is_short_integer(value: object) -> bool:
    return isinstance(value, int) and value.bit_length() <= 128


def number(value: Any) -> float:
    value = _unwrapped(value)
    if isinstance(value, str | bytes) or not (hasattr(value, "__float__") or hasattr(value, "__index__")):
        raise unfit(value, "a number")
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise unfit(value, "a number that a float can hold") from None


def integer(value: Any, conversion: Conversion, bounds: tuple[int, int]) -> float | None:
    """A number that, once converted and rounded, is at least the first bound and less than the second."""
    value = _unwrapped(value)
    if isinstance(value, int) and conversion == Conversion():
        plain = converted = float(value) if isinstance(value, bool) else int(value)
    elif math.isnan(plain := number(value)):
        return None
    else:
        converted = conversion.apply(plain)
    if abs(converted) == math.inf or not bounds[0] <= round(converted) < bounds[1]:
        raise unfit(value, f"a number from {bounds[0]} to {bounds[1] - 1}")
    return plain


def text(value: Any) -> str:
    """An enum's member is its value if that is text, or else its name. What is not valid becomes U+FFFD."""
    if isinstance(value, Enum):
        value = value.value if isinstance(value.value, str) else value.name or ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if not isinstance(value, str):
        raise unfit(value, "text")
    return _SURROGATE.sub("\ufffd", str.__str__(value))


def data(value: Any) -> bytes:
    if not isinstance(value, bytes | bytearray | memoryview):
        raise unfit(value, "bytes")
    return bytes(value)


def key(value: Any) -> str:
    """The text that is hashed for an entity's id."""
    value = _unwrapped(value)
    if isinstance(value, str | bytes):
        return text(value)
    if isinstance(value, UUID):
        return str(value)
    if (whole := _whole(value)) is None:
        raise unfit(value, "a key, which is an integer, text or a UUID")
    return str(whole)


def enum_number(value: Any, enum: EnumDescriptor) -> int:
    """From a number or a name. A member of a Python enum goes by its name if the schema has that, else by its value."""
    numbers = _numbers_by_name(enum)
    names = [value.name, value.value] if isinstance(value, Enum) else [value]
    for name in names:
        if isinstance(name, str) and (found := numbers.get(_bare(name))) is not None:
            return found
    whole = _whole(names[-1])
    # The schema's enums are open, but a member whose name and number are both foreign is a mistake.
    if whole is None or not (whole in enum.values_by_number if isinstance(value, Enum) else -(2**31) <= whole < 2**31):
        known = ", ".join(_short_name(enum, member.name) for member in enum.values)
        raise unfit(value, f"a {enum.name}, which is one of {known}, or its number")
    return whole


def _unwrapped(value: Any) -> Any:
    return value.value if isinstance(value, Enum) else value


def _whole(value: Any) -> int | None:
    """A data frame holds integers as floats when some are missing."""
    if isinstance(value, float | np.floating):
        return int(value) if float(value).is_integer() else None
    return int(value) if isinstance(value, int | np.integer) and not isinstance(value, bool) else None


@cache
def _numbers_by_name(enum: EnumDescriptor) -> Mapping[str, int]:
    return {_bare(name): each.number for each in enum.values for name in (each.name, _short_name(enum, each.name))}


def _short_name(enum: EnumDescriptor, name: str) -> str:
    """`name` without the enum's own name before it."""
    return re.sub(f"^{'_?'.join(enum.name.upper())}_", "", name)


def _bare(name: str) -> str:
    return re.sub("[ _-]", "", name).upper()

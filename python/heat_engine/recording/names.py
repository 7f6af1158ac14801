"""The short names that readers give to enum values, types and times."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache

from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper

from heat_engine.schema import DisEntityType

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def short_label(enum_name: str, value_name: str) -> str:
    """FIRED for TRACKING_EVENT_TYPE_FIRED of TrackingEventType."""
    prefix = "_?".join(map(re.escape, enum_name.upper()))
    return re.sub(f"^{prefix}_", "", value_name)


@cache
def _labels(enum: EnumTypeWrapper) -> dict[int, str]:
    return {number: short_label(enum.DESCRIPTOR.name, name) for name, number in enum.items()}


def label(enum: EnumTypeWrapper, number: int) -> str:
    """A value's short name, or its number if this release does not know it."""
    return _labels(enum).get(number) or str(number)


def stated_label(enum: EnumTypeWrapper, number: int) -> str | None:
    """The same, but None for UNSPECIFIED."""
    return label(enum, number) if number else None


def dis_type_text(codes: DisEntityType) -> str | None:
    """Such as 1.2.225.20.1.0.0."""
    values = [getattr(codes, field.name) for field in codes.DESCRIPTOR.fields]
    return ".".join(map(str, values)) if any(values) else None


def moment(time_ns: int) -> datetime:
    return EPOCH + timedelta(microseconds=time_ns // 1000)

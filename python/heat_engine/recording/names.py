"""The short names that readers give to enum values and times."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache

from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def short_label(enum_name: str, value_name: str) -> str:
    """FIRED for TRACKING_EVENT_TYPE_FIRED of TrackingEventType."""
    prefix = "_?".join(map(re.escape, enum_name.upper()))
    return re.sub(f"^{prefix}_", "", value_name)


@cache
def labels(enum: EnumTypeWrapper) -> dict[int, str]:
    """The short name of each value, by its number."""
    return {number: short_label(enum.DESCRIPTOR.name, name) for name, number in enum.items()}


def label(enum: EnumTypeWrapper, number: int) -> str:
    """A value's short name, or its number if this release does not know it."""
    return labels(enum).get(number) or str(number)


def moment(time_ns: int) -> datetime:
    return EPOCH + timedelta(microseconds=time_ns // 1000)

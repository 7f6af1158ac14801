"""An entity's state, as protobuf messages."""

from typing import NamedTuple

from google.protobuf.message import Message

from heat_engine import schema
from heat_engine.nanoseconds import NS_PER_MS


class EntityKey(NamedTuple):
    """What tells an entity from all others. Its id alone is unique only within a station."""

    station: str
    id: int


def shift_times(message: Message, offset_ms: int) -> None:
    """Adds to every Timestamp in `message`."""
    if isinstance(message, schema.Timestamp):
        message.unix_milliseconds = max(-(1 << 63), min(message.unix_milliseconds + offset_ms, (1 << 63) - 1))
        return
    for field, value in message.ListFields():
        if field.message_type:
            for inner in value if field.is_repeated else [value]:
                shift_times(inner, offset_ms)


def move(entity: schema.Entity, pose: tuple[float, float, float | None, list[float] | None], time_ns: int) -> None:
    """Gives an entity the latitude, longitude, altitude and angles to which it was dead-reckoned."""
    for position in (held.world_position for held in entity.components if held.HasField("world_position")):
        position.latitude, position.longitude, altitude, angles = pose
        if altitude is not None:
            position.altitude = altitude
        if angles:
            position.heading, position.pitch, position.roll = angles
        position.report_time.unix_milliseconds = time_ns // NS_PER_MS
        position.ClearField("utm")

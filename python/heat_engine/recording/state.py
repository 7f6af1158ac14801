"""Looking into an entity's state."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from google.protobuf.message import Message

from heat_engine import schema
from heat_engine.recording.names import dis_type_text, stated_label


class EntityKey(NamedTuple):
    """Ids are unique only within a station."""

    station: str
    id: int


def component(entity: schema.Entity | None, name: str) -> Any:
    """The first component that has this name in Component, or None."""
    for held in entity.components if entity else ():
        if held.WhichOneof("data") == name:
            return getattr(held, name)
    return None


def operator_of(entity: schema.Entity | None) -> str | None:
    user = component(entity, "heat_user")
    return (user.user_name or user.display_name or None) if user else None


def shift_times(message: Message, offset_ms: int) -> None:
    """Adds to every Timestamp in `message`."""
    if isinstance(message, schema.Timestamp):
        message.unix_milliseconds = max(-(1 << 63), min(message.unix_milliseconds + offset_ms, (1 << 63) - 1))
        return
    for field, value in message.ListFields():
        if field.message_type:
            for inner in value if field.is_repeated else [value]:
                shift_times(inner, offset_ms)


@dataclass(frozen=True, slots=True)
class Life:
    """An entity from its arrival to its removal, described as it last was."""

    number: int
    """Counts from 1 in one reading. An entity that returns has another."""
    station: str
    first_time: int
    last_time: int
    removed_time: int | None
    updates: int
    entity_id: int
    entity_name: str
    side: str | None
    kind: str | None
    domain: str | None
    airframe: str | None
    type_name: str | None
    dis_type: str | None
    operator: str | None
    killed: bool | None


def describe(entity: schema.Entity) -> dict[str, Any]:
    """The fields of a `Life` that come from its state."""
    parts = {(name := held.WhichOneof("data")): name and getattr(held, name) for held in entity.components}
    unit = parts.get("unit_type") or schema.UnitTypeComponent()
    combat = parts.get("combat_state") or schema.CombatStateComponent()
    health = parts.get("health") or schema.HealthComponent()
    return {
        "entity_id": entity.id,
        "entity_name": entity.name,
        "side": stated_label(schema.ForceAffiliation, combat.affiliation),
        "kind": stated_label(schema.UnitKind, unit.kind),
        "domain": stated_label(schema.UnitDomain, unit.domain),
        "airframe": stated_label(schema.AirframeType, unit.airframe),
        "type_name": unit.type_name or None,
        "dis_type": dis_type_text(unit.dis_type),
        "operator": operator_of(entity) if "heat_user" in parts else None,
        "killed": health.killed if health.HasField("killed") else None,
    }

"""Occurrences: each TrackingEvent with its payload, and with the entities that it names looked up."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from heat_engine import schema
from heat_engine.recording.names import label
from heat_engine.storage import TIME_LIMIT_NS

# The payload's fields that name the other party, the most telling first.
_OTHER_PARTY_FIELDS = (
    "target_entity_id",
    "firing_entity_id",
    "other_entity_id",
    "emitter_entity_id",
    "jammer_entity_id",
    "threat_entity_id",
)


@dataclass(frozen=True, slots=True)
class Party:
    """An entity as it was when something happened. Of one that was never published, only the id is known."""

    id: int
    name: str | None = None
    side: str | None = None
    """FRIENDLY, HOSTILE, NEUTRAL or another value of ForceAffiliation."""
    _life: int | None = field(default=None, repr=False, compare=False)
    _is_selected: bool = field(default=True, repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Occurrence:
    """One thing that happened."""

    time_ns: int
    simulation_time_seconds: float | None
    station: str
    verb: str
    """FIRED, HIT or another value of TrackingEventType."""
    entity: Party | None
    """None if it concerns the whole exercise."""
    payload: Any
    """The message with the detail, such as a FiredEvent, or None."""
    parties: Mapping[str, Party]
    """The entities that the payload names, by its field, such as target_entity_id."""

    @property
    def other(self) -> Party | None:
        """The target of a shot or a lock, the shooter of a hit, the jammer of a victim, and so on."""
        return next((self.parties[name] for name in _OTHER_PARTY_FIELDS if name in self.parties), None)


def is_selected(occurrence: Occurrence) -> bool:
    parties = [*occurrence.parties.values(), *filter(None, [occurrence.entity])]
    return not parties or any(party._is_selected for party in parties)


def pairs(events: Sequence[schema.EntityEvent]) -> Iterator[Sequence[schema.EntityEvent]]:
    """Each TrackingEvent, with the payload that follows it if that is its own. A payload alone is no occurrence."""
    for number, event in enumerate(events):
        if event.HasField("tracking_event"):
            pair = events[number : number + 2]
            tracking, data = event.tracking_event, pair[-1].entity_data_event
            is_own = (data.entity_id, data.event_type) == (tracking.entity_id, tracking.event_type)
            yield pair if is_own and pair[-1].HasField("entity_data_event") else pair[:1]


def occurrence_of(
    pair: Sequence[schema.EntityEvent], station: str, frame_ns: int, party: Callable[[int], Party]
) -> Occurrence:
    tracking, data = pair[0].tracking_event, pair[-1].entity_data_event
    kind = data.WhichOneof("event_data")
    payload: Any = getattr(data, kind) if kind else None
    references = _reference_fields(payload.DESCRIPTOR) if kind else ()
    time_ns = tracking.timestamp.unix_milliseconds * 1_000_000
    return Occurrence(
        time_ns if tracking.HasField("timestamp") and 0 <= time_ns < TIME_LIMIT_NS else frame_ns,
        tracking.simulation_time_seconds if tracking.HasField("simulation_time_seconds") else None,
        station,
        label(schema.TrackingEventType, tracking.event_type),
        party(tracking.entity_id) if tracking.entity_id else None,
        payload,
        {name: party(id_) for name in references if (id_ := getattr(payload, name))},
    )


def dis_event_key(payload: Any) -> tuple[int, int, int] | None:
    """The id that ties a DIS shot to its detonation, if the payload has one."""
    event = getattr(payload, "dis_event_id", None)
    key = (event.site, event.application, event.event) if event else None
    return key if key != (0, 0, 0) else None


@cache
def _reference_fields(payload: Any) -> list[str]:
    return [field.name for field in payload.fields if field.name.endswith("_entity_id")]

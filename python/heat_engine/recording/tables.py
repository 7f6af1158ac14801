"""The tables of a recording: one for each component, and entities, events and engagements."""

import json
from collections.abc import Collection, Iterator
from dataclasses import fields
from difflib import get_close_matches
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from heat_engine.errors import UsageError
from heat_engine.recording.columns import Heading, Rows, rows_of
from heat_engine.recording.engagements import Engagement
from heat_engine.recording.events import Occurrence, Party
from heat_engine.recording.geodesy import Place
from heat_engine.recording.plan import KEY_HEADINGS, TablePlan, plan_tables
from heat_engine.recording.playback import BATCH_BYTES, Playback, Progress
from heat_engine.recording.selection import Selection
from heat_engine.recording.state import Life
from heat_engine.schema.reflection import descriptor_set
from heat_engine.storage import FileSet

TableName = str | type[Message]
"""entities, events, engagements, or a component: world_position, WorldPositionComponent or that class itself."""


def _headings(kind: str, names: str, unit: str | None = None) -> list[Heading]:
    return [Heading(name, kind, unit) for name in names.split()]


def _party_headings(role: str) -> list[Heading]:
    return [Heading(f"{role}_id", "uint64"), *_headings("label", f"{role}_name {role}_side")]


def _place_headings(role: str) -> list[Heading]:
    return [
        *_headings("float64", f"{role}_latitude {role}_longitude", "deg"),
        Heading(f"{role}_altitude", "float64", "m"),
    ]


SUMMARY_HEADINGS = {
    "entities": [
        *KEY_HEADINGS[1:],
        *_headings("label", "side kind domain airframe type_name dis_type operator"),
        *_headings("time_ns", "first_time last_time removed_time"),
        Heading("updates", "int64"),
        Heading("killed", "bool"),
    ],
    "events": [
        *KEY_HEADINGS,
        *_headings("label", "entity_side verb"),
        *_party_headings("other"),
        Heading("simulation_time", "float64", "s"),
        Heading("payload_type", "label"),
        Heading("payload", "text"),
    ],
    "engagements": [
        *_headings("time_ns", "fired_time impact_time"),
        Heading("station", "label"),
        *_party_headings("shooter"),
        Heading("operator", "label"),
        *_party_headings("target"),
        Heading("friendly_fire", "bool"),
        *_headings("label", "weapon munition"),
        Heading("munition_id", "uint64"),
        Heading("rounds", "uint32"),
        Heading("range", "float64", "m"),
        Heading("time_of_flight", "float64", "s"),
        *_headings("label", "outcome result"),
        Heading("damage", "float64", "1"),
        Heading("victim_ids", "list", inner=(Heading("", "uint64"),)),
        Heading("victim_names", "list", inner=(Heading("", "text"),)),
        *_place_headings("origin"),
        *_place_headings("impact"),
        Heading("seen_by", "list", inner=(Heading("", "text"),)),
    ],
}


class Tables:
    """The tables that a set of files can give."""

    def __init__(self, files: FileSet) -> None:
        self._files = files
        newest = max(files.files, key=lambda file: len(file.descriptors))
        try:
            self.plans: dict[str, TablePlan] = plan_tables(newest.descriptors)
        except ValueError:
            newest.note_damage("its schema cannot be read")
            self.plans = plan_tables(descriptor_set())
        self.headings = {name: plan.headings for name, plan in self.plans.items()} | SUMMARY_HEADINGS

    def name_of(self, table: TableName) -> str:
        asked = table if isinstance(table, str) else table.DESCRIPTOR.name
        by_message = {plan.message_name.lower(): name for name, plan in self.plans.items()}
        if (name := by_message.get(asked.lower(), asked.lower())) not in self.headings:
            nearest = get_close_matches(name, self.headings, 1, 0)[0]
            raise UsageError(f"there is no table '{asked}': the nearest is {nearest}")
        return name

    def read(
        self,
        selection: Selection,
        names: Collection[str],
        size_bytes: int = BATCH_BYTES,
        progress: Progress | None = None,
    ) -> Iterator[tuple[str, Rows]]:
        """Each table's rows, some at a time, in one pass."""
        playback = Playback(
            self._files,
            selection,
            [self.plans[name] for name in names if name not in SUMMARY_HEADINGS],
            with_events="events" in names,
            with_engagements="engagements" in names,
            with_lives="entities" in names,
        )
        for batch in playback.batches(size_bytes, progress):
            while batch.tables:
                yield batch.tables.popitem()
            for name, records in (
                ("entities", list(map(_life_record, batch.lives))),
                ("events", list(map(_event_record, batch.events))),
                ("engagements", list(map(_engagement_record, batch.engagements))),
            ):
                if records:
                    yield name, rows_of(SUMMARY_HEADINGS[name], records)


def _life_record(life: Life) -> dict[str, Any]:
    return {field.name: getattr(life, field.name) for field in fields(life)}


def _party_record(role: str, party: Party | None) -> dict[str, Any]:
    return {f"{role}_id": party.id, f"{role}_name": party.name, f"{role}_side": party.side} if party else {}


def _place_record(role: str, place: Place | None) -> dict[str, Any]:
    return {f"{role}_{name}": value for name, value in place._asdict().items()} if place else {}


def _event_record(event: Occurrence) -> dict[str, Any]:
    record = _party_record("entity", event.entity) | _party_record("other", event.other)
    record |= {"time": event.time_ns, "station": event.station, "verb": event.verb}
    record["simulation_time"] = event.simulation_time_seconds
    if event.payload is not None:
        detail = MessageToDict(event.payload, preserving_proto_field_name=True)
        record |= {"payload_type": event.payload.DESCRIPTOR.name, "payload": json.dumps(detail, ensure_ascii=False)}
    return record


def _engagement_record(shot: Engagement) -> dict[str, Any]:
    same = ("operator", "friendly_fire", "weapon", "munition", "munition_id", "rounds", "result", "damage")
    return {
        "fired_time": shot.fired_ns,
        "impact_time": shot.impact_ns,
        "station": shot.stations[0],
        "seen_by": shot.stations,
        "range": shot.range_m,
        "time_of_flight": shot.time_of_flight_seconds,
        "outcome": shot.outcome.value,
        "victim_ids": [victim.id for victim in shot.victims],
        "victim_names": [victim.name for victim in shot.victims],
        **{name: getattr(shot, name) for name in same},
        **_party_record("shooter", shot.shooter),
        **_party_record("target", shot.target),
        **_place_record("origin", shot.origin),
        **_place_record("impact", shot.impact),
    }

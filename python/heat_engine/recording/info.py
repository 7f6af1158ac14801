"""What a recording holds, in totals."""

import json
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from heat_engine import _native, file_format
from heat_engine.errors import RecordingError
from heat_engine.file_format import Note
from heat_engine.recording.recording import Recording, StoredFrame, StoredRecord
from heat_engine.schema import TrackingEventType
from heat_engine.schema.reflection import COMPONENT_FIELDS


@dataclass
class RecordingInfo:
    path: str
    size_bytes: int
    format_version: int
    station: str | None
    source: str | None
    mission: str | None
    user: str | None
    start_time_ns: int
    settings: dict[str, Any]
    duration_seconds: float = 0
    frames: int = 0
    keyframes: int = 0
    entities: int = 0
    """How many different ids were published."""
    entity_updates: int = 0
    components: dict[str, int] = field(default_factory=dict)
    """How often each was published."""
    events: dict[str, int] = field(default_factory=dict)
    """Occurrences by verb."""
    notes: list[Note] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    losses: dict[str, int] = field(default_factory=dict)
    fault: str | None = None
    """Why the file could not be read to its end."""


def read_info(path: str | PathLike[str]) -> RecordingInfo:
    """Reads a whole recording and totals it."""
    recording, tally = Recording(path), _native.Tally()
    try:
        info = _from_header(recording)
    except (KeyError, ValueError):
        raise RecordingError(f"cannot read {path}: its header is damaged") from None
    try:
        for item in recording.stored():
            if isinstance(item, StoredFrame):
                _add_frame(info, tally, item)
            else:
                _add_record(info, item)
    except (KeyError, ValueError) as error:
        recording.fault = f"it is damaged: {error}"
    info.fault = recording.fault
    info.entities, info.entity_updates = tally.entity_count, tally.entity_update_count
    names = {member.number: name.rpartition(".")[2] for name, member in COMPONENT_FIELDS.items()}
    counts = enumerate(tally.component_counts)
    info.components = {names.get(number, f"component {number}"): count for number, count in counts if count}
    info.events = {verb_name(verb): count for verb, count in tally.event_counts.items()}
    return info


def verb_name(verb: int) -> str:
    """FIRED for TRACKING_EVENT_TYPE_FIRED."""
    if verb not in TrackingEventType.values():
        return f"verb {verb}"
    return TrackingEventType.Name(verb).removeprefix("TRACKING_EVENT_TYPE_")


def _from_header(recording: Recording) -> RecordingInfo:
    header = recording.header
    return RecordingInfo(
        path=str(recording.path),
        size_bytes=recording.path.stat().st_size,
        format_version=int(header["format_version"]),
        station=header.get("station"),
        source=header.get("source"),
        mission=header.get("mission"),
        user=header.get("user"),
        start_time_ns=int(header["start_time_ns"]),
        settings=json.loads(header["settings"]),
    )


def _add_frame(info: RecordingInfo, tally: _native.Tally, frame: StoredFrame) -> None:
    if frame.topic == file_format.KEYFRAMES_TOPIC:
        info.keyframes += 1
    elif frame.topic == file_format.FRAMES_TOPIC:
        tally.add(frame.data)
        info.frames += 1
        info.duration_seconds = (frame.time_ns - info.start_time_ns) / 1e9


def _add_record(info: RecordingInfo, record: StoredRecord) -> None:
    name, fields = record

    def counters(prefix: str) -> dict[str, int]:
        return {key.removeprefix(prefix): int(count) for key, count in fields.items() if key.startswith(prefix)}

    if name == file_format.NOTE_RECORD:
        info.notes.append(Note(int(fields["time_ns"]), fields["kind"], fields["text"]))
    elif name == file_format.COUNTERS_RECORD:
        info.counts, info.losses = counters(file_format.COUNT_PREFIX), counters(file_format.LOSS_PREFIX)

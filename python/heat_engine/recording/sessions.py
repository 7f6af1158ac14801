"""What a recording says beside its frames: its capture sessions, with their notes and counters."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from heat_engine import file_format
from heat_engine.file_format import Note
from heat_engine.recording.file import RecordingFile, checked_time_ns


@dataclass
class Session:
    """One capture session of one station, however many files it was split into."""

    station: str
    id: str
    start_time_ns: int
    format_version: int = file_format.FORMAT_VERSION
    source: str | None = None
    mission: str | None = None
    user: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    parts: list[int] = field(default_factory=list)
    """The numbers of the files that were read, if the session was split."""
    notes: list[Note] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    losses: dict[str, int] = field(default_factory=dict)


def read_sessions(files: Iterable[RecordingFile]) -> list[Session]:
    """In the order of their starts. `files` are in time order, so that the last running totals hold."""
    sessions: dict[tuple[str, str], Session] = {}
    for file in files:
        span_ns = file.span_ns() or (0, 0)
        for name, fields in file.records:
            if name in (file_format.HEADER_RECORD, file_format.NOTE_RECORD, file_format.COUNTERS_RECORD):
                key = fields.get("station", ""), fields.get("session_id", "")
                try:
                    _add_record(sessions.setdefault(key, Session(*key, span_ns[0])), name, fields)
                except (KeyError, ValueError, RecursionError):
                    file.note_damage(f"a {name} record is malformed")
        for station in set(file.stations) - {station for station, _ in sessions}:
            sessions[station, ""] = Session(station, "", span_ns[0])
    for session in sessions.values():
        session.notes = sorted(dict.fromkeys(session.notes), key=lambda note: note.time_ns)
    return sorted(sessions.values(), key=lambda session: (session.start_time_ns, session.station))


def _add_record(session: Session, name: str, fields: Mapping[str, str]) -> None:
    def counters(prefix: str) -> dict[str, int]:
        return {key.removeprefix(prefix): int(count) for key, count in fields.items() if key.startswith(prefix)}

    if name == file_format.NOTE_RECORD:
        session.notes.append(Note(checked_time_ns(fields["time_ns"]), fields["kind"], fields["text"]))
    elif name == file_format.COUNTERS_RECORD:
        session.counts, session.losses = counters(file_format.COUNT_PREFIX), counters(file_format.LOSS_PREFIX)
    else:
        session.source, session.mission = fields.get("source"), fields.get("mission")
        session.user = session.user or fields.get("user")
        session.start_time_ns = checked_time_ns(fields["start_time_ns"])
        session.format_version = int(fields["format_version"])
        session.settings = json.loads(fields.get("settings", "{}"))
        if "part" in fields:
            session.parts.append(int(fields["part"]))

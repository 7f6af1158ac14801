"""What the report says of the recording itself: its sessions, its gaps and what it lacks."""

from collections.abc import Iterator
from typing import Any

from heat_engine.storage import NOT_CAPTURED_NOTE, OUTAGE_NOTE, SESSION_NOTE, NoteState, Session


def gaps_ns(sessions: list[Session], end_ns: int) -> Iterator[tuple[str, str, int, int, str]]:
    """The kind, station, start, end and cause of each pause and outage. One that never ended lasts to `end_ns`."""
    for session in sessions:
        later = [
            s.start_time_ns
            for s in sessions
            if s.station == session.station and s.start_time_ns > session.start_time_ns
        ]
        begun: dict[str, tuple[int, str]] = {}
        for note in session.notes:
            if kind := {SESSION_NOTE: "pause", OUTAGE_NOTE: "outage"}.get(note.kind):
                if note.state in (NoteState.PAUSED, NoteState.BEGAN):
                    begun.setdefault(kind, (note.time_ns, note.detail))
                elif kind in begun:
                    start_ns, cause = begun.pop(kind)
                    yield kind, session.station, start_ns, note.time_ns, cause
        for kind, (start_ns, cause) in begun.items():
            yield kind, session.station, start_ns, max(start_ns, min(later, default=end_ns)), cause


def session_facts(session: Session) -> dict[str, Any]:
    not_captured = [note.detail for note in session.notes if note.kind == NOT_CAPTURED_NOTE and note.detail]
    return {
        "station": session.station,
        "source": session.source,
        "mission": session.mission,
        "user": session.user,
        "losses": session.losses,
        "counts": session.counts,
        "notCaptured": list(dict.fromkeys(not_captured)),
    }

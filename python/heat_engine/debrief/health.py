"""What the report says of the recording itself: its sessions, its gaps and what it lacks."""

from collections.abc import Iterator
from typing import Any

from heat_engine.recording import Session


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
            if kind := {"session": "pause", "outage": "outage"}.get(note.kind):
                if note.text == "paused" or note.text.startswith("began"):
                    begun.setdefault(kind, (note.time_ns, note.text.partition(": ")[2]))
                elif kind in begun:
                    start_ns, cause = begun.pop(kind)
                    yield kind, session.station, start_ns, note.time_ns, cause
        for kind, (start_ns, cause) in begun.items():
            yield kind, session.station, start_ns, max(start_ns, min(later, default=end_ns)), cause


def session_facts(session: Session) -> dict[str, Any]:
    not_captured = [note.text for note in session.notes if note.kind == "not captured" and note.text != "nothing"]
    return {
        "station": session.station,
        "source": session.source,
        "mission": session.mission,
        "user": session.user,
        "losses": session.losses,
        "counts": session.counts,
        "notCaptured": list(dict.fromkeys(not_captured)),
    }

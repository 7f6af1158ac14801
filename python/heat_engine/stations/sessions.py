"""The capture sessions in some files, and the name and clock that each has in the joined one."""

import itertools
import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from heat_engine import file_format
from heat_engine.errors import UsageError
from heat_engine.file_format import COUNT_PREFIX, COUNTERS_RECORD, HEADER_RECORD, LOSS_PREFIX, NOTE_RECORD, Note
from heat_engine.recording.file import START, TIME_LIMIT_NS, RecordingFile, checked_time_ns

log = logging.getLogger("heat_engine")


@dataclass(eq=False)
class JoinedSession:
    """Its times are by the station's own clock, whatever offset an input gave them."""

    station: str
    id: str
    start_ns: int = TIME_LIMIT_NS
    clock_offset_ns: int = 0
    header: dict[str, str] = field(default_factory=dict)
    parts: set[int] = field(default_factory=set)
    notes: dict[Note, None] = field(default_factory=dict)
    """A set that keeps its order."""
    counters: dict[str, int] = field(default_factory=dict)
    tracks: list["Track"] = field(default_factory=list)

    def lose(self, what: str, count: int = 1) -> None:
        self.counters[LOSS_PREFIX + what] = self.counters.get(LOSS_PREFIX + what, 0) + count

    def header_fields(self) -> dict[str, str]:
        start = {"start_time_ns": str(self.start_ns + self.clock_offset_ns)}
        return {"format_version": str(file_format.FORMAT_VERSION)} | self.header | self._origin | start

    def note_fields(self) -> Iterator[dict[str, str]]:
        for note in sorted(self.notes, key=lambda note: note.time_ns):
            time_ns = note.time_ns + self.clock_offset_ns
            yield self._origin | {"time_ns": str(time_ns), "kind": note.kind, "text": note.text}

    def counter_fields(self) -> dict[str, str]:
        return self._origin | {name: str(count) for name, count in self.counters.items() if count}

    def has_frames_after(self, time_ns: int) -> bool:
        return any(track.has_frames_after(self, time_ns) for track in self.tracks)

    @property
    def _origin(self) -> dict[str, str]:
        return {"station": self.station, "session_id": self.id}


@dataclass(eq=False)
class Track:
    """One station's pair of channels in one input, on which its sessions follow one another."""

    file: RecordingFile
    station: str
    clock_offset_ns: int
    sessions: list[JoinedSession] = field(default_factory=list)

    def session_at(self, time_ns: int, sequence: int) -> JoinedSession:
        """One session's last frame may have the time of the next one's start, whose keyframe is number 0."""
        for session in reversed(self.sessions[1:]):
            if time_ns > session.start_ns or (time_ns == session.start_ns and sequence <= 1):
                return session
        return self.sessions[0]

    def has_frames_after(self, session: JoinedSession, time_ns: int) -> bool:
        later = self.sessions[self.sessions.index(session) + 1 :]
        end_ns = later[0].start_ns + self.clock_offset_ns if later else TIME_LIMIT_NS
        after_ns = time_ns + self.clock_offset_ns
        if min(end_ns, (self.file.span_ns(self.station) or (0, 0))[1]) <= after_ns:
            return False
        # A chunk's times are those of all its stations, so only the frames themselves can tell.
        place = self.file.last_keyframe_before(self.station, end_ns) or START
        return any(frame.time_ns > after_ns for frame in self.file.messages({self.station: place}, end_ns - 1))


def read_tracks(files: Iterable[RecordingFile]) -> tuple[list[Track], list[JoinedSession]]:
    """The sessions are in the order of their starts."""
    sessions: dict[str, JoinedSession] = {}
    tracks: list[Track] = []

    def session_of(track: Track, session_id: str) -> JoinedSession:
        session = sessions.setdefault(session_id or f"of {track.station}", JoinedSession(track.station, session_id))
        if session not in track.sessions:
            track.sessions.append(session)
            session.tracks.append(track)
        return session

    for file in files:
        by_station = {c.station: Track(file, c.station, c.clock_offset_ns) for c in file.channels.values()}
        for name, fields in file.records:
            if name in (HEADER_RECORD, NOTE_RECORD, COUNTERS_RECORD):
                station = fields.get("station", "")
                track = by_station.setdefault(station, Track(file, station, 0))
                try:
                    _add_record(session_of(track, fields.get("session_id", "")), name, fields, track.clock_offset_ns)
                except (KeyError, ValueError):
                    file.note_damage(f"a {name} record is malformed")
        for track in by_station.values():
            for session in track.sessions or [session_of(track, "")]:
                if not session.header:
                    first_ns = (file.span_ns(track.station) or (0, 0))[0]
                    session.start_ns = min(session.start_ns, first_ns - track.clock_offset_ns)
            tracks.append(track)
    for track in tracks:
        track.sessions.sort(key=lambda session: session.start_ns)
    return tracks, sorted(sessions.values(), key=lambda session: (session.start_ns, session.id))


def _add_record(session: JoinedSession, name: str, fields: Mapping[str, str], clock_offset_ns: int) -> None:
    if name == NOTE_RECORD:
        session.notes[Note(checked_time_ns(fields["time_ns"]) - clock_offset_ns, fields["kind"], fields["text"])] = None
    elif name == COUNTERS_RECORD:
        for key in fields:
            if key.startswith((LOSS_PREFIX, COUNT_PREFIX)):  # Running totals: the highest is the latest.
                session.counters[key] = max(session.counters.get(key, 0), int(fields[key]))
    else:
        session.start_ns = min(session.start_ns, checked_time_ns(fields["start_time_ns"]) - clock_offset_ns)
        session.header = {key: value for key, value in fields.items() if key != "part"} | session.header
        if "part" in fields:
            session.parts.add(int(fields["part"]))


def separate_namesakes(sessions: list[JoinedSession]) -> None:
    """Two recorders on one machine both take its name. Their entities must not mix, so the later is renamed."""
    taken = {session.station for session in sessions}
    lanes: dict[str, list[JoinedSession]] = {}
    """For each name, the latest session under it and under each name that was made from it."""
    for session in sessions:
        name, latest = session.station, lanes.setdefault(session.station, [])
        free = next((other for other in latest if not other.has_frames_after(session.start_ns)), None)
        if free:
            session.station, latest[latest.index(free)] = free.station, session
            continue
        if latest:
            session.station = next(new for number in itertools.count(2) if (new := f"{name}-{number}") not in taken)
            taken.add(session.station)
            log.warning("two recorders were station %s at the same time: the later is now %s", name, session.station)
        latest.append(session)


def set_clocks(sessions: list[JoinedSession], offsets_ns: Mapping[str, int]) -> dict[str, int]:
    """Gives each station's offset: the one that is asked for, or else the one that an input has."""
    clocks: dict[str, int] = {}
    for session in sessions:
        inherited_ns = next((track.clock_offset_ns for track in session.tracks if track.clock_offset_ns), 0)
        clocks[session.station] = offsets_ns.get(session.station, clocks.get(session.station) or inherited_ns)
    for session in sessions:
        session.clock_offset_ns = clocks[session.station]
        if session.clock_offset_ns and not 0 <= session.start_ns + session.clock_offset_ns < TIME_LIMIT_NS // 10 * 9:
            raise UsageError(f"the clock offset of {session.station} takes it outside the years 1970 to 2100")
    return dict(sorted(clocks.items()))

"""The capture sessions in files that are being joined, and the name and clock that each has in the result."""

import itertools
import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from heat_engine.errors import UsageError
from heat_engine.storage.file import START, RecordingFile
from heat_engine.storage.format import TIME_LIMIT_NS
from heat_engine.storage.session_files import Holding, SessionFiles
from heat_engine.storage.spans import Span

log = logging.getLogger("heat_engine")

_SEQUENCE_RANGE = 1 << 32


class JoinedSession(SessionFiles):
    """A session that is being copied. Its times are by the station's own clock, whatever offset an input gave them."""

    def __init__(self, holdings: list[Holding]) -> None:
        super().__init__(holdings)
        self.station, self.id = self.log.origin
        self.start_ns = self.log.header.start_time_ns
        self.clock_offset_ns = 0
        self.has_last_frames: bool | None = None
        """For a caller who knows better than the files do."""
        self.skipped_count = 0
        """How many frames are missing before the last that was copied."""
        self._last: tuple[int, int] | None = None
        """The sequence and time of that frame."""

    def leave_out_beginning(self) -> None:
        """What came before its first frame was not asked for, and so is not missing."""
        starts_ns = [
            max(span.start_ns, own.span.start_ns) + shift_ns
            for file, own, shift_ns in self.holdings
            if (span := file.span(own.origin.station))
        ]
        self.log.header = replace(self.log.header, excerpt_start_ns=min(starts_ns, default=None))

    def note_copied(self, is_keyframe: bool, sequence: int, time_ns: int) -> None:
        """Follows the sequence numbers, in which a jump is a missing stretch."""
        sequence_before, header = sequence - (not is_keyframe), self.log.header
        if self._last:
            last_sequence, last_ns = self._last
        else:
            begins_late = header.excerpt_start_ns is not None or (header.part or 1) > 1
            last_sequence, last_ns = sequence_before if begins_late else 0, self.log.span.start_ns
            if header.excerpt_start_ns is not None and time_ns > last_ns:
                self.log.missing.append(Span(last_ns, time_ns))
        if 0 < (skipped := (sequence_before - last_sequence) % _SEQUENCE_RANGE) < _SEQUENCE_RANGE // 2:
            self.skipped_count += skipped
            self.log.missing.append(Span(last_ns, time_ns))
        self._last = sequence, time_ns

    def missing_end(self) -> list[Span]:
        """What is missing after the last frame that was copied."""
        rest = Span(self._last[1] if self._last else self.log.span.start_ns, self.log.span.end_ns)
        if self.has_last_frames is None:
            return rest.without(self.held_spans())
        return [] if self.has_last_frames and not rest.is_open else [rest]

    def has_frames_after(self, time_ns: int) -> bool:
        return any(_has_frames_after(holding, time_ns - holding.shift_ns) for holding in self.holdings)


@dataclass(eq=False)
class Track:
    """One station's pair of channels in one input, on which its sessions follow one another."""

    sessions: list[JoinedSession] = field(default_factory=list)

    def session_at(self, time_ns: int, sequence: int) -> JoinedSession:
        """One session's last frame may have the time of the next one's start, whose keyframe is number 0."""
        for session in reversed(self.sessions[1:]):
            if time_ns > session.start_ns or (time_ns == session.start_ns and sequence <= 1):
                return session
        return self.sessions[0]


def read_sessions(files: Iterable[RecordingFile]) -> list[JoinedSession]:
    """The sessions in some files.

    In the order of their starts. A session is known by its id, as an earlier merge may have renamed its station.
    """
    holdings: dict[str, list[Holding]] = {}
    for file in files:
        for session_log in file.logs:
            station, session_id = session_log.origin
            holding = Holding(file, session_log, -file.clock_offsets_ns.get(station, 0))
            holdings.setdefault(session_id or f"of {station}", []).append(holding)
    return sorted(map(JoinedSession, holdings.values()), key=lambda session: (session.start_ns, session.id))


def lay_tracks(sessions: Iterable[JoinedSession]) -> dict[tuple[RecordingFile, str], Track]:
    """By input, and by the station's name there."""
    tracks: dict[tuple[RecordingFile, str], Track] = {}
    for session in sessions:
        for file, session_log, _ in session.holdings:
            tracks.setdefault((file, session_log.origin.station), Track()).sessions.append(session)
    return tracks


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
        inherited_ns = next((-holding.shift_ns for holding in session.holdings if holding.shift_ns), 0)
        clocks[session.station] = offsets_ns.get(session.station, clocks.get(session.station) or inherited_ns)
    for session in sessions:
        session.clock_offset_ns = clocks[session.station]
        if session.clock_offset_ns and not 0 <= session.start_ns + session.clock_offset_ns < TIME_LIMIT_NS // 10 * 9:
            raise UsageError(f"the clock offset of {session.station} takes it outside the years 1970 to 2100")
    return dict(sorted(clocks.items()))


def _has_frames_after(holding: Holding, time_ns: int) -> bool:
    file, station = holding.file, holding.log.origin.station
    end_ns = file.next_start_ns(holding.log)
    if min(end_ns, (file.span(station) or Span(0, 0)).end_ns) <= time_ns:
        return False
    # A chunk's times are those of all its stations, so only the frames themselves can tell.
    position = file.last_keyframe_before(station, end_ns) or START
    return any(frame.time_ns > time_ns for frame in file.messages({station: position}, end_ns - 1))

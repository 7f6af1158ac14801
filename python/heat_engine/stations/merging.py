"""Joins recordings into one, in time order."""

import heapq
import logging
import math
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from heat_engine import file_format
from heat_engine.errors import RecordingError, UsageError
from heat_engine.recording.file import START, RecordingFile, StoredFrame
from heat_engine.recording.playback import Progress, share_done
from heat_engine.stations.ledger import COLLECTOR_COUNTERS
from heat_engine.stations.sessions import JoinedSession, Track, read_tracks, separate_namesakes, set_clocks
from heat_engine.stations.writer import StationsWriter, check_output
from heat_engine.transports.naming import SUFFIX
from heat_engine.writing import staged

log = logging.getLogger("heat_engine")

PathText = str | os.PathLike[str]

_Order = tuple[int, int, str, int, bool]
"""Time, the session's start and id, sequence, and whether it is a keyframe."""


@dataclass(frozen=True)
class Merged:
    """A file that `merge` or `collect` wrote."""

    path: Path
    frame_counts: dict[str, int]
    """By station."""
    session_count: int
    duplicate_count: int
    """How many frames came more than once, and were written once."""
    losses: dict[str, int]
    """All that the file lacks, the stations' own losses included. Empty if nothing was lost."""


def merge(
    paths: PathText | Iterable[PathText],
    output: PathText,
    *,
    clock_offsets_seconds: Mapping[str, float] | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Merged:
    """Joins files, and the .mcap files of folders. `clock_offsets_seconds` are added to those stations' times.

    `progress` is called with the share that is done, from 0 to 1.
    """
    output, offsets_ns = Path(output), offsets_in_ns(clock_offsets_seconds)
    check_output(output, may_exist=overwrite)
    files, unreadable_count = _open_all([paths] if isinstance(paths, str | os.PathLike) else paths, output)
    joining = Joining(files, offsets_ns, progress)
    if unknown := sorted(offsets_ns.keys() - joining.clocks.keys()):
        raise UsageError(f"there is no station '{unknown[0]}' to offset: the stations are {', '.join(joining.clocks)}")
    joining.sessions[0].lose("files that could not be read", unreadable_count)
    return joining.write(output, overwrite=overwrite)


def offsets_in_ns(offsets_seconds: Mapping[str, float] | None) -> dict[str, int]:
    for station, seconds in (offsets_seconds or {}).items():
        if not math.isfinite(seconds * 1e9):
            raise UsageError(f"the clock offset of {station} should be a number of seconds")
    return {station: round(seconds * 1e9) for station, seconds in (offsets_seconds or {}).items()}


class Joining:
    """Files that are about to become one. They may overlap: what several hold is written once."""

    def __init__(
        self, files: Sequence[RecordingFile], offsets_ns: Mapping[str, int], progress: Progress | None = None
    ) -> None:
        self._files, self._progress = files, progress
        self._tracks, self.sessions = read_tracks(files)
        separate_namesakes(self.sessions)
        self.clocks = set_clocks(self.sessions, offsets_ns)
        self._frame_counts = dict.fromkeys(self.clocks, 0)
        self._duplicate_count = 0

    def write(self, output: Path, records: Iterable[tuple[str, Mapping[str, str]]] = (), *, overwrite: bool) -> Merged:
        """`output` appears whole or not at all, and may be one of the inputs."""
        descriptors = max((file.descriptors for file in self._files), key=len)
        with staged(output, overwrite=overwrite) as partial, closing(StationsWriter(partial, descriptors)) as writer:
            self._fill(writer)
            for name, fields in records:
                writer.write_record(name, fields)
        return Merged(output, self._frame_counts, len(self.sessions), self._duplicate_count, self._losses())

    def _fill(self, writer: StationsWriter) -> None:
        sessions = sorted(self.sessions, key=lambda session: session.start_ns + session.clock_offset_ns)
        for session in sessions:
            writer.write_record(file_format.HEADER_RECORD, session.header_fields())
        for station, offset_ns in self.clocks.items():
            writer.add_station(station, offset_ns)
        first_ns, last_ns = self._span_ns()
        for frame in self._frames():
            writer.write(frame)
            if self._progress:
                self._progress(share_done(frame.time_ns, first_ns, last_ns))
            self._frame_counts[frame.station] += not frame.is_keyframe
        self._count_faults()  # Only now has all damage been met.
        for session in sessions:
            if self._has_own_file(session):
                for name in COLLECTOR_COUNTERS:
                    session.counters.pop(name, None)
        for session in sessions:
            for fields in session.note_fields():
                writer.write_record(file_format.NOTE_RECORD, fields)
            if any(session.counters.values()):
                writer.write_record(file_format.COUNTERS_RECORD, session.counter_fields())

    def _span_ns(self) -> tuple[int, int]:
        """By the joined clock."""
        times_ns = [
            time_ns + session.clock_offset_ns - track.clock_offset_ns
            for track in self._tracks
            for session in track.sessions
            for time_ns in track.file.span_ns(track.station) or ()
        ]
        return min(times_ns, default=0), max(times_ns, default=0)

    def _frames(self) -> Iterator[StoredFrame]:
        # The stations of an input that move by the same amount stay in order, so they are read in one pass.
        groups: dict[tuple[RecordingFile, int], dict[str, Track]] = {}
        for track in self._tracks:
            for session in track.sessions:
                shift_ns = session.clock_offset_ns - track.clock_offset_ns
                groups.setdefault((track.file, shift_ns), {})[track.station] = track
        streams = [_shifted(file, tracks, shift_ns) for (file, shift_ns), tracks in groups.items()]
        previous = None
        for order, frame in heapq.merge(*streams, key=lambda ordered: ordered[0]):
            if frame and order == previous:
                self._duplicate_count += not frame.is_keyframe
            elif frame:
                previous = order
                yield frame

    def _count_faults(self) -> None:
        for file in self._files:
            if file.fault:
                log.warning("%s could not be read in full: %s", file.path, file.fault)
        for track in self._tracks:
            if track.file.fault:
                track.sessions[-1].lose("recordings that were cut or damaged")
        for session in self.sessions:
            if missing := _missing_parts(session):
                log.warning("station %s lacks %d of the files that a session was split into", session.station, missing)
                session.lose("files of a split session", missing)

    def _has_own_file(self, session: JoinedSession) -> bool:
        """Whether the inputs have all that its recorder wrote, and so all that a collector can have missed."""
        own = [track.file for track in session.tracks if any("part" in fields for _, fields in track.file.records)]
        notes = ((fields.get("kind"), fields.get("text")) for file in own for _, fields in file.records)
        has_all_parts = session.parts == set(range(1, len(session.parts) + 1))
        return has_all_parts and ("session", "stopped") in notes and not any(file.fault for file in own)

    def _losses(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for session in self.sessions:
            totals.update(session.counters)
        prefix = file_format.LOSS_PREFIX
        return {name.removeprefix(prefix): count for name, count in totals.items() if count and name.startswith(prefix)}


def _missing_parts(session: JoinedSession) -> int:
    return max(session.parts) - min(session.parts) + 1 - len(session.parts) if session.parts else 0


def _shifted(
    file: RecordingFile, tracks: Mapping[str, Track], shift_ns: int
) -> Iterator[tuple[_Order, StoredFrame | None]]:
    # The merge takes one item of each stream at once. This one keeps a file unread until its time has come.
    yield ((file.span_ns() or (0, 0))[0] + shift_ns - 1, 0, "", 0, False), None
    for frame in file.messages(dict.fromkeys(tracks, START)):
        session = tracks[frame.station].session_at(frame.time_ns - frame.clock_offset_ns, frame.sequence)
        if session.clock_offset_ns - frame.clock_offset_ns == shift_ns:
            time_ns = frame.time_ns + shift_ns
            order = time_ns, session.start_ns, session.id or session.station, frame.sequence, frame.is_keyframe
            yield order, frame._replace(station=session.station, time_ns=time_ns)


def _open_all(paths: Iterable[PathText], output: Path) -> tuple[list[RecordingFile], int]:
    """A recorder that was killed just as it opened a file in a folder must not keep the others from being joined."""
    files: dict[Path, RecordingFile] = {}
    unreadable_count = 0
    for path in map(Path, paths):
        if not path.is_dir():
            files[path.resolve()] = RecordingFile(path)
            continue
        for inner in _recordings_in(path):
            try:
                if inner.resolve() != output.resolve():
                    files[inner.resolve()] = RecordingFile(inner)
            except RecordingError as error:
                log.warning("%s", error)
                unreadable_count += 1
    if not files:
        raise RecordingError("there is no recording to merge")
    return list(files.values()), unreadable_count


def _recordings_in(folder: Path) -> list[Path]:
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() == SUFFIX)
    except OSError as error:
        raise RecordingError(f"cannot read {folder}: {error.strerror}") from None
    if not paths:
        raise RecordingError(f"cannot read {folder}: the folder has no {SUFFIX} file")
    return paths

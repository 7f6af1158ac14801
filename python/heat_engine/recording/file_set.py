"""Several files as one stream of frames in time order."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from os import PathLike
from pathlib import Path

from heat_engine.errors import RecordingError
from heat_engine.recording.file import START, TIME_LIMIT_NS, Place, RecordingFile, StoredFrame
from heat_engine.recording.sessions import read_sessions


class FileSet:
    """Each path is a file, or a folder whose .mcap files all count."""

    def __init__(self, paths: Iterable[str | PathLike[str]]) -> None:
        self._faults: list[str] = []
        files = {file.path.resolve(): file for path in map(Path, paths) for file in self._open(path)}
        if not files:
            raise RecordingError("there is no recording to read")
        self.files = sorted(files.values(), key=lambda file: (file.span_ns() or (TIME_LIMIT_NS, 0), _part(file)))
        self.sessions = read_sessions(self.files)
        self.stations = sorted({station for file in self.files for station in file.stations})
        self.start_time_ns = min(session.start_time_ns for session in self.sessions)
        spans_ns = [span_ns for file in self.files if (span_ns := file.span_ns())] or [(self.start_time_ns,) * 2]
        self.first_ns, self.last_ns = min(first for first, _ in spans_ns), max(last for _, last in spans_ns)
        self._refuse_overlaps()
        for session in self.sessions:
            for before, after in pairwise(sorted(session.parts)):
                if after > before + 1:
                    self._faults.append(f"station {session.station} lacks part {before + 1} of a session")

    @property
    def fault(self) -> str | None:
        if len(self.files) == 1 and not self._faults:
            return self.files[0].fault
        return "; ".join([f"{file.path}: {file.fault}" for file in self.files if file.fault] + self._faults) or None

    def last_watched_ns(self, station: str, time_ns: int) -> int:
        """`time_ns`, or the end of the station's session or of the recording if that is earlier."""
        begun = [
            session for session in self.sessions if session.station == station and session.start_time_ns <= time_ns
        ]
        notes = begun[-1].notes if begun else []
        stops_ns = [note.time_ns for note in notes if (note.kind, note.text) == ("session", "stopped")]
        return min(time_ns, self.last_ns, *stops_ns)

    def note_damage(self, frame: StoredFrame, cause: str) -> None:
        files = [file for file in self.files if frame.station in file.stations]
        begun = [file for file in files if (file.span_ns() or (0, 0))[0] <= frame.time_ns]
        (begun or files)[-1].note_damage(cause)

    def frames(self, stations: Sequence[str], start_ns: int | None, end_ns: int | None) -> Iterator[StoredFrame]:
        """Frames and keyframes through `end_ns`. Each station's begin with its last keyframe before `start_ns`."""
        starts: dict[RecordingFile, dict[str, Place]] = {file: {} for file in self.files}
        for station in stations:
            for file in reversed([file for file in self.files if station in file.stations]):
                place = None if start_ns is None else file.last_keyframe_before(station, start_ns)
                starts[file][station] = place or START
                if place is not None:
                    break
        end_ns = TIME_LIMIT_NS if end_ns is None else min(end_ns, TIME_LIMIT_NS)
        streams = [_timed(file, places, end_ns) for file, places in starts.items() if places]
        return (frame for _, frame in heapq.merge(*streams, key=lambda timed: timed[0]) if frame)

    def _open(self, path: Path) -> list[RecordingFile]:
        if not path.is_dir():
            return [RecordingFile(path)]
        try:
            paths = sorted(inner for inner in path.iterdir() if inner.suffix.lower() == ".mcap")
        except OSError as error:
            raise RecordingError(f"cannot read {path}: {error.strerror}") from None
        files, errors = [], []
        for inner in paths:
            try:
                files.append(RecordingFile(inner))
            except RecordingError as error:
                errors.append(str(error))
        if not files:
            raise RecordingError(errors[0] if errors else f"cannot read {path}: the folder has no .mcap file")
        # A recorder that was killed just as it opened a file must not keep the others from being read.
        self._faults += errors
        return files

    def _refuse_overlaps(self) -> None:
        for station in self.stations:
            spans = [(span_ns, file.path) for file in self.files if (span_ns := file.span_ns(station))]
            for ((_, last_ns), earlier), ((first_ns, _), later) in pairwise(sorted(spans)):
                if first_ns < last_ns:
                    raise RecordingError(
                        f"cannot read {earlier} and {later} together: both hold station {station} at the same time,"
                        " so join them with heat merge"
                    )


def _part(file: RecordingFile) -> str:
    return max((fields.get("part", "").zfill(9) for _, fields in file.records), default="")


def _timed(file: RecordingFile, starts: Mapping[str, Place], end_ns: int) -> Iterator[tuple[int, StoredFrame | None]]:
    # The merge takes one item of each stream at once. This one keeps a file unread until its time has come.
    yield (file.span_ns() or (0, 0))[0], None
    for frame in file.messages(starts, end_ns):
        yield frame.time_ns, frame

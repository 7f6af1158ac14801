"""One file of a recording. Compressing, writing and syncing happen on native threads."""

from collections.abc import Mapping
from pathlib import Path

from heat_engine import file_format
from heat_engine.capture import SessionInfo
from heat_engine.engine import Frame
from heat_engine.writing import Faults, numbered, open_writer

_TOPICS = (file_format.FRAMES_TOPIC, file_format.KEYFRAMES_TOPIC)
WAIT_MS = 100

# A backlog of this share of the queue makes the writer trade file size for speed.
_HURRY_SHARE = 1 / 8


class Part:
    """Takes a numbered name if `path` is taken: that may have happened since it was checked, and must stop nothing."""

    def __init__(self, path: Path, session: SessionInfo, *, overwrite: bool = False) -> None:
        settings = session.settings
        with Faults(path):
            self.path = next(name for name in numbered(path) if overwrite or not name.exists())
        self._faults = Faults(self.path)
        self._given_bytes = 0
        self.has_frames = False
        hurry_above_bytes = int((settings.queue_megabytes << 20) * _HURRY_SHARE) if session.is_real_time else None
        with self._faults:
            self._writer = open_writer(
                self.path, overwrite=overwrite, compression=settings.compression, hurry_above_bytes=hurry_above_bytes
            )
            for channel, topic in enumerate(_TOPICS):
                self._writer.write_channel(channel, topic, {"station": settings.station})

    def write(self, frame: Frame) -> None:
        self._given_bytes += len(frame)
        self.has_frames |= not frame.is_keyframe
        with self._faults:
            self._writer.write(int(frame.is_keyframe), frame.sequence, frame.time_ns, frame)

    def write_record(self, name: str, fields: Mapping[str, str]) -> None:
        # A file name that is not valid text may be among the values.
        valid = {key: value.encode(errors="replace").decode() for key, value in fields.items()}
        with self._faults:
            self._writer.write_metadata(name, valid)

    @property
    def queued_bytes(self) -> int:
        with self._faults:
            return self._writer.queued_bytes

    @property
    def queued_count(self) -> int:
        return self._writer.queued_count

    @property
    def written_bytes(self) -> int:
        return self._writer.file_bytes

    @property
    def expected_bytes(self) -> float:
        """The file's size once the queue is written, if that compresses as the rest did."""
        stored_bytes = self._given_bytes - self.queued_bytes
        return self._given_bytes * min(1, self.written_bytes / stored_bytes) if stored_bytes else self._given_bytes

    def wait_for_room(self, limit_bytes: int) -> None:
        self._writer.wait_for_room(limit_bytes, WAIT_MS)

    def close_within(self, timeout_ms: int) -> bool:
        with self._faults:
            return self._writer.close_within(timeout_ms)

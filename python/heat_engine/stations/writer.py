"""Writes a recording of any number of stations from frames that are already encoded."""

from collections.abc import Mapping
from pathlib import Path

from heat_engine import file_format
from heat_engine.errors import OutputError
from heat_engine.recording.file import StoredFrame
from heat_engine.transports.naming import SUFFIX
from heat_engine.transports.part import WAIT_MS
from heat_engine.writing import Faults, open_writer, refuse_existing

_QUEUE_BYTES = 16 << 20


def check_output(path: Path, *, may_exist: bool) -> None:
    if path.suffix.lower() != SUFFIX or path.is_dir():
        raise OutputError(f"cannot write {path}: the output is a file whose name ends in {SUFFIX}")
    if not path.parent.is_dir():
        raise OutputError(f"cannot write {path}: there is no folder {path.parent}")
    refuse_existing(path, may_exist)


class StationsWriter:
    """Replaces what is at `path`. Writing waits for the disk."""

    def __init__(self, path: Path, descriptors: bytes = b"") -> None:
        self._faults = Faults(path)
        self._frame_channels: dict[str, int] = {}
        with self._faults:
            self._writer = open_writer(path, descriptors=descriptors)

    def add_station(self, station: str, clock_offset_ns: int = 0) -> None:
        first = self._frame_channels[station] = 2 * len(self._frame_channels)
        metadata = {"station": station} | ({"clock_offset_ns": str(clock_offset_ns)} if clock_offset_ns else {})
        with self._faults:
            self._writer.write_channel(first, file_format.FRAMES_TOPIC, metadata)
            self._writer.write_channel(first + 1, file_format.KEYFRAMES_TOPIC, metadata)

    def write(self, frame: StoredFrame) -> None:
        with self._faults:
            while self._writer.queued_bytes >= _QUEUE_BYTES:
                self._writer.wait_for_room(_QUEUE_BYTES, WAIT_MS)
            channel = self._frame_channels[frame.station] + frame.is_keyframe
            self._writer.write(channel, frame.sequence, frame.time_ns, frame.data)

    def write_record(self, name: str, fields: Mapping[str, str]) -> None:
        with self._faults:
            self._writer.write_metadata(name, fields)

    def close(self) -> None:
        with self._faults:
            self._writer.close()

"""A recording, read from its start."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from google.protobuf.message import DecodeError

from heat_engine import _native, file_format
from heat_engine.errors import RecordingError
from heat_engine.schema import SimulationFrame


class StoredFrame(NamedTuple):
    topic: str
    time_ns: int
    data: bytes


class StoredRecord(NamedTuple):
    name: str
    fields: dict[str, str]


class Recording:
    """A file that heat_engine wrote. One that is cut or damaged reads up to that point, and `fault` then says so."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path)
        self.fault: str | None = None
        """Why reading ended early, once it has."""
        first = next(self.stored(), None)
        if not (isinstance(first, StoredRecord) and first.name == file_format.HEADER_RECORD):
            raise RecordingError(f"cannot read {self.path}: {self.fault or 'it is not a heat_engine recording'}")
        self.header = first.fields
        version = self.header.get("format_version", "")
        if not (version.isdecimal() and int(version) <= file_format.FORMAT_VERSION):
            raise RecordingError(f"cannot read {self.path}: format version {version} needs a newer heat_engine")

    def frames(self) -> Iterator[SimulationFrame]:
        """Each tick's changes and events, in order."""
        return self._parsed(file_format.FRAMES_TOPIC)

    def keyframes(self) -> Iterator[SimulationFrame]:
        """The whole state, at the start and about every ten seconds."""
        return self._parsed(file_format.KEYFRAMES_TOPIC)

    def stored(self) -> Iterator[StoredFrame | StoredRecord]:
        """Everything in the file, in its order, with frames still serialized."""
        try:
            for item in _native.Reader(self.path):
                yield StoredRecord(item[0], item[2]) if item[1] is None else StoredFrame(*item)
        except (EOFError, ValueError) as fault:
            self.fault = str(fault)
        except OSError as error:
            raise RecordingError(f"cannot read {self.path}: {error.strerror or error}") from None

    def _parsed(self, topic: str) -> Iterator[SimulationFrame]:
        try:
            for item in self.stored():
                if isinstance(item, StoredFrame) and item.topic == topic:
                    yield SimulationFrame.FromString(item.data)
        except DecodeError:
            self.fault = "it is damaged: a frame is not valid protobuf"

"""One MCAP file: its records, and its frames from any keyframe on."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from heat_engine import _native, file_format
from heat_engine.errors import RecordingError

TIME_LIMIT_NS = 1 << 62
"""The year 2116. A later time is damage, and below this no sum of two overflows."""

_CHUNKS_AHEAD = 2
_CUT = "it is cut short"

Place = tuple[int, int]
"""The number of a chunk, and of a message in it."""

START: Place = (0, 0)


class Channel(NamedTuple):
    station: str
    is_keyframes: bool
    clock_offset_ns: int


class StoredFrame(NamedTuple):
    station: str
    is_keyframe: bool
    sequence: int
    """The low 32 bits of the frame's own."""
    time_ns: int
    clock_offset_ns: int
    """Already in `time_ns`, and still to be added to the times in `data`."""
    data: bytes


class _Chunk(NamedTuple):
    offset: int
    first_ns: int
    last_ns: int
    channels: list[int]
    """Empty if they are not known."""


def checked_time_ns(text: str) -> int:
    """A time or an offset that a record gives. Raises ValueError for anything else."""
    if abs(time_ns := int(text)) >= TIME_LIMIT_NS:
        raise ValueError(text)
    return time_ns


class RecordingFile:
    """What is cut off or damaged is passed over, and `fault` then says so."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path)
        try:
            self.size_bytes = self.path.stat().st_size
            schemas, channels, chunks, self.records, self.fault = _native.read_index(self.path)
        except ValueError as error:
            raise RecordingError(f"cannot read {self.path}: {error}") from None
        except OSError as error:
            raise self._unreadable(error) from None
        self.channels: dict[int, Channel] = {}
        self.descriptors = b""
        """A serialized FileDescriptorSet. Fields are only ever added, so of several the longest says it all."""
        for number, (topic, schema, metadata) in channels.items():
            if topic in (file_format.FRAMES_TOPIC, file_format.KEYFRAMES_TOPIC):
                self._add_channel(number, topic, metadata)
                self.descriptors = max(self.descriptors, schemas.get(schema, b""), key=len)
        self._other_channels = channels.keys() - self.channels.keys()
        self._chunks = [_Chunk(*chunk) for chunk in chunks]
        if any(not chunk.first_ns <= chunk.last_ns < TIME_LIMIT_NS for chunk in self._chunks):
            self.note_damage("a chunk's times make no sense")
            self._chunks = [chunk for chunk in self._chunks if chunk.first_ns <= chunk.last_ns < TIME_LIMIT_NS]
        self._check_format()
        self.stations = sorted({channel.station for channel in self.channels.values()})

    def note_damage(self, cause: str) -> None:
        self._note_fault(f"it is damaged: {cause}")

    @property
    def is_damaged(self) -> bool:
        """Whether more is wrong with it than a cut."""
        return self.fault not in (None, _CUT)

    def _note_fault(self, fault: str) -> None:
        if not self.is_damaged:
            self.fault = fault

    def span_ns(self, station: str | None = None) -> tuple[int, int] | None:
        """The first and last time of the chunks that hold a station's frames, or anyone's."""
        channels = self._channels_of(self.stations if station is None else [station])
        chunks = [chunk for chunk in self._chunks if _may_hold(chunk, channels)]
        return (min(chunk.first_ns for chunk in chunks), max(chunk.last_ns for chunk in chunks)) if chunks else None

    def last_keyframe_before(self, station: str, time_ns: int) -> Place | None:
        channels = {number for number in self._channels_of([station]) if self.channels[number].is_keyframes}
        reader = _native.ChunkReader()
        for number, chunk in reversed(list(enumerate(self._chunks))):
            if chunk.first_ns < time_ns and _may_hold(chunk, channels):
                messages = enumerate(self._read(reader, chunk))
                if found := [
                    place for place, (channel, _, at_ns, _) in messages if channel in channels and at_ns < time_ns
                ]:
                    return number, found[-1]
        return None

    def messages(self, starts: Mapping[str, Place] | None = None, end_ns: int = TIME_LIMIT_NS) -> Iterator[StoredFrame]:
        """Frames and keyframes in file order: all, or those of each station in `starts` from its place on."""
        starts = dict.fromkeys(self.stations, START) if starts is None else starts
        channels, first_number = self._channels_of(starts), min(starts.values(), default=START)[0]
        chunks = [
            (number, chunk)
            for number, chunk in enumerate(self._chunks)
            if number >= first_number and chunk.first_ns <= end_ns and self._is_worth_reading(chunk, channels)
        ]
        for chunk_number, messages in self._read_ahead(chunks):
            for message_number, (channel_number, sequence, time_ns, data) in enumerate(messages):
                if channel_number in channels:
                    station, is_keyframe, clock_offset_ns = self.channels[channel_number]
                    if time_ns <= end_ns and (chunk_number, message_number) >= starts[station]:
                        yield StoredFrame(station, is_keyframe, sequence, time_ns, clock_offset_ns, data)

    def _is_worth_reading(self, chunk: _Chunk, channels: set[int]) -> bool:
        # With every channel wanted no index is trusted, so that reading it all finds all damage.
        return len(channels) == len(self.channels) or _may_hold(chunk, channels)

    def _read_ahead(self, chunks: list[tuple[int, _Chunk]]) -> Iterator[tuple[int, list[tuple[int, int, int, bytes]]]]:
        """Decompresses on another thread while the caller decodes."""
        reader = _native.ChunkReader()
        waiting: deque[tuple[int, Future[list[tuple[int, int, int, bytes]]]]] = deque()
        with ThreadPoolExecutor(1, "heat-read") as pool:
            for number, chunk in chunks:
                waiting.append((number, pool.submit(self._read, reader, chunk)))
                if len(waiting) > _CHUNKS_AHEAD:
                    number, messages = waiting.popleft()
                    yield number, messages.result()
            for number, messages in waiting:
                yield number, messages.result()

    def _read(self, reader: _native.ChunkReader, chunk: _Chunk) -> list[tuple[int, int, int, bytes]]:
        try:
            messages = reader.read(self.path, chunk.offset)
        except ValueError as fault:
            self._note_fault(str(fault))
            return []
        except OSError as error:
            raise self._unreadable(error) from None
        for channel, _, time_ns, _ in messages:
            if not chunk.first_ns <= time_ns <= chunk.last_ns:
                self.note_damage("a frame's time is not within its chunk's")
            if channel not in self.channels and channel not in self._other_channels:
                self.note_damage("a frame's channel is missing")
        return messages

    def _channels_of(self, stations: Iterable[str]) -> set[int]:
        stations = set(stations)
        return {number for number, channel in self.channels.items() if channel.station in stations}

    def _add_channel(self, number: int, topic: str, metadata: Mapping[str, str]) -> None:
        try:
            clock_offset_ns = checked_time_ns(metadata.get("clock_offset_ns", "0"))
        except ValueError:
            self.note_damage("a clock offset is not a time")
            clock_offset_ns = 0
        is_keyframes = topic == file_format.KEYFRAMES_TOPIC
        self.channels[number] = Channel(metadata.get("station", ""), is_keyframes, clock_offset_ns)

    def _check_format(self) -> None:
        headers = [fields for name, fields in self.records if name == file_format.HEADER_RECORD]
        if not headers:
            if not (self.channels and self._chunks):
                raise RecordingError(f"cannot read {self.path}: {self.fault or 'it is not a heat_engine recording'}")
            self.note_damage("its header is missing")
        for version in (header.get("format_version", "") for header in headers):
            if not (version.isdecimal() and len(version) < 10):
                self.note_damage("its format version is not a number")
            elif int(version) > file_format.FORMAT_VERSION:
                raise RecordingError(f"cannot read {self.path}: format version {version} needs a newer heat_engine")

    def _unreadable(self, error: OSError) -> RecordingError:
        return RecordingError(f"cannot read {self.path}: {error.strerror or error}")


def _may_hold(chunk: _Chunk, channels: set[int]) -> bool:
    return bool(channels) and (not chunk.channels or not channels.isdisjoint(chunk.channels))

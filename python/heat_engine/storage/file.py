"""One MCAP file: its sessions, and its frames from any keyframe on."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from heat_engine import _native
from heat_engine.errors import RecordingError
from heat_engine.settings import Compression
from heat_engine.storage.format import (
    DELTA_VERSION,
    FRAMES_TOPIC,
    KEYFRAMES_TOPIC,
    TIME_LIMIT_NS,
    StoredFrame,
    checked_time_ns,
    newest_descriptors,
)
from heat_engine.storage.metadata import read_metadata
from heat_engine.storage.sessions import SessionLog
from heat_engine.storage.spans import Span

_CHUNKS_AHEAD = 2

Position = tuple[int, int]
"""The number of a chunk, and of a message in it."""

START: Position = (0, 0)

_Messages = list[tuple[int, int, int, bytes]]
"""The channel, sequence, time and bytes of each."""


class Fault(NamedTuple):
    """Why some of a file cannot be read."""

    is_damage: bool
    """If not, the file is only cut short."""
    text: str


class CutShortError(RecordingError):
    """A file ends before its first record."""


class _Channel(NamedTuple):
    station: str
    is_keyframes: bool
    clock_offset_ns: int


class _Chunk(NamedTuple):
    offset: int
    first_ns: int
    last_ns: int
    channels: list[int]
    """Empty if they are not known."""


class RecordingFile:
    """A file that is open for reading. What is cut off or damaged is passed over, and `fault` then says so."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path)
        self.fault: Fault | None = None
        with self._reading():
            self.absolute_path = self.path.absolute()
            self.size_bytes = self.path.stat().st_size
            index = _native.FileIndex(self.path)
        if index.fault:
            self._note_fault(index.fault)
        self._is_complete = not index.fault
        self._channels: dict[int, _Channel] = {}
        self.descriptors = b""
        """Its schema, as a serialized FileDescriptorSet."""
        channels, schemas = index.channels, index.schemas
        for number, (topic, schema, metadata) in channels.items():
            if topic in (FRAMES_TOPIC, KEYFRAMES_TOPIC):
                self._add_channel(number, topic, metadata)
                self.descriptors = newest_descriptors(self.descriptors, schemas.get(schema, b""))
        self._other_channels = channels.keys() - self._channels.keys()
        self.clock_offsets_ns = {channel.station: channel.clock_offset_ns for channel in self._channels.values()}
        self.stations = sorted(self.clock_offsets_ns)
        chunks = [_Chunk(*chunk) for chunk in index.chunks]
        self._chunks = [chunk for chunk in chunks if chunk.first_ns <= chunk.last_ns < TIME_LIMIT_NS]
        if len(self._chunks) < len(chunks):
            self.note_damage("a chunk's times make no sense")
        self._unreadable_chunks: set[int] = set()
        self._jumps: dict[str, set[Span]] = {station: set() for station in self.stations}
        """By station, where reading has found that sequence numbers are skipped."""
        self._read_metadata(index.metadata)

    @property
    def compression_of_a_copy(self) -> Compression:
        """The one that keeps its format version."""
        is_delta = any(log.header.format_version == DELTA_VERSION for log in self.logs)
        return Compression.DELTA if is_delta else Compression.ZSTD

    def note_damage(self, cause: str) -> None:
        self._note_fault(Fault(True, f"it is damaged: {cause}"))

    def span(self, station: str | None = None) -> Span | None:
        """From the first to the last time of the chunks that hold a station's frames, or anyone's."""
        channels = self._channels_of(self.stations if station is None else [station])
        chunks = [chunk for chunk in self._chunks if _may_hold(chunk, channels)]
        return Span(min(c.first_ns for c in chunks), max(c.last_ns for c in chunks)) if chunks else None

    def held_spans(self, log: SessionLog) -> list[Span]:
        """The times for which it has the frames of one of its sessions, as far as is known by now."""
        station, (start_ns, end_ns), next_start_ns = log.origin.station, log.span, self.next_start_ns(log)
        if (span := self.span(station)) is None:
            return []
        # Notes are written ahead of frames, so in a cut file the note of the end proves nothing. Nor does it in one
        # that the first release recovered from a cut, and in which it counted no loss.
        if log.span.is_open or not self._is_complete or (log.is_recovered and not log.losses):
            end_ns = min(end_ns, span.end_ns, next_start_ns)
        channels = self._channels_of([station])
        # The sets are copied because a pass on another thread may be adding to them.
        unreadable = [self._around(n) for n in self._unreadable_chunks.copy() if _may_hold(self._chunks[n], channels)]
        jumps = [jump for jump in self._jumps[station].copy() if jump.end_ns < next_start_ns]
        # A frame between two holes is held for an instant.
        return Span(max(start_ns, span.start_ns), end_ns).without(log.missing + unreadable + jumps, shortest_ns=0)

    def next_start_ns(self, log: SessionLog) -> int:
        """When the same station's next session in this file starts, or else never."""
        starts_ns = (other.header.start_time_ns for other in self.logs if other.origin.station == log.origin.station)
        return min((ns for ns in starts_ns if ns > log.header.start_time_ns), default=TIME_LIMIT_NS)

    def last_keyframe_before(self, station: str, time_ns: int) -> Position | None:
        channels = {number for number in self._channels_of([station]) if self._channels[number].is_keyframes}
        reader = _native.ChunkReader()
        for number, chunk in reversed(list(enumerate(self._chunks))):
            if chunk.first_ns < time_ns and _may_hold(chunk, channels):
                messages = enumerate(self._read(reader, number))
                if found := [n for n, (channel, _, at_ns, _) in messages if channel in channels and at_ns < time_ns]:
                    return number, found[-1]
        return None

    def messages(
        self, starts: Mapping[str, Position] | None = None, end_ns: int = TIME_LIMIT_NS
    ) -> Iterator[StoredFrame]:
        """Frames and keyframes in file order: all, or those of each station in `starts` from its position on."""
        starts = dict.fromkeys(self.stations, START) if starts is None else starts
        channels, first_number = self._channels_of(starts), min(starts.values(), default=START)[0]
        # With every channel wanted no index is trusted, so that reading it all finds all damage.
        wants_all = len(channels) == len(self._channels)
        numbers = [
            number
            for number, chunk in enumerate(self._chunks)
            if number >= first_number and chunk.first_ns <= end_ns and (wants_all or _may_hold(chunk, channels))
        ]
        last: dict[str, tuple[int, int]] = {}
        for chunk_number, messages in self._read_ahead(numbers):
            for message_number, (channel_number, sequence, time_ns, data) in enumerate(messages):
                if channel_number in channels:
                    station, is_keyframe, clock_offset_ns = self._channels[channel_number]
                    if time_ns <= end_ns and (chunk_number, message_number) >= starts[station]:
                        last_sequence, last_ns = last.get(station, (sequence, time_ns))
                        if sequence > last_sequence + (not is_keyframe):
                            self._jumps[station].add(Span(last_ns, time_ns))
                        last[station] = sequence, time_ns
                        yield StoredFrame(station, is_keyframe, sequence, time_ns, clock_offset_ns, data)

    def _read_ahead(self, numbers: list[int]) -> Iterator[tuple[int, _Messages]]:
        """Decompresses on another thread while the caller decodes."""
        reader = _native.ChunkReader()
        waiting: deque[tuple[int, Future[_Messages]]] = deque()
        with ThreadPoolExecutor(1, "heat-read") as pool:
            for number in numbers:
                waiting.append((number, pool.submit(self._read, reader, number)))
                if len(waiting) > _CHUNKS_AHEAD:
                    oldest, messages = waiting.popleft()
                    yield oldest, messages.result()
            for number, messages in waiting:
                yield number, messages.result()

    def _read(self, reader: _native.ChunkReader, number: int) -> _Messages:
        chunk = self._chunks[number]
        with self._reading():
            try:
                messages = reader.read(self.absolute_path, chunk.offset)
            except _native.ReadFault as fault:
                self._note_fault(fault)
                self._unreadable_chunks.add(number)
                return []
        for channel, _, time_ns, _ in messages:
            if not chunk.first_ns <= time_ns <= chunk.last_ns:
                self.note_damage("a frame's time is not within its chunk's")
            if channel not in self._channels and channel not in self._other_channels:
                self.note_damage("a frame's channel is missing")
        return messages

    def _around(self, number: int) -> Span:
        """The time between the chunks on either side of one."""
        start_ns = self._chunks[number - 1].last_ns if number else 0
        return Span(start_ns, self._chunks[number + 1].first_ns) if number + 1 < len(self._chunks) else Span(start_ns)

    def _channels_of(self, stations: Iterable[str]) -> set[int]:
        stations = set(stations)
        return {number for number, channel in self._channels.items() if channel.station in stations}

    def _add_channel(self, number: int, topic: str, metadata: Mapping[str, str]) -> None:
        try:
            clock_offset_ns = checked_time_ns(metadata.get("clock_offset_ns", "0"))
        except ValueError:
            self.note_damage("a clock offset is not a time")
            clock_offset_ns = 0
        self._channels[number] = _Channel(metadata.get("station", ""), topic == KEYFRAMES_TOPIC, clock_offset_ns)

    def _read_metadata(self, records: list[tuple[str, dict[str, str]]]) -> None:
        found = read_metadata(records, self.stations, (self.span() or Span()).start_ns)
        if found.newer_version:
            raise RecordingError(
                f"cannot read {self.path}: format version {found.newer_version} needs a newer heat_engine"
            )
        for cause in found.damage:
            self.note_damage(cause)
        if not found.has_header:
            if not (self._channels and self._chunks):
                kind = CutShortError if self.fault and not self.fault.is_damage else RecordingError
                cause = self.fault.text if self.fault else "it is not a heat_engine recording"
                raise kind(f"cannot read {self.path}: {cause}")
            self.note_damage("its header is missing")
        self.logs, self.other_records = found.logs, found.other_records

    def _note_fault(self, fault: Fault | _native.ReadFault) -> None:
        """Keeps the first damage, or else a cut."""
        if not (self.fault and self.fault.is_damage):
            self.fault = fault if isinstance(fault, Fault) else Fault(fault.kind != "cut", str(fault))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _native.ReadFault as fault:
            raise RecordingError(f"cannot read {self.path}: {fault}") from None
        except OSError as error:
            raise RecordingError(f"cannot read {self.path}: {error.strerror or error}") from None
        except MemoryError:
            raise RecordingError(f"cannot read {self.path}: there is not enough memory") from None


def _may_hold(chunk: _Chunk, channels: set[int]) -> bool:
    return bool(channels) and (not chunk.channels or not channels.isdisjoint(chunk.channels))

from collections.abc import Mapping, Sequence
from ipaddress import IPv4Address, IPv6Address
from os import PathLike
from typing import Any, Final, SupportsBytes, TypeAlias

from numpy.typing import NDArray

class Frame:
    @property
    def sequence(self) -> int: ...
    @property
    def time_ns(self) -> int: ...
    @property
    def is_keyframe(self) -> bool: ...
    @property
    def entity_count(self) -> int: ...
    @property
    def event_count(self) -> int: ...
    def __bytes__(self) -> bytes: ...
    def __len__(self) -> int: ...

class Engine:
    def __init__(
        self,
        entities: Sequence[tuple[str, str, int]],
        tables: Sequence[tuple[object, ...]],
        event_tables: Sequence[tuple[object, ...]],
        gated: Sequence[int],
        start_time_ns: int,
    ) -> None: ...
    @property
    def entity_count(self) -> int: ...
    def tick(
        self,
        entities: tuple[object, ...] | None,
        tables: Sequence[tuple[object, ...] | None],
        messages: Sequence[tuple[int, int, bytes]],
        events: Sequence[tuple[object, ...]],
        time: tuple[int, float, int],
        mode: str,
    ) -> Frame | None: ...
    def keyframe(self) -> Frame: ...

class Tally:
    def add(self, frame: bytes) -> None: ...
    @property
    def entity_count(self) -> int: ...
    @property
    def entity_update_count(self) -> int: ...
    @property
    def component_counts(self) -> list[int]: ...
    @property
    def event_counts(self) -> dict[int, int]: ...

class Writer:
    def __init__(
        self,
        path: PathLike[str],
        contents: tuple[str, str, bytes],
        overwrite: bool,
        compression: str,
        hurry_above_bytes: int | None,
    ) -> None: ...
    def write_channel(self, id: int, topic: str, metadata: Mapping[str, str]) -> None: ...
    def write(self, channel: int, sequence: int, time_ns: int, frame: SupportsBytes) -> None: ...
    def write_metadata(self, name: str, fields: Mapping[str, str]) -> None: ...
    @property
    def queued_bytes(self) -> int: ...
    @property
    def file_bytes(self) -> int: ...
    @property
    def queued_count(self) -> int: ...
    def wait_for_room(self, limit_bytes: int, timeout_ms: int) -> None: ...
    def close_within(self, timeout_ms: int) -> bool: ...
    def close(self) -> None: ...

def read_index(
    path: PathLike[str],
) -> tuple[
    dict[int, bytes],
    dict[int, tuple[str, int, dict[str, str]]],
    list[tuple[int, int, int, list[int]]],
    list[tuple[str, dict[str, str]]],
    str | None,
]: ...

class ChunkReader:
    def read(self, path: PathLike[str], offset: int) -> list[tuple[int, int, int, bytes]]: ...

_FieldPlan: TypeAlias = tuple[int, bool, str, list[_FieldPlan]]
_Array: TypeAlias = NDArray[Any]

class Replay:
    def __init__(
        self,
        station_count: int,
        components: list[_FieldPlan],
        entities: tuple[list[int], list[str]] | None,
        sides: list[int] | None,
    ) -> None: ...
    def apply(self, station: int, is_keyframe: bool, time_ns: int, clock_offset_ms: int, bytes: bytes) -> bytes: ...
    def begin(self, time_ns: int, with_all: bool) -> None: ...
    def end(self) -> None: ...
    @property
    def batch_bytes(self) -> int: ...
    def take_batch(
        self,
    ) -> tuple[
        list[tuple[int, _Array, _Array, _Array, _Array, _Array, list[tuple[_Array, _Array | None]]]],
        list[str],
        list[bytes],
        list[tuple[int, int, int, int, int | None, int, bytes]],
        list[tuple[int, int]],
    ]: ...
    def party(self, station: int, id: int) -> tuple[str, int, int] | None: ...
    def wants(self, station: int, id: int) -> bool: ...
    def state(self, station: int, id: int) -> bytes | None: ...
    def states(self, station: int) -> list[tuple[int, bytes]]: ...

def dis_formats() -> list[tuple[str, int, list[tuple[str, str, int, str | None, int | None, bool]]]]: ...

class DisTraffic:
    state: Final[str]
    needs_another_tick: Final[bool]
    next_timeout_ns: Final[int | None]
    exercise: Final[int | None]
    pdus_by_exercise: Final[dict[int, int]]
    skipped_by_type: Final[dict[int, int]]
    counts: Final[dict[str, int]]
    unclaimed: Final[dict[str, int]]
    def __init__(
        self,
        exercise: int | None,
        timeouts_ns: Sequence[int],
        intervals_ns: tuple[int, Sequence[int]],
        follows_orders: bool,
    ) -> None: ...
    def close_tick(self, time_ns: int) -> tuple[list[tuple[str, NDArray[Any]]], list[tuple[str, NDArray[Any]]]]: ...
    def settle_choice(self) -> None: ...
    def take_orders(self) -> list[tuple[int, str, str, int | None]]: ...

class DisCapture:
    next_time_ns: Final[int | None]
    position: Final[int]
    ports: Final[list[int]]
    entities_by_exercise: Final[dict[int, int]]
    largest_exercise: Final[int | None]
    readable_bytes: Final[int]
    unreadable_packets: Final[int]
    incomplete_datagrams: Final[int]
    late_pdus: Final[int]
    late_states: Final[int]
    def __init__(self, path: PathLike[str]) -> None: ...
    def play(self, traffic: DisTraffic, until_ns: int) -> bool: ...

class DisListener:
    port: Final[int]
    competes_for_unicast: Final[bool]
    receive_buffer_bytes: Final[int]
    kernel_drops: Final[int | None]
    queue_drops: Final[int]
    def __init__(self, address: IPv4Address | IPv6Address, port: int, interface: str | None) -> None: ...
    def play(self, traffic: DisTraffic, now_ns: int) -> None: ...

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address
from os import PathLike
from typing import Any, Final

from numpy.typing import NDArray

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

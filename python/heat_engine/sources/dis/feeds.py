"""Where datagrams come from: a capture file on its own time, or a socket on the system's."""

import ipaddress
import socket
import sys
from abc import ABC, abstractmethod
from os import PathLike
from pathlib import Path
from urllib.parse import urlsplit

from heat_engine import _native
from heat_engine.capture import Clock, Journal, SystemClock, VirtualClock
from heat_engine.errors import SourceError, UsageError
from heat_engine.settings import Settings
from heat_engine.sources.dis.report import other_exercise_warning

_CUSTOMARY_PORT = 3000
# A shorter unreadable end is one packet that was being written when the capture stopped.
_LARGEST_PACKET_BYTES = 66_000
_LONG_SURVEY_BYTES = 500_000_000
# About a tenth of a second of a busy exercise.
_SMALL_BUFFER_BYTES = 4 << 20


class Feed(ABC):
    clock: Clock
    exercise: int | None
    """The exercise to record, if that is known once the feed is open."""

    @abstractmethod
    def open(self, journal: Journal) -> None: ...

    @abstractmethod
    def play(self, traffic: _native.DisTraffic, time_ns: int) -> None:
        """Hands over what has come by `time_ns`, but nothing beyond a change in the exercise's state."""

    def drops(self) -> dict[str, int]:
        """The datagrams lost on the way in so far, by cause."""
        return {}

    @abstractmethod
    def close(self) -> None: ...


def feed(address: str | PathLike[str], settings: Settings) -> Feed:
    is_network = isinstance(address, str) and address.lower().startswith("dis://")
    return NetworkFeed(str(address), settings) if is_network else FileFeed(Path(address), settings)


class FileFeed(Feed):
    def __init__(self, path: Path, settings: Settings) -> None:
        self.clock = VirtualClock(0)
        self.exercise = settings.dis_exercise
        self._path = path

    @property
    def next_time_ns(self) -> int | None:
        """When the next datagram was captured, or None at the end."""
        return self._capture.next_time_ns

    @property
    def progress(self) -> float:
        return self._capture.position / self._capture.readable_bytes

    def open(self, journal: Journal) -> None:
        try:
            size_bytes = self._path.stat().st_size
            if not self._path.is_file():
                raise ValueError("is not a file")
            if size_bytes > _LONG_SURVEY_BYTES:
                journal.inform(f"looking through {self._path} for DIS")
            self._capture = _native.DisCapture(self._path)
        except OSError as error:
            raise self._unreadable(error) from None
        except ValueError as fault:
            raise SourceError(f"{self._path} {fault}") from None
        self.clock.sleep_until(self.next_time_ns or 0)
        self._choose_exercise(journal)
        self._report_damage(journal, size_bytes - self._capture.readable_bytes)
        journal.describe("dis", f"capture {self._path.name}, UDP port {', '.join(map(str, self._capture.ports))}")

    def _choose_exercise(self, journal: Journal) -> None:
        entity_counts = self._capture.entities_by_exercise
        if self.exercise is None:
            self.exercise = self._capture.largest_exercise
        if self.exercise not in entity_counts:
            found = ", ".join(map(str, entity_counts))
            raise SourceError(f"{self._path} holds nothing of DIS exercise {self.exercise}, only of {found}")
        for other, count in entity_counts.items():
            if other != self.exercise:
                journal.warn(other_exercise_warning(other, self.exercise, count))

    def _report_damage(self, journal: Journal, unread_bytes: int) -> None:
        if unread_bytes > _LARGEST_PACKET_BYTES:
            journal.warn(f"{self._path} is damaged at byte {self._capture.readable_bytes:,}, and is read only so far")
            journal.lose("bytes of the capture beyond its damage", unread_bytes)
        elif unread_bytes > 0:
            journal.warn(f"the last packet of {self._path} is cut short, and is left out")
            journal.count("bytes of a cut last packet", unread_bytes)
        journal.lose("damaged packets in the capture", self._capture.unreadable_packets)
        journal.count("datagrams with a fragment missing from the capture", self._capture.incomplete_datagrams)

    def play(self, traffic: _native.DisTraffic, time_ns: int) -> None:
        try:
            self._capture.play(traffic, time_ns)
        except OSError as error:
            raise self._unreadable(error) from None

    def close(self) -> None:
        del self._capture

    def _unreadable(self, error: OSError) -> SourceError:
        return SourceError(f"cannot read {self._path}: {error.strerror or error}")


class NetworkFeed(Feed):
    def __init__(self, address: str, settings: Settings) -> None:
        self.clock = SystemClock()
        self.exercise = settings.dis_exercise
        self._address = address
        self._host, self._port = _host_and_port(address)
        self._interface = settings.dis_interface or None

    def open(self, journal: Journal) -> None:
        try:
            # Of a name's addresses take the IPv4 one, which is where a simulator would send.
            found = min(socket.getaddrinfo(self._host, None, type=socket.SOCK_DGRAM), key=lambda info: info[0])
            ip = ipaddress.ip_address(found[4][0])
            self._listener = _native.DisListener(ip, self._port, self._interface)
        except (OSError, ValueError) as error:
            raise SourceError(
                f"cannot listen at {self._address}: {getattr(error, 'strerror', None) or error}"
            ) from None
        place = f"{ip if ip.version == 4 else f'[{ip}]'}:{self._listener.port}"
        buffer_bytes = self._listener.receive_buffer_bytes
        journal.describe("dis", f"listening at {place}, with a receive buffer of {buffer_bytes:,} bytes")
        journal.inform(f"listening for DIS at {place}")
        if buffer_bytes < _SMALL_BUFFER_BYTES:
            remedy = " (raise the sysctl net.core.rmem_max)" if sys.platform == "linux" else ""
            journal.inform(f"the receive buffer has only {buffer_bytes:,} bytes, too few for a large exercise{remedy}")

    def play(self, traffic: _native.DisTraffic, time_ns: int) -> None:
        try:
            self._listener.play(traffic, time_ns)
        except OSError as error:
            raise SourceError(f"cannot go on listening at {self._address}: {error}") from None

    def drops(self) -> dict[str, int]:
        return {
            "datagrams dropped by the system's receive buffer": self._listener.kernel_drops or 0,
            "datagrams dropped by the DIS queue": self._listener.queue_drops,
        }

    def close(self) -> None:
        del self._listener


def _host_and_port(address: str) -> tuple[str, int]:
    try:
        parts = urlsplit(address)
        if parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc:
            raise ValueError
        return parts.hostname or "0.0.0.0", _CUSTOMARY_PORT if parts.port is None else parts.port
    except ValueError:
        raise UsageError(f"cannot record {address}: write dis://ADDRESS:PORT, with a port up to 65535") from None

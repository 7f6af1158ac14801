"""DIS from the network, at `dis://ADDRESS:PORT`."""

import ipaddress
import socket
import sys
from urllib.parse import urlsplit

from heat_engine import _native
from heat_engine.capture import Journal, MissionState, Status, SystemClock
from heat_engine.capture.outages import Outages
from heat_engine.errors import SourceError, UsageError
from heat_engine.nanoseconds import NS_PER_SECOND
from heat_engine.settings import Settings
from heat_engine.sources.dis.feed import MISSION_STATES, Feed
from heat_engine.sources.dis.report import Report
from heat_engine.sources.dis.steady_time import SteadyTime

_CUSTOMARY_PORT = 3000
# About a twentieth of a second of 100,000 PDUs a second.
_SMALL_BUFFER_BYTES = 4 << 20


class NetworkFeed(Feed):
    def __init__(self, address: str, settings: Settings, steady: SteadyTime) -> None:
        self.clock = SystemClock()
        self._steady = steady
        self._named_exercise = settings.dis_exercise
        self._next_account_ns = 0
        self._silence_ns = round(settings.dis_silence_seconds * NS_PER_SECOND)
        self._heard_count = 0
        self._heard_ns: int | None = None
        self._address = address
        self._host, self._port = _host_and_port(address)
        self._interface = settings.dis_interface or None

    def open(self, journal: Journal) -> int | None:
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
        if self._listener.competes_for_unicast:
            journal.warn(
                f"another program listens on port {self._listener.port} too: broadcast and multicast reach both, "
                "but unicast reaches only one, and may now be taken from it"
            )
        if buffer_bytes < _SMALL_BUFFER_BYTES:
            remedy = " (raise the sysctl net.core.rmem_max)" if sys.platform == "linux" else ""
            journal.inform(f"the receive buffer has only {buffer_bytes:,} bytes, too few for a large exercise{remedy}")
        self._journal, self._outages = journal, Outages(journal)
        return self._named_exercise

    def poll(self, traffic: _native.DisTraffic, report: Report, time_ns: int) -> Status:
        try:
            self._listener.play(traffic, time_ns)
        except OSError as error:
            raise SourceError(f"cannot go on listening at {self._address}: {error}") from None
        report.announce_exercises()
        if time_ns >= self._next_account_ns:
            self._next_account_ns = time_ns + NS_PER_SECOND
            self.account(report)
        state = MISSION_STATES[traffic.state]
        self._watch(traffic, time_ns, is_expected=state is MissionState.RUNNING)
        return Status(state)

    def _watch(self, traffic: _native.DisTraffic, time_ns: int, *, is_expected: bool) -> None:
        """Even an idle exercise sends heartbeats, so silence is a dead network or simulator."""
        counts = traffic.pdus_by_exercise
        count = sum(counts.values()) if traffic.exercise is None else counts.get(traffic.exercise, 0)
        if self._heard_ns is None or count != self._heard_count or not is_expected:
            self._heard_count, self._heard_ns = count, time_ns
            self._outages.end(self._steady.on_clock(time_ns))
        elif time_ns - self._heard_ns >= self._silence_ns:
            if count:
                self._outages.begin(self._steady.on_clock(self._heard_ns), "the DIS exercise has fallen silent")
            else:
                self._journal.warn(f"nothing of the exercise has been heard yet at {self._address}")

    def account(self, report: Report) -> None:
        report.announce_exercises()
        report.count()
        report.lose("datagrams dropped by the system's receive buffer", self._listener.kernel_drops or 0)
        report.lose("datagrams dropped by the DIS queue", self._listener.queue_drops)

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

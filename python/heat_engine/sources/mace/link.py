"""The socket that the plug-in connects to. Threads read it, so that neither MACE nor a tick waits for the other."""

import ipaddress
import selectors
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from heat_engine.capture import Journal
from heat_engine.errors import SourceError, UsageError
from heat_engine.sources.mace.address import Address
from heat_engine.sources.mace.hello import BridgeError
from heat_engine.sources.mace.wire import REQUEST, Bytes, Kind, Message, Reader

_MOST_WAITING_BYTES = 256 << 20
_MESSAGE_OVERHEAD_BYTES = 1024
_HELLO_SECONDS = 2
_FAREWELL_SECONDS = 1
_WAKE_SECONDS = 0.05
# A plug-in sends something four times a second, so one that has not for this long gives way to another.
_DEAD_AFTER_NS = 2_000_000_000
# Lets the estimate of the plug-in's clock follow a machine whose clock runs this much slower.
_DRIFT = 1e-4


class Connection:
    """One connection, from its hello on."""

    def __init__(self, peer: socket.socket) -> None:
        self._peer = peer
        self._hello_deadline: float | None = time.monotonic() + _HELLO_SECONDS
        self.heard_ns = time.perf_counter_ns()
        self.clock_offset_ns = 2**62
        """What to add to the plug-in's clock to get `time.perf_counter_ns`, as of the quickest message so far."""
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.reader = Reader(self._read)
        self._hello_deadline = None
        peer.settimeout(None)

    def note_arrival(self, message: Message) -> None:
        now_ns = time.perf_counter_ns()
        allowed_ns = self.clock_offset_ns + round(_DRIFT * (now_ns - self.heard_ns))
        self.clock_offset_ns, self.heard_ns = min(allowed_ns, now_ns - message.clock_ns), now_ns

    def request(self, acknowledged: int, picture_count: int, delay_ns: int) -> None:
        """Never waits: a peer that has stopped reading is cut off."""
        with suppress(OSError, ValueError), selectors.DefaultSelector() as selector:
            selector.register(self._peer, selectors.EVENT_WRITE)
            if selector.select(0):
                self._peer.sendall(REQUEST.pack(acknowledged, picture_count, delay_ns))
            else:
                self.shut_down()

    def shut_down(self, how: int = socket.SHUT_RDWR) -> None:
        with suppress(OSError):
            self._peer.shutdown(how)

    def close(self) -> None:
        self.shut_down()
        self._peer.close()

    def _read(self, size_bytes: int) -> Bytes:
        data, done = np.empty(size_bytes, np.uint8), 0
        while done < size_bytes:
            if self._hello_deadline:
                self._peer.settimeout(max(self._hello_deadline - time.monotonic(), 0.001))
            # One call for a whole picture, because each has to win back the interpreter from the tick thread.
            flags = 0 if self._hello_deadline else socket.MSG_WAITALL
            if not (count := self._peer.recv_into(data[done:].data, 0, flags)):
                raise EOFError
            done += count
        return data


@dataclass(frozen=True)
class Arrival:
    """A message. Without one it is the start of the connection, or with `ending`, its end."""

    connection: Connection
    message: Message | None = None
    ending: str | None = None


class Link:
    def __init__(self, address: Address, journal: Journal, *, allows_remote: bool) -> None:
        self._journal = journal
        self._server = _listen(address, allows_remote)
        self.address = Address(address.host, self._server.getsockname()[1])
        self._inbox: deque[Arrival] = deque()
        self._room = threading.Condition()
        self._waiting_bytes = 0
        self._is_closing = False
        self._current: tuple[Connection, threading.Thread] | None = None
        self._received = "", 0
        """The plug-in's instance, and the last sequence number that came from it."""
        self._accepting = threading.Thread(target=self._accept, name="mace-accept", daemon=True)
        self._accepting.start()

    def peek(self) -> Arrival | None:
        return self._inbox[0] if self._inbox else None

    def pop(self) -> None:
        with self._room:
            self._waiting_bytes -= _size(self._inbox.popleft())
            self._room.notify_all()

    def close(self) -> None:
        with self._room:
            self._is_closing = True
            self._room.notify_all()
        self._accepting.join()
        self._server.close()
        if self._current:
            # Closing with data unread would reset the connection, and with it the last acknowledgement.
            connection, reading = self._current
            connection.shut_down(socket.SHUT_WR)
            reading.join(_FAREWELL_SECONDS)
            connection.close()

    def _accept(self) -> None:
        while not self._is_closing:
            try:
                peer, _ = self._server.accept()
            except TimeoutError:
                continue
            except OSError:
                time.sleep(_WAKE_SECONDS)
                continue
            try:
                self._adopt(Connection(peer))
            except BridgeError as error:
                self._journal.warn(f"refused a connection to the bridge: {error}")
                peer.close()
            except (OSError, EOFError):
                self._journal.count("connections to the bridge that sent no hello")
                peer.close()

    def _adopt(self, connection: Connection) -> None:
        instance = connection.reader.hello.instance
        if self._current:
            current, reading = self._current
            is_alive = reading.is_alive() and time.perf_counter_ns() - current.heard_ns < _DEAD_AFTER_NS
            if is_alive and instance != self._received[0]:
                raise BridgeError("another MACE is being recorded: give each a port and a recorder of its own")
            current.close()
            reading.join()
        if instance != self._received[0]:
            self._received = instance, 0
        # The plug-in sends again what follows this.
        connection.request(self._received[1], 0, 0)
        self._put(Arrival(connection))
        self._current = connection, threading.Thread(target=self._receive, args=[connection], daemon=True)
        self._current[1].start()

    def _receive(self, connection: Connection) -> None:
        ending = "the connection to MACE was lost"
        try:
            for message in connection.reader:
                connection.note_arrival(message)
                self._received = self._received[0], max(self._received[1], message.sequence)
                self._put(Arrival(connection, message))
                if message.kind is Kind.GOODBYE:
                    break
        except BridgeError as error:
            self._journal.lose("malformed messages from the MACE plug-in")
            ending = f"the plug-in was cut off, because {error}"
        except (OSError, EOFError):
            pass
        finally:
            connection.shut_down()
            self._put(Arrival(connection, ending=ending))

    def _put(self, arrival: Arrival) -> None:
        with self._room:
            self._room.wait_for(lambda: self._waiting_bytes < _MOST_WAITING_BYTES or self._is_closing)
            if not self._is_closing:
                self._waiting_bytes += _size(arrival)
                self._inbox.append(arrival)


def _size(arrival: Arrival) -> int:
    return _MESSAGE_OVERHEAD_BYTES + (arrival.message.size_bytes if arrival.message else 0)


def _listen(address: Address, allows_remote: bool) -> socket.socket:
    try:
        # The plug-in's runtime tries IPv4 for a name such as localhost, so that is preferred.
        family, *_, place = min(socket.getaddrinfo(*address, type=socket.SOCK_STREAM))
        if not (allows_remote or ipaddress.ip_address(place[0]).is_loopback):
            raise UsageError(f"{address} is open to other machines: use 127.0.0.1, or set MaceAllowRemote = true")
        server = socket.create_server(place, family=family)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise SourceError(f"cannot listen at {address}: {reason}") from None
    server.settimeout(_WAKE_SECONDS)
    return server

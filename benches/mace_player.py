"""Stands in for MACE and its plug-in, in a process of its own: plays the MACE workload in the bridge's protocol.

Like the plug-in, it sends a picture only at the end of a frame, and only if the recorder has asked for one that is due.
"""

import itertools
import select
import socket
import time
from multiprocessing.synchronize import Event

from benches.mace_workload import prepared_inputs
from heat_engine.nanoseconds import NS_PER_SECOND
from heat_engine.rules.mace import formats
from heat_engine.sources.mace import wire
from tests.mace import protocol

_CONNECT_SECONDS = 30


class _Player:
    def __init__(self, peer: socket.socket, bodies: list[tuple[bytes, bytes]]) -> None:
        self._peer, self._bodies = peer, itertools.cycle(bodies)
        self._sequence = itertools.count(1)
        self._started_ns = time.perf_counter_ns()
        self._unread = b""
        self._asked_count = self._sent_count = self._due_ns = 0

    def play(self, frame_ns: int) -> None:
        """Goes on until the recorder closes the connection."""
        self._peer.sendall(protocol.hello())
        self._send(wire.Kind.STATUS, next(self._sequence), self._mission())
        for end_ns in itertools.count(time.perf_counter_ns() + frame_ns, frame_ns):
            while select.select([self._peer], [], [], max(0, end_ns - time.perf_counter_ns()) / NS_PER_SECOND)[0]:
                if not self._read_requests():
                    return
            if self._sent_count < self._asked_count and time.perf_counter_ns() >= self._due_ns:
                picture, callbacks = next(self._bodies)
                self._send(wire.Kind.CALLBACKS, next(self._sequence), callbacks)
                self._send(wire.Kind.PICTURE, 0, self._mission(), picture)
                self._sent_count += 1

    def _read_requests(self) -> bool:
        self._unread += (received := self._peer.recv(4096))
        while len(self._unread) >= wire.REQUEST.size:
            _, self._asked_count, delay_ns = wire.REQUEST.unpack_from(self._unread)
            self._due_ns, self._unread = time.perf_counter_ns() + delay_ns, self._unread[wire.REQUEST.size :]
        return bool(received)

    def _mission(self) -> bytes:
        protocol.RUNNING["time"] = (time.perf_counter_ns() - self._started_ns) / NS_PER_SECOND
        return protocol.sections({formats.MISSION: protocol.RUNNING})

    def _send(self, kind: wire.Kind, sequence: int, first: bytes, rest: bytes = b"") -> None:
        self._peer.sendall(wire.HEADER.pack(kind, len(first) + len(rest), sequence, time.perf_counter_ns()) + first)
        if rest:
            self._peer.sendall(rest)


def play(port: int, entity_count: int, frame_ns: int, is_prepared: Event) -> None:
    """Prepares the pictures, says so, and plays them to the recorder that then listens at `port` on loopback."""
    inputs = prepared_inputs(entity_count)
    encoded = {id(picture): (protocol.sections(picture.tables), protocol.sections(calls)) for picture, calls in inputs}
    is_prepared.set()
    deadline_seconds = time.monotonic() + _CONNECT_SECONDS
    while time.monotonic() < deadline_seconds:
        try:
            with socket.create_connection(("127.0.0.1", port)) as peer:
                peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return _Player(peer, [encoded[id(picture)] for picture, _ in inputs]).play(frame_ns)
        except ConnectionRefusedError:
            time.sleep(0.01)
        except ConnectionError:
            return None
    return None

"""A SimConnect server for tests, on loopback or on a Windows named pipe. It shares no code with the product.

`python -m tests.simconnect.stand_in` prints its address and flies in circles until its input is closed.
"""

import asyncio
import math
import struct
import sys
import threading
import time
from typing import NamedTuple

from tests.simconnect import known_variables as known

FLOAT64, STRING256 = 4, 9
UNRECOGNIZED_ID, UNOPENED, VERSION_MISMATCH, NAME_UNRECOGNIZED = 3, 4, 5, 7


class Flavour(NamedTuple):
    name: str
    variables: dict
    versions: tuple
    system_events: tuple = ("Sim", "Pause", "Pause_EX1")
    event_padding: bytes = b""


MSFS_2020 = Flavour("KittyHawk", known.MSFS, (2, 3, 4, 5))
MSFS_2024 = Flavour("SunRise", known.MSFS, (2, 3, 4, 5, 6))
PREPAR3D = Flavour("Lockheed Martin® Prepar3D® v5", known.PREPAR3D, (2, 3, 4), ("Sim", "Pause"), bytes(4))
PREPAR3D_WITH_EVERY_NAME = PREPAR3D._replace(variables=known.PREPAR3D | known.UNVERIFIED)

PARKED = {
    "TITLE": "Cessna Skyhawk",
    "CATEGORY": "Airplane",
    "PLANE LATITUDE": 42.36,
    "PLANE LONGITUDE": -71.01,
    "PLANE ALTITUDE": 20,
    "SIM ON GROUND": 1,
    "NUMBER OF ENGINES": 1,
    "FUEL TOTAL QUANTITY": 40,
    "SIMULATION RATE": 1,
    "CAMERA STATE": 2,
}
AIRBORNE = {"SIM ON GROUND": 0, "GENERAL ENG COMBUSTION:1": 1, "PLANE ALTITUDE": 2000, "GROUND VELOCITY": 110}


def reply(kind, body=b""):
    return struct.pack("<3I", 12 + len(body), 4, kind) + body


def _text(padded):
    return padded.split(b"\0")[0].decode("latin-1")


class Conversation:
    """The simulator's side of one connection, free of I/O. What it has to say goes to `write`."""

    def __init__(self, simulator, write):
        self.simulator, self.write = simulator, write
        self.is_open = False
        self.definitions, self.requests, self.subscriptions = {}, {}, {}
        self._buffer = bytearray()

    def receive(self, data):
        self._buffer += data
        calls = {1: self._open, 0x0C: self._define, 0x0E: self._request, 0x17: self._subscribe, 0x35: self._state}
        while len(self._buffer) >= 16 and len(self._buffer) >= (size := struct.unpack_from("<I", self._buffer)[0]):
            self._version, function, self._send_id = struct.unpack_from("<3I", self._buffer, 4)
            body = bytes(self._buffer[16:size])
            del self._buffer[:size]
            if self.is_open or function == 0xF0000001:
                calls[function - 0xF0000000](body)
            else:
                self._refuse(UNOPENED)

    def frame(self):
        for request_id, (definition_id, flags) in self.requests.items():
            datums = self.definitions[definition_id]
            values = b"".join((tag if flags & 2 else b"") + self._value(name, scale) for tag, name, scale in datums)
            self.write(reply(8, struct.pack("<7I", request_id, 1, definition_id, flags, 1, 1, len(datums)) + values))

    def event(self, name):
        if name in self.subscriptions:
            body = struct.pack("<3I", 0xFFFFFFFF, self.subscriptions[name], self.simulator.events[name])
            self.write(reply(4, body + self.simulator.flavour.event_padding))

    def _value(self, name, scale):
        if scale:
            return struct.pack("<d", self.simulator.values.get(name, 0) * scale)
        text = self.simulator.values.get(name, "")
        return struct.pack("256s", text if isinstance(text, bytes) else text.encode())

    def _refuse(self, code, parameter=0xFFFFFFFF):
        self.write(reply(1, struct.pack("<3I", code, self._send_id, parameter)))

    def _open(self, body):
        assert len(body) == 280
        self.simulator.opened_versions.append(self._version)
        if self._version not in self.simulator.flavour.versions:
            return self._refuse(VERSION_MISMATCH)
        self.is_open = True
        name = self.simulator.flavour.name.encode("latin-1")
        return self.write(reply(2, struct.pack("<256s10I", name, 11, 0, 282174, 999, 11, 0, 62651, 3, 0, 0)))

    def _define(self, body):
        definition_id, name, unit, datatype, _, datum_id = struct.unpack("<I256s256sIfI", body)
        name, unit, simulator = _text(name).upper(), _text(unit).lower(), self.simulator
        simulator.asked.append((name, unit))
        stem, colon, index = name.rpartition(":")
        own_unit = simulator.flavour.variables.get(stem + colon if index.isdigit() else name)
        if name in simulator.omitted:
            return None
        if own_unit is None or name in simulator.rejected:
            return self._refuse(NAME_UNRECOGNIZED, 2)
        if own_unit == "text":
            fits = not unit and datatype == STRING256
        else:
            fits = known.UNITS.get(unit, [None])[0] == known.UNITS[own_unit][0] and datatype == FLOAT64
        if not fits:
            return self._refuse(NAME_UNRECOGNIZED, 3)
        scale = None if own_unit == "text" else known.UNITS[own_unit][1] / known.UNITS[unit][1]
        return self.definitions.setdefault(definition_id, []).append((struct.pack("<I", datum_id), name, scale))

    def _request(self, body):
        request_id, definition_id, object_id, period, flags, *_ = struct.unpack("<8I", body)
        assert (object_id, period) == (0, 3), "only the user's aircraft, each simulation frame, is modelled"
        if definition_id in self.definitions:
            self.requests[request_id] = definition_id, flags
        else:
            self._refuse(UNRECOGNIZED_ID)

    def _subscribe(self, body):
        event_id, name = struct.unpack("<I256s", body)
        if _text(name) in self.simulator.flavour.system_events:
            self.subscriptions[_text(name)] = event_id
            self.event(_text(name))
        else:
            self._refuse(NAME_UNRECOGNIZED)

    def _state(self, body):
        request_id, name = struct.unpack("<I256s", body)
        self.write(reply(15, struct.pack("<IIf260s", request_id, self.simulator.events[_text(name)], 0, b"")))


class Simulator:
    """What is being simulated. `rejected` variables draw an exception, and `omitted` ones go missing without one."""

    def __init__(self, flavour=MSFS_2020, values=None, *, rejected=(), omitted=(), events=None):
        self.flavour, self.rejected, self.omitted = flavour, rejected, omitted
        self.values = PARKED | (values or {})
        self.events = {"Sim": 1, "Pause": 0, "Pause_EX1": 0} | (events or {})
        self.opened_versions, self.asked = [], []


class _Connection(asyncio.Protocol):
    def __init__(self, stand_in):
        self.stand_in = stand_in

    def connection_made(self, transport):
        self.transport, self.is_mute = transport, False
        self.conversation = Conversation(self.stand_in, self.write)
        self.stand_in.connections.append(self)

    def write(self, data):
        if not (self.is_mute or self.transport.is_closing()):
            self.transport.write(data)

    def data_received(self, data):
        self.conversation.receive(data)
        if self.conversation.requests and not self.is_mute:
            self.stand_in.subscribed.set()

    def connection_lost(self, _):
        self.stand_in.connections.remove(self)


class StandIn(Simulator):
    """Serves on a thread of its own inside a `with` block. With `frame_hz=None` it sends frames only when told to."""

    def __init__(self, *arguments, frame_hz=50, pipe=None, **options):
        super().__init__(*arguments, **options)
        self.frame_hz, self.pipe, self.port = frame_hz, pipe, 0
        self.connections, self.subscribed = [], threading.Event()
        self._listeners, self._errors = [], []

    @property
    def place(self):
        return self.pipe or f"127.0.0.1:{self.port}"

    @property
    def address(self):
        return f"simconnect://{self.place}"

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda _, context: self._errors.append(context.get("exception")))
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.listen()
        self._loop.call_soon_threadsafe(self._stream)
        return self

    def __exit__(self, *_):
        self.crash()
        self._do(lambda: None)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        assert not [error for error in self._errors if error and not isinstance(error, OSError)]

    def listen(self):
        """Starts to accept clients, at the same address as before."""

        async def listen():
            if self.pipe:
                self._listeners = await self._loop.start_serving_pipe(lambda: _Connection(self), self.pipe)
            else:
                self._listeners = [await self._loop.create_server(lambda: _Connection(self), "127.0.0.1", self.port)]
                self.port = self._listeners[0].sockets[0].getsockname()[1]

        asyncio.run_coroutine_threadsafe(listen(), self._loop).result(10)

    def set(self, values=None, **events):
        """Changes variables and system events, all between two frames."""

        def change():
            self.values |= values or {}
            self.events |= events
            for connection in self.connections:
                for name in events:
                    connection.conversation.event(name)

        self._do(change)

    def frame(self, values=None, **events):
        self.set(values, **events)
        self._do(self._frame)

    def send(self, data):
        self._do(lambda: [connection.write(data) for connection in self.connections])

    def hang(self):
        """Open connections fall silent for good. New ones are served."""
        self._do(lambda: [setattr(connection, "is_mute", True) for connection in self.connections])
        self.subscribed.clear()

    def crash(self):
        """Ends every stream without a word, and stops listening."""

        def crash():
            for each in [*self._listeners, *(connection.transport for connection in self.connections)]:
                each.close()
            self._listeners = []
            self.subscribed.clear()

        self._do(crash)

    def quit(self):
        self.send(reply(3))
        self.crash()

    def _frame(self):
        for connection in self.connections:
            connection.conversation.frame()

    def _stream(self):
        self._loop.call_later(1 / (self.frame_hz or 50), self._stream)
        if self.frame_hz:
            self._frame()

    def _do(self, action):
        async def do():
            action()

        asyncio.run_coroutine_threadsafe(do(), self._loop).result(10)


def _fly_in_circles(frame_hz=60):
    twin = AIRBORNE | {"NUMBER OF ENGINES": 2, "FUEL TANK LEFT MAIN CAPACITY": 20, "FUEL TANK RIGHT MAIN CAPACITY": 20}
    with StandIn(PREPAR3D_WITH_EVERY_NAME, twin, frame_hz=None) as stand_in:
        print(stand_in.address, flush=True)
        reader = threading.Thread(target=sys.stdin.read, daemon=True)
        reader.start()
        while reader.is_alive():
            angle = time.perf_counter() / 20
            place = {"PLANE LATITUDE": 42 + math.cos(angle) / 100, "PLANE LONGITUDE": -71 + math.sin(angle) / 74}
            stand_in.frame(place | {"PLANE HEADING DEGREES TRUE": (math.degrees(angle) + 90) % 360})
            time.sleep(-time.perf_counter() % (1 / frame_hz))


if __name__ == "__main__":
    _fly_in_circles()

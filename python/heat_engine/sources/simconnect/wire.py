"""SimConnect's packets. They are little-endian and unpadded, and the same on TCP and on a named pipe."""

import struct
from collections.abc import Callable, Iterator, Mapping
from enum import Enum, IntEnum
from typing import Any, NamedTuple, TypeAlias

from heat_engine.errors import SourceError

PACKET_LIMIT_BYTES = 65_536
"""The largest packet that capture asks for has less than 10,000."""

USER_AIRCRAFT = 0
EVERY_SIMULATION_FRAME = 3
TAGGED = 2
FLOAT64 = 4
STRING256 = 9
TAG_BYTES = 4

_CALL_HEADER = struct.Struct("<4I")
_CALL_MARK = 0xF000_0000
_REPLY_HEADER = struct.Struct("<3I")
_NAME_BYTES = 256


class ProtocolError(SourceError):
    """The other end has sent something that is not SimConnect."""


class Dialect(NamedTuple):
    """A version of the protocol, and what a client of that version says of itself."""

    version: int
    tag: bytes
    build: tuple[int, int, int, int]


# In the order to try. Version 4, that of FSX SP2, is the one that both MSFS and Prepar3D are known to accept.
DIALECTS = (
    Dialect(4, b"\0XSF", (10, 0, 61259, 0)),
    Dialect(6, b"\0RS\0", (12, 2, 282174, 999)),
    Dialect(5, b"\0HK\0", (11, 0, 62651, 3)),
    Dialect(3, b"\0XSF", (10, 0, 61355, 0)),
    Dialect(2, b"\0XSF", (0, 0, 60905, 0)),
)


class Call(Enum):
    """What a client can ask: the function's id, and the layout of its arguments."""

    OPEN = 0x01, "256s 4x 4s 4I"  # client name, tag, build
    ADD_TO_DATA_DEFINITION = 0x0C, "I 256s 256s I f I"  # definition, name, unit, type, epsilon, datum id
    CLEAR_DATA_DEFINITION = 0x0D, "I"  # definition
    REQUEST_DATA_ON_SIM_OBJECT = 0x0E, "8I"  # request, definition, object, period, flags, origin, interval, limit
    REQUEST_DATA_ON_SIM_OBJECT_TYPE = 0x0F, "4I"  # request, definition, radius, object type
    SUBSCRIBE_TO_SYSTEM_EVENT = 0x17, "I 256s"  # event id, name
    UNSUBSCRIBE_FROM_SYSTEM_EVENT = 0x18, "I"  # event id
    REQUEST_SYSTEM_STATE = 0x35, "I 256s"  # request, name

    def packet(self, version: int, send_id: int, *arguments: float | str | bytes) -> bytes:
        function_id, layout = self.value
        body = struct.pack(f"<{layout}", *(_name(each) if isinstance(each, str) else each for each in arguments))
        return _CALL_HEADER.pack(_CALL_HEADER.size + len(body), version, _CALL_MARK | function_id, send_id) + body


def _name(name: str) -> bytes:
    encoded = name.encode()
    if len(encoded) >= _NAME_BYTES:
        raise ValueError(f"a name has at most {_NAME_BYTES - 1} bytes, not {len(encoded)}")
    return encoded


def text(padded: bytes) -> str:
    return padded.partition(b"\0")[0].decode(errors="replace")


class RefusalCode(IntEnum):
    """The exceptions that capture's calls can draw."""

    ERROR = 1
    SIZE_MISMATCH = 2
    UNRECOGNIZED_ID = 3
    UNOPENED = 4
    VERSION_MISMATCH = 5
    NAME_UNRECOGNIZED = 7
    TOO_MANY_REQUESTS = 12
    INVALID_DATA_TYPE = 18
    INVALID_DATA_SIZE = 19
    DATA_ERROR = 20
    DEFINITION_ERROR = 28


class Refusal(NamedTuple):
    """SimConnect calls this an exception. It is the only answer to a call that fails."""

    code: int
    send_id: int
    parameter: int

    def __str__(self) -> str:
        return next((code.name for code in RefusalCode if code == self.code), f"exception {self.code}")


class Opened(NamedTuple):
    name: str
    version: tuple[int, ...]
    simconnect_version: tuple[int, ...]


class Quit(NamedTuple):
    """The simulator is closing in good order."""


class SystemEvent(NamedTuple):
    event_id: int
    data: int
    file_name: str | None = None
    frame_rate: float | None = None
    simulation_rate: float | None = None


class SystemState(NamedTuple):
    request_id: int
    integer: int
    number: float
    text: str


class ObjectData(NamedTuple):
    request_id: int
    object_id: int
    definition_id: int
    flags: int
    values: bytes


Reply: TypeAlias = Refusal | Opened | Quit | SystemEvent | SystemState | ObjectData

_OBJECT_DATA = struct.Struct("<4I 12x")

# By reply id: the layout of the body, and the reply from its fields and from the bytes that follow them.
_REPLIES: dict[int, tuple[struct.Struct, Callable[[tuple[Any, ...], bytes], Reply]]] = {
    1: (struct.Struct("<3I"), lambda f, _: Refusal(*f)),
    2: (struct.Struct("<256s 8I"), lambda f, _: Opened(text(f[0]), f[1:5], f[5:])),
    3: (struct.Struct(""), lambda *_: Quit()),
    4: (struct.Struct("<4x 2I"), lambda f, _: SystemEvent(*f)),
    6: (struct.Struct("<4x 2I 260s"), lambda f, _: SystemEvent(f[0], f[1], text(f[2]))),
    7: (struct.Struct("<4x 2I 2f"), lambda f, _: SystemEvent(f[0], f[1], None, f[2], f[3])),
    8: (_OBJECT_DATA, lambda f, rest: ObjectData(f[0], f[1], f[2], f[3], rest)),
    9: (_OBJECT_DATA, lambda f, rest: ObjectData(f[0], f[1], f[2], f[3], rest)),
    15: (struct.Struct("<2I f 260s"), lambda f, _: SystemState(f[0], f[1], f[2], text(f[3]))),
}


class ReplyReader:
    """Cuts a stream into replies, however it arrives. Kinds of reply that it does not know are passed over."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[Reply]:
        """The replies that `data` completes. A ProtocolError comes only after those ahead of the fault."""
        self._buffer += data
        while len(self._buffer) >= _REPLY_HEADER.size:
            size, _, reply_id = _REPLY_HEADER.unpack_from(self._buffer)
            if not _REPLY_HEADER.size <= size <= PACKET_LIMIT_BYTES:
                allowed = f"{_REPLY_HEADER.size} to {PACKET_LIMIT_BYTES:,}"
                raise ProtocolError(f"a packet claims {size:,} bytes, where {allowed} are allowed")
            if len(self._buffer) < size:
                return
            body = bytes(self._buffer[_REPLY_HEADER.size : size])
            del self._buffer[:size]
            if reply_id in _REPLIES:
                layout, build = _REPLIES[reply_id]
                if len(body) < layout.size:
                    raise ProtocolError(f"a reply of kind {reply_id} has {len(body)} bytes, but needs {layout.size}")
                yield build(layout.unpack_from(body), body[layout.size :])


def tagged_offsets(values: bytes, sizes: Mapping[int, int]) -> dict[int, int]:
    """Where each datum starts in tagged `values`, by its id. `sizes` has the bytes of each that was asked for."""
    offsets: dict[int, int] = {}
    position = 0
    while position < len(values):
        datum_id = int.from_bytes(values[position : position + TAG_BYTES], "little")
        if datum_id not in sizes or datum_id in offsets:
            raise ProtocolError(f"a sample has the unexpected tag {datum_id} at byte {position}")
        offsets[datum_id] = position + TAG_BYTES
        position += TAG_BYTES + sizes[datum_id]
    if position > len(values):
        raise ProtocolError(f"a sample has {len(values)} bytes, but its tags call for {position}")
    return offsets

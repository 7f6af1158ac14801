"""One conversation with a simulator. It takes bytes, and gives bytes and news: no I/O and no clock."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from heat_engine.errors import SourceError
from heat_engine.sources.simconnect import wire
from heat_engine.sources.simconnect.samples import Definition, Sample
from heat_engine.sources.simconnect.simulators import Simulator, identify
from heat_engine.sources.simconnect.wire import Call, Quit

_CLIENT_NAME = "heat_engine"
_DEFINITION_ID = 1
_SAMPLE_REQUEST_ID = 1
_PROBE_REQUEST_ID = 2


class VersionRefusedError(SourceError):
    """The simulator does not speak this dialect. Another needs a new connection."""


class Switch(IntEnum):
    """The system events that say whether a flight is going on. Each sends its state on subscribing."""

    Sim = 1
    Pause_EX1 = 2
    Pause = 3


class Connected(NamedTuple):
    simulator: Simulator
    description: str


class Switched(NamedTuple):
    switch: Switch
    is_on: bool


class Unavailable(NamedTuple):
    """Every variable that this simulator has not supplied."""

    names: list[str]


class Refused(NamedTuple):
    """A call failed, other than for one variable."""

    reason: str


class Unreadable(NamedTuple):
    """One sample is lost. The stream itself is still in step."""

    reason: str


News: TypeAlias = Connected | Switched | Sample | Unavailable | Refused | Unreadable | Quit


class Client:
    """Opens, learns which simulator it has reached, and subscribes. `other_names` renames variables, by field."""

    def __init__(self, dialect: wire.Dialect, other_names: Mapping[str, str]) -> None:
        self._dialect = dialect
        self._other_names = other_names
        self._reader = wire.ReplyReader()
        self._output = bytearray()
        self._send_id = 0
        self._definition: Definition | None = None
        self._datum_ids: dict[int, int] = {}
        """By the send id of the call that defined each."""
        self._purposes: dict[int, str] = {}
        """What each other call of the set-up was for, by its send id."""
        self._reported_missing_count: int | None = None
        self._send(Call.OPEN, _CLIENT_NAME, dialect.tag, *dialect.build)

    @property
    def is_open(self) -> bool:
        return self._definition is not None

    def take_output(self) -> bytes:
        """The bytes to send now."""
        output, self._output = self._output, bytearray()
        return bytes(output)

    def probe(self) -> None:
        """Asks for a sign of life, since a paused simulator may send nothing, and renews the request for samples."""
        if self.is_open:
            self._send(Call.REQUEST_SYSTEM_STATE, _PROBE_REQUEST_ID, Switch.Sim.name)
            self._request_samples()

    def receive(self, data: bytes) -> Iterator[News]:
        """The news that `data` completes. After a ProtocolError or VersionRefusedError the conversation is over."""
        for reply in self._reader.feed(data):
            if self._definition is None:
                yield from self._receive_unopened(reply)
            else:
                yield from self._receive_open(reply, self._definition)

    def _receive_unopened(self, reply: wire.Reply) -> Iterator[News]:
        match reply:
            case wire.Opened():
                simulator, name = identify(reply.name)
                self._subscribe(simulator)
                version = ".".join(map(str, reply.version))
                yield Connected(simulator, f"{name}, version {version}, protocol {self._dialect.version}")
            case wire.Refusal(code=wire.RefusalCode.VERSION_MISMATCH):
                raise VersionRefusedError(f"it does not speak protocol version {self._dialect.version}")
            case wire.Refusal():
                raise wire.ProtocolError(f"it answers the opening with {reply}")

    def _receive_open(self, reply: wire.Reply, definition: Definition) -> Iterator[News]:
        match reply:
            case wire.ObjectData(request_id=request_id) if request_id == _SAMPLE_REQUEST_ID:
                try:
                    sample = definition.decode(reply.values)
                except wire.ProtocolError as error:
                    yield Unreadable(str(error))
                else:
                    yield from self._report_missing(definition)
                    yield sample
            case wire.SystemEvent() if reply.event_id in list(Switch):
                yield Switched(Switch(reply.event_id), reply.data != 0)
            case wire.SystemState() if reply.request_id == _PROBE_REQUEST_ID:
                yield Switched(Switch.Sim, reply.integer != 0)
            case wire.Refusal() if reply.send_id in self._datum_ids:
                definition.refuse(self._datum_ids[reply.send_id])
            case wire.Refusal():
                if definition.missing:
                    yield from self._report_missing(definition)
                if purpose := self._purposes.pop(reply.send_id, None):
                    yield Refused(f"the simulator refused {purpose}: {reply}")
            case Quit():
                yield reply

    def _report_missing(self, definition: Definition) -> Iterator[Unavailable]:
        # Calls are answered in order, so by the first sample every refusal is in and one report covers them all.
        if len(definition.missing) != self._reported_missing_count:
            self._reported_missing_count = len(definition.missing)
            yield Unavailable(definition.missing_names())

    def _subscribe(self, simulator: Simulator) -> None:
        # These come first, so that no sample arrives before it is known whether a flight is going on.
        for switch in Switch:
            if switch is not Switch.Pause_EX1 or simulator in Simulator.MSFS:
                self._send(Call.SUBSCRIBE_TO_SYSTEM_EVENT, switch.value, switch.name)
                self._purposes[self._send_id] = f"the system event {switch.name}"
        self._definition = Definition(simulator, self._other_names)
        for datum_id, datum in self._definition.datums.items():
            unit = datum.unit.asked
            self._send(Call.ADD_TO_DATA_DEFINITION, _DEFINITION_ID, datum.name, unit, datum.wire_type, 0, datum_id)
            self._datum_ids[self._send_id] = datum_id
        self._request_samples()
        self._purposes[self._send_id] = "the request for data"

    def _request_samples(self) -> None:
        what = _SAMPLE_REQUEST_ID, _DEFINITION_ID, wire.USER_AIRCRAFT
        self._send(Call.REQUEST_DATA_ON_SIM_OBJECT, *what, wire.EVERY_SIMULATION_FRAME, wire.TAGGED, 0, 0, 0)

    def _send(self, call: Call, *arguments: float | str | bytes) -> None:
        # Ids start at 1, because in a refusal 0 means that the call is unknown.
        self._send_id += 1
        self._output += call.packet(self._dialect.version, self._send_id, *arguments)

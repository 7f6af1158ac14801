"""The protocol, against packets that node-simconnect sent and decoded, and against damaged streams."""

import json
import math
import random
import struct

import pytest

from heat_engine import Engine, Settings, TickTime
from heat_engine.sources.simconnect import aircraft, debug, wire
from heat_engine.sources.simconnect.client import Client, Unavailable, Unreadable, VersionRefusedError
from heat_engine.sources.simconnect.flight import FlightFilter
from heat_engine.sources.simconnect.samples import Sample
from heat_engine.sources.simconnect.simulators import Simulator as Kind
from heat_engine.sources.simconnect.transitions import Transitions
from heat_engine.sources.simconnect.wire import Call, ProtocolError, ReplyReader
from tests.simconnect.stand_in import MSFS_2024, PREPAR3D, PREPAR3D_WITH_EVERY_NAME, Conversation, Simulator, reply
from tests.support import shared


def packets(direction):
    found = json.loads(shared("data/simconnect/packets.json").read_text(encoding="utf-8"))["packets"]
    return [packet for packet in found if packet["direction"] == direction]


def test_it_sends_the_bytes_that_another_client_sent():
    sent = packets("client_to_server")
    assert len(sent) == 20
    for packet in sent:
        call = next(call for call in Call if call.value[0] == packet["function_id"])
        arguments = ["" if value is None else value for value in packet["arguments"].values()]
        if call is Call.OPEN:
            dialect = next(dialect for dialect in wire.DIALECTS if dialect.version == packet["protocol"])
            arguments = [arguments[0], dialect.tag, *dialect.build]
        assert call.packet(packet["protocol"], packet["send_id"], *arguments).hex() == packet["hex"], packet["name"]


def expected_reply(packet):
    values, kind = list(packet["values"].values()), packet["recv_id"]
    if kind in (8, 9):
        codes = {"i32": "i", "i64": "q", "f32": "f", "f64": "d"}
        cells = [
            struct.pack(f"<{codes[type_]}", cell)
            if type_ in codes
            else cell.encode("latin-1").ljust(int(type_[1:]), b"\0")
            for type_, cell in packet["payload"]
        ]
        return wire.ObjectData(*values[:4], b"".join(cells))
    return {
        1: lambda: wire.Refusal(*values),
        2: lambda: wire.Opened(values[0], tuple(values[1:5]), tuple(values[5:9])),
        3: wire.Quit,
        4: lambda: wire.SystemEvent(*values[1:]),
        6: lambda: wire.SystemEvent(*values[1:4]),
        7: lambda: wire.SystemEvent(*values[1:3], None, *values[3:]),
        15: lambda: wire.SystemState(*values),
    }[kind]()


@pytest.mark.parametrize("piece_bytes", [1, 7, 100_000])
def test_it_decodes_replies_as_another_client_did_however_they_arrive(piece_bytes):
    received = packets("server_to_client")
    assert len(received) == 17
    stream, reader = b"".join(bytes.fromhex(packet["hex"]) for packet in received), ReplyReader()
    decoded = [each for at in range(0, len(stream), piece_bytes) for each in reader.feed(stream[at : at + piece_bytes])]
    assert [(type(each), each) for each in decoded] == [(type(each), each) for each in map(expected_reply, received)]


def test_it_finds_tagged_values():
    [packet] = [packet for packet in packets("server_to_client") if packet["name"] == "SIMOBJECT_DATA_tagged"]
    [data] = ReplyReader().feed(bytes.fromhex(packet["hex"]))
    offsets = wire.tagged_offsets(data.values, {7: 8, 8: 8, 9: 4})
    assert struct.unpack_from("<d", data.values, offsets[7]) + struct.unpack_from("<i", data.values, offsets[9]) == (
        1234.5,
        1,
    )
    assert 8 not in offsets


def test_unknown_replies_and_trailing_bytes_are_passed_over():
    stream = reply(39, bytes(260)) + reply(4, struct.pack("<4I", 0, 3, 1, 99))
    assert list(ReplyReader().feed(stream)) == [wire.SystemEvent(3, 1)]


@pytest.mark.parametrize("size", [0, 11, wire.PACKET_LIMIT_BYTES + 1, 2**32 - 1])
def test_a_size_beyond_the_limits_is_refused_from_the_header_alone(size):
    replies = ReplyReader().feed(reply(3) + struct.pack("<3I", size, 4, 8))
    assert isinstance(next(replies), wire.Quit)
    with pytest.raises(ProtocolError, match=f"claims {size:,} bytes, where 12 to 65,536 are allowed"):
        next(replies)


def test_a_reply_too_short_for_its_kind_is_refused():
    with pytest.raises(ProtocolError, match="kind 8 has 20 bytes, but needs 28"):
        list(ReplyReader().feed(reply(8, bytes(20))))


def opened(simulator):
    """A client that has subscribed, the simulator's side, the list that this writes to, and all it has said so far."""
    client, said, stream = Client(wire.DIALECTS[0], {}), [], b""
    conversation = Conversation(simulator, said.append)
    while output := client.take_output():
        conversation.receive(output)
        stream += (data := b"".join(said))
        said.clear()
        list(client.receive(data))
    return client, conversation, said, stream


@pytest.mark.parametrize("flavour", [MSFS_2024, PREPAR3D_WITH_EVERY_NAME], ids=["msfs", "prepar3d"])
def test_a_sample_fed_byte_by_byte_comes_once_and_is_far_below_the_limit(flavour):
    client, conversation, said, _ = opened(Simulator(flavour))
    conversation.frame()
    missing, sample = [news for byte in said[0] for news in client.receive(bytes([byte]))]
    assert (missing, aircraft.title(sample)) == (Unavailable([]), "Cessna Skyhawk")
    assert len(said[0]) < 10_000


def test_a_placeholder_for_a_rejected_variable_is_not_believed():
    client, conversation, said, _ = opened(Simulator(values={"G FORCE": -999999}))
    send_id = 5 + conversation.simulator.asked.index(("G FORCE", "gforce"))
    conversation.frame()
    missing, sample = client.receive(reply(1, struct.pack("<3I", 7, send_id, 2)) + said[0])
    assert missing == Unavailable(["G FORCE"])
    assert math.isnan(sample.number("aircraft", "g_force"))


@pytest.mark.parametrize(
    "damage",
    [lambda values: values[:-3], lambda values: values[4:], lambda values: values + values, lambda _: b""],
    ids=["cut", "shifted", "doubled", "empty"],
)
def test_a_sample_that_does_not_fit_its_tags_is_lost_alone(damage):
    client, conversation, said, _ = opened(Simulator())
    conversation.frame()
    bad = reply(8, said[0][12:40] + damage(said[0][40:]))
    assert [type(news) for news in client.receive(said[0] + bad + said[0])] == [Unavailable, Sample, Unreadable, Sample]


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_stream_gives_news_or_a_refusal_and_nothing_else(seed):
    chance = random.Random(seed)
    _, conversation, said, stream = opened(Simulator(PREPAR3D))
    for _ in range(3):
        conversation.frame()
    stream += b"".join(said)
    outcomes = set()
    for _ in range(40):
        damaged = bytearray(stream)
        for _ in range(chance.choice([1, 3, 30])):
            at = chance.randrange(chance.choice([40, 400, len(damaged)]))
            damaged[at : at + chance.choice([0, 4, 4, 4, 9])] = chance.choice(
                [chance.randbytes(4), b"\xff" * 4, bytes(4)]
            )
        client = Client(wire.DIALECTS[0], {})
        try:
            while damaged:
                piece = chance.randrange(1, 5000)
                outcomes |= {type(news) for news in client.receive(bytes(damaged[:piece]))}
                del damaged[:piece]
        except (ProtocolError, VersionRefusedError):
            outcomes.add(ProtocolError)
    assert {Sample, ProtocolError} <= outcomes


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("flavour", [MSFS_2024, PREPAR3D_WITH_EVERY_NAME], ids=["msfs", "prepar3d"])
def test_any_values_at_all_are_encoded_alike_by_both_cores(flavour):
    chance = random.Random(1)
    numbers = [0, 1, -1, 2, 3.5, 17, 1e300, -1e300, 2.0**32, 2.0**63, math.inf, -math.inf, math.nan]
    texts = [
        "",
        "Airplane",
        "Helicopter",
        "NONE",
        b"\xff" * 256,
        b"a\0b",
        "é" * 128,
        b"ATCCOM.A_B " + b"\xff" * 230 + b".0.text",
    ]
    client, conversation, said, _ = opened(simulator := Simulator(flavour))
    engines = [Engine(aircraft.LAYOUT, core=core) for core in ("rust", "python")]
    flight, judge, transitions = (
        FlightFilter(skip_menus=False),
        FlightFilter(skip_menus=True),
        Transitions(extended=True),
    )
    tables = aircraft.Aircraft(Settings())
    judge.connect(Kind.MSFS_2024)
    for tick in range(100):
        for name, _ in simulator.asked:
            is_text = flavour.variables.get(name.rstrip("0123456789")) == "text"
            if name != "TITLE" or tick % 10 == 0:
                simulator.values[name] = chance.choice(texts if is_text else numbers)
        conversation.frame()
        *_, sample = client.receive(said.pop())
        judge.see(sample, tick)
        flight.see(sample, tick)
        assert debug.shown_values(sample)["aircraft"]
        state = tables.snapshot(sample, tick)
        snapshot = type(state)(
            state.entities, state.tables, messages=state.messages, events=transitions.advance(flight.latest)
        )
        rust, python = (bytes(engine.tick(snapshot, TickTime(tick))) for engine in engines)
        assert rust == python

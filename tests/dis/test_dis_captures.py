"""However a capture was saved, it gives the same frames. scapy and editcap make the files."""

import random
import struct
import subprocess

import pytest
from scapy.layers.dns import DNS, DNSQR
from scapy.layers.inet import ICMP, IP, TCP, UDP, fragment
from scapy.layers.inet6 import IPv6, IPv6ExtHdrFragment, fragment6
from scapy.layers.l2 import ARP, CookedLinux, CookedLinuxV2, Dot1AD, Dot1Q, Ether, Loopback, LoopbackOpenBSD
from scapy.utils import PcapWriter

import heat_engine
from tests.dis import pdus
from tests.dis.captures import START_SECONDS, Recorded, id_of, pcap_bytes, record_file
from tests.support import heat, program

LARGE = pdus.pdu(20, bytes(5916))
TIMELINE = [
    (0, pdus.state(1)),
    (0.25, pdus.state(2) + LARGE + pdus.fire(1, 2)),
    (1.5, pdus.detonation(1, 2)),
    (2.125, pdus.state(2, appearance=pdus.DESTROYED)),
]

# Every address is spelled out, so that scapy looks nothing up.
ETHER = Ether(src="02:00:00:00:00:01", dst="ff:ff:ff:ff:ff:ff")
IP4 = IP(src="192.0.2.1", dst="192.0.2.255")
IP6 = IPv6(src="2001:db8::1", dst="2001:db8::2")
PORTS = UDP(sport=50_000, dport=3000)

ETHERNET = 1


def write(path, timeline, wrap=lambda data: [ETHER / IP4 / PORTS / data], link=ETHERNET, **options):
    with PcapWriter(str(path), **options) as writer:
        writer.linktype = link  # As an argument, link type 0 is taken for none.
        writer.write_header(None)
        for seconds, datagram in timeline:
            fraction = round(seconds % 1 * (1e9 if options.get("nano") else 1e6))
            for packet in wrap(datagram):
                writer.write_packet(bytes(packet), sec=START_SECONDS + int(seconds), usec=fraction)
    return path


def editcap(path, *options):
    output = path.with_name(f"edited-{path.name}")
    subprocess.run([program("editcap"), *options, path, output], check=True, capture_output=True)
    return output


def recording_of(path):
    record_file(path, path.with_name(f"{path.name}.mcap"))
    return Recorded(path.with_name(f"{path.name}.mcap"))


@pytest.fixture
def assert_same(record):
    plain = record(*TIMELINE)
    assert plain.stored.verbs == {"FIRED": 1, "DETONATION": 1, "HIT": 1}

    def compare(path):
        recorded = recording_of(path)
        assert recorded.stored.frame_bytes == plain.stored.frame_bytes
        assert (recorded.counts, recorded.warnings) == (plain.counts, [])

    return compare


def amid_other_traffic(data):
    noise = random.Random(len(data))
    others = [
        ARP(hwsrc="02:00:00:00:00:01", psrc="192.0.2.1", pdst="192.0.2.2"),
        IP4 / ICMP(),
        IP4 / TCP(dport=3000) / pdus.state(9),
        IP4 / UDP(dport=53) / DNS(id=0x0601, qd=DNSQR(qname="example.org")),
        *[IP4 / UDP(dport=4000 + n) / (b"\6\1" + noise.randbytes(200)) for n in range(20)],
        *fragment(IP4 / UDP(dport=2049) / noise.randbytes(3000))[:-1],
    ]
    return [*(ETHER / other for other in others), b"runt", ETHER / IP4 / PORTS / data]


WRAPPINGS = {
    "another port": (ETHERNET, lambda data: [ETHER / IP4 / UDP(sport=1, dport=5150) / data]),
    "several ports": (ETHERNET, lambda data: [ETHER / IP4 / UDP(sport=1, dport=3000 + data[2]) / data]),
    "trailer": (ETHERNET, lambda data: [bytes(ETHER / IP4 / PORTS / data) + b"\xde\xad\xbe\xef"]),
    "VLAN": (ETHERNET, lambda data: [ETHER / Dot1Q(vlan=7) / IP4 / PORTS / data]),
    "two VLANs": (ETHERNET, lambda data: [ETHER / Dot1AD(vlan=2) / Dot1Q(vlan=7) / IP4 / PORTS / data]),
    "IPv6": (ETHERNET, lambda data: [ETHER / IP6 / PORTS / data]),
    "fragments": (ETHERNET, lambda data: [ETHER / part for part in fragment(IP4 / PORTS / data)]),
    "fragments reversed": (ETHERNET, lambda data: [ETHER / part for part in fragment(IP4 / PORTS / data, 64)][::-1]),
    "IPv6 fragments": (
        ETHERNET,
        lambda data: [ETHER / part for part in fragment6(IP6 / IPv6ExtHdrFragment(id=5) / PORTS / data, 1280)],
    ),
    "other traffic": (ETHERNET, amid_other_traffic),
    "Linux cooked": (113, lambda data: [CookedLinux(lladdrtype=772) / IP4 / PORTS / data]),
    "Linux cooked, VLAN": (113, lambda data: [CookedLinux(proto=0x8100) / Dot1Q() / IP4 / PORTS / data]),
    "Linux cooked 2": (276, lambda data: [CookedLinuxV2(proto=0x86DD) / IP6 / PORTS / data]),
    "loopback": (0, lambda data: [Loopback(type=2) / IP4 / PORTS / data]),
    "loopback, IPv6": (0, lambda data: [Loopback(type=24) / IP6 / PORTS / data]),
    "OpenBSD loopback": (108, lambda data: [LoopbackOpenBSD(type=2) / IP4 / PORTS / data]),
    "raw IP": (101, lambda data: [IP4 / PORTS / data]),
}


@pytest.mark.parametrize("name", WRAPPINGS)
def test_links_and_networks(name, assert_same, tmp_path):
    link, wrap = WRAPPINGS[name]
    assert_same(write(tmp_path / "in.pcap", TIMELINE, wrap, link))


@pytest.mark.parametrize("endianness", ["<", ">"])
@pytest.mark.parametrize("nano", [False, True])
def test_byte_orders_and_resolutions(endianness, nano, assert_same, tmp_path):
    capture = write(tmp_path / "In.PCAP", TIMELINE, endianness=endianness, nano=nano)
    assert_same(capture)
    assert_same(editcap(capture, "-F", "pcapng", "-a", "2:a comment"))


def test_big_endian_pcapng_with_a_time_offset_and_a_binary_resolution(assert_same, tmp_path):
    def block(kind, body):
        size = struct.pack(">I", len(body) + -len(body) % 4 + 12)
        return struct.pack(">I", kind) + size + body + bytes(-len(body) % 4) + size

    options = struct.pack(">HHB3xHHq4x", 9, 1, 0x80 | 10, 14, 8, START_SECONDS)
    blocks = [
        block(0x0A0D0D0A, struct.pack(">IHHq", 0x1A2B3C4D, 1, 0, -1)),
        block(1, struct.pack(">HxxI", 1, 0) + options),
    ]
    for seconds, data in TIMELINE:
        frame = bytes(ETHER / IP4 / PORTS / data)
        blocks.append(block(6, struct.pack(">IQII", 0, round(seconds * 1024), len(frame), len(frame)) + frame))
    (tmp_path / "in.pcapng").write_bytes(b"".join(blocks))
    subprocess.run([program("editcap"), tmp_path / "in.pcapng", tmp_path / "valid.pcapng"], check=True)
    assert_same(tmp_path / "in.pcapng")


def test_pcapng_of_several_sections_and_link_types(assert_same, tmp_path):
    link, wrap = WRAPPINGS["loopback"]
    halves = [write(tmp_path / "a.pcap", TIMELINE[:2]), write(tmp_path / "b.pcap", TIMELINE[2:], wrap, link, nano=True)]
    (tmp_path / "in.pcapng").write_bytes(b"".join(editcap(half, "-F", "pcapng").read_bytes() for half in halves))
    assert_same(tmp_path / "in.pcapng")


@pytest.mark.parametrize("file_format", ["pcap", "pcapng"])
@pytest.mark.parametrize("missing_bytes", [1, 100, 190])
def test_a_cut_last_packet_is_left_out_with_a_warning(file_format, missing_bytes, tmp_path):
    capture = editcap(write(tmp_path / "in", TIMELINE), "-F", file_format)
    capture.write_bytes(capture.read_bytes()[:-missing_bytes])
    recorded = recording_of(capture)
    assert recorded.counts["PDUs of the exercise"] == 5
    assert ["is cut short" in warning for warning in recorded.warnings] == [True]


def test_damage_in_the_middle_is_a_loss(tmp_path):
    good = pcap_bytes(TIMELINE)
    rest = pcap_bytes([(5, LARGE)] * 20)[24:]
    (tmp_path / "in.pcap").write_bytes(good + b"\xff" * 16 + rest)
    done = heat("record", tmp_path / "in.pcap", "-o", tmp_path / "out.mcap", status=3)
    assert f"damaged at byte {len(good):,}" in done.stderr
    assert Recorded(tmp_path / "out.mcap").counts["lost.bytes of the capture beyond its damage"] == 16 + len(rest)


@pytest.mark.parametrize("length", [b"\xff" * 4, struct.pack("<I", 40_000), struct.pack("<I", 2_000_000)])
@pytest.mark.parametrize(("file_format", "length_at"), [("pcap", 8), ("pcapng", 4)])
def test_damage_close_to_the_end_is_not_taken_for_a_cut_packet(file_format, length_at, length, tmp_path):
    good = editcap(write(tmp_path / "good", TIMELINE[:1]), "-F", file_format).read_bytes()
    data = bytearray(editcap(write(tmp_path / "full", TIMELINE), "-F", file_format).read_bytes())
    data[len(good) + length_at : len(good) + length_at + 4] = length
    (tmp_path / "in").write_bytes(data)
    losses = record_file(tmp_path / "in", tmp_path / "out.mcap").losses
    assert losses == {"bytes of the capture beyond its damage": len(data) - len(good)}


def test_a_big_endian_capture_may_be_cut_too(tmp_path):
    capture = write(tmp_path / "in", TIMELINE, endianness=">")
    capture.write_bytes(capture.read_bytes()[:-2])
    assert recording_of(capture).counts["bytes of a cut last packet"] == 200


def test_a_recording_of_only_part_of_a_capture_says_so(tmp_path):
    (tmp_path / "in.pcap").write_bytes(pcap_bytes((second, pdus.state(1)) for second in range(100)))
    said = "stopped before the end of in.pcap, 42% of the way through"
    assert said in heat("record", "in.pcap", "-o", "part.mcap", "--duration", 40, cwd=tmp_path).stderr
    assert ("dis", said) in Recorded(tmp_path / "part.mcap").stored.notes
    assert heat("record", "in.pcap", "-o", "whole.mcap", cwd=tmp_path).stderr == ""


def test_a_datagram_with_a_fragment_missing_is_counted(tmp_path):
    recorded = recording_of(
        write(tmp_path / "in.pcap", TIMELINE, lambda data: [ETHER / part for part in fragment(IP4 / PORTS / data)[:3]])
    )
    assert recorded.counts["datagrams with a fragment missing from the capture"] == 1
    assert recorded.counts["PDUs of the exercise"] == 3


def test_a_short_snapshot_length_keeps_the_pdus_that_are_whole(tmp_path):
    recorded = recording_of(editcap(write(tmp_path / "in.pcap", TIMELINE), "-s", "200"))
    assert recorded.stored.entity_ids == {id_of(1), id_of(2)}
    assert recorded.counts["malformed PDUs"] == 1
    with pytest.raises(heat_engine.SourceError, match="snapshot length"):
        recording_of(editcap(write(tmp_path / "shorter.pcap", TIMELINE), "-s", "96"))


def test_packet_time_never_falls(record):
    recorded = record((10, pdus.fire(1)), (4, pdus.fire(1)), (10.5, pdus.fire(1)))
    assert [seconds for seconds, _ in recorded.timeline()] == [10, 10, 10.5]


def test_reports_that_are_far_out_of_order_count_as_lost(tmp_path):
    times = [*range(3600, 3610), 3608.5, *range(7)]
    (tmp_path / "in.pcap").write_bytes(pcap_bytes([*((time, pdus.state(1)) for time in times), (7, pdus.fire(1))]))
    done = heat("record", tmp_path / "in.pcap", "-o", tmp_path / "out.mcap", status=3)
    assert "8 PDUs take a later one" in done.stderr
    losses = heat_engine.read_info(tmp_path / "out.mcap").losses
    assert losses == {"entity reports that are out of order in the capture": 7}


def test_times_may_start_at_zero(record):
    recorded = record((-START_SECONDS, pdus.state(1)), (1 - START_SECONDS, pdus.state(1)))
    assert recorded.stored.frame_times_ns == [0, 10**9]
    assert [at.HasField("report_time") for _, at in recorded.history(1, "world_position")] == [True, True]


def test_progress_follows_the_file(tmp_path):
    (tmp_path / "in.pcap").write_bytes(pcap_bytes([(second, pdus.state(1)) for second in range(100)]))
    progress = []
    for seconds in (50, None):
        recorder = heat_engine.Recorder(
            heat_engine.source(tmp_path / "in.pcap"), [heat_engine.output(tmp_path / f"{seconds}.mcap")]
        )
        recorder.run(duration_seconds=seconds)
        progress.append(recorder.source_status.progress)
    assert progress == [pytest.approx(0.5, abs=0.03), 1]

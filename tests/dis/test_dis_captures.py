"""However a capture was saved, it gives the same frames. scapy and editcap make the files."""

import random
import struct
import subprocess

import pytest
from scapy.contrib.erspan import ERSPAN_II, ERSPAN_III, ERSPAN_PlatformSpecific
from scapy.contrib.geneve import GENEVE
from scapy.contrib.mpls import MPLS
from scapy.layers.dns import DNS, DNSQR
from scapy.layers.inet import ICMP, IP, TCP, UDP, fragment
from scapy.layers.inet6 import IPv6, IPv6ExtHdrFragment, fragment6
from scapy.layers.l2 import ARP, GRE, CookedLinux, CookedLinuxV2, Dot1AD, Dot1Q, Ether, Loopback, LoopbackOpenBSD
from scapy.layers.vxlan import VXLAN
from scapy.utils import PcapWriter

import heat_engine
from tests.dis import pdus
from tests.dis.captures import START_SECONDS, Recorded, pcap_bytes, record_file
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


def mirrored(*headers, size=None):
    """Each frame inside a tunnel, whose own packets are fragmented if they have a `size`."""

    def wrap(data):
        packet = IP(src="192.0.2.8", dst="192.0.2.9", id=len(data))
        for header in headers:
            packet /= header
        packet /= bytes(ETHER / IP4 / PORTS / data)
        return [ETHER / part for part in (fragment(packet, size) if size else [packet])]

    return ETHERNET, wrap


def doubled_fragments(data):
    return [ETHER / part for part in fragment(IP4 / PORTS / data)[::-1] for _ in range(2)]


WRAPPINGS = {
    "checksum bits in the link type": (0x2400_0001, lambda data: [bytes(ETHER / IP4 / PORTS / data) + bytes(4)]),
    "ERSPAN I": mirrored(GRE(proto=0x88BE)),
    "ERSPAN II": mirrored(GRE(seqnum_present=1), ERSPAN_II()),
    "ERSPAN III": mirrored(GRE(seqnum_present=1), ERSPAN_III()),
    "ERSPAN III, long": mirrored(GRE(proto=0x22EB), bytes(ERSPAN_III(o=1)), bytes(ERSPAN_PlatformSpecific())),
    "GRE, bridged": mirrored(GRE(proto=0x6558, key_present=1, chksum_present=1)),
    "GRE, fragmented": mirrored(GRE(proto=0x6558), size=1000),
    "VXLAN": mirrored(UDP(sport=1, dport=4789), VXLAN(flags=8)),
    "Geneve": mirrored(UDP(sport=1, dport=6081), GENEVE(proto=0x6558)),
    "TZSP": mirrored(UDP(sport=1, dport=37_008), b"\1\0\0\1" + b"\0\x29\2\0\1\1"),
    "GRE": (ETHERNET, lambda data: [ETHER / IP4 / GRE() / IP4 / PORTS / data]),
    "IP in IP": (ETHERNET, lambda data: [ETHER / IP4 / IP6 / PORTS / data]),
    "MPLS": (ETHERNET, lambda data: [ETHER / MPLS(s=0) / MPLS() / IP4 / PORTS / data]),
    "DIS on a tunnel's port": (ETHERNET, lambda data: [ETHER / IP4 / UDP(sport=1, dport=4789) / data]),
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


def test_big_endian_pcapng_with_a_time_offset_a_binary_resolution_and_latin_1_text(assert_same, tmp_path):
    def block(kind, body):
        size = struct.pack(">I", len(body) + -len(body) % 4 + 12)
        return struct.pack(">I", kind) + size + body + bytes(-len(body) % 4) + size

    latin_name = struct.pack(">HH", 2, 6) + "réseau\0\0".encode("latin-1")
    options = latin_name + struct.pack(">HHB3xHHq4x", 9, 1, 0x80 | 10, 14, 8, START_SECONDS)
    blocks = [
        block(0x0A0D0D0A, struct.pack(">IHHq", 0x1A2B3C4D, 1, 0, -1) + latin_name + bytes(4)),
        block(1, struct.pack(">HxxI", 1, 0) + options),
    ]
    for seconds, data in TIMELINE:
        frame = bytes(ETHER / IP4 / PORTS / data)
        fields = struct.pack(">IQII", 0, round(seconds * 1024), len(frame), len(frame))
        remark = struct.pack(">HH", 1, 4) + b"caf\xe9" + bytes(4)
        blocks.append(block(6, fields + frame + bytes(-len(frame) % 4) + remark))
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
    said = "stopped before the end of in.pcap, 41% of the way through"
    assert said in heat("record", "in.pcap", "-o", "part.mcap", "--duration", 40, cwd=tmp_path).stderr
    assert ("dis", said) in Recorded(tmp_path / "part.mcap").stored.notes
    assert heat("record", "in.pcap", "-o", "whole.mcap", cwd=tmp_path).stderr == ""


def test_doubled_fragments_give_one_datagram_and_no_loss(record, tmp_path):
    recorded = recording_of(write(tmp_path / "in.pcap", TIMELINE, doubled_fragments))
    assert recorded.stored.frame_bytes == record(*TIMELINE).stored.frame_bytes
    assert not [name for name in recorded.counts if name.startswith("lost.")]


def test_a_datagram_with_a_fragment_missing_is_lost(tmp_path):
    recorded = recording_of(
        write(tmp_path / "in.pcap", TIMELINE, lambda data: [ETHER / part for part in fragment(IP4 / PORTS / data)[:3]])
    )
    assert recorded.counts["lost.datagrams with a fragment missing from the capture"] == 1
    assert recorded.counts["PDUs of the exercise"] == 3


@pytest.mark.parametrize("name", ["VLAN", "fragments", "IPv6 fragments"])
def test_a_short_snapshot_length_keeps_the_pdus_that_are_whole_and_is_a_loss(name, tmp_path):
    recorded = recording_of(editcap(write(tmp_path / "in.pcap", TIMELINE, WRAPPINGS[name][1]), "-s", "250"))
    assert recorded.counts == {
        "PDUs of the exercise": 4,
        "lost.ends of datagrams beyond the capture's snapshot length": 1,
    }
    assert ["snapshot length of 250 bytes" in warning for warning in recorded.warnings] == [True]


@pytest.mark.parametrize(
    ("wrap", "options", "cause"),
    [
        (lambda data: [ETHER / IP4 / PORTS / data], ["-s", "96"], "snapshot length cut its packets at 96 bytes"),
        (lambda data: [ETHER / IP4 / TCP(dport=3001) / data], [], "holds DIS over TCP, to port 3001"),
        (lambda data: [ETHER / IP4 / PORTS / (b"\3" + data[1:])], [], "holds DIS of version 3"),
        (lambda data: [ETHER / fragment(IP4 / PORTS / data, 64)[0]], [], "only parts of UDP datagrams"),
        (lambda _: [ETHER / IP4 / ICMP()], [], r"holds no UDP.*\(packets looked at: 4\)"),
        (
            lambda _: [
                ETHER
                / IP4
                / UDP(dport=53)
                / DNS(id=0x0601, qd=DNSQR(qname="abcdef.g." + "h" * 63 + "." + "i" * 63 + ".jklm"))
            ],
            [],
            "busiest ports: 53",
        ),
    ],
    ids=["snapshot", "TCP", "version", "fragments", "no UDP", "other UDP"],
)
def test_a_capture_that_gives_no_dis_says_why(wrap, options, cause, tmp_path):
    with pytest.raises(heat_engine.SourceError, match=cause):
        recording_of(editcap(write(tmp_path / "in.pcap", TIMELINE, wrap), *options))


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

"""What real senders and networks do to PDUs: no length, a short body, repeats, and bytes that cannot be used."""

import io

import pytest
from opendis import dis7
from opendis.DataOutputStream import DataOutputStream

from tests.dis import pdus
from tests.dis.captures import Recorded, id_of, pcap_bytes, record_file
from tests.dis.pdus import detonation, fire, pdu, radar, state

TURRET = pdus.articulation(pdus.TURRET, pdus.AZIMUTH, 0.5)
EVERY_TYPE = [
    state(1, records=[TURRET]),
    pdus.update(1, records=[TURRET]),
    pdus.start(),
    pdus.start(reliable=True),
    fire(1, 2),
    detonation(1, 2),
    pdus.collision(1, 2),
    pdus.elastic_collision(1, 3),
    pdus.comment(b"Check fire", b"All stations"),
    pdus.designator(1, 2),
    radar(1, pdus.TRACKING, [2]),
    pdus.transmitter(1, parameters=bytes(range(1, 9))),
    pdus.link16(1),
    pdus.iff(1),
    pdus.stop(),
    state(2),
]


def with_length(bytes_, length):
    return bytes_[:8] + length.to_bytes(2) + bytes_[10:]


@pytest.mark.parametrize("length", [0, 60_000])
@pytest.mark.parametrize("is_bundled", [False, True])
def test_where_the_length_is_no_use_the_layout_decides(record, length, is_bundled):
    sent = [with_length(each, length) for each in EVERY_TYPE]
    recorded = record(*[(0, datagram) for datagram in ([b"".join(sent)] if is_bundled else sent)])
    assert recorded.stored.frame_bytes == record((0, b"".join(EVERY_TYPE))).stored.frame_bytes
    assert recorded.counts == {"PDUs of the exercise": len(EVERY_TYPE)}


def test_what_opendis_sends_is_recorded(record):
    report, stream = dis7.EntityStatePdu(), io.BytesIO()
    report.entityID.siteID, report.entityID.applicationID, report.entityID.entityID = 1, 1, 5
    report.pduType = 1
    report.marking.setString("Open")
    report.pduStatus = report.entityAppearance = report.capabilities = 0
    report.serialize(DataOutputStream(stream))
    assert stream.getvalue()[8:10] == bytes(2)
    assert record((0, stream.getvalue())).sightings(5)[0][1].name == "Open"


@pytest.mark.parametrize("states_its_length", [False, True])
def test_a_body_may_end_before_its_optional_fields(record, states_its_length):
    whole = [state(1), fire(1), detonation(1, 2), pdus.collision(1, 2), pdus.transmitter(1), pdus.iff(1), radar(1)]
    whole += [pdus.start(), pdus.stop(), pdus.designator(1, 2)]
    short = [each[:length] for each, length in zip(whole, [140, 92, 101, 48, 100, 58, 96, 24, 33, 72], strict=True)]
    recorded = record(*[(0, with_length(each, len(each)) if states_its_length else each) for each in short])
    assert recorded.counts == {"PDUs of the exercise": len(whole)}
    assert recorded.stored.verbs == record((0, b"".join(whole))).stored.verbs
    assert not recorded.payloads("FIRED")[0].HasField("range")
    assert not recorded.payloads("COLLISION")[0].HasField("position_on_entity")
    assert (recorded.last(1)["iff"].mode_3a_code, recorded.last(1)["iff"].HasField("mode_s_enabled")) == ("1234", False)


@pytest.mark.parametrize("delays", [[0], [0.005], [0.001, 0.002], [0.005, 0.01]], ids=str)
def test_copies_of_a_datagram_are_counted_and_left_out(record, delays):
    duel = [(0, state(1)), (0, state(2)), (1, fire(1, 2)), (2, detonation(1, 2))]
    recorded = record(
        *sorted(duel + [(at + delay, datagram) for at, datagram in duel for delay in delays], key=lambda it: it[0])
    )
    assert recorded.timeline() == [(1, "FIRED"), (2, "DETONATION"), (2, "HIT")]
    assert recorded.counts == {"PDUs of the exercise": 4, "repeated datagrams": 4 * len(delays)}


@pytest.mark.parametrize(
    "burst",
    [
        [(0, fire(1, event=n)) for n in range(9)],
        [(0, fire(1, event=pdus.NOBODY, timestamp=n)) for n in range(9)],
        [(n / 100, fire(1, event=pdus.NOBODY)) for n in range(9)],
        [(0, fire(1, event=pdus.NOBODY) * 9)],
    ],
    ids=["by event id", "by timestamp", "6,000 rounds a minute", "in one bundle"],
)
def test_a_burst_of_rounds_is_no_repeat(record, burst):
    assert record(*burst).stored.verbs == {"FIRED": 9}


@pytest.mark.parametrize(
    ("bad", "loss"),
    [
        (pdu(1, bytes(100)), "Entity State PDUs from 0.0.0.0 (140 bytes are needed and 112 are there)"),
        (pdu(2, b""), "Fire PDUs from 0.0.0.0 (92 bytes are needed and 12 are there)"),
        (pdu(23, radar(1)[12:-8]), "Electromagnetic Emission PDUs from 0.0.0.0 (48 bytes are needed and 44 are there)"),
        (state(9, version=9), "Entity State PDUs from 0.0.0.0 (the header gives protocol version 9)"),
        (fire(9, version=3), "Fire PDUs from 0.0.0.0 (the header gives protocol version 3)"),
        (pdu(2, b"", exercise=2), None),
        (pdu(20, bytes(28), version=3), None),
    ],
    ids=["short body", "no body", "beam cut short", "version 9", "version 3", "another exercise", "another type"],
)
def test_a_malformed_pdu_costs_only_itself_and_is_a_loss_if_it_was_wanted(bad, loss, tmp_path):
    (tmp_path / "in.pcap").write_bytes(pcap_bytes([(0, state(1) + bad + state(2))]))
    assert record_file(tmp_path / "in.pcap", tmp_path / "out.mcap").losses == ({f"unusable {loss}": 1} if loss else {})
    recorded = Recorded(tmp_path / "out.mcap")
    assert recorded.stored.entity_ids == {id_of(1), id_of(2)}
    assert (recorded.counts["malformed PDUs"], recorded.warnings[-1]) == (1, "malformed PDUs were left out: 1")


@pytest.mark.parametrize(
    ("bad", "lost"), [(state(9, length=11), 2), (pdu(20, bytes(8180), length=14_064), 0), (b"\6\1\1", 0)]
)
def test_a_bad_length_ends_only_its_own_datagram(bad, lost, tmp_path):
    (tmp_path / "in.pcap").write_bytes(pcap_bytes([(0, bad), (0, state(1) + bad), (0, state(2))]))
    assert sum(record_file(tmp_path / "in.pcap", tmp_path / "out.mcap").losses.values()) == lost
    recorded = Recorded(tmp_path / "out.mcap")
    assert (recorded.stored.entity_ids, recorded.counts["malformed PDUs"]) == ({id_of(1), id_of(2)}, 2)


def test_a_sender_with_endless_faults_gets_a_bounded_list_and_a_true_total(tmp_path):
    (tmp_path / "in.pcap").write_bytes(pcap_bytes([(0, state(1)), *((0, pdu(1, bytes(size))) for size in range(100))]))
    losses = record_file(tmp_path / "in.pcap", tmp_path / "out.mcap").losses
    assert (len(losses), sum(losses.values())) == (21, 100)

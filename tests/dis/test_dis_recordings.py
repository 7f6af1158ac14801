"""Real exercises, through the real command."""

import pytest

from tests.dis import pdus
from tests.dis.captures import Recorded, id_of, pcap_bytes
from tests.support import heat, read_stored, shared


def record_shared(name, tmp_path, *options):
    output = tmp_path / f"{len(list(tmp_path.iterdir()))}.mcap"
    heat("record", shared(f"data/dis/{name}.pcap"), "-o", output, *options)
    return Recorded(output)


def test_the_convoy_has_its_entities_and_shots(tmp_path):
    convoy = record_shared("vrforces_apache_convoy", tmp_path)
    assert len(convoy.stored.entity_ids) == 22
    assert convoy.stored.verbs == {"FIRED": 15, "DETONATION": 13, "HIT": 3}
    fired = {shot.bullet_entity_id for shot in convoy.payloads("FIRED")}
    assert {blast.munition_entity_id for blast in convoy.payloads("DETONATION")} < fired
    victims = {id_of(f"1:3001:{number}") for number in (72, 74)}
    assert {victim for _, victim, _ in convoy.stored.pairs("HIT")} == victims
    vehicles = [convoy.last(f"1:3001:{number}") for number in (70, 72, 73, 74)]
    assert [vehicle["health"].killed for vehicle in vehicles] == [False, True, True, True]
    assert all(vehicle["world_position"].frozen for vehicle in vehicles)


def test_the_hind_kills_the_tank(tmp_path):
    duel = record_shared("vrforces_hind_kills_m1a2", tmp_path)
    hind, missile, tank = "1:3001:18", "1:3001:21", "1:3001:15"
    [(_, shooter, shot), (_, _, blast), (_, victim, hit)] = duel.stored.pairs()
    assert (shooter, shot.target_entity_id, victim) == (id_of(hind), id_of(tank), id_of(tank))
    assert shot.bullet_entity_id == blast.munition_entity_id == hit.bullet_entity_id == id_of(missile)
    assert blast.time_of_flight == 4
    assert duel.sightings(hind)[0][1].name == "CISARW 1"
    assert [health.killed for _, health in duel.history(tank, "health")] == [False, True]
    assert len(duel.removals(missile)) == 1


def test_bundles_are_accounted_for_and_a_radio_of_nobody_is_kept(tmp_path):
    recorded = record_shared("vrforces_v7_bundled", tmp_path)
    assert recorded.counts["Attribute PDUs, skipped"] == 829
    assert recorded.stored.entity_ids == {id_of("1:3001:90"), id_of("0:0:0")}
    assert [radio.radio_id for radio in recorded.last("0:0:0")["radio"].radios] == [11103, 11104, 11105]
    assert not [name for name in recorded.counts if "malformed" in name or "never came" in name]


def test_a_pdu_longer_than_its_datagram_costs_only_itself(tmp_path):
    recorded = record_shared("vrforces_v7_truncated", tmp_path)
    assert recorded.counts["malformed PDUs"] == 1
    assert recorded.counts["PDUs of the exercise"] == 315


@pytest.mark.parametrize(
    "name",
    [
        "vrforces_apache_convoy",
        "vrforces_hind_kills_m1a2",
        "vrforces_v7_bundled",
        "vrforces_v7_truncated",
        "disco_v6_aircraft",
    ],
)
def test_both_cores_give_the_same_bytes(name, tmp_path):
    rust, python = (record_shared(name, tmp_path, "--core", core).stored for core in ("rust", "python"))
    assert rust.frame_bytes
    assert rust.frame_bytes == python.frame_bytes


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot read"),
        (b"", "is not a pcap or pcapng capture: it is empty"),
        (b"Minutes of the planning meeting\n" * 9, "is not a pcap or pcapng capture"),
        (b"\n\r\r\n" + bytes(40), "is not a pcap or pcapng capture"),
        (pcap_bytes([]), "holds no packets"),
        (pcap_bytes([(0, b"GET / HTTP/1.1\r\n\r\n")]), "holds no DIS"),
        (pcap_bytes([(0, pdus.state(1))]).replace(b"\4\0\1\0\0\0", b"\4\0\x69\0\0\0", 1), "link type 105"),
    ],
    ids=["missing", "empty", "text", "bad pcapng", "no packets", "other traffic", "wireless"],
)
def test_a_bad_capture_gives_one_line_and_no_output(content, cause, tmp_path):
    capture = tmp_path / "in.pcap"
    if content is not None:
        capture.write_bytes(content)
    [line] = heat("record", capture, "-o", tmp_path / "out.mcap", status=1).stderr.splitlines()
    assert cause in line and "in.pcap" in line
    assert not (tmp_path / "out.mcap").exists()


def test_a_duration_counts_in_the_capture_s_own_time(tmp_path):
    (tmp_path / "in.pcap").write_bytes(pcap_bytes([(second, pdus.state(1)) for second in range(10)]))
    heat("record", tmp_path / "in.pcap", "-o", tmp_path / "out.mcap", "--duration", 4.5)
    assert len(read_stored(tmp_path / "out.mcap").frames) == 5

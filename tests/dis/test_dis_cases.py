"""The small captures with known answers, as far as the recording goes. The reading half tests their engagements."""

import math

import pytest

import heat_engine
from heat_engine import schema
from tests.dis.captures import Recorded, id_of
from tests.support import shared

DUEL = {"FIRED": 1, "DETONATION": 1, "HIT": 1}


@pytest.fixture
def record_case(tmp_path):
    def record(*names, losses=(), **settings):
        settings = heat_engine.Settings(**settings)
        source = heat_engine.source([shared(f"data/cases/{name}") for name in names], settings)
        assert list(heat_engine.Recorder(source, [tmp_path / "out.mcap"], settings).run().losses) == list(losses)
        return Recorded(tmp_path / "out.mcap")

    return record


def timeline(recorded):
    """(seconds since the first frame, verb) of each event."""
    start_ms = recorded.frames[0].timestamp.unix_milliseconds
    events = [event.tracking_event for frame in recorded.frames for event in frame.events[::2]]
    times = [(event.timestamp.unix_milliseconds - start_ms) / 1000 for event in events]
    return [(at, verb) for at, (_, verb) in zip(times, recorded.timeline(), strict=True)]


@pytest.mark.parametrize(
    "names",
    [
        "doubled.pcap",
        "ring_2.pcap ring_1.pcap",
        "packed.pcap.gz",
        "mirrored.pcap",
        "checksums_kept.pcap",
        "accented_interface.pcapng",
        "start_to_one_application.pcap",
        "killed_within_a_tick.pcap",
        "slow_heartbeat.pcap",
        "no_ids.pcap",
    ],
)
def test_the_duel(record_case, names):
    recorded = record_case(*names.split(), DisFollowStartStop=names.startswith("start"))
    assert recorded.stored.verbs == DUEL
    assert recorded.history(2, "health")[-1][1].killed
    assert ("repeated datagrams" in recorded.counts) == (names == "doubled.pcap")
    assert ["DisEntityTimeoutSeconds" in text for text in recorded.warnings] == [True] * names.startswith("slow")


def test_a_length_of_zero(record_case):
    assert record_case("zero_length.pcap").stored.entity_ids == {id_of(1), id_of(2)}


def test_a_short_snapshot(record_case):
    [warning] = record_case(
        "short_snapshot.pcap", losses=["ends of datagrams beyond the capture's snapshot length"]
    ).warnings
    assert "snapshot length of 512 bytes" in warning


def test_one_id_with_two_owners(record_case):
    [warning] = record_case("one_id_two_owners.pcap").warnings
    assert "under the id 1:1:1" in warning


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("short_lock", [(5, "TARGETLOCKED"), (5.5, "TARGETRELEASED")]),
        ("beam_dropped", [(1, "TARGETLOCKED"), (5, "RADAR_EMISSION_STOPPED"), (5, "TARGETRELEASED")]),
        ("own_round", [(6, "FIRED"), (8, "DETONATION")]),
        ("other_pdus", [(2, "BOOKMARKED"), (3, "COLLISION")]),
    ],
)
def test_the_last_events(record_case, name, ending):
    assert timeline(record_case(f"{name}.pcap"))[-len(ending) :] == ending


def test_time_shared_beams(record_case):
    assert record_case("time_shared_beams.pcap").stored.verbs["TARGETLOCKED"] == 4


def test_iff(record_case):
    recorded = record_case("iff.pcap")
    found = [recorded.last(entity)["iff"] for entity in (1, 9, 11)]
    assert {(it.mode_3a_code, round(it.mode_c_altitude / 30.48)) for it in found} == {("4321", 250)}
    assert recorded.last(20)["iff"].system_mode == schema.IFF_SYSTEM_MODE_STANDBY


def test_a_parked_radio(record_case):
    assert [radio.powered for _, radio in record_case("parked_radio.pcap").history(1, "radio")] == [True]


def test_a_comment_parts_and_flags(record_case):
    recorded = record_case("other_pdus.pcap")
    (turret, gun), jet = recorded.last(1)["articulation"].parts, recorded.last(2)
    assert recorded.payloads("BOOKMARKED")[0].label == "CEASE FIRE"
    assert (math.radians(turret.azimuth), math.radians(gun.elevation)) == pytest.approx((0.5, 0.1))
    gear = jet["aircraft_landing_gear"]
    assert jet["signature"].afterburner_on and gear.gear_extended and gear.weight_on_wheels

"""Single shots over DIS whose reports come late, out of order or incomplete."""

import pytest

import heat_engine
from tests.dis.captures import pcap_bytes, record_file
from tests.dis.pdus import (
    DEACTIVATED,
    DESTROYED,
    EVERYONE,
    FLARE,
    NOBODY,
    ZERO,
    detonation,
    ecef,
    fire,
    state,
    transmitter,
)

TARGET_PLACE = ecef(36.02, -115)
DAMAGED = 1 << 3


def red(appearance=0, position=TARGET_PLACE):
    return state(2, position=position, marking=b"RED", force=2, appearance=appearance)


def impact(target=2, **options):
    return detonation(1, target, position=TARGET_PLACE, **options)


@pytest.fixture
def record(tmp_path):
    def record(*timeline):
        background = [(0, red()), *((seconds, state(1, marking=b"BLUE")) for seconds in range(0, 100, 10))]
        (tmp_path / "in.pcap").write_bytes(pcap_bytes(sorted([*background, *timeline], key=lambda pair: pair[0])))
        record_file(tmp_path / "in.pcap", tmp_path / "run.mcap", capture_interval_ms=250)
        return heat_engine.open(tmp_path / "run.mcap")

    return record


def outcomes(recording):
    return [(shot.target and shot.target.name, shot.outcome, shot.inferred) for shot in recording.engagements()]


@pytest.mark.parametrize(
    ("afterwards", "outcome", "is_inferred"),
    [
        ([(11, red(DESTROYED))], "KILL", True),
        ([(31, red(DESTROYED))], "KILL", True),
        ([(40, red(DESTROYED))], "HIT", False),
        ([(3, red(DAMAGED)), (11, red(DESTROYED))], "HIT", False),
        ([(11, red(DEACTIVATED))], "HIT", False),
    ],
    ids=["late", "after a timeout", "too late", "alive in between", "only deactivated"],
)
def test_a_death_that_is_the_first_word_after_a_hit(record, afterwards, outcome, is_inferred):
    assert outcomes(record((1, fire(1, 2)), (2, impact()), *afterwards)) == [("RED", outcome, is_inferred)]


def test_a_late_death_is_not_credited_a_second_time(record):
    shots = [(1, fire(1, 2)), (2, impact(result=26)), (8, fire(1, 2, event=2)), (9, impact(event=2))]
    assert outcomes(record(*shots, (20, red(DESTROYED)))) == [("RED", "KILL", False), ("RED", "HIT", False)]


def test_a_victim_whose_last_report_has_no_position_died_where_it_was(record):
    recording = record((1, fire(1)), (2, impact(NOBODY, result=3)), (2.5, red(DESTROYED | DEACTIVATED, ZERO)))
    assert outcomes(recording) == [("RED", "KILL", True)]


@pytest.mark.parametrize(("appearance", "outcome"), [(0, "KILL"), (DESTROYED, "HIT")])
def test_a_result_that_says_kill_and_names_nobody_does_not_kill_a_wreck(record, appearance, outcome):
    recording = record((1, red(appearance)), (5, fire(1, 2)), (6, impact(NOBODY, result=26)))
    assert outcomes(recording) == [("RED", outcome, False)]


@pytest.mark.parametrize("ids", [{}, {"event": NOBODY, "munition": 9}], ids=["event id", "munition id"])
def test_a_fire_that_its_detonation_overtook_is_the_same_shot(record, ids):
    [shot] = record((2, impact(**ids)), (2.003, fire(1, 2, **ids)), (2.2, red(DESTROYED))).engagements()
    assert (shot.outcome, shot.fired_ns, shot.time_of_flight_seconds) == ("KILL", shot.impact_ns, 0)


@pytest.mark.parametrize(("seconds", "event"), [(2.003, 2), (2.5, 1)], ids=["another id", "too late"])
def test_another_fire_after_a_lone_detonation_is_another_shot(record, seconds, event):
    recording = record((2, impact()), (seconds, fire(1, 2, event=event)))
    assert [shot.outcome for shot in recording.engagements()] == ["HIT", "IN_FLIGHT"]


@pytest.mark.parametrize(("aimed_at", "expected"), [(2, ("RED", "MISS", False)), (8, ("FLARE", "HIT", False))])
def test_striking_a_flare_is_a_miss_unless_it_was_the_target(record, aimed_at, expected):
    flare = state(8, kind=FLARE, position=TARGET_PLACE, marking=b"FLARE", force=2)
    assert outcomes(record((0, flare), (1, fire(1, aimed_at)), (2, impact(8)))) == [expected]


def test_a_shot_at_everyone_has_no_target_and_no_victim(record):
    [shot] = record((1, fire(1, EVERYONE, EVERYONE)), (2, impact(EVERYONE, munition=EVERYONE, result=2))).engagements()
    assert (shot.target, shot.victims, shot.time_of_flight_seconds) == (None, (), 1)


def test_a_radio_whose_id_is_all_zeros_is_shown_by_that_key(record):
    recording = record((1, transmitter(NOBODY)))
    assert set(recording.table("radio")["entity_name"].to_pylist()) == {"0:0:0"}
    assert sorted(recording.table("entities")["entity_name"].to_pylist()) == ["0:0:0", "BLUE", "RED"]

"""Entities: when they are published, what they hold and when they leave."""

import math

import pytest

from heat_engine import schema
from tests.dis import pdus
from tests.dis.captures import id_of, seconds_of
from tests.dis.pdus import DEACTIVATED, DESTROYED, FIGHTER, FROZEN, MISSILE, SHIP, SOLDIER, ecef, state, update
from tests.support import components

MOVING = (10.0, 0.0, 0.0)
CLOCK = pdus.pdu(20, bytes(28))
"""A Data PDU, to keep a capture going."""


def times(history):
    return [seconds for seconds, _ in history]


def test_an_entity_is_published_only_with_news_and_never_extrapolated(record):
    recorded = record((0, state(1, velocity=MOVING)), (1.03, state(2)), (5.01, state(1, velocity=MOVING)), (9, CLOCK))
    [(_, first), (tick, second)] = recorded.history(1, "world_position")
    assert (tick, seconds_of_report(second)) == (5.1, 5.01)
    assert (second.latitude, second.longitude, second.altitude) == (first.latitude, first.longitude, first.altitude)
    assert second.altitude_datum == schema.ALTITUDE_DATUM_ELLIPSOID
    assert len(recorded.frames) == 3


def seconds_of_report(position):
    return seconds_of(position.report_time)


def test_a_tick_keeps_the_last_report(record):
    reports = [(0.01 * step, state(1, position=ecef(step, 0, 0))) for step in range(4)]
    assert [round(at.latitude) for _, at in record(*reports).history(1, "world_position")] == [0, 3]


@pytest.mark.parametrize(
    "timestamps", [(0, 0, 0), (5000, 5000, 5000), (2**31, 7, 2**30)], ids=["zero", "repeat", "wrap"]
)
def test_arrival_order_rules_whatever_the_sender_s_clock_says(record, timestamps):
    reports = [(step, state(1, position=ecef(step, 0, 0), timestamp=stamp)) for step, stamp in enumerate(timestamps)]
    history = record(*reports).history(1, "world_position")
    assert [(seconds_of_report(at), round(at.latitude)) for _, at in history] == [(0, 0), (1, 1), (2, 2)]


def test_versions_4_to_7_mix_in_one_exercise(record):
    recorded = record(*[(0, state(version, version=version)) for version in range(4, 8)], (1, state(4, version=7)))
    assert recorded.stored.entity_ids == {id_of(version) for version in (4, 5, 6, 7)}
    assert len(recorded.sightings(4)) == 2


@pytest.mark.parametrize(
    ("version", "velocity", "settings", "leaves_at"),
    [
        (6, MOVING, {}, 12.1),
        (6, pdus.ZERO, {}, 12.1),
        (7, MOVING, {}, 12.1),
        (7, pdus.ZERO, {}, 144.1),
        (6, MOVING, {"DisEntityTimeoutSeconds": 55}, 55.1),
        (7, pdus.ZERO, {"DisStationaryTimeoutSeconds": 30}, 30.1),
        (7, pdus.ZERO, {"DisEntityTimeoutSeconds": 200}, 200.1),
    ],
)
def test_a_silent_entity_times_out(record, version, velocity, settings, leaves_at):
    recorded = record((0, state(1, version=version, velocity=velocity)), (300, CLOCK), **settings)
    assert recorded.removals(1) == [leaves_at]
    assert len(recorded.sightings(1)) == 1


def test_an_entity_that_starts_to_move_gets_the_short_timeout(record):
    recorded = record((0, state(1, version=7)), (20, state(1, version=7, velocity=MOVING)), (300, CLOCK))
    assert recorded.removals(1) == [32.1]


def test_after_a_gap_of_15_seconds_an_entity_starts_afresh(record):
    recorded = record((0, state(1)), (15, state(1)))
    assert recorded.removals(1) == [12.1]
    assert times(recorded.history(1, "unit_type")) == [0, 15]


def test_a_year_of_silence_is_skipped(record):
    assert len(record((0, state(1)), (3e7, state(1))).frames) == 3


def test_a_wreck_stays_and_a_deactivated_entity_leaves(record):
    recorded = record(
        (0, state(1)), (1, state(1, appearance=DESTROYED)), (9, state(1, appearance=DESTROYED | DEACTIVATED))
    )
    assert [(at, health.killed, health.health) for at, health in recorded.history(1, "health")] == [
        (0, False, 1),
        (1, True, 0),
    ]
    assert times(recorded.sightings(1)) == [0, 1, 9]
    assert recorded.removals(1) == [9]


def test_only_an_active_entity_state_creates_an_entity(record):
    gone = state(1, appearance=DEACTIVATED)
    recorded = record(
        (0, gone), (0, update(2)), (0, pdus.fire(3, 4)), (1, state(1)), (2, gone), (2, gone + CLOCK), (3, gone)
    )
    assert recorded.stored.entity_ids == {id_of(1)}
    assert recorded.removals(1) == [2]
    assert recorded.counts["deactivations of entities that were not live"] == 3
    assert recorded.counts["Entity State Updates of entities that were not live"] == 1


def test_one_that_comes_and_goes_within_a_tick_still_appears(record):
    recorded = record((0, CLOCK), (0.01, state(1)), (0.02, state(1, appearance=DEACTIVATED)), (1, CLOCK))
    assert times(recorded.sightings(1)) == recorded.removals(1) == [0.1]


def test_one_that_comes_and_times_out_within_a_tick_still_appears(record):
    recorded = record((0, CLOCK), (1, state(1)), (50, CLOCK), CaptureIntervalMs=20_000)
    assert times(recorded.sightings(1)) == recorded.removals(1) == [20]


@pytest.mark.parametrize("ending", [[], [(5, CLOCK)]], ids=["at the end", "midway"])
def test_one_that_returns_within_a_tick_starts_afresh_in_the_next(record, ending):
    returned = [(0.02, state(1, marking=b"New")), (0.03, update(1, position=ecef(5, 0, 0)))]
    recorded = record((0, state(1)), (0.01, state(1, appearance=DEACTIVATED)), *returned, *ending)
    assert recorded.removals(1) == [0.1]
    seconds, entity = recorded.sightings(1)[-1]
    assert (seconds, entity.name, round(components(entity)["world_position"][0].latitude)) == (0.2, "New", 5)
    assert "unit_type" in components(entity)


def test_departures_leave_the_other_entities_their_own_components(record):
    arrivals = [(0, state(n, marking=b"%d" % n) + pdus.transmitter(n, frequency=n * 10**8)) for n in range(1, 6)]
    departures = [(n, state(n, appearance=DEACTIVATED)) for n in (1, 2)]
    recorded = record(*arrivals, *departures, *[(3, update(n)) for n in (3, 4, 5)])
    for n in (3, 4, 5):
        assert [radio.frequency for _, radio in recorded.history(n, "radio")] == [n * 1e8]
        assert [entity.name for _, entity in recorded.sightings(n)] == [str(n)] * 2


def test_an_update_is_a_heartbeat_and_merges_into_the_last_state(record):
    first = state(1, kind=FIGHTER, marking=b"Viper", algorithm=4)
    recorded = record((0, first), (10, update(1, position=ecef(10, 20, 30), appearance=FROZEN)), (20, CLOCK))
    now = recorded.last(1)
    assert (now["world_position"].latitude, now["world_position"].altitude) == pytest.approx((10, 30))
    assert now["world_position"].frozen
    assert now["world_position"].dead_reckoning_algorithm == schema.DEAD_RECKONING_ALGORITHM_RVW
    assert (recorded.sightings(1)[-1][1].name, now["unit_type"].domain) == ("Viper", schema.UNIT_DOMAIN_AIR)


@pytest.mark.parametrize(
    "position",
    [pdus.ZERO, (math.nan, 0, 0), (0, math.inf, 0), (0, 0, -math.inf), (1e300, 0, 0), ecef(36, 10, -100_001)],
)
def test_an_impossible_position_is_unknown(record, position):
    recorded = record(
        (0, state(1)), (1, state(1, position=position, velocity=MOVING)), (1, pdus.fire(1, position=position))
    )
    now = recorded.last(1)
    assert "world_position" not in now
    assert now["dynamics"] == type(now["dynamics"])(speed=10)
    assert not recorded.payloads("FIRED")[0].HasField("position")


def test_a_position_just_above_the_limit_is_known(record):
    assert record((0, state(1, position=ecef(36, 10, -99_999)))).last(1)["world_position"].altitude == pytest.approx(
        -99_999
    )


def test_vectors_that_the_algorithm_does_not_use_are_unknown_unless_filled(record):
    recorded = record(
        (0, state(1, algorithm=2)), (0, state(2, algorithm=4)), (0, state(3, algorithm=2, spin=(0, 0, math.pi)))
    )
    known = [
        [recorded.last(n)["dynamics"].HasField(name) for name in ("acceleration", "angular_velocity")]
        for n in (1, 2, 3)
    ]
    assert known == [[False, False], [True, True], [False, True]]
    assert recorded.last(3)["dynamics"].angular_velocity.z == pytest.approx(180)


@pytest.mark.parametrize(
    ("marking", "character_set", "name"),
    [
        (b"ELEVENCHARS", 1, "ELEVENCHARS"),
        (b"Viper (2)  ", 1, "Viper (2)"),
        (b"A1\0leftover", 1, "A1"),
        (b"Unset", 0, "Unset"),
        (b"\x01\x05\x03\x00\x02\x07", 2, ""),
        (b"\x01\x05\x03", 0, ""),
        (b"\x01A\x07", 1, ""),
        (b"\xff" * 11, 1, "\ufffd" * 11),
    ],
)
def test_markings(record, marking, character_set, name):
    recorded = record(*[(0, state(n, marking=marking, character_set=character_set)) for n in (1, 2)])
    assert [recorded.sightings(n)[0][1].name for n in (1, 2)] == [name, name]


def test_forces_come_in_threes(record):
    recorded = record(*[(0, state(force + 1, force=force)) for force in range(7)])
    found = [schema.ForceAffiliation.Name(recorded.last(n)["combat_state"].affiliation) for n in range(1, 8)]
    assert [name.removeprefix("FORCE_AFFILIATION_") for name in found] == [
        "OTHER",
        *["FRIENDLY", "HOSTILE", "NEUTRAL"] * 2,
    ]


def test_a_spent_missile_can_be_told_from_a_kill_and_has_no_domain(record):
    unit = record((0, state((65535, 65535, 65534), kind=MISSILE, appearance=DESTROYED))).last("65535:65535:65534")[
        "unit_type"
    ]
    assert (unit.kind, unit.HasField("domain"), unit.dis_type.domain) == (schema.UNIT_KIND_MUNITION, False, 2)
    assert (unit.dis_id.site, unit.dis_id.entity) == (65535, 65534)


def test_appearance_bits_mean_what_the_entity_s_domain_says(record):
    bits = 1 << 1 | 1 << 2 | 2 << 3 | 1 << 5 | 1 << 12 | 1 << 15 | 1 << 22
    recorded = record(
        *[(0, state(n, kind=kind, appearance=bits)) for n, kind in enumerate([pdus.TANK, FIGHTER, SHIP, SOLDIER])]
    )
    tank, fighter, ship, soldier = map(recorded.last, range(4))
    health = tank["health"]
    assert (health.health, health.max_health, health.killed) == (pytest.approx(1 / 3), 1, False)
    assert health.damage_state == schema.DAMAGE_STATE_MODERATE
    assert (
        health.mobility_kill and health.firepower_kill and health.smoking and health.flaming and health.power_plant_on
    )
    assert tank["ground_vehicle_lighting"].headlight_mode == schema.HEADLIGHT_MODE_HIGH_BEAM
    assert fighter["health"].mobility_kill and not fighter["health"].HasField("firepower_kill")
    assert fighter["aircraft_lighting"].night_vision_mode and fighter["aircraft_lighting"].landing_lights
    assert ship["ground_vehicle_lighting"].running_lights
    assert [field.name for field, _ in soldier["health"].ListFields()] == [
        "health",
        "max_health",
        "killed",
        "damage_state",
    ]


@pytest.mark.parametrize(
    ("kind", "component", "bits"),
    [
        (
            FIGHTER,
            "aircraft_lighting",
            {13: "navigation", 14: "anti_collision", 24: "formation", 28: "spot", 29: "interior"},
        ),
        (
            pdus.TANK,
            "ground_vehicle_lighting",
            {13: "tail", 14: "brake", 26: "blackout", 27: "blackout_brake", 28: "spot"},
        ),
    ],
)
def test_each_light_has_its_bit(record, kind, component, bits):
    recorded = record(*[(0, state(bit, kind=kind, appearance=1 << bit)) for bit in bits])
    for bit, name in bits.items():
        assert [field.name for field, on in recorded.last(bit)[component].ListFields() if on is True] == [
            f"{name}_lights"
        ]


def test_zero_bits_mean_off_only_once_they_have_been_on(record):
    appearances = [0, 1 << 13 | 1 << 22, 0]
    recorded = record(*[(second, state(1, kind=FIGHTER, appearance=bits)) for second, bits in enumerate(appearances)])
    lights = recorded.history(1, "aircraft_lighting")
    assert [(at, now.navigation_lights, now.HasField("navigation_lights")) for at, now in lights] == [
        (1, True, True),
        (2, False, True),
    ]
    assert [health.HasField("power_plant_on") for _, health in recorded.history(1, "health")] == [False, True, True]


def test_platform_state_mode_decides_whether_health_is_gated(record):
    reports = [(second, state(1)) for second in range(3)]
    assert times(record(*reports).history(1, "health")) == [0]
    every_tick = record(*reports, PlatformStateMode="EveryTick")
    assert (times(every_tick.history(1, "health")), times(every_tick.history(1, "unit_type"))) == ([0, 1, 2], [0])


def test_no_dis_entity_gets_the_operator(record):
    assert "heat_user" not in record((0, state(1, kind=FIGHTER)), User="0" * 31 + "1").last(1)
    assert "heat_user" in schema.Component.DESCRIPTOR.fields_by_name


def test_publish_intervals_go_by_class_and_lose_no_last_report(record):
    kinds = {1: pdus.TANK, 2: FIGHTER, 3: MISSILE}
    reports = [(step / 10, state(n, kind=kind)) for step in range(6) for n, kind in kinds.items()]
    recorded = record(*reports, (60, CLOCK), GroundPublishIntervalMs=2000, MunitionPublishIntervalMs=30_000)
    assert times(recorded.sightings(1))[:2] == [0, 2]
    assert len(recorded.sightings(2)) == 6
    assert [seconds_of_report(at) for _, at in recorded.history(3, "world_position")] == [0, 0.5]


def deaths(recorded, entity):
    return [(at, health.killed) for at, health in recorded.history(entity, "health")]


@pytest.mark.parametrize("deactivated_at", [1.03, 1.5], ids=["within a tick", "later"])
def test_a_deactivation_does_not_undo_a_death(record, deactivated_at):
    gone = state(1, appearance=DEACTIVATED)
    recorded = record((0, state(1)), (1.01, state(1, appearance=DESTROYED)), (deactivated_at, gone))
    assert deaths(recorded, 1) == [(0, False), (1.1, True)]
    assert recorded.history(1, "dis_appearance")[-1][1].appearance == DEACTIVATED


@pytest.mark.parametrize(("settings", "revived_at"), [({}, 1.2), ({"GroundPublishIntervalMs": 5000}, 6.1)])
def test_a_death_is_published_at_once_and_a_revival_waits_for_it(record, settings, revived_at):
    timeline = [(0, state(1)), (1.01, state(1, appearance=DESTROYED)), (1.02, state(1)), (9, CLOCK)]
    assert deaths(record(*timeline, **settings), 1) == [(0, False), (1.1, True), (revived_at, False)]


@pytest.mark.parametrize("report", [state, update])
@pytest.mark.parametrize("appearance", [DESTROYED, DESTROYED | DEACTIVATED])
def test_a_death_after_a_timeout_is_recorded_with_a_warning_that_names_the_setting(record, report, appearance):
    dead = report(1, appearance=appearance)
    recorded = record((0, state(1, marking=b"Unit")), (30, dead), (31, dead))
    assert deaths(recorded, 1) == [(0, False), (30, True)]
    [warning] = recorded.warnings
    assert "1:1:1 timed out and came back after 30 s" in warning and "DisEntityTimeoutSeconds" in warning


def test_a_return_that_says_nothing_of_heartbeats_gives_no_warning(record):
    reused = [
        (at, state(1, kind=MISSILE) + state(2, marking=b"%d" % at) + state(3, appearance=bits))
        for at, bits in [(0, 0), (30, DEACTIVATED)]
    ]
    recorded = record(*reused)
    assert (recorded.warnings, len(recorded.sightings(3))) == ([], 1)


HERE, FAR_AWAY = state(1), state(1, position=ecef(37, -115, 0))


@pytest.mark.parametrize(
    ("reports", "is_shared"),
    [
        ([HERE, FAR_AWAY] * 2, True),
        ([HERE, HERE, state(1, kind=FIGHTER, force=2)] * 3, True),
        ([HERE, FAR_AWAY, FAR_AWAY, HERE, HERE], False),
        ([HERE, state(1, position=pdus.ZERO)] * 3, False),
        ([state(1, position=ecef(latitude, 0, 0)) for latitude in range(6)], False),
    ],
    ids=["two places", "two things", "moved and put back", "no position", "faster than real time"],
)
def test_an_id_with_two_owners_is_named(record, reports, is_shared):
    assert ["under the id 1:1:1" in warning for warning in record(*enumerate(reports)).warnings] == [True] * is_shared


def test_afterburner_gear_and_weight_on_wheels_are_recorded_once_shown(record):
    afterburner, gear, weight = 1 << 16, 1 << 25, 1 << 31
    words = [0, gear | weight, gear | afterburner, 0]
    recorded = record(
        *[(at, state(1, kind=FIGHTER, appearance=word) + state(2, appearance=word)) for at, word in enumerate(words)]
    )
    assert [now.appearance for _, now in recorded.history(1, "dis_appearance")] == words
    assert [
        (at, now.gear_extended, now.weight_on_wheels) for at, now in recorded.history(1, "aircraft_landing_gear")
    ] == [
        (1, True, True),
        (2, True, False),
        (3, False, False),
    ]
    assert [(at, now.afterburner_on) for at, now in recorded.history(1, "signature")] == [(2, True), (3, False)]
    assert not recorded.last(2).keys() & {"aircraft_landing_gear", "signature"}

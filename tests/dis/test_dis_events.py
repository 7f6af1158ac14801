"""Shots, countermeasures, collisions and lasing."""

import pytest

from heat_engine import schema
from tests.dis.captures import id_of
from tests.dis.pdus import CHAFF, FLARE, NOBODY, collision, designator, detonation, ecef, fire, state


def test_a_shot_s_events_keep_their_order_their_times_and_their_payloads(record):
    launch = fire(1, 2, 3, event=7, position=ecef(0, 0, 50), velocity=(1, 2, 3))
    recorded = record((0, state(1)), (0.01, launch), (0.02, detonation(1, 2, 3, event=7)), (0.02, fire(1, event=8)))
    assert recorded.timeline() == [(0.01, "FIRED"), (0.02, "DETONATION"), (0.02, "HIT"), (0.02, "FIRED")]
    (_, shooter, shot), (_, subject, blast), (_, victim, hit), _ = recorded.stored.pairs()
    assert (shooter, subject, victim) == (id_of(1), id_of(1), id_of(2))
    assert shot.bullet_entity_id == blast.munition_entity_id == hit.bullet_entity_id == id_of(3)
    assert shot.dis_event_id.event == blast.dis_event_id.event == hit.dis_event_id.event == 7
    assert (shot.position.altitude, shot.range, shot.quantity, shot.rate_of_fire) == pytest.approx((50, 2500, 3, 10))
    assert (shot.velocity.x, shot.velocity.y, shot.velocity.z) == (3, 2, -1)
    assert (blast.result, blast.time_of_flight) == (schema.DETONATION_RESULT_ENTITY_IMPACT, pytest.approx(0.01))
    assert (hit.firing_entity_id, hit.position_on_target.z) == (id_of(1), 3)
    assert recorded.frames[1].events[0].tracking_event.simulation_time_seconds == pytest.approx(0.01)


def test_which_results_are_hits(record):
    recorded = record(*[(0, detonation(1, target, result=result)) for result in range(40) for target in (2, NOBODY)])
    assert [hit.dis_result for hit in recorded.payloads("HIT")] == [1, 2, 7, 8, 9, 10, 17, 26, 27, 28, 29, 30]
    names = {blast.dis_result: schema.DetonationResult.Name(blast.result) for blast in recorded.payloads("DETONATION")}
    expected = {
        0: "OTHER",
        3: "GROUND_IMPACT",
        6: "DUD",
        9: "ENTITY_IMPACT",
        12: "GROUND_IMPACT",
        18: "STRUCTURE_IMPACT",
    }
    expected |= {21: "DETONATION", 24: "WATER_IMPACT", 25: "AIR_BURST", 32: "MISS", 39: "OTHER"}
    assert {result: names[result].removeprefix("DETONATION_RESULT_") for result in expected} == expected


def test_an_untracked_munition_is_keyed_by_its_event_and_not_taken_for_an_entity(record):
    recorded = record((0, state(5)), (1, fire(1, 2, event=5)), (2, detonation(1, NOBODY, event=5, result=3)))
    [shot], [miss] = recorded.payloads("FIRED"), recorded.payloads("DETONATION")
    assert shot.bullet_entity_id == miss.munition_entity_id == id_of("shot:1:1:5") != id_of(5)
    assert shot.target_entity_id == id_of(2)
    assert not miss.HasField("target_entity_id")


def test_a_detonation_joins_the_latest_fire_with_its_whole_event_id(record):
    fires = [fire(1, munition=10, event=1), fire(1, munition=11, event=1), fire(1, munition=12, event=(1, 2, 1))]
    recorded = record(*enumerate(fires), (5, detonation(1, 2, NOBODY, event=1)))
    [blast], [hit] = recorded.payloads("DETONATION"), recorded.payloads("HIT")
    assert (blast.munition_entity_id, hit.bullet_entity_id, blast.time_of_flight) == (id_of(11), id_of(11), 4)


def test_shots_that_reuse_a_munition_id_are_told_apart_by_their_event_ids(record):
    recorded = record(*[(n, fire(1, munition=9, event=n)) for n in (1, 2)], (5, detonation(1, munition=9, event=1)))
    [blast] = recorded.payloads("DETONATION")
    assert (blast.dis_event_id.event, blast.time_of_flight) == (1, 4)


def test_shots_with_no_event_id_do_not_join(record):
    recorded = record((0, fire(1, munition=9, event=NOBODY)), (1, detonation(2, event=NOBODY)))
    assert not recorded.payloads("DETONATION")[0].HasField("munition_entity_id")


def test_a_mine_has_a_detonation_and_no_shooter(record):
    [(_, subject, blast), _] = record((0, detonation(NOBODY, 2, munition=9))).stored.pairs()
    assert subject == blast.munition_entity_id == id_of(9)
    assert not blast.HasField("firing_entity_id") and not blast.HasField("time_of_flight")


def test_flares_and_chaff_are_countermeasures(record):
    recorded = record((0, fire(1, kind=FLARE)), (1, fire(1, kind=CHAFF, version=7, status=0x10)))
    assert recorded.stored.verbs == {"COUNTERMEASURE_DEPLOYED": 2}
    flare, chaff = recorded.payloads("COUNTERMEASURE_DEPLOYED")
    assert (flare.countermeasure_type, flare.quantity) == (schema.COUNTERMEASURE_TYPE_FLARE, 3)
    assert (chaff.countermeasure_type, chaff.HasField("quantity")) == (schema.COUNTERMEASURE_TYPE_CHAFF, False)


def test_a_collision_that_both_parties_report_is_one_event(record):
    first = collision(1, 2, event=1, velocity=(0, 0, 5))
    again = [(10, collision(2, 1, event=(1, 2, 8))), (11, collision(1, 2, event=2))]
    recorded = record((0, state(1, position=ecef())), (1, first), (1.2, collision(2, 1, event=(1, 2, 7))), *again)
    assert recorded.timeline() == [(1, "COLLISION"), (10, "COLLISION")]
    _, subject, crash = recorded.stored.pairs()[0]
    assert (subject, crash.other_entity_id, crash.mass, crash.velocity.x) == (id_of(1), id_of(2), 60_000, 5)
    assert crash.collision_type == schema.COLLISION_TYPE_ELASTIC


def test_collisions_of_other_pairs_and_with_terrain_are_their_own(record):
    recorded = record(*[(0, collision(*pair)) for pair in [(1, 2), (1, 3), (1, NOBODY), (2, NOBODY)]])
    assert [crash.HasField("other_entity_id") for crash in recorded.payloads("COLLISION")] == [True, True, False, False]


def test_a_long_lasing_episode_with_no_ending_is_one_event(record):
    [(_, subject, lased)] = record(*[(step / 5, designator(1, 2)) for step in range(549)]).stored.pairs()
    assert (subject, lased.target_entity_id, lased.laser_code, lased.power) == (id_of(1), id_of(2), 1688, 50)
    assert (lased.wavelength, lased.spot_position.latitude) == pytest.approx((1.064e-6, 36))


OFF = designator(1, 2, power=0)


@pytest.mark.parametrize(
    ("reports", "starts"),
    [
        ([OFF, OFF], []),
        ([designator(1, 2), OFF, OFF, designator(1, 2)], [0, 3]),
        ([designator(1, 2), designator(1, NOBODY, power=0), designator(1, 2)], [0, 2]),
        ([designator(1, 2), designator(1, 3, power=0), designator(1, 2)], [0]),
        ([designator(1, 2), designator(1, 2, code=1511), designator(1, 2, code=1511)], [0, 1]),
        ([designator(1, 2), designator(1, 3), designator(1, 2), designator(1, 3), designator(4, 2)], [0, 1, 4]),
    ],
    ids=["never on", "off and on", "off with no target", "off at another", "new code", "by designator and target"],
)
@pytest.mark.parametrize("interval_ms", [100, 60_000])
def test_lasing_episodes(record, reports, starts, interval_ms):
    assert record(*enumerate(reports), CaptureIntervalMs=interval_ms).timeline() == [(at, "LASED") for at in starts]


@pytest.mark.parametrize(("settings", "starts"), [({}, [0, 25]), ({"DisDesignatorTimeoutSeconds": 5}, [0, 12, 25])])
def test_a_lasing_episode_times_out(record, settings, starts):
    assert [at for at, _ in record(*[(at, designator(1, 2)) for at in (0, 12, 25)], **settings).timeline()] == starts

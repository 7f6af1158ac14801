"""Shots joined to what came of them."""

from collections import Counter

import pymap3d
import pytest

import heat_engine
from heat_engine import Outcome, entity_id, read_info, schema
from tests.recording.written import BLUE, RED, SECOND, START_NS, Station, at, entity, side, write
from tests.support import heat, read_stored, shared

MUNITION = schema.UnitTypeComponent(kind=schema.UNIT_KIND_MUNITION)
KILLED = schema.HealthComponent(killed=True)


def _ids(event_id=None, **keys):
    ids = {f"{name}_entity_id": entity_id(key) for name, key in keys.items() if key}
    return ids | ({"dis_event_id": {"site": 1, "application": 1, "event": event_id}} if event_id else {})


def fired(bullet, shooter="Viper", target="Mig", event_id=None, **more):
    return "FIRED", shooter, schema.FiredEvent(**_ids(event_id, bullet=bullet, target=target), **more)


def detonated(bullet, shooter="Viper", event_id=None, **more):
    return "DETONATION", shooter, schema.DetonationEvent(**_ids(event_id, munition=bullet, firing=shooter), **more)


def hit(bullet, victim="Mig", event_id=None, **more):
    return "HIT", victim, schema.HitEvent(**_ids(event_id, bullet=bullet), **more)


def battle(name="tower", **more):
    pilot = schema.HeatUserComponent(user_name="pilot-1")
    viper, mig = entity("Viper", at(36, -115, 5000), side(BLUE), pilot), entity("Mig", at(36.1, -115, 3000), side(RED))
    return Station(name, **more).frame(0, viper, mig, entity("Eagle", at(36), side(BLUE)))


@pytest.fixture
def engagements(tmp_path):
    return lambda *stations, **selection: (
        heat_engine.open(write(tmp_path / "run.mcap", *stations)).select(**selection).engagements()
    )


def test_a_shot_is_joined_to_damage_that_comes_before_its_detonation(engagements):
    station = battle().frame(1, events=[fired("m1", weapon_name="AIM-120")]).frame(2, removed=["Viper"])
    station.frame(8.5, events=[hit("m1", damage=0.75), detonated("m1", position={"latitude": 36.2, "longitude": -115})])
    (shot,) = engagements(station)
    assert (shot.shooter.name, shot.shooter.side, shot.operator) == ("Viper", "FRIENDLY", "pilot-1")
    assert (shot.target.name, shot.target.side, shot.friendly_fire) == ("Mig", "HOSTILE", False)
    assert (shot.weapon, shot.outcome, shot.damage, shot.time_of_flight_seconds) == ("AIM-120", Outcome.HIT, 0.75, 7.5)
    assert shot.range_m == pytest.approx(pymap3d.geodetic2aer(36.1, -115, 3000, 36, -115, 5000)[2])
    assert (shot.fired_ns, shot.origin, shot.impact) == (START_NS + SECOND, (36, -115, 5000), (36.2, -115, None))


@pytest.mark.parametrize(
    ("events", "outcomes"),
    [
        ([fired("m"), detonated("m")], ["MISS"]),
        ([fired("m"), ("MISSED", *detonated("m")[1:])], ["MISS"]),
        ([fired("m"), detonated("m", result="DETONATION_RESULT_DUD")], ["DUD"]),
        ([fired("m"), detonated("m", result="DETONATION_RESULT_ENTITY_IMPACT")], ["HIT"]),
        ([fired("m")], ["IN_FLIGHT"]),
        ([("FIRED", "Viper", None)], ["UNKNOWN"]),
        ([fired("m"), hit("m", killed=True)], ["KILL"]),
        ([fired("m"), detonated("m"), fired("m"), hit("m"), detonated("m")], ["MISS", "HIT"]),
        ([fired("m"), fired("m"), hit("m")], ["UNKNOWN", "HIT"]),
        ([fired("m", event_id=1), fired("m", event_id=2), hit("m", event_id=1)], ["HIT", "IN_FLIGHT"]),
        ([fired(None, event_id=1), detonated(None, event_id=1), detonated(None, event_id=1)], ["MISS"]),
        ([fired("m"), hit("m", "m"), detonated("m")], ["MISS"]),
        ([fired("m"), fired("sam", "Mig", "m"), hit("sam", "m"), detonated("m")], ["INTERCEPTED", "INTERCEPT"]),
        ([hit("mine"), detonated("mine", shooter="")], ["HIT"]),
    ],
)
def test_outcomes(engagements, events, outcomes):
    station = battle()
    for number, event in enumerate(events, 1):
        station.frame(number, events=[event])
    assert [shot.outcome for shot in engagements(station)] == outcomes


def test_a_reused_id_whose_shot_was_not_seen_does_not_change_the_earlier_one(engagements):
    station = battle().frame(1, events=[fired("m"), detonated("m")]).frame(60, events=[hit("m")])
    assert [(shot.outcome, shot.fired_ns is None) for shot in engagements(station)] == [("MISS", False), ("HIT", True)]


def test_a_munition_that_is_destroyed_is_no_kill_and_no_friendly_fire(engagements):
    station = battle().frame(1, entity("other", side(BLUE), MUNITION), events=[fired("m")])
    (shot,) = engagements(station.frame(2, entity("other", KILLED), events=[hit("m", "other", killed=True)]))
    assert (shot.outcome, shot.friendly_fire) == (Outcome.INTERCEPT, False)


@pytest.mark.parametrize(
    ("target", "victim", "expected"), [("Eagle", None, True), ("Mig", "Eagle", True), ("Stranger", "Stranger", None)]
)
def test_friendly_fire_is_a_shot_at_or_a_hit_on_ones_own_side(engagements, target, victim, expected):
    (shot,) = engagements(
        battle().frame(1, events=[fired("m", target=target), *([hit("m", victim)] if victim else [])])
    )
    assert shot.friendly_fire is expected


@pytest.mark.parametrize(
    ("died", "outcomes"), [(4, ["HIT", "KILL", "HIT"]), (1.5, ["KILL", "HIT", "HIT"]), (30, ["HIT"] * 3)]
)
def test_a_death_that_shows_only_in_health_goes_to_the_last_hit_before_it(engagements, died, outcomes):
    station = battle().frame(1, events=[fired("a"), fired("b"), fired("c")])
    for time, bullet in sorted([(2, "a"), (3, "b"), (4.5, "c"), (died, "")]):
        station.frame(time, events=[hit(bullet)]) if bullet else station.frame(time, entity("Mig", KILLED))
    assert [shot.outcome for shot in engagements(station, entities="Viper")] == outcomes


def test_a_payload_with_no_tracking_event_is_no_occurrence(engagements):
    station = battle().frame(1, events=[fired("m")])
    frame = schema.SimulationFrame.FromString(station.messages[-1][3])
    frame.events.append(frame.events[1])
    station.messages[-1] = (*station.messages[-1][:3], frame.SerializeToString())
    assert len(engagements(station)) == 1


def test_a_new_session_does_not_finish_the_shots_of_the_last(engagements):
    first, second = (
        battle().frame(1, events=[fired("m")]),
        Station(start=2, session="second").frame(3, events=[hit("m")]),
    )
    assert [shot.outcome for shot in engagements(first, second)] == ["IN_FLIGHT", "HIT"]


def test_a_shot_that_several_stations_saw_counts_once(tmp_path):
    hall = battle("hall").frame(1, events=[fired("a", event_id=1), fired("b", event_id=2)])
    hall.frame(5, events=[detonated("a", event_id=1), hit("a", event_id=1), detonated("b", event_id=2)])
    skewed = battle("skewed").frame(4, events=[fired("a", event_id=1)])
    late = battle("late").frame(5, events=[detonated("b", event_id=2)])
    cockpit = Station("cockpit").frame(0, entity("viper", key="F-16"))
    cockpit.frame(1.3, events=[fired(None, "F-16", None, weapon_name="AAM")]).frame(
        9, events=[fired(None, "F-16", None)]
    )
    path = write(tmp_path / "merged.mcap", hall, skewed, late, cockpit)
    shots = heat_engine.open(path).engagements()
    assert [(set(shot.stations), shot.outcome, shot.weapon) for shot in shots] == [
        ({"hall", "skewed", "cockpit"}, "HIT", "AAM"),
        ({"hall", "late"}, "MISS", None),
        ({"cockpit"}, "UNKNOWN", None),
    ]
    assert read_info(path).events == {"FIRED": 3, "DETONATION": 2, "HIT": 1}
    assert read_info(path, stations="cockpit").events == {"FIRED": 2}


def test_two_cockpits_with_one_aircraft_title_fire_two_shots(engagements):
    cockpits = [battle(name, source="simconnect").frame(1, events=[fired(None)]) for name in ("left", "right")]
    assert len(engagements(*cockpits)) == 2


@pytest.mark.parametrize("name", ["vrforces_apache_convoy", "vrforces_hind_kills_m1a2"])
def test_real_shots_all_find_their_detonations(tmp_path, name):
    path = tmp_path / "real.mcap"
    heat("record", shared(f"data/dis/{name}.pcap"), "-o", path)
    shots, verbs = heat_engine.open(path).engagements(), read_stored(path).verbs
    assert len(shots) == verbs["FIRED"] > 0
    assert sum(shot.result is not None for shot in shots) == verbs["DETONATION"]
    assert sum(len(shot.victims) for shot in shots) == verbs["HIT"]
    assert Counter(shot.outcome for shot in shots)[Outcome.KILL] > 0
    assert all(shot.shooter.name and shot.weapon for shot in shots)

"""The stand-in plays its script through the real plug-in into the real `heat record`."""

from collections import Counter
from itertools import groupby, takewhile
from types import SimpleNamespace

import pytest
from pytest import approx

from heat_engine import entity_id, schema
from tests.mace.expected import COMPONENTS, USER, VERBS, component_names
from tests.mace.recording import history
from tests.mace.stand_in import StandIn
from tests.support import components, heat, read_stored, replay, start_heat

VIPER, FLANKER, GROWLER, SAM, APACHE, TRUCK, TRAILER, GHOST, MISSILE = 1, 2, 3, 4, 5, 6, 8, 9, 100
ROUND_COUNT = 3000


@pytest.fixture(scope="module")
def played(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    mace = StandIn(built, folder / "PlugIns")
    options = ["-o", folder / "day.mcap", "--interval-ms", 20, "--user", USER.upper().replace("-", "")]
    with start_heat("record", mace.address, *options) as recorder:
        with mace.running() as obey:
            obey("play")
        said = list(takewhile(lambda line: "MACE has closed the plug-in" not in line, recorder.stderr))
        recorder.terminate()
        printed = recorder.communicate(timeout=30)[0]
    first, second = read_stored(folder / "day.mcap"), read_stored(folder / "day-2.mcap")
    return SimpleNamespace(folder=folder, first=first, second=second, recorder=recorder, said=said, printed=printed)


@pytest.fixture
def first(played):
    return played.first


def fields(message):
    return {field.name: value for field, value in message.ListFields()}


def payloads(stored, verb, key):
    return [payload for _, entity, payload in stored.pairs(verb) if entity == entity_id(key)]


def test_every_component_and_verb_arrives(first):
    assert component_names(first.frames) == COMPONENTS
    assert {verb for verb, _, _ in first.pairs()} == VERBS


def test_values_arrive_in_the_schemas_units(first):
    viper = {name: held[0] for name, held in components(first.frames[0].entities[0].entity).items()}
    position, velocity = viper["world_position"], viper["dynamics"].velocity
    assert (position.latitude, position.altitude, position.heading) == (37, 3000, approx(90))
    assert position.altitude_datum == schema.ALTITUDE_DATUM_MEAN_SEA_LEVEL
    assert (velocity.x, velocity.y, velocity.z) == (4, 3, -5)
    assert (viper["health"].health, viper["health"].max_health) == (1, 1)
    assert viper["air_data"].ambient_temperature == approx(-23.15)
    assert viper["fwa_data"].indicated_airspeed == approx(400 * 1852 / 3600)
    assert viper["signature"].radar_cross_section == approx(20)
    assert viper["resource_stores"].total_fuel_mass == approx(453.59237)
    assert [(store.name, store.count) for store in viper["resource_stores"].stores] == [("AIM-120C", 4)]
    assert (viper["iff"].mode_1_code, viper["iff"].mode_3a_code, viper["iff"].mode_4_enabled) == ("03", "0421", True)
    assert not viper["iff"].HasField("mode_2_code")
    assert fields(viper["combat_state"]) == {
        "affiliation": schema.FORCE_AFFILIATION_FRIENDLY,
        "weapons_posture": schema.WEAPONS_POSTURE_TIGHT,
        "team": "Blue",
    }
    emitter = history(first, VIPER, "emission")[0].emitters[0]
    assert (emitter.name, emitter.frequency, emitter.effective_radiated_power) == ("AN/APG-68", 9.8e9, approx(60))
    contact = history(first, VIPER, "sensor_contacts")[0].contacts[0]
    assert (contact.target_entity_id, contact.range) == (entity_id(FLANKER), 18_520)


def test_weather_is_on_an_entity_of_its_own(first):
    (environment,) = (s.entity for s in first.frames[0].entities if "cloud_data" in components(s.entity))
    assert (environment.name, components(environment).keys()) == ("Environment", {"cloud_data", "unit_type"})
    assert fields(components(environment)["cloud_data"][0]) == {"visibility": 30_000, "cloud_coverage": 0.25}


def test_the_operator_is_followed_and_never_put_on_a_remote_entity(first):
    users = [
        [(s.entity.name, user.user_name) for s in frame.entities for user in components(s.entity).get("heat_user", [])]
        for frame in first.frames
        if frame.entities
    ]
    assert [flown for flown, _ in groupby(users)] == [[(name, USER)] for name in ("Viper 1", "Growler 3", "Viper 1")]


def test_states_change_as_scripted_and_only_aeroplanes_stall(first):
    states = ["airborne", "stall_warning_on", "overspeed_warning_on", "stall_warning_off", "weapon_selected:AIM-120C"]
    assert [(entity, event.state) for _, entity, event in first.pairs("STATE_CHANGED")] == [
        (entity_id(VIPER), state) for state in states
    ]
    assert history(first, APACHE, "generic_aircraft") and not history(first, APACHE, "fwa_data")
    assert not history(first, TRUCK, "generic_aircraft")


def test_a_shot_joins_its_hit_and_detonation(first):
    (fired,), (hit,) = payloads(first, "FIRED", VIPER), payloads(first, "HIT", FLANKER)
    (detonation,) = payloads(first, "DETONATION", VIPER)
    assert fired.bullet_entity_id == hit.bullet_entity_id == detonation.munition_entity_id == entity_id(MISSILE)
    assert (fired.target_entity_id, fired.weapon_name, hit.damage) == (entity_id(FLANKER), "AIM-120C", 1)
    assert [verb for verb, _, payload in first.pairs() if payload in (fired, hit, detonation)] == [
        "FIRED",
        "HIT",
        "DETONATION",
    ]
    assert [health.killed for health in history(first, FLANKER, "health")] == [False, True, False]


def test_a_lock_is_seen_from_both_ends(first):
    assert [(verb, entity, lock.target_entity_id) for verb, entity, lock in first.pairs() if "TARGET" in verb] == [
        (verb, entity_id(VIPER), entity_id(FLANKER)) for verb in ("TARGETLOCKED", "TARGETRELEASED")
    ]
    held = [(data.locked, data.locked_by_entity_id) for data in history(first, FLANKER, "target_data")]
    assert held == [(False, 0), (True, entity_id(VIPER)), (False, 0)]


def test_each_victim_of_a_jammer_is_jammed_once_however_the_list_is_ordered(first):
    assert [(entity, event.jammer_entity_id, event.frequency) for _, entity, event in first.pairs("JAMMED")] == [
        (entity_id(victim), entity_id(GROWLER), 9.8e9) for victim in (SAM, FLANKER)
    ]


def test_repeated_pdus_give_one_event_and_are_counted(played, first):
    assert "1 collision reports folded into an earlier event" in played.printed
    assert "2 lasing reports folded into an earlier event" in played.printed
    ((_, reporter, collision),) = first.pairs("COLLISION")
    assert (reporter, collision.other_entity_id, collision.mass) == (entity_id(TRAILER), entity_id(SAM), 900)
    assert [(lased.laser_code, lased.target_entity_id) for lased in payloads(first, "LASED", APACHE)] == [
        (code, entity_id("1:1:77")) for code in (1688, 1511)
    ]


def test_gated_components_go_out_on_change_and_once_when_gone(first):
    lights = [light.headlight_mode for light in history(first, TRUCK, "ground_vehicle_lighting")]
    assert lights == [schema.HEADLIGHT_MODE_OFF, schema.HEADLIGHT_MODE_HIGH_BEAM, schema.HEADLIGHT_MODE_OFF]
    towed = {"parent_entity_id": entity_id(TRUCK)}
    assert list(map(fields, history(first, TRAILER, "linked_entity"))) == [towed, {}, towed]
    assert len(history(first, VIPER, "receiver_characteristics")) == 1
    assert len(history(first, VIPER, "receiver_environment")) == len(history(first, VIPER, "world_position")) > 20


def test_the_radio_is_the_selected_transmitter(first):
    radio = history(first, VIPER, "radio")[-1]
    assert (radio.frequency, radio.band, radio.secure, radio.selected) == (251e6, schema.RADIO_BAND_VHF, True, True)
    assert [(one.radio_id, one.frequency) for one in radio.radios] == [(1, 121.5e6), (2, 251e6)]


def test_every_gun_round_from_every_thread_appears_and_is_removed(first):
    rounds = {entity_id(1_000_000 + number) for number in range(ROUND_COUNT)}
    fired = Counter(shot.bullet_entity_id for shot in payloads(first, "FIRED", APACHE))
    assert fired == Counter([*rounds, 0])
    assert Counter(one.munition_entity_id for one in payloads(first, "DETONATION", APACHE)) == Counter(rounds)
    assert rounds <= first.entity_ids
    assert not rounds & replay(first.keyframes[0], first.frames).keys()


def test_null_members_stay_absent(first):
    assert fields(history(first, GHOST, "world_position")[0]).keys() == {"heading", "pitch", "roll", "altitude_datum"}
    assert [one.munition_entity_id for _, entity, one in first.pairs("DETONATION") if entity == entity_id(101)] == [
        entity_id(101)
    ]
    assert payloads(first, "FIRED", APACHE)[-1].HasField("position")
    assert not payloads(first, "FIRED", APACHE)[-1].HasField("target_position")


def test_a_getter_that_throws_costs_only_its_value_and_is_counted(played, first):
    air_data = history(first, GROWLER, "fwa_data")
    assert [has for has, _ in groupby(data.HasField("mach") for data in air_data)] == [True, False, True]
    assert all(data.HasField("indicated_airspeed") for data in air_data)
    assert "values that MACE failed to give: flight.mach" in played.printed
    assert played.recorder.returncode == 3
    assert any("flight.mach" in line and "no air data" in line for line in played.said)


def test_a_list_that_throws_raises_no_false_transition(first):
    emissions = [verb for verb, entity, _ in first.pairs() if entity == entity_id(SAM) and "EMISSION" in verb]
    assert emissions == ["RADAR_EMISSION_STARTED"]


def test_names_keep_their_letters_and_are_cut_between_them(played, first):
    names = {state.entity.name for frame in first.frames for state in frame.entities}
    assert {"Сокол 2", "é" * 32} <= names
    assert "texts cut to 64 bytes: entities.name" in played.printed


def test_pauses_and_a_load_keep_the_session_and_its_ids(played, first):
    states = ["running", "paused", "running", "paused", "running", "stopped"]
    assert [text for kind, text in first.notes if kind == "session"] == states
    removed = {id_ for frame in first.frames for id_ in frame.removed_entity_ids}
    assert not removed & {state.entity.id for state in first.frames[0].entities}
    assert first.named("heat.recording")[0]["mission"] == "first.mis from 2026-03-01 09:00:00"
    assert not [text for kind, text in first.notes if kind == "outage"]


def test_times_are_the_missions_own_and_events_keep_their_order(first):
    pictures = [frame.simulation_time_seconds for frame in first.frames if frame.entities]
    assert pictures == sorted(set(pictures))
    assert all(seconds * 50 == approx(round(seconds * 50), abs=0.06) for seconds in pictures)
    in_order = [
        payload.bullet_entity_id if verb == "FIRED" else -payload.munition_entity_id
        for verb, _, payload in first.pairs("FIRED", "DETONATION")
    ]
    places = {id_: place for place, id_ in enumerate(in_order)}
    assert all(places[id_] < places[-id_] for id_ in places if id_ > 0)


def test_a_second_mission_is_a_new_recording_with_nothing_remembered(played, first):
    second = played.second
    assert second.named("heat.recording")[0]["mission"].startswith("second.mis")
    assert second.frames[0].sequence == 1
    assert second.entity_ids == {state.entity.id for state in first.frames[0].entities}
    assert second.verbs == {"RADAR_EMISSION_STARTED": 1}
    assert not history(second, VIPER, "radio")


def test_each_recording_says_what_was_not_captured(played):
    for name in ("day.mcap", "day-2.mcap"):
        (missing,) = (text for kind, text in read_stored(played.folder / name).notes if kind == "not captured")
        assert "weather.cloud_base" in missing and "JAMMED" not in missing
    assert "weather.cloud_base" in heat("info", played.folder / "day-2.mcap").stdout

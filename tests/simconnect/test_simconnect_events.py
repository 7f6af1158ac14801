"""Transitions, and Prepar3D's weapons."""

import pytest

from heat_engine import Settings, UsageError, schema
from tests.simconnect.flying import fly, labels, notes, own, record_in_step
from tests.simconnect.stand_in import AIRBORNE, MSFS_2020, PREPAR3D, PREPAR3D_WITH_EVERY_NAME, StandIn
from tests.support import read_stored

COUNT, TYPE = "WEAPON SYSTEM STATION OBJECT COUNT:{}".format, "WEAPON SYSTEM STATION OBJECT TYPE:{}".format
OBJECT_ID, SELECTED = "WEAPON SYSTEM STATION OBJECT ID:{}".format, "WEAPON SYSTEM STATION SELECTED:{}".format
DECOYS, ROUNDS = "COUNTERMEASURE SYSTEM STATION OBJECT COUNT:{}".format, "GUN SYSTEM STATION OBJECT COUNT:{}".format
TRIGGER, TARGET, ARMED = "GUN SYSTEM TRIGGER ENGAGED", "FCS TARGETED OBJECT ID", "WEAPON SYSTEM ARMED"
GUNFIRE = schema.FiredEvent(weapon_name="gun", munition_name="rounds")


def fighter(values=None):
    return StandIn(PREPAR3D_WITH_EVERY_NAME, values)


def series(name, *values):
    return [{name: value} for value in values]


def payloads(stored, verb):
    return [own(payload) for _, _, payload in stored.pairs(verb)]


@pytest.mark.parametrize("flavour", [MSFS_2020, PREPAR3D], ids=["msfs", "prepar3d"])
@pytest.mark.parametrize("extended", [False, True])
def test_a_circuit_gives_each_label_once(tmp_path, flavour, extended):
    steps = [
        {"GENERAL ENG COMBUSTION:1": 1},
        {"SIM ON GROUND": 0},
        *series("STALL WARNING", -1, 1, 0),
        *series("OVERSPEED WARNING", 1, 0, 1),
        {"SIM ON GROUND": 1},
        {"GENERAL ENG COMBUSTION:1": 0},
    ]
    assert labels(fly(tmp_path, StandIn(flavour), *steps, extended_events=extended)) == [
        *["engine_running", "airborne", "stall_warning_on", "stall_warning_off", "overspeed_warning_on"],
        *["overspeed_warning_off"] * extended,
        *["overspeed_warning_on", "grounded", "engine_stopped"],
    ]


@pytest.mark.parametrize("category", ["Helicopter", "Boat"])
def test_only_a_fixed_wing_stalls_or_overspeeds(tmp_path, category):
    steps = [AIRBORNE | {"STALL WARNING": 1, "OVERSPEED WARNING": 1}, {"STALL WARNING": 0}]
    assert labels(fly(tmp_path, StandIn(values={"CATEGORY": category}), *steps)) == ["airborne", "engine_running"]


def test_the_engine_state_is_that_of_any_engine_that_the_aircraft_has(tmp_path):
    one, two, three = (f"GENERAL ENG COMBUSTION:{n}" for n in (1, 2, 3))
    stored = fly(tmp_path, StandIn(values={"NUMBER OF ENGINES": 2}), {three: 1}, {two: 1}, {one: 1}, {two: 0}, {one: 0})
    assert labels(stored) == ["engine_running", "engine_stopped"]
    assert [frame.sequence for frame in stored.frames if frame.events] == [3, 6]


def test_the_first_tick_is_compared_with_a_parked_aircraft_unless_events_are_extended(tmp_path):
    values = AIRBORNE | {ARMED: 1, TARGET: 7, COUNT(0): 2, "WEAPON TYPE": "AAM"}
    stored = fly(tmp_path, fighter(values), {})
    assert labels(stored) == ["airborne", "engine_running", "master_arm_on", "weapon_selected:AAM"]
    assert stored.verbs == {"STATE_CHANGED": 4, "TARGETLOCKED": 1}
    assert not stored.frames[1].events
    assert fly(tmp_path, fighter(values), {}, extended_events=True).pairs() == []


def test_what_comes_and_goes_between_two_ticks_is_missed(tmp_path):
    steps = [(0, {}), (0.02, {"SIM ON GROUND": 0}), (0.05, {"SIM ON GROUND": 1}), (0.1, {"STALL WARNING": 1})]
    record_in_step(tmp_path / "a.mcap", steps, StandIn())
    assert labels(read_stored(tmp_path / "a.mcap")) == ["stall_warning_on"]


def test_a_rejected_variable_raises_nothing(tmp_path):
    stand_in = StandIn(values=AIRBORNE, rejected={"SIM ON GROUND", "GENERAL ENG COMBUSTION:1"})
    assert fly(tmp_path, stand_in, {}).pairs() == []


def test_a_weapon_is_fired_when_any_of_16_stations_has_fewer(tmp_path):
    loaded = {COUNT(n): 4 for n in range(17)} | {OBJECT_ID(n): 900 + n for n in range(17)} | {"WEAPON TYPE": "AIM-9"}
    stored = fly(tmp_path, fighter(loaded), *({COUNT(n): 3} for n in range(17)), {COUNT(0): 4})
    assert payloads(stored, "FIRED") == [
        schema.FiredEvent(
            bullet_entity_id=900 + n, weapon_name="AIM-9", munition_name="AIM-9", station_index=n, quantity=1
        )
        for n in range(16)
    ]


def test_the_last_stores_keep_their_name_and_id_though_the_station_forgets_them(tmp_path):
    loaded = {COUNT(2): 2, OBJECT_ID(2): 55, "WEAPON TYPE": "GBU"}
    [fired] = payloads(fly(tmp_path, fighter(loaded), {COUNT(2): 0, OBJECT_ID(2): 0, "WEAPON TYPE": ""}), "FIRED")
    assert (fired.bullet_entity_id, fired.weapon_name, fired.quantity) == (55, "GBU", 2)


def test_another_aircrafts_smaller_load_is_not_a_shot(tmp_path):
    other = {"TITLE": "F-16", COUNT(0): 0, DECOYS(0): 0}
    assert fly(tmp_path, fighter({COUNT(0): 2, DECOYS(0): 30}), other).pairs() == []


@pytest.mark.parametrize(("extended", "bursts"), [(False, 3), (True, 2)])
def test_the_gun_fires_on_the_triggers_rising_edge_and_needs_rounds_only_if_extended(tmp_path, extended, bursts):
    steps = [*series(TRIGGER, 1, 1, 0), {TRIGGER: 1, ROUNDS(3): 0}, *series(TRIGGER, 0, 1)]
    stored = fly(tmp_path, fighter({ROUNDS(3): 20}), *steps, extended_events=extended)
    assert payloads(stored, "FIRED") == [GUNFIRE] * bursts


def test_a_gun_whose_rounds_are_unknown_still_fires(tmp_path):
    stored = fly(tmp_path, fighter(), {TRIGGER: 1}, extended_events=True, prepar3d_variables={"GunRounds": ""})
    assert payloads(stored, "FIRED") == [GUNFIRE]


def test_countermeasures_have_no_name(tmp_path):
    stored = fly(tmp_path, fighter({DECOYS(0): 30, DECOYS(15): 1}), {DECOYS(0): 28, DECOYS(15): 0}, {DECOYS(0): 30})
    assert payloads(stored, "COUNTERMEASURE_DEPLOYED") == [
        schema.CountermeasureEvent(quantity=2, remaining=28, station_index=0),
        schema.CountermeasureEvent(quantity=1, remaining=0, station_index=15),
    ]


def test_switching_targets_releases_and_then_locks_in_one_tick(tmp_path):
    stored = fly(tmp_path, fighter(), *series(TARGET, 41, 41, 42, 0))
    locked, released = schema.TARGET_TRACKING_STATE_LOCKED, schema.TARGET_TRACKING_STATE_RELEASED
    assert [(verb, payload.target_entity_id, payload.state) for verb, _, payload in stored.pairs()] == [
        ("TARGETLOCKED", 41, locked),
        ("TARGETRELEASED", 41, released),
        ("TARGETLOCKED", 42, locked),
        ("TARGETRELEASED", 42, released),
    ]
    assert [len(frame.events) // 2 for frame in stored.frames[:5]] == [0, 1, 0, 2, 1]


@pytest.mark.parametrize("extended", [False, True])
def test_master_arm_and_weapon_selection(tmp_path, extended):
    steps = [{ARMED: 1}, *series("WEAPON TYPE", "AAM", "Mk 82", "", "NONE", "Mk 82"), {ARMED: 0}]
    assert labels(fly(tmp_path, fighter(), *steps, extended_events=extended)) == [
        *["master_arm_on", "weapon_selected:AAM", "weapon_selected:Mk 82"],
        *["weapon_selection_cleared"] * extended,
        *["weapon_selected:Mk 82", "master_arm_off"],
    ]


def test_without_the_unverified_names_the_stations_tell_the_weapon(tmp_path):
    loaded = {COUNT(1): 1, TYPE(1): "AAM", COUNT(2): 1, TYPE(2): "GBU"}
    stored = fly(tmp_path, StandIn(PREPAR3D, loaded), {SELECTED(1): 1}, {COUNT(2): 0, TYPE(2): "NONE"})
    assert labels(stored) == ["weapon_selected:AAM"]
    fired = schema.FiredEvent(weapon_name="GBU", munition_name="GBU", quantity=1, station_index=2)
    assert payloads(stored, "FIRED") == [fired]
    assert notes(stored, "not captured") == [
        "ROTOR LONGITUDINAL TRIM PCT, WEAPON TYPE, GUN SYSTEM TRIGGER ENGAGED, WEAPON SYSTEM STATION OBJECT ID:*, "
        "GUN SYSTEM STATION OBJECT COUNT:*"
    ]


@pytest.mark.parametrize("spelling", ["STORE ID", "store id:i", "STORE ID:0"])
def test_the_settings_rename_prepar3ds_variables(tmp_path, spelling):
    flavour = PREPAR3D._replace(variables=PREPAR3D.variables | {"GUN FIRING": "bool", "STORE ID:": "number"})
    path = tmp_path / "heat.toml"
    path.write_text(f'[Prepar3DVariables]\ngun_trigger = "GUN FIRING"\nSTATIONOBJECTID = "{spelling}"\n')
    names = Settings.load(path).prepar3d_variables
    stand_in = StandIn(flavour, {COUNT(5): 1, "STORE ID:5": 77})
    shot, burst = payloads(fly(tmp_path, stand_in, {COUNT(5): 0}, {"GUN FIRING": 1}, prepar3d_variables=names), "FIRED")
    assert (shot.bullet_entity_id, burst) == (77, GUNFIRE)


@pytest.mark.parametrize(
    ("names", "complaint"),
    [({"Trigger": "X"}, "GunTrigger"), ({"GunTrigger": "X" * 300}, "at most 250"), ({"GunTrigger": "É"}, "ASCII")],
)
def test_a_bad_renaming_is_refused(names, complaint):
    with pytest.raises(UsageError, match=complaint):
        Settings(prepar3d_variables=names)


def test_msfs_is_never_asked_about_weapons(tmp_path):
    stand_in = StandIn(MSFS_2020._replace(variables=MSFS_2020.variables | PREPAR3D.variables), {COUNT(0): 1})
    assert fly(tmp_path, stand_in, {COUNT(0): 0, ARMED: 1, TARGET: 3}).pairs() == []
    assert not [name for name, _ in stand_in.asked if "WEAPON" in name or "PANEL" in name]

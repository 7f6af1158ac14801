"""Faults that users of other SimConnect recorders have reported in public. Each test links to its report."""

import itertools
import time

import pytest

from tests.simconnect.flying import START_NS, fly, labels, latitudes, notes, record_in_step, recording, states
from tests.simconnect.stand_in import AIRBORNE, MSFS_2020, MSFS_2024, PARKED, PREPAR3D, StandIn
from tests.support import read_stored

BOSTON = 42.36
OFF_AFRICA = {"PLANE LATITUDE": 0.000407, "PLANE LONGITUDE": 0.013975}
MONTANA = {"PLANE LATITUDE": 46.9, "PLANE LONGITUDE": -110.4}
INDIAN_OCEAN = {"PLANE LATITUDE": -12.0, "PLANE LONGITUDE": 80.0}
TAKE_OFF = ["airborne", "engine_running"]


def at(latitude):
    return {"PLANE LATITUDE": latitude, "PLANE LONGITUDE": -71.01}


def test_a_rejected_yoke_leaves_no_placeholder(tmp_path):
    """https://github.com/odwdinc/Python-SimConnect/issues/35"""
    stored = fly(tmp_path, StandIn(values={"YOKE Y POSITION": 0.5}, rejected={"YOKE X POSITION"}))
    [inputs] = states(stored)[0]["fwa_input"]
    assert (inputs.HasField("yoke_x_position"), inputs.yoke_y_position) == (False, 0.5)
    assert notes(stored, "not captured") == ["YOKE X POSITION"]


def test_a_definition_left_empty_is_reported_and_records_nothing(tmp_path):
    """https://github.com/odwdinc/Python-SimConnect/issues/35"""
    with (
        StandIn(MSFS_2020._replace(variables={})) as stand_in,
        recording(stand_in.address, tmp_path / "a.mcap") as heat,
    ):
        heat.hears("YOKE X POSITION")
        heat.hears("the simulator refused the request for data: UNRECOGNIZED_ID")
    assert not list(tmp_path.iterdir())


def test_the_track_gains_no_leg_to_the_sea_off_africa(tmp_path):
    """https://github.com/astenlund/fs2ff/issues/23"""
    assert latitudes(fly(tmp_path, StandIn(), at(42.361), OFF_AFRICA, *[{}] * 5)) == [BOSTON, 42.361]
    assert latitudes(fly(tmp_path, StandIn(values=OFF_AFRICA), {}, at(BOSTON))) == [BOSTON]


@pytest.mark.parametrize("sign", [{"Sim": 0}, {"CAMERA STATE": 12}, {"CAMERA STATE": 32, "GROUND VELOCITY": 0}, {}])
def test_the_menu_of_msfs_2024_does_not_fly_round_the_globe(tmp_path, sign):
    """https://github.com/albar965/littlenavmap/issues/1279"""
    back = at(42.361) | {"Sim": 1, "CAMERA STATE": 2}
    stored = fly(tmp_path, StandIn(MSFS_2024, AIRBORNE), sign | MONTANA, {}, INDIAN_OCEAN, {}, MONTANA, back)
    assert latitudes(stored) == [BOSTON, 42.361]
    assert notes(stored, "session") == ["running", "paused", "running", "stopped"]


@pytest.mark.parametrize(
    "menu", [{"Sim": 0}, {"CAMERA STATE": 15}, OFF_AFRICA, MONTANA, {"PLANE ALT ABOVE GROUND": 5000}], ids=str
)
def test_quitting_in_mid_air_is_no_landing(tmp_path, menu):
    """https://github.com/scelts/gees/issues/4"""
    next_flight = PARKED | {"Sim": 1, "PLANE ALT ABOVE GROUND": 3, "GENERAL ENG COMBUSTION:1": 0}
    stored = fly(tmp_path, StandIn(values=AIRBORNE), menu | {"SIM ON GROUND": 1}, {}, next_flight, {"SIM ON GROUND": 0})
    assert labels(stored) == [*TAKE_OFF, "airborne"]


def test_a_rejected_transponder_does_not_move_the_position(tmp_path):
    """https://github.com/Pomax/msfs-simconnect-api-wrapper/issues/28"""
    state = states(fly(tmp_path, StandIn(values={"ATC ID": "N1"}, rejected={"TRANSPONDER CODE:1"})))[0]
    assert (state["world_position"][0].latitude, state["world_position"][0].longitude) == (BOSTON, -71.01)
    assert not state["atc_data"][0].HasField("squawk")


def test_the_title_is_asked_for_without_a_unit_and_can_be_done_without(tmp_path):
    """https://github.com/EvenAR/node-simconnect/issues/67"""
    stored = fly(tmp_path, stand_in := StandIn(omitted={"TITLE"}))
    assert ("TITLE", "") in stand_in.asked
    assert (stored.frames[0].entities[0].entity.name, latitudes(stored)) == ("Unknown Aircraft", [BOSTON])


def test_the_squawk_is_four_digits(tmp_path):
    """https://github.com/odwdinc/Python-SimConnect/issues/74"""
    stored = fly(tmp_path, StandIn(), *({"TRANSPONDER CODE:1": code} for code in (16452.0, 0x0021, 0x1289)))
    squawks = [state["atc_data"][0].squawk if "atc_data" in state else None for state in states(stored)]
    assert squawks[:4] == ["0000", "4044", "0021", None]


@pytest.mark.parametrize("pause", [{"Pause_EX1": 4}, {"Pause_EX1": 8}, {"Pause_EX1": 4, "Pause": 1}], ids=str)
def test_capture_resumes_after_every_kind_of_pause(tmp_path, pause):
    """https://github.com/till213/SkyDolly/issues/106"""
    stored = fly(tmp_path, StandIn(), pause | at(42.3601), {}, {"Pause_EX1": 0} | at(42.361))
    assert notes(stored, "session") == ["running", "paused", "running", "stopped"]
    assert latitudes(stored) == [BOSTON, 42.361]


def test_an_airliner_that_flies_on_no_fuel_has_unknown_fuel(tmp_path):
    """https://github.com/flybywiresim/aircraft/issues/5876"""
    dry = AIRBORNE | {"TITLE": "A320", "FUEL TOTAL QUANTITY": 0, "FUEL TANK CENTER CAPACITY": 2000}
    stored = fly(tmp_path, StandIn(values=dry), {}, {"GENERAL ENG COMBUSTION:1": 0})
    assert ["resource_stores" in state for state in states(stored)[:3]] == [False, False, True]
    assert notes(stored, "warning") == ["A320 reports no fuel while its engines run, so its fuel is left out"]


@pytest.mark.parametrize("death", ["crash", "hang"])
def test_it_records_again_after_the_simulator_has_died(tmp_path, death):
    """https://github.com/scelts/gees/issues/15"""
    path, quick = tmp_path / "a.mcap", "SimConnectSilenceSeconds=0.7"
    stand_in = StandIn(PREPAR3D, AIRBORNE | {"WEAPON SYSTEM STATION OBJECT COUNT:0": 2})
    with stand_in, recording(stand_in.address, path, "--set", quick) as heat:
        heat.hears("recording to")
        heat.runs_on()
        getattr(stand_in, death)()
        died_ns = time.time_ns()
        heat.hears("warning: outage 1: ")
        stand_in.set(at(42.37) | {"SIM ON GROUND": 1, "WEAPON SYSTEM STATION OBJECT COUNT:0": 0})
        revived_ns = time.time_ns()
        if death == "crash":
            stand_in.listen()
        heat.hears("outage 1 ended")
        heat.runs_on()
    stored = read_stored(path)
    assert latitudes(stored) == [BOSTON, 42.37]
    assert (labels(stored), list(stored.verbs)) == (TAKE_OFF, ["STATE_CHANGED"])
    began, ended = (note for note in stored.named("heat.note") if note["kind"] == "outage")
    assert began["text"].startswith(
        "began: " + {"crash": "lost the simulator", "hang": "the simulator has sent no"}[death]
    )
    assert ended["text"].endswith("s: the simulator is back")
    assert stored.frame_times_ns[0] < int(began["time_ns"]) < died_ns + 3e8
    assert revived_ns < int(ended["time_ns"]) < stored.frame_times_ns[-1]


def test_time_comes_from_the_clock_however_unevenly_samples_come(tmp_path):
    """https://github.com/nguyenquyhy/Flight-Recorder/issues/37"""
    times = [0, 0.1, 0.2, 0.9, 1.0, 2.5, 2.6, 6.0]
    record_in_step(tmp_path / "a.mcap", [(seconds, at(BOSTON + seconds / 1000)) for seconds in times], StandIn())
    stored, first_seen = read_stored(tmp_path / "a.mcap"), {}
    for frame, state in zip(stored.frames, states(stored), strict=True):
        first_seen.setdefault(state["world_position"][0].latitude, frame)
    assert [frame.simulation_time_seconds for frame in first_seen.values()] == pytest.approx(times)
    since_start_ms = [frame.timestamp.unix_milliseconds - START_NS // 10**6 for frame in first_seen.values()]
    assert since_start_ms == [round(seconds * 1000) for seconds in times]


def test_prepar3d_is_opened_in_a_version_that_it_speaks(tmp_path):
    """https://github.com/odwdinc/Python-SimConnect/issues/75"""
    stored = fly(tmp_path, stand_in := StandIn(PREPAR3D))
    assert 5 not in stand_in.flavour.versions
    assert notes(stored, "simulator") == ["Prepar3D, version 11.0.282174.999, protocol 4"]


def test_late_replies_leave_a_gap_and_no_placeholder(tmp_path):
    """https://github.com/odwdinc/Python-SimConnect/issues/48"""
    stand_in = StandIn(values={"PLANE PITCH DEGREES": -3}, frame_hz=None)
    with stand_in, recording(stand_in.address, tmp_path / "a.mcap", "--set", "SimConnectSilenceSeconds=1.5") as heat:
        heat.hears("warning: the simulator has sent no data for 1.5 s")
        stand_in.frame()
        heat.hears("warning: outage 1: the simulator has sent no data for 1.5 s")
        stand_in.frame({"PLANE PITCH DEGREES": -4})
        heat.hears("outage 1 ended")
    stored = read_stored(tmp_path / "a.mcap")
    positions = [state["world_position"][0] for state in states(stored)]
    assert {position.pitch for position in positions} == {3, 4}
    assert len({position.report_time.unix_milliseconds for position in positions}) == 2
    assert max(after - before for before, after in itertools.pairwise(stored.frame_times_ns)) > 0.4e9
    assert stand_in.opened_versions == [4]


def test_simulation_time_follows_the_simulation_rate(tmp_path):
    """https://github.com/nguyenquyhy/Flight-Recorder/issues/72"""
    flown = [0, 0.1, 0.2, 0.6, 1.0, 1.1]
    rates = [1, 1, 4, 4, 1, 1]
    steps = [
        at(BOSTON + seconds / 1000) | {"SIMULATION RATE": rate} for seconds, rate in zip(flown, rates, strict=True)
    ]
    stored = fly(tmp_path, StandIn(), *steps[1:])
    assert [frame.simulation_time_seconds for frame in stored.frames[:6]] == pytest.approx(flown)
    assert len(latitudes(stored)) == 6
    assert notes(stored, "simulation rate") == ["4", "1"]


def test_a_pause_does_not_make_the_track_jump(tmp_path):
    """https://github.com/jeffdamp-wave/fs2ff/issues/24"""
    nowhere = {"PLANE LATITUDE": 0, "PLANE LONGITUDE": 0}
    stored = fly(tmp_path, StandIn(), {"Pause": 1} | nowhere, {}, {"Pause": 0}, at(BOSTON), at(42.361))
    assert latitudes(stored) == [BOSTON, 42.361]

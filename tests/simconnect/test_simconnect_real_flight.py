"""A real flight, logged over SimConnect by RandomDude4/fsLogger, played through the stand-in."""

import time

import numpy as np
import pytest

from tests.simconnect.flying import fslogger_rows, fslogger_stand_in, notes, record_fslogger_flight, recording, states
from tests.support import read_stored

FOOT, KNOT = 0.3048, 1852 / 3600

# The logged variable, the component and field, and the factor from one to the other.
COMPARED = [
    ("PLANE LATITUDE", "world_position", "latitude", 1),
    ("PLANE LONGITUDE", "world_position", "longitude", 1),
    ("PLANE ALTITUDE", "world_position", "altitude", FOOT),
    ("PLANE HEADING DEGREES TRUE", "world_position", "heading", 1),
    ("PLANE PITCH DEGREES", "world_position", "pitch", -1),
    ("PLANE BANK DEGREES", "world_position", "roll", -1),
    ("INDICATED ALTITUDE", "generic_aircraft", "indicated_altitude", FOOT),
    ("AIRSPEED TRUE", "fwa_data", "true_airspeed", KNOT),
    ("AIRSPEED INDICATED", "fwa_data", "indicated_airspeed", KNOT),
    ("ELEVATOR DEFLECTION", "fwa_control_surfaces", "elevator_deflection", 1),
    ("AILERON LEFT DEFLECTION", "fwa_control_surfaces", "left_aileron_deflection", 1),
    ("GEAR LEFT POSITION", "aircraft_landing_gear", "left_gear_position", 1),
]


def recorded(stored):
    return np.array([[getattr(state[name][0], field) for _, name, field, _ in COMPARED] for state in states(stored)])


def logged(rows):
    return np.array([[values[variable] * factor for variable, _, _, factor in COMPARED] for _, values in rows])


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return read_stored(record_fslogger_flight(tmp_path_factory.mktemp("flight") / "a.mcap"))


def test_each_tick_has_the_latest_row_in_si_units(stored):
    rows = fslogger_rows()
    seconds = np.array([frame.simulation_time_seconds for frame in stored.frames])
    latest = np.searchsorted([row_seconds for row_seconds, _ in rows], seconds.round(6), side="right") - 1
    assert seconds == pytest.approx(np.arange(3000) / 10)
    np.testing.assert_allclose(recorded(stored), logged(rows)[latest], rtol=1e-6)
    assert notes(stored, "session") == ["running", "stopped"]
    assert "SIM ON GROUND" in notes(stored, "not captured")[0]
    assert not stored.verbs


def test_the_nose_is_up_in_the_climbs_and_the_wing_down_into_the_turns(stored):
    _, _, altitude, heading, pitch, roll = recorded(stored)[::10, :6].T
    climb, turn = np.gradient(altitude), np.gradient(np.unwrap(heading, period=360))
    assert (climb > 5).sum() > 30
    assert (pitch[climb > 5] > 0).mean() > 0.95
    assert np.corrcoef(pitch, climb)[0, 1] > 0.8
    assert np.corrcoef(roll, turn)[0, 1] > 0.5


def test_the_command_gives_back_rows_of_the_flight_in_order(tmp_path):
    rows = fslogger_rows()
    with fslogger_stand_in(rows) as stand_in, recording(stand_in.address, tmp_path / "a.mcap") as command:
        command.hears("recording to")
        for _, values in rows:
            stand_in.frame(values)
            time.sleep(0.0005)
        command.runs_on()
    found, expected = recorded(read_stored(tmp_path / "a.mcap")), logged(rows)
    numbers = [0]
    for row in found:
        matches = np.isclose(expected[numbers[-1] :], row, rtol=1e-7, atol=0).all(axis=1)
        assert matches.any()
        numbers.append(numbers[-1] + int(matches.argmax()))
    assert (numbers[1], numbers[-1]) == (0, len(rows) - 1)
    assert len(set(numbers)) > 50

"""Dead reckoning, against pymap3d and against small steps."""

import math

import numpy as np
import pymap3d
import pytest

import heat_engine
from heat_engine import schema
from tests.recording.written import START_NS, Station, at, entity, write
from tests.support import heat, shared

HOME = 36.0, -115.0, 1000.0


def reckoned(tmp_path, algorithm, seconds, dead_reckoning=True, **more):
    """An aircraft that heads east at 100 m/s, speeds up by 2 m/s^2 and yaws right at 9 deg/s."""
    position = at(*HOME, heading=90, pitch=0, roll=0, report_time={"unix_milliseconds": START_NS // 10**6}, **more)
    position.dead_reckoning_algorithm = getattr(schema, f"DEAD_RECKONING_ALGORITHM_{algorithm}")
    dynamics = schema.DynamicsComponent(velocity={"y": 100}, acceleration={"y": 2}, angular_velocity={"z": 9})
    station = Station().frame(0.5, entity("Viper", position, dynamics)).frame(10, entity("Other"))
    recording = heat_engine.open(write(tmp_path / "run.mcap", station)).select(entities="Viper")
    (state,) = recording.state_at(seconds, dead_reckoning=dead_reckoning).values()
    found = state.components[0].world_position
    return pymap3d.geodetic2ned(found.latitude, found.longitude, found.altitude, *HOME), found.heading


def along_the_turn(acceleration):
    times = (np.arange(100_000) + 0.5) / 10_000
    speeds, headings = 100 + acceleration * times, np.radians(90 + 9 * times)
    return (speeds * np.cos(headings)).sum() / 10_000, (speeds * np.sin(headings)).sum() / 10_000, 0


@pytest.mark.parametrize(
    ("algorithm", "travel", "heading"),
    [
        ("STATIC", (0, 0, 0), 90),
        ("FPW", (0, 1000, 0), 90),
        ("RPW", (0, 1000, 0), 180),
        ("RVW", (0, 1100, 0), 180),
        ("FVW", (0, 1100, 0), 90),
        ("FPB", along_the_turn(0), 90),
        ("RPB", along_the_turn(0), 180),
        ("RVB", along_the_turn(2), 180),
        ("FVB", along_the_turn(2), 90),
    ],
)
def test_each_algorithm(tmp_path, algorithm, travel, heading):
    found = reckoned(tmp_path, algorithm, 10)
    assert found == (pytest.approx(travel, abs=0.01), pytest.approx(heading, abs=0.02))


def test_it_is_on_request_spares_the_frozen_and_stops_with_the_recording(tmp_path):
    assert reckoned(tmp_path, "FPW", 10, dead_reckoning=False)[0] == pytest.approx((0, 0, 0), abs=1e-6)
    assert reckoned(tmp_path, "FPW", 10, frozen=True)[0] == pytest.approx((0, 0, 0), abs=1e-6)
    assert reckoned(tmp_path, "FPW", 500)[0] == pytest.approx((0, 1000, 0), abs=0.01)


def test_it_foresees_a_real_senders_next_reports(tmp_path):
    heat("record", shared("data/dis/vrforces_apache_convoy.pcap"), "-o", tmp_path / "convoy.mcap")
    recording = heat_engine.open(tmp_path / "convoy.mcap")

    def errors_m(time, dead_reckoning):
        before = recording.state_at(time - 0.001, dead_reckoning=dead_reckoning)
        for key, state in recording.state_at(time, dead_reckoning=True).items():
            places = [s.components[0].world_position for s in (state, before.get(key, state))]
            yield math.dist(*(pymap3d.geodetic2ecef(p.latitude, p.longitude, p.altitude) for p in places))

    times = [
        frame.timestamp.unix_milliseconds / 1e3 + 0.001 - recording.start_time_ns / 1e9 for frame in recording.frames()
    ]
    held, carried = (sum(sum(errors_m(time, on)) for time in times[50::40]) for on in (False, True))
    assert carried < held / 10

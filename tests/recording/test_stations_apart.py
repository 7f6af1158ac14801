"""A station that stops while others go on."""

import pymap3d
import pytest

import heat_engine
from heat_engine import entity_id, schema
from tests.recording.written import Station, at, entity, write


def test_dead_reckoning_ends_with_each_stations_own_session(tmp_path):
    position = at(0, dead_reckoning_algorithm="DEAD_RECKONING_ALGORITHM_FPW")
    jet = entity("Jet", position, schema.DynamicsComponent(velocity={"x": 100}))
    early = Station("early").frame(0, jet).note(3, "session", "stopped")
    path = write(tmp_path / "both.mcap", early, Station("late").frame(0, jet).frame(600, entity("Other")))
    world = heat_engine.open(path).state_at(20, dead_reckoning=True)
    places = [world[station, entity_id("Jet")].components[0].world_position for station in ("early", "late")]
    north_m = [pymap3d.geodetic2ned(place.latitude, place.longitude, place.altitude, 0, 0, 0)[0] for place in places]
    assert north_m == pytest.approx([300, 2000], abs=0.01)

"""What a source of one's own may send, though no simulator does."""

import heat_engine
from heat_engine import schema
from tests.recording.written import Station, at, entity, write


def test_a_shot_whose_payload_has_another_kind_of_position_is_fired_from_its_shooter(tmp_path):
    shot = "FIRED", "Gun", schema.ReportsEvent(position={"x": 1})
    path = write(tmp_path / "run.mcap", Station().frame(0, entity("Gun", at(36, -115, 10)), events=[shot]))
    assert [found.origin for found in heat_engine.open(path).engagements()] == [(36, -115, 10)]


def test_tacview_gets_no_position_that_is_not_on_the_earth(tmp_path):
    station = Station()
    for time, place in enumerate([at(36, -115), at(1e30), at(float("inf"), float("-inf")), at(37, -115)]):
        station.frame(time, entity("Jet", place))
    heat_engine.export(heat_engine.open(write(tmp_path / "run.mcap", station)), tmp_path / "out.acmi", format="acmi")
    lines = (tmp_path / "out.acmi").read_text(encoding="utf-8").splitlines()
    assert [float(line.split("|")[1]) for line in lines if ",T=" in line] == [36, 37]

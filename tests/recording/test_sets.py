"""Split sessions, several sessions and several stations, read as one recording."""

import json

import pytest

import heat_engine
from heat_engine import RecordingError, entity_id, schema
from tests.recording.written import BLUE, SECOND, START_NS, Station, at, entity, seconds, side, write
from tests.support import heat


def part(number, losses):
    """Frames 2n-1 and 2n of one session, at as many seconds."""
    station = Station(sequence=2 * number - 2)
    station.records[0][1]["part"] = str(number)
    if number > 1:
        station.messages.clear()
        station.keyframe(2 * number - 2, entity("Viper", at(2 * number - 2), side(BLUE)))
    station.frame(2 * number - 1, entity("Viper", at(2 * number - 1), *([side(BLUE)] if number == 1 else [])))
    station.frame(2 * number, entity("Viper", at(2 * number)))
    return station.record("heat.counters", **{"lost.ticks": str(losses)})


@pytest.fixture
def parts(tmp_path):
    return [
        write(tmp_path / name, part(n, 5 * n)) for n, name in enumerate(["run.mcap", "run-2.mcap", "run-10.MCAP"], 1)
    ]


def test_the_parts_of_a_session_read_as_one(tmp_path, parts):
    for recording in (heat_engine.open(tmp_path), heat_engine.open(parts[::-1]), heat_engine.open(*parts, tmp_path)):
        positions, sides, lives = recording.tables("world_position", "combat_state", "entities")
        assert positions["latitude"].to_pylist() == [1, 2, 3, 4, 5, 6]
        assert (len(sides), len(lives), recording.fault) == (1, 1, None)
    info = json.loads(heat("info", tmp_path, "--json", status=3).stdout)
    assert (info["frames"], info["entities"], info["losses"], len(info["sessions"])) == (6, 1, {"ticks": 15}, 1)


def test_a_part_stands_alone(parts):
    positions, sides = heat_engine.open(parts[1]).tables("world_position", "combat_state")
    assert (seconds(positions["time"]), sides["affiliation"].to_pylist()) == ([2, 3, 4], ["FRIENDLY"])


def test_a_missing_or_empty_part_is_reported_and_the_rest_is_read(tmp_path, parts):
    parts[1].write_bytes(b"")
    recording = heat_engine.open(tmp_path)
    assert recording.table("world_position")["latitude"].to_pylist() == [1, 2, 4, 5, 6]
    assert "lacks part 2" in recording.fault and "run-2.mcap" in recording.fault


def test_files_that_hold_one_station_at_one_time_are_refused(tmp_path, parts):
    (tmp_path / "copy.mcap").write_bytes(parts[0].read_bytes())
    with pytest.raises(RecordingError, match="both hold station tower at the same time"):
        heat_engine.open(tmp_path)


def stations():
    """The hall restarts. The cockpit's clock is 100 s behind, and its aircraft has the id of one of the hall's."""
    hall = Station("hall").frame(1, entity("Viper", at(1), side(BLUE)), entity("Tank", at(2)))
    again = Station("hall", start=5, session="second").frame(6, entity("Viper", at(3)))
    cockpit = Station("cockpit", start=-100, clock_offset_ns=100 * SECOND)
    reported = at(4, report_time={"unix_milliseconds": START_NS // 10**6 - 98_500})
    return hall, again, cockpit.frame(-98, entity("Viper", reported), events=[("JAMMED", "Viper", None)])


@pytest.fixture(params=["merged", "merged and cut", "separate"])
def exercise(request, tmp_path):
    if request.param == "separate":
        for number, station in enumerate(stations()):
            write(tmp_path / f"{number}.mcap", station)
        return tmp_path
    path = write(tmp_path / "merged.mcap", *stations(), chunk_size=100)
    path.write_bytes(path.read_bytes()[: -1 if "cut" in request.param else None])
    return path


def test_stations_keep_their_own_state_and_a_restart_replaces_it(exercise):
    recording, viper, tank = heat_engine.open(exercise), entity_id("Viper"), entity_id("Tank")
    assert set(recording.state_at(3)) == {("hall", viper), ("hall", tank), ("cockpit", viper)}
    assert set(recording.state_at(7)) == {("hall", viper), ("cockpit", viper)}
    assert len(recording.state_at(7)["hall", viper].components) == 1
    assert set(recording.select(stations="COCKPIT").state_at(7)) == {("cockpit", viper)}
    assert recording.table("world_position")["station"].to_pylist() == ["hall", "hall", "cockpit", "hall"]
    assert [(s.station, s.id) for s in recording.sessions] == [
        ("cockpit", "first"),
        ("hall", "first"),
        ("hall", "second"),
    ]


def test_a_clock_offset_reaches_every_time(exercise):
    cockpit, start_ms = heat_engine.open(exercise).select(stations="cockpit"), START_NS // 10**6
    (frame,), (event,), (state,) = cockpit.frames(), cockpit.events(), cockpit.state_at(2).values()
    assert (
        frame.timestamp
        == frame.events[0].tracking_event.timestamp
        == schema.Timestamp(unix_milliseconds=start_ms + 2000)
    )
    assert event.time_ns == START_NS + 2 * SECOND
    assert state.components[0].world_position.report_time.unix_milliseconds == start_ms + 1500
    (row,) = cockpit.table("world_position").to_pylist()
    assert (row["time"].timestamp() * 1000, row["report_time"].timestamp() * 1000) == (start_ms + 2000, start_ms + 1500)


def test_the_commands_tell_stations_apart(tmp_path):
    path = write(tmp_path / "merged.mcap", *stations())
    assert [json.loads(line)["station"] for line in heat("dump", path).stdout.splitlines()] == [
        "hall",
        "cockpit",
        "hall",
    ]
    assert json.loads(heat("info", path, "--json").stdout)["entities"] == 3
    assert json.loads(heat("info", path, "--json", "--station", "hall").stdout)["events"] == {}

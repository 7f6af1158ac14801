import json
import subprocess
import sys

import pytest

import heat_engine
from tests.stations.files import channels, messages, of, record, records
from tests.support import heat
from tests.support.scripted import MS, START_NS, sets

FRAMES = "/heat/frames"


@pytest.fixture
def two(tmp_path):
    record(tmp_path / "a.mcap", "mace", seconds=12)
    record(tmp_path / "b.mcap", "cockpit", start_ms=250, seconds=2, script={300: sets(health=0.5)})
    return tmp_path / "a.mcap", tmp_path / "b.mcap"


def times(found):
    return [message[3] for message in found]


def test_each_station_keeps_its_frames_on_its_own_channels_in_time_order(two, tmp_path):
    joined = tmp_path / "all.mcap"
    assert "of cockpit" in heat("merge", *two, "-o", joined).stdout
    found = messages(joined)
    assert (of("mace", found), of("cockpit", found)) == (messages(two[0]), messages(two[1]))
    assert times(found) == sorted(times(found))
    assert channels(joined) == channels(two[1]) + channels(two[0])
    assert records(joined, "heat.note") == records(two[0], "heat.note") + records(two[1], "heat.note")
    assert [header["station"] for header in records(joined, "heat.recording")] == ["mace", "cockpit"]
    state = heat_engine.open(joined).state_at(1)
    assert sorted(key.station for key in state) == ["cockpit", "mace"]


def test_an_offset_moves_times_and_leaves_bytes(two, tmp_path):
    joined, again = tmp_path / "all.mcap", tmp_path / "again.mcap"
    heat("merge", *two, "-o", joined, "--offset", "cockpit=-1.5")
    found = messages(joined)
    assert of("cockpit", found) == [(*m[:3], m[3] - 1500 * MS, m[4]) for m in messages(two[1])]
    assert times(found) == sorted(times(found))
    assert channels(joined)[0][1] == {"station": "cockpit", "clock_offset_ns": str(-1500 * MS)}
    start = str(START_NS - 1250 * MS)
    assert records(joined, "heat.recording")[0]["start_time_ns"] == records(joined, "heat.note")[0]["time_ns"] == start

    heat_engine.merge(joined, again)
    assert (messages(again), channels(again)) == (found, channels(joined))
    heat_engine.merge(joined, again, clock_offsets_seconds={"cockpit": 0}, overwrite=True)
    heat_engine.merge(two, joined, overwrite=True)
    assert (messages(again), records(again, "heat.note")) == (messages(joined), records(joined, "heat.note"))


def test_a_cut_input_gives_what_it_has_and_a_stored_loss(two, tmp_path):
    whole, cut, joined = tmp_path / "whole.mcap", tmp_path / "cut.mcap", tmp_path / "all.mcap"
    record(whole, "long", seconds=6, script={0: sets(keys=list(range(2000)))})
    cut.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    assert "cut short" in heat("merge", cut, two[0], "-o", joined, status=3).stderr
    kept, all_of_it = of("long", messages(joined)), messages(whole)
    assert 0 < len(kept) < len(all_of_it) and kept == all_of_it[: len(kept)]
    info = heat_engine.read_info(joined)
    assert info.fault is None
    assert {s.station: s.losses for s in info.sessions} == {
        "long": {"recordings that were cut or damaged": 1},
        "mace": {},
    }


def test_a_folder_with_restarts_and_split_files(tmp_path):
    folder, joined = tmp_path / "site", tmp_path / "all.mcap"
    record(folder, "mace", seconds=4, split_minutes=1 / 60)
    record(folder, "mace", start_ms=4000, seconds=2)
    parts = sorted(folder.iterdir())
    merged = heat_engine.merge(folder, joined)
    assert (merged.session_count, merged.losses, list(merged.frame_counts)) == (2, {}, ["mace"])
    assert of("mace", messages(joined), FRAMES) == of("mace", messages(*parts), FRAMES)
    assert len(records(joined, "heat.recording")) == 2

    next(folder.glob("*.part2.mcap")).unlink()
    (folder / "killed at once.mcap").touch()
    losses = {"files of a split session": 1, "files that could not be read": 1}
    assert heat_engine.merge(folder, joined, overwrite=True).losses == losses
    assert heat_engine.read_info(joined).losses == losses


def test_what_two_inputs_hold_is_written_once(two, tmp_path):
    joined = tmp_path / "all.mcap"
    heat_engine.merge(two, joined)
    before, notes = messages(joined), records(joined, "heat.note")
    merged = heat_engine.merge([two[1], joined], joined, overwrite=True)
    assert (messages(joined), records(joined, "heat.note")) == (before, notes)
    assert merged.duplicate_count == merged.frame_counts["cockpit"] > 0


def test_two_recorders_of_one_name_stay_apart_and_a_restart_does_not(two, tmp_path):
    joined, twin, later = tmp_path / "all.mcap", tmp_path / "twin.mcap", tmp_path / "later.mcap"
    record(twin, "mace", start_ms=500)
    record(later, "cockpit", start_ms=3000)
    heat_engine.merge(two, joined)
    merged = heat_engine.merge([joined, twin, later], joined, overwrite=True)
    assert list(merged.frame_counts) == ["cockpit", "mace", "mace-2"]
    assert [m[1:] for m in of("mace-2", messages(joined))] == [m[1:] for m in messages(twin)]
    assert of("cockpit", messages(joined)) == messages(two[1], later)


def test_a_shot_that_two_stations_saw_counts_once(tmp_path):
    class SameExercise(heat_engine.SyntheticSource):
        def clock(self):
            return heat_engine.VirtualClock(START_NS)

    for station in "ab":
        settings = heat_engine.Settings(station=station)
        outputs = [heat_engine.output(tmp_path / f"{station}.mcap")]
        heat_engine.Recorder(SameExercise(41, settings), outputs, settings).run(duration_seconds=20)
    heat_engine.merge(tmp_path, tmp_path / "all.mcap")
    fired = json.loads(heat("info", tmp_path / "all.mcap", "--json").stdout)["events"]["FIRED"]
    assert fired == heat_engine.read_info(tmp_path / "a.mcap").events["FIRED"] > 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"clock_offsets_seconds": {"cokpit": 1}}, "the stations are cockpit, mace"),
        ({"clock_offsets_seconds": {"mace": float("nan")}}, "number of seconds"),
        ({"clock_offsets_seconds": {"mace": -1e10}}, "outside the years"),
        ({"output": "a.mcap"}, "already exists"),
        ({"output": "all.txt"}, "ends in .mcap"),
        ({"output": "nowhere/all.mcap"}, "no folder"),
        ({"paths": ["missing.mcap"]}, "cannot read missing.mcap"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(two, tmp_path, monkeypatch, options, words):
    monkeypatch.chdir(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(heat_engine.HeatError, match=words):
        heat_engine.merge(**{"paths": two, "output": "all.mcap"} | options)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_malformed_offset_is_wrong_usage(two, tmp_path):
    assert "STATION=SECONDS" in heat("merge", *two, "-o", tmp_path / "all.mcap", "--offset", "1.5", status=2).stderr


def test_progress_runs_through_the_joined_time(tmp_path):
    record(tmp_path / "a.mcap", "mace", seconds=1)
    record(tmp_path / "b.mcap", "cockpit", seconds=1)
    shares, paths = [], sorted(tmp_path.iterdir())
    heat_engine.merge(paths, tmp_path / "all.mcap", clock_offsets_seconds={"cockpit": 3}, progress=shares.append)
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)
    assert {0.25, 0.75} <= set(shares) and not any(0.25 < share < 0.75 for share in shares)


def test_a_merge_that_is_terminated_says_so_and_leaves_nothing(tmp_path):
    record(tmp_path / "a.mcap", "mace")
    program = (
        "import signal; from heat_engine.cli import main; from heat_engine.storage import RecordingWriter;"
        "RecordingWriter.copy = lambda *_: signal.raise_signal(signal.SIGTERM); main()"
    )
    command = [sys.executable, "-c", program, "merge", "a.mcap", "-o", "all.mcap"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (1, "heat: error: interrupted: all.mcap was not written\n")
    assert [path.name for path in tmp_path.iterdir()] == ["a.mcap"]

"""Another compression, and stretches of time that stand alone."""

from datetime import UTC, datetime, timedelta

import pytest

import heat_engine
from heat_engine import MissionState, Status, UsageError
from tests.stations.files import channels, messages, record, records
from tests.support import heat, read_stored, replay, serialized
from tests.support.scripted import MS, START_NS, sets

KINDS = ["zstd", "lz4", "none", "delta"]


def moment(seconds):
    return datetime.fromtimestamp(START_NS // 10**9, UTC) + timedelta(seconds=seconds)


def frames(recording):
    return [(station, frame.SerializeToString()) for station, frame in recording.station_frames()]


def assert_whole(path):
    info = heat_engine.read_info(path)
    assert (info.fault, info.losses, info.missing) == (None, {}, [])
    return info


@pytest.fixture(scope="module")
def battle(tmp_path_factory):
    class Battle(heat_engine.SyntheticSource):
        def clock(self):
            return heat_engine.VirtualClock(START_NS)

    path = tmp_path_factory.mktemp("battle") / "run.mcap"
    heat_engine.Recorder(Battle(41), [path], heat_engine.Settings(station="hall")).run(duration_seconds=25)
    return path


@pytest.mark.parametrize("compression", KINDS)
def test_there_and_back_gives_the_same_frames_and_records(battle, tmp_path, compression):
    there = heat_engine.convert(battle, tmp_path / "there.mcap", compression=compression).path
    back = heat_engine.convert(there, tmp_path / "back.mcap").path
    assert assert_whole(there).format_version == (2 if compression == "delta" else 1)
    assert (messages(back), channels(back)) == (messages(battle), channels(battle))
    for name in ("heat.recording", "heat.note"):
        assert records(back, name) == records(battle, name)


def test_merging_and_recovering_read_and_write_either_kind(battle, tmp_path):
    record(own := tmp_path / "own.mcap", "cockpit", compression="delta")
    delta = heat_engine.merge([battle, own], tmp_path / "delta.mcap", compression="delta").path
    stock = heat_engine.merge([battle, own], tmp_path / "stock.mcap").path
    heat_engine.recover(delta, recovered := tmp_path / "recovered.mcap")
    versions = [
        {h["format_version"] for h in records(path, "heat.recording")} for path in (own, delta, stock, recovered)
    ]
    assert versions == [{"2"}, {"2"}, {"1"}, {"2"}]
    assert frames(heat_engine.open(recovered)) == frames(heat_engine.open(stock))


@pytest.mark.parametrize("compression", ["zstd", "delta"])
@pytest.mark.parametrize(("start", "end"), [(13.35, 21), (10, 10.1), (10.05, None), (None, 4), (0, 99), (25, None)])
def test_a_stretch_has_its_frames_and_opens_with_the_whole_state(battle, tmp_path, compression, start, end):
    source = heat_engine.convert(battle, tmp_path / "source.mcap", compression=compression).path
    path = heat_engine.convert(source, tmp_path / "cut.mcap", start=start, end=end).path
    assert frames(heat_engine.open(path)) == frames(heat_engine.open(battle).select(start=start, end=end)) != []
    cut, whole = read_stored(path), read_stored(battle)
    assert cut.keyframes[0].sequence == cut.frames[0].sequence - 1
    for count in (0, len(cut.frames)):
        expected = replay(whole.keyframes[0], whole.frames[: cut.keyframes[0].sequence + count])
        assert serialized(replay(cut.keyframes[0], cut.frames[:count])) == serialized(expected)
    assert assert_whole(path).duration_seconds == pytest.approx(min(end or 25, 25) - (start or 0), abs=0.11)


def test_a_stretch_of_an_exercise_keeps_clocks_sessions_and_what_still_holds(battle, tmp_path):
    script = {
        0: lambda source: source.journal.describe_not_captured("fuel"),
        1000: Status(MissionState.RUNNING, mission="second"),
        2000: sets(health=0.5),
        2500: lambda source: source.journal.warn("long before"),
        7000: Status(MissionState.RUNNING, mission="third"),
        12000: Status(MissionState.RUNNING, mission="fourth"),
    }
    record(tmp_path / "cockpit", "cockpit", seconds=15, script=script, split_minutes=2 / 60)
    offsets = {"cockpit": 0.25, "hall": -1}
    merged = heat_engine.merge([battle, tmp_path / "cockpit"], tmp_path / "all.mcap", clock_offsets_seconds=offsets)
    path = heat_engine.convert(merged.path, tmp_path / "cut.mcap", start=moment(4), end=moment(9)).path
    cut, whole = heat_engine.open(path), heat_engine.open(merged.path)
    assert frames(cut) == frames(whole.select(start=moment(4), end=moment(9)))
    assert all(cut.state_at(moment(seconds)) == whole.state_at(moment(seconds)) for seconds in (3.99, 5, 9))
    assert [session.mission for session in assert_whole(path).sessions] == [None, "second", "third"]
    assert {note.text for note in cut.sessions[1].notes} == {"fuel", "running", "stopped"}


def test_what_lies_between_two_stretches_is_missing_from_their_merge(battle, tmp_path):
    for start in (2, 12):
        heat_engine.convert(battle, tmp_path / f"{start}.mcap", start=start, end=start + 3)
    gap = [heat_engine.MissingStretch("hall", START_NS + 5000 * MS, START_NS + 11_900 * MS)]
    assert heat_engine.read_info(tmp_path).missing == gap
    merged = heat_engine.merge(tmp_path, tmp_path / "both.mcap")
    assert (merged.missing, merged.losses) == (gap, {"stretches of a session": 1})
    assert heat_engine.convert(merged.path, tmp_path / "cut.mcap", start=moment(4), end=moment(8)).missing == [
        heat_engine.MissingStretch("hall", START_NS + 5000 * MS, START_NS + 8000 * MS)
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"start": 26}, "the recording lasts 25 s"),
        ({"start": 5, "end": 4}, "ends before it starts"),
        ({"compression": "gzip"}, "choose none, lz4, zstd, delta"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(battle, tmp_path, options, words):
    with pytest.raises(UsageError, match=words):
        heat_engine.convert(battle, tmp_path / "out.mcap", **options)
    assert list(tmp_path.iterdir()) == []


def test_a_stretch_between_two_sessions_is_refused_and_one_in_a_pause_has_the_state(tmp_path):
    states = {1000: MissionState.STOPPED, 3000: MissionState.RUNNING, 4000: MissionState.PAUSED}
    script = {ms: Status(state) for ms, state in states.items()} | {8000: Status(MissionState.RUNNING)}
    record(tmp_path / "day", "hall", seconds=9, script=script)
    with pytest.raises(UsageError, match="between two sessions"):
        heat_engine.convert(tmp_path / "day", tmp_path / "cut.mcap", start=1.5, end=2.5)
    path = heat_engine.convert(tmp_path / "day", tmp_path / "cut.mcap", start=5, end=6).path
    assert [note.state for note in assert_whole(path).notes] == [heat_engine.NoteState.PAUSED]
    assert heat_engine.open(path).state_at(moment(5)) == heat_engine.open(tmp_path / "day").state_at(5) != {}


def test_the_command_converts_and_cuts(battle, tmp_path):
    heat("convert", battle, "-o", tmp_path / "cut.mcap", "--compression", "DELTA", "--from", "0:05", "--to", 6)
    info = assert_whole(tmp_path / "cut.mcap")
    assert (info.format_version, info.frames) == (2, 11)

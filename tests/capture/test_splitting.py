import threading

import pytest

import heat_engine
from heat_engine import MissionState, Recorder, Settings, Status, output
from heat_engine.capture import SystemClock
from heat_engine.transports import mcap_file
from heat_engine.transports.disk_space import Forecast
from tests.support import heat, read_stored, replay, serialized
from tests.support.scripted import Scripted, milliseconds, sets


def record(tmp_path, script, seconds, clock=None, **settings):
    source = Scripted(script)
    source.recorder = Recorder(source, [output(tmp_path / "run.mcap")], Settings(**settings), clock=clock)
    return [session.locations for session in source.recorder.run(duration_seconds=seconds).sessions]


def test_three_missions_in_a_row_give_three_files(tmp_path):
    states = [MissionState.STOPPED, MissionState.RUNNING] * 2
    record(tmp_path, {200 * (number + 1): Status(state) for number, state in enumerate(states)}, seconds=1)
    starts = [milliseconds(read_stored(tmp_path / f"run{name}.mcap").frames)[0] for name in ("", "-2", "-3")]
    assert starts == [0, 400, 800]


def test_each_part_of_a_split_by_time_stands_alone(tmp_path):
    script = {0: lambda source: source.journal.describe("not captured", "fuel"), 500: sets(health=0.5, keys=[1, 2, 2])}
    (paths,) = record(tmp_path, script, seconds=7, SplitMinutes=0.05)
    assert [path.rpartition("run")[2] for path in paths] == [".mcap", ".part2.mcap", ".part3.mcap"]
    parts = [read_stored(path) for path in paths]
    assert [milliseconds(part.frames)[0] for part in parts] == [0, 3000, 6000]
    frames = [frame for part in parts for frame in part.frames]
    assert [frame.sequence for frame in frames] == list(range(1, 72))
    for number, part in enumerate(parts, 1):
        assert part.named("heat.recording")[0]["part"] == str(number)
        from_the_start = replay(parts[0].keyframes[0], frames[: part.frames[-1].sequence])
        assert serialized(replay(part.keyframes[0], part.frames)) == serialized(from_the_start)
        assert ("not captured", "fuel") in part.notes
        assert part.counters["lost.entity rows whose id was taken"] > 0


def test_a_set_split_by_size_reads_as_one_recording(tmp_path):
    for name, megabytes in [("set/", 1), ("one.mcap", 0)]:
        heat(
            "demo", "--entities", 300, "--seconds", 20, "-o", name, "--set", f"SplitMegabytes={megabytes}", cwd=tmp_path
        )
    sizes = [path.stat().st_size for path in (tmp_path / "set").iterdir()]
    assert len(sizes) > 3 and max(sizes) < 1.5e6
    joined, single = (heat_engine.open(tmp_path / name) for name in ("set", "one.mcap"))
    assert [(f.sequence, f.entities) for f in joined.frames()] == [(f.sequence, f.entities) for f in single.frames()]
    assert joined.fault is None


def test_a_file_that_is_slow_to_open_holds_no_tick_up(tmp_path, monkeypatch):
    may_open, real_part = threading.Event(), mcap_file.Part

    def slow_part(path, *arguments, **options):
        assert "part2" not in path.name or may_open.wait(60)
        return real_part(path, *arguments, **options)

    class Splitting(Scripted):
        def sample(self, time):
            session = recorder.summary.sessions[0]
            {2: recorder.split, 10: may_open.set}.get(session.frame_count, lambda: None)()
            if len(session.locations) == 2:
                recorder.finish()
            return super().sample(time)

    monkeypatch.setattr(mcap_file, "Part", slow_part)
    recorder = Recorder(Splitting(), [output(tmp_path / "run.mcap")], Settings(Interval=1), clock=SystemClock())
    first, second = map(read_stored, recorder.run(duration_seconds=60).sessions[0].locations)
    assert len(first.frames) >= 10
    assert second.frames[0].sequence == first.frames[-1].sequence + 1


def test_a_filling_disk_is_warned_of_once_at_each_step():
    forecast, gigabyte = Forecast(), 10**9
    free = [99, 9, 7, 6, 1.5, 1.4]
    hours = [forecast.update(3600 * hour, hour * gigabyte, left * gigabyte) for hour, left in enumerate(free)]
    assert hours == [None, None, pytest.approx(7), None, pytest.approx(1.5), None]


def test_a_station_of_any_length_gives_a_file_name(tmp_path):
    heat("demo", "--entities", 1, "--seconds", 1, "-o", tmp_path, "--set", f"Station={'x' * 300}")
    [path] = tmp_path.iterdir()
    assert path.name.startswith("x" * 50 + "_")
    assert read_stored(path).named("heat.recording")[0]["station"] == "x" * 300

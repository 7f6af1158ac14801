"""The mission-state table, through a recorder and real files."""

from dataclasses import replace

import pytest

from heat_engine import (
    EngineError,
    Event,
    MissionState,
    Recorder,
    SessionState,
    Settings,
    Status,
    entity_id,
    output,
    schema,
)
from tests.support import components, read_stored, replay
from tests.support.scripted import MS, START_NS, Scripted, milliseconds, sets

RUNNING, PAUSED, STOPPED = (Status(MissionState[name]) for name in ("RUNNING", "PAUSED", "STOPPED"))
BOOKMARK = Event(schema.TRACKING_EVENT_TYPE_BOOKMARKED, payload=schema.BookmarkEvent(label="here"))


@pytest.fixture
def record(tmp_path, core):
    """Records a source, and gives each session's file. The source's script can reach `source.recorder`."""

    def run(source, seconds=1, **settings):
        source.recorder = Recorder(source, [output(tmp_path / "run.mcap")], Settings(**settings), core=core)
        summary = source.recorder.run(duration_seconds=seconds)
        assert len(list(tmp_path.iterdir())) == len(summary.sessions)
        return [read_stored(session.locations[0]) for session in summary.sessions]

    return run


def test_attaching_to_a_running_mission_starts_at_once(record):
    (stored,) = record(Scripted(), seconds=0.3)
    assert milliseconds(stored.frames) == [0, 100, 200, 300]
    assert [frame.sequence for frame in stored.frames] == [1, 2, 3, 4]
    assert stored.frame_times_ns == [START_NS + ms * MS for ms in (0, 100, 200, 300)]


@pytest.mark.parametrize("name", ["LOADING", "INITIALIZED", "RESET", "UNDEFINED"])
def test_the_other_mission_states_do_nothing(record, name):
    other = Status(MissionState[name])
    assert record(Scripted(state=other.state)) == []
    (stored,) = record(Scripted({200: other}), seconds=0.4)
    assert milliseconds(stored.frames) == [0, 100, 200, 300, 400]


def test_a_pause_publishes_a_final_frame_keeps_the_gate_and_stops_simulation_time(record):
    (stored,) = record(Scripted({200: PAUSED, 700: RUNNING}), seconds=0.8)
    assert milliseconds(stored.frames) == [0, 100, 200, 700, 800]
    assert [frame.simulation_time_seconds for frame in stored.frames] == pytest.approx([0, 0.1, 0.2, 0.2, 0.3])
    assert ["health" in components(frame.entities[0].entity) for frame in stored.frames] == [True] + [False] * 4
    assert stored.notes == [("session", state) for state in ("running", "paused", "running", "stopped")]


def test_an_event_during_a_pause_goes_out_at_once_and_the_stop_adds_nothing(record):
    (stored,) = record(Scripted({100: PAUSED, 300: lambda source: source.recorder.emit(BOOKMARK), 500: STOPPED}))
    assert milliseconds(stored.frames) == [0, 100, 300]
    last = stored.frames[-1]
    assert not last.entities
    assert milliseconds([last.events[0].tracking_event]) == [300]
    assert last.events[0].tracking_event.simulation_time_seconds == pytest.approx(0.1)


@pytest.mark.parametrize("script", [{200: STOPPED, 500: RUNNING}, {500: Status(mission="second")}])
def test_running_again_or_in_another_mission_is_a_new_file_with_nothing_remembered(record, tmp_path, script):
    source = Scripted(script)
    first, second = record(source, seconds=0.6)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run-2.mcap", "run.mcap"]
    assert (milliseconds(second.frames), second.frames[0].sequence) == ([500, 600], 1)
    assert second.frames[0].simulation_time_seconds == 0
    assert "health" in components(second.frames[0].entities[0].entity)
    assert first.named("heat.recording")[0]["session_id"] != second.named("heat.recording")[0]["session_id"]
    assert source.calls == ["start_session", "start_session", "close"]


def test_without_auto_start_only_commands_count(record):
    script = {
        200: lambda source: source.recorder.start(),
        300: STOPPED,
        400: lambda source: source.recorder.pause(),
        600: lambda source: source.recorder.start(),
        700: lambda source: source.recorder.stop(),
    }
    source = Scripted(script)
    (stored,) = record(source, AutoStartTransport=False)
    assert milliseconds(stored.frames) == [200, 300, 400, 600, 700]
    assert source.recorder.state is SessionState.STOPPED


def test_events_that_are_handed_over_after_a_pause_get_the_simulation_time_of_their_moment(record):
    def mark(source):
        for ms in (50, 300, 650):
            source.recorder.bookmark(time_ns=START_NS + ms * MS)

    (stored,) = record(Scripted({100: PAUSED, 600: RUNNING, 700: mark}))
    seconds = [event.tracking_event.simulation_time_seconds for frame in stored.frames for event in frame.events[::2]]
    assert seconds == pytest.approx([0.05, 0.1, 0.15])


def test_the_events_of_a_tick_that_the_engine_refuses_are_saved(record, tmp_path):
    class Faulty(Scripted):
        def sample(self, time):
            return replace(super().sample(time), messages=[(9, schema.IffComponent())], events=[BOOKMARK])

    with pytest.raises(EngineError):
        record(Faulty())
    assert read_stored(tmp_path / "run.mcap").verbs == {"BOOKMARKED": 1}


@pytest.mark.parametrize(("before", "after"), [("RUNNING", "RUNNING"), ("UNDEFINED", "PAUSED")])
def test_capture_that_was_started_by_hand_goes_on_into_the_next_mission(record, before, after):
    script = {0: lambda source: source.recorder.start(), 300: Status(MissionState[after], mission="second")}
    first, second = record(Scripted(script, MissionState[before]), seconds=0.4, AutoStartTransport=False)
    assert (milliseconds(first.frames), milliseconds(second.frames)) == ([0, 100, 200], [300, 400])


def test_the_sources_own_simulation_time_is_used_for_frames_and_events(record):
    earlier = Event(schema.TRACKING_EVENT_TYPE_HIT, 1, schema.HitEvent(), time_ns=START_NS + 60 * MS)
    script = {
        0: Status(simulation_time_seconds=40),
        99: sets(events=[earlier]),
        100: Status(simulation_time_seconds=50),
    }
    (stored,) = record(Scripted(script), seconds=0.1)
    assert [frame.simulation_time_seconds for frame in stored.frames] == [40, 50]
    assert stored.frames[1].events[0].tracking_event.simulation_time_seconds == pytest.approx(49.96)


def test_idle_time_is_skipped_on_the_grid_and_a_finished_source_ends_the_run(record):
    day_ms = 86_400_000
    script = {100: Status(idle_until_ns=START_NS + (day_ms + 30) * MS), day_ms + 200: Status(is_finished=True)}
    (stored,) = record(Scripted(script), seconds=None)
    assert milliseconds(stored.frames) == [0, 100, day_ms + 100, day_ms + 200]


def test_a_keyframe_opens_the_file_and_follows_each_ten_seconds_that_published(record):
    script = {3000: sets(keys=[2, 3], health=0.5), 21_000: sets(keys=[])}
    (stored,) = record(Scripted(script), seconds=65, Interval=1000)
    assert milliseconds(stored.keyframes) == [0, 10_000, 20_000, 21_000]
    assert [keyframe.sequence for keyframe in stored.keyframes] == [0, 11, 21, 22]
    for keyframe in stored.keyframes:
        assert replay(keyframe, []) == replay(stored.keyframes[0], stored.frames[: keyframe.sequence])


def test_a_row_whose_id_is_taken_is_dropped_and_counted(record):
    (stored,) = record(Scripted({0: sets(keys=[1, 1, 2])}), seconds=0.1)
    world = replay(stored.keyframes[0], stored.frames)
    assert {id_: parts["world_position"][0].latitude for id_, (_, parts) in world.items()} == {
        entity_id(1): 0,
        entity_id(2): 2,
    }
    assert stored.counters == {"lost.entity rows whose id was taken": 2}


def test_an_exception_in_the_source_still_leaves_a_whole_recording(record, tmp_path):
    def fail(source):
        source.recorder.emit(BOOKMARK)
        raise ZeroDivisionError("no luck")

    source = Scripted({200: fail})
    with pytest.raises(ZeroDivisionError):
        record(source)
    stored = read_stored(tmp_path / "run.mcap")
    assert (milliseconds(stored.frames), stored.verbs) == ([0, 100, 200], {"BOOKMARKED": 1})
    assert ("error", "ZeroDivisionError: no luck") in stored.notes
    assert source.calls[-1] == "close"


def test_what_a_source_describes_is_in_every_session(record):
    script = {0: lambda source: source.journal.describe("not captured", "fuel"), 100: STOPPED, 200: RUNNING}
    for stored in record(Scripted(script)):
        assert stored.notes.count(("not captured", "fuel")) == 1

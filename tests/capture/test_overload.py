"""Outputs that are slow or that fail."""

import pytest

from heat_engine import Event, OutputError, Recorder, Settings, VirtualClock, entity_id, schema
from tests.support import components, replay
from tests.support.scripted import START_NS, Kept, Scripted, milliseconds, sets

LIMIT_BYTES = 4 << 20
SHOT = Event(schema.TRACKING_EVENT_TYPE_FIRED, 1, schema.FiredEvent())


class PretendRealTime(VirtualClock):
    is_real_time = True


def record(script, *outputs, clock=PretendRealTime):
    recorder = Recorder(Scripted(script), outputs, Settings(queue_megabytes=4), clock=clock(START_NS))
    return recorder.run(duration_seconds=0.6)


def backlog(output, size_bytes):
    return lambda _: setattr(output, "backlog_bytes", size_bytes)


def test_a_full_first_output_sheds_all_but_events_arrivals_and_departures():
    kept = Kept()
    script = {100: backlog(kept, LIMIT_BYTES), 200: sets(health=0.5, keys=[1, 2], events=[SHOT]), 400: backlog(kept, 0)}
    summary = record(script, kept)
    assert milliseconds(kept.frames) == [0, 200, 400, 500, 600]
    shed, after = kept.frames[1:3]
    assert ([state.entity.id for state in shed.entities], len(shed.events)) == ([entity_id(2)], 2)
    assert components(after.entities[0].entity)["health"][0].health == 0.5
    assert summary.losses == {"ticks shed because the output was behind": 3}


def test_another_output_drops_frames_and_resumes_at_a_keyframe():
    first, second = Kept(), Kept()
    script = {100: backlog(second, LIMIT_BYTES), 200: sets(health=0.5, events=[SHOT]), 400: backlog(second, 0)}
    summary = record(script, first, second)
    assert [(is_keyframe, frame.sequence) for is_keyframe, frame in second.stream] == [
        (True, 0), (False, 1), (True, 4), (False, 5), (False, 6), (False, 7)
    ]  # fmt: skip
    assert replay(second.stream[2][1], second.frames[1:]) == replay(first.stream[0][1], first.frames)
    assert summary.losses == {"frames dropped before memory": 3, "events dropped before memory": 1}


def test_no_tick_is_shed_for_an_output_that_does_not_set_the_pace_even_if_it_is_alone():
    kept = Kept()
    kept.sets_pace = False
    summary = record({100: backlog(kept, LIMIT_BYTES), 400: backlog(kept, 0)}, kept)
    assert [frame.sequence for _, frame in kept.stream] == [0, 1, 4, 5, 6, 7]
    assert summary.losses == {"frames dropped before memory": 3}


def test_the_final_frame_gets_through_even_a_full_reserve():
    kept = Kept()
    record({100: backlog(kept, 2 * LIMIT_BYTES), 200: sets(events=[SHOT])}, kept)
    assert [(is_keyframe, frame.sequence) for is_keyframe, frame in kept.stream[2:]] == [(True, 2), (False, 3)]


def test_a_source_that_can_wait_loses_nothing():
    class Draining(Kept):
        def wait_for_room(self, limit_bytes):
            self.backlog_bytes -= LIMIT_BYTES

    kept = Draining()
    assert record({100: backlog(kept, 3 * LIMIT_BYTES)}, kept, clock=VirtualClock).losses == {}
    assert (len(kept.frames), kept.backlog_bytes) == (7, 0)


class Failing(Kept):
    def write(self, frame):
        if frame.sequence == 3:
            raise OutputError("the disk is gone")
        super().write(frame)


@pytest.mark.parametrize("place", [0, 1])
def test_one_failing_output_does_not_stop_another(place):
    good, bad = Kept(), Failing()
    summary = record({}, *([bad, good] if place == 0 else [good, bad]))
    assert (len(good.frames), len(bad.frames), bad.is_closed) == (7, 2, True)
    assert summary.losses == {"outputs that failed": 1}
    assert "the disk is gone" in [fields.get("text") for _, fields in good.records]


def test_the_failure_of_the_only_output_is_raised():
    with pytest.raises(OutputError, match="the disk is gone"):
        record({}, Failing())

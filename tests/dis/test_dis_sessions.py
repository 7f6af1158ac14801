"""One listener through several capture sessions, on a clock that the test moves."""

import re
import time

import pytest

from heat_engine import Recorder, Settings, output, source
from heat_engine.capture import VirtualClock
from tests.dis import pdus
from tests.dis.captures import START_NS, Recorded, id_of, seconds_of
from tests.dis.listening import send

MOVING = {"velocity": (1, 0, 0)}


class Day(VirtualClock):
    """Does at each second of its script what that says. Datagrams are sent, and text is a call of the recorder."""

    def __init__(self, script, caplog, step_seconds):
        super().__init__(START_NS)
        self._script, self._caplog, self._steps = dict(script), caplog, [0, step_seconds]
        self._stepped_ns = 0

    def now_ns(self):
        return super().now_ns() + self._stepped_ns

    def resync(self):
        self._stepped_ns += self._steps.pop(0) * 10**9 if self._steps else 0

    def sleep_until(self, time_ns):
        super().sleep_until(time_ns - self._stepped_ns)
        elapsed_seconds = (super().now_ns() - START_NS) / 1e9
        for second in [second for second in self._script if second <= elapsed_seconds]:
            action = self._script.pop(second)
            if isinstance(action, str):
                getattr(self.recorder, action)()
            else:
                send(int(re.search(r"listening for DIS at .*:(\d+)", self._caplog.text)[1]), *action)
                time.sleep(0.1)  # For the listener's thread.


@pytest.fixture
def record_day(tmp_path, caplog):
    caplog.set_level("INFO", "heat_engine")

    def record(script, step_seconds=0, **settings):
        day, settings = Day(script, caplog, step_seconds), Settings(**settings)
        listener = source("dis://127.0.0.1:0", settings)
        day.recorder = Recorder(listener, [output(tmp_path / "day.mcap")], settings, clock=day)
        summary = day.recorder.run()
        assert not summary.losses
        return [Recorded(path) for session in summary.sessions for path in session.locations]

    return record


def outage_notes(recorded):
    return [text for kind, text in recorded.stored.notes if kind == "outage"]


@pytest.mark.parametrize("step_seconds", [-7200, 7200])
def test_a_step_of_the_wall_clock_between_sessions_moves_their_times_and_no_timeout(record_day, step_seconds):
    script = {
        1: [pdus.state(1, **MOVING)],
        2: "stop",
        3: "start",
        5: [pdus.state(2, **MOVING), pdus.fire(2), pdus.stop()],
        16: "finish",
    }
    _, second = record_day(script, step_seconds)

    def at(seconds):
        return pytest.approx(step_seconds + seconds, abs=0.9)

    reported = [second.history(entity, "world_position")[0][1].report_time for entity in (1, 2)]
    assert [seconds_of(stamp) for stamp in reported] == [at(1), at(5)]
    assert second.timeline() == [(at(5), "FIRED")]
    [order] = [note for note in second.stored.named("heat.note") if note["kind"] == "dis order"]
    assert (int(order["time_ns"]) - START_NS) / 1e9 == at(5)
    assert (second.removals(1), second.removals(2)) == ([at(13)], [])
    assert outage_notes(second) == []


def test_every_file_that_starts_in_an_outage_says_so(record_day):
    script = {1: [pdus.state(1)], 20: "split", 21: "stop", 22: "start", 31: [pdus.state(1)], 32: "split", 33: "finish"}
    first, its_next_part, second, after = map(outage_notes, record_day(script))
    assert first == its_next_part == ["began: the DIS exercise has fallen silent"]
    assert second == [*first, "ended after 30.0 s"]
    assert after == []


@pytest.mark.parametrize("command", ["pause", "stop"])
def test_an_early_pause_or_stop_does_not_choose_an_exercise_that_has_no_entity(record_day, command):
    script = {
        1: [pdus.transmitter(9, exercise=0)],
        2: command,
        3: "start",
        4: [pdus.state(1, exercise=4), pdus.transmitter(9, exercise=0)],
        5: "finish",
    }
    last = record_day(script)[-1]
    assert last.stored.entity_ids == {id_of(1)}
    assert dict(last.stored.notes)["dis exercise"] == "4"
    assert last.counts["PDUs of exercise 0, skipped"] == 1


def test_a_session_counts_the_events_left_out_before_it_and_warns_only_of_its_own_faults(record_day):
    script = {1: [pdus.state(1), b"not DIS"], 2: "stop", 3: [pdus.fire(1), pdus.fire(1)], 4: "start", 5: "finish"}
    first, second = record_day(script)
    assert (first.warnings, second.warnings) == (["malformed PDUs were left out: 1"], [])
    assert (second.timeline(), second.counts["DIS events while nothing was being recorded"]) == ([], 2)


LOCKING = [pdus.state(1, **MOVING), pdus.radar(1, pdus.TRACKING, [2])]
STARTS = ["RADAR_EMISSION_STARTED", "TARGETLOCKED"]


def test_timeouts_run_on_through_an_outage_and_what_they_end_lies_within_it(record_day):
    [recorded] = record_day({1: LOCKING, 41: LOCKING, 42: "finish"})
    assert [(round(seconds), verb) for seconds, verb in recorded.timeline()] == [
        *((1, verb) for verb in STARTS),
        (13, "RADAR_EMISSION_STOPPED"),
        (13, "TARGETRELEASED"),
        *((41, verb) for verb in STARTS),
    ]
    assert outage_notes(recorded)[1] == "ended after 40.0 s"


def test_longer_timeouts_bridge_an_outage_with_no_transition(record_day):
    script = {1: LOCKING, 41: LOCKING, 42: "finish"}
    [recorded] = record_day(script, DisEntityTimeoutSeconds=60, DisBeamTimeoutSeconds=60)
    assert ([verb for _, verb in recorded.timeline()], recorded.removals(1)) == (STARTS, [])
    assert outage_notes(recorded)[1] == "ended after 40.0 s"

"""Two ways to record the stand-in: the real command in real time, and the API in step with each frame."""

import csv
import threading
import time
from contextlib import contextmanager

import heat_engine
from tests.simconnect.stand_in import PREPAR3D, StandIn
from tests.support import components, read_stored, shared, start_heat
from tests.support.command import interrupt

START_NS = 1_600_000_000 * 10**9
_PATIENCE_SECONDS = 60


def wait_until(condition, what):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.0005)


class Running:
    """`heat record` beside a test."""

    def __init__(self, process):
        self.process, self.lines, self._heard = process, [], 0
        self.reader = threading.Thread(target=lambda: [self.lines.append(line) for line in process.stderr])
        self.reader.start()

    @property
    def said(self):
        return "".join(self.lines)

    def hears(self, text):
        """Waits for a line with `text`, after the one that was last waited for."""

        def has_come():
            is_over = not self.reader.is_alive()
            while self._heard < len(self.lines):
                self._heard += 1
                if text in self.lines[self._heard - 1]:
                    return True
            assert not is_over, self.said
            return False

        wait_until(has_come, repr(text))

    def runs_on(self):
        """Leaves time for many frames and ticks."""
        time.sleep(0.4)


@contextmanager
def recording(address, path, *arguments, status=0):
    """Runs the real command for the length of the block, and then stops it as a user would."""
    with start_heat("record", address, "-o", path, "--interval-ms", 10, *arguments) as process:
        running = Running(process)
        try:
            yield running
            interrupt(process)
            process.wait(_PATIENCE_SECONDS)
        finally:
            process.kill()
            running.reader.join()
        assert process.returncode == status, running.said
        assert "Traceback" not in running.said


class _InStep(heat_engine.Source):
    """Has the stand-in send each step's frame when its time comes, and holds the clock until that has arrived."""

    def __init__(self, source, stand_in, steps):
        self.name, self.layout = source.name, source.layout
        self.open, self.close = source.open, source.close
        self.start_session, self.end_session = source.start_session, source.end_session
        self._source, self._stand_in, self._steps, self._done = source, stand_in, steps, 0

    def clock(self):
        return heat_engine.VirtualClock(START_NS)

    def sample(self, time):
        return self._source.sample(time)

    def poll(self, time_ns):
        wait_until(self._stand_in.subscribed.is_set, "the subscription")
        if self._done == len(self._steps):
            seconds = self._source.poll(time_ns).simulation_time_seconds
            stopped = heat_engine.MissionState.STOPPED
            return heat_engine.Status(stopped, simulation_time_seconds=seconds, is_finished=True)
        while self._done < len(self._steps) and START_NS + round(self._steps[self._done][0] * 1e9) <= time_ns:
            values = dict(self._steps[self._done][1])
            events = {name: values.pop(name) for name in list(values) if name in self._stand_in.events}
            self._stand_in.frame(values, **events)
            self._done += 1
            wait_until(lambda: self._has_arrived(time_ns), "a frame")
        return self._source.poll(time_ns)

    def _has_arrived(self, time_ns):
        self._source.poll(time_ns)
        return self._source.debug_values().get("samples") == str(self._done)


def record_in_step(path, timed_steps, stand_in, *, core="rust", **settings):
    """Records (seconds, changes) steps without waiting for their times. A change is of a variable or an event."""
    settings = heat_engine.Settings(**{"sim_connect_silence_seconds": _PATIENCE_SECONDS} | settings)
    stand_in.frame_hz = None
    with stand_in:
        source = _InStep(heat_engine.source(stand_in.address, settings), stand_in, timed_steps)
        summary = heat_engine.Recorder(source, [heat_engine.output(path)], settings, core=core).run()
    assert not summary.losses


def fly(folder, stand_in, *steps, **options):
    """The recording of the stand-in as it is, and then after each step, a tick each."""
    path = folder / f"flight-{len(list(folder.iterdir()))}.mcap"
    record_in_step(path, [(number / 10, step) for number, step in enumerate([{}, *steps])], stand_in, **options)
    return read_stored(path)


def own(message):
    """A message that the stock reader has read, as the product's class, which alone compares equal to that."""
    return getattr(heat_engine.schema, message.DESCRIPTOR.name).FromString(message.SerializeToString())


def states(stored):
    """The components of each publication of the aircraft."""
    return [components(state.entity) for frame in stored.frames for state in frame.entities]


def latitudes(stored):
    """Each latitude that the aircraft was recorded at, in order and once."""
    return list(dict.fromkeys(state["world_position"][0].latitude for state in states(stored)))


def labels(stored):
    return [payload.state for _, _, payload in stored.pairs("STATE_CHANGED")]


def notes(stored, kind):
    return [text for its_kind, text in stored.notes if its_kind == kind]


def fslogger_rows():
    """The real flight as (seconds, variables), in the units that the stand-in keeps them in."""
    with shared("data/simconnect/fslogger-flight.csv").open(newline="") as file:
        rows = [{key.upper().replace("_", " "): float(row[key]) for key in row} for row in csv.DictReader(file)]
    return [(row.pop("TIME"), row) for row in rows]


def fslogger_stand_in(rows, **options):
    """It supplies what the log holds, a title and a category, and rejects the rest."""
    values = rows[0][1] | {"TITLE": "Logged twin", "CATEGORY": "Airplane"}
    variables = {name: unit for name, unit in PREPAR3D.variables.items() if name in values}
    return StandIn(PREPAR3D._replace(variables=variables), values, **options)


def record_fslogger_flight(path, **settings):
    """Records the real 300 s flight to `path`, in a few seconds. Skips the test if the log is not there."""
    rows = fslogger_rows()
    record_in_step(path, rows, fslogger_stand_in(rows), **settings)
    return path

"""A run whose ticks are a program's own calls."""

import math
import threading
import time
from collections.abc import Sequence

import numpy as np

from heat_engine.capture.clock import Clock, SystemClock
from heat_engine.capture.lifecycle import SessionState
from heat_engine.capture.run import Run
from heat_engine.capture.source import Source, Status
from heat_engine.capture.transport import Transport
from heat_engine.engine import CoreName, Engine, EngineError, Event, Layout, Snapshot, TickMode, TickTime
from heat_engine.errors import UsageError
from heat_engine.settings import Settings


class _Caller(Source):
    """The program, as the source that the recording names. It hands over its state and is never asked for it."""

    name = "writer"

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def sample(self, time: TickTime) -> Snapshot:
        return Snapshot()


class _CallersClock:
    """The time that the program last gave, or else that of `clock`. It never falls below `floor_ns`."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.is_real_time = clock.is_real_time
        self.given_ns: int | None = None
        self.floor_ns = 0

    def now_ns(self) -> int:
        return max(self.clock.now_ns(), self.floor_ns) if self.given_ns is None else self.given_ns

    def sleep_until(self, time_ns: int) -> None:
        self.clock.sleep_until(time_ns)

    def resync(self) -> None:
        self.clock.resync()


class _StampedEvent(Event):
    """An event that was emitted with no time, and has that of the clock."""


class Calls(Run):
    """One capture session, which the first write opens. Its time is then known, even if it is not the present."""

    _clock: _CallersClock

    def __init__(
        self, layout: Layout, transports: Sequence[Transport], settings: Settings, core: CoreName, clock: Clock | None
    ) -> None:
        Engine(layout, core=core)  # A wrong core is refused now, and not at the first write.
        super().__init__(_Caller(layout), transports, settings, core, _CallersClock(clock or SystemClock()))
        self._has_own_clock = clock is not None
        self._lock = threading.RLock()
        self.check_outputs()

    def write(self, snapshot: Snapshot, time_ns: int | None, simulation_time_seconds: float | None) -> None:
        with self._lock:
            if self.is_over:
                raise UsageError("this Writer is closed: make a new one to record again")
            started_seconds, before = time.perf_counter(), (self._clock.given_ns, self.status, self._simulation_time)
            self._set_time(_checked_time(time_ns, self._clock.floor_ns), _checked_seconds(simulation_time_seconds))
            was_open = self._session is not None
            try:
                if not was_open:
                    self._open()
                self._tick(snapshot, started_seconds)
            except EngineError:
                if was_open:
                    self._clock.given_ns, self.status, self._simulation_time = before
                raise
            except BaseException as error:
                self.close(error)
                raise

    def close(self, error: BaseException | None = None) -> None:
        """Ends the recording.

        With an `error`, the recording notes it, and a further failure is not raised in its place.
        """
        with self._lock:
            if self.is_over:
                return
            self.set_deadline()
            self._set_time(self._clock.given_ns, self.status.simulation_time_seconds)
            try:
                if error is None:
                    self._close_in_order()
                else:
                    self._abort(error)
            finally:
                self._finish()
                self.count_final_losses()

    def _close_in_order(self) -> None:
        try:
            if not self._session:
                self._open()
            self._publish(Snapshot(), TickMode.FINAL)
            self._close()
        except BaseException as error:
            self._abort(error)
            raise

    def _open(self) -> None:
        if self._clock.given_ns is not None and not self._has_own_clock:
            self._clock.is_real_time = False
        super()._open()
        self._clock.floor_ns = self._now_ns
        self._enter(SessionState.RUNNING)

    def _set_time(self, time_ns: int | None, simulation_time_seconds: float | None) -> None:
        self._clock.given_ns = time_ns
        self._now_ns, self.status = self._clock.now_ns(), Status(simulation_time_seconds=simulation_time_seconds)
        if simulation_time_seconds is not None:
            self._set_simulation_time(simulation_time_seconds)

    def _tick(self, snapshot: Snapshot, started_seconds: float) -> None:
        """Records one snapshot. If the snapshot is refused or the tick is interrupted, emitted events go on waiting."""
        session = self._session
        assert session
        while self.commands:
            self.commands.popleft()
            session.split()
        frame_count, emitted = session.summary.frame_count, self.events.take()
        try:
            self._hand_over(snapshot, emitted, TickMode.NORMAL, None)
        except BaseException:
            if session.summary.frame_count == frame_count:
                self.events.put_back(emitted)
            raise
        self._clock.floor_ns = self._now_ns
        session.store_journal(self._now_ns)
        session.summary.tick_count += 1
        session.summary.busy_seconds += time.perf_counter() - started_seconds

    def _stamp(self, event: Event) -> Event:
        if event.time_ns is not None:
            return event
        now_ns, seconds = self._clock.now_ns(), event.simulation_time_seconds
        return _StampedEvent(event.verb, event.key, event.payload, time_ns=now_ns, simulation_time_seconds=seconds)

    def _hand_over(
        self, snapshot: Snapshot, emitted: Sequence[Event], mode: TickMode, scheduled_ns: int | None
    ) -> None:
        super()._hand_over(snapshot, [self._in_callers_time(event) for event in emitted], mode, scheduled_ns)

    def _in_callers_time(self, event: Event) -> Event:
        """A time that the program gives moves only with its writes, so an event takes that of its frame."""
        if not isinstance(event, _StampedEvent):
            return event
        assert event.time_ns is not None and self._session
        time_ns, seconds = self._clock.given_ns, event.simulation_time_seconds
        if time_ns is None:
            time_ns = max(event.time_ns, self._session.summary.start_time_ns)
        if seconds is None:
            seconds = self.status.simulation_time_seconds
        return Event(event.verb, event.key, event.payload, time_ns=time_ns, simulation_time_seconds=seconds)


def _checked_time(time_ns: int | None, floor_ns: int) -> int | None:
    if time_ns is None:
        return None
    if not isinstance(time_ns, int | np.integer) or not 0 <= time_ns < 2**63:
        raise UsageError(f"time_ns is {time_ns!r}: it should be a whole number of nanoseconds since 1970")
    if time_ns < floor_ns:
        raise UsageError(f"time_ns is {time_ns}, but the recording has reached {floor_ns}, and its time never falls")
    return int(time_ns)


def _checked_seconds(seconds: float | None) -> float | None:
    if seconds is None:
        return None
    if not isinstance(seconds, int | float | np.integer | np.floating) or not math.isfinite(seconds):
        raise UsageError(f"simulation_time_seconds is {seconds!r}: it should be a finite number")
    return float(seconds)

"""The loop that polls a source, follows its mission state and ticks."""

import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from heat_engine import _native
from heat_engine.capture.clock import Clock, Schedule, SimulationTime
from heat_engine.capture.event_buffer import EventBuffer
from heat_engine.capture.journal import Journal
from heat_engine.capture.lifecycle import COMMAND_ON_ENTERING, STEPS, Command, MissionState, SessionState, Step
from heat_engine.capture.outputs import finish_all
from heat_engine.capture.session import CaptureSession
from heat_engine.capture.source import Source, Status
from heat_engine.capture.summary import Summary
from heat_engine.capture.transport import SessionInfo, Transport
from heat_engine.engine import CoreName, EngineError, Event, Snapshot, TickMode, TickTime
from heat_engine.errors import HeatError
from heat_engine.nanoseconds import NS_PER_MS, NS_PER_SECOND
from heat_engine.settings import Settings
from heat_engine.storage.notes import ERROR_NOTE, NoteState, session_note

# However long the capture interval, a pause or a stop is noticed within this time.
_POLL_INTERVAL_NS = 20 * NS_PER_MS

# What the engine remembers of one, and its share of the frames on their way to the file.
_BYTES_PER_ENTITY = 3000


class Loop:
    """One run of a recorder. Other threads steer it and see how it is doing through its public attributes."""

    def __init__(
        self, source: Source, transports: Sequence[Transport], settings: Settings, core: CoreName, clock: Clock
    ) -> None:
        self.settings = settings
        self.journal = Journal(clock)
        self.events = EventBuffer(self._stamp)
        self.commands: deque[Command] = deque()
        self.deadline_seconds: float | None = None
        """Once told to finish: by when, in the system's monotonic time."""
        self.state = SessionState.STOPPED
        self.status = Status(MissionState.UNDEFINED)
        self.summary = Summary()
        self.on_sample: Callable[[Snapshot, TickTime], None] | None = None
        self.is_over = False
        self._losses_lock = threading.Lock()
        self._source = source
        self._transports = transports
        self._core: CoreName = core
        self._clock = clock
        self._interval_ns = round(settings.capture_interval_ms * NS_PER_MS)
        self._session: CaptureSession | None = None
        self._last_session: CaptureSession | None = None
        self._schedule = Schedule(0, self._interval_ns)
        self._simulation_time = SimulationTime(0, 0, is_running=False)
        self._now_ns = 0
        """The time of the present turn."""
        self._end_ns: int | None = None
        self._ready_memory: object = _native.TouchedMemory(settings.expected_entities * _BYTES_PER_ENTITY)
        """Held until the first entities come, since the allocator soon hands unused memory back."""

    def run(self, duration_seconds: float | None) -> None:
        if duration_seconds is not None:
            self._end_ns = self._clock.now_ns() + round(duration_seconds * NS_PER_SECOND)
        try:
            while self._turn():
                self._clock.sleep_until(self._wake_ns())
            self._obey(Command.STOP)
        except BaseException as error:
            self._abort(error)
            raise
        finally:
            self.is_over = True
            finish_all(self._transports, self.journal)
        if self._last_session:
            self._last_session.measure_size()

    def count_final_losses(self) -> None:
        """Completes the summary, once the source has closed and has nothing more to tell the journal."""
        if not any(session.entity_update_count or session.event_count for session in self.summary.sessions):
            for what, count in self.journal.passed_over().items():
                self.journal.lose(what, count)
        self.count_late_events()

    def count_late_events(self) -> None:
        """Once the run is over, adds what no recording can take any more to the summary's losses."""
        self.journal.lose("events raised after the last session", len(self.events.take()))
        self._add_losses(self.journal.end_session()[1])

    def _turn(self) -> bool:
        """Polls the source, obeys commands and ticks if that is due. Says whether to go on."""
        started_seconds, self._now_ns = time.perf_counter(), self._clock.now_ns()
        self._follow(self._source.poll(self._now_ns))
        while self.commands:
            self._obey(self.commands.popleft())
        is_time_up = self._end_ns is not None and self._now_ns >= self._end_ns
        if self.status.is_finished or self.deadline_seconds is not None or is_time_up:
            return False
        if self._session:
            if self.state is SessionState.RUNNING and self._now_ns >= self._schedule.next_ns:
                self._scheduled_tick(self._session, started_seconds)
            elif self.state is SessionState.PAUSED and len(self.events):
                self._publish(Snapshot(), TickMode.SHED)  # A bookmark must not wait in memory for the pause to end.
            self._session.store_journal(self._now_ns)
        return True

    def _scheduled_tick(self, session: CaptureSession, started_seconds: float) -> None:
        scheduled_ns, missed = self._schedule.take(self._now_ns)
        self.journal.count("ticks missed because the one before ran late", missed)
        self._tick(TickMode.NORMAL, scheduled_ns)
        session.summary.tick_count += missed + 1
        session.summary.missed_tick_count += missed
        session.summary.late_tick_count += missed + (self._clock.now_ns() > self._schedule.next_ns)
        session.summary.busy_seconds += time.perf_counter() - started_seconds

    def _is_overdue(self) -> bool:
        return self.deadline_seconds is not None and time.monotonic() > self.deadline_seconds

    def _wake_ns(self) -> int:
        idle_until_ns = self.status.idle_until_ns
        if self.state is SessionState.RUNNING:
            if idle_until_ns is not None:
                self._schedule.skip_to(idle_until_ns)
            wake_ns = self._schedule.next_ns
        else:
            wake_ns = max(self._now_ns + self._interval_ns, idle_until_ns or 0)
        if self._clock.is_real_time:
            wake_ns = min(wake_ns, self._now_ns + _POLL_INTERVAL_NS)
        return wake_ns if self._end_ns is None else min(wake_ns, self._end_ns)

    def _follow(self, status: Status) -> None:
        previous, self.status = self.status, status
        is_new_mission = status.mission != previous.mission
        was_running = self.state is SessionState.RUNNING
        if is_new_mission and self._session:
            # The source already shows the next mission, so nothing more of it belongs in this recording.
            self._publish(Snapshot(), TickMode.FINAL)
            self._close()
        if status.simulation_time_seconds is not None:
            self._set_simulation_time(status.simulation_time_seconds)
        if not self.settings.auto_start_transport:
            # Capture that was started by hand goes on if the source has only now connected, or has not stopped.
            goes_on = previous.state is MissionState.UNDEFINED or status.state is MissionState.RUNNING
            if is_new_mission and was_running and goes_on:
                self._obey(Command.START)
        elif (command := COMMAND_ON_ENTERING.get(status.state)) and (status.state != previous.state or is_new_mission):
            self._obey(command)

    def _obey(self, command: Command) -> None:
        actions: dict[Step, Callable[[], None]] = {
            Step.OPEN: self._open,
            Step.RESUME: self._resume,
            Step.FINAL_TICK: lambda: self._tick(TickMode.FINAL),
            Step.SUSPEND: lambda: self._enter(SessionState.PAUSED),
            Step.DRAIN: lambda: self._tick(TickMode.SHED),
            Step.SPLIT: self._split,
            Step.CLOSE: self._close,
        }
        for step in STEPS.get((self.state, command), ()):
            actions[step]()

    def _open(self) -> None:
        self._last_session = None  # Lets go of its engine.
        self._resync_clock()
        self._source.start_session()
        info = SessionInfo(
            str(uuid.uuid4()), self._now_ns, self.settings, self._clock.is_real_time, self.journal, self._is_overdue
        )
        self._session = CaptureSession(
            info, self._source, self._transports, core=self._core, mission=self.status.mission
        )
        self.summary.sessions.append(self._session.summary)
        if self._clock.is_real_time:
            self.journal.inform(f"recording to {', '.join(self._session.summary.locations)}")
        self._simulation_time = SimulationTime(self._now_ns, self.status.simulation_time_seconds or 0, is_running=False)
        self._resume()

    def _split(self) -> None:
        assert self._session
        self._session.split()

    def _resync_clock(self) -> None:
        before_ns = self._clock.now_ns()
        self._clock.resync()
        step_ns = self._clock.now_ns() - before_ns
        self._now_ns += step_ns
        if self._end_ns is not None:
            self._end_ns += step_ns

    def _resume(self) -> None:
        self._schedule = Schedule(self._now_ns, self._interval_ns)
        self._enter(SessionState.RUNNING)

    def _enter(self, state: SessionState) -> None:
        self.state = state
        self._simulation_time = self._simulation_time.then(self._now_ns, is_running=state is SessionState.RUNNING)
        self.journal.store(session_note(self._now_ns, NoteState[state.name]))

    def _set_simulation_time(self, seconds: float) -> None:
        self._simulation_time = self._simulation_time._replace(time_ns=self._now_ns, seconds=seconds)

    def _time(self, scheduled_ns: int | None) -> TickTime:
        return TickTime(self._now_ns, float(self._simulation_time.at(self._now_ns)), scheduled_ns)

    def _tick(self, mode: TickMode, scheduled_ns: int | None = None) -> None:
        tick_time = self._time(scheduled_ns)
        snapshot = self._source.sample(tick_time)
        if self.on_sample:
            self.on_sample(snapshot, tick_time)
        self._publish(snapshot, mode, scheduled_ns)

    def _publish(self, snapshot: Snapshot, mode: TickMode, scheduled_ns: int | None = None) -> None:
        assert self._session
        if snapshot.entities is not None:
            self._ready_memory = None
        if emitted := self.events.take():
            snapshot = replace(snapshot, events=[*emitted, *snapshot.events])
        try:
            self._session.tick(snapshot, self._time(scheduled_ns), self._simulation_time, mode)
        except EngineError:
            # The engine has taken nothing. The source's events may be what is at fault, but the emitted ones are not.
            for events in (snapshot.events, emitted):
                with suppress(EngineError):
                    self._session.tick(Snapshot(events=events), self._time(scheduled_ns), self._simulation_time, mode)
                    break
            raise

    def _close(self) -> None:
        session, self._session = self._session, None
        assert session
        self._last_session = session
        self._enter(SessionState.STOPPED)
        try:
            self._source.end_session()
        finally:
            session.close(self._now_ns)
            self._add_losses(session.summary.losses)

    def _add_losses(self, losses: Mapping[str, int]) -> None:
        with self._losses_lock:
            self.summary.losses = dict(Counter(self.summary.losses) + Counter(losses))

    def _abort(self, error: BaseException) -> None:
        """Saves what can be saved without asking the source for another sample."""
        if self._session:
            self.journal.note(ERROR_NOTE, f"{type(error).__name__}: {error}")
            with suppress(HeatError):
                self._publish(Snapshot(), TickMode.FINAL)
            with suppress(HeatError):
                self._close()

    def _stamp(self, event: Event) -> Event:
        if event.time_ns is not None:
            return event
        now_ns, seconds = self._clock.now_ns(), event.simulation_time_seconds
        if seconds is None and self.state is not SessionState.STOPPED:
            seconds = float(self._simulation_time.at(now_ns))
        return replace(event, time_ns=now_ns, simulation_time_seconds=seconds)

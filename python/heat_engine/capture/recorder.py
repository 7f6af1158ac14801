"""The loop that polls a source, follows its mission state and ticks."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace

from heat_engine.capture.clock import NS_PER_MS, NS_PER_SECOND, Clock, Schedule, SimulationTime
from heat_engine.capture.event_buffer import EventBuffer
from heat_engine.capture.journal import Journal
from heat_engine.capture.lifecycle import COMMAND_ON_ENTERING, STEPS, Command, MissionState, SessionState, Step
from heat_engine.capture.session import CaptureSession, SessionSummary
from heat_engine.capture.source import Source, Status
from heat_engine.capture.transport import Transport
from heat_engine.engine import CoreName, EngineError, Event, Snapshot, TickMode, TickTime
from heat_engine.errors import HeatError, UsageError
from heat_engine.settings import Settings

# However long the capture interval, a pause or a stop is noticed within this time.
_POLL_INTERVAL_NS = 20 * NS_PER_MS


@dataclass
class Summary:
    """What a recorder has recorded."""

    sessions: list[SessionSummary] = field(default_factory=list)
    losses: dict[str, int] = field(default_factory=dict)
    """Over all sessions, and after the last. Empty if nothing was lost."""


class Recorder:
    """Records one source to some outputs, from mission to mission.

    `run` does the work on the thread that calls it. All else may be used from any thread at any time.
    """

    def __init__(
        self,
        source: Source,
        outputs: Sequence[Transport],
        settings: Settings | None = None,
        *,
        core: CoreName = "rust",
        clock: Clock | None = None,
    ) -> None:
        if not outputs:
            raise UsageError("there is no output to record to")
        self._source = source
        self._transports = list(outputs)
        self._settings = settings or Settings()
        self._core: CoreName = core
        self._clock = clock or source.clock()
        self._interval_ns = round(self._settings.capture_interval_ms * NS_PER_MS)
        self._journal = Journal(self._clock)
        self._events = EventBuffer(self._stamp)
        self._commands: deque[Command] = deque()
        self._is_finishing = False
        self._state = SessionState.STOPPED
        self._status = Status(MissionState.UNDEFINED)
        self._session: CaptureSession | None = None
        self._schedule = Schedule(0, self._interval_ns)
        self._simulation_time = SimulationTime(0, 0, is_running=False)
        self._summary = Summary()
        self._now_ns = 0
        """The time of the present turn of the loop."""
        self._end_ns: int | None = None

    @property
    def state(self) -> SessionState:
        return self._state

    @property
    def progress(self) -> float | None:
        """How much of a finite source has been read, from 0 to 1."""
        return self._status.progress

    def start(self) -> None:
        """Starts a capture session, or resumes a paused one."""
        self._commands.append(Command.START)

    def pause(self) -> None:
        self._commands.append(Command.PAUSE)

    def stop(self) -> None:
        """Closes the capture session. The recorder goes on, ready for the next."""
        self._commands.append(Command.STOP)

    def finish(self) -> None:
        """Closes the capture session and makes `run` return."""
        self._is_finishing = True

    def emit(self, event: Event) -> None:
        """Puts an event into the next frame, with the time of this call unless it has its own."""
        if not self._events.push(event):
            self._journal.lose("events beyond the event buffer")

    def run(self, *, duration_seconds: float | None = None) -> Summary:
        """Records until the source ends, `finish` is called or the time is up. An error closes the recording first."""
        for transport in self._transports:
            transport.check()
        self._source.open(self._journal)
        with closing(self._source):
            try:
                self._loop(duration_seconds)
            except BaseException as error:
                self._abort(error)
                raise
        self._journal.lose("events raised after the last session", len(self._events.take()))
        self._add_losses(self._journal.end_session()[1])
        return self._summary

    def _loop(self, duration_seconds: float | None) -> None:
        if duration_seconds is not None:
            self._end_ns = self._clock.now_ns() + round(duration_seconds * NS_PER_SECOND)
        while True:
            self._now_ns = self._clock.now_ns()
            self._follow(self._source.poll(self._now_ns))
            while self._commands:
                self._obey(self._commands.popleft())
            is_time_up = self._end_ns is not None and self._now_ns >= self._end_ns
            if self._status.is_finished or self._is_finishing or is_time_up:
                return self._obey(Command.STOP)
            if self._state is SessionState.RUNNING and self._now_ns >= self._schedule.next_ns:
                scheduled_ns, missed = self._schedule.take(self._now_ns)
                self._journal.count("ticks missed because the one before ran late", missed)
                self._tick(TickMode.NORMAL, scheduled_ns)
            if self._session:
                self._session.store_journal(self._now_ns)
            self._clock.sleep_until(self._wake_ns())

    def _wake_ns(self) -> int:
        idle_until_ns = self._status.idle_until_ns
        if self._state is SessionState.RUNNING:
            if idle_until_ns is not None:
                self._schedule.skip_to(idle_until_ns)
            wake_ns = self._schedule.next_ns
        else:
            wake_ns = max(self._now_ns + self._interval_ns, idle_until_ns or 0)
        if self._clock.is_real_time:
            wake_ns = min(wake_ns, self._now_ns + _POLL_INTERVAL_NS)
        return wake_ns if self._end_ns is None else min(wake_ns, self._end_ns)

    def _follow(self, status: Status) -> None:
        previous, self._status = self._status, status
        is_new_mission = status.mission != previous.mission
        if is_new_mission and self._session:
            # The source already shows the next mission, so nothing more of it belongs in this recording.
            self._publish(Snapshot(), TickMode.FINAL)
            self._close()
        if status.simulation_time_seconds is not None:
            self._set_simulation_time(status.simulation_time_seconds)
        command = COMMAND_ON_ENTERING.get(status.state)
        if command and self._settings.auto_start_transport and (status.state != previous.state or is_new_mission):
            self._obey(command)

    def _obey(self, command: Command) -> None:
        actions: dict[Step, Callable[[], None]] = {
            Step.OPEN: self._open,
            Step.RESUME: self._resume,
            Step.FINAL_TICK: lambda: self._tick(TickMode.FINAL),
            Step.SUSPEND: lambda: self._enter(SessionState.PAUSED),
            Step.DRAIN: lambda: self._tick(TickMode.SHED),
            Step.CLOSE: self._close,
        }
        for step in STEPS.get((self._state, command), ()):
            actions[step]()

    def _open(self) -> None:
        self._resync_clock()
        self._source.start_session()
        self._session = CaptureSession(
            self._source,
            self._transports,
            self._journal,
            self._settings,
            core=self._core,
            mission=self._status.mission,
            start_time_ns=self._now_ns,
            is_real_time=self._clock.is_real_time,
        )
        self._summary.sessions.append(self._session.summary)
        if self._clock.is_real_time:
            self._journal.inform(f"recording to {', '.join(self._session.summary.locations)}")
        self._set_simulation_time(self._status.simulation_time_seconds or 0)
        self._resume()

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
        self._state = state
        self._set_simulation_time(float(self._simulation_time.at(self._now_ns)))
        self._journal.note("session", state.value, time_ns=self._now_ns)

    def _set_simulation_time(self, seconds: float) -> None:
        self._simulation_time = SimulationTime(self._now_ns, seconds, self._state is SessionState.RUNNING)

    def _time(self, scheduled_ns: int | None) -> TickTime:
        return TickTime(self._now_ns, float(self._simulation_time.at(self._now_ns)), scheduled_ns)

    def _tick(self, mode: TickMode, scheduled_ns: int | None = None) -> None:
        self._publish(self._source.sample(self._time(scheduled_ns)), mode, scheduled_ns)

    def _publish(self, snapshot: Snapshot, mode: TickMode, scheduled_ns: int | None = None) -> None:
        assert self._session
        if emitted := self._events.take():
            snapshot = replace(snapshot, events=[*emitted, *snapshot.events])
        try:
            self._session.tick(snapshot, self._time(scheduled_ns), self._simulation_time, mode)
        except EngineError:
            # The engine has taken nothing, and these events are not at fault.
            self._session.tick(Snapshot(events=emitted), self._time(scheduled_ns), self._simulation_time, mode)
            raise

    def _close(self) -> None:
        session, self._session = self._session, None
        assert session
        self._enter(SessionState.STOPPED)
        try:
            self._source.end_session()
        finally:
            session.close(self._now_ns)
            self._add_losses(session.summary.losses)

    def _abort(self, error: BaseException) -> None:
        """Saves what can be saved without asking the source for another sample."""
        if self._session:
            self._journal.note("error", f"{type(error).__name__}: {error}")
            with suppress(HeatError):
                self._publish(Snapshot(), TickMode.FINAL)
            with suppress(HeatError):
                self._close()

    def _stamp(self, event: Event) -> Event:
        if event.time_ns is not None:
            return event
        now_ns, seconds = self._clock.now_ns(), event.simulation_time_seconds
        if seconds is None and self._state is not SessionState.STOPPED:
            seconds = float(self._simulation_time.at(now_ns))
        return replace(event, time_ns=now_ns, simulation_time_seconds=seconds)

    def _add_losses(self, losses: dict[str, int]) -> None:
        for what, count in losses.items():
            self._summary.losses[what] = self._summary.losses.get(what, 0) + count

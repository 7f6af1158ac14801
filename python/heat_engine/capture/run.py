"""What a Recorder and a Writer both are underneath: capture sessions, with their events, journal and summary."""

import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from heat_engine import _native
from heat_engine.capture.clock import Clock, SimulationTime
from heat_engine.capture.event_buffer import EventBuffer
from heat_engine.capture.journal import Journal
from heat_engine.capture.lifecycle import COMMAND_ON_ENTERING, Command, MissionState, SessionState
from heat_engine.capture.outputs import finish_all
from heat_engine.capture.session import CaptureSession
from heat_engine.capture.source import Source, Status
from heat_engine.capture.summary import Summary
from heat_engine.capture.transport import SessionInfo, Transport
from heat_engine.engine import CoreName, EngineError, Event, Snapshot, TickMode, TickTime
from heat_engine.errors import HeatError, UsageError
from heat_engine.settings import Settings
from heat_engine.storage.notes import ERROR_NOTE, MISSION_NOTE, NoteState, session_note

# For a fully detailed one: its rows, what the engine remembers, and its share of the frames on their way to the file.
_BYTES_PER_ENTITY = 6000


class Run:
    """One run, from its first capture session to its last. A subclass says when they open, tick and close.

    Other threads steer it and see how it is doing through its public attributes.
    """

    def __init__(
        self, source: Source, transports: Sequence[Transport], settings: Settings, core: CoreName, clock: Clock
    ) -> None:
        if not transports:
            raise UsageError("there is no output to record to")
        self.source = source
        self.settings = settings
        self.journal = Journal(clock)
        self.events = EventBuffer(self._stamp)
        self.commands: deque[Command] = deque()
        self.deadline_seconds: float | None = None
        """Once told to finish: by when, in the system's monotonic time."""
        self.state = SessionState.STOPPED
        self.status = Status(MissionState.UNDEFINED)
        self.summary = Summary()
        self.is_over = False
        self._is_ending = False
        self._lost_in_passing: Counter[str] = Counter()
        self._losses_lock = threading.Lock()
        self._transports = list(transports)
        self._core: CoreName = core
        self._clock = clock
        self._session: CaptureSession | None = None
        self._last_session: CaptureSession | None = None
        self._simulation_time = SimulationTime(0, 0, is_running=False)
        self._now_ns = 0
        """The time of the present turn."""
        self._ready_memory: object = _native.TouchedMemory(settings.expected_entities * _BYTES_PER_ENTITY)
        """Held until the first session opens, since the allocator soon hands unused memory back."""

    def check_outputs(self) -> None:
        for transport in self._transports:
            transport.check()

    def set_deadline(self) -> None:
        """From now on, outputs have the setting ShutdownSeconds to drain."""
        self.journal.is_finishing = True
        if self.deadline_seconds is None:
            self.deadline_seconds = time.monotonic() + self.settings.shutdown_seconds

    def label_session(self) -> None:
        """Gives the setting Mission to the session that is open, if any. Later ones have it in their header."""
        if self._session and (mission := self.settings.mission):
            self.journal.describe(MISSION_NOTE, mission)

    def count_final_losses(self) -> None:
        """Completes the summary, once the source has closed and has nothing more to tell the journal."""
        self._lose_passed_over()
        self.count_late_events()
        self._lose_unstarted_mission()

    def count_late_events(self) -> None:
        """Once the run is over, adds what no recording can take any more to the summary's losses."""
        self.journal.lose("events raised after the last session", len(self.events.take()))
        self._add_losses(self.journal.end_session()[1])

    def _lose_passed_over(self) -> None:
        """Traffic that was left out is lost if the run has kept nothing."""
        if not any(session.entity_update_count or session.event_count for session in self.summary.sessions):
            passed_over = Counter(self.journal.passed_over())
            for what, count in (passed_over - self._lost_in_passing).items():
                self.journal.lose(what, count)
            self._lost_in_passing = passed_over

    def _lose_unstarted_mission(self) -> None:
        """A run that saw a mission, and waited in vain to be started by hand, must not end as if all were well."""
        has_seen_mission = self.status.state in COMMAND_ON_ENTERING
        if has_seen_mission and not (self.summary.sessions or self.settings.auto_start_transport):
            self.journal.warn("nothing was recorded: AutoStartTransport is off, and capture was never started")
            if not self.summary.losses:
                self._add_losses({"missions for which capture was never started": 1})

    def _open(self) -> None:
        """Opens a session, which is not yet running."""
        self._last_session = None  # Lets go of its engine.
        self._ready_memory = None
        self._resync_clock()
        self.source.start_session()
        self.journal.withdraw(MISSION_NOTE)
        info = SessionInfo(
            str(uuid.uuid4()), self._now_ns, self.settings, self._clock.is_real_time, self.journal, self._is_overdue
        )
        mission = info.settings.mission or self.status.mission
        self._session = CaptureSession(info, self.source, self._transports, core=self._core, mission=mission)
        if self.status.mission not in ("", mission):
            self.journal.note("simulator's mission", self.status.mission)
        if self.settings.mission != info.settings.mission:  # Another thread was just too late for the header.
            self.label_session()
        self.summary.sessions.append(self._session.summary)
        if self._clock.is_real_time:
            self.journal.inform(f"recording to {', '.join(self._session.summary.locations)}")
        self._simulation_time = SimulationTime(self._now_ns, self.status.simulation_time_seconds or 0, is_running=False)

    def _resync_clock(self) -> int:
        """Gives the step that the time has taken."""
        before_ns = self._clock.now_ns()
        self._clock.resync()
        step_ns = self._clock.now_ns() - before_ns
        self._now_ns += step_ns
        return step_ns

    def _enter(self, state: SessionState) -> None:
        self.state = state
        self._simulation_time = self._simulation_time.then(self._now_ns, is_running=state is SessionState.RUNNING)
        self.journal.store(session_note(self._now_ns, NoteState[state.name]))

    def _set_simulation_time(self, seconds: float) -> None:
        self._simulation_time = self._simulation_time._replace(time_ns=self._now_ns, seconds=seconds)

    def _time(self, scheduled_ns: int | None) -> TickTime:
        return TickTime(self._now_ns, float(self._simulation_time.at(self._now_ns)), scheduled_ns)

    def _publish(self, snapshot: Snapshot, mode: TickMode, scheduled_ns: int | None = None) -> None:
        emitted = self.events.take()
        try:
            self._hand_over(snapshot, emitted, mode, scheduled_ns)
        except EngineError:
            # The engine has taken nothing. The source's events may be what is at fault, but the emitted ones are not.
            for events in (snapshot.events, ()):
                with suppress(EngineError):
                    self._hand_over(Snapshot(events=events), emitted, mode, scheduled_ns)
                    break
            raise

    def _hand_over(
        self, snapshot: Snapshot, emitted: Sequence[Event], mode: TickMode, scheduled_ns: int | None
    ) -> None:
        assert self._session
        if emitted:
            snapshot = replace(snapshot, events=[*emitted, *snapshot.events])
        self._session.tick(snapshot, self._time(scheduled_ns), self._simulation_time, mode)

    def _close(self) -> None:
        session, self._session = self._session, None
        assert session
        self._last_session = session
        self._enter(SessionState.STOPPED)
        try:
            self.source.end_session()
            if self._is_ending:
                self._lose_passed_over()  # Now, so that the file says so too.
        finally:
            session.close(self._now_ns)
            self._add_losses(session.summary.losses)

    def _finish(self) -> None:
        """Waits for the outputs, once the last session has closed."""
        self.is_over = True
        finish_all(self._transports, self.journal)
        if self._last_session:
            self._last_session.measure_size()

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

    def _is_overdue(self) -> bool:
        return self.deadline_seconds is not None and time.monotonic() > self.deadline_seconds

    def _stamp(self, event: Event) -> Event:
        if event.time_ns is not None:
            return event
        now_ns, seconds = self._clock.now_ns(), event.simulation_time_seconds
        if seconds is None and self.state is not SessionState.STOPPED:
            seconds = float(self._simulation_time.at(now_ns))
        return replace(event, time_ns=now_ns, simulation_time_seconds=seconds)

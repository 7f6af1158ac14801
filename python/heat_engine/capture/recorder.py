"""The recorder, as programs and the command line see it."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing

from heat_engine import schema
from heat_engine.capture.clock import Clock
from heat_engine.capture.lifecycle import Command, SessionState
from heat_engine.capture.loop import Loop
from heat_engine.capture.source import Source, Status
from heat_engine.capture.summary import Summary
from heat_engine.capture.transport import Transport
from heat_engine.engine import CoreName, Event, Snapshot, TickTime
from heat_engine.errors import UsageError
from heat_engine.settings import Settings


class Recorder:
    """Records one source to some transports. `heat_engine.Recorder` is this, and also takes their addresses."""

    def __init__(
        self,
        source: Source,
        outputs: Sequence[Transport],
        settings: Settings | None = None,
        *,
        core: CoreName = "rust",
        clock: Clock | None = None,
        on_sample: Callable[[Snapshot, TickTime], None] | None = None,
    ) -> None:
        if not outputs:
            raise UsageError("there is no output to record to")
        self._source = source
        self._outputs = list(outputs)
        self.clock = clock or source.clock()
        self._loop = Loop(source, self._outputs, settings or Settings(), core, self.clock)
        self._loop.on_sample = on_sample

    @property
    def state(self) -> SessionState:
        return self._loop.state

    @property
    def settings(self) -> Settings:
        return self._loop.settings

    @property
    def source_status(self) -> Status:
        """What the source last said of itself."""
        return self._loop.status

    @property
    def alarms(self) -> list[str]:
        """What is wrong at this moment and needs the operator, such as traffic that is heard and not recorded."""
        return self._loop.journal.alarms()

    @property
    def summary(self) -> Summary:
        """What has been recorded so far."""
        return self._loop.summary

    def run(self, *, duration_seconds: float | None = None) -> Summary:
        """Records until the source ends, `finish` is called or the time is up. An error closes the recording first."""
        if self._loop.is_over:
            raise UsageError("this Recorder has already run: make a new one to record again")
        for output in self._outputs:
            output.check()
        self._source.open(self._loop.journal)
        with closing(self._source):
            self._loop.run(duration_seconds)
        self._loop.count_final_losses()
        return self.summary

    def start(self) -> None:
        """Starts a capture session, or resumes a paused one."""
        self._loop.commands.append(Command.START)

    def pause(self) -> None:
        self._loop.commands.append(Command.PAUSE)

    def stop(self) -> None:
        """Closes the capture session. The recorder goes on, ready for the next."""
        self._loop.commands.append(Command.STOP)

    def split(self) -> None:
        """Goes on with the same session in another file."""
        self._loop.commands.append(Command.SPLIT)

    def finish(self) -> None:
        """Closes the capture session and makes `run` return, within the setting ShutdownSeconds."""
        self._loop.journal.is_finishing = True
        if self._loop.deadline_seconds is None:
            self._loop.deadline_seconds = time.monotonic() + self._loop.settings.shutdown_seconds

    def emit(self, event: Event) -> None:
        """Puts an event into the next frame, with the time of this call unless it has its own."""
        if not self._loop.events.push(event):
            self._loop.journal.lose("events beyond the event buffer")
        if self._loop.is_over:
            self._loop.count_late_events()

    def bookmark(self, note: str = "", *, time_ns: int | None = None) -> None:
        """Marks this moment for the debrief, or the one at `time_ns` of the recorder's clock."""
        label = note.encode(errors="replace").decode()
        payload = schema.BookmarkEvent(
            label=label or None, mode="BOOKMARK_MODE_INSTANT", author=self._loop.settings.user
        )
        self.emit(Event(schema.TRACKING_EVENT_TYPE_BOOKMARKED, payload=payload, time_ns=time_ns))

    def set_user(self, user: str | None) -> None:
        """Changes the operator to this GUID, or to nobody. Raises UsageError for anything else."""
        user = Settings(user=user).user
        self._loop.settings = self._loop.settings.model_copy(update={"user": user})
        self._source.set_user(user)
        self._loop.journal.describe("user", user or "nobody")

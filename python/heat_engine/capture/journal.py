"""What a recording says beside its frames: notes, facts about the source, and counters."""

import logging
import threading
from collections import Counter, deque

from heat_engine.capture.clock import Clock
from heat_engine.file_format import Note

log = logging.getLogger("heat_engine")

# While no session is open notes have nowhere to go, and a recorder may wait for days.
_WAITING_NOTE_LIMIT = 10_000


class Journal:
    """Any thread may write to it at any time. What comes while no session is open goes into the next one."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._notes: deque[Note] = deque(maxlen=_WAITING_NOTE_LIMIT)
        self._facts: dict[str, str] = {}
        self._warnings: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._losses: Counter[str] = Counter()
        self._alarms: dict[str, str] = {}
        self._passed_over: Counter[str] = Counter()

    def note(self, kind: str, text: str, *, time_ns: int | None = None) -> None:
        """Stores something that happened, now or at `time_ns`."""
        with self._lock:
            if len(self._notes) == _WAITING_NOTE_LIMIT:
                self._losses["notes beyond the buffer"] += 1
            self._notes.append(Note(self._clock.now_ns() if time_ns is None else time_ns, kind, text))

    def describe(self, kind: str, text: str, *, time_ns: int | None = None) -> None:
        """Stores something that holds until it is described otherwise, in this session and each later one."""
        with self._lock:
            is_news = self._facts.get(kind) != text
            self._facts[kind] = text
        if is_news:
            self.note(kind, text, time_ns=time_ns)

    def withdraw(self, kind: str) -> None:
        """What was described no longer holds, so later files do not repeat it."""
        with self._lock:
            self._facts.pop(kind, None)

    def inform(self, text: str) -> None:
        """Tells the user, and stores nothing."""
        log.info(text)

    def warn(self, text: str) -> None:
        """Tells the user and stores it, once a session."""
        with self._lock:
            is_news = text not in self._warnings
            self._warnings.add(text)
        if is_news:
            log.warning(text)
            self.note("warning", text)

    def raise_alarm(self, key: str, text: str) -> None:
        """Warns of a trouble that lasts, and keeps `text` on the console until `clear_alarm`.

        Raising the same `key` again only replaces the text, so that may hold a running count.
        """
        with self._lock:
            is_news = key not in self._alarms
            self._alarms[key] = text
        if is_news:
            log.warning(text)
            self.note("warning", text)

    def clear_alarm(self, key: str) -> None:
        with self._lock:
            self._alarms.pop(key, None)

    def count(self, what: str, count: int = 1) -> None:
        """Counts something that is no loss, such as traffic that was never meant for the recording."""
        if count:
            with self._lock:
                self._counts[what] += int(count)

    def pass_over(self, what: str, count: int = 1) -> None:
        """Counts traffic that was heard and left out. It becomes a loss if the run ends with nothing kept."""
        self.count(what, count)
        with self._lock:
            self._passed_over[what] += int(count)

    def lose(self, what: str, count: int = 1) -> None:
        """Counts data that should be in the recording and is not. `what` is a plural that names the stage."""
        if not count:
            return
        with self._lock:
            is_news = what not in self._losses
            self._losses[what] += int(count)
        if is_news:
            log.error("data is being lost: %s", what)

    def alarms(self) -> list[str]:
        with self._lock:
            return list(self._alarms.values())

    def passed_over(self) -> dict[str, int]:
        """The totals of `pass_over` for the whole run."""
        with self._lock:
            return dict(self._passed_over)

    def take_notes(self) -> list[Note]:
        if not self._notes:
            return []
        with self._lock:
            notes = list(self._notes)
            self._notes.clear()
        return notes

    def facts(self) -> dict[str, str]:
        with self._lock:
            return dict(self._facts)

    def restate_facts(self) -> None:
        """Notes each standing fact for a session that has just opened."""
        with self._lock:
            waiting = {(note.kind, note.text) for note in self._notes}
        for kind, text in self.facts().items():
            if (kind, text) not in waiting:
                self.note(kind, text)

    def counters(self) -> tuple[dict[str, int], dict[str, int]]:
        """The counts and the losses of this session."""
        with self._lock:
            return dict(self._counts), dict(self._losses)

    def end_session(self) -> tuple[dict[str, int], dict[str, int]]:
        """Gives the final counts and losses, and starts afresh."""
        with self._lock:
            counters = dict(self._counts), dict(self._losses)
            self._counts, self._losses, self._warnings = Counter(), Counter(), set()
        return counters

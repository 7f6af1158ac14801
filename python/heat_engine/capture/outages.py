"""Tells the user and the recording when the simulator is lost, so that a dead source does not pass for an idle one."""

from heat_engine.capture.journal import Journal
from heat_engine.nanoseconds import NS_PER_SECOND
from heat_engine.storage.notes import OUTAGE_NOTE, Note, NoteState, outage_began_note


class Outages:
    """The times when a source has no simulator.

    Each gets a note as it begins, which survives a crash of the recorder, and another as it ends. Each file
    that starts meanwhile repeats the first.
    """

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._count = 0
        self._since_ns: int | None = None

    def begin(self, since_ns: int, reason: str) -> None:
        if self._since_ns is not None:
            return
        self._since_ns = since_ns
        self._count += 1
        self._journal.count("outages of the simulator")
        self._journal.store_fact(outage_began_note(since_ns, reason))
        # The number makes each warning a new one.
        self._journal.warn(f"outage {self._count}: {reason}")

    def end(self, time_ns: int, outcome: str = "") -> None:
        if self._since_ns is None:
            return
        text = f"ended after {(time_ns - self._since_ns) / NS_PER_SECOND:,.1f} s{outcome and ': '}{outcome}"
        self._since_ns = None
        self._journal.withdraw(OUTAGE_NOTE)
        self._journal.store(Note(time_ns, OUTAGE_NOTE, text, NoteState.ENDED))
        self._journal.inform(f"outage {self._count} {text}")

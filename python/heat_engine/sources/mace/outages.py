"""Tells a dead MACE from an idle one."""

from heat_engine.capture import Journal
from heat_engine.capture.clock import NS_PER_SECOND
from heat_engine.capture.journal import log


class Outages:
    """An outage gets a note as it begins, in case the recording ends during it, and another as it ends."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._began_ns: int | None = None

    def begin(self, cause: str, time_ns: int) -> None:
        if self._began_ns is None:
            self._began_ns = time_ns
            self._journal.note("outage", f"began: {cause}", time_ns=time_ns)
            log.warning("%s: entities stay as they were last seen", cause)

    def end(self, time_ns: int) -> None:
        if self._began_ns is not None:
            seconds, self._began_ns = (time_ns - self._began_ns) / NS_PER_SECOND, None
            self._journal.note("outage", f"ended after {seconds:.1f} s", time_ns=time_ns)
            self._journal.inform(f"MACE is back after {seconds:.1f} s")

"""A time for the traffic that never steps, although the recorder's clock may as a capture session starts."""

from heat_engine.engine import Rows
from heat_engine.nanoseconds import NS_PER_MS
from heat_engine.rules.arrays import copied

_REPORT_TIME = "position.report_time.unix_milliseconds"
# Every session starts with a little drift, which is not worth copying tables for.
_LEAST_STEP_NS = 100 * NS_PER_MS


class SteadyTime:
    """Converts between the recorder's clock and a time that never steps.

    A step ahead would time every entity out. After one back, the traffic's time would stand still for as long.
    """

    def __init__(self) -> None:
        self._offset_ms = 0
        self._last_ns: int | None = None
        self._may_step = False

    def expect_step(self) -> None:
        self._may_step = True

    def of(self, clock_ns: int) -> int:
        if self._may_step and self._last_ns is not None and abs(clock_ns - self._last_ns) >= _LEAST_STEP_NS:
            self._offset_ms += (clock_ns - self._last_ns) // NS_PER_MS
        self._last_ns, self._may_step = clock_ns, False
        return clock_ns - self._offset_ms * NS_PER_MS

    def on_clock(self, steady_ns: int) -> int:
        return steady_ns + self._offset_ms * NS_PER_MS

    def movements_on_clock(self, rows: Rows) -> Rows:
        return _shifted(rows, _REPORT_TIME, self._offset_ms)

    def events_on_clock(self, rows: Rows) -> Rows:
        return _shifted(rows, "time_ns", self._offset_ms * NS_PER_MS)


def _shifted(rows: Rows, column: str, shift: int) -> Rows:
    if not shift:
        return rows
    rows = copied(rows)
    rows[column] += shift
    return rows

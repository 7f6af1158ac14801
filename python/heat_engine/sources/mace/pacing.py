"""When to ask for pictures. The plug-in takes only those that are asked for, so none is ever passed over."""

from heat_engine.nanoseconds import NS_PER_MS

# Two of MACE's frames: one to wait for, and one to copy and send in.
_LEAD_NS = 40 * NS_PER_MS
# From a request to its picture, two threads and another process have to get their turn.
_ROUND_TRIP_NS = 8 * NS_PER_MS

MOST_AHEAD = 4
"""The most pictures that are asked for or waiting at one time."""


class Pacing:
    """Has each picture taken shortly before the tick that publishes it."""

    def __init__(self, interval_ns: int) -> None:
        self._interval_ns = interval_ns
        self._lead_ns = min(_LEAD_NS, interval_ns)
        # Asking one at a time would miss frames when ticks are about as frequent.
        self._depth = min(max(2, _ROUND_TRIP_NS // interval_ns), MOST_AHEAD) if interval_ns < _LEAD_NS else 1
        self._due_ns: int | None = None
        self.asked_count = self._arrived_count = 0

    def reconnect(self) -> None:
        self.asked_count = self._arrived_count = 0
        self.restart()

    def restart(self) -> None:
        """The next tick is on no known schedule, so its picture is due at once."""
        self._due_ns = None

    def note_picture(self) -> None:
        self._arrived_count += 1

    def note_tick(self, scheduled_ns: int, *, had_picture: bool) -> None:
        if not had_picture and self._due_ns is not None and self._arrived_count:
            self._lead_ns = min(self._lead_ns * 3 // 2, self._interval_ns)
        self._due_ns = scheduled_ns + self._interval_ns - self._lead_ns

    def ask(self, waiting_count: int, now_ns: int) -> int:
        """Raises `asked_count` if there is room for another picture, and gives the time until that one is due."""
        self.asked_count = max(self.asked_count, self._arrived_count + self._depth - waiting_count)
        return 0 if self._due_ns is None else max(self._due_ns - now_ns, 0)

"""Events on their way from any thread to the next tick."""

import copy
import threading
from collections.abc import Callable
from dataclasses import replace

from heat_engine.engine import Event

EVENT_LIMIT = 1_000_000


class EventBuffer:
    """A bounded queue of emitted events. `stamp` gives an event the present time."""

    def __init__(self, stamp: Callable[[Event], Event]) -> None:
        self._stamp = stamp
        self._lock = threading.Lock()
        self._events: list[Event] = []

    def __len__(self) -> int:
        return len(self._events)

    def push(self, event: Event) -> bool:
        """Keeps a copy of `event`, or says that the buffer is full."""
        event = replace(event, payload=copy.deepcopy(event.payload))
        # Stamping under the lock makes the order of the times the order of the events.
        with self._lock:
            if len(self._events) >= EVENT_LIMIT:
                return False
            self._events.append(self._stamp(event))
        return True

    def put_back(self, events: list[Event]) -> None:
        """Undoes `take`."""
        with self._lock:
            self._events[:0] = events

    def take(self) -> list[Event]:
        with self._lock:
            events, self._events = self._events, []
        return events

"""Warns, in hours left, of a disk that is filling."""

import shutil
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from heat_engine.capture import SessionInfo
from heat_engine.settings import Compression

# Each is warned of once, as the time left falls below it.
_WARNING_HOURS = (8, 4, 2, 1, 0.5, 0.25, 0.1)
_LOOK_INTERVAL_SECONDS = 1
_RATE_WINDOW_LOOKS = 60

_DELTA_ADVICE = "; Compression=delta would save half or more, but less with DIS"


def hours_text(hours: float) -> str:
    if hours < 0.1:
        return f"{hours:.3f} hours ({hours * 3600:.0f} s)"
    return f"{hours:.1f} hours" if hours < 100 else f"{hours:,.0f} hours"


class Forecast:
    """How long the free space lasts at the rate of the last minute."""

    def __init__(self) -> None:
        self._sizes: deque[tuple[float, int]] = deque(maxlen=_RATE_WINDOW_LOOKS)
        self._thresholds = list(_WARNING_HOURS)

    def update(self, seconds: float, written_bytes: int, free_bytes: int) -> float | None:
        """The hours left, if it is time for a warning."""
        self._sizes.append((seconds, written_bytes))
        first_seconds, first_bytes = self._sizes[0]
        if written_bytes <= first_bytes:
            return None
        hours = free_bytes * (seconds - first_seconds) / (written_bytes - first_bytes) / 3600
        if not self._thresholds or hours >= self._thresholds[0]:
            return None
        self._thresholds = [threshold for threshold in self._thresholds if threshold <= hours]
        return hours


def watch(folder: Path, written_bytes: Callable[[], int], session: SessionInfo) -> threading.Event:
    """Looks on a thread of its own, since a disk may be slow to answer, until the event that it returns is set."""
    done, forecast = threading.Event(), Forecast()
    advice = "" if session.settings.compression is Compression.DELTA else _DELTA_ADVICE

    def look() -> None:
        while not done.wait(_LOOK_INTERVAL_SECONDS):
            with suppress(OSError):  # The writer reports a disk that has gone.
                hours = forecast.update(time.monotonic(), written_bytes(), shutil.disk_usage(folder).free)
                if hours is not None:
                    session.journal.warn(
                        f"the disk of {folder} will be full in {hours_text(hours)} at this rate{advice}"
                    )

    threading.Thread(target=look, name="heat-disk-space", daemon=True).start()
    return done

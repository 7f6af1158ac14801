"""A standard stream that never makes its caller wait, with a panel of live lines at its foot."""

import io
import threading
import time
from collections import deque
from collections.abc import Sequence
from typing import TextIO

_MOST_WAITING_TEXTS = 10_000
_LONGEST_WAIT_SECONDS = 2
_LINE_UP, _ERASE_TO_END = "\x1b[A", "\r\x1b[J"


class BackgroundStream(io.TextIOBase):
    """Writes to `stream` on a thread of its own: a full pipe, or a click into a Windows console, blocks its writers."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.error: OSError | None = None
        """Why the stream last failed to take something."""
        self._changed = threading.Condition()
        self._texts: deque[str] = deque(maxlen=_MOST_WAITING_TEXTS)
        self._panel: Sequence[str] = ()
        self._drawn: Sequence[str] = ()
        self._is_in_a_line = False
        self._has_news = self._is_stopping = False
        self._writing_since_seconds: float | None = None
        threading.Thread(target=self._run, name="heat-console", daemon=True).start()

    def isatty(self) -> bool:
        return self.stream.isatty()

    def fileno(self) -> int:
        return self.stream.fileno()

    def write(self, text: str) -> int:
        """Queues `text`. If the stream stays blocked, the oldest texts give way."""
        with self._changed:
            self._texts.append(text)
            self._announce()
        return len(text)

    def show_panel(self, lines: Sequence[str]) -> None:
        """Replaces the lines that stay below all else. It is for a terminal, on which each line must fit."""
        with self._changed:
            self._panel = lines
            self._announce()

    def drain(self) -> bool:
        """Waits a moment for all to be written, and says whether it was. It does not wait twice for one blockage."""
        with self._changed:
            blocked_seconds = time.monotonic() - (self._writing_since_seconds or time.monotonic())
            is_idle = self._changed.wait_for(
                lambda: not self._has_news and self._writing_since_seconds is None,
                _LONGEST_WAIT_SECONDS - blocked_seconds,
            )
            return is_idle and self.error is None

    def stop(self) -> None:
        """Lets the thread end."""
        with self._changed:
            self._is_stopping = True
            self._changed.notify_all()

    def _announce(self) -> None:
        self._has_news = True
        self._changed.notify_all()

    def _run(self) -> None:
        while (text := self._take()) is not None:
            try:
                self.stream.write(text)
                self.stream.flush()
            except OSError as error:
                self.error = error

    def _take(self) -> str | None:
        """Waits for what to write next: the erasing of the panel, the queued texts, and the panel again."""
        with self._changed:
            self._writing_since_seconds = None
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._has_news or self._is_stopping)
            if not self._has_news:
                return None
            self._has_news, self._writing_since_seconds = False, time.monotonic()
            erasure = _LINE_UP * (len(self._drawn) - 1) + _ERASE_TO_END if self._drawn else ""
            if text := "".join(self._texts):
                self._is_in_a_line = not text.endswith("\n")
            self._texts.clear()
            self._drawn = () if self._is_in_a_line else self._panel
            return erasure + text + "\n".join(self._drawn)

"""The live display: one line on a terminal, and elsewhere a plain line now and then."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from heat_engine.capture import Recorder, SessionState
from heat_engine.cli import keyboard
from heat_engine.cli.console import messages_held, say, show_status, size_text
from heat_engine.cli.keys import HELP, Keys

_TERMINAL_INTERVAL_SECONDS = 0.5
_PLAIN_INTERVAL_SECONDS = 10
_WAIT_SECONDS = 0.05
_BAR_WIDTH = 20


class StatusText:
    """Says in one line how a recorder is doing."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._last = (0, 0.0)

    def __call__(self) -> str:
        recorder = self._recorder
        if recorder.state is SessionState.STOPPED or not recorder.summary.sessions:
            return "not recording"
        session = recorder.summary.sessions[-1]
        now = session.tick_count - session.missed_tick_count, session.busy_seconds
        last, self._last = self._last if self._last[0] <= now[0] else (0, 0.0), now
        tick_ms = 1000 * (now[1] - last[1]) / max(1, now[0] - last[0])
        counts = (
            f"{session.entity_count:,} entities, {session.event_count:,} events, {size_text(session.written_bytes)}"
        )
        if (progress := recorder.source_status.progress) is not None:
            return f"[{'#' * round(progress * _BAR_WIDTH):-<{_BAR_WIDTH}}] {progress:4.0%} | {counts}"
        minutes, seconds = divmod(int(session.duration_seconds), 60)
        ticks = f"tick {tick_ms:.2f} ms, {session.late_tick_count:,} late, {session.shed_tick_count:,} shed"
        state = f"{recorder.state.value} {minutes}:{seconds:02}"
        return " | ".join([state, f"{ticks}, queue {size_text(session.queued_bytes)}", counts])


@contextmanager
def showing_progress(recorder: Recorder, *, has_status_line: bool = True) -> Iterator[None]:
    """All writing to the console happens on a thread of its own: on Windows, a click into one blocks its writers."""
    done, status = threading.Event(), StatusText(recorder)
    keys = Keys(recorder) if recorder.clock.is_real_time and keyboard.is_there() else None
    is_terminal = sys.stderr.isatty()
    interval_seconds = _TERMINAL_INTERVAL_SECONDS if is_terminal else _PLAIN_INTERVAL_SECONDS

    def show(read_keys: Callable[[], str] | None, release_messages: Callable[[], None]) -> None:
        due_seconds = time.monotonic() + interval_seconds
        while not done.wait(0 if read_keys else _WAIT_SECONDS):
            typed = read_keys() if read_keys else ""
            for key in typed:
                assert keys
                keys.press(key)
            release_messages()
            if has_status_line and (typed or time.monotonic() >= due_seconds):
                due_seconds = time.monotonic() + interval_seconds
                (show_status if is_terminal else say)((keys and keys.prompt) or status())

    with keyboard.reading() if keys else nullcontext() as read_keys, messages_held() as release_messages:
        if keys:
            say(HELP)
        thread = threading.Thread(target=show, args=(read_keys, release_messages), name="heat-display", daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()
            show_status("")

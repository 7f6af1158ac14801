"""The ways of being told to stop, each of which must close the recording properly."""

import ctypes
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from heat_engine.cli.console import say

# SIGBREAK is Ctrl-Break on Windows, and SIGHUP a closed terminal elsewhere.
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP") if hasattr(signal, name)]

# CTRL_CLOSE_EVENT, CTRL_LOGOFF_EVENT and CTRL_SHUTDOWN_EVENT.
_CONSOLE_ENDS = (2, 5, 6)


@contextmanager
def stopping_on_signals(finish: Callable[[], None]) -> Iterator[None]:
    """Calls `finish` on Ctrl-C, a signal to end, a closed console, a shutdown or a logoff."""
    # What was started with nohup has been asked to outlive its terminal.
    numbers = [n for n in _SIGNALS if n != getattr(signal, "SIGHUP", None) or signal.getsignal(n) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, lambda *_: finish()) for number in numbers}
    try:
        with _stopping_with_windows(finish):
            yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def console_handler(finish: Callable[[], None], done: threading.Event) -> Callable[[int], bool]:
    """A handler of Windows console events. It waits for `done`, since the process ends as soon as it returns."""

    def handle(event: int) -> bool:
        if event not in _CONSOLE_ENDS:
            return False
        finish()
        return done.wait()

    return handle


@contextmanager
def _stopping_with_windows(finish: Callable[[], None]) -> Iterator[None]:
    """Calls `finish` when Windows is about to end the process, and holds that up until the block is left."""
    with ExitStack() as undoing:
        if sys.platform == "win32":
            from heat_engine.cli.shutdown_window import finishing_before_shutdown

            try:
                undoing.enter_context(finishing_before_shutdown(finish))
            except OSError as error:
                say(f"warning: a shutdown or logoff would cut the recording short: {error.strerror}")
            done = threading.Event()
            handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(console_handler(finish, done))
            _handlers.append(handler)
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
            undoing.callback(ctypes.windll.kernel32.SetConsoleCtrlHandler, handler, False)
            undoing.callback(done.set)
        yield


# Windows may still be inside one after it has been removed, so they are never freed.
_handlers: list[object] = []

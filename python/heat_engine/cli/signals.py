"""Every way of being told to stop closes the recording properly."""

import ctypes
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# SIGBREAK is Ctrl-Break on Windows, and SIGHUP a closed terminal elsewhere.
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP") if hasattr(signal, name)]

# CTRL_CLOSE_EVENT, CTRL_LOGOFF_EVENT and CTRL_SHUTDOWN_EVENT.
_CONSOLE_ENDS = (2, 5, 6)


@contextmanager
def stopping_on_signals(finish: Callable[[], None]) -> Iterator[None]:
    # What was started with nohup has been asked to outlive its terminal.
    numbers = [n for n in _SIGNALS if n != getattr(signal, "SIGHUP", None) or signal.getsignal(n) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, lambda *_: finish()) for number in numbers}
    try:
        with _stopping_on_console_close(finish):
            yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def console_handler(finish: Callable[[], None], done: threading.Event) -> Callable[[int], bool]:
    """Windows ends the process when this returns, or after about five seconds, so it waits for the recording."""

    def handle(event: int) -> bool:
        if event not in _CONSOLE_ENDS:
            return False
        finish()
        return done.wait()

    return handle


@contextmanager
def _stopping_on_console_close(finish: Callable[[], None]) -> Iterator[None]:
    if sys.platform == "win32":
        done = threading.Event()
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(console_handler(finish, done))
        _handlers.append(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            done.set()
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
    else:
        yield


# Windows may still be inside one after it has been removed, so they are never freed.
_handlers: list[object] = []

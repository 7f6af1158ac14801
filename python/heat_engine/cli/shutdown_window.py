"""A hidden window, through which Windows tells of a shutdown or a logoff.

A process that has loaded user32.dll, as `import ctypes` does, gets no console event for either.
"""

import ctypes
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager

assert sys.platform == "win32"

from ctypes.wintypes import BOOL, DWORD, HANDLE, HWND, INT, LPARAM, LPCWSTR, LPVOID, MSG, UINT, WPARAM  # noqa: E402

_WINDOW_CLASS = "heat_engine shutdown"
_WM_DESTROY, _WM_CLOSE, _WM_QUERYENDSESSION, _WM_ENDSESSION, _WM_APP = 0x2, 0x10, 0x11, 0x16, 0x8000
_WindowProcedure = ctypes.WINFUNCTYPE(LPARAM, HWND, UINT, WPARAM, LPARAM)


class _WindowClass(ctypes.Structure):
    """WNDCLASSW."""

    _fields_ = (
        ("style", UINT),
        ("procedure", _WindowProcedure),
        ("extra_bytes", INT * 2),
        ("instance_icon_cursor_brush", HANDLE * 4),
        ("menu", LPCWSTR),
        ("name", LPCWSTR),
    )


_user32 = ctypes.WinDLL("user32", use_last_error=True)
_user32.CreateWindowExW.argtypes = (DWORD, LPCWSTR, LPCWSTR, DWORD, *[INT] * 4, *[HANDLE] * 3, LPVOID)
_user32.CreateWindowExW.restype = HWND
_user32.DefWindowProcW.argtypes = _user32.PostMessageW.argtypes = (HWND, UINT, WPARAM, LPARAM)
_user32.DefWindowProcW.restype = LPARAM
_user32.DestroyWindow.argtypes = _user32.ShutdownBlockReasonDestroy.argtypes = (HWND,)
_user32.ShutdownBlockReasonCreate.argtypes = (HWND, LPCWSTR)
_user32.GetMessageW.restype = BOOL


@contextmanager
def finishing_before_shutdown(finish: Callable[[], None]) -> Iterator[None]:
    """Calls `finish` when the user's session ends, and holds Windows up until the block is left.

    Raises OSError if there can be no window.
    """
    done, created = threading.Event(), Future[int]()
    procedure = _WindowProcedure(lambda *message: _handle(*message, finish=finish, done=done))
    thread = threading.Thread(target=_run, args=(procedure, created), name="heat-shutdown", daemon=True)
    thread.start()
    window = created.result()
    try:
        yield
    finally:
        done.set()
        if _user32.PostMessageW(window, _WM_APP, 0, 0):
            thread.join()


def _handle(
    window: int, message: int, word: int, long: int, *, finish: Callable[[], None], done: threading.Event
) -> int:
    if message == _WM_QUERYENDSESSION:
        # The user may yet cancel, so recording goes on. Without a reason to show, Windows allows only five seconds.
        _user32.ShutdownBlockReasonCreate(window, "Closing the recording")
        return True
    if message == _WM_ENDSESSION:
        if word:
            finish()
            done.wait()  # Windows may end the process as soon as this returns.
        _user32.ShutdownBlockReasonDestroy(window)
    elif message == _WM_CLOSE:  # As `taskkill` sends it.
        finish()
    elif message == _WM_APP:
        _user32.DestroyWindow(window)
    elif message == _WM_DESTROY:
        _user32.PostQuitMessage(0)
    else:
        return int(_user32.DefWindowProcW(window, message, word, long))
    return 0


def _run(procedure: object, created: Future[int]) -> None:
    """A window belongs to the thread that made it, which must fetch its messages."""
    window = None
    if _user32.RegisterClassW(ctypes.byref(_WindowClass(procedure=procedure, name=_WINDOW_CLASS))):
        # It is top-level and never shown. A message-only window would hear of no shutdown.
        window = _user32.CreateWindowExW(0, _WINDOW_CLASS, "heat", 0, 0, 0, 0, 0, None, None, None, None)
    if window:
        created.set_result(window)
        message = ctypes.byref(MSG())
        while _user32.GetMessageW(message, None, 0, 0) > 0:
            _user32.DispatchMessageW(message)
    else:
        created.set_exception(ctypes.WinError(ctypes.get_last_error()))
    _user32.UnregisterClassW(_WINDOW_CLASS, None)

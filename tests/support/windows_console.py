"""A Windows console that a test can type into and read, and console events. Import it only on Windows."""

import ctypes
import msvcrt
import os
import queue
import subprocess
import sys
import threading
import time
from ctypes import byref, c_size_t, c_void_p, wintypes
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPWSTR
from unittest.mock import patch

kernel = ctypes.WinDLL("kernel32", use_last_error=True)

_TIMEOUT_SECONDS = 60
EVENTS = {"CTRL_C_EVENT": 0, "CTRL_BREAK_EVENT": 1, "CTRL_CLOSE_EVENT": 2, "CTRL_SHUTDOWN_EVENT": 6}
ENDED_BY_THE_CONSOLE = 0xC000013A

_EXTENDED_STARTUPINFO_PRESENT = 0x80000
_PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE = 0x20016
_PROCESS_ALL_ACCESS = 0x1FFFFF
_WM_QUERYENDSESSION, _WM_ENDSESSION = 0x11, 0x16

# Wine leaves a process on a pseudoconsole without standard streams.
_HEAT_ON_THE_CONSOLE = """
import sys, runpy
sys.stdin = open("CONIN$", encoding="utf-8")
sys.stdout = sys.stderr = open("CONOUT$", "w", encoding="utf-8")
runpy.run_module("heat_engine", run_name="__main__")
"""


class _StartupInfoEx(ctypes.Structure):
    _fields_ = (
        ("size", DWORD),
        ("texts", LPWSTR * 3),
        ("window", DWORD * 7),
        ("flags", DWORD),
        ("show_window", wintypes.WORD * 2),
        ("reserved", c_void_p),
        ("streams", HANDLE * 3),
        ("attributes", c_void_p),
    )


class _ProcessInformation(ctypes.Structure):
    _fields_ = (("process", HANDLE), ("thread", HANDLE), ("process_id", DWORD), ("thread_id", DWORD))


def _call(name, *arguments, returns=BOOL):
    function = kernel[name]
    function.restype = returns
    if not (result := function(*arguments)):
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def let_children_hear_ctrl_c():
    """Whatever started the tests may have switched Ctrl-C off, and that is inherited."""
    _call("SetConsoleCtrlHandler", None, False)


def deliver(process_id, event):
    """Gives one process a console event as the system does: on a new thread, which runs the process's handlers.

    GenerateConsoleCtrlEvent cannot aim Ctrl-C at one process or send a close, and under Wine cannot send Ctrl-Break.
    """
    routine = ctypes.cast(ctypes.WinDLL("kernelbase").CtrlRoutine, c_void_p)
    process = HANDLE(_call("OpenProcess", _PROCESS_ALL_ACCESS, False, process_id, returns=HANDLE))
    start = (routine, c_void_p(EVENTS[event]))
    thread = _call("CreateRemoteThread", process, None, c_size_t(0), *start, 0, None, returns=HANDLE)
    if event in ("CTRL_CLOSE_EVENT", "CTRL_SHUTDOWN_EVENT"):
        # Windows ends the process as soon as its handlers have returned. Wine does not.
        kernel.WaitForSingleObject(HANDLE(thread), _TIMEOUT_SECONDS * 1000)
        kernel.TerminateProcess(process, DWORD(ENDED_BY_THE_CONSOLE))
    _call("CloseHandle", HANDLE(thread))
    _call("CloseHandle", process)


def end_session(process_id, *, is_cancelled=False):
    """Logs off one process as the system does: it asks each top-level window, tells it the outcome, and then kills."""
    user, windows, owner = ctypes.WinDLL("user32"), [], DWORD()
    user.EnumWindows(ctypes.WINFUNCTYPE(BOOL, HANDLE, c_void_p)(lambda window, _: windows.append(window) or True), None)
    own = []
    for window in map(HANDLE, windows):
        if user.GetWindowThreadProcessId(window, byref(owner)) and owner.value == process_id:
            own.append(window)
    assert own, "it has no window, so it would hear of no logoff"
    assert all(user.SendMessageW(window, _WM_QUERYENDSESSION, None, None) for window in own), "it refused"
    for window in own:
        user.SendMessageW(window, _WM_ENDSESSION, c_size_t(not is_cancelled), None)
    if not is_cancelled and (process := HANDLE(kernel.OpenProcess(_PROCESS_ALL_ACCESS, False, process_id))):
        kernel.TerminateProcess(process, DWORD(ENDED_BY_THE_CONSOLE))
        _call("CloseHandle", process)


class Console:
    """Runs the real command on a pseudoconsole, as Windows Terminal does, and kills it if it outlives the block."""

    def __init__(self, *arguments):
        (keys_out, self._keys), (screen, screen_in) = os.pipe(), os.pipe()
        self._console, self._started, self._shown = HANDLE(), _ProcessInformation(), queue.SimpleQueue()
        self._unread = b""
        pipes = [HANDLE(msvcrt.get_osfhandle(end)) for end in (keys_out, screen_in)]
        assert kernel.CreatePseudoConsole(wintypes._COORD(200, 50), *pipes, 0, byref(self._console)) == 0
        os.close(keys_out)
        os.close(screen_in)
        # Events must reach the real Python, which a virtual environment's python.exe only starts.
        with patch.dict(os.environ, __PYVENV_LAUNCHER__=sys.executable):
            self._start([sys._base_executable, "-c", _HEAT_ON_THE_CONSOLE, *map(str, arguments)])
        threading.Thread(target=self._read, args=[screen], daemon=True).start()

    def _start(self, command):
        let_children_hear_ctrl_c()
        size = c_size_t()
        kernel.InitializeProcThreadAttributeList(None, 1, 0, byref(size))
        attributes = ctypes.create_string_buffer(size.value)
        _call("InitializeProcThreadAttributeList", attributes, 1, 0, byref(size))
        console = (c_size_t(_PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE), self._console, c_size_t(ctypes.sizeof(HANDLE)))
        _call("UpdateProcThreadAttribute", attributes, 0, *console, None, None)
        # Naming no streams gives it the console's, in place of this process's.
        startup = _StartupInfoEx(
            size=ctypes.sizeof(_StartupInfoEx),
            flags=subprocess.STARTF_USESTDHANDLES,
            attributes=ctypes.addressof(attributes),
        )
        line = ctypes.create_unicode_buffer(subprocess.list2cmdline(command))
        options = (None, None, False, _EXTENDED_STARTUPINFO_PRESENT, None, None)
        _call("CreateProcessW", None, line, *options, byref(startup), byref(self._started))

    def _read(self, screen):
        with os.fdopen(screen, "rb", buffering=0) as stream:
            while shown := stream.read(4096):
                self._shown.put(shown)

    def type(self, keys, until):
        """Types, and waits for a word to be shown. A console may draw the space between words in many ways."""
        os.write(self._keys, keys.encode())
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while until.encode() not in self._unread:
            try:
                self._unread += self._shown.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                raise AssertionError(f"it never showed {until!r}, only {self._unread[-2000:]}") from None
        self._unread = self._unread.partition(until.encode())[2]

    def press_ctrl_c(self):
        """Gives the exit status. The key is not typed, because Wine's pseudoconsole kills its process on that."""
        deliver(self._started.process_id, "CTRL_C_EVENT")
        process, status = HANDLE(self._started.process), DWORD()
        assert kernel.WaitForSingleObject(process, _TIMEOUT_SECONDS * 1000) == 0, "it did not end"
        _call("GetExitCodeProcess", process, byref(status))
        return status.value

    def __enter__(self):
        return self

    def __exit__(self, *_):
        kernel.TerminateProcess(HANDLE(self._started.process), 1)
        kernel.ClosePseudoConsole(self._console)
        os.close(self._keys)
        for handle in (self._started.process, self._started.thread):
            _call("CloseHandle", HANDLE(handle))

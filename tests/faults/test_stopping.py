import signal
import subprocess
import sys
import threading

import pytest

from heat_engine.cli.signals import console_handler
from tests.support import read_stored, start_heat, wait_for_line

IS_WINDOWS = sys.platform == "win32"


@pytest.mark.parametrize("name", ["CTRL_BREAK_EVENT"] if IS_WINDOWS else ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_publishes_the_final_frame_and_closes(tmp_path, name):
    options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if IS_WINDOWS else {"preexec_fn": _hear_hangups}
    arguments = ("demo", "--realtime", "--entities", 5, "--interval-ms", 3_600_000, "--seconds", 7200)
    with start_heat(*arguments, "-o", tmp_path / "run.mcap", **options) as process:
        wait_for_line(process, "recording to")
        process.send_signal(getattr(signal, name))
        assert process.wait(timeout=30) == 0
    stored = read_stored(tmp_path / "run.mcap")
    assert [len(frame.entities) for frame in stored.frames] == [5, 5]
    assert stored.notes[-1] == ("session", "stopped")


def _hear_hangups():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def test_closing_a_windows_console_holds_the_process_until_the_recording_is_closed():
    finished, done = threading.Event(), threading.Event()
    handle = console_handler(finished.set, done)
    assert not handle(0)  # Ctrl-C is left to Python.
    closing = threading.Thread(target=handle, args=[2])
    closing.start()
    assert finished.wait(30)
    closing.join(0.05)
    assert closing.is_alive()
    done.set()
    closing.join()

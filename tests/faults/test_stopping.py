import signal
import subprocess
import threading

import pytest

from heat_engine.cli.signals import console_handler
from tests.support import read_stored, start_heat, wait_for_line

# Its only frames are the first and the final one.
SLOW_DEMO = ("demo", "--realtime", "--entities", 5, "--interval-ms", 3_600_000, "--seconds", 7200)


@pytest.mark.posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_publishes_the_final_frame_and_closes(tmp_path, name):
    with start_heat(*SLOW_DEMO, "-o", tmp_path / "run.mcap", preexec_fn=_hear_hangups) as process:
        wait_for_line(process, "recording to")
        process.send_signal(getattr(signal, name))
        assert process.wait(timeout=30) == 0
    _assert_closed_with_a_final_frame(tmp_path / "run.mcap")


@pytest.mark.windows_only
@pytest.mark.parametrize("event", ["CTRL_C_EVENT", "CTRL_BREAK_EVENT", "CTRL_CLOSE_EVENT", "CTRL_SHUTDOWN_EVENT"])
def test_a_console_event_publishes_the_final_frame_and_closes(tmp_path, event):
    from tests.support.windows_console import ENDED_BY_THE_CONSOLE, deliver, let_children_hear_ctrl_c

    let_children_hear_ctrl_c()
    with start_heat(*SLOW_DEMO, "-o", tmp_path / "run.mcap") as process:
        wait_for_line(process, "recording to")
        deliver(process.pid, event)
        is_key = event in ("CTRL_C_EVENT", "CTRL_BREAK_EVENT")
        assert process.wait(timeout=60) in ([0] if is_key else [0, ENDED_BY_THE_CONSOLE])
    _assert_closed_with_a_final_frame(tmp_path / "run.mcap")


def _assert_closed_with_a_final_frame(path):
    stored = read_stored(path)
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


@pytest.mark.windows_only
def test_a_logoff_closes_the_recording_and_one_that_is_cancelled_does_not(tmp_path):
    from tests.support.windows_console import ENDED_BY_THE_CONSOLE, end_session

    with start_heat(*SLOW_DEMO, "-o", tmp_path / "run.mcap") as process:
        wait_for_line(process, "recording to")
        end_session(process.pid, is_cancelled=True)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(timeout=1)
        end_session(process.pid)
        assert process.wait(timeout=60) in (0, ENDED_BY_THE_CONSOLE)
    _assert_closed_with_a_final_frame(tmp_path / "run.mcap")

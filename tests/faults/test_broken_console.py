"""The console never costs a recording, however its streams are closed, broken or blocked."""

import os
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import heat, read_stored, start_heat
from tests.support.command import interrupt

DEMO = ("demo", "--entities", 5, "--realtime")


def assert_whole(path):
    stored = read_stored(path)
    assert len(stored.frames) > 1 and stored.notes[-1] == ("session", "stopped")


@pytest.mark.posix_only
@pytest.mark.parametrize("numbers", [[2], [1], [0, 1, 2]], ids=["stderr", "stdout", "all"])
def test_closed_streams(tmp_path, numbers):
    heat(*DEMO, "--seconds", 0.2, "-o", tmp_path / "a.mcap", preexec_fn=lambda: [os.close(n) for n in numbers])
    assert_whole(tmp_path / "a.mcap")


def test_a_pipe_whose_reader_has_gone(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    with start_heat(*DEMO, "--seconds", 0.2, "-o", tmp_path / "a.mcap", stdout=writing, stderr=writing) as process:
        os.close(writing)
        assert process.wait(timeout=60) == 0
    assert_whole(tmp_path / "a.mcap")


@pytest.mark.linux_only
def test_a_summary_that_cannot_be_printed_leaves_the_status_to_the_recording(tmp_path):
    arguments = (*DEMO, "--seconds", 0.2, "-o", tmp_path)
    with Path("/dev/full").open("w") as full, start_heat(*arguments, stdout=full) as process:
        assert "warning: cannot write to standard output: No space" in process.stderr.read()
        assert process.wait(timeout=60) == 0


@pytest.mark.posix_only
@pytest.mark.parametrize("blocked", [["stderr"], ["stdout", "stderr"]], ids="+".join)
def test_a_full_pipe_holds_up_neither_the_recording_nor_ctrl_c(tmp_path, blocked):
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with suppress(BlockingIOError):
        while os.write(writing, bytes(4096)):
            pass
    os.set_blocking(writing, True)
    path, deadline = tmp_path / "a.mcap", time.monotonic() + 60
    with start_heat(*DEMO, "--seconds", 600, "-o", path, **dict.fromkeys(blocked, writing)) as process:
        while not path.exists():
            assert time.monotonic() < deadline, "it never began to record"
            time.sleep(0.02)
        time.sleep(0.2)
        interrupt(process)
        assert process.wait(timeout=30) == 0
        assert "stdout" in blocked or "recorded" in process.stdout.read()
    os.close(reading)
    os.close(writing)
    assert_whole(path)

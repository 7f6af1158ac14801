"""Disks that stall or fill and a clock that steps, under the real command."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import pytest

from heat_engine import Recorder, Settings, SyntheticSource, output, read_info
from tests.support import heat, program, read_stored, replay, shared, start_heat, wait_for_line

pytestmark = pytest.mark.linux_only

BUSY_DEMO = ("demo", "--realtime", "--entities", 3000, "--interval-ms", 20, "--set", "Compression=none")


@contextmanager
def stalled_recorder(tmp_path, *arguments):
    """Records into a pipe that nobody reads, which blocks its writer as a hung disk does."""
    os.mkfifo(path := tmp_path / "stalled.mcap")
    with (
        path.open("r+b", buffering=0) as pipe,
        start_heat(*BUSY_DEMO, "-o", path, "--force", "--set", "QueueMegabytes=4", *arguments) as process,
    ):
        wait_for_line(process, "ticks shed")
        yield process, pipe


def resident_bytes(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


def test_a_stalled_disk_sheds_in_bounded_memory_and_recording_goes_on_afterwards(tmp_path):
    with stalled_recorder(tmp_path) as (process, pipe):
        before_bytes = resident_bytes(process)
        time.sleep(3)  # Unshed, this would queue over 100 MB.
        assert resident_bytes(process) - before_bytes < 20e6
        with Path(pipe.name).open("rb") as reader, (tmp_path / "copy.mcap").open("wb") as copy:
            pipe.close()
            threading.Timer(1, process.terminate).start()
            copy.write(reader.read())
        assert process.wait(timeout=30) == 3
        assert "ticks shed" in process.stdout.read()
    stored = read_stored(tmp_path / "copy.mcap")
    assert [frame.sequence for frame in stored.frames] == list(range(1, len(stored.frames) + 1))
    sizes = [len(frame.entities) for frame in stored.frames]
    assert min(sizes[0], sizes[-2]) >= 2900 > 300 > min(sizes)
    assert stored.counters["lost.ticks shed because the output was behind"] > 0
    assert "ticks shed" in heat("info", tmp_path / "copy.mcap", status=3).stdout
    assert len(replay(stored.keyframes[0], stored.frames)) >= 2900


def test_a_disk_that_stays_stalled_cannot_hang_a_shutdown(tmp_path):
    with stalled_recorder(tmp_path, "--set", "ShutdownSeconds=0.5") as (process, _):
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 3
        assert "frames still queued" in process.stdout.read()


def test_a_stalled_output_holds_up_neither_another_nor_the_next_mission(tmp_path):
    os.mkfifo(stalled := tmp_path / "stalled.mcap")
    outputs = [output(stalled, overwrite=True), output(tmp_path / "good.mcap")]
    recorder = Recorder(SyntheticSource(5, real_time=True), outputs, Settings(ShutdownSeconds=0.2))
    recorder.stop(), recorder.start(), recorder.finish()
    with stalled.open("r+b", buffering=0):
        summary = recorder.run()
    assert (len(summary.sessions), summary.losses["outputs that did not close in time"]) == (2, 1)
    assert [read_info(tmp_path / name).fault for name in ("good.mcap", "good-2.mcap")] == [None, None]


def on_a_small_disk(tmp_path, *arguments):
    """Runs the command with 4 MB at disk/, in a mount namespace of its own, and copies what it left to left/."""
    (tmp_path / "disk").mkdir()
    script = 'mount -t tmpfs -o size=4m tmpfs disk || exit 99; "$@"; status=$?; cp -r disk left; exit $status'
    command = [program("unshare"), "-rm", "sh", "-c", script, "sh", sys.executable, "-m", "heat_engine"]
    done = subprocess.run([*command, *map(str, arguments)], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    if not (tmp_path / "left").exists():
        pytest.skip(f"needs a mount namespace: {done.stderr}")
    return done


def test_a_filling_disk_is_warned_of_and_a_full_one_leaves_a_readable_file(tmp_path):
    arguments = ("--realtime", "--entities", 300, "--seconds", 100, "--set", "Compression=none")
    done = on_a_small_disk(tmp_path, "demo", *arguments, "-o", "disk/run.mcap")
    *_, warning, error = done.stderr.splitlines()
    assert "will be full in 0.00" in warning and "hours" in warning and "Compression=delta would save" in warning
    assert "cannot write disk/run.mcap: No space left" in error
    assert done.returncode == 1
    info = read_info(tmp_path / "left" / "run.mcap")
    assert (info.fault, info.frames > 10) == ("it is cut short", True)


def test_one_full_disk_does_not_stop_another_output(tmp_path):
    capture = shared("data/dis/disco_v6_aircraft.pcap")
    (tmp_path / "disk").mkdir()
    (tmp_path / "disk" / "full.mcap").symlink_to("/dev/full")
    done = heat("record", capture, "-o", "disk/full.mcap", "-o", "good.mcap", "--force", cwd=tmp_path, status=3)
    assert "No space left" in done.stderr
    heat("record", capture, "-o", "alone.mcap", cwd=tmp_path)
    assert read_stored(tmp_path / "good.mcap").frame_bytes == read_stored(tmp_path / "alone.mcap").frame_bytes


def test_a_live_recording_leaves_the_systems_cache(tmp_path):
    def cached_share(name):
        sizes = [program("fincore"), "--bytes", "--noheadings", "--output=RES,SIZE", tmp_path / name]
        cached_bytes, size_bytes = map(int, subprocess.check_output(sizes).split())
        return cached_bytes / size_bytes

    if subprocess.check_output(["stat", "--file-system", "--format=%T", tmp_path], text=True).strip() == "tmpfs":
        pytest.skip("needs a temporary folder that is on a disk")
    arguments = ("demo", "--entities", 1000, "--interval-ms", 20, "--seconds", 2, "--set", "Compression=none")
    heat(*arguments, "--realtime", "-o", "live.mcap", cwd=tmp_path)
    assert cached_share("live.mcap") < 0.2


STEPPING_CLOCK = """
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
int clock_gettime(clockid_t clock, struct timespec *now) {
    int result = syscall(SYS_clock_gettime, clock, now);
    if (clock == CLOCK_REALTIME && access(STEP_FILE, F_OK) == 0) now->tv_sec -= 7200;
    return result;
}
"""


def test_a_step_of_the_wall_clock_disturbs_nothing(tmp_path):
    library, step = tmp_path / "clock.so", tmp_path / "step"
    build = [program("cc"), "-shared", "-fPIC", f'-DSTEP_FILE="{step}"', "-o", library, "-xc", "-"]
    subprocess.run(build, input=STEPPING_CLOCK, text=True, check=True)
    environment = os.environ | {"LD_PRELOAD": str(library)}
    arguments = ("demo", "--realtime", "--entities", 5, "--seconds", 2, "-o", tmp_path / "run.mcap")
    with start_heat(*arguments, env=environment) as process:
        wait_for_line(process, "recording to")
        step.touch()
        assert process.wait(timeout=60) == 0, process.stderr.read()
    told = subprocess.run(
        [sys.executable, "-c", "import time; print(time.time())"], env=environment, capture_output=True
    )
    assert float(told.stdout) < time.time() - 7000
    times_ns = read_stored(tmp_path / "run.mcap").frame_times_ns
    assert len(times_ns) > 2
    assert all(0 < later - earlier < 60e9 for earlier, later in pairwise(times_ns))

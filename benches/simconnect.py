"""The share of one core that SimConnect capture takes at a 10 ms interval.

The stand-in runs in another process, as Prepar3D with every variable, at 60 frames a second. All threads of this one
count: the link, the ticks, compression and the file.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import heat_engine

_ROOT = Path(__file__).parents[1]


def measure(tiny: bool) -> dict[str, float]:
    command = [sys.executable, "-m", "tests.simconnect.stand_in"]
    with (
        subprocess.Popen(command, cwd=_ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as stand_in,
        tempfile.TemporaryDirectory() as folder,
    ):
        assert stand_in.stdout
        settings = heat_engine.Settings(capture_interval_ms=10)
        source = heat_engine.source(stand_in.stdout.readline().strip(), settings)
        recorder = heat_engine.Recorder(source, [heat_engine.output(folder)], settings)
        started_seconds, started_cpu_seconds = time.perf_counter(), time.process_time()
        [session] = recorder.run(duration_seconds=2 if tiny else 15).sessions
        share = (time.process_time() - started_cpu_seconds) / (time.perf_counter() - started_seconds)
    return {
        "simconnect_percent_of_one_core": 100 * share,
        "simconnect_frames_per_second": session.frame_count / session.duration_seconds,
        "simconnect_written_bytes_per_second": session.written_bytes / session.duration_seconds,
    }

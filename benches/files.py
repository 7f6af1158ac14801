"""The whole pipeline into a closed file, beside other recorders. Ours is also synced to disk; theirs are not."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import foxglove
import numpy as np
import rerun

from benches.rounds import Round, interleaved, median_ratio
from benches.workload import DYNAMICS, LAYOUT, MOTION_LAYOUT, POSITION, Workload, WorkloadSource, matrix
from heat_engine import Engine, Layout, Recorder, Settings, output
from heat_engine.schema import SimulationFrame
from heat_engine.schema.reflection import descriptor_set

_FOOT, _KNOT = 0.3048, 1852 / 3600
_DYNAMICS_SCALES = np.array([_FOOT] * 6 + [1] * 3 + [_KNOT] * 2)

Writing = Callable[[Path], None]


def _ours(count: int, tick_count: int, layout: Layout, compression: str) -> Writing:
    source = WorkloadSource(Workload(count, layout=layout))
    settings = Settings(capture_interval_ms=10, compression=compression)

    def write(path: Path) -> None:
        summary = Recorder(source, [output(path)], settings).run(duration_seconds=(tick_count - 1) / 100)
        assert summary.sessions[0].frame_count == tick_count

    return write


def _rerun(count: int, tick_count: int) -> Writing:
    """One batch of all entities a tick, at the precision that we store, with ids and names logged once."""
    workload = Workload(count, layout=MOTION_LAYOUT)
    names = workload.entities["name"].astype(str)

    def write(path: Path) -> None:
        stream = rerun.RecordingStream("benchmark")
        stream.save(path)
        stream.log(
            "units", rerun.AnyValues(key=np.ascontiguousarray(workload.entities["key"]), name=names), static=True
        )
        for _ in range(tick_count):
            workload.advance()
            position, dynamics = matrix(workload.tables[POSITION]), matrix(workload.tables[DYNAMICS])
            stream.set_time("time", timestamp=np.datetime64(workload.time.time_ns, "ns"))
            values = rerun.AnyValues(
                place=(position[:, :3] * [1, 1, _FOOT]).ravel(),
                attitude=position[:, 3:].astype(np.float32).ravel(),
                dynamics=(dynamics * _DYNAMICS_SCALES).astype(np.float32).ravel(),
            )
            stream.log("units", values, strict=True)
        stream.flush()
        stream.disconnect()

    return write


def _foxglove(count: int, tick_count: int) -> Writing:
    workload, engine, frames = Workload(count), Engine(LAYOUT), []
    for _ in range(tick_count):
        workload.advance()
        frames.append((workload.time.time_ns, bytes(engine.tick(workload.snapshot, workload.time) or b"")))
    context = foxglove.Context()
    schema = foxglove.Schema(name=SimulationFrame.DESCRIPTOR.full_name, encoding="protobuf", data=descriptor_set())
    channel = foxglove.Channel("/heat/frames", schema=schema, message_encoding="protobuf", context=context)

    def write(path: Path) -> None:
        with foxglove.open_mcap(path, context=context):
            for time_ns, frame in frames:
                channel.log(frame, log_time=time_ns)

    return write


def measure(tiny: bool) -> dict[str, float]:
    count, tick_count = (100, 5) if tiny else (10_000, 200)
    writers = {
        "motion_none": _ours(count, tick_count, MOTION_LAYOUT, "none"),
        "rerun": _rerun(count, tick_count),
        "lz4": _ours(count, tick_count, LAYOUT, "lz4"),
        "zstd": _ours(count, tick_count, LAYOUT, "zstd"),
        "foxglove": _foxglove(count, tick_count),
    }
    figures = {}

    def timed(name: str) -> Round:
        def run() -> float:
            with tempfile.TemporaryDirectory() as folder:
                path, started_ns = Path(folder, "run.rrd" if name == "rerun" else "run.mcap"), time.perf_counter_ns()
                writers[name](path)
                elapsed_ns = time.perf_counter_ns() - started_ns
                figures[f"file_bytes_{name}"] = path.stat().st_size / count / tick_count
            return elapsed_ns / count / tick_count

        return run

    # Each pair has its own rounds. Memory that has lain free for seconds is slow to use again in a virtual machine, so
    # whoever followed a slow writer would pay for that alone.
    costs = {}
    for names, round_count in ((("motion_none", "rerun"), 11), (("zstd", "foxglove"), 5), (("lz4",), 5)):
        costs |= interleaved({name: timed(name) for name in names}, 1 if tiny else round_count)
    return {
        "file_vs_rerun": median_ratio(costs["rerun"], costs["motion_none"]),
        "file_vs_foxglove": median_ratio(costs["foxglove"], costs["zstd"]),
        **{f"file_ns_{name}": median(cost) for name, cost in costs.items()},
        **figures,
    }

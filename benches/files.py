"""The whole pipeline into a closed file, beside other recorders. Ours is also synced to disk; theirs are not.

Against Rerun both get the same prepared arrays of flown motion, and convert their units. foxglove-sdk gets frames that
are already encoded, and has our zstd level, chunk size, checksums and number of threads.
"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import foxglove
import numpy as np
import rerun
from foxglove.mcap import MCAPWriteOptions

from benches.flown_workload import STEP_MS, FlownWorkload, flights
from benches.rounds import Round, interleaved, median_ratio
from benches.workload import DYNAMICS, LAYOUT, MOTION_LAYOUT, POSITION, START_NS, Workload, WorkloadSource, matrix
from heat_engine import Clock, Engine, Recorder, Settings, Snapshot, Source, TickTime, VirtualClock, output
from heat_engine.schema import SimulationFrame
from heat_engine.schema.reflection import descriptor_set

_FOOT, _KNOT = 0.3048, 1852 / 3600
_DYNAMICS_SCALES = np.array([_FOOT] * 6 + [1] * 3 + [_KNOT] * 2)

# As in rust/store.
_ZSTD_LEVEL, _CHUNK_BYTES, _THREAD_LIMIT = 1, 1 << 20, 4

Writing = Callable[[Path], None]


class _Prepared(Source):
    name = "flown motion"
    layout = MOTION_LAYOUT

    def __init__(self, snapshots: list[Snapshot]) -> None:
        self._snapshots = snapshots

    def clock(self) -> Clock:
        return VirtualClock(START_NS)

    def sample(self, time: TickTime) -> Snapshot:
        return self._snapshots[round(time.simulation_time_seconds * 1000 / STEP_MS)]


def _flown_motion(count: int, tick_count: int, tiny: bool) -> list[Snapshot]:
    workload, snapshots = FlownWorkload(flights(tiny), count, tick_count, layout=MOTION_LAYOUT), []
    for _ in range(tick_count):
        workload.advance()
        snapshots.append(Snapshot(workload.entities, {table: rows.copy() for table, rows in workload.tables.items()}))
    return snapshots


def _ours(source: Source, tick_count: int, compression: str) -> Writing:
    settings = Settings(capture_interval_ms=STEP_MS, compression=compression)

    def write(path: Path) -> None:
        summary = Recorder(source, [output(path)], settings).run(duration_seconds=(tick_count - 1) * STEP_MS / 1000)
        assert summary.sessions[0].frame_count == tick_count

    return write


def _rerun(snapshots: list[Snapshot]) -> Writing:
    """One batch of all entities a tick, at the precision that we store, with ids and names logged once."""
    entities = snapshots[0].entities
    keys, names = np.ascontiguousarray(entities["key"]), entities["name"].astype(str)

    def write(path: Path) -> None:
        stream = rerun.RecordingStream("benchmark")
        stream.save(path)
        stream.log("units", rerun.AnyValues(key=keys, name=names), static=True)
        for number, snapshot in enumerate(snapshots):
            position, dynamics = matrix(snapshot.tables[POSITION]), matrix(snapshot.tables[DYNAMICS])
            # Each array is made in one pass, as the engine converts and narrows in one.
            place, scaled = position[:, :3].copy(), np.empty(dynamics.shape, np.float32)
            place[:, 2] *= _FOOT
            np.multiply(dynamics, _DYNAMICS_SCALES, out=scaled, casting="same_kind")
            attitude = position[:, 3:].astype(np.float32)
            stream.set_time("time", timestamp=np.datetime64(START_NS + number * STEP_MS * 1_000_000, "ns"))
            values = rerun.AnyValues(place=place.ravel(), attitude=attitude.ravel(), dynamics=scaled.ravel())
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
    options = MCAPWriteOptions(
        chunk_size=_CHUNK_BYTES,
        compression_level=_ZSTD_LEVEL,
        compression_threads=min(os.cpu_count() or 1, _THREAD_LIMIT),
        calculate_data_section_crc=False,
    )

    def write(path: Path) -> None:
        with foxglove.open_mcap(path, context=context, writer_options=options):
            for time_ns, frame in frames:
                channel.log(frame, log_time=time_ns)

    return write


def measure(tiny: bool) -> dict[str, float]:
    count, tick_count = (100, 5) if tiny else (10_000, 200)
    motion = _flown_motion(count, tick_count, tiny)
    writers = {
        "motion_delta": _ours(_Prepared(motion), tick_count, "delta"),
        "rerun": _rerun(motion),
        "lz4": _ours(WorkloadSource(Workload(count)), tick_count, "lz4"),
        "zstd": _ours(WorkloadSource(Workload(count)), tick_count, "zstd"),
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
    for names, round_count in ((("motion_delta", "rerun"), 11), (("zstd", "foxglove"), 5), (("lz4",), 5)):
        costs |= interleaved({name: timed(name) for name in names}, 1 if tiny else round_count)
    return {
        "file_vs_rerun": median_ratio(costs["rerun"], costs["motion_delta"]),
        "file_size_vs_rerun": figures["file_bytes_motion_delta"] / figures["file_bytes_rerun"],
        "file_vs_foxglove": median_ratio(costs["foxglove"], costs["zstd"]),
        **{f"file_ns_{name}": median(cost) for name, cost in costs.items()},
        **figures,
    }

"""`Compression = "delta"` beside zstd: size, the writer's processor time, and reading.

Each figure covers the 10 s from one keyframe to the next, so keyframes and fresh starts count as they do in a long
recording. Processor time is that of the writer's threads, from ready frames to a file that is closed and synced.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import heat_engine
from benches.flown_workload import FlownWorkload, flights
from benches.mace_workload import MaceWorkload
from benches.rounds import Round, interleaved, median_ratio
from benches.workload import WorkloadSource
from heat_engine.engine import Engine, Frame
from heat_engine.settings import Compression
from heat_engine.storage import RecordingFile, RecordingWriter, StoredFrame

_COMPRESSIONS = (Compression.DELTA, Compression.ZSTD)
_KEYFRAME_INTERVAL_MS = 10_000

# Entities, the interval in milliseconds, and the share that is parked.
_FLOWN = {"flown_10ms": (2000, 10, 0), "flown_100ms": (10_000, 100, 0), "parked_100ms": (10_000, 100, 0.7)}

# From one keyframe to the next at the default interval of 100 ms, where keyframes weigh most.
_STRETCH_ENTITIES, _STRETCH_TICKS = 10_000, 100


@contextmanager
def _flown(name: str, tiny: bool) -> Iterator[tuple[dict[Compression, Path], int]]:
    """Gives the recording in each compression, and its number of entity updates."""
    count, interval_ms, parked_share = _FLOWN[name]
    count, duration_ms = (count // 100, 200) if tiny else (count, _KEYFRAME_INTERVAL_MS)
    tick_count = duration_ms // interval_ms + 1
    workload = FlownWorkload(flights(tiny), count, tick_count, interval_ms=interval_ms, parked_share=parked_share)
    settings = heat_engine.Settings(capture_interval_ms=interval_ms, compression=Compression.DELTA)
    with tempfile.TemporaryDirectory() as folder:
        paths = {compression: Path(folder, f"{compression}.mcap") for compression in _COMPRESSIONS}
        recorder = heat_engine.Recorder(
            WorkloadSource(workload), [heat_engine.output(paths[Compression.DELTA])], settings
        )
        (session,) = recorder.run(duration_seconds=duration_ms / 1000).sessions
        heat_engine.convert(paths[Compression.DELTA], paths[Compression.ZSTD])
        yield paths, session.entity_update_count


def _later_stretch(engine: Engine, tick: Callable[[], Frame | None], tick_count: int) -> list[StoredFrame]:
    """A keyframe and the frames after it. Unlike a session's first frame, these do not have every gated component."""
    tick()
    frames = [engine.keyframe(), *(tick() for _ in range(tick_count))]
    return [StoredFrame("", frame.is_keyframe, frame.sequence, frame.time_ns, 0, bytes(frame)) for frame in frames]


def _flown_stretch(count: int, tick_count: int, tiny: bool) -> list[StoredFrame]:
    workload = FlownWorkload(flights(tiny), count, tick_count + 1, interval_ms=100)
    engine = Engine(workload.layout)

    def tick() -> Frame | None:
        workload.advance()
        return engine.tick(workload.snapshot, workload.time)

    return _later_stretch(engine, tick, tick_count)


def _write(frames: list[StoredFrame], compression: Compression) -> tuple[int, int]:
    """Gives the file's size, and the processor time of all threads but this one, which only hands the frames over."""
    with tempfile.TemporaryDirectory() as folder:
        started_ns = time.process_time_ns() - time.thread_time_ns()
        writer = RecordingWriter(Path(folder, "run.mcap"), compression)
        writer.add_station(frames[0].station)
        for frame in frames:
            writer.copy(frame)
        writer.close()
        return writer.written_bytes, time.process_time_ns() - time.thread_time_ns() - started_ns


def _compare(name: str, suffix: str, cost: Callable[[Compression], float], tiny: bool) -> dict[str, float]:
    def contender(compression: Compression) -> Round:
        # Windows counts processor time in steps of 16 ms, so a tiny run may take none.
        return lambda: max(cost(compression), 1e-9)

    costs = interleaved({compression: contender(compression) for compression in _COMPRESSIONS}, 1 if tiny else 5)
    return {
        f"{name}delta_vs_zstd{suffix}": median_ratio(costs[Compression.ZSTD], costs[Compression.DELTA]),
        **{f"{name}{compression}_ns{suffix}": median(cost) for compression, cost in costs.items()},
    }


def _writing(suffix: str, frames: list[StoredFrame], updates: int, tiny: bool) -> dict[str, float]:
    return _compare("", suffix, lambda compression: _write(frames, compression)[1] / updates, tiny)


def _reading_ns(path: Path) -> int:
    started_ns = time.perf_counter_ns()
    _kept = heat_engine.open(path).tables("world_position", "dynamics")  # Freeing them is no part of reading.
    return time.perf_counter_ns() - started_ns


def flown(tiny: bool) -> dict[str, float]:
    """Sizes and reading are those of a session's first 10 s."""
    count, tick_count = (100, 3) if tiny else (_STRETCH_ENTITIES, _STRETCH_TICKS)
    figures = _writing("", _flown_stretch(count, tick_count, tiny), count * tick_count, tiny)
    for name in _FLOWN:
        with _flown(name, tiny) as (paths, updates):
            figures |= {f"{kind}_bytes_{name}": path.stat().st_size / updates for kind, path in paths.items()}
            if name == "flown_100ms":
                frames = list(RecordingFile(paths[Compression.ZSTD]).messages())
                figures |= _writing("_first_10s", frames, updates, tiny)
                figures |= _compare("read_", "", lambda kind: _reading_ns(paths[kind]) / updates, tiny)
    return figures


def mace(tiny: bool) -> dict[str, float]:
    count, tick_count = (100, 3) if tiny else (_STRETCH_ENTITIES, _STRETCH_TICKS)
    workload, updates = MaceWorkload(count), count * tick_count
    frames = _later_stretch(workload.engine, workload.tick, tick_count)
    sizes = {f"{kind}_bytes_mace": _write(frames, kind)[0] / updates for kind in _COMPRESSIONS}
    return sizes | _writing("_mace", frames, updates, tiny)

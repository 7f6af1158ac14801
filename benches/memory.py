"""Resident memory, measured in a process that has done nothing else."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import psutil

from benches.ticks import TICKS_PER_KEYFRAME, EngineTicks
from benches.workload import Workload
from heat_engine import Engine


def _measure(count: int) -> dict[str, float]:
    process, workload = psutil.Process(), Workload(count)
    Engine(workload.layout)  # Loads the schema, which costs the same for any number of entities.
    workload.advance()
    before_bytes = process.memory_info().rss
    ticks = EngineTicks(workload)

    def run(tick_count: int, replaced_count: int) -> float:
        keys = workload.entities["key"]
        for _ in range(tick_count):
            workload.advance()
            start = workload.tick_count * replaced_count % count
            keys[start : start + replaced_count] += count
            ticks.tick()
        return (process.memory_info().rss - before_bytes) / count

    # A twentieth are replaced each tick, so in the last run ten times as many come and go as are ever live.
    steady, churning = run(TICKS_PER_KEYFRAME + 1, 0), run(40, count // 20)
    return {
        "bytes_per_entity": steady,
        "bytes_per_entity_churning": churning,
        "bytes_per_entity_after_million": run(200, count // 20),
    }


def measure(tiny: bool) -> dict[str, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, 100 if tiny else 100_000).result()

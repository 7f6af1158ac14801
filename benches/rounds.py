"""Interleaved rounds: on a machine whose speed wanders, only figures from the same moments can be compared."""

import statistics
import time
from collections.abc import Callable, Mapping

Round = Callable[[], float]
"""Does some work and gives its cost."""


def interleaved(contenders: Mapping[str, Round], round_count: int) -> dict[str, list[float]]:
    """Runs each in turn, over and over. The first turn only warms up."""
    turns = [{name: run() for name, run in contenders.items()} for _ in range(1 + round_count)]
    return {name: [turn[name] for turn in turns[1:]] for name in contenders}


def median_ratio(numerators: list[float], denominators: list[float]) -> float:
    return statistics.median(top / bottom for top, bottom in zip(numerators, denominators, strict=True))


def timed_ticks(prepare: Callable[[], object], tick: Callable[[], object], tick_count: int, entity_count: int) -> Round:
    """A round of ticks, whose cost is the nanoseconds spent in `tick` for each entity and tick."""

    def run() -> float:
        total_ns = 0
        for _ in range(tick_count):
            prepare()
            started_ns = time.perf_counter_ns()
            tick()
            total_ns += time.perf_counter_ns() - started_ns
        return total_ns / tick_count / entity_count

    return run

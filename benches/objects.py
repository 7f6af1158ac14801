"""A program's own objects, and its own messages, beside the Python that it would otherwise write."""

import tempfile
from collections import deque
from pathlib import Path
from statistics import median
from typing import Any

from benches.object_workload import OBJECT_LAYOUT, Holder, ObjectWorkload, in_dataclass, in_slots
from benches.objects_baseline import TunedObjects
from benches.rounds import Round, interleaved, median_ratio, timed_ticks
from benches.ticks import TICKS_PER_KEYFRAME
from benches.workload import GATED, LAYOUT, Workload
from heat_engine import Engine, Layout, Snapshot, Writer, schema

_TICK_COUNT = 10


def _engine_round(objects: ObjectWorkload, *, is_shifting: bool = False) -> Round:
    """If it `is_shifting`, every object has another place in the list each tick, as when the first has left."""
    engine, workload, units = Engine(OBJECT_LAYOUT), objects.workload, deque(objects.units)

    def tick() -> None:
        units.rotate(is_shifting)
        engine.tick(OBJECT_LAYOUT.snapshot(units), workload.time)

    ticks = timed_ticks(objects.advance, tick, _TICK_COUNT, workload.count)
    keyframe = timed_ticks(lambda: None, engine.keyframe, 1, workload.count)
    return lambda: ticks() + keyframe() / TICKS_PER_KEYFRAME


def _python_round(objects: ObjectWorkload) -> Round:
    baseline, workload = TunedObjects(), objects.workload
    return timed_ticks(
        objects.advance, lambda: baseline.tick(objects.units, workload.time), _TICK_COUNT, workload.count
    )


def _against_python(holder: Holder, count: int, round_count: int) -> tuple[float, float, float]:
    """The ratio, and the nanoseconds of each. Each has objects of its own, so that each sees every tick."""
    ours, theirs = ObjectWorkload(count, holder), ObjectWorkload(count, holder)
    costs = interleaved({"ours": _engine_round(ours), "python": _python_round(theirs)}, round_count)
    return median_ratio(costs["python"], costs["ours"]), median(costs["ours"]), median(costs["python"])


def _with_own_dict(attributes: dict[str, Any]) -> Any:
    """A dataclass whose `__dict__` has been asked for, as `vars`, `copy` and `pickle` do."""
    vars(held := in_dataclass(attributes))
    return held


def _other_uses(count: int, round_count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, Writer(Path(folder, "run.mcap"), OBJECT_LAYOUT) as writer:
        written = ObjectWorkload(count)
        contenders = {
            "objects_shifting_ns": _engine_round(ObjectWorkload(count), is_shifting=True),
            "objects_by_getattr_ns": _engine_round(ObjectWorkload(count, _with_own_dict)),
            "writer_ns": timed_ticks(written.advance, lambda: writer.write(written.units), _TICK_COUNT, count),
        }
        return {name: median(costs) for name, costs in interleaved(contenders, round_count).items()}


def _messages_against_python(count: int, round_count: int) -> dict[str, float]:
    """Python only serializes and gates, and leaves out the making of the frame."""
    workload = Workload(count)
    frame = schema.SimulationFrame.FromString(bytes(Engine(LAYOUT).tick(workload.snapshot, workload.time) or b""))
    entities = (state.entity for state in frame.entities)
    messages = [(row, each.ListFields()[0][1]) for row, entity in enumerate(entities) for each in entity.components]
    engine, gated = Engine(Layout(gated=GATED, name="S12")), {kind: [b""] * count for kind in GATED}

    def in_python() -> list[tuple[int, bytes]]:
        outgoing = []
        for row, message in messages:
            data = message.SerializeToString()
            if (last := gated.get(type(message))) is not None:
                if last[row] == data:
                    continue
                last[row] = data
            outgoing.append((row, data))
        return outgoing

    def in_engine() -> object:
        return engine.tick(Snapshot(workload.entities, messages=messages), workload.time)

    contenders = {"ours": in_engine, "python": in_python}
    rounds = {name: timed_ticks(lambda: None, tick, _TICK_COUNT // 2, count) for name, tick in contenders.items()}
    costs = interleaved(rounds, round_count)
    return {"messages_vs_python": median_ratio(costs["python"], costs["ours"]), "messages_ns": median(costs["ours"])}


def measure(tiny: bool) -> dict[str, float]:
    count, round_count = (100, 1) if tiny else (10_000, 5)
    figures = {}
    for name, holder in {"objects": in_dataclass, "slots": in_slots}.items():
        names = f"{name}_vs_python", f"{name}_ns", f"{name}_python_ns"
        figures |= dict(zip(names, _against_python(holder, count, round_count), strict=True))
    return figures | _other_uses(count, round_count) | _messages_against_python(count, round_count)

"""The engine's tick on the standard workload, beside its baselines."""

from statistics import median

import numpy as np

from benches.mace_workload import MaceWorkload
from benches.prost_baseline import ProstStructs
from benches.python_baseline import TunedPython
from benches.rounds import Round, interleaved, median_ratio, timed_ticks
from benches.workload import BYTES_IN, BYTES_OUT, Workload
from heat_engine import Engine, Frame
from heat_engine.engine import CoreName

# As at the default capture interval. Shorter intervals have fewer.
TICKS_PER_KEYFRAME = 100


class EngineTicks:
    def __init__(self, workload: Workload, core: CoreName = "rust") -> None:
        self.workload, self.engine = workload, Engine(workload.layout, core=core)

    def tick(self) -> Frame | None:
        frame = self.engine.tick(self.workload.snapshot, self.workload.time)
        if self.workload.tick_count % TICKS_PER_KEYFRAME == 0:
            self.engine.keyframe()
        return frame


def engine_round(workload: Workload, tick_count: int = TICKS_PER_KEYFRAME, core: CoreName = "rust") -> Round:
    return timed_ticks(workload.advance, EngineTicks(workload, core).tick, tick_count, workload.count)


def _baseline_round(baseline: TunedPython | ProstStructs, count: int, tick_count: int) -> Round:
    workload = Workload(count)
    return timed_ticks(workload.advance, lambda: baseline.tick(workload), tick_count, count)


def _memcpy_round(count: int) -> Round:
    source, target = (np.ones(count * (BYTES_IN + BYTES_OUT), np.uint8) for _ in range(2))
    return timed_ticks(lambda: None, lambda: np.copyto(target, source), TICKS_PER_KEYFRAME, count)


def against_memcpy(tiny: bool) -> dict[str, float]:
    figures = {}
    for name, count in {"10k": 10_000, "100k": 100_000}.items():
        count = count // 1000 if tiny else count
        costs = interleaved({"tick": engine_round(Workload(count)), "memcpy": _memcpy_round(count)}, 1 if tiny else 11)
        figures[f"tick_vs_memcpy_{name}"] = median_ratio(costs["tick"], costs["memcpy"])
        figures |= {f"{contender}_ns_{name}": median(cost) for contender, cost in costs.items()}
    return figures


def against_encoders(tiny: bool) -> dict[str, float]:
    count = 100 if tiny else 10_000
    contenders = {
        "tick": engine_round(Workload(count)),
        "python": _baseline_round(TunedPython(), count, 10),
        "prost": _baseline_round(ProstStructs(is_timed=not tiny), count, 50),
        "shuffled": engine_round(Workload(count, shuffled=True)),
        "unknowns": engine_round(Workload(count, unknown_share=0.3)),
    }
    costs = interleaved(contenders, 1 if tiny else 7)
    figures = {f"tick_vs_{name}": median_ratio(costs[name], costs["tick"]) for name in ("python", "prost")}
    figures |= {f"{name}_ns_10k": median(cost) for name, cost in costs.items() if name != "tick"}
    python_core = interleaved({"core": engine_round(Workload(count), 1, "python")}, 1 if tiny else 3)
    return figures | {"python_core_ns_10k": median(python_core["core"])}


def _mace_round(workload: MaceWorkload) -> Round:
    ticks = timed_ticks(lambda: None, workload.tick, TICKS_PER_KEYFRAME, workload.entity_count)
    keyframe = timed_ticks(lambda: None, workload.engine.keyframe, 1, workload.entity_count)
    return lambda: ticks() + keyframe() / TICKS_PER_KEYFRAME


def _mace_costs(count: int, round_count: int) -> dict[str, list[float]]:
    contenders = {
        "mace": _mace_round(MaceWorkload(count)),
        "unknown": _mace_round(MaceWorkload(count, knows_attitude=False)),
        "tick": engine_round(Workload(count)),
    }
    return interleaved(contenders, round_count)


def against_mace(tiny: bool) -> dict[str, float]:
    # Two engines on one workload differ by up to 2%, as much as the two MACE workloads do, so each is set up often.
    setups = [_mace_costs(100, 1)] if tiny else [_mace_costs(10_000, 5) for _ in range(9)]
    costs = {name: [cost for setup in setups for cost in setup[name]] for name in setups[0]}
    return {
        "mace_vs_standard": median_ratio(costs["mace"], costs["tick"]),
        "mace_unknown_vs_known": median_ratio(costs["unknown"], costs["mace"]),
        "mace_ns_10k": median(costs["mace"]),
    }

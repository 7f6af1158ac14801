"""The standard workload with motion from a real flight model: F-16s that JSBSim flies, half of them in turbulence.

A simple autopilot takes each through turns, climbs and descents, with a new order every few seconds. Each entity
plays one of the flights from a moment of its own. Straight lines would be predicted perfectly, and say nothing of size.
"""

import functools

import jsbsim
import numpy as np
from numpy.typing import NDArray

from benches.workload import DYNAMICS, LAYOUT, POSITION, START_NS, Workload, matrix
from heat_engine import Layout, TickTime

STEP_MS = 10
_ORDER_STEPS = 800
_SETTLING_STEPS = 500
_DEGREE, _KNOT_IN_FEET = np.pi / 180, 1852 / 3600 / 0.3048

# The columns of position and then dynamics: JSBSim's property, and the size of the column's unit in the property's.
_PROPERTIES = {
    **dict.fromkeys(["position/lat-geod-deg", "position/long-gc-deg", "position/h-sl-ft"], 1),
    **{f"attitude/{angle}-deg": 1 for angle in ("psi", "theta", "phi")},
    **{f"velocities/v-{axis}-fps": 1 for axis in ("north", "east", "down")},
    **{f"accelerations/{axis}dot-ft_sec2": 1 for axis in "uvw"},
    **{f"velocities/{axis}-rad_sec": _DEGREE for axis in "pqr"},
    "velocities/vg-fps": _KNOT_IN_FEET,
    "velocities/vtrue-kts": 1,
}


def _airborne(random: np.random.Generator, *, is_turbulent: bool) -> jsbsim.FGFDMExec:
    jsbsim.FGJSBBase().debug_lvl = 0
    model = jsbsim.FGFDMExec(None)
    model.load_model("f16")
    model.set_dt(STEP_MS / 1000)
    start = {
        "lat-geod-deg": (30, 40),
        "long-gc-deg": (-120, -110),
        "h-sl-ft": (8000, 28_000),
        "psi-true-deg": (0, 360),
        "vt-kts": (380, 520),
    }
    for name, limits in start.items():
        model[f"ic/{name}"] = random.uniform(*limits)
    model["gear/gear-cmd-norm"] = model["gear/gear-pos-norm"] = 0
    model.run_ic()
    model["propulsion/set-running"] = -1
    if is_turbulent:
        # The Dryden model of MIL-F-8785C, at the severity that it calls moderate.
        model["atmosphere/turb-type"] = 3
        model["atmosphere/turbulence/milspec/windspeed_at_20ft_AGL-fps"] = 50
        model["atmosphere/turbulence/milspec/severity"] = 4
    return model


def _fly(number: int, step_count: int) -> NDArray[np.float64]:
    random = np.random.default_rng(number)
    model = _airborne(random, is_turbulent=number % 2 == 1)
    readers = [model.get_property_manager().get_node(name).get_double_value for name in _PROPERTIES]
    samples = []
    for step in range(_SETTLING_STEPS + step_count):
        if step % _ORDER_STEPS == 0:
            bank_deg, climb_fps = random.choice([-60, -30, 0, 0, 30, 60]), random.uniform(-60, 60)
            model["fcs/throttle-cmd-norm"] = random.uniform(0.35, 0.5)
        model.run()
        samples.append(sample := [read() for read in readers])
        roll_deg, down_fps, pitch_rate = sample[5], sample[8], sample[13]
        model["fcs/aileron-cmd-norm"] = min(max((bank_deg - roll_deg) / 150, -0.3), 0.3)
        model["fcs/elevator-cmd-norm"] = min(max(2 * pitch_rate - (climb_fps + down_fps) / 250, -0.6), 0.3)
    return np.array(samples[_SETTLING_STEPS:]) / list(_PROPERTIES.values())


@functools.cache
def flights(tiny: bool) -> NDArray[np.float64]:
    """By flight, step and column: a minute each of 24 flights, or a moment of two."""
    count, seconds = (2, 1) if tiny else (24, 60)
    return np.stack([_fly(number, seconds * 1000 // STEP_MS) for number in range(count)])


class FlownWorkload(Workload):
    """It lasts for `tick_count` ticks. A parked entity keeps all the values that it starts with."""

    def __init__(
        self,
        flown: NDArray[np.float64],
        count: int,
        tick_count: int,
        *,
        interval_ms: int = STEP_MS,
        parked_share: float = 0,
        layout: Layout = LAYOUT,
    ) -> None:
        super().__init__(count, layout=layout)
        self._drifts.clear()
        self._interval_ms, stride = interval_ms, interval_ms // STEP_MS
        flight_count, step_count, _ = flown.shape
        self._tracks = [np.ascontiguousarray(part) for part in np.hsplit(np.concatenate(flown), [6])]
        # Evenly apart, so that no two entities show the same values within a few ticks.
        starts = np.linspace(0, step_count - tick_count * stride - 1, -(-count // flight_count)).astype(int)
        starts = (starts[:, None] + step_count * np.arange(flight_count)).ravel()
        self._starts = self._rng.permutation(starts)[:count]
        self._strides = np.where(self._rng.random(count) < parked_share, 0, stride)

    @property
    def time(self) -> TickTime:
        elapsed_ms = self.tick_count * self._interval_ms
        return TickTime(START_NS + elapsed_ms * 1_000_000, elapsed_ms / 1000)

    def advance(self) -> None:
        super().advance()
        steps = self._starts + self.tick_count * self._strides
        for table, track in zip((POSITION, DYNAMICS), self._tracks, strict=True):
            matrix(self.tables[table])[:] = track[steps]

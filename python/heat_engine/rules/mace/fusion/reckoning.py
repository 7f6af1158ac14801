"""Dead reckoning: an entity's motion some time after its report, by the algorithm that its sender names.

A vector is an array of three rows (north, east, down, or else roll, pitch, yaw) with a column for each entity.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from heat_engine import schema
from heat_engine.engine import Rows
from heat_engine.nanoseconds import NS_PER_MS
from heat_engine.rules.arrays import Positions, converted, look_up, take
from heat_engine.rules.mace.cells import Scale

_AXES = ("north", "east", "down")
_CELLS = {
    **{angle: f"position.{angle}" for angle in ("heading", "pitch", "roll")},
    **{
        f"{cell}_{axis}": f"dynamics.{vector}.{letter}"
        for cell, vector, axes in [
            ("velocity", "velocity", _AXES),
            ("acceleration", "acceleration", _AXES),
            ("rate", "angular_velocity", ("roll", "pitch", "yaw")),
        ]
        for axis, letter in zip(axes, "xyz", strict=True)
    },
    "ground_speed": "dynamics.ground_speed",
}
"""The cells of an entity's motion, each with its column in DIS's table of movements."""

MOTION_CELLS = tuple(_CELLS)
MOTION_SCALES = {f"entities.{name}": Scale("rad/s") for name in _CELLS if name.startswith("rate")}
"""Those that stay in DIS's unit."""

_MOTION = np.array([(np.nan,) * len(_CELLS)], [(name, "f4") for name in _CELLS])
_ATTITUDE, _VELOCITY, _ACCELERATION, _RATES, _GROUND_SPEED = slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 12), 12
_TIMING = np.zeros(1, [("reported_ms", "i8"), ("algorithm", "u1"), ("frozen", "u1")])
_TIMING_COLUMNS = {
    "reported_ms": "position.report_time.unix_milliseconds",
    "algorithm": "position.dead_reckoning_algorithm",
    "frozen": "position.frozen",
}
# More than this could become infinite in another unit.
_LARGEST = np.float32(1e30)
_DEGREES_PER_RADIAN = np.float32(180 / np.pi)
_RADIANS_PER_DEGREE = np.float32(np.pi / 180)


def _is_one_of(*names: str) -> Rows:
    """A flag for each value of DeadReckoningAlgorithm."""
    return np.isin(np.arange(256), [getattr(schema, f"DEAD_RECKONING_ALGORITHM_{name}") for name in names])


_MOVES = _is_one_of("FPW", "RPW", "RVW", "FVW", "FPB", "RPB", "RVB", "FVB")
_ROTATES = _is_one_of("RPW", "RVW", "RPB", "RVB")
_ACCELERATES = _is_one_of("RVW", "FVW", "RVB", "FVB")
_CHANGES = _ROTATES | _ACCELERATES
_STEERS_WITH_BODY = _is_one_of("RPB", "RVB")


class Rest(NamedTuple):
    """The last time that the mission stood still. A sender need not say so, and nothing moved meanwhile."""

    begin_ns: int = 0
    end_ns: int = 0


def motion_at(movements: Rows, rows: Positions, time_ns: int, rest: Rest) -> Rows:
    """Rows of MOTION_CELLS, for these `rows` of DIS's `movements`."""
    movements = movements.view(_renamed(movements.dtype))
    motion = converted(movements, rows, _MOTION)
    if len(changing := look_up(_CHANGES, take(movements["algorithm"], rows)).nonzero()[0]):
        timing, reported = converted(movements, rows[changing], _TIMING), _as_block(take(motion, changing))
        carried = _carried(reported.T.copy(), timing["algorithm"], _carried_seconds(timing, time_ns, rest))
        motion.view(f"V{motion.itemsize}")[changing] = np.frombuffer(carried.T.copy(), f"V{motion.itemsize}")
    if (is_absurd := np.abs(_as_block(motion)) > _LARGEST).any():
        _as_block(motion)[is_absurd] = np.nan
    return motion


def moves_m(movements: Rows, time_ns: int, rest: Rest) -> Rows:
    """The vector by which each of DIS's `movements` has moved since its report. It is 0 where that is unknown."""
    movements = movements.view(_renamed(movements.dtype))
    seconds, algorithms = _carried_seconds(movements, time_ns, rest), movements["algorithm"]
    motion = _as_block(converted(movements, np.arange(len(movements)), _MOTION)).T.astype(float)
    if _STEERS_WITH_BODY.take(algorithms).any():
        gains = _carried(motion.copy(), algorithms, seconds)[_VELOCITY] - motion[_VELOCITY]
    else:
        gains = _gains(motion[_ACCELERATION], algorithms, seconds)
    moves: Rows = (motion[_VELOCITY] + gains / 2) * seconds
    moves[np.isnan(moves)] = 0
    return moves


@cache
def _renamed(movements: np.dtype[Any]) -> np.dtype[Any]:
    """The type of DIS's rows, with our names for the columns that are read here."""
    names = _CELLS | _TIMING_COLUMNS
    fields: Mapping[str, Any] = movements.fields or {}
    formats, offsets = ([fields[column][part] for column in names.values()] for part in (0, 1))
    return np.dtype({"names": list(names), "formats": formats, "offsets": offsets, "itemsize": movements.itemsize})


def _as_block(motion: Rows) -> Rows:
    return motion.view(np.float32).reshape(-1, len(_CELLS))


def _carried_seconds(timing: Rows, time_ns: int, rest: Rest) -> Rows:
    """How far each report is carried forward to reach `time_ns`. It is 0 for what is to stay put."""
    now_ms, begin_ms, end_ms = (each // NS_PER_MS for each in (time_ns, *rest))
    reported_ms = timing["reported_ms"].copy()
    rested_ms = min(max(now_ms, begin_ms), end_ms) - np.minimum(np.maximum(reported_ms, begin_ms), end_ms)
    is_carried = _MOVES.take(timing["algorithm"]) & (timing["frozen"] == 0)
    seconds: Rows = (now_ms - rested_ms - reported_ms).astype(np.float32) * (is_carried * np.float32(1e-3))
    return seconds


def _gains(acceleration: Rows, algorithms: Rows, seconds: Rows) -> Rows:
    gains: Rows = acceleration * (seconds * _ACCELERATES.take(algorithms))
    gains[np.isnan(gains)] = 0
    return gains


def _carried(motion: Rows, algorithms: Rows, seconds: Rows) -> Rows:
    """Carries `motion` forward in place. It has a row for each of MOTION_CELLS and a column for each entity."""
    attitude, velocity, rates = motion[_ATTITUDE], motion[_VELOCITY], motion[_RATES]
    # A sender's numbers can be too large to square. What comes of them is unknown.
    with np.errstate(all="ignore"):
        gains = _gains(motion[_ACCELERATION], algorithms, seconds)
        is_turning = _ROTATES.take(algorithms) & (_dot(rates, rates) * np.abs(seconds) > 0)
        if is_turning.any():
            turn = _Turn(attitude, rates, seconds)
            np.copyto(attitude, turn.attitude(), where=is_turning)
            if (steers := is_turning & _STEERS_WITH_BODY.take(algorithms)).any():
                np.copyto(gains, turn.of(velocity + _along(velocity, gains)) - velocity, where=steers)
        velocity += gains
        motion[_GROUND_SPEED] = np.sqrt(velocity[0] ** 2 + velocity[1] ** 2)
    return motion


class _Turn:
    """A steady rotation about a body's own axes, from an attitude in degrees, at rates in radians a second."""

    def __init__(self, attitude: Rows, rates: Rows, seconds: Rows) -> None:
        radians = attitude * _RADIANS_PER_DEGREE
        (sin_h, sin_p, sin_r), (cos_h, cos_p, cos_r) = np.sin(radians), np.cos(radians)
        self._nose = np.array([cos_p * cos_h, cos_p * sin_h, -sin_p])
        tilt = sin_r * sin_p
        self._wing = np.array([tilt * cos_h - cos_r * sin_h, tilt * sin_h + cos_r * cos_h, sin_r * cos_p])
        size = np.sqrt(_dot(rates, rates))
        self._axis = (self._nose * rates[0] + self._wing * rates[1] + _cross(self._nose, self._wing) * rates[2]) / size
        self._sin, self._cos = np.sin(size * seconds), np.cos(size * seconds)

    def of(self, vector: Rows) -> Rows:
        """A vector that turns with the body, by Rodrigues' formula."""
        axial = self._axis * (_dot(self._axis, vector) * (1 - self._cos))
        turned: Rows = vector * self._cos + _cross(self._axis, vector) * self._sin + axial
        return turned

    def attitude(self) -> tuple[Rows, Rows, Rows]:
        nose, wing = self.of(self._nose), self.of(self._wing)
        heading = np.arctan2(nose[1], nose[0]) * _DEGREES_PER_RADIAN
        heading += (heading < 0) * np.float32(360)
        heading[heading == 360] = 0
        pitch = np.arctan(-nose[2] / np.sqrt(nose[0] ** 2 + nose[1] ** 2))
        roll = np.arctan2(wing[2], nose[0] * wing[1] - nose[1] * wing[0])
        return heading, pitch * _DEGREES_PER_RADIAN, roll * _DEGREES_PER_RADIAN


def _dot(a: Rows, b: Rows) -> Rows:
    product: Rows = a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
    return product


def _cross(a: Rows, b: Rows) -> Rows:
    """`np.cross` spends longer on its arguments than this does on thousands of vectors."""
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def _along(velocity: Rows, gain: Rows) -> Rows:
    """The part of `gain` that changes speed. The rest is the turn's own acceleration, and must not count twice."""
    squared_speed = _dot(velocity, velocity)
    return np.where(squared_speed > 0, velocity * (_dot(velocity, gain) / squared_speed), gain)

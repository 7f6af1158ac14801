"""Dead reckoning: an entity's motion some time after its report, by the algorithm that its sender names.

A vector is an array of three rows (north, east, down, or else roll, pitch, yaw) with a column for each entity.
"""

from typing import NamedTuple

import numpy as np

from heat_engine import schema
from heat_engine.engine import Rows
from heat_engine.nanoseconds import NS_PER_MS

_AXES = ("north", "east", "down")
MOTION_CELLS = (
    *("heading", "pitch", "roll"),
    *(f"{vector}_{axis}" for vector in ("velocity", "acceleration") for axis in _AXES),
    *("rate_roll", "rate_pitch", "rate_yaw"),
    "ground_speed",
)
"""The rows of a motion array, named after the cells that they fill."""

ATTITUDE, VELOCITY, ACCELERATION, RATES, GROUND_SPEED = slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 12), 12

_COLUMNS = (
    *(f"position.{angle}" for angle in MOTION_CELLS[ATTITUDE]),
    *(f"dynamics.{vector}.{axis}" for vector in ("velocity", "acceleration", "angular_velocity") for axis in "xyz"),
)
_DEGREES_PER_RADIAN = np.float32(180 / np.pi)
_RADIANS_PER_DEGREE = np.float32(np.pi / 180)


def _is_one_of(*names: str) -> Rows:
    """A flag for each value of DeadReckoningAlgorithm."""
    return np.isin(np.arange(256), [getattr(schema, f"DEAD_RECKONING_ALGORITHM_{name}") for name in names])


_MOVES = _is_one_of("FPW", "RPW", "RVW", "FVW", "FPB", "RPB", "RVB", "FVB")
_ROTATES = _is_one_of("RPW", "RVW", "RPB", "RVB")
_ACCELERATES = _is_one_of("RVW", "FVW", "RVB", "FVB")
_STEERS_WITH_BODY = _is_one_of("RPB", "RVB")


class Rest(NamedTuple):
    """The last time that the mission stood still. A sender need not say so, and nothing moved meanwhile."""

    begin_ns: int = 0
    end_ns: int = 0


def carried_seconds(movements: Rows, time_ns: int, rest: Rest) -> Rows:
    """How far each of DIS's `movements` is carried forward to reach `time_ns`. It is 0 for what is to stay put."""
    now_ms, begin_ms, end_ms = (each // NS_PER_MS for each in (time_ns, *rest))
    reported_ms = movements["position.report_time.unix_milliseconds"].copy()
    rested_ms = min(max(now_ms, begin_ms), end_ms) - np.minimum(np.maximum(reported_ms, begin_ms), end_ms)
    age_ms = now_ms - rested_ms - reported_ms
    is_carried = _MOVES.take(movements["position.dead_reckoning_algorithm"]) & (movements["position.frozen"] == 0)
    seconds: Rows = age_ms.astype(np.float32) * (is_carried * np.float32(1e-3))
    return seconds


def reported_velocity(movements: Rows) -> Rows:
    return np.array([movements[name] for name in _COLUMNS[VELOCITY]])


def velocity_after(movements: Rows, seconds: Rows) -> Rows:
    """The velocity alone, which is far less work unless it turns with the body."""
    algorithms = movements["position.dead_reckoning_algorithm"]
    if _STEERS_WITH_BODY.take(algorithms).any():
        return motion_after(movements, seconds)[VELOCITY]
    acceleration = np.array([movements[name] for name in _COLUMNS[ACCELERATION]], float)
    velocity: Rows = reported_velocity(movements) + _gains(acceleration, algorithms, seconds)
    return velocity


def _gains(acceleration: Rows, algorithms: Rows, seconds: Rows) -> Rows:
    gains: Rows = acceleration * (seconds * _ACCELERATES.take(algorithms))
    gains[np.isnan(gains)] = 0
    return gains


def motion_after(movements: Rows, seconds: Rows) -> Rows:
    """The motion array of `movements`, each `seconds` after its report, in degrees, metres and seconds."""
    motion = np.empty((len(MOTION_CELLS), len(movements)), np.float32)
    for row, name in zip(motion, _COLUMNS, strict=False):
        row[:] = movements[name]
    algorithms = movements["position.dead_reckoning_algorithm"].astype(np.intp)
    velocity, rates = motion[VELOCITY], motion[RATES]
    # A sender's numbers can be too large to square. What comes of them is unknown.
    with np.errstate(all="ignore"):
        gains = _gains(motion[ACCELERATION], algorithms, seconds)
        turn_rates = np.sqrt(_dot(rates, rates))
        (turning,) = (_ROTATES.take(algorithms) & (turn_rates * np.abs(seconds) > 0)).nonzero()
        if len(turning):
            turn = _Turn(motion[ATTITUDE].take(turning, 1), rates.take(turning, 1), seconds[turning])
            for row, angles in zip(motion[ATTITUDE], turn.attitude(), strict=True):
                row[turning] = angles
            if (steers := _STEERS_WITH_BODY.take(algorithms[turning])).any():
                before = velocity[:, turning]
                steered = turn.of(before + _along(before, gains[:, turning])) - before
                gains[:, turning[steers]] = steered[:, steers]
        velocity += gains
        rates *= _DEGREES_PER_RADIAN
        motion[GROUND_SPEED] = np.sqrt(velocity[0] ** 2 + velocity[1] ** 2)
    motion[np.isinf(motion)] = np.nan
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
        pitch = np.arctan2(-nose[2], np.sqrt(nose[0] ** 2 + nose[1] ** 2))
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

"""Carries a DIS report forward in time, by the algorithm that its sender chose (IEEE 1278.1, annex E)."""

from math import asin, atan2, cos, degrees, isfinite, radians, sin

import numpy as np
from numpy.typing import NDArray

from heat_engine import schema
from heat_engine.recording.geodesy import Place, from_earth_axes, place_of, to_earth_axes
from heat_engine.recording.state import component

Matrix = NDArray[np.float64]

# Whether it accelerates, whether its attitude turns, and whether its rates are held on its body's axes.
_ALGORITHMS: dict[int, tuple[bool, bool, bool]] = {
    schema.DEAD_RECKONING_ALGORITHM_FPW: (False, False, False),
    schema.DEAD_RECKONING_ALGORITHM_RPW: (False, True, False),
    schema.DEAD_RECKONING_ALGORITHM_RVW: (True, True, False),
    schema.DEAD_RECKONING_ALGORITHM_FVW: (True, False, False),
    schema.DEAD_RECKONING_ALGORITHM_FPB: (False, False, True),
    schema.DEAD_RECKONING_ALGORITHM_RPB: (False, True, True),
    schema.DEAD_RECKONING_ALGORITHM_RVB: (True, True, True),
    schema.DEAD_RECKONING_ALGORITHM_FVB: (True, False, True),
}

# Below this the closed forms lose all their digits, and the turn makes no difference.
_SMALLEST_TURN_RAD = 1e-4


def dead_reckon(entity: schema.Entity, time_ns: int, published_ns: int) -> None:
    """Moves the entity's position and attitude to `time_ns`. One that names no algorithm, or is frozen, stays."""
    position, dynamics = component(entity, "world_position"), component(entity, "dynamics")
    if position is None or dynamics is None or position.frozen or position.dead_reckoning_algorithm not in _ALGORITHMS:
        return
    has_time = position.HasField("report_time")
    seconds = (time_ns - (position.report_time.unix_milliseconds * 1_000_000 if has_time else published_ns)) / 1e9
    rates = np.array([[v.x, v.y, v.z] for v in (dynamics.velocity, dynamics.acceleration, dynamics.angular_velocity)])
    angles = position.heading, position.pitch, position.roll
    if (place := place_of(position)) is None or seconds <= 0 or not all(map(isfinite, [*rates.flat, *angles])):
        return
    accelerates, turns, holds_body_rates = _ALGORITHMS[position.dead_reckoning_algorithm]
    body = _body_axes(*map(radians, angles))
    turn, once, twice = _turn_integrals(np.radians(rates[2]), seconds)
    velocity, acceleration = rates[0], rates[1] * accelerates
    if holds_body_rates:
        travel = body @ (once @ body.T @ velocity + twice @ body.T @ acceleration)
    else:
        travel = velocity * seconds + acceleration * seconds**2 / 2
    horizon = _horizon_axes(place)
    moved = from_earth_axes(*(to_earth_axes(place) + horizon @ travel))
    position.latitude, position.longitude = moved.latitude, moved.longitude
    if place.altitude is not None and moved.altitude is not None:
        position.altitude = moved.altitude
    if all(position.HasField(name) for name in ("heading", "pitch", "roll")):
        attitude = _horizon_axes(moved).T @ horizon @ (body @ turn if turns else body)
        position.heading, position.pitch, position.roll = _angles_deg(attitude)
    position.report_time.unix_milliseconds = time_ns // 1_000_000
    position.ClearField("utm")


def _turn_integrals(rate_rad_s: Matrix, seconds: float) -> tuple[Matrix, Matrix, Matrix]:
    """The rotation R(t) of a steady turn, and the integrals of R(s) and of s R(s) up to t."""
    speed = float(np.linalg.norm(rate_rad_s))
    if (angle := speed * seconds) < _SMALLEST_TURN_RAD:
        return np.eye(3), np.eye(3) * seconds, np.eye(3) * seconds**2 / 2
    axis = rate_rad_s / speed
    along, cross = np.outer(axis, axis), np.cross(np.eye(3), axis)
    across, c, s = np.eye(3) - along, cos(angle), sin(angle)
    return (
        along + across * c + cross * s,
        along * seconds + (across * s + cross * (1 - c)) / speed,
        along * seconds**2 / 2 + (across * (c + angle * s - 1) + cross * (s - angle * c)) / speed**2,
    )


def _horizon_axes(place: Place) -> Matrix:
    """North, east and down as columns, on the Earth's axes."""
    return _body_axes(radians(place.longitude), -radians(place.latitude + 90), 0)


def _body_axes(yaw: float, pitch: float, roll: float) -> Matrix:
    """Forward, right and down as columns."""
    cy, sy, cp, sp, cr, sr = cos(yaw), sin(yaw), cos(pitch), sin(pitch), cos(roll), sin(roll)
    return np.array(
        [
            [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr],
            [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr],
            [-sp, cp * sr, cp * cr],
        ]
    )


def _angles_deg(axes: Matrix) -> tuple[float, float, float]:
    pitch = asin(max(-1, min(1, -axes[2, 0])))
    return degrees(atan2(axes[1, 0], axes[0, 0])) % 360, degrees(pitch), degrees(atan2(axes[2, 1], axes[2, 2]))

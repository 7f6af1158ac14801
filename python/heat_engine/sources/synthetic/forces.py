"""Copies of the scripted sector along a front, and where each unit is at a given time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from heat_engine.engine import Rows
from heat_engine.sources.synthetic.script import NEVER, ROLES, ROUND_SECONDS, SHOTS

GROUND_ALTITUDE_M = 1500.0
GRAVITY_MPS2 = 9.81

_ORIGIN_DEG = 37.4, -116.4
_METRES_PER_DEGREE = 110_990.0
_SECTOR_WIDTH_M = 5000
_LONGEST_FRONT_M = 500_000
_LONGEST_DELAY_SECONDS = 40
_CLIMB_SECONDS = 15
_FALL_SECONDS = 45
_KEYS_PER_ROUND = 10**8


def geodetic(north_m: Rows, east_m: Rows) -> tuple[Rows, Rows]:
    latitude = _ORIGIN_DEG[0] + north_m / _METRES_PER_DEGREE
    return latitude, _ORIGIN_DEG[1] + east_m / (_METRES_PER_DEGREE * np.cos(np.radians(latitude)))


class Motion(NamedTuple):
    north_m: Rows
    east_m: Rows
    height_m: Rows
    """Above the ground."""
    heading_rad: Rows
    speed_mps: Rows
    turn_rad_per_s: Rows


class Forces:
    """Units by number: sector after sector, each in the order of ROLES. Motion is a function of time alone."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.sector, self.role = np.divmod(np.arange(count), len(ROLES))
        sector_count = int(self.sector[-1]) + 1
        # Sectors differ in timing, place, facing and height. The first, the operator's, starts at once.
        draws = np.random.default_rng(0).random((sector_count, 4))
        draws[0] = 0, 0.5, 0.5, 0.5
        self._delay_s = draws[self.sector, 0] * _LONGEST_DELAY_SECONDS
        along_m = (np.arange(sector_count) - sector_count // 2) * min(_SECTOR_WIDTH_M, _LONGEST_FRONT_M / sector_count)
        across_m = 9000 * np.sin(along_m / 30_000) + 3000 * (draws[:, 1] - 0.5)
        facing_rad = (0.7 * (draws[:, 2] - 0.5) - 0.3 * np.cos(along_m / 30_000))[self.sector]
        north_m, east_m = self.of_role("north_m"), self.of_role("east_m")
        self.is_blue = east_m < 0
        self._north_m = along_m[self.sector] + north_m * np.cos(facing_rad) - east_m * np.sin(facing_rad)
        self._east_m = across_m[self.sector] + north_m * np.sin(facing_rad) + east_m * np.cos(facing_rad)
        self._radius_m = self.of_role("radius_m")
        self._height_m = self.of_role("height_m") * (0.8 + 0.4 * draws[self.sector, 3])
        self._turn_rad_per_s = self.of_model("speed_mps") / self._radius_m
        self._start_rad = np.radians(self.of_role("start_deg")) + facing_rad
        self._go_s, self._stop_s = self.of_role("moves").T.astype(float)
        self._lands = self._stop_s < ROUND_SECONDS
        self.shots = self.cast(SHOTS)
        self.hit_s, self.damage = np.full(count, NEVER), np.zeros(count)
        hits = self.shots[self.shots["damage"] > 0]
        self.hit_s[hits["other"]], self.damage[hits["other"]] = hits["end_s"], hits["damage"]
        self.is_doomed = self.damage >= 1
        self._killed_s = np.where(self.is_doomed, self.hit_s, NEVER)
        self._stop_s = np.minimum(self._stop_s, self._killed_s + _FALL_SECONDS * (self._height_m > 0))

    def of_role(self, name: str) -> Rows:
        values: Rows = np.array([getattr(role, name) for role in ROLES])[self.role]
        return values

    def of_model(self, name: str) -> Rows:
        values: Rows = np.array([getattr(role.model, name) for role in ROLES])[self.role]
        return values

    def cast(self, lines: Sequence[Any]) -> Rows:
        """Script lines for every sector that has their units, with `actor` and `other` as unit numbers."""
        names = [name for name in lines[0]._fields if name != "others"]
        columns = [np.array([getattr(line, name) for line in lines]) for name in names]
        script = np.rec.fromarrays([c.astype("S") if c.dtype.kind == "U" else c for c in columns], names=names)  # type: ignore[call-overload]
        cast: Rows = np.tile(np.asarray(script), int(self.sector[-1]) + 1)
        is_present = np.ones(len(cast), bool)
        for name in {"actor", "other"} & set(names):
            cast[name] += np.arange(len(cast)) // len(lines) * len(ROLES)
            is_present &= cast[name] < self.count
        present: Rows = cast[is_present]
        return present[np.argsort(present["actor"], kind="stable")]

    def keys(self, units: Rows, rounds: Rows) -> Rows:
        """A replacement has a key of its own."""
        keys: Rows = 1 + units + _KEYS_PER_ROUND * rounds * self.is_doomed[units]
        return keys.astype(np.uint64)

    def clocks(self, seconds: float) -> tuple[Rows, Rows]:
        """Each unit's round and its time in that round, which is negative until its sector's first round starts."""
        elapsed_s = seconds - self._delay_s
        rounds = np.maximum(np.floor(elapsed_s / ROUND_SECONDS), 0)
        return rounds.astype(np.int64), elapsed_s - rounds * ROUND_SECONDS

    def mission_seconds(self, units: Rows, rounds: Rows, round_s: Rows) -> Rows:
        seconds: Rows = self._delay_s[units] + rounds * ROUND_SECONDS + round_s
        return seconds

    def motion(self, units: Rows | slice, rounds: Rows, round_s: Rows) -> Motion:
        go_s, stop_s, radius_m = self._go_s[units], self._stop_s[units], self._radius_m[units]
        lands = self._lands[units]
        moved_s = np.clip(round_s, np.where(lands, go_s, -NEVER), stop_s) - go_s
        # A replacement starts afresh. All others carry on from where they were.
        moved_s += rounds * (stop_s - go_s) * ~self.is_doomed[units]
        angle_rad = self._start_rad[units] + self._turn_rad_per_s[units] * moved_s
        turn_rad_per_s = self._turn_rad_per_s[units] * ((round_s < stop_s) & (~lands | (round_s > go_s)))
        climbed = np.where(lands, np.clip(np.minimum(round_s - go_s, stop_s - round_s) / _CLIMB_SECONDS, 0, 1), 1)
        fallen = np.clip((round_s - self._killed_s[units]) / _FALL_SECONDS, 0, 1) ** 2
        return Motion(
            self._north_m[units] + abs(radius_m) * np.cos(angle_rad),
            self._east_m[units] + abs(radius_m) * np.sin(angle_rad),
            self._height_m[units] * climbed * (1 - fallen),
            angle_rad + np.copysign(np.pi / 2, radius_m),
            turn_rad_per_s * radius_m,
            turn_rad_per_s,
        )

"""Gathers every entity's track in bounded memory, by keeping fewer points the more there are."""

import numpy as np
from numpy.typing import NDArray

from heat_engine.recording.columns import Rows
from heat_engine.recording.geodesy import is_on_earth

POINT = np.dtype(
    [
        ("life", "i8"),
        ("time_ms", "i8"),
        ("latitude", "f8"),
        ("longitude", "f8"),
        ("altitude", "f4"),
        ("speed", "f4"),
        ("heading", "f4"),
    ]
)

Points = NDArray[np.void]

_INTERVALS_MS = (100, 200, 500, 1000, 2000, 5000, 10_000, 15_000, 20_000, 30_000, 45_000, 60_000)


class Tracks:
    """Keeps each life's first point in every interval, and its last. Times count from `origin_ns`."""

    def __init__(self, origin_ns: int, point_limit: int) -> None:
        self._origin_ns, self._point_limit = origin_ns, point_limit
        self.interval_ms = 0
        """0 for as long as every point is kept."""
        self.seen_count = 0
        self._kept: list[Points] = [np.empty(0, POINT)]
        # These two are by life.
        self._last = np.zeros(0, POINT)
        self._next_ms = np.zeros(0, np.int64)

    def add(self, positions: Rows, dynamics: Rows | None) -> None:
        latitudes, longitudes = positions.floats("latitude"), positions.floats("longitude")
        rows = np.flatnonzero(is_on_earth(latitudes, longitudes))
        if not len(rows):
            return
        self.seen_count += len(rows)
        lives = positions.life_numbers()[rows]
        times_ms = np.maximum(0, positions.report_times_ns()[rows] - self._origin_ns) // 1_000_000
        self._make_room(int(lives.max()) + 1)
        due = np.flatnonzero(times_ms >= self._next_ms[lives])
        due = due[_first_in_each_interval(lives[due], times_ms[due], self.interval_ms)]
        last = np.full(len(self._last), -1)
        np.maximum.at(last, lives, np.arange(len(lives)))
        chosen = np.concatenate([due, last[last >= 0]])
        points = _points(positions.take(rows[chosen]), dynamics, times_ms[chosen])
        self._last[points["life"][len(due) :]] = points[len(due) :]
        self._kept.append(points[: len(due)])
        self._note_kept(self._kept[-1])
        self.thin_to(self._point_limit)

    def thin_to(self, point_limit: int) -> None:
        """Each life keeps its first and last point, and those do not count."""
        if sum(map(len, self._kept)) <= point_limit:
            return
        kept, life_count = np.concatenate(self._kept), np.count_nonzero(self._last["life"])
        interval_ms = self.interval_ms
        while len(kept) > point_limit + life_count:
            self.interval_ms = next((ms for ms in _INTERVALS_MS if ms > self.interval_ms), self.interval_ms * 3 // 2)
            kept = kept[_first_in_each_interval(kept["life"], kept["time_ms"], self.interval_ms)]
        self._kept = [kept]
        if self.interval_ms != interval_ms:
            self._note_kept(kept)

    def points(self) -> Points:
        """By life, and then by time."""
        points = np.concatenate([self._last[self._last["life"] > 0], *self._kept])
        return points[_first_in_each_interval(points["life"], points["time_ms"], 0)]

    def _make_room(self, life_count: int) -> None:
        if (more := life_count - len(self._last)) > 0:
            self._last = np.concatenate([self._last, np.zeros(more, POINT)])
            self._next_ms = np.concatenate([self._next_ms, np.zeros(more, np.int64)])

    def _note_kept(self, points: Points) -> None:
        interval_ms = max(1, self.interval_ms)
        np.maximum.at(self._next_ms, points["life"], (points["time_ms"] // interval_ms + 1) * interval_ms)


def _first_in_each_interval(
    lives: NDArray[np.int64], times_ms: NDArray[np.int64], interval_ms: int
) -> NDArray[np.intp]:
    """Their places, in the order of life and time."""
    intervals = times_ms // max(1, interval_ms)
    order = np.lexsort((intervals, lives))
    is_first = (np.diff(lives[order], prepend=-1) != 0) | (np.diff(intervals[order], prepend=-1) != 0)
    return np.compress(is_first, order)


def _points(positions: Rows, dynamics: Rows | None, times_ms: NDArray[np.int64]) -> Points:
    points = np.empty(len(positions), POINT)
    points["life"], points["time_ms"] = positions.life_numbers(), times_ms
    with np.errstate(over="ignore"):
        for name in ("latitude", "longitude", "altitude", "heading"):
            points[name] = positions.floats(name)
        points["speed"] = np.nan if dynamics is None else _speeds(positions, dynamics)
    return points


def _speeds(positions: Rows, dynamics: Rows) -> NDArray[np.float64]:
    """From the row of `dynamics` that was published with each position."""
    times_ns = np.unique(positions.array("time"))
    life_count = int(max(positions.life_numbers().max(), dynamics.life_numbers().max())) + 1

    def keys(rows: Rows) -> NDArray[np.int64]:
        places = np.searchsorted(times_ns, rows.array("time")).clip(max=len(times_ns) - 1)
        return np.where(times_ns[places] == rows.array("time"), places * life_count + rows.life_numbers(), -1)

    wanted, offered = keys(positions), keys(dynamics)
    order = np.argsort(offered, kind="stable")
    rows = order[np.searchsorted(offered[order], wanted).clip(max=len(order) - 1)]
    found = dynamics.take(rows)
    speeds = np.sqrt(sum(found.floats(f"velocity_{axis}") ** 2 for axis in "xyz"))
    for name in ("speed", "ground_speed", "true_airspeed"):
        speeds = np.where(np.isnan(speeds), found.floats(name), speeds)
    return np.where(offered[rows] == wanted, speeds, np.nan)

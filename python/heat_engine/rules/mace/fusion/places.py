"""Tells by place and kind which entity of MACE's is which of DIS's, where that is beyond doubt."""

from typing import NamedTuple

import numpy as np

from heat_engine.engine import Rows
from heat_engine.rules.arrays import Positions

_EARTH_RADIUS_M = 6_371_000
# MACE's altitude is above sea level and DIS's above the ellipsoid, which are up to this far apart.
_DATUM_GAP_M = 110
_FASTEST_MPS = 2000
_STRIP_WIDTH_M = 100
# More entities than this in one stretch of a strip are a crowd, in which nobody is matched. It bounds the work.
_CROWD_COUNT = 32
_STRIP_LENGTH_M = 4 * _EARTH_RADIUS_M
_STRIP_COUNT = _STRIP_LENGTH_M // _STRIP_WIDTH_M


class Reach(NamedTuple):
    """A distance that grows with speed, since the two views are not of quite the same moment."""

    at_rest_m: float
    seconds: float

    def at(self, speeds_mps: Rows) -> Rows:
        return self.at_rest_m + self.seconds * np.minimum(speeds_mps, _FASTEST_MPS)


_SAME_PLACE = Reach(5, 0.1)
_DOUBT = Reach(15, 0.6)
"""Another entity within this could be the one that is meant."""
_ELSEWHERE = Reach(2000, 2)


class Places(NamedTuple):
    """Where some entities are. What is not known is NaN."""

    points: Rows
    """Three rows of coordinates in metres, on a sphere, with a column for each entity."""
    altitudes_m: Rows
    kinds: Rows

    @classmethod
    def of(cls, latitudes: Rows, longitudes: Rows, altitudes_m: Rows, kinds: Rows, moves_m: Rows | None) -> "Places":
        """Places in degrees, each moved north, east and down by `moves_m`."""
        with np.errstate(all="ignore"):
            angles = np.radians([latitudes, longitudes])
            (sin_lat, sin_lon), (cos_lat, cos_lon) = np.sin(angles), np.cos(angles)
            north, east, down = (0, 0, 0) if moves_m is None else moves_m
            outward = _EARTH_RADIUS_M * cos_lat - north * sin_lat
            x, y = outward * cos_lon - east * sin_lon, outward * sin_lon + east * cos_lon
            return cls(np.array([x, y, _EARTH_RADIUS_M * sin_lat + north * cos_lat]), altitudes_m - down, kinds)

    def at(self, positions: Positions) -> "Places":
        return Places(self.points.take(positions, 1), self.altitudes_m[positions], self.kinds[positions])


def contradict(ours: Places, theirs: Places, speeds_mps: Rows, ages_seconds: Rows) -> Rows:
    """For each pair, whether they are plainly two entities: far apart, or of two kinds."""
    is_far = _distances_m(ours, theirs) > _ELSEWHERE.at(speeds_mps) + speeds_mps * ages_seconds
    verdicts: Rows = is_far | ((ours.kinds != theirs.kinds) & (ours.kinds != 0) & (theirs.kinds != 0))
    return verdicts


def sole_neighbours(ours: Places, theirs: Places, speeds_mps: Rows) -> tuple[Positions, Positions]:
    """The pairs of one kind that are in the same place, while nobody else of that kind on either side is near."""
    doubts_m = _DOUBT.at(speeds_mps)
    mine, yours, crowded_ours, crowded_theirs = _candidates(ours, theirs, doubts_m)
    one, other = ours.at(mine), theirs.at(yours)
    apart_m = np.fmax(_distances_m(one, other), np.abs(one.altitudes_m - other.altitudes_m) - _DATUM_GAP_M)
    is_near = apart_m <= doubts_m[yours]
    mine, yours, apart_m = mine[is_near], yours[is_near], apart_m[is_near]
    is_sure = (np.bincount(mine)[mine] == 1) & (np.bincount(yours)[yours] == 1)
    is_sure &= (apart_m <= _SAME_PLACE.at(speeds_mps[yours])) & ~crowded_ours[mine] & ~crowded_theirs[yours]
    return mine[is_sure], yours[is_sure]


def _distances_m(one: Places, other: Places) -> Rows:
    distances: Rows = np.sqrt(((one.points - other.points) ** 2).sum(axis=0))
    return distances


def _candidates(ours: Places, theirs: Places, radii_m: Rows) -> tuple[Positions, Positions, Rows, Rows]:
    """Pairs of one kind that may be within `radii_m`, and for each side a flag for those in a crowd.

    Our entities are sorted into narrow strips of a map, end to end, so that those near a place are a few runs.
    """
    crowded_ours, crowded_theirs = np.zeros(len(ours.kinds), bool), np.zeros(len(theirs.kinds), bool)
    placed, seekers = _placed(ours), _placed(theirs)
    if not (len(placed) and len(seekers)):
        return placed[:0], seekers[:0], crowded_ours, crowded_theirs
    # The map is seen along the axis that points most nearly up. It shortens distances, so it misses no neighbour.
    along, across = np.abs(ours.points[:, placed[len(placed) // 2]]).argsort()[:2]
    marks = _marks(ours.kinds[placed], ours.points[across, placed] // _STRIP_WIDTH_M, ours.points[along, placed])
    order = marks.argsort()
    placed, marks = placed[order], marks[order]

    middles, radii = theirs.points[across, seekers], radii_m[seekers]
    firsts, lasts = (((middles + side * radii) // _STRIP_WIDTH_M).astype(np.int64) for side in (-1, 1))
    whose, strips = _runs(firsts, lasts - firsts + 1)
    seekers, radii = seekers[whose], radii[whose]
    centres = _marks(theirs.kinds[seekers], strips, theirs.points[along, seekers])
    starts, ends = marks.searchsorted(centres - radii), marks.searchsorted(centres + radii)
    if (is_crowd := ends - starts > _CROWD_COUNT).any():
        edges = [np.bincount(each[is_crowd], minlength=len(placed) + 1) for each in (starts, ends)]
        crowded_ours[placed], crowded_theirs[seekers[is_crowd]] = (edges[0] - edges[1]).cumsum()[:-1] > 0, True
    whose, found = _runs(starts, (ends - starts) * ~is_crowd)
    return placed[found], seekers[whose], crowded_ours, crowded_theirs


def _placed(places: Places) -> Positions:
    """Those whose kind and place are known."""
    return np.flatnonzero((np.abs(places.points).max(axis=0) < 1.5 * _EARTH_RADIUS_M) & (places.kinds != 0))


def _marks(kinds: Rows, strips: Rows, along_m: Rows) -> Rows:
    """One number that sorts by kind, then strip, then place along the strip."""
    marks: Rows = (kinds.astype(float) * _STRIP_COUNT + strips) * _STRIP_LENGTH_M + along_m
    return marks


def _runs(starts: Positions, counts: Positions) -> tuple[Positions, Positions]:
    """The runs of so many numbers from each start, end to end: which run each number is of, and the number."""
    whose = np.arange(len(counts)).repeat(counts)
    return whose, np.arange(len(whose)) + (starts - counts.cumsum() + counts)[whose]

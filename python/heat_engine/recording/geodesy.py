"""Places on WGS 84."""

from math import atan2, cos, degrees, dist, hypot, isfinite, radians, sin, sqrt
from typing import Any, NamedTuple

from heat_engine.schema import LLAPosition, WorldPositionComponent

_RADIUS_M = 6_378_137.0
_FLATTENING = 1 / 298.257223563
_ECCENTRICITY_SQUARED = _FLATTENING * (2 - _FLATTENING)


class Place(NamedTuple):
    """Degrees and metres, with the altitude on whichever datum its source uses."""

    latitude: float
    longitude: float
    altitude: float | None


def is_on_earth(latitude: Any, longitude: Any) -> Any:
    """For two numbers, or two arrays of them. NaN is not."""
    return (abs(latitude) <= 90) & (abs(longitude) <= 360)


def place_of(position: object) -> Place | None:
    # A source may give a shot any payload, and the `position` of some is not on the earth.
    if not isinstance(position, LLAPosition | WorldPositionComponent):
        return None
    if not (position.HasField("latitude") and position.HasField("longitude")):
        return None
    if not is_on_earth(position.latitude, position.longitude):
        return None
    has_altitude = position.HasField("altitude") and isfinite(position.altitude)
    return Place(position.latitude, position.longitude, position.altitude if has_altitude else None)


def distance_m(one: Place, other: Place) -> float:
    """In a straight line, or on the level if an altitude is unknown."""
    if one.altitude is None or other.altitude is None:
        one, other = one._replace(altitude=0), other._replace(altitude=0)
    return dist(to_earth_axes(one), to_earth_axes(other))


def to_earth_axes(place: Place) -> tuple[float, float, float]:
    latitude, longitude, altitude = radians(place.latitude), radians(place.longitude), place.altitude or 0
    normal_m = _normal_m(latitude)
    across_m = (normal_m + altitude) * cos(latitude)
    up_m = (normal_m * (1 - _ECCENTRICITY_SQUARED) + altitude) * sin(latitude)
    return across_m * cos(longitude), across_m * sin(longitude), up_m


def from_earth_axes(x: float, y: float, z: float) -> Place:
    across_m = hypot(x, y)
    latitude = atan2(z, across_m * (1 - _ECCENTRICITY_SQUARED))
    for _ in range(5):  # Each round gains two digits.
        latitude = atan2(z + _ECCENTRICITY_SQUARED * _normal_m(latitude) * sin(latitude), across_m)
    altitude = across_m * cos(latitude) + z * sin(latitude) - _RADIUS_M**2 / _normal_m(latitude)
    return Place(degrees(latitude), degrees(atan2(y, x)), altitude)


def _normal_m(latitude_rad: float) -> float:
    return _RADIUS_M / sqrt(1 - _ECCENTRICITY_SQUARED * sin(latitude_rad) ** 2)

"""Places on WGS 84."""

from typing import Any, NamedTuple


class Place(NamedTuple):
    """A point on the earth, in degrees and metres, with the altitude on whichever datum its source uses."""

    latitude: float
    longitude: float
    altitude: float | None


def is_on_earth(latitude: Any, longitude: Any) -> Any:
    """Whether a latitude and a longitude, or arrays of them, are in range. NaN is not."""
    return (abs(latitude) <= 90) & (abs(longitude) <= 360)

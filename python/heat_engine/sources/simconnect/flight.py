"""Tells a flight from a pause and from the menus, where the simulator goes on reporting an aircraft."""

import math
from enum import Enum
from typing import NamedTuple

from heat_engine.nanoseconds import NS_PER_SECOND
from heat_engine.sources.simconnect.client import Switch
from heat_engine.sources.simconnect.samples import Sample
from heat_engine.sources.simconnect.simulators import Simulator

# CAMERA STATE on the waiting screen, the world map, in the hangar and in the menus.
_MENU_CAMERAS = {Simulator.MSFS_2020: {11, 12, 13, 14, 15, 21}, Simulator.MSFS_2024: {11, 12, 13}}
# MSFS 2024 has renumbered its cameras. Above this one they are believed only as far as the aircraft bears them out.
_LAST_SURE_FLIGHT_CAMERA = 8
_MOVING_KNOTS = 1

# Latitude and longitude of the places where menus park the aircraft.
_PARKING_PLACES = ((0, 0), (0, 90))
_PARKING_RADIUS_M = 5000
_TALLEST_ROOF_FT = 3000

_LEAP_M = 5000
# A menu in mid-flight gives the aircraft back where it was. Any farther away than this is another flight.
_MENU_DRIFT_M = 300
_TOP_SPEED_M_PER_S = 2000
_LONGEST_STEP_SECONDS = 2
# After a leap, the simulator has this long to say that the flight is over.
_SETTLE_NS = NS_PER_SECOND // 2
_EARTH_RADIUS_M = 6_371_000


class Hold(Enum):
    """Why nothing is being captured."""

    WAITING = "waiting for the aircraft's data"
    PAUSED = "the simulator is paused"
    MENU = "the simulator is in a menu, or is loading"
    LEAP = "the aircraft has leapt to another place"


class FlightSample(NamedTuple):
    """A sample that is of a real flight."""

    sample: Sample
    time_ns: int
    leg: int
    """Changes after a menu, a leap or a new connection. Differences from one leg to the next are not transitions."""
    stay: int
    """Changes when the aircraft turns up in a place that it has not flown to. Each stay is a track of its own."""


class FlightFilter:
    """Lets through the samples that are of a real flight, and says why it holds back the rest."""

    def __init__(self, *, skip_menus: bool) -> None:
        self.latest: FlightSample | None = None
        self._skip_menus = skip_menus
        self._simulator = Simulator.OTHER
        self._on: set[Switch] = {Switch.Sim}
        self._verdict: Hold | None = Hold.WAITING
        self._leg = 0
        self._stay = 0
        self._last_placed: FlightSample | None = None
        """The last sample whose place is known, even from before a menu or a lost connection."""
        self._has_been_in_menu = False
        self._last: FlightSample | None = None
        """What the next sample should follow on from."""
        self._since_leap: FlightSample | None = None
        self._leap_ns = 0

    @property
    def hold(self) -> Hold | None:
        """Why no flight is going on, or None during one."""
        return self._declared_hold() or self._verdict

    @property
    def is_held_by_simulator(self) -> bool:
        """Whether the simulator has said that no flight is going on, so it may well send no samples."""
        return self._declared_hold() is not None

    def connect(self, simulator: Simulator) -> None:
        self._simulator = simulator
        self._on = {Switch.Sim}
        self._start_afresh()

    def end(self) -> None:
        self._verdict = Hold.WAITING

    def switch(self, switch: Switch, is_on: bool) -> None:
        if is_on:
            self._on.add(switch)
        else:
            # Pause_EX1 covers every kind of pause, so its end counts even if that of Pause never comes.
            self._on -= {switch, Switch.Pause} if switch is Switch.Pause_EX1 else {switch}
        if self._skip_menus and Switch.Sim not in self._on:
            self._has_been_in_menu = True
            self._start_afresh()
        if self._declared_hold():
            self._verdict = Hold.WAITING

    def see(self, sample: Sample, time_ns: int) -> bool:
        """Takes `sample` as the latest if it is of a flight, and says whether it is."""
        if self._declared_hold():
            return False
        flown = FlightSample(sample, time_ns, self._leg, self._stay)
        self._verdict = self._judge(flown) if self._skip_menus else None
        if self._verdict:
            self._leg += 1
            self._has_been_in_menu |= self._verdict is Hold.MENU
            return False
        self._stay += self._is_elsewhere(flown)
        self.latest = flown = flown._replace(stay=self._stay)
        # Any place at all would follow on from an unknown one.
        if all(map(math.isfinite, _place(sample))):
            self._last = self._last_placed = flown
            self._has_been_in_menu = False
        self._since_leap = None
        return True

    def is_paused_at(self, sample: Sample) -> bool:
        """Whether a flight is paused, and `sample` is of it and not of a made-up place."""
        return self.hold is Hold.PAUSED and not (self._skip_menus and self._is_menu(sample, follows_on=False))

    def _is_elsewhere(self, flown: FlightSample) -> bool:
        """Whether a new leg begins too far from where the last one ended for the two to be one track."""
        last = self._last_placed
        if last is None or last.leg == flown.leg:
            return False
        if self._has_been_in_menu:
            return _distance_m(_place(last.sample), _place(flown.sample)) > _MENU_DRIFT_M
        return _is_leap(last, flown)

    def _start_afresh(self) -> None:
        self._leg += 1
        self._last = self._since_leap = None

    def _declared_hold(self) -> Hold | None:
        if self._skip_menus and Switch.Sim not in self._on:
            return Hold.MENU
        return Hold.PAUSED if self._on - {Switch.Sim} else None

    def _judge(self, flown: FlightSample) -> Hold | None:
        follows_on = self._last is not None and not _is_leap(self._last, flown)
        if self._is_menu(flown.sample, follows_on):
            self._since_leap = None
            return Hold.MENU
        if follows_on or self._last is None:
            return None
        if self._since_leap is None or _is_leap(self._since_leap, flown):
            self._leap_ns = flown.time_ns
        self._since_leap = flown
        return Hold.LEAP if flown.time_ns - self._leap_ns < _SETTLE_NS else None

    def _is_menu(self, sample: Sample, follows_on: bool) -> bool:
        camera = sample.whole("context", "camera")
        if camera in _MENU_CAMERAS.get(self._simulator, ()):
            return True
        if (
            sample.flag("aircraft", "on_ground")
            and sample.number("aircraft", "altitude_above_ground") > _TALLEST_ROOF_FT
        ):
            return True
        if follows_on:
            return False
        if any(_distance_m(_place(sample), place) < _PARKING_RADIUS_M for place in _PARKING_PLACES):
            return True
        is_doubtful = self._simulator is Simulator.MSFS_2024 and (camera or 0) > _LAST_SURE_FLIGHT_CAMERA
        return is_doubtful and sample.number("dynamics", "ground_speed") < _MOVING_KNOTS


def simulation_rate(sample: Sample) -> float:
    rate = sample.number("context", "simulation_rate")
    return rate if 0 < rate <= 1024 else 1


def _is_leap(before: FlightSample, after: FlightSample) -> bool:
    distance_m = _distance_m(_place(before.sample), _place(after.sample))
    if not distance_m > _LEAP_M or after.sample.flag("context", "is_slewing"):
        return False
    seconds = min((after.time_ns - before.time_ns) / NS_PER_SECOND, _LONGEST_STEP_SECONDS)
    return distance_m > _LEAP_M + _TOP_SPEED_M_PER_S * seconds * simulation_rate(after.sample)


def _place(sample: Sample) -> tuple[float, float]:
    return sample.number("position", "latitude"), sample.number("position", "longitude")


def _distance_m(one: tuple[float, float], other: tuple[float, float]) -> float:
    """The distance between two places.

    In a straight line, which is near enough for telling a leap. NaN if a place is unknown.
    """
    if not all(map(math.isfinite, (*one, *other))):
        return math.nan
    return _EARTH_RADIUS_M * math.dist(_on_unit_sphere(*one), _on_unit_sphere(*other))


def _on_unit_sphere(latitude_deg: float, longitude_deg: float) -> tuple[float, float, float]:
    latitude, longitude = math.radians(latitude_deg), math.radians(longitude_deg)
    return math.cos(latitude) * math.cos(longitude), math.cos(latitude) * math.sin(longitude), math.sin(latitude)

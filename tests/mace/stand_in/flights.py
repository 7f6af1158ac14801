"""The true motion of a made-up test mission. It shares no arithmetic with the survey."""

import numpy as np
import pymap3d
from pymap3d import rcurve

FRAME_SECONDS, FRAME_COUNT = 0.02, 700
SECONDS = np.arange(FRAME_COUNT)[:, None] * FRAME_SECONDS
# Four aeroplanes that weave, one that flies straight, a vehicle that weaves, and one that is parked.
IS_AIRCRAFT = np.array([1, 1, 1, 1, 1, 0, 0], bool)
ENTITY_COUNT = len(IS_AIRCRAFT)


def _turned(angle, first, second):
    matrices = np.zeros((*angle.shape, 3, 3)) + np.eye(3)
    matrices[..., first, first] = matrices[..., second, second] = np.cos(angle)
    matrices[..., second, first], matrices[..., first, second] = np.sin(angle), -np.sin(angle)
    return matrices


def _integral(rates):
    return (np.cumsum(rates, 0) - (rates + rates[0]) / 2) * FRAME_SECONDS


def _rate(values):
    return np.gradient(values, FRAME_SECONDS, axis=0, edge_order=2)


class Flights:
    """Each quantity is an array by frame and entity, in degrees, metres and seconds."""

    def __init__(self, random, *, wind_strength, is_straight):
        def wave(size, period_seconds):
            weaves = np.array([1, 1, 1, 1, 0, 1, 0]) * (not is_straight)
            return size * weaves * np.sin(2 * np.pi * SECONDS / period_seconds + random.uniform(0, 7, ENTITY_COUNT))

        heading = np.radians(np.arange(ENTITY_COUNT) * 90 + random.uniform(0, 360) + wave(16, 8))
        climb = np.radians(wave(5, 6)) * IS_AIRCRAFT
        speed = np.array([90, 85, 95, 100, 120, 12, 0]) * (1 + wave(0.04, 11))
        wind = random.uniform(4, 12, 2) * random.choice([-1, 1], 2) * wind_strength
        level = speed * np.cos(climb)
        self.air_velocity = np.array([level * np.cos(heading), level * np.sin(heading), -speed * np.sin(climb)])
        self.velocity = self.air_velocity + np.array([*wind, 0])[:, None, None] * IS_AIRCRAFT
        north, east, down = self.velocity
        roll = np.arctan2(level * _rate(heading), 9.80665 * np.cos(climb) + speed * _rate(climb)) * IS_AIRCRAFT
        pitch = climb + np.radians(3 + wave(1.5, 5)) * IS_AIRCRAFT
        self.heading, self.pitch, self.roll = np.degrees(heading) % 360, np.degrees(pitch), np.degrees(roll)
        self.climb, self.turn_rate, self.airspeed = np.degrees(climb), np.degrees(_rate(heading)), speed
        self.ground_speed, self.course = np.hypot(north, east), np.degrees(np.arctan2(east, north)) % 360

        start = random.uniform(15, 60) * random.choice([-1, 1]) + np.arange(ENTITY_COUNT) / 50
        self.altitude = np.where(IS_AIRCRAFT, 3000, 200) - _integral(down)
        self.latitude = start + np.degrees(_integral(north / (rcurve.meridian(start) + self.altitude)))
        parallel = (rcurve.transverse(self.latitude) + self.altitude) * np.cos(np.radians(self.latitude))
        self.longitude = random.uniform(-170, 170) + np.degrees(_integral(east / parallel))

        body = np.moveaxis(_turned(heading, 0, 1) @ _turned(pitch, 2, 0) @ _turned(roll, 1, 2), (-1, -2), (0, 1))
        self.body_velocity = (body * self.velocity).sum(1)
        self.geocentric_velocity = self._geocentric(self.velocity)
        x, y, z = map(self._geocentric, body)
        self.dis_angles = np.array([np.arctan2(x[1], x[0]), -np.arcsin(x[2]), np.arctan2(y[2], z[2])])
        # The sea stands 30 m above the ellipsoid here.
        self.dis_position = np.array(pymap3d.geodetic2ecef(self.latitude, self.longitude, self.altitude + 30))

    def _geocentric(self, vectors):
        north, east, down = vectors
        return np.array(pymap3d.enu2uvw(east, north, -down, self.latitude, self.longitude))

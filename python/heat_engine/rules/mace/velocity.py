"""The forms in which a binding table may give velocity, and turning each into north, east and down."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from heat_engine.engine import Rows

CELLS = ("velocity_north", "velocity_east", "velocity_down")

OTHER_ENTRIES = {
    "velocity_geocentric_x": ("velocity_north", "m/s"),
    "velocity_geocentric_y": ("velocity_east", "m/s"),
    "velocity_geocentric_z": ("velocity_down", "m/s"),
    "velocity_body_forward": ("velocity_north", "m/s"),
    "velocity_body_right": ("velocity_east", "m/s"),
    "velocity_body_down": ("velocity_down", "m/s"),
    "velocity_speed": ("velocity_north", "m/s"),
    "velocity_course": ("velocity_east", "deg"),
    "velocity_climb_angle": ("velocity_down", "deg"),
}
"""Entries of the binding table that travel in one of CELLS, each with that cell and its own unit."""

GEOCENTRIC = ("velocity_geocentric_x", "velocity_geocentric_y", "velocity_geocentric_z")
BODY = ("velocity_body_forward", "velocity_body_right", "velocity_body_down")
ATTITUDE = ("heading", "pitch", "roll")


def local_axes(latitude_degrees: Rows, longitude_degrees: Rows) -> Rows:
    """For each place, a matrix whose rows are north, east and down as geocentric vectors."""
    latitude, longitude = np.radians(latitude_degrees), np.radians(longitude_degrees)
    up = np.stack([np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)], -1)
    east = np.stack([-np.sin(longitude), np.cos(longitude), np.zeros_like(longitude)], -1)
    return np.stack([np.cross(up, east), east, -up], -2)


def body_axes(heading_degrees: Rows, pitch_degrees: Rows, roll_degrees: Rows) -> Rows:
    """For each attitude, a matrix whose rows are forward, right and down as vectors of north, east and down."""
    heading, pitch, roll = np.radians(heading_degrees), np.radians(pitch_degrees), np.radians(roll_degrees)[:, None]
    forward = np.stack([np.cos(pitch) * np.cos(heading), np.cos(pitch) * np.sin(heading), -np.sin(pitch)], -1)
    level_right = np.stack([-np.sin(heading), np.cos(heading), np.zeros_like(heading)], -1)
    right = np.cos(roll) * level_right + np.sin(roll) * np.cross(forward, level_right)
    return np.stack([forward, right, np.cross(forward, right)], -2)


def _from_geocentric(x: Rows, y: Rows, z: Rows, latitude: Rows, longitude: Rows) -> Rows:
    return np.asarray(np.einsum("nij,jn->in", local_axes(latitude, longitude), [x, y, z]))


def _from_body(forward: Rows, right: Rows, down: Rows, *attitude: Rows) -> Rows:
    return np.asarray(np.einsum("nij,in->jn", body_axes(*attitude), [forward, right, down]))


def _from_course(course: Rows, ground_speed: Rows, down: Rows | None = None) -> Rows:
    level = [ground_speed * np.cos(np.radians(course)), ground_speed * np.sin(np.radians(course))]
    return np.array(level if down is None else [*level, down])


def _from_speed_and_climb(course: Rows, speed: Rows, climb: Rows) -> Rows:
    return _from_course(course, speed * np.cos(np.radians(climb)), -speed * np.sin(np.radians(climb)))


def _from_speed_and_down(course: Rows, speed: Rows, down: Rows) -> Rows:
    return _from_course(course, np.sqrt(np.maximum(speed**2 - down**2, 0)), down)


def _from_course_and_climb(course: Rows, climb: Rows, ground_speed: Rows) -> Rows:
    return _from_course(course, ground_speed, -ground_speed * np.tan(np.radians(climb)))


@dataclass(frozen=True)
class Form:
    """One way to give velocity."""

    inputs: tuple[str, ...]
    """The entries of the table `entities` that it is worked out from."""
    convert: Callable[..., Rows]
    """From those, in their own units, to a row for each of `cells`."""
    cells: tuple[str, ...] = CELLS


_FORMS = (
    Form((*GEOCENTRIC, "latitude", "longitude"), _from_geocentric),
    Form((*BODY, *ATTITUDE), _from_body),
    Form(("velocity_course", "ground_speed"), _from_course, CELLS[:2]),
    Form(("velocity_course", "ground_speed", "velocity_down"), _from_course),
    Form(("velocity_course", "velocity_climb_angle", "ground_speed"), _from_course_and_climb),
    Form(("velocity_course", "velocity_speed", "velocity_climb_angle"), _from_speed_and_climb),
    Form(("velocity_course", "velocity_speed", "velocity_down"), _from_speed_and_down),
)


def form_of(bound: Collection[str]) -> Form:
    """The form that the `bound` entries of the table `entities` give. A ValueError says why they give none."""
    entries = {*CELLS, *OTHER_ENTRIES}
    given = entries.intersection(bound)
    fitting = [form for form in _FORMS if given <= set(form.inputs)]
    if not fitting:
        raise ValueError(f"{', '.join(sorted(given))} are not one form of velocity")
    form = min(fitting, key=lambda form: len(entries.intersection(form.inputs) - given))
    if lacking := [f"entities.{name}" for name in form.inputs if name not in bound]:
        raise ValueError(f"this form of velocity also needs {', '.join(lacking)}")
    return form

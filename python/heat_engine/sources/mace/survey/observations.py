"""What the plug-in saw in a survey.

It writes a JSON object on each line, of the kind that `line` names:

scales   the unit and names of the entries for the mission's time, latitude, longitude and altitude
entity   one subject. Subjects are numbered in order, and the mission itself comes after the last
member   a path that leads to a value. Members are numbered in order
frame    the mission's time and each subject's place as a frame ended
walk     one reading of a subject: the members that have changed, and those that were not read within the frame
limits   how many walks were cut short, and which paths were given up
end      the `fault` that ended the survey, if any
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from heat_engine.engine import Rows, units
from heat_engine.errors import SourceError
from heat_engine.rules.mace.cells import Kind
from heat_engine.sources.mace.survey.tracks import Track

Value: TypeAlias = float | bool | str

PLACE_IN_LIST = re.compile(r"\[#?(\d+)\]")
"""In a path, `[2]` is the third element of a list, and `[#2]` of a collection that has no indexer."""


class Member(NamedTuple):
    path: str
    type: str
    kind: Kind
    """KEY is another entity, and its value is that entity's id."""
    names: list[str]
    """Those of an enum."""

    @property
    def is_single(self) -> bool:
        """Whether an entity has only one of it. A place in a list of numbers counts, as a vector may be one."""
        path = re.sub(r"\[\d+\]$", "", self.path) if self.kind is Kind.NUMBER else self.path
        return not PLACE_IN_LIST.search(path)


@dataclass(eq=False)
class Subject:
    """An entity that was surveyed, or the mission."""

    name: str
    traits: dict[str, str] = field(default_factory=dict)
    """MACE's own values of `key`, `kind`, `domain` and `affiliation`."""
    track: Track = field(init=False)
    walk_seconds: list[float] = field(default_factory=list)
    changes: defaultdict[str, dict[int, Value | None]] = field(default_factory=lambda: defaultdict(dict))
    """By path, its new value at each walk that found one."""
    late_walks: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    last: dict[str, Value] = field(default_factory=dict)
    """By path, its value at the end."""

    def numbers(self, path: str) -> Rows:
        """A member's value at each walk. It is NaN where it was absent, or is not of that walk's frame."""
        changes = self.changes.get(path, {})
        values = [np.nan, *(np.nan if value is None or isinstance(value, str) else value for value in changes.values())]
        numbers = np.array(values, float)[np.searchsorted(list(changes), np.arange(len(self.walk_seconds)), "right")]
        numbers[self.late_walks.get(path, [])] = np.nan
        return numbers


@dataclass
class Observations:
    entities: list[Subject] = field(default_factory=list)
    mission: Subject = field(default_factory=lambda: Subject("the mission"))
    members: dict[str, Member] = field(default_factory=dict)
    cut_count: int = 0
    """How many walks reached the limit of time or size."""
    skipped: dict[str, str] = field(default_factory=dict)
    """By path, why the plug-in gave up reading it."""

    def single(self, kind: Kind) -> list[str]:
        """The paths of that kind of which an entity has one."""
        found = (path for path, member in self.members.items() if member.kind is kind and member.is_single)
        return [path for path in found if any(path in entity.changes for entity in self.entities)]

    def samples(self, path: str, most: int = 4) -> str:
        """A few of a member's values, for a person to judge."""
        texts: dict[str, str] = {}
        for subject in [*self.entities, self.mission]:
            if values := [value for value in subject.changes.get(path, {}).values() if value is not None]:
                ends = dict.fromkeys(map(value_text, (values[0], values[-1])))
                texts.setdefault(" to ".join(ends), subject.name)
        return "; ".join(f"{name}: {text}" for text, name in list(texts.items())[:most])


def value_text(value: Value) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def read_observations(lines: Iterable[str]) -> Observations:
    by_kind: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    try:
        for line in map(json.loads, lines):
            by_kind[line.pop("line")].append(line)
        if fault := by_kind["end"][0]["fault"]:
            raise SourceError(f"MACE could not be surveyed: {fault}")
        return _assembled(by_kind)
    except (ValueError, LookupError, TypeError) as error:
        raise SourceError(f"the plug-in's survey cannot be read ({error}): run `heat mace install`") from None


def _assembled(lines: dict[str, list[dict[str, Any]]]) -> Observations:
    members = [Member(one["path"], one["type"], Kind(one["kind"]), one["names"]) for one in lines["member"]]
    entities = [Subject(one.pop("name") or one["key"], one) for one in lines["entity"]]
    found = Observations(entities, members={member.path: member for member in members}, **lines["limits"][0])
    time_scale, *place_scales = map(_factor, lines["scales"][0]["scales"], ("s", "deg", "deg", "m"))
    frames = lines["frame"]
    times = np.array([frame["time"] for frame in frames], float)
    places = np.array([frame["places"] for frame in frames], float).reshape(len(frames), -1, 3) * place_scales
    utc_seconds = np.array([frame["utc_seconds"] for frame in frames])
    if not times[-1] > times[0] or np.any(np.diff(times) < 0):
        raise SourceError("the mission's time stood still or went back: it must run for the whole survey")
    for number, entity in enumerate(entities):
        entity.track = Track((times - times[0]) * time_scale, utc_seconds, places[:, number])
    for walk in lines["walk"]:
        subject = [*entities, found.mission][walk["subject"]]
        for number, value in walk["changes"].items():
            subject.changes[members[int(number)].path][len(subject.walk_seconds)] = value
        for number in walk["late"]:
            subject.late_walks[members[number].path].append(len(subject.walk_seconds))
        subject.walk_seconds.append(((walk["time"] or np.nan) - times[0]) * time_scale)
    for subject in [*entities, found.mission]:
        ends = {path: next(reversed(changes.values())) for path, changes in subject.changes.items()}
        subject.last = {path: value for path, value in ends.items() if value is not None}
    return found


def _factor(unit_and_names: list[str], own_unit: str) -> float:
    unit, names = map(str.lower, unit_and_names)
    return units.conversion(unit or own_unit, own_unit).scale * (-1 if "negate" in names else 1)

"""Engagements: who fired what at whom, and what came of it."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from math import isfinite
from typing import Any, TypeVar

from heat_engine import schema
from heat_engine.recording.events import Occurrence, Party
from heat_engine.recording.geodesy import Place, distance_m, place_of
from heat_engine.recording.names import dis_type_text, stated_label
from heat_engine.recording.shots import Shot

_T = TypeVar("_T")

_SIDES = frozenset({"FRIENDLY", "HOSTILE", "NEUTRAL"})


class Outcome(StrEnum):
    """Where stations disagree, the earlier in this list holds."""

    KILL = "KILL"
    """Its hit says so, or it was the last to hit an entity that turned killed within five seconds.

    If nothing hit that entity, a shot that was aimed at it and went off within 50 m will do.
    """
    HIT = "HIT"
    INTERCEPT = "INTERCEPT"
    """It struck only other munitions."""
    INTERCEPTED = "INTERCEPTED"
    """It was struck itself, and hit nothing."""
    DUD = "DUD"
    MISS = "MISS"
    IN_FLIGHT = "IN_FLIGHT"
    """Its session or the selection ended first."""
    UNKNOWN = "UNKNOWN"
    """The shot has no id to follow, or its id went to another shot."""


@dataclass(frozen=True, slots=True)
class Engagement:
    """One shot. A detonation or hit whose shot was not recorded, such as a mine's, has one too, with no `fired_ns`."""

    stations: tuple[str, ...]
    """All that saw it. The ids are those of the first."""
    fired_ns: int | None
    impact_ns: int | None
    shooter: Party | None
    operator: str | None
    target: Party | None
    """What it was aimed at or, if that is not known, what it struck."""
    victims: tuple[Party, ...]
    friendly_fire: bool | None
    """Whether the target or a victim was on the shooter's side. None if the sides are not known."""
    weapon: str | None
    munition: str | None
    munition_id: int | None
    rounds: int | None
    range_m: float | None
    """From shooter to target as it was fired."""
    time_of_flight_seconds: float | None
    outcome: Outcome
    result: str | None
    """What the detonation says, as a value of DetonationResult."""
    damage: float | None
    """The sum of its hits, where 1 is a victim's full health."""
    origin: Place | None
    impact: Place | None

    @property
    def time_ns(self) -> int:
        """When it was fired, or else when it struck."""
        return (self.impact_ns or 0) if self.fired_ns is None else self.fired_ns


def engagements_of(shots: Iterable[Shot]) -> list[Engagement]:
    """Those that concern a selected entity, in time order. A shot that several stations saw is there once."""
    found = []
    for group in _same_shots(shots):
        views = [_engagement(shot) for shot in group]
        parties = [party for view in views for party in (view.shooter, view.target, *view.victims) if party]
        parties += [party for shot in group if shot.fired for party in shot.fired.parties.values()]
        if not parties or any(party._is_selected for party in parties):
            found.append(_merged(views))
    return sorted(found, key=lambda engagement: engagement.time_ns)


def _same_shots(shots: Iterable[Shot]) -> list[list[Shot]]:
    groups: list[list[Shot]] = []
    by_sighting: dict[Hashable, list[Shot]] = {}
    for shot in sorted(shots, key=lambda shot: shot.fired is None):
        # Two shots that were both seen fired are the same only if their firing is.
        group = _first(map(by_sighting.get, shot.sightings[:1] if shot.fired else shot.sightings))
        if group is None:
            groups.append(group := [])
        group.append(shot)
        for sighting in shot.sightings:
            by_sighting.setdefault(sighting, group)
    return groups


def _merged(views: list[Engagement]) -> Engagement:
    """The view that knows most of the outcome, with what only the others know."""
    if len(views) == 1:
        return views[0]
    views = sorted(views, key=lambda view: (list(Outcome).index(view.outcome), view.fired_ns is None))
    known: dict[str, Any] = {f.name: _first(getattr(view, f.name) for view in views) for f in fields(Engagement)}
    return replace(Engagement(**known), stations=tuple(dict.fromkeys(view.stations[0] for view in views)))


def _engagement(shot: Shot) -> Engagement:
    fired, detonation, hits = shot.fired, shot.detonation, [hit.occurrence for hit in shot.hits]
    ends = [*filter(None, [detonation]), *hits]
    reports = [*filter(None, [fired]), *ends]
    victims = tuple(dict.fromkeys(hit.entity for hit in hits if hit.entity))
    target = _first([*(report.parties.get("target_entity_id") for report in reports), *victims])
    munition = _first(r.parties.get("bullet_entity_id") or r.parties.get("munition_entity_id") for r in reports)
    munition_name, marking = _first(_stated(reports, "munition_name")), munition.name if munition else None
    dis_type = _first(map(dis_type_text, _stated(reports, "munition_type")))
    origin = _first([*map(place_of, _stated([fired], "position")), shot.shooter_place])
    impact = _first(map(place_of, _stated(ends, "position")))
    damage = [value for value in _stated(hits, "damage") if isfinite(value)]
    return Engagement(
        stations=(shot.station,),
        fired_ns=fired.time_ns if fired else None,
        impact_ns=ends[0].time_ns if ends else None,
        shooter=shot.shooter,
        operator=shot.operator,
        target=target,
        victims=victims,
        friendly_fire=_is_friendly_fire(shot, target),
        weapon=_first(_stated([fired], "weapon_name")) or munition_name or dis_type or marking,
        munition=munition_name or marking or dis_type,
        munition_id=munition.id if munition else None,
        rounds=_first(_stated(reports, "quantity")),
        range_m=_range_m(shot, origin),
        time_of_flight_seconds=_time_of_flight_seconds(fired, ends),
        outcome=_outcome(shot),
        result=stated_label(schema.DetonationResult, _first(_stated([detonation], "result")) or 0),
        damage=sum(damage) if damage else None,
        origin=origin,
        impact=impact,
    )


def _outcome(shot: Shot) -> Outcome:
    result = _first(_stated([shot.detonation], "result"))
    if shot.blast and shot.blast.has_killed:
        return Outcome.KILL
    if hits := [hit for hit in shot.hits if not hit.is_on_munition]:
        return Outcome.KILL if any(hit.has_killed for hit in hits) else Outcome.HIT
    if shot.hits:
        return Outcome.INTERCEPT
    if shot.is_intercepted:
        return Outcome.INTERCEPTED
    if shot.detonation is None:
        return Outcome.IN_FLIGHT if shot.is_traceable and shot.fired else Outcome.UNKNOWN
    if result == schema.DETONATION_RESULT_ENTITY_IMPACT and shot.detonation.verb != "MISSED":
        return Outcome.HIT
    return Outcome.DUD if result == schema.DETONATION_RESULT_DUD else Outcome.MISS


def _is_friendly_fire(shot: Shot, target: Party | None) -> bool | None:
    shooter = shot.shooter
    if shooter is None or shooter.side not in _SIDES:
        return None
    struck = [hit.occurrence.entity for hit in shot.hits if not hit.is_on_munition]
    munitions = [hit.occurrence.entity for hit in shot.hits if hit.is_on_munition]
    others = [party for party in (target, *struck) if party and party.id != shooter.id]
    sides = {party.side for party in others if party not in munitions or party.side != shooter.side} & _SIDES
    return shooter.side in sides if sides else None


def _range_m(shot: Shot, origin: Place | None) -> float | None:
    if origin and shot.target_place:
        return distance_m(origin, shot.target_place)
    # DIS senders write 0 for a range that they do not know.
    if stated := _first(value for value in _stated([shot.fired], "range") if value > 0 and isfinite(value)):
        return float(stated)
    aim = _first(map(place_of, _stated([shot.fired], "target_position")))
    return distance_m(origin, aim) if origin and aim else None


def _time_of_flight_seconds(fired: Occurrence | None, ends: list[Occurrence]) -> float | None:
    if (stated := _first(value for value in _stated(ends, "time_of_flight") if isfinite(value))) is not None:
        return float(stated)
    if not (fired and ends):
        return None
    # Simulation time leaves out pauses.
    began, ended = fired.simulation_time_seconds, ends[0].simulation_time_seconds
    if began is not None and ended is not None and isfinite(ended - began) and ended >= began:
        return ended - began
    return (ends[0].time_ns - fired.time_ns) / 1e9


def _stated(reports: Iterable[Occurrence | None], name: str) -> Iterator[Any]:
    """The values that the payloads give for a field."""
    for payload in (report.payload for report in reports if report and report.payload is not None):
        if name in payload.DESCRIPTOR.fields_by_name and payload.HasField(name) and getattr(payload, name) != "":
            yield getattr(payload, name)


def _first(candidates: Iterable[_T | None]) -> _T | None:
    return next((candidate for candidate in candidates if candidate is not None), None)

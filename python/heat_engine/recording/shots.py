"""Joins each shot to its detonation and hits, as a station's occurrences go by."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from heat_engine import schema
from heat_engine.recording.events import Occurrence, Party, dis_event_key
from heat_engine.recording.geodesy import Place, distance_m, place_of
from heat_engine.recording.state import component, operator_of

WEAPON_VERBS = frozenset({"FIRED", "DETONATION", "MISSED", "HIT"})

_AFTERMATH_NS = 10 * 10**9
"""For this long after a munition's last detonation or hit, another with its id is its own, as in a burst."""
_KILL_DELAY_NS = 5 * 10**9
"""DIS shows damage only in the victim's next report, which a heartbeat brings within this time."""
_KILL_LEAD_NS = 10**9
"""That report may also overtake the detonation."""
_BLAST_RADIUS_M = 50
"""A detonation this near its target may have killed it, though no hit was reported."""

StateOf = Callable[[int], schema.Entity | None]
"""Gives an entity of the occurrence's station, as it is at the occurrence's time."""


@dataclass(slots=True)
class Hit:
    occurrence: Occurrence
    victim: Party | None
    is_on_munition: bool
    has_killed: bool


@dataclass(slots=True, eq=False)
class Shot:
    """All that one station reported of one munition. The firing itself may not be among that."""

    station: str
    fired: Occurrence | None = None
    detonation: Occurrence | None = None
    hits: list[Hit] = field(default_factory=list)
    shooter: Party | None = None
    operator: str | None = None
    shooter_place: Place | None = None
    target_place: Place | None = None
    last_impact_ns: int | None = None
    is_traceable: bool = True
    """Whether a detonation could still be joined to it."""
    is_intercepted: bool = False
    blast: Hit | None = None
    """Its detonation, if that was near its target."""
    sightings: list[Hashable] = field(default_factory=list)
    """Equal to those of another station's shot where the two saw the same thing."""


class Shots:
    def __init__(self) -> None:
        self.all: list[Shot] = []
        self._latest: dict[str, dict[Hashable, Shot]] = defaultdict(dict)
        """By station, and then by munition id and by DIS event id. Sources reuse both."""
        self._kills: list[tuple[int, int]] = []

    def restart(self, station: str) -> None:
        """Nothing of a new capture session belongs to a shot of the one before."""
        self._latest.pop(station, None)

    def add(self, occurrence: Occurrence, state_of: StateOf, sighting: Hashable | None) -> None:
        if occurrence.verb == "FIRED":
            shot = self._begin(occurrence, occurrence.entity, state_of)
            shot.fired = occurrence
            if target := occurrence.parties.get("target_entity_id"):
                shot.target_place = place_of(component(state_of(target.id), "world_position"))
        else:
            shot = self._find(occurrence) or self._begin(occurrence, None, state_of)
            if shot.shooter is None and (shooter := occurrence.parties.get("firing_entity_id")):
                shot.shooter, shot.operator = shooter, operator_of(state_of(shooter.id))
            shot.last_impact_ns = occurrence.time_ns
            if occurrence.verb == "HIT":
                self._add_hit(shot, occurrence, state_of)
            elif shot.detonation is None:
                shot.detonation, shot.blast = occurrence, _blast(shot, occurrence, state_of)
        if sighting is not None:
            shot.sightings.append(sighting)

    def add_kills(self, kills: Iterable[tuple[int, int]]) -> None:
        """The life and time of entities whose health turned to killed."""
        self._kills += kills

    def credit_kills(self) -> None:
        """Gives each death that no hit claims to the last hit before it, or else to one just after it.

        Only if there is neither does a blast count as a hit.
        """
        hits = _by_victim(hit for shot in self.all for hit in shot.hits if not hit.is_on_munition)
        blasts = _by_victim(shot.blast for shot in self.all if shot.blast)
        for life, killed_ns in self._kills:
            near = _around(hits.get(life, []), killed_ns) or _around(blasts.get(life, []), killed_ns)
            if near and not any(hit.has_killed for hit in near):
                near[max(0, bisect_right(near, killed_ns, key=_time_ns) - 1)].has_killed = True

    def _begin(self, occurrence: Occurrence, shooter: Party | None, state_of: StateOf) -> Shot:
        keys, latest = _keys(occurrence), self._latest[occurrence.station]
        state = state_of(shooter.id) if shooter else None
        place = place_of(component(state, "world_position"))
        shot = Shot(occurrence.station, shooter=shooter, operator=operator_of(state), shooter_place=place)
        shot.is_traceable = bool(keys)
        if keys and (superseded := latest.get(keys[0])):
            superseded.is_traceable = False
        latest.update(dict.fromkeys(keys, shot))
        self.all.append(shot)
        return shot

    def _find(self, occurrence: Occurrence) -> Shot | None:
        for shot in filter(None, map(self._latest[occurrence.station].get, _keys(occurrence))):
            if shot.detonation is None and shot.fired:
                return shot
            if shot.last_impact_ns is not None and occurrence.time_ns - shot.last_impact_ns <= _AFTERMATH_NS:
                return shot
        return None

    def _add_hit(self, shot: Shot, occurrence: Occurrence, state_of: StateOf) -> None:
        victim, is_on_munition = occurrence.entity, False
        if victim:
            victims_shot = self._latest[occurrence.station].get(victim.id)
            if victims_shot is shot:
                return  # A munition's own blast damages it.
            unit = component(state_of(victim.id), "unit_type")
            is_on_munition = unit.kind == schema.UNIT_KIND_MUNITION if unit and unit.kind else bool(victims_shot)
            if is_on_munition and victims_shot and not _ended_before(victims_shot, occurrence.time_ns):
                victims_shot.is_intercepted = True
        shot.hits.append(Hit(occurrence, victim, is_on_munition, bool(getattr(occurrence.payload, "killed", False))))


def _blast(shot: Shot, detonation: Occurrence, state_of: StateOf) -> Hit | None:
    target = (shot.fired and shot.fired.parties.get("target_entity_id")) or detonation.parties.get("target_entity_id")
    here = place_of(getattr(detonation.payload, "position", None))
    if not (target and here) or getattr(detonation.payload, "result", None) == schema.DETONATION_RESULT_DUD:
        return None
    state = state_of(target.id)
    there, unit = place_of(component(state, "world_position")), component(state, "unit_type")
    # A spent missile turns killed by itself.
    if not there or distance_m(here, there) > _BLAST_RADIUS_M or (unit and unit.kind == schema.UNIT_KIND_MUNITION):
        return None
    return Hit(detonation, target, is_on_munition=False, has_killed=False)


def _by_victim(hits: Iterable[Hit]) -> dict[int | None, list[Hit]]:
    """By life, and in time order."""
    found = defaultdict(list)
    for hit in sorted(hits, key=_time_ns):
        if hit.victim:
            found[hit.victim._life].append(hit)
    return found


def _around(hits: list[Hit], killed_ns: int) -> list[Hit]:
    first = bisect_left(hits, killed_ns - _KILL_DELAY_NS, key=_time_ns)
    return hits[first : bisect_right(hits, killed_ns + _KILL_LEAD_NS, key=_time_ns)]


def _ended_before(shot: Shot, time_ns: int) -> bool:
    return shot.detonation is not None and shot.detonation.time_ns < time_ns


def _time_ns(hit: Hit) -> int:
    return hit.occurrence.time_ns


def _keys(occurrence: Occurrence) -> list[Hashable]:
    """The surer first."""
    munition = occurrence.parties.get("bullet_entity_id") or occurrence.parties.get("munition_entity_id")
    return [key for key in (dis_event_key(occurrence.payload), munition and munition.id) if key]

"""Recognises a shot, a detonation or a hit that another station has already reported."""

from collections import deque
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field

from heat_engine.recording.events import Occurrence, dis_event_key
from heat_engine.recording.geodesy import distance_m, place_of

SHARED_VERBS = frozenset({"FIRED", "DETONATION", "MISSED", "HIT", "COUNTERMEASURE_DEPLOYED"})

_SAME_DIS_ID_NS = 30 * 10**9
"""A DIS event id settles it, so the stations' clocks may be far apart."""
_SAME_NAMES_NS = 10**9
_SAME_PLACE_M = 1000


@dataclass(eq=False)
class Sighting:
    """One real occurrence, as first reported."""

    first: Occurrence
    stations: set[str] = field(default_factory=set)
    is_told: bool = False
    """Whether the reader has been given one of its reports."""


class Echoes:
    """`cockpits` are the stations that see only their own aircraft, so that no two of them see the same shot."""

    def __init__(self, cockpits: Collection[str]) -> None:
        self._cockpits = frozenset(cockpits)
        self._recent: dict[Hashable, deque[Sighting]] = {}
        self._order: deque[tuple[int, list[Hashable]]] = deque()

    def sighting(self, occurrence: Occurrence) -> Sighting:
        """Gives the same object for each report of one occurrence."""
        self._forget(occurrence.time_ns - _SAME_DIS_ID_NS)
        keys = _keys(occurrence)
        candidates = (seen for key in keys for seen in self._recent.get(key, ()))
        found = next((seen for seen in candidates if self._is_echo(occurrence, seen)), None)
        if found is None:
            found = Sighting(occurrence)
            self._order.append((occurrence.time_ns, keys))
            for key in keys:
                self._recent.setdefault(key, deque()).append(found)
        found.stations.add(occurrence.station)
        return found

    def _forget(self, before_ns: int) -> None:
        while self._order and self._order[0][0] < before_ns:
            for key in self._order.popleft()[1]:
                self._recent[key].popleft()
                if not self._recent[key]:
                    del self._recent[key]

    def _is_echo(self, new: Occurrence, seen: Sighting) -> bool:
        old = seen.first
        if new.station in seen.stations or (new.station in self._cockpits and self._cockpits & seen.stations):
            return False
        if (new_id := dis_event_key(new.payload)) and (old_id := dis_event_key(old.payload)):
            return new_id == old_id
        if abs(new.time_ns - old.time_ns) > _SAME_NAMES_NS:
            return False
        targets = [occurrence.parties.get("target_entity_id") for occurrence in (new, old)]
        if len({target.name.casefold() for target in targets if target and target.name}) > 1:
            return False
        here, there = (place_of(getattr(occurrence.payload, "position", None)) for occurrence in (new, old))
        return not (here and there and distance_m(here, there) > _SAME_PLACE_M)


def _keys(occurrence: Occurrence) -> list[Hashable]:
    """Ids differ from station to station, so beside a DIS event id it is the name that counts."""
    verb = "DETONATION" if occurrence.verb == "MISSED" else occurrence.verb
    keys: list[Hashable] = [(verb, event_id)] if (event_id := dis_event_key(occurrence.payload)) else []
    shooter = occurrence.parties.get("firing_entity_id") if verb == "DETONATION" else None
    if subject := shooter or occurrence.entity:
        keys.append((verb, subject.name.casefold() if subject.name else subject.id))
    return keys

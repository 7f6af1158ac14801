"""Reads a recording once, and gives the report's page as much of it as there is room for."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from heat_engine.debrief.health import gaps_ns, session_facts
from heat_engine.debrief.tracks import Points, Tracks
from heat_engine.debrief.wording import name_of, sentence
from heat_engine.recording import Engagement, Occurrence, Outcome, Party, Place, Recording
from heat_engine.recording.names import label
from heat_engine.recording.playback import Playback, Progress, span_ns
from heat_engine.recording.state import Life
from heat_engine.schema import ForceAffiliation

_T = TypeVar("_T")

_POINT_LIMIT = 1_200_000
_ENTITY_LIMIT = 120_000
_ENGAGEMENT_LIMIT = 30_000
_EVENTS_PER_VERB_LIMIT = 8_000
_NOTE_LIMIT = 1_000
_TEXT_LIMIT = 300

_UNKNOWN = np.iinfo(np.int32).min
# The fields of a point, and how many steps the page gets to each one's unit.
_POINT_STEPS = {"time_ms": 1, "latitude": 1e6, "longitude": 1e6, "altitude": 10, "speed": 10, "heading": 1}


@dataclass
class _Sample:
    """Evenly spaced items of a stream whose length is not known."""

    items: list[Occurrence] = field(default_factory=list)
    count: int = 0
    stride: int = 1

    def add(self, item: Occurrence) -> None:
        if self.count % self.stride == 0:
            self.items.append(item)
        self.count += 1
        if len(self.items) > _EVENTS_PER_VERB_LIMIT:
            self.items, self.stride = self.items[::2], self.stride * 2


class ReportData:
    def __init__(self, recording: Recording, progress: Progress | None) -> None:
        self._recording = recording
        self._first_ns, last_ns = span_ns(recording._files, recording._selection)
        self._last_ns = max(self._first_ns, last_ns)
        self._tracks = Tracks(self._first_ns, _POINT_LIMIT)
        self._lives: list[Life] = []
        self._kills: dict[int, int] = {}
        self._events: dict[str, _Sample] = {}
        self._engagements: list[Engagement] = []
        self._read(progress)
        self._weapon_names = _weapon_names(self._engagements)

    def _read(self, progress: Progress | None) -> None:
        recording, plans = self._recording, self._recording._tables.plans
        playback = Playback(
            recording._files,
            recording._selection,
            [plans[name] for name in ("world_position", "dynamics") if name in plans],
            with_events=True,
            with_engagements=True,
            with_lives=True,
            opens_with_all=True,
        )
        for batch in playback.batches(progress=progress):
            if "world_position" in batch.tables:
                self._tracks.add(batch.tables["world_position"], batch.tables.get("dynamics"))
            for event in batch.events:
                self._events.setdefault(event.verb, _Sample()).add(event)
            self._lives += batch.lives
            self._kills |= batch.kills
            self._engagements += batch.engagements

    def packed(self, share: float) -> tuple[dict[str, Any], bytes]:
        """The facts, for JSON, and the tracks. `share` scales every limit."""
        self._tracks.thin_to(round(_POINT_LIMIT * share))
        lives = sorted(sorted(self._lives, key=_importance)[: round(_ENTITY_LIMIT * share)], key=_number)
        places = {life.number: place for place, life in enumerate(lives)}
        points = self._tracks.points()
        points = points[np.isin(points["life"], list(places))]
        point_counts = np.bincount(points["life"], minlength=max(places, default=0) + 1).tolist()
        per_verb = round(_EVENTS_PER_VERB_LIMIT * share)
        events = [event for sample in self._events.values() for event in _spaced(sample.items, per_verb)]
        shots = _most_telling(self._engagements, round(_ENGAGEMENT_LIMIT * share))
        facts = {
            "originMs": self._recording.start_time_ns // 1_000_000,
            "first": self._seconds(self._first_ns),
            "last": self._seconds(self._last_ns),
            "stations": self._recording.stations,
            "entities": [self._entity(life, point_counts[life.number]) for life in lives],
            "events": [self._event(event, places) for event in sorted(events, key=lambda event: event.time_ns)],
            "engagements": [self._engagement(shot, places) for shot in shots],
            "totals": self._totals(),
            "thinning": {"intervalMs": self._tracks.interval_ms, "kept": len(points), "seen": self._tracks.seen_count},
            **self._health(round(_NOTE_LIMIT * share)),
        }
        return _clipped(facts), _packed_points(points)

    def _seconds(self, time_ns: int | None) -> float | None:
        # Events are timed to the millisecond, so all else is too, or one could seem to come before the start.
        return None if time_ns is None else (time_ns // 1_000_000 - self._recording.start_time_ns // 1_000_000) / 1000

    def _entity(self, life: Life, point_count: int) -> dict[str, Any]:
        killed_ns = self._kills.get(life.number, life.first_time) if life.killed else None
        return {
            "name": life.entity_name or f"entity {life.entity_id}",
            "station": life.station,
            "side": life.side,
            "kind": life.kind,
            "domain": life.domain or ("AIR" if life.airframe else None),
            "type": life.type_name or life.dis_type,
            "operator": life.operator,
            "first": self._seconds(life.first_time),
            "removed": self._seconds(life.removed_time),
            "killed": self._seconds(killed_ns),
            "pointCount": point_count,
        }

    def _event(self, event: Occurrence, places: dict[int, int]) -> dict[str, Any]:
        subject = event.parties.get("firing_entity_id", event.entity) if event.verb == "DETONATION" else event.entity
        return {
            "time": self._seconds(event.time_ns),
            "verb": event.verb,
            "text": sentence(event),
            "station": event.station,
            "entity": places.get(subject._life or 0) if subject else None,
            "side": subject and subject.side,
        }

    def _engagement(self, shot: Engagement, places: dict[int, int]) -> dict[str, Any]:
        def party(who: Party | None) -> dict[str, Any] | None:
            return {"name": name_of(who), "side": who.side, "entity": places.get(who._life or 0)} if who else None

        def place(where: Place | None) -> list[float] | None:
            return [round(where.latitude, 6), round(where.longitude, 6)] if where else None

        return {
            "time": self._seconds(shot.time_ns),
            "isFired": shot.fired_ns is not None,
            "impactTime": self._seconds(shot.impact_ns),
            "shooter": party(shot.shooter),
            "operator": shot.operator,
            "target": party(shot.target),
            "victims": [name_of(victim) for victim in shot.victims[:10]],
            "weapon": self._weapon_names.get(shot.weapon, shot.weapon),
            "range": None if shot.range_m is None else round(shot.range_m),
            "flight": None if shot.time_of_flight_seconds is None else round(shot.time_of_flight_seconds, 2),
            "outcome": shot.outcome.value,
            "friendlyFire": shot.friendly_fire,
            "stations": shot.stations,
            "origin": place(shot.origin),
            "impact": place(shot.impact),
        }

    def _totals(self) -> dict[str, Any]:
        shots = self._engagements
        # One that left and came back is one unit.
        units = {
            (life.station, life.entity_id, life.side or "NO_SIDE")
            for life in self._lives
            if life.kind not in ("MUNITION", "EXPENDABLE")
        }
        return {
            "entities": len(self._lives),
            "units": len({unit[:2] for unit in units}),
            "unitsBySide": Counter(side for *_, side in units),
            "engagements": len(shots),
            "shots": sum(shot.fired_ns is not None for shot in shots),
            "outcomes": Counter(shot.outcome.value for shot in shots),
            "friendlyFire": sum(bool(shot.friendly_fire) for shot in shots),
            "events": {verb: sample.count for verb, sample in self._events.items()},
        }

    def _health(self, note_limit: int) -> dict[str, Any]:
        recording, sessions = self._recording, self._recording.sessions
        notes = sorted(((note, s.station) for s in sessions for note in s.notes), key=lambda pair: pair[0].time_ns)
        gaps = list(gaps_ns(sessions, self._last_ns))
        selection = recording._selection
        return {
            "files": [path.name for path in recording.paths],
            "fault": recording.fault,
            "selection": {
                "entities": selection.entities and list(map(str, selection.entities)),
                "sides": selection.sides and [label(ForceAffiliation, side) for side in selection.sides],
                "isWindow": selection.start_ns is not None or selection.end_ns is not None,
                "isSomeStations": len(selection.stations) < len(recording._files.stations),
            },
            "sessions": [session_facts(s) | {"start": self._seconds(s.start_time_ns)} for s in sessions[:note_limit]],
            "hasLosses": any(session.losses for session in sessions),
            "gaps": [
                {
                    "kind": kind,
                    "station": station,
                    "time": self._seconds(start),
                    "end": self._seconds(end),
                    "cause": why,
                }
                for kind, station, start, end, why in _spaced(gaps, 5 * note_limit)
            ],
            "noteCount": len(notes),
            "notes": [
                {"time": self._seconds(note.time_ns), "station": station, "kind": note.kind, "text": note.text}
                for note, station in notes[:note_limit]
            ],
        }


def _weapon_names(shots: list[Engagement]) -> dict[str | None, str]:
    """DIS gives a weapon only as a code. Where its munitions have markings, such as "TOW 2", those say more."""
    coded = (shot for shot in shots if shot.munition and re.fullmatch(r"(\d+\.){6}\d+", shot.weapon or ""))
    stems = ((shot.weapon, re.sub(r" \d+$", "", shot.munition or "")) for shot in coded if shot.munition != shot.weapon)
    found = Counter(stems).most_common()
    return {code: stem for (code, stem), count in reversed(found) if count > 1}


def _number(life: Life) -> int:
    return life.number


def _importance(life: Life) -> tuple[bool, bool, int]:
    return life.operator is None, life.kind in ("MUNITION", "EXPENDABLE"), life.first_time - life.last_time


def _spaced(items: Sequence[_T], limit: int) -> Sequence[_T]:
    return items if len(items) <= limit else [items[number * len(items) // limit] for number in range(limit)]


def _most_telling(shots: list[Engagement], limit: int) -> list[Engagement]:
    """Friendly fire and kills first, and an even sample of the rest."""
    kept = list(_spaced([shot for shot in shots if shot.friendly_fire], limit))
    others = [shot for shot in shots if not shot.friendly_fire]
    kept += _spaced([shot for shot in others if shot.outcome is Outcome.KILL], limit - len(kept))
    kept += _spaced([shot for shot in others if shot.outcome is not Outcome.KILL], limit - len(kept))
    return sorted(kept, key=lambda shot: shot.time_ns)


def _clipped(value: Any, name: str = "") -> Any:
    """Without what is None, and with no text so long that it could fill the page. What was not captured stays whole."""
    if isinstance(value, dict):
        return {key: _clipped(inner, key) for key, inner in value.items() if inner is not None}
    if isinstance(value, list | tuple):
        return [_clipped(inner, name) for inner in value]
    limit = 30 * _TEXT_LIMIT if name in ("notCaptured", "fault") else _TEXT_LIMIT
    return f"{value[:limit]}…" if isinstance(value, str) and len(value) > limit else value


def _packed_points(points: Points) -> bytes:
    """Each field as int32 differences, zigzagged, with their first bytes together, then their second, and so on."""
    planes = []
    for name, steps in _POINT_STEPS.items():
        values = np.round(points[name].astype(np.float64) * steps)
        whole = np.where(np.abs(values) < 2**31 - 1, values, _UNKNOWN).astype(np.int32)
        differences = np.diff(whole, prepend=np.int32(0))
        zigzag = ((differences << 1) ^ (differences >> 31)).astype("<i4")
        planes.append(zigzag.view(np.uint8).reshape(-1, 4).T.tobytes())
    return b"".join(planes)

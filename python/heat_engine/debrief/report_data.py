"""Reads a recording once, and gives the report's page as much of it as there is room for."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heat_engine.debrief.health import gaps_ns, session_facts
from heat_engine.debrief.tracks import Points, Tracks
from heat_engine.nanoseconds import NS_PER_MS
from heat_engine.recording import Recording
from heat_engine.recording.names import label
from heat_engine.recording.recording import playback_of
from heat_engine.recording.series import RowBatch, concatenate
from heat_engine.schema import ForceAffiliation
from heat_engine.storage import ShowProgress

_POINT_LIMIT = 1_200_000
_ENTITY_LIMIT = 120_000
_ENGAGEMENT_LIMIT = 30_000
_EVENTS_PER_VERB_LIMIT = 8_000
_NOTE_LIMIT = 1_000
_TEXT_LIMIT = 300

_TABLES = ("world_position", "dynamics", "entities", "deaths", "narrative", "engagements")
_EVENT_COLUMNS = ("time", "verb", "sentence", "station", "actor_stay", "actor_side")
_UNUSED_SHOT_COLUMNS = {"munition_id", "rounds", "result", "damage", "victim_ids", "victim_sides"}
_SPENT_KINDS = ("MUNITION", "EXPENDABLE")
_NOBODY_KNOWN = "unknown entity"

_UNKNOWN = np.iinfo(np.int32).min
# The fields of a point, and how many steps the page gets to each one's unit.
_POINT_STEPS = {"time_ms": 1, "latitude": 1e6, "longitude": 1e6, "altitude": 10, "speed": 10, "heading": 1}


@dataclass
class _Sample:
    """Evenly spaced events of a stream whose length is not known: every `stride`th of the `count` so far."""

    events: list[tuple[Any, ...]] = field(default_factory=list)
    count: int = 0
    stride: int = 1

    def add(self, narrative: RowBatch, rows: NDArray[np.intp]) -> None:
        while self.count + len(rows) > _EVENTS_PER_VERB_LIMIT * self.stride:
            self.events, self.stride = self.events[::2], self.stride * 2
        chosen = rows[-self.count % self.stride :: self.stride]
        self.events += narrative.only(_EVENT_COLUMNS).take(chosen).tuples(*_EVENT_COLUMNS)
        self.count += len(rows)


class ReportData:
    """All that a report can show of a recording."""

    def __init__(self, recording: Recording, progress: ShowProgress | None) -> None:
        self._recording, self._playback = recording, playback_of(recording)
        self._span, self._origin_ms = self._playback.span, recording.start_time_ns // NS_PER_MS
        self._tracks = Tracks(self._span.start_ns, _POINT_LIMIT)
        self._deaths_ns: dict[int, int] = {}
        self._events: dict[str, _Sample] = {}
        stays, shots = [], []
        for batch in self._playback.batches(_TABLES, progress=progress, opens_with_all=True):
            if rows := batch.get("world_position"):
                self._tracks.add(rows, batch.get("dynamics"))
            if rows := batch.get("narrative"):
                for verb in dict.fromkeys(rows["verb"].to_list()):
                    self._events.setdefault(verb, _Sample()).add(rows, np.flatnonzero(rows["verb"].is_any_of(verb)))
            if rows := batch.get("deaths"):
                self._deaths_ns.update(rows.tuples("stay", "time"))
            if rows := batch.get("entities"):
                stays.append(rows)
            if rows := batch.get("engagements"):
                shots.append(rows.only(rows.columns.keys() - _UNUSED_SHOT_COLUMNS))
        self._stays, self._shots = concatenate(stays), concatenate(shots)
        self._weapon_names = _weapon_names(self._shots)

    def packed(self, share: float) -> tuple[dict[str, Any], bytes]:
        """The facts, for JSON, and the tracks. `share` scales every limit."""
        self._tracks.thin_to(round(_POINT_LIMIT * share))
        stays = _most_important(self._stays, round(_ENTITY_LIMIT * share))
        places = {stay: place for place, stay in enumerate(stays.integers("stay").tolist())}
        points = self._tracks.points()
        points = points.compress(np.isin(points["stay"], stays.integers("stay")))
        point_counts = np.bincount(points["stay"], minlength=max(places, default=0) + 1).tolist()
        per_verb = round(_EVENTS_PER_VERB_LIMIT * share)
        events = [
            each.events[n] for each in self._events.values() for n in _spaced(len(each.events), per_verb).tolist()
        ]
        facts = {
            "originMs": self._origin_ms,
            "first": self._seconds(self._span.start_ns),
            "last": self._seconds(self._span.end_ns),
            "stations": self._recording.stations,
            "totals": self._totals(),
            "thinning": {"intervalMs": self._tracks.interval_ms, "kept": len(points), "seen": self._tracks.seen_count},
            **self._health(round(_NOTE_LIMIT * share)),
        }
        lists = {
            "entities": self._entities(stays, point_counts),
            "events": [self._event(event, places) for event in sorted(events, key=lambda event: event[0])],
            "engagements": self._engagements(_most_telling(self._shots, round(_ENGAGEMENT_LIMIT * share)), places),
        }
        return _clipped(facts) | lists, _packed_points(points)

    def _seconds(self, time_ns: int | None) -> float | None:
        # Events are timed to the millisecond, so all else is too, or one could seem to come before the start.
        return None if time_ns is None else (time_ns // NS_PER_MS - self._origin_ms) / 1000

    def _entities(self, stays: RowBatch, point_counts: list[int]) -> list[dict[str, Any]]:
        stays = _with_short_texts(stays)
        ends = stays.tuples("stay", "first_time", "killed")
        return _objects(
            name=[name or _NOBODY_KNOWN for name in stays["entity_name"].to_list()],
            **{name: stays[name].to_list() for name in ("station", "side", "kind", "operator")},
            domain=[domain or (airframe and "AIR") for domain, airframe in stays.tuples("domain", "airframe")],
            type=[name or codes for name, codes in stays.tuples("type_name", "dis_type")],
            first=list(map(self._seconds, stays["first_time"].to_list())),
            removed=list(map(self._seconds, stays["removed_time"].to_list())),
            killed=[
                self._seconds(self._deaths_ns.get(stay, first)) if killed else None for stay, first, killed in ends
            ],
            pointCount=[point_counts[stay] for stay in stays["stay"].to_list()],
        )

    def _event(self, row: tuple[Any, ...], places: dict[int, int]) -> dict[str, Any]:
        time_ns, verb, text, station, stay, side = row
        event = {"time": self._seconds(time_ns), "verb": verb, "text": _short(text), "station": _short(station)}
        return event | ({"entity": places[stay]} if stay in places else {}) | ({"side": side} if side else {})

    def _engagements(self, shots: RowBatch, places: dict[int, int]) -> list[dict[str, Any]]:
        def parties(role: str) -> list[dict[str, Any] | None]:
            names, sides, stays = (shots[f"{role}_{part}"].to_list() for part in ("name", "side", "stay"))
            found = _objects(name=[name or _NOBODY_KNOWN for name in names], side=sides, entity=map(places.get, stays))
            return [party if id_ else None for party, id_ in zip(found, shots[f"{role}_id"].to_list(), strict=True)]

        def points(role: str) -> list[list[float] | None]:
            pairs = shots.tuples(f"{role}_latitude", f"{role}_longitude")
            return [None if north is None else [round(north, 6), round(east, 6)] for north, east in pairs]

        shots = _with_short_texts(shots)
        times_ns = list(shots.tuples("fired_time", "impact_time"))
        return _objects(
            time=[self._seconds(impact_ns if fired_ns is None else fired_ns) for fired_ns, impact_ns in times_ns],
            isFired=[fired_ns is not None for fired_ns, _ in times_ns],
            impactTime=[self._seconds(impact_ns) for _, impact_ns in times_ns],
            shooter=parties("shooter"),
            operator=shots["operator"].to_list(),
            target=parties("target"),
            victims=[
                [_short(name or _NOBODY_KNOWN) for name in names[:10]] for names in shots["victim_names"].to_list()
            ],
            weapon=[self._weapon_names.get(weapon, weapon) for weapon in shots["weapon"].to_list()],
            range=[range_m and round(range_m) for range_m in shots["range"].to_list()],
            flight=[seconds and round(seconds, 2) for seconds in shots["time_of_flight"].to_list()],
            outcome=shots["outcome"].to_list(),
            friendlyFire=shots["friendly_fire"].to_list(),
            stations=[list(map(_short, stations)) for stations in shots["seen_by"].to_list()],
            origin=points("origin"),
            impact=points("impact"),
        )

    def _totals(self) -> dict[str, Any]:
        stays, shots = self._stays, self._shots
        # One that left and came back is one unit.
        lasting = stays.take(np.flatnonzero(~stays["kind"].is_any_of(*_SPENT_KINDS)))
        units = set(lasting.tuples("station", "entity_id", "side"))
        return {
            "entities": len(stays),
            "units": len({unit[:2] for unit in units}),
            "unitsBySide": Counter(side or "NO_SIDE" for *_, side in units),
            "engagements": len(shots),
            "shots": int(np.count_nonzero(~np.isnan(shots.floats("fired_time")))),
            "outcomes": Counter(shots["outcome"].to_list()),
            "friendlyFire": int(shots.integers("friendly_fire").sum()),
            "events": {verb: sample.count for verb, sample in self._events.items()},
        }

    def _health(self, note_limit: int) -> dict[str, Any]:
        recording, sessions, selection = self._recording, self._recording.sessions, self._playback.selection
        notes = sorted(((note, s.station) for s in sessions for note in s.notes), key=lambda pair: pair[0].time_ns)
        gaps = [
            {"kind": kind, "station": station, "time": self._seconds(start), "end": self._seconds(end), "cause": cause}
            for kind, station, start, end, cause in gaps_ns(sessions, self._span.end_ns)
        ]
        missing = [
            {
                "station": stretch.station,
                "time": self._seconds(stretch.start_time_ns),
                "end": self._seconds(stretch.end_time_ns),
                "isInOtherParts": stretch.is_in_other_parts,
            }
            for stretch in recording.missing
        ]
        return {
            "files": [path.name for path in recording.paths],
            "fault": recording.fault,
            "selection": {
                "entities": selection.entities and list(map(str, selection.entities)),
                "sides": selection.sides and [label(ForceAffiliation, side) for side in selection.sides],
                "isWindow": selection.start_ns is not None or selection.end_ns is not None,
                "isSomeStations": len(selection.stations) < len(self._playback.files.stations),
            },
            "sessions": [session_facts(s) | {"start": self._seconds(s.start_time_ns)} for s in sessions[:note_limit]],
            "hasLosses": any(session.losses for session in sessions),
            "missing": missing,
            "gaps": [gaps[number] for number in _spaced(len(gaps), 5 * note_limit).tolist()],
            "noteCount": len(notes),
            "notes": [
                {"time": self._seconds(note.time_ns), "station": station, "kind": note.kind, "text": note.text}
                for note, station in notes[:note_limit]
            ],
        }


def _weapon_names(shots: RowBatch) -> dict[str | None, str]:
    """DIS gives a weapon only as a code. Where its munitions have markings, such as "TOW 2", those say more."""
    found = Counter[tuple[str, str]]()
    for (weapon, munition), count in Counter(shots.tuples("weapon", "munition")).items():
        if munition and munition != weapon and re.fullmatch(r"(\d+\.){6}\d+", weapon or ""):
            found[weapon, _short(re.sub(r" \d+$", "", munition))] += count
    return {code: stem for (code, stem), count in reversed(found.most_common()) if count > 1}


def _spaced(count: int, limit: int) -> NDArray[np.intp]:
    """The places of at most `limit` of `count` items, evenly spaced."""
    return np.arange(count) if count <= limit else np.arange(limit) * count // max(1, limit)


def _most_important(stays: RowBatch, limit: int) -> RowBatch:
    """Those with an operator first, munitions last, and the longer before the shorter. They come in their own order."""
    brevity = stays.integers("first_time") - stays.integers("last_time")
    kept = np.lexsort((brevity, stays["kind"].is_any_of(*_SPENT_KINDS), stays["operator"].is_any_of(None)))[:limit]
    return stays.take(kept[np.argsort(stays.integers("stay")[kept])])


def _most_telling(shots: RowBatch, limit: int) -> RowBatch:
    """Friendly fire and kills first, and an even sample of the rest. They come in time order."""
    ranks = np.where(shots.integers("friendly_fire"), 0, np.where(shots["outcome"].is_any_of("KILL"), 1, 2))
    kept = np.zeros(0, np.intp)
    for rows in (np.flatnonzero(ranks == rank) for rank in range(3)):
        kept = np.concatenate([kept, rows[_spaced(len(rows), limit - len(kept))]])
    times_ns = np.where(shots.integers("fired_time"), shots.integers("fired_time"), shots.integers("impact_time"))
    return shots.take(kept[np.argsort(times_ns[kept], kind="stable")])


def _objects(**columns: Any) -> list[dict[str, Any]]:
    """The columns' rows, without what is None."""
    rows = zip(*columns.values(), strict=True)
    return [{name: value for name, value in zip(columns, row, strict=True) if value is not None} for row in rows]


def _short(text: str, limit: int = _TEXT_LIMIT) -> str:
    """`text` cut to `limit` characters, so that none can fill the page."""
    return f"{text[:limit]}…" if len(text) > limit else text


def _with_short_texts(rows: RowBatch) -> RowBatch:
    columns = {name: replace(series, words=list(map(_short, series.words))) for name, series in rows.columns.items()}
    return replace(rows, columns=columns)


def _clipped(value: Any, name: str = "") -> Any:
    """Facts without what is None, and with short texts. A fault and what was not captured get more room."""
    if isinstance(value, dict):
        return {key: _clipped(inner, key) for key, inner in value.items() if inner is not None}
    if isinstance(value, list | tuple):
        return [_clipped(inner, name) for inner in value]
    limit = 30 * _TEXT_LIMIT if name in ("notCaptured", "fault") else _TEXT_LIMIT
    return _short(value, limit) if isinstance(value, str) else value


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

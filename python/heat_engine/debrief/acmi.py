"""A recording as a Tacview flight recording. Each life of an entity is one object."""

import io
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from operator import itemgetter
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from heat_engine.debrief.acmi_text import escaped, side_properties, type_tags
from heat_engine.debrief.wording import sentence
from heat_engine.recording import Engagement, Occurrence, Party, Recording
from heat_engine.recording.columns import Rows
from heat_engine.recording.geodesy import is_on_earth
from heat_engine.recording.names import moment
from heat_engine.recording.playback import Batch, Playback, Progress, span_ns
from heat_engine.recording.state import Life

_BATCH_BYTES = 8 << 20
_FIRST_PROPERTIES_LEAD_NS = 10**9
_LOCK_PROPERTIES = ["LockedTarget", *(f"LockedTarget{number}" for number in range(2, 10))]
_STATE_EVENTS = {"airborne": "TakenOff", "on_ground": "Landed", "grounded": "Landed"}

# The columns that become an object's properties.
_PROPERTY_COLUMNS = {
    "unit_type": ("kind", "domain", "airframe", "dis_type_category", "type_name"),
    "combat_state": ("affiliation",),
    "health": ("health", "max_health", "killed"),
    "heat_user": ("user_name", "display_name"),
}

_Step = tuple[int, Callable[[], None]]


@dataclass(slots=True)
class _Object:
    name: str | None = None
    has_type_name: bool = False
    is_killed: bool = False
    properties: dict[str, str] = field(default_factory=dict)
    locks: Counter[int] = field(default_factory=Counter)
    emitter_count: int = 0

    @property
    def is_spent_in_use(self) -> bool:
        return self.properties.get("Type", "").startswith(("Weapon", "Misc+Decoy"))


def write_acmi(recording: Recording, path: Path, final_name: str, progress: Progress | None) -> None:
    plans = recording._tables.plans
    playback = Playback(
        recording._files,
        recording._selection,
        [plans[name] for name in ("world_position", *_PROPERTY_COLUMNS) if name in plans],
        with_events=True,
        with_engagements=True,
        with_lives=True,
        opens_with_all=True,
    )
    with _opened(path, final_name) as out:
        flight = _Flight(out, recording)
        for batch in playback.batches(_BATCH_BYTES, progress):
            flight.add(batch)


@contextmanager
def _opened(path: Path, final_name: str) -> Iterator[TextIO]:
    if not final_name.lower().endswith(".zip.acmi"):
        with path.open("w", encoding="utf-8-sig", newline="\n") as out:
            yield out
        return
    entry_name = f"{final_name[: -len('.zip.acmi')]}.txt.acmi"
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        io.TextIOWrapper(archive.open(entry_name, "w", force_zip64=True), "utf-8-sig", newline="\n") as out,
    ):
        yield out


class _Flight:
    def __init__(self, out: TextIO, recording: Recording) -> None:
        self._out = out
        self._first_ns = span_ns(recording._files, recording._selection)[0]
        self._reference_ns = self._first_ns - self._first_ns % 10**9
        self._time_ms: int | None = None
        self._now_ns = self._first_ns
        self._objects: dict[int, _Object] = {}
        self._placed: set[int] = set()
        """The lives that have had a position. Tacview would put any other at latitude and longitude 0."""
        self._shooters: dict[tuple[str, int], int] = {}
        """By the station and id of a munition that has been fired and has not yet appeared."""
        self._write_header(recording)

    def add(self, batch: Batch) -> None:
        # The sort is stable, so at one time properties come before positions, and removals last.
        steps = [
            step
            for name, rows in batch.tables.items()
            if name in _PROPERTY_COLUMNS
            for step in self._changes(name, rows)
        ]
        steps += self._moves(batch.tables["world_position"]) if "world_position" in batch.tables else ()
        steps += [(event.time_ns, partial(self._tell, event)) for event in batch.events]
        steps += [(time_ns, partial(self._destroy, life)) for life, time_ns in batch.kills]
        steps += [(shot.impact_ns, partial(self._log_shot, shot)) for shot in batch.engagements if shot.impact_ns]
        steps += [(life.removed_time, partial(self._remove, life)) for life in batch.lives if life.removed_time]
        for self._now_ns, step in sorted(steps, key=itemgetter(0)):
            step()

    def _write_header(self, recording: Recording) -> None:
        sessions = recording.sessions
        reference = moment(self._reference_ns).strftime("%Y-%m-%dT%H:%M:%SZ")
        facts = {
            "ReferenceTime": reference,
            "RecordingTime": reference,
            "DataRecorder": f"heat-engine {version('heat-engine')}",
            "DataSource": ", ".join(dict.fromkeys(session.source for session in sessions if session.source)),
            "Title": ", ".join(dict.fromkeys(session.mission for session in sessions if session.mission)),
            "Comments": f"Recorded at {', '.join(recording.stations)}",
        }
        self._out.write("FileType=text/acmi/tacview\nFileVersion=2.2\n")
        self._out.writelines(f"0,{name}={escaped(value)}\n" for name, value in facts.items() if value)

    def _write(self, line: str) -> None:
        time_ms = (max(self._now_ns, self._first_ns) - self._reference_ns) // 1_000_000
        if time_ms != self._time_ms:
            self._time_ms = time_ms
            self._out.write(f"#{time_ms / 1000:.3f}\n")
        self._out.write(f"{line}\n")

    def _set(self, life: int, properties: dict[str, str]) -> None:
        held = self._objects.setdefault(life, _Object()).properties
        news = {name: value for name, value in properties.items() if held.get(name) != value}
        held |= news
        if news and life in self._placed:
            self._write(f"{life:x}{_listed(news)}")

    def _changes(self, table: str, rows: Rows) -> list[_Step]:
        rows = rows.changes(_PROPERTY_COLUMNS[table])
        values = zip(*map(rows.items, _PROPERTY_COLUMNS[table]), strict=True)
        keyed = zip(rows.array("time").tolist(), rows.life_numbers().tolist(), values, strict=True)
        steps: list[_Step] = []
        known: set[int] = set()
        for time_ns, life, row in keyed:
            # A position may be dated before its frame, and an object's first line should still say what it is.
            lead_ns = 0 if life in known or life in self._placed else _FIRST_PROPERTIES_LEAD_NS
            known.add(life)
            steps.append((time_ns - lead_ns, partial(self._change, life, table, row)))
        return steps

    def _change(self, life: int, table: str, row: tuple[Any, ...]) -> None:
        held = self._objects.setdefault(life, _Object())
        if table == "unit_type":
            held.has_type_name = bool(row[-1])
            self._set(life, {"Type": type_tags(*row[:-1])} | ({"Name": row[-1]} if row[-1] else {}))
        elif table == "combat_state":
            self._set(life, side_properties(*row))
        elif table == "heat_user":
            self._set(life, {"Pilot": row[1] or row[0] or ""})
        else:
            health, most, held.is_killed = row
            if held.is_killed or (health is not None and np.isfinite(health)):
                self._set(life, {"Health": "0" if held.is_killed else f"{min(1, max(0, health / (most or 1))):.3g}"})

    def _moves(self, rows: Rows) -> list[_Step]:
        rows = rows.take(np.flatnonzero(is_on_earth(rows.floats("latitude"), rows.floats("longitude"))))
        axes = (("longitude", 7), ("latitude", 7), ("altitude", 2), ("roll", 2), ("pitch", 2), ("heading", 2))
        transforms = map("|".join, zip(*(_numbers(rows.floats(name), digits) for name, digits in axes), strict=True))
        origins = zip(rows.items("station"), rows.items("entity_id"), rows.items("entity_name"), strict=True)
        keyed = zip(rows.report_times_ns().tolist(), rows.life_numbers().tolist(), transforms, origins, strict=True)
        return [(time_ns, partial(self._move, life, transform, *origin)) for time_ns, life, transform, origin in keyed]

    def _move(self, life: int, transform: str, station: str, id_: int, name: str) -> None:
        held = self._objects.get(life) or self._objects.setdefault(life, _Object())
        if name != held.name:
            held.name = name
            self._set(life, {"CallSign": name} | ({} if held.has_type_name else {"Name": name}) if name else {})
        if life in self._placed:
            self._write(f"{life:x},T={transform}")
            return
        self._placed.add(life)
        if shooter := self._shooters.pop((station, id_), None):
            held.properties["Parent"] = f"{shooter:x}"
        self._write(f"{life:x},T={transform}{_listed(held.properties)}")

    def _object_of(self, party: Party | None) -> int | None:
        return party._life if party and party._life in self._placed and party._life in self._objects else None

    def _tell(self, event: Occurrence) -> None:
        subject, other, kind = self._object_of(event.entity), self._object_of(event.other), "Message"
        if event.verb == "BOOKMARKED":
            kind = "Bookmark"
        elif event.verb == "STATE_CHANGED" and subject:
            kind = _STATE_EVENTS.get(getattr(event.payload, "state", ""), kind)
        elif event.verb == "FIRED" and subject and (munition := event.parties.get("bullet_entity_id")):
            if launched := self._object_of(munition):
                self._set(launched, {"Parent": f"{subject:x}"})
            else:
                self._shooters[event.station, munition.id] = subject
        elif event.entity and (life := event.entity._life) and event.entity._is_selected:
            self._follow_sensors(life, event)
        self._event(kind, [subject, other], sentence(event))

    def _follow_sensors(self, life: int, event: Occurrence) -> None:
        if life in self._placed and life not in self._objects:
            return
        held, target = self._objects.setdefault(life, _Object()), event.other
        if event.verb in ("RADAR_EMISSION_STARTED", "RADAR_EMISSION_STOPPED"):
            held.emitter_count = max(0, held.emitter_count + (1 if event.verb.endswith("STARTED") else -1))
            self._set(life, {"RadarMode": "1" if held.emitter_count else "0"})
        elif event.verb in ("TARGETLOCKED", "TARGETRELEASED") and target and target._life and target._is_selected:
            held.locks += Counter({target._life: 1 if event.verb == "TARGETLOCKED" else -1})
            locks = dict(zip(_LOCK_PROPERTIES, (f"{locked:x}" for locked in held.locks), strict=False))
            cleared = {name: "0" for name in _LOCK_PROPERTIES if name in held.properties}
            self._set(life, cleared | locks | {"LockedTargetMode": "1" if locks else "0"})

    def _destroy(self, life: int) -> None:
        if life in self._placed and life in self._objects and not self._objects[life].is_spent_in_use:
            self._event("Destroyed", [life], "")

    def _log_shot(self, shot: Engagement) -> None:
        source, target = (p._life if p and p._life in self._placed else None for p in (shot.shooter, shot.target))
        facts = {
            "SourceId": source and f"{source:x}",
            "AmmoType": shot.weapon and escaped(shot.weapon),
            "AmmoCount": shot.rounds,
            "TargetId": target and f"{target:x}",
            "Outcome": shot.outcome.capitalize(),
        }
        if source:
            self._write("0,Event=Timeout" + "".join(f"|{name}:{value}" for name, value in facts.items() if value))

    def _remove(self, life: Life) -> None:
        held = self._objects.pop(life.number, None)
        if held and life.number in self._placed:
            # Without this Tacview may report as destroyed what has only left.
            if not (held.is_killed or held.is_spent_in_use):
                self._event("LeftArea", [life.number], "")
            self._write(f"-{life.number:x}")

    def _event(self, kind: str, objects: list[int | None], text: str) -> None:
        self._write(f"0,Event={kind}|{''.join(f'{life:x}|' for life in dict.fromkeys(objects) if life)}{escaped(text)}")


def _listed(properties: dict[str, str]) -> str:
    return "".join(f",{name}={escaped(value)}" for name, value in properties.items())


def _numbers(values: Any, digits: int) -> list[str]:
    """Unknown is empty, which to Tacview means unchanged."""
    texts = list(map(f"%.{digits}f".__mod__, values.tolist()))
    for row in np.flatnonzero(~np.isfinite(values)).tolist():
        texts[row] = ""
    return texts

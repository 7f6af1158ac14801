"""What MACE said on DIS during a survey, and which DIS entity each subject is.

Ids and names are among the things that a survey checks, so the two are paired by their tracks alone.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from heat_engine import schema
from heat_engine.engine import Rows, Snapshot, units
from heat_engine.rules.arrays import ABSENT, KeyIndex
from heat_engine.sources.mace.survey.observations import Subject
from heat_engine.sources.mace.survey.tracks import Track, geocentric

_POSITION = schema.WorldPositionComponent.DESCRIPTOR.name
_BEAMS = f"{schema.EmissionComponent.DESCRIPTOR.name}.emitters"
_STANDING = [
    one.DESCRIPTOR.name for one in (schema.UnitTypeComponent, schema.CombatStateComponent, schema.IffComponent)
]
_POSE = ("latitude", "longitude", "altitude", "heading", "pitch", "roll")
_REPORT = np.dtype([("key", "S20"), ("utc_seconds", "f8"), *((name, "f8") for name in _POSE)])

# A report is on a track if it lies this near to where the entity was, so shortly before the report was heard.
_NEAR_METERS, _LONGEST_DELAY_SECONDS, _CLOCK_SLACK_SECONDS = 1.0, 1.0, 0.1
# DIS measures height from the ellipsoid and MACE from the sea.
_NEAR_HEIGHT_METERS = 150
_LEAST_SHARE_ON_TRACK = 0.9


@dataclass
class Twin:
    """The DIS entity that a subject is."""

    reports: Rows
    """Its Entity States, with the columns of a WorldPositionComponent."""
    seconds: Rows
    """For each, the moment at which the subject was at that place."""
    fields: dict[str, Any]
    """Its type, id, side and transponder at the end, by their fields in the schema."""
    beams: list[dict[str, Any]]


class Overheard:
    """Gathers the snapshots of a DIS source."""

    def __init__(self) -> None:
        self._reports = [np.zeros(0, _REPORT)]
        self._before = self._reports[0]
        self._keys: Rows = self._before["key"]
        self._tables: dict[str, dict[str, Rows]] = {}

    def hear(self, snapshot: Snapshot, utc_seconds: float) -> None:
        if snapshot.entities is None:
            return
        self._keys, self._tables = snapshot.entities["key"].copy(), {}
        for table, rows in snapshot.tables.items():
            if table.name in (_POSITION, _BEAMS, *_STANDING):
                owners = rows["entity"].copy() if "entity" in (rows.dtype.names or ()) else np.arange(len(rows))
                self._tables[table.name] = columns = {"entity": owners}
                for column in (filling.column for filling in table.fillings):
                    values = rows[column.name]
                    scale = units.UNITS[column.unit].scale if column.unit else 1
                    name = (column.field or column.name).removeprefix("emitters.")
                    columns[name] = values.copy() if scale == 1 else values * scale
        if poses := self._tables.get(_POSITION):
            now = np.zeros(len(poses["entity"]), _REPORT)
            now["key"], now["utc_seconds"] = self._keys[poses["entity"]], utc_seconds
            for name in _POSE:
                now[name] = poses[name]
            earlier = KeyIndex(self._before["key"].copy()).find(now["key"].copy())
            before = np.append(self._before, np.zeros(1, _REPORT))[earlier]
            has_moved = (now["latitude"] != before["latitude"]) | (now["longitude"] != before["longitude"])
            self._reports.append(now[(earlier == ABSENT) | has_moved])
            self._before = now

    @property
    def entity_count(self) -> int:
        return len(np.unique(np.concatenate(self._reports)["key"]))

    def twins(self, subjects: list[Subject]) -> dict[Subject, Twin]:
        """The subjects that kept to exactly one DIS entity's reports, which no other subject did."""
        reports = np.concatenate(self._reports)
        footprints = geocentric(reports["latitude"], reports["longitude"], 0.0)
        fitting = {subject: self._fitting(subject, reports, footprints) for subject in subjects}
        claim_counts = Counter(key for found in fitting.values() for key in found)
        return {
            subject: twin
            for subject, found in fitting.items()
            for key, twin in found.items()
            if len(found) == claim_counts[key] == 1
        }

    def _fitting(self, subject: Subject, reports: Rows, footprints: Rows) -> dict[bytes, Twin]:
        track, found = subject.track, {}
        if len(track.seconds) < 2:
            return {}
        low, high = track.footprints.min(0) - _NEAR_METERS, track.footprints.max(0) + _NEAR_METERS
        for key in np.unique(reports["key"][((footprints >= low) & (footprints <= high)).all(1)]):
            is_own = reports["key"] == key
            own = reports[is_own]
            seconds = np.array(list(map(_moment, [track] * len(own), own, footprints[is_own])))
            is_on_track, heard = np.isfinite(seconds), own["utc_seconds"]
            is_covered = (heard > track.utc_seconds[0] + _LONGEST_DELAY_SECONDS) & (heard < track.utc_seconds[-1])
            if not is_on_track.any() or is_on_track[is_on_track | is_covered].mean() < _LEAST_SHARE_ON_TRACK:
                continue
            fields = {name: one for table in _STANDING for row in self._rows(table, key) for name, one in row.items()}
            # A store that is carried goes wherever its aircraft does.
            kinds = subject.traits["kind"], str(fields.get("dis_type.kind"))
            if not kinds[0].isdigit() or kinds[0] == kinds[1]:
                found[key] = Twin(own[is_on_track], seconds[is_on_track], fields, self._rows(_BEAMS, key))
        return found

    def _rows(self, table: str, key: bytes) -> list[dict[str, Any]]:
        if not (columns := self._tables.get(table)):
            return []
        places = np.flatnonzero(self._keys[columns["entity"]] == key)
        return [{name: values[place].item() for name, values in columns.items()} for place in places]


def _moment(track: Track, report: Any, footprint: Rows) -> float:
    """When the track passed through a report's place, or NaN."""
    window = report["utc_seconds"] + np.array([-_LONGEST_DELAY_SECONDS, _CLOCK_SLACK_SECONDS])
    first, last = track.utc_seconds.searchsorted(window).clip(0, len(track.seconds) - 1)
    frames = np.arange(max(0, min(first, last - 1)), max(last, 1))
    legs, offsets = track.footprints[frames + 1] - track.footprints[frames], footprint - track.footprints[frames]
    shares = ((offsets * legs).sum(1) / np.maximum((legs**2).sum(1), 1e-12)).clip(0, 1)
    misses = np.linalg.norm(offsets - shares[:, None] * legs, axis=1)
    frame, share = frames[misses.argmin()], shares[misses.argmin()]
    if not (misses.min() <= _NEAR_METERS and abs(report["altitude"] - track.places[frame, 2]) <= _NEAR_HEIGHT_METERS):
        return np.nan
    return float(track.seconds[frame] + share * (track.seconds[frame + 1] - track.seconds[frame]))

"""Checks the metadata records of one file, and sorts them by session. No I/O."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from heat_engine.storage.format import DELTA_VERSION
from heat_engine.storage.records import (
    CHECKSUM_FIELD,
    HEADER_RECORD,
    RECORD_PREFIX,
    Header,
    Origin,
    Record,
    checksum,
    decode,
)
from heat_engine.storage.sessions import SessionLog

NamedFields = tuple[str, dict[str, str]]


@dataclass
class Metadata:
    """What the metadata records of a file say."""

    logs: list[SessionLog] = field(default_factory=list)
    other_records: list[NamedFields] = field(default_factory=list)
    """Those that belong to no session."""
    has_header: bool = False
    newer_version: int | None = None
    """The file's format version, if this release does not know it."""
    damage: list[str] = field(default_factory=list)


def read_metadata(records: Sequence[NamedFields], stations: Iterable[str], first_ns: int) -> Metadata:
    """Each of `stations` gets at least one session. One that has no header starts at `first_ns`."""
    found = Metadata()
    by_origin: dict[Origin, list[Record]] = {}
    for name, fields in _intact(records, found.damage):
        try:
            if name == HEADER_RECORD:
                found.has_header = True
                if (version := int(fields.get("format_version", ""))) > DELTA_VERSION:
                    found.newer_version = version
            if decoded := decode(name, fields):
                by_origin.setdefault(decoded[0], []).append(decoded[1])
            else:
                found.other_records.append((name, fields))
        except ValueError:
            found.damage.append(f"a {name} record is malformed")
    for station in sorted(set(stations) - {origin.station for origin in by_origin}):
        by_origin[Origin(station, "")] = []
    for origin, own in by_origin.items():
        header = next((record for record in own if isinstance(record, Header)), Header(first_ns))
        found.logs.append(log := SessionLog(origin, header))
        for record in own:
            log.add(record)
    return found


def _intact(records: Sequence[NamedFields], damage: list[str]) -> Sequence[NamedFields]:
    # A file has checksums on all of our records or on none. Its header cannot tell which: the first release writes
    # none, and yet carries a header's over when it merges.
    if not any(CHECKSUM_FIELD in fields for name, fields in records if name != HEADER_RECORD and _is_ours(name)):
        return records
    intact = []
    for name, fields in records:
        # The name may be what is damaged.
        is_checked = _is_ours(name) or {"session_id", CHECKSUM_FIELD} <= fields.keys()
        if is_checked and fields.get(CHECKSUM_FIELD) != checksum(name, fields):
            damage.append("a record of its notes, settings or counters fails its checksum")
        else:
            intact.append((name, fields))
    return intact


def _is_ours(name: str) -> bool:
    return name.startswith(RECORD_PREFIX)

"""The records that stand beside the frames, and their form as MCAP metadata: a name and fields of text."""

import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from heat_engine.storage.format import STOCK_VERSION, checked_time_ns
from heat_engine.storage.notes import Note, NoteState, with_state_from_wording
from heat_engine.storage.spans import Span

HEADER_RECORD = "heat.recording"
NOTE_RECORD = "heat.note"
COUNTERS_RECORD = "heat.counters"
MISSING_RECORD = "heat.missing"
RECORD_PREFIX = "heat."

CHECKSUM_FIELD = "crc32"

_COUNT_PREFIX = "count."
_LOSS_PREFIX = "lost."


class Origin(NamedTuple):
    """The capture session that a record belongs to. With it, the records of many can stand in one file."""

    station: str
    session_id: str


@dataclass(frozen=True)
class Header:
    """What a capture session is. It opens each of the session's files."""

    start_time_ns: int
    format_version: int = STOCK_VERSION
    part: int | None = None
    """The file's number in its session. Only a recorder's own files, and copies of one of them, have it."""
    source: str | None = None
    is_cockpit: bool = False
    mission: str | None = None
    user: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    excerpt_start_ns: int | None = None
    """What came before this time was left out on purpose."""
    excerpt_end_ns: int | None = None
    """What came after this time was left out on purpose."""
    other_fields: dict[str, str] = field(default_factory=dict)
    """Those of a later release, which a copy keeps."""


class Counters(NamedTuple):
    """A session's running totals, by what they count."""

    counts: Mapping[str, int]
    losses: Mapping[str, int]


Record = Header | Note | Counters | Span
"""A span is one in which the session's frames are missing."""


def encode(origin: Origin, record: Record) -> tuple[str, dict[str, str]]:
    """The name and fields of a record."""
    values: dict[str, object]
    match record:
        case Header():
            name, values = HEADER_RECORD, {**record.other_fields, **vars(record), "other_fields": None}
            values |= {"settings": json.dumps(record.settings), "is_cockpit": json.dumps(record.is_cockpit)}
        case Note():
            name, values = NOTE_RECORD, vars(record) | {"detail": record.detail or None}
        case Counters():
            prefixed = ((_COUNT_PREFIX, record.counts), (_LOSS_PREFIX, record.losses))
            values = {prefix + what: count for prefix, totals in prefixed for what, count in totals.items() if count}
            name = COUNTERS_RECORD
        case Span():
            values = {"start_time_ns": record.start_ns, "end_time_ns": None if record.is_open else record.end_ns}
            name = MISSING_RECORD
    return name, origin._asdict() | {key: str(value) for key, value in values.items() if value is not None}


def decode(name: str, fields: Mapping[str, str]) -> tuple[Origin, Record] | None:
    """The reverse of `encode`, or None for a record of another name. Raises ValueError for one that is malformed."""
    if name not in _DECODERS:
        return None
    rest = dict(fields)
    origin = Origin(rest.pop("station", ""), rest.pop("session_id", ""))
    try:
        return origin, _DECODERS[name](rest)
    except (KeyError, RecursionError) as error:
        raise ValueError(name) from error


def shifted(record: Record, shift_ns: int) -> Record:
    """The same record by another clock."""
    match record:
        case Header():
            times = {name: vars(record)[name] for name in ("start_time_ns", "excerpt_start_ns", "excerpt_end_ns")}
            return replace(record, **{name: ns + shift_ns for name, ns in times.items() if ns is not None})
        case Note():
            return replace(record, time_ns=record.time_ns + shift_ns)
        case Span():
            return record.shifted(shift_ns)
    return record


def checksum(name: str, fields: Mapping[str, str]) -> str:
    """The value of a record's field `crc32`, which covers its name and all its other fields."""
    text = name + "".join([f"\0{key}\0{fields[key]}" for key in sorted(fields) if key != CHECKSUM_FIELD])
    return format(zlib.crc32(text.encode()), "08x")


def _header(fields: dict[str, str]) -> Header:
    # The first release has only the source's name to tell a cockpit by.
    is_cockpit = fields.pop("is_cockpit", json.dumps(fields.get("source", "").lower().startswith("simconnect")))
    fields.pop(CHECKSUM_FIELD, None)
    times = {
        name: checked_time_ns(fields.pop(name)) for name in ("excerpt_start_ns", "excerpt_end_ns") if name in fields
    }
    return Header(
        start_time_ns=checked_time_ns(fields.pop("start_time_ns")),
        format_version=int(fields.pop("format_version")),
        part=int(fields.pop("part")) if "part" in fields else None,
        source=fields.pop("source", None),
        is_cockpit=is_cockpit == "true",
        mission=fields.pop("mission", None),
        user=fields.pop("user", None),
        settings=json.loads(fields.pop("settings", "{}")),
        excerpt_start_ns=times.get("excerpt_start_ns"),
        excerpt_end_ns=times.get("excerpt_end_ns"),
        other_fields=fields,
    )


def _note(fields: dict[str, str]) -> Note:
    note = Note(checked_time_ns(fields["time_ns"]), fields["kind"], fields["text"], detail=fields.get("detail", ""))
    if fields.get("state") in tuple(NoteState):
        return replace(note, state=NoteState(fields["state"]))
    return with_state_from_wording(note)


def _counters(fields: dict[str, str]) -> Counters:
    def totals(prefix: str) -> dict[str, int]:
        return {key.removeprefix(prefix): int(count) for key, count in fields.items() if key.startswith(prefix)}

    return Counters(totals(_COUNT_PREFIX), totals(_LOSS_PREFIX))


def _span(fields: dict[str, str]) -> Span:
    start_ns = checked_time_ns(fields["start_time_ns"])
    return Span(start_ns, checked_time_ns(fields["end_time_ns"])) if "end_time_ns" in fields else Span(start_ns)


_DECODERS: dict[str, Callable[[dict[str, str]], Record]] = {
    HEADER_RECORD: _header,
    NOTE_RECORD: _note,
    COUNTERS_RECORD: _counters,
    MISSING_RECORD: _span,
}

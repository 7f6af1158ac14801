"""Who is there, in words: entities by side and kind, the last shots, senders and skipped traffic."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from heat_engine import schema
from heat_engine.capture import Traffic
from heat_engine.capture.census import RecentShot, UnitClass
from heat_engine.storage import utc_text

Overview = dict[str, list[str]]
"""Lines by their label."""


def entities_overview(entity_counts: Mapping[UnitClass, int], shots: Sequence[RecentShot]) -> Overview:
    """A line for each side, and one for each shot."""
    by_side: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for unit, count in sorted(entity_counts.items(), key=lambda pair: (not pair[0].side, pair[0])):
        by_side[unit.side][_kind_text(unit)] += count
    sides = [
        f"{_word(schema.ForceAffiliation, side) or 'no side'}: "
        + ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
        for side, kinds in by_side.items()
    ]
    return {"sides": sides, "last shots": [_shot_text(shot) for shot in shots]}


def traffic_overview(traffic: Traffic, most_lines: int | None = None) -> Overview:
    """How the matching stands, and a line for each sender and each kind of skipped traffic, the busiest first."""
    return {
        "matches": list(traffic.matches),
        "senders": _busiest({f"from {sender}": count for sender, count in traffic.senders.items()}, most_lines),
        "skipped": _busiest(traffic.skipped, most_lines),
    }


def _busiest(counts: Mapping[str, int], most_lines: int | None) -> list[str]:
    ranked = Counter(counts).most_common()
    if most_lines is not None and len(ranked) > most_lines:
        rest = ranked[most_lines - 1 :]
        ranked[most_lines - 1 :] = [
            (f"others, in {len(rest):,} lines that --debug shows", sum(count for _, count in rest))
        ]
    return [f"{count:,} {what}" for what, count in ranked]


def _kind_text(unit: UnitClass) -> str:
    """A platform goes by its domain, such as "air", and all else by its kind, such as "munition"."""
    kind, domain = _word(schema.UnitKind, unit.kind), _word(schema.UnitDomain, unit.domain)
    if unit.kind in (schema.UNIT_KIND_PLATFORM, schema.UNIT_KIND_UNSPECIFIED):
        return domain or kind or "of unknown kind"
    return kind


def _word(enum: Any, code: int) -> str:
    """An enum's value in plain words, such as "life form" for UNIT_KIND_LIFE_FORM. It is empty for 0."""
    if code not in enum.values():
        return str(code)
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    return str(enum.Name(code)).removeprefix(prefix).replace("_", " ").lower() if code else ""


def _shot_text(shot: RecentShot) -> str:
    words = [f"{utc_text(shot.time_ns)[11:19]}Z", shot.shooter or "somebody", "fired", shot.weapon]
    return " ".join(filter(None, [*words, shot.target and f"at {shot.target}"]))

"""Stretches of time, and the ones that a recording lacks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from heat_engine.nanoseconds import NS_PER_MS
from heat_engine.storage.format import TIME_LIMIT_NS

ShowProgress = Callable[[float], object]
"""Is told the share of the work that is done, from 0 to 1."""


class Span(NamedTuple):
    """A stretch of time."""

    start_ns: int = 0
    end_ns: int = TIME_LIMIT_NS

    @property
    def is_open(self) -> bool:
        """Whether its end is not known."""
        return self.end_ns >= TIME_LIMIT_NS

    def share_done(self, time_ns: int) -> float:
        return min(1, max(0, time_ns - self.start_ns) / max(1, self.end_ns - self.start_ns))

    def shifted(self, shift_ns: int) -> "Span":
        return Span(self.start_ns + shift_ns, self.end_ns + (0 if self.is_open else shift_ns))

    def without(self, others: Iterable["Span"], *, shortest_ns: int = 1) -> list["Span"]:
        """The pieces of it that none of `others` covers."""
        pieces, reached_ns = [], self.start_ns
        for start_ns, end_ns in sorted(others):
            pieces.append(Span(reached_ns, min(start_ns, self.end_ns)))
            reached_ns = max(reached_ns, end_ns)
        pieces.append(Span(reached_ns, self.end_ns))
        return [piece for piece in pieces if piece.end_ns - piece.start_ns >= shortest_ns]


@dataclass(frozen=True)
class MissingStretch:
    """A stretch of a capture session whose frames a recording does not have."""

    station: str
    start_time_ns: int
    end_time_ns: int | None
    """None if it lasts to the session's end, whose time is not known."""
    is_in_other_parts: bool = False
    """It is not lost: the session was split, and only some of its files were asked for."""

    @classmethod
    def of(cls, station: str, span: Span, *, is_in_other_parts: bool = False) -> Self:
        return cls(station, span.start_ns, None if span.is_open else span.end_ns, is_in_other_parts)

    def __str__(self) -> str:
        end = "the end of its session" if self.end_time_ns is None else utc_text(self.end_time_ns)
        where = ", which is in other parts" if self.is_in_other_parts else ""
        return f"station {self.station} from {utc_text(self.start_time_ns)} to {end}{where}"


def utc_text(time_ns: int) -> str:
    """A time as 2026-03-01T09:30:00.000Z."""
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=time_ns // NS_PER_MS)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")

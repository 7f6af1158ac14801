"""What a survey concludes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


class Entry(NamedTuple):
    """A line of the binding table."""

    field: str
    member: str
    unit: str = ""
    names: str = ""
    note: str = ""
    """What speaks for it."""
    is_verified: bool = True


@dataclass
class Findings:
    accepted: list[Entry] = field(default_factory=list)
    """Each passed a check that could have failed, and no other member did."""
    proposed: list[Entry] = field(default_factory=list)
    """For a person to confirm."""
    undecided: dict[str, str] = field(default_factory=dict)
    """By field, why its check accepted nothing."""

    def doubt(self, name: str, reason: str, candidates: Iterable[Entry] = ()) -> None:
        self.undecided[name] = reason
        self.proposed += candidates

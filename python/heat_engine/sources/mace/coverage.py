"""Where each value comes from, and what is left out, in words, so that it is not taken for "did not happen"."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from heat_engine.rules.mace import formats
from heat_engine.rules.mace.cells import Kind, Scales
from heat_engine.rules.mace.fusion import dis_share

NO_MEMBER = "the binding table names no member"

_SET_UP = "have MACE send DIS, and add --set MaceDisAddress=dis://0.0.0.0:3000 (with MACE's port)"

_VERB_NEEDS = {
    "FIRED": ["fired"],
    "DETONATION": ["detonation"],
    "HIT": ["hit"],
    "COLLISION": ["collision"],
    "LASED": ["designator"],
    "STATE_CHANGED (grounded, airborne)": ["entities.domain", "flight.on_ground"],
    "STATE_CHANGED (stall)": ["entities.domain", "entities.airframe", "flight.stall_warning"],
    "STATE_CHANGED (overspeed)": ["entities.domain", "entities.airframe", "flight.overspeed_warning"],
    "STATE_CHANGED (weapon selection)": ["selection.weapon"],
    "TARGETLOCKED, TARGETRELEASED": ["entities.target"],
    "RADAR_EMISSION_STARTED, RADAR_EMISSION_STOPPED": ["emitters"],
    "ESM_CONTACT_DETECTED, ESM_CONTACT_LOST": ["warnings"],
    "JAMMED": ["victims.victim"],
    "the operator": ["entities.internal", "entities.manual"],
}


@dataclass(frozen=True)
class Coverage:
    """What one plug-in gives, and what DIS gives beside it. Entries are named "table" or "table.column"."""

    scales: Scales = field(default_factory=dict)
    unbound: frozenset[str] = frozenset()
    """What the plug-in leaves empty."""
    from_dis: frozenset[str] = frozenset()

    @classmethod
    def of(cls, scales: Scales, unbound: Collection[str], unverified: Collection[str], *, has_dis: bool) -> "Coverage":
        empty = frozenset(unfilled(unbound))
        return cls(scales, empty, dis_share(empty, unverified) if has_dis else frozenset())

    def not_captured(self) -> str:
        """The verbs and fields that cannot appear in the recording."""
        missing = self.unbound - self.from_dis
        return "; ".join([*_verbs_needing(missing), *_listed(missing, whole=missing)])

    def origins(self) -> str | None:
        """What comes from DIS, or else how to have it do so. None if DIS has nothing to add."""
        if self.from_dis:
            return "; ".join([*self._verbs_gained(self.from_dis), *_listed(self.from_dis)])
        if not (share := dis_share(self.unbound)):
            return None
        gains = [*self._verbs_gained(share), f"{sum('.' in name for name in share)} fields"]
        return f"nothing, but it could give {', '.join(gains)}: {_SET_UP}"

    def failures(self, reasons: Mapping[str, str]) -> list[str]:
        """A warning for each entry that names a member and did not bind."""
        return [
            f"{name} is {'taken from DIS' if name in self.from_dis else 'not captured'}: {reason}"
            for name, reason in reasons.items()
            if reason != NO_MEMBER
        ]

    def _verbs_gained(self, share: frozenset[str]) -> list[str]:
        return [verbs for verbs in _verbs_needing(self.unbound) if verbs not in _verbs_needing(self.unbound - share)]


def unfilled(unbound: Collection[str]) -> set[str]:
    """Every table and "table.column" that stays empty."""
    found = set(unbound)
    for table in formats.FORMATS:
        fields = {f"{table.name}.{name}" for name, cell in table.cells.items() if cell.kind is not Kind.OWN}
        if table.name in unbound or fields <= found:
            found |= {table.name, *fields}
    return found


def _verbs_needing(names: Collection[str]) -> list[str]:
    return [verbs for verbs, needs in _VERB_NEEDS.items() if any(need in names for need in needs)]


def _listed(names: Collection[str], whole: Collection[str] = ()) -> list[str]:
    """The fields among `names`, table by table. A table in `whole` is named once for all of its own."""
    parts = []
    for table in formats.FORMATS:
        if fields := [f"{table.name}.{name}" for name in table.cells if f"{table.name}.{name}" in names]:
            parts.append(f"{table.name}.*" if table.name in whole else ", ".join(fields))
    return parts

"""What a binding leaves out, in words, so that "not captured" is never mistaken for "did not happen"."""

from collections.abc import Collection, Mapping

from heat_engine.rules.mace import formats
from heat_engine.rules.mace.cells import Kind

NO_MEMBER = "the binding table names no member"

FROM_DIS = ("collision", "designator", "transmitter")
"""The tables that a DIS listener stands in for."""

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


def unfilled(unbound: Collection[str]) -> set[str]:
    """Every table and "table.column" that stays empty."""
    found = set(unbound)
    for table in formats.FORMATS:
        fields = {f"{table.name}.{name}" for name, cell in table.cells.items() if cell.kind is not Kind.OWN}
        if table.name in unbound or fields <= found:
            found |= {table.name, *fields}
    return found


def not_captured(missing: Collection[str]) -> str:
    """The verbs and fields that `missing`, which is what `unfilled` gives, keeps out of the recording."""
    parts = [verbs for verbs, needs in _VERB_NEEDS.items() if any(need in missing for need in needs)]
    for table in formats.FORMATS:
        fields = [f"{table.name}.{name}" for name in table.cells if f"{table.name}.{name}" in missing]
        if fields:
            parts.append(f"{table.name}.*" if table.name in missing else ", ".join(fields))
    return "; ".join(parts)


def failures(unbound: Mapping[str, str]) -> list[str]:
    """A warning for each entry that names a member and did not bind."""
    return [f"{field} is not captured: {reason}" for field, reason in unbound.items() if reason != NO_MEMBER]

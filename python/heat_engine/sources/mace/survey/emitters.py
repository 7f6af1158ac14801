"""The check of emitters: a list whose transmitting elements have the frequencies of each entity's beams on DIS."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from heat_engine.engine.units import UNITS
from heat_engine.rules.mace.formats import EMITTERS
from heat_engine.sources.mace.hello import LEVELS
from heat_engine.sources.mace.survey.findings import Entry, Findings
from heat_engine.sources.mace.survey.identity import LEAST_DIFFERENT_VALUES
from heat_engine.sources.mace.survey.lists import Element, lists_of
from heat_engine.sources.mace.survey.observations import Subject, Value, value_text
from heat_engine.sources.mace.survey.overheard import Twin

_MEASURES = ("bandwidth", "effective_radiated_power", "pulse_repetition_frequency", "pulse_width")
# DIS carries single precision.
_RELATIVE_TOLERANCE = 1e-6

_Pairs = list[tuple[Element, dict[str, Any]]]


class _Carrier(NamedTuple):
    """One entity's elements of a list, and its beams."""

    elements: list[Element]
    beams: list[dict[str, Any]]


def check_emitters(twins: Mapping[Subject, Twin], into: Findings) -> None:
    if len({beam["frequency"] for twin in twins.values() for beam in twin.beams}) < LEAST_DIFFERENT_VALUES:
        into.doubt("emitters", "this mission cannot prove it: DIS must carry three beams of different frequencies")
        return
    lists = {entity: lists_of(entity) for entity in twins}
    solutions = [
        solution
        for path in sorted({path for found in lists.values() for path in found})
        for solution in _solutions(
            path, [_Carrier(lists[one].get(path, []), twin.beams) for one, twin in twins.items()]
        )
    ]
    if not solutions:
        reason = "no list agrees with DIS in its frequencies and in a flag. One entity's radar must be switched off"
        into.doubt("emitters", reason)
        return
    entries, is_whole = solutions[0]
    if len(solutions) > 1:
        reason = "several members agree with DIS, and this mission does not tell them apart"
        into.doubt("emitters", reason, dict.fromkeys(entry for entries, _ in solutions for entry in entries))
    elif is_whole:
        into.accepted += entries
    else:
        into.doubt("emitters", "a list agrees with DIS, but would take its place and give less", entries)


def _solutions(path: str, carriers: list[_Carrier]) -> Iterator[tuple[list[Entry], bool]]:
    """The entries for each way in which the list is the emitters, and whether they give most of what DIS does."""
    # Without a radar that is off, a flag for the chosen mode would pass for one that says it transmits.
    if not any(carrier.elements and not carrier.beams for carrier in carriers):
        return
    elements, beams = next(carrier for carrier in carriers if carrier.beams)
    values = {(member, value) for element in elements for member, value in element.items()}
    flags = sorted({member for member, value in values if value is True})
    frequencies = {
        (member, unit)
        for (member, value), unit in product(values, _units("frequency"))
        if _agrees(value, unit, beams[0]["frequency"])
    }
    for flag, (member, unit) in product(flags, sorted(frequencies)):
        if pairs := _paired(carriers, flag, member, unit):
            entries = [
                Entry("emitters", path, note="its transmitting elements are the beams on DIS"),
                Entry("emitters.active", flag, note="is true for just the beams on DIS"),
                _entry("frequency", member, unit, pairs),
            ]
            columns = {name: found for name in ("emitter_id", "beam_id", *_MEASURES) if (found := _column(name, pairs))}
            is_told_apart = "beam_id" in columns or all(
                len({beam["emitter_id"] for beam in beams}) == len(beams) for _, beams in carriers
            )
            is_whole = "emitter_id" in columns and is_told_apart and len(columns.keys() & _MEASURES) >= 2
            yield [*entries, *columns.values()], is_whole


def _paired(carriers: list[_Carrier], flag: str, member: str, unit: str) -> _Pairs | None:
    pairs: _Pairs = []
    for elements, beams in carriers:
        transmitting = [element for element in elements if element.get(flag) is True]
        if len(transmitting) != len(beams):
            return None
        for beam in beams:
            element = next((one for one in transmitting if _agrees(one.get(member), unit, beam["frequency"])), None)
            if element is None:
                return None
            transmitting.remove(element)
            pairs.append((element, beam))
    return pairs


def _column(name: str, pairs: _Pairs) -> Entry | None:
    """The one member that has each beam's value. A place in a list serves if no member does."""
    different_count = len({beam[name] for _, beam in pairs if not math.isnan(beam[name])})
    agreeing = [
        (member, unit)
        for member, unit in product(pairs[0][0], _units(name))
        if all(_agrees(element.get(member), unit, beam[name]) for element, beam in pairs)
    ]
    members = [way for way in agreeing if not way[0].endswith("#")]
    if members and different_count >= LEAST_DIFFERENT_VALUES:
        agreeing = members
    elif name not in _MEASURES and different_count > 1:
        agreeing = [way for way in agreeing if way not in members]
    else:
        return None
    return _entry(name, *agreeing[0], pairs) if len(agreeing) == 1 else None


def _units(name: str) -> list[str]:
    if not (own := EMITTERS.cells[name].unit):
        return [""]
    # Radio is not measured in turns a minute.
    alike = [unit for unit in UNITS if UNITS[unit].dimension == UNITS[own].dimension and unit not in ("rpm", "1/min")]
    return [*alike, *LEVELS.get(own, ())]


def _agrees(value: Value | None, unit: str, known: float) -> bool:
    if value is None or isinstance(value, str | bool):
        return False
    if unit in LEVELS["dBm"]:
        value = 10 * math.log10(value) + LEVELS["dBm"][unit] if value > 0 else math.nan
    elif unit:
        value = value * UNITS[unit].scale + UNITS[unit].offset
    return math.isclose(value, known, rel_tol=_RELATIVE_TOLERANCE)


def _entry(name: str, member: str, unit: str, pairs: _Pairs) -> Entry:
    samples = ", ".join(value_text(element[member]) for element, _ in pairs[:4])
    return Entry(f"emitters.{name}", member, unit, note=f"agrees with DIS. {samples}")

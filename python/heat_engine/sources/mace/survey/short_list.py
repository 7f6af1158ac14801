"""Candidates for the fields that have no check, by their shape and their names. Only a person can accept one."""

import re
from collections.abc import Iterator

from heat_engine.engine.units import UNITS
from heat_engine.rules.mace import formats
from heat_engine.rules.mace.cells import Cell, Format, Kind, Shape
from heat_engine.sources.mace.survey.findings import Entry
from heat_engine.sources.mace.survey.lists import list_and_member, lists_of
from heat_engine.sources.mace.survey.observations import Member, Observations, value_text

# The tables whose elements name another entity, each with the field that does.
_OTHER_ENTITY = {"contacts": "target", "warnings": "emitter", "victims": "victim", "children": "child"}
_UNKNOWN_UNIT = "?"
"""The recorder refuses it, so a person has to settle the unit."""
_SUFFIXES = {"degrees": "deg", "meters": "m", "mps": "m/s", "kts": "kn", "knots": "kn", "pct": "%", "lbs": "lb"}
_SUFFIXES |= {unit.lower(): unit for unit in UNITS}


def short_list(seen: Observations, key_member: str) -> Iterator[Entry]:
    """The likeliest come first for each field. `key_member` is the path from an entity to its id."""
    singles = [member for member in seen.members.values() if member.is_single]
    of_entities = [one for one in singles if any(one.path in entity.changes for entity in seen.entities)]
    for table in (formats.ENTITIES, *(table for table in formats.OF_ENTITIES if table.shape is Shape.PART)):
        yield from _fields(seen, table, {member.path: member for member in of_entities})
    yield from _fields(seen, formats.WEATHER, {one.path: one for one in singles if one.path in seen.mission.changes})
    yield from _lists(seen, key_member)


def _lists(seen: Observations, key_member: str) -> Iterator[Entry]:
    lists: dict[str, dict[str, Member]] = {}
    for member in seen.members.values():
        path, name = list_and_member(member.path)
        if path and any(member.path in entity.changes for entity in seen.entities):
            lists.setdefault(path, {}).setdefault(name, member)
    examples = {path: (one.name, found[0]) for one in seen.entities for path, found in lists_of(one).items()}
    for table in (table for table in formats.OF_ENTITIES if table.shape is Shape.LIST):
        other = _OTHER_ENTITY.get(table.name)
        for path in sorted(lists, key=lambda path: -_likeness(table.name, path)):
            members = lists[path]
            keys = [name for name, member in members.items() if member.kind is Kind.KEY]
            # Contacts say more of an entity than who it is. Children and victims may be just the entities.
            is_shaped = keys and (table.name in ("children", "victims")) == (keys == ["this"])
            if not ((is_shaped and other) or (_likeness(table.name, path) and (keys or not other))):
                continue
            owner, example = examples.get(path, ("", {}))
            shown = ", ".join(f"{name}={value_text(value)}" for name, value in example.items() if name in members)
            yield Entry(table.name, path, note=f"a list. {owner}: {shown}"[:300])
            for name in keys if other else ():
                note = f"of {path}. {seen.samples(members[name].path)}"
                yield Entry(f"{table.name}.{other}", f"{name}.{key_member}".removeprefix("this."), note=note)
            yield from (entry._replace(note=f"of {path}. {entry.note}") for entry in _fields(seen, table, members))


def _fields(seen: Observations, table: Format, members: dict[str, Member]) -> Iterator[Entry]:
    for name, cell in table.cells.items():
        scores = {path: _score(name, cell, path, member) for path, member in members.items()}
        for path in sorted((path for path in scores if scores[path] > 0), key=lambda path: -scores[path]):
            member = members[path]
            names = "|".join(f"{theirs}={_choice(theirs, cell) or '?'}" for theirs in member.names if cell.choices)
            note = f"{member.type}. {seen.samples(member.path)}"
            yield Entry(f"{table.name}.{name}", path, _unit(path, cell), names, note)


def _score(name: str, cell: Cell, path: str, member: Member) -> float:
    kinds = {Kind.COUNT: [Kind.NUMBER], Kind.TEXT: [Kind.TEXT, Kind.CHOICE], Kind.KEY: []}.get(cell.kind, [cell.kind])
    if member.kind not in kinds:
        return 0
    likeness = _likeness(name, path)
    if cell.kind is not Kind.CHOICE:
        return likeness if likeness >= 0.5 else 0
    # An enum about as long as the list of choices is worth a look, whatever it is called.
    is_as_long = abs(len(member.names) - len(cell.choices)) <= 1
    return likeness + sum(bool(_choice(theirs, cell)) for theirs in member.names) + is_as_long / 10


def _choice(theirs: str, cell: Cell) -> str | None:
    return next((choice for choice in cell.choices if _likeness(choice.lower(), theirs) == 1), None)


def _likeness(name: str, path: str) -> float:
    """The share of the words of `name` that are in `path`. Words count as alike by their first five letters."""
    ours, theirs = ({word.rstrip("s")[:5] for word in _words(text)} for text in (name, re.sub(r"\(.*?\)", "", path)))
    return len(ours & theirs) / len(ours)


def _words(text: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", text)]


def _unit(path: str, cell: Cell) -> str:
    if cell.unit is None:
        return ""
    unit = _SUFFIXES.get(path.rpartition("_")[2].lower())
    return unit if unit and UNITS[unit].dimension == UNITS[cell.unit].dimension else _UNKNOWN_UNIT

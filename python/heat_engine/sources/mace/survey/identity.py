"""The checks of what stays the same, against DIS: ids, transponder codes, and the names of domains and sides."""

from collections.abc import Collection, Mapping
from itertools import product
from typing import Any

from heat_engine.rules.mace.formats import ENTITIES
from heat_engine.sources.mace.survey.findings import Entry, Findings
from heat_engine.sources.mace.survey.observations import Observations, Subject
from heat_engine.sources.mace.survey.overheard import Twin
from heat_engine.sources.mace.survey.table_file import TableFile

LEAST_DIFFERENT_VALUES = 3
_ID_PARTS = ("site", "application", "entity")


def check_ids(seen: Observations, twins: Mapping[Subject, Twin], paths: Collection[str], into: Findings) -> None:
    known = {part: _known(twins, f"dis_id.{part}") for part in _ID_PARTS}
    if len(set(known["entity"].values())) < LEAST_DIFFERENT_VALUES:
        into.doubt("entities.dis_entity", "this mission cannot prove it: it needs three entities on DIS")
        return
    agreeing = {part: _agreeing(known[part], paths) for part in _ID_PARTS}
    # Site and application are mostly the same for all, so any constant could match. They count only as two different
    # numbers that share an object of their own with the entity's number.
    triples = [
        triple
        for triple in product(*agreeing.values())
        if len(set(triple)) == len(triple) and len(owners := set(map(_owner, triple))) == 1 and "" not in owners
    ]
    for place, part in enumerate(_ID_PARTS):
        field = f"entities.dis_{part}"
        if len(triples) == 1:
            into.accepted.append(_entry(seen, field, triples[0][place]))
        elif agreeing["entity"]:
            candidates = dict.fromkeys([*(triple[place] for triple in triples), *agreeing[part]])
            reason = "this mission does not single out one member for each part of the id"
            into.doubt(field, reason, (_entry(seen, field, path) for path in candidates))
        else:
            into.doubt("entities.dis_entity", "no member agrees with DIS")


def check_codes(seen: Observations, twins: Mapping[Subject, Twin], paths: Collection[str], into: Findings) -> None:
    names = [f"mode_{mode}_code" for mode in ("1", "2", "3a")]
    known = {name: {entity: int(code) for entity, code in _known(twins, name).items()} for name in names}
    agreeing = {name: _agreeing(codes, paths) for name, codes in known.items() if codes}
    for name in names:
        field, found = f"iff.{name}", agreeing.get(name, [])
        entries = [_entry(seen, field, path) for path in found]
        if len(set(known[name].values())) < LEAST_DIFFERENT_VALUES:
            into.doubt(field, "this mission cannot prove it: three entities must send different codes on DIS")
        elif not found:
            into.doubt(field, "no member agrees with DIS")
        elif len(found) > 1 or sum(found[0] in others for others in agreeing.values()) > 1:
            into.doubt(field, "this mission does not tell the codes and their members apart", entries)
        else:
            into.accepted += entries


def check_names(twins: Mapping[Subject, Twin], table: TableFile, into: Findings) -> None:
    """Puts what DIS calls each of MACE's domains and sides before the names that an unverified entry has."""
    for name in ("domain", "affiliation"):
        entry = table.entry(f"entities.{name}")
        if entry is None or entry.is_verified:
            continue
        choices = {code: choice for choice, code in ENTITIES.cells[name].choices.items()}
        known = _known(twins, name).items()
        pairs = {(entity.traits[name], choices[code]) for entity, code in known if entity.traits[name] and code}
        if len(dict(pairs)) < len(pairs) or len({choice for _, choice in pairs}) < 2:
            continue
        learned = [f"{theirs}={choice}" for theirs, choice in sorted(pairs)]
        names = "|".join(dict.fromkeys([*learned, *filter(None, entry.names.split("|"))]))
        if names != entry.names:
            note = f"{', '.join(learned)} agree with DIS. Any other names are unchecked"
            into.accepted.append(entry._replace(names=names, note=note))


def _known(twins: Mapping[Subject, Twin], field: str) -> dict[Subject, Any]:
    return {entity: twin.fields[field] for entity, twin in twins.items() if twin.fields.get(field, b"") != b""}


def _agreeing(known: Mapping[Subject, int], paths: Collection[str]) -> list[str]:
    """The paths that hold each entity's known number, as a number or as text."""

    def holds(value: object, number: int) -> bool:
        return int(value) == number if isinstance(value, str) and value.isdecimal() else value == number

    return [path for path in paths if all(holds(entity.last.get(path), number) for entity, number in known.items())]


def _owner(path: str) -> str:
    """The path of the object that has the member. It is empty for the entity's own members."""
    owner = path.rpartition("[" if path.endswith("]") else ".")[0]
    return owner.rpartition("(")[0].rstrip(".") if owner.endswith(")") else owner


def _entry(seen: Observations, field: str, path: str) -> Entry:
    return Entry(field, path, note=f"agrees with DIS. {seen.samples(path)}")

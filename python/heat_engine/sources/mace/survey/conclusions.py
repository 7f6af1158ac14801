"""Runs every check, and keeps what the binding table has room for. An entry that a person made is never replaced."""

from collections import Counter
from collections.abc import Iterable, Mapping

from heat_engine.rules.mace import formats, velocity
from heat_engine.rules.mace.cells import Kind, Shape
from heat_engine.sources.mace.survey.emitters import check_emitters
from heat_engine.sources.mace.survey.findings import Entry, Findings
from heat_engine.sources.mace.survey.identity import check_codes, check_ids, check_names
from heat_engine.sources.mace.survey.motion import check_motion
from heat_engine.sources.mace.survey.observations import Observations, Subject
from heat_engine.sources.mace.survey.overheard import Twin
from heat_engine.sources.mace.survey.short_list import short_list
from heat_engine.sources.mace.survey.table_file import TableFile

_MOST_PROPOSALS_FOR_A_FIELD = 3
_SHAPES = {table.name: table.shape for table in formats.FORMATS}
_VELOCITY = {f"entities.{name}" for name in (*velocity.CELLS, *velocity.OTHER_ENTRIES)}
_DOWN = "entities.velocity_down"
_CHECKED = {*_VELOCITY, *(f"entities.{name}" for name in velocity.ATTITUDE)}


def conclude(seen: Observations, twins: Mapping[Subject, Twin], table: TableFile) -> Findings:
    bound = {entry.field: entry.member for entry in table.entries}
    # What already fills a field that has no check, such as the ground speed, is known to be that.
    taken = {member for field, member in bound.items() if field.startswith("entities.") and field not in _CHECKED}
    numbers = [path for path in seen.single(Kind.NUMBER) if path not in taken]
    checked = Findings()
    check_motion(seen, twins, numbers, checked)
    check_ids(seen, twins, numbers, checked)
    check_codes(seen, twins, [*numbers, *seen.single(Kind.TEXT)], checked)
    check_emitters(twins, checked)

    accepted = [entry for entry in checked.accepted if _is_open(entry.field, bound)]
    # Body axes were checked with the survey's own attitude, which must then be the table's.
    if any(bound.get(entry.field, entry.member) != entry.member for entry in checked.accepted):
        accepted = [entry for entry in accepted if entry.field.removeprefix("entities.") not in velocity.BODY]
    found = Findings(_with_tables(accepted, bound))
    found.undecided = {field: why for field, why in checked.undecided.items() if _is_open(field, bound)}
    bound |= {entry.field: entry.member for entry in found.accepted}
    used = {member for field, member in bound.items() if _SHAPES.get(field.split(".")[0]) is not Shape.LIST}
    guesses = (entry for entry in short_list(seen, bound.get("entities.key", "ID")) if entry.member not in used)
    proposed = [entry for entry in [*checked.proposed, *guesses] if _is_open(entry.field, bound)]
    found.proposed = _with_tables(_shortened(proposed), bound)
    check_names(twins, table, found)
    return found


def _is_open(field: str, bound: Mapping[str, str]) -> bool:
    table = field.split(".")[0]
    if field in _VELOCITY and (given := _VELOCITY & bound.keys()):
        # A level velocity and a vertical one can be found apart.
        level = {"entities.velocity_north", "entities.velocity_east", "entities.velocity_course"}
        return (field == _DOWN and given <= level) or (field in level and given == {_DOWN})
    # The survey's paths start at the entity or the mission, or at a list of its own choosing.
    return field not in bound and (table == "entities" or bound.get(table, "this").lower() == "this")


def _with_tables(entries: list[Entry], bound: Mapping[str, str]) -> list[Entry]:
    """Adds the line of each table that its fields need, unless that is a list."""
    tables = dict.fromkeys(entry.field.split(".")[0] for entry in entries)
    needed = [table for table in tables if table not in bound and _SHAPES[table] is not Shape.LIST]
    return [*entries, *(Entry(table, "this", note="needed by the fields of this table") for table in needed)]


def _shortened(entries: Iterable[Entry]) -> list[Entry]:
    kept: dict[tuple[str, str], Entry] = {}
    counts: Counter[str] = Counter()
    for entry in entries:
        if entry[:2] not in kept and counts[entry.field] < _MOST_PROPOSALS_FOR_A_FIELD:
            kept[entry[:2]] = entry
            counts[entry.field] += 1
    return list(kept.values())

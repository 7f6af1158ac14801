"""Writes DIS's share into a picture, so that MACE's rules treat it like anything that the plug-in copied."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from heat_engine import schema
from heat_engine.engine import Rows
from heat_engine.rules.arrays import ABSENT, KeyIndex, assign, converted, joined, keep, look_up, take
from heat_engine.rules.mace import formats
from heat_engine.rules.mace.cells import NOBODY, UNKNOWN_FLAG, Format
from heat_engine.rules.mace.formats import ENTITIES
from heat_engine.rules.mace.fusion.heard import Heard
from heat_engine.rules.mace.fusion.matching import Matches
from heat_engine.rules.mace.fusion.reckoning import MOTION_CELLS
from heat_engine.rules.mace.fusion.share import DOMAIN, ENTITY_CELLS, FLIGHT_CELLS, LIGHT_CELLS
from heat_engine.rules.mace.picture import Picture
from heat_engine.rules.mace.transitions import LOCK

# By the category of an air platform in SISO-REF-010. That of an unmanned one does not say how it flies.
_AIRFRAMES = np.zeros(256, np.uint8)
_AIRFRAMES[[*range(1, 9), 40, 57, *range(83, 89)]] = schema.AIRFRAME_TYPE_FIXED_WING
_AIRFRAMES[[*range(20, 27), *range(90, 93)]] = schema.AIRFRAME_TYPE_ROTARY_WING
_AIRFRAMES[[100, 101]] = schema.AIRFRAME_TYPE_LIGHTER_THAN_AIR

_HEADLIGHTS = np.full(256, UNKNOWN_FLAG, np.uint8)
_HEADLIGHTS[[schema.HEADLIGHT_MODE_OFF, schema.HEADLIGHT_MODE_HIGH_BEAM]] = False, True


class Filler:
    """Fills a picture's unbound cells from DIS. `share` is what `dis_share` gives."""

    def __init__(self, share: Collection[str]) -> None:
        self._share = share
        self._cells = {
            table: [name for name in table.cells if f"{table.name}.{name}" in share] for table in formats.FORMATS
        }
        self._motion_cells = tuple(name for name in MOTION_CELLS if name in self._cells[ENTITIES])
        self._last_iff: tuple[Rows | None, Rows] = None, formats.IFF.rows(0)
        """DIS's table, which is the same array until it changes, and its rows in our format."""

    def filled(self, picture: Picture, heard: Heard, matches: Matches, conditions: Rows) -> Picture:
        """The picture with what DIS adds to it.

        `conditions` has DIS's row for each of the picture's entities, and any row for one with no match.
        """
        self._fill_entities(picture.entities, heard, matches, conditions)
        tables, is_matched = dict(picture.tables), matches.dis_rows != ABSENT
        if self._cells[formats.FLIGHT]:
            flight = _part(formats.FLIGHT, _columns(conditions, FLIGHT_CELLS), is_matched)
            tables[formats.FLIGHT] = self._merged(formats.FLIGHT, picture, flight)
        if self._cells[formats.LIGHTS]:
            headlights = look_up(_HEADLIGHTS, conditions["vehicle_lights.headlight_mode"])
            lights = _part(formats.LIGHTS, _columns(conditions, LIGHT_CELLS) | {"headlights": headlights}, is_matched)
            tables[formats.LIGHTS] = self._merged(formats.LIGHTS, picture, lights)
        if self._cells[formats.IFF]:
            tables[formats.IFF] = self._merged(formats.IFF, picture, matches.moved(self._iff(heard.tables["iff"])))
        if formats.VICTIMS.name in self._share:
            tables[formats.VICTIMS] = _victims(matches.moved(heard.tables["jamming"]), matches)
        if formats.CHILDREN.name in self._share:
            tables[formats.CHILDREN] = _children(matches.moved(heard.tables["parents"]), picture.entities, matches)
        locks = _locks(matches.moved(heard.tables["locks"]), matches) if "entities.target" in self._share else None
        return replace(picture, tables=tables, locks=locks)

    def _fill_entities(self, entities: Rows, heard: Heard, matches: Matches, conditions: Rows) -> None:
        dis_rows, unmatched = np.maximum(matches.dis_rows, 0), matches.unmatched
        wanted, domains = self._cells[ENTITIES], conditions["unit_type.domain"].copy()
        values = _columns(conditions, ENTITY_CELLS)
        if self._motion_cells:
            assign(entities, heard.motion(dis_rows), self._motion_cells)
        if "airframe" in wanted:
            is_aircraft = (domains == schema.UNIT_DOMAIN_AIR) & (values["kind"] == schema.UNIT_KIND_PLATFORM)
            values["airframe"] = look_up(_AIRFRAMES, conditions["unit_type.dis_type.category"]) * is_aircraft
        if "name" in wanted:
            values["name"] = take(heard.entities["name"], dis_rows)
        for name in (filled := values.keys() & wanted):
            entities[name] = values[name]
        for name in (*filled, *self._motion_cells) if len(unmatched) else ():
            entities[name][unmatched] = ENTITIES.blank[name]
        if DOMAIN in self._share:
            domains[unmatched] = 0
            domains += entities["domain"] * (domains == 0)
            entities["domain"] = domains

    def _merged(self, table: Format, picture: Picture, theirs: Rows) -> Rows:
        """The picture's rows of a table with one for each entity, and in their unbound cells what `theirs` hold."""
        if table.name in self._share:
            return theirs
        ours = picture[table]
        if not len(theirs):
            return ours
        places = KeyIndex(ours["entity"]).find(theirs["entity"])
        if len(lacking := (places == ABSENT).nonzero()[0]):
            places[lacking] = len(ours) + np.arange(len(lacking))
            ours = joined([ours, table.rows(len(lacking), entity=theirs["entity"][lacking])])
        for name in self._cells[table]:
            ours[name][places] = theirs[name]
        return ours

    def _iff(self, theirs: Rows) -> Rows:
        if self._last_iff[0] is not theirs:
            rows = converted(theirs, np.arange(len(theirs)), formats.IFF.blank)
            for name in ("mode_1_code", "mode_2_code", "mode_3a_code"):
                rows[name] = _as_dialled(theirs[name], formats.IFF.blank[name])
            self._last_iff = theirs, rows
        return self._last_iff[1]


def _columns(conditions: Rows, cells: Mapping[str, str]) -> dict[str, Rows]:
    return {name: conditions[column] for name, column in cells.items()}


def _part(table: Format, flags: Mapping[str, Rows], is_matched: Rows) -> Rows:
    """A row for each matched entity of which any of the `flags` is known."""
    block = np.array(list(flags.values()))
    (owners,) = (is_matched & (block.min(axis=0) != UNKNOWN_FLAG)).nonzero()
    return table.rows(len(owners), entity=owners, **dict(zip(flags, block.take(owners, 1), strict=True)))


def _as_dialled(codes: Rows, unknown: Rows) -> Rows:
    """Digits as the number that they spell."""
    letters = codes.copy().view(np.uint8).reshape(-1, codes.itemsize).T
    number = np.zeros(len(codes), np.uint16)
    for digits in letters:
        number = number * 10 + (digits & 15)
    return np.where(letters[0] == 0, unknown, number)


def _victims(jamming: Rows, matches: Matches) -> Rows:
    jammer = {"entity": jamming["entity"], "jammer_emitter_id": jamming["emitter_id"]}
    victims = matches.keys_of(jamming["victim"])
    return formats.VICTIMS.rows(len(jamming), victim=victims, frequency=jamming["frequency"], **jammer)


def _children(links: Rows, entities: Rows, matches: Matches) -> Rows:
    if not len(links):
        return formats.CHILDREN.rows(0)
    parents = KeyIndex(entities["key"]).find(matches.keys_of(links["parent_entity_id"]))
    rows = formats.CHILDREN.rows(len(links), entity=parents, child=take(entities["key"], links["entity"]))
    return keep(rows, parents != ABSENT)


def _locks(theirs: Rows, matches: Matches) -> Rows:
    locks = np.empty(len(theirs), LOCK)
    locks["entity"], locks["target"] = theirs["entity"], matches.keys_of(theirs["target_entity_id"])
    # Two beams of one entity can hold the same target.
    locks = take(locks, KeyIndex(locks["entity"], locks["target"]).distinct())
    return keep(locks, locks["target"] != NOBODY)

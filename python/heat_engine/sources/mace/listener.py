"""Collisions, lasing and radios from a DIS source that runs beside the bridge."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from heat_engine import schema
from heat_engine.capture import Source
from heat_engine.engine import Event, Events, EventTable, Rows, Snapshot, Table, TickTime
from heat_engine.engine.layout import component_field, payload_field
from heat_engine.rules.arrays import (
    ABSENT,
    KeyIndex,
    take,
)
from heat_engine.rules.mace.cells import NOBODY
from heat_engine.rules.mace.directory import Directory, key_texts


class Listener:
    """`source` has keys of the form "site:application:entity", wide enough for a MACE id, and markings for names."""

    def __init__(self, source: Source) -> None:
        self.source = source
        radio = component_field(schema.RadioComponent)
        payloads = [payload_field(schema.CollisionEvent), payload_field(schema.LasedEvent)]
        self._radio_tables = [table for table in source.layout.tables if table.component_field == radio]
        self._event_tables = [table for table in source.layout.event_tables if table.payload_field in payloads]
        self.tables: list[Table | EventTable] = [*self._radio_tables, *self._event_tables]
        self._held: list[tuple[EventTable, Rows]] = []
        self._roster = source.layout.entities(0)

    def add_to(self, snapshot: Snapshot, directory: Directory, time: TickTime) -> Snapshot:
        """Events about an entity that is not in MACE keep its DIS id. Its radios are left out."""
        heard = self.source.sample(time)
        entities = self._roster if heard.entities is None else heard.entities
        self._held += [one for one in heard.events if not isinstance(one, Event) and one[0] in self._event_tables]
        radios = {table: heard.tables[table] for table in self._radio_tables if table in heard.tables}
        if snapshot.entities is None:
            radios = {}
        # Before the first picture nobody could be matched.
        is_ready = len(directory.keys) or time.scheduled_ns is None
        if not (radios or (self._held and is_ready)):
            return snapshot
        places = directory.match(entities["key"], entities["name"])
        held, self._held = self._held, []
        events = [_rekeyed(table, rows, entities, directory.keys_at(places), directory) for table, rows in held]
        return replace(
            snapshot, tables={**snapshot.tables, **_moved(radios, places)}, events=[*snapshot.events, *events]
        )


def _moved(radios: Mapping[Table, Rows], places: Rows) -> dict[Table, Rows]:
    moved = {}
    for table, rows in radios.items():
        owners = places[rows["entity"]]
        moved[table] = take(rows, np.flatnonzero(owners != ABSENT))
        moved[table]["entity"] = owners[owners != ABSENT]
    return moved


def _rekeyed(table: EventTable, rows: Rows, entities: Rows, mace_keys: Rows, directory: Directory) -> Events:
    rows, index = rows.copy(), KeyIndex(entities["key"])
    for name in ["key", *(filling.column.name for filling in table.fillings if filling.column.holds_key)]:
        keys = np.append(mace_keys, np.uint64(NOBODY))[index.find(rows[name])]
        # A bound DIS id also finds an entity that the listener has had no Entity State of.
        keys = np.where(keys == NOBODY, directory.keys_at(directory.match_ids(rows[name])), keys)
        rows[name] = np.where(keys == NOBODY, rows[name], key_texts(keys))
    return table, rows

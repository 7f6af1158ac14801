"""Random layouts over the whole schema, and random histories of snapshots for them."""

import math
import random

import numpy as np
from google.protobuf import message_factory
from google.protobuf.descriptor import FieldDescriptor as Field

from heat_engine import Column, Event, EventTable, Layout, Snapshot, Table, TickMode, TickTime
from heat_engine.engine.units import UNITS
from heat_engine.schema.reflection import COMPONENT_FIELDS, PAYLOAD_FIELDS, repeats, unit_of

COMPONENTS = [message_factory.GetMessageClass(field.message_type) for field in COMPONENT_FIELDS.values()]
PAYLOADS = [message_factory.GetMessageClass(field.message_type) for field in PAYLOAD_FIELDS.values()]

FLOATS = [math.nan, 0.0, -0.0, math.inf, -math.inf, 1e300, 1e-300, 0.5, 1.5, 2.5, -1.0, 2.0**31, 2.0**63, 2.0**64]
TEXTS = ["", "Viper 1", "Élan", "鷹の目", "🛩️ one", "x" * 150, "cut\0off"]
BROKEN_TEXTS = [b"\xff\xfe", b"ab\xe9", b"\xf0\x9f\x9b", b"\xed\xa0\x80"]
DTYPES = {
    Field.TYPE_DOUBLE: ["f8", "f8", "f4", "i8", "u8"],
    Field.TYPE_FLOAT: ["f8", "f8", "f4", "i2"],
    Field.TYPE_BOOL: ["?", "?", "i1", "f8"],
    Field.TYPE_ENUM: ["u1", "i4", "f4"],
    Field.TYPE_INT32: ["i1", "i4", "f8"],
    Field.TYPE_INT64: ["i8", "u4", "f8"],
    Field.TYPE_UINT32: ["?", "u2", "u4", "f8"],
    Field.TYPE_UINT64: ["u8", "f8"],
    Field.TYPE_STRING: ["S5", "S200", "U9"],
}


def leaves(message, rng, prefix="", unit=None):
    """(path, field, unit) of each scalar that a table can fill outside lists, with one member of each oneof."""
    chosen = {oneof.name: rng.choice(oneof.fields) for oneof in message.oneofs}
    for field in message.fields:
        if not field.is_repeated and (not field.containing_oneof or chosen[field.containing_oneof.name] is field):
            yield from _leaves_of(field, rng, prefix, unit)


def _leaves_of(field, rng, prefix="", unit=None):
    unit = unit_of(field) or unit
    if field.message_type:
        yield from leaves(field.message_type, rng, f"{prefix}{field.name}.", unit)
    elif field.type != Field.TYPE_BYTES:
        yield prefix + field.name, field, unit


def _declaration(found, rng):
    """Columns and constants for some of the leaves, in any order."""
    found = list(found)
    plain = rng.random() < 0.4  # Floats alone, as a template takes them.
    if plain:
        found = [leaf for leaf in found if leaf[1].type in (Field.TYPE_DOUBLE, Field.TYPE_FLOAT)] or found
    columns, constants = [], {}
    for number, (path, field, unit) in enumerate(rng.sample(found, rng.randint(min(1, len(found)), len(found)))):
        if number and rng.random() < 0.1:
            constants[path] = rng.choice(TEXTS[:4]) if field.type == Field.TYPE_STRING else rng.choice([0, 1, 300.5])
            continue
        options = {"known": f"known{rng.randrange(2)}"} if not plain and rng.random() < 0.2 else {}
        dtype = np.dtype(rng.choice(DTYPES[field.type]))
        if field.name.endswith(("entity_id", "entity_ids")) and rng.random() < 0.7:
            dtype, options["holds_key"] = np.dtype(rng.choice(["u8", "i2", "S12", "U5"])), True
        elif field.type != Field.TYPE_STRING:
            options["negate"] = rng.random() < 0.1
            if unit and rng.random() < 0.5:
                options["unit"] = rng.choice([name for name in UNITS if UNITS[name].dimension == UNITS[unit].dimension])
        if dtype.kind in "iu" and rng.random() < 0.3:
            options["unknown"] = rng.choice([0, int(np.iinfo(dtype).max), int(np.iinfo(dtype).min)])
        columns.append(Column(f"c{number}", dtype, path, **options))
    return columns, constants


def random_tables(component, rng):
    message = component.DESCRIPTOR
    lists = [] if repeats(message) else [field for field in message.fields if field.is_repeated]
    declarations = [_declaration(found, rng) for found in (leaves(message, rng), *(_leaves_of(f, rng) for f in lists))]
    return [Table(component, columns, constants=constants) for columns, constants in declarations if columns]


def random_message(kind, rng):
    message = kind()
    _fill(message, rng, rng.choice([0, 0.3, 1]))
    return message


def _fill(message, rng, share):
    for field in message.DESCRIPTOR.fields:
        for _ in range(rng.randint(1, 2) if rng.random() < share else 0):
            held = getattr(message, field.name)
            if field.message_type:
                _fill(held.add() if field.is_repeated else held, rng, share / 2)
                continue
            value = {
                Field.TYPE_STRING: rng.choice(TEXTS),
                Field.TYPE_BYTES: rng.randbytes(rng.choice([0, 3, 20_000]) if rng.random() < 0.1 else 2),
                Field.TYPE_BOOL: rng.random() < 0.5,
                Field.TYPE_DOUBLE: rng.choice(FLOATS[1:]),
                Field.TYPE_FLOAT: rng.choice([0.0, -0.0, 1.25]),
            }.get(field.type, rng.choice([0, 1, 300]))
            held.append(value) if field.is_repeated else setattr(message, field.name, value)


def random_cell(dtype, rng, odd_share):
    is_odd = rng.random() < odd_share
    if dtype.kind == "f":
        return rng.choice(FLOATS) if is_odd else rng.uniform(-100, 100)
    if dtype.kind == "b":
        return not is_odd
    if dtype == np.int64 and not is_odd:
        return 1_700_000_000_000 + rng.randrange(9)  # Mostly a time, as a template expects.
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return (
            rng.choice([limits.min, limits.max, 0, rng.randint(limits.min, limits.max)]) if is_odd else rng.randrange(9)
        )
    if dtype.kind == "U":
        return rng.choice([*TEXTS, "\ud800"])
    return rng.choice(BROKEN_TEXTS) if is_odd else rng.choice(TEXTS).encode()


class History:
    """Entities that come, go, swap places and change a little each tick."""

    def __init__(self, seed, components=COMPONENTS, population=6):
        rng = self.rng = random.Random(seed)
        self.population = population
        self.odd_share = rng.choice([0.002, 0.2])
        self.churn = rng.choice([0.02, 0.5])
        self.as_messages = [kind for kind in components if rng.random() < 0.25]
        tables = [table for kind in components if kind not in self.as_messages for table in random_tables(kind, rng)]
        self.key_dtype = np.dtype(rng.choice(["u8", "i4", "S20", "U8"]))
        events = [EventTable(key=self.key_dtype)]
        for payload in rng.sample(PAYLOADS, 4):
            columns, constants = _declaration(leaves(payload.DESCRIPTOR, rng), rng)
            events.append(EventTable(payload, columns, constants=constants, key=rng.choice(["u8", "S12"])))
        gated = [kind for kind in components if not repeats(kind.DESCRIPTOR) and rng.random() < 0.5]
        self.layout = Layout(tables + events, gated=gated, key=self.key_dtype, name=rng.choice(["S6", "S160", "U7"]))
        self.optional = [name for name in ("interval_ns", "revision", "leaving") if rng.random() < 0.5]
        self.always = {table for table in tables if not table.many_per_entity and rng.random() < 0.5}
        self.entities = {}
        self.time_ns = 1_700_000_000_000_000_000

    def tick(self):
        """The arguments of the next tick: snapshot, time and mode."""
        rng = self.rng
        self.time_ns += rng.choice([0, 999_999, 10_000_000])
        time = TickTime(self.time_ns, rng.choice([None, 0.0, 12.5]), rng.choice([None, self.time_ns - 5]))
        mode = rng.choice([TickMode.NORMAL] * 6 + [TickMode.SHED, TickMode.FINAL])
        if rng.random() < 0.1:
            return Snapshot(events=self._events()), time, mode
        self._evolve()
        return self._snapshot(), time, mode

    def _evolve(self):
        rng = self.rng
        if rng.random() < self.churn:
            self.entities = {key: held for key, held in self.entities.items() if rng.random() < 0.8}
        if rng.random() < self.churn:
            self.entities = dict(rng.sample(list(self.entities.items()), len(self.entities)))
        while len(self.entities) < self.population and (not self.entities or rng.random() < 0.99):
            number = rng.randrange(2 * self.population)
            key = number if self.key_dtype.kind in "iu" else f"é{number}" if number else ""
            parts = [*self.layout.tables, *self.as_messages]
            self.entities.setdefault(key, {"row": self._entity_row(key)} | {part: self._part(part) for part in parts})
        for key in rng.sample(list(self.entities), min(3, len(self.entities))):
            held = self.entities[key]
            for part in rng.sample(list(held), 1 + len(held) // 4):
                if part == "row":
                    held[part] = self._entity_row(key)
                elif isinstance(part, Table) and rng.random() < 0.4:
                    _nudge(held[part])
                else:
                    held[part] = self._part(part)

    def _entity_row(self, key):
        row, rng = self.layout.entities(1, *self.optional), self.rng
        row["key"] = key.encode() if self.key_dtype.kind == "S" else key
        row["name"] = random_cell(row.dtype["name"], rng, 0.2)
        values = {
            "interval_ns": rng.choice([0, -1, 15_000_000]),
            "revision": rng.randrange(3),
            "leaving": rng.random() < self.churn / 4,
        }
        for name in self.optional:
            row[name] = values[name]
        return row

    def _part(self, part):
        if isinstance(part, Table):
            return self._rows(part, 1 if part in self.always else self.rng.randrange(4 if part.many_per_entity else 2))
        return [random_message(part, self.rng) for _ in range(self.rng.randrange(4 if repeats(part.DESCRIPTOR) else 2))]

    def _rows(self, table, count):
        rows = table.rows(count)
        with np.errstate(over="ignore"):
            for name in rows.dtype.names:
                for row in range(count):
                    rows[name][row] = random_cell(rows.dtype[name], self.rng, self.odd_share)
        return rows

    def _snapshot(self):
        held = list(self.entities.values())
        entities = _joined([parts["row"] for parts in held], self.layout.entities(0, *self.optional).dtype)
        tables = {}
        for table in self.layout.tables:
            rows = _joined([parts[table] for parts in held], table.rows(0).dtype)
            if table not in self.always:
                owners = np.repeat(np.arange(len(held)), [len(parts[table]) for parts in held])
                named = table.rows(owners)
                named[list(rows.dtype.names)] = rows
                # Each entity's rows keep their order, whatever lies between them.
                ranks = np.array([self.rng.random() for _ in held])
                rows = named[np.argsort(ranks[owners], kind="stable")] if self.rng.random() < 0.3 else named
            if len(rows) or self.rng.random() < 0.5:
                tables[table] = rows
        messages = [(row, m) for kind in self.as_messages for row, parts in enumerate(held) for m in parts[kind]]
        return Snapshot(entities, tables, messages=messages, events=self._events())

    def _events(self):
        rng, events = self.rng, []
        while rng.random() < 0.4:
            if rng.random() < 0.4:
                payload = rng.choice([None, random_message(rng.choice(PAYLOADS), rng)])
                times = rng.choice(
                    [{}, {"time_ns": self.time_ns - 1}, {"time_ns": -1, "simulation_time_seconds": -0.0}]
                )
                events.append(Event(rng.randrange(29), rng.choice(["", 7, "é1"]), payload, **times))
                continue
            table = rng.choice(self.layout.event_tables)
            rows = self._rows(table, rng.randrange(4))
            rows["time_ns"] = [self.time_ns - rng.randrange(2) for _ in rows]
            if rng.random() < 0.5:
                ordered = np.zeros(len(rows), [("order", "u8"), *rows.dtype.descr])
                ordered[list(rows.dtype.names)], ordered["order"] = rows, [rng.randrange(3) for _ in rows]
                rows = ordered
            events.append((table, rows))
        return events


def _joined(arrays, dtype):
    return np.frombuffer(b"".join(array.tobytes() for array in arrays), dtype)


def _nudge(rows):
    """Changes each double by less than a float can show."""
    for name in rows.dtype.names:
        if rows.dtype[name] == np.float64:
            with np.errstate(under="ignore"):
                rows[name] = np.nextafter(rows[name], 0)

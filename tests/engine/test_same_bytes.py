"""Both cores, driven through the same random histories."""

import random

import numpy as np
import pytest

from heat_engine import Column, Engine, Event, Layout, Snapshot, Table, TickMode, TickTime, schema
from heat_engine.engine.units import UNITS
from heat_engine.schema.reflection import COMPONENT_FIELDS
from tests.support import components, replay, serialized
from tests.support.histories import COMPONENTS, History, leaves, random_tables


def same(rust, python):
    """The frame that both gave, parsed, or None if both were idle."""
    if rust is None or python is None:
        assert rust is python
        return None
    parsed = [schema.SimulationFrame.FromString(bytes(frame)) for frame in (rust, python)]
    if bytes(rust) != bytes(python):
        assert str(parsed[0]) == str(parsed[1])  # For a readable difference.
    assert bytes(rust) == bytes(python)
    for name in ("sequence", "time_ns", "is_keyframe", "entity_count", "event_count"):
        assert getattr(rust, name) == getattr(python, name)
    return parsed[0]


def run(history, tick_count):
    engines = [Engine(history.layout, core=core) for core in ("rust", "python")]
    first, frames = same(*(engine.keyframe() for engine in engines)), []
    for number in range(tick_count):
        snapshot, time, mode = history.tick()
        if (frame := same(*(engine.tick(snapshot, time, mode=mode) for engine in engines))) is not None:
            frames.append(frame)
        if number % 6 == 5:
            keyframe = same(*(engine.keyframe() for engine in engines))
            assert serialized(replay(keyframe, [])) == serialized(replay(first, frames))
            assert engines[0].entity_count == engines[1].entity_count == len(keyframe.entities)
    return frames


@pytest.mark.parametrize("seed", range(12))
def test_every_component_at_once(seed):
    frames = run(History(seed), tick_count=18)
    seen = {name for frame in frames for state in frame.entities for name in components(state.entity)}
    assert len(seen) > 45


@pytest.mark.parametrize("component", COMPONENTS, ids=lambda kind: kind.DESCRIPTOR.name)
def test_each_component_through_long_histories(component):
    seen = set()
    for seed in range(3):
        frames = run(History(f"{component.DESCRIPTOR.name} {seed}", [component], population=4), tick_count=30)
        seen |= {name for frame in frames for state in frame.entities for name in components(state.entity)}
    assert seen == {COMPONENT_FIELDS[component.DESCRIPTOR.full_name].name}


@pytest.mark.parametrize("seed", range(16))
def test_crowds_that_span_several_blocks(seed):
    assert run(History(seed, random.Random(seed).sample(COMPONENTS, 3), population=150), tick_count=12)


@pytest.mark.parametrize("leading_count", range(3))
def test_a_wide_table_that_is_gated_in_several_stretches(leading_count):
    position = Table(schema.WorldPositionComponent, [Column("latitude", "f8")])
    dynamics = Table(schema.DynamicsComponent, [Column("ground_speed", "f4")])
    health = Table(schema.HealthComponent, [Column("health", "f4")])
    air = Table(schema.AirDataComponent, [Column("wind_speed", "f4")])
    tables = [*(position, dynamics)[:leading_count], health, air]
    rng, layout = random.Random(leading_count), Layout(tables, gated=[schema.HealthComponent], name="S2000")
    engines = [Engine(layout, core=core) for core in ("rust", "python")]
    entities, rows = layout.entities(500), {table: table.rows(500) for table in tables}
    entities["key"] = range(500)
    for tick, share in enumerate([1, 0.02, 0.6, 0, 0.02]):
        for table, values in rows.items():
            for row in rng.sample(range(500), round(500 * share)):
                values[row] = rng.choice([rng.random(), float("nan")]) if table is health else rng.random()
        assert same(*(engine.tick(Snapshot(entities, rows), TickTime(tick)) for engine in engines))
        assert same(*(engine.keyframe() for engine in engines))


def test_every_component_can_be_filled_from_tables():
    assert all(random_tables(component, random.Random(0)) for component in COMPONENTS)


def test_every_unit_converts_alike():
    fields = {
        UNITS[unit].dimension: (component, path)
        for component in COMPONENTS
        for list_ in (None, *(f for f in component.DESCRIPTOR.fields if f.is_repeated and f.message_type))
        for path, field, unit in leaves(
            list_.message_type if list_ else component.DESCRIPTOR, random.Random(0), f"{list_.name}." if list_ else ""
        )
        if unit and field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE)
    }
    convertible = [symbol for symbol, unit in UNITS.items() if unit.dimension in fields]
    assert len(convertible) > 70
    for symbol in convertible:
        component, path = fields[UNITS[symbol].dimension]
        table = Table(component, [Column("value", "f8", path, unit=symbol)])
        layout = Layout([table])
        entities, rows = layout.entities(50), table.rows(50)
        entities["key"], rows["value"] = range(50), [1.0137 * 3**power for power in range(-25, 25)]
        snapshot = Snapshot(entities, {table: rows})
        assert same(*(Engine(layout, core=core).tick(snapshot, TickTime(0)) for core in ("rust", "python")))


def test_lengths_on_both_sides_of_each_varint_size():
    table = Table(schema.SignatureComponent, [Column("eoir_mode", "S16500")])
    lengths = [*range(200), *range(16_340, 16_400)]
    layout = Layout([table], name="S40")
    entities, rows = layout.entities(len(lengths)), table.rows(len(lengths))
    entities["key"], entities["name"] = lengths, ["n" * (length % 41) for length in lengths]
    rows["eoir_mode"] = ["m" * length for length in lengths]
    snapshot = Snapshot(entities, {table: rows})
    assert same(*(Engine(layout, core=core).tick(snapshot, TickTime(0)) for core in ("rust", "python")))


def test_list_elements_on_both_sides_of_a_one_byte_length():
    columns = [Column("number", "u4", "emitters.emitter_id", unknown=0), Column("name", "S140", "emitters.name")]
    layout = Layout([table := Table(schema.EmissionComponent, [*columns, Column("hz", "f8", "emitters.frequency")])])
    entities, rows = layout.entities(70), table.rows(np.arange(140) // 2)
    entities["key"] = range(70)
    for odd_length in (0, *range(110, 130)):
        for odd_number, odd_hz in [(1, 1), (128, 1), (0, np.nan)]:
            rows["number"], rows["name"], rows["hz"] = 127, "usual", 1
            rows[["number", "name", "hz"]][odd_length] = odd_number, "n" * odd_length, odd_hz
            snapshot = Snapshot(entities, {table: rows})
            assert same(*(Engine(layout, core=core).tick(snapshot, TickTime(0)) for core in ("rust", "python")))


def test_whole_blocks_of_entities_on_both_sides_of_a_one_byte_length():
    """The Rust core makes no choice of header while even the shortest name makes an entity long."""
    layout = Layout([table := Table(schema.WorldPositionComponent, [Column("latitude", "f8")])], name="S120")
    engines = [Engine(layout, core=core) for core in ("rust", "python")]
    entities, rows = layout.entities(130), table.rows(130)
    entities["key"], entities["name"], rows["latitude"] = range(130), "n" * 120, 1
    for length in range(120, 90, -1):
        entities["name"][70] = "n" * length
        assert same(*(engine.tick(Snapshot(entities, {table: rows}), TickTime(0)) for engine in engines))


@pytest.mark.parametrize("width_bytes", [1, 33, 96, 128, 150, 256, 257, 600])
@pytest.mark.parametrize("holders", [9, [1, 4, 8], [1, 1, 4, 8, 8]], ids=["all", "some", "lists"])
def test_the_gate_sees_a_change_in_any_byte_of_a_row(holders, width_bytes):
    is_list = holders == [1, 1, 4, 8, 8]
    kind, path = (schema.EmissionComponent, "emitters.name") if is_list else (schema.SignatureComponent, "eoir_mode")
    layout = Layout([table := Table(kind, [Column("text", f"S{width_bytes}", path)])], gated=[kind])
    engines = [Engine(layout, core=core) for core in ("rust", "python")]
    entities, rows = layout.entities(9), table.rows(holders)
    entities["key"], rows["text"] = range(9), "a" * width_bytes
    for tick, place in enumerate([0, *range(0, width_bytes, 5), width_bytes - 1]):
        text = bytearray(rows["text"][tick % 2])
        text[place] ^= 2
        rows["text"][tick % 2] = bytes(text)
        frame = same(*(engine.tick(Snapshot(entities, {table: rows}), TickTime(tick)) for engine in engines))
        assert tick == 0 or sum(len(state.entity.components) for state in frame.entities) == 1


@pytest.mark.parametrize("seed", range(8))
def test_an_entity_table_that_seldom_changes(seed):
    """The Rust core skips its roster while the table stays the same, and must pick it up again exactly."""
    rng, layout = random.Random(seed), Layout(name="S8")
    engines = [Engine(layout, core=core) for core in ("rust", "python")]
    entities = layout.entities(70, "interval_ns")
    entities["key"] = range(70)
    for time_ns in range(300):
        if rng.random() < 0.15:
            entities = entities if rng.random() < 0.8 else entities[::-1]
            entities["interval_ns"] = 0
            column = rng.choice(["interval_ns", "name", "key"])
            entities[column][rng.randrange(70)] = 100 + time_ns if column == "key" else rng.randrange(1, 6)
        snapshot = Snapshot(entities if rng.random() < 0.9 else None, events=[Event(1)])
        mode = TickMode.SHED if rng.random() < 0.1 else TickMode.NORMAL
        same(*(engine.tick(snapshot, TickTime(time_ns), mode=mode) for engine in engines))
        same(*(engine.keyframe() for engine in engines))


def _wide_tables():
    health = Table(schema.HealthComponent, [Column("a", "f4", "health"), Column("b", "f4", "max_health")])
    signature = Table(schema.SignatureComponent, [Column("b", "f4", "radar_cross_section")])
    return health, signature, Layout([health, signature], gated=[schema.HealthComponent, schema.SignatureComponent])


@pytest.mark.parametrize("seed", range(6))
def test_gated_tables_that_are_fed_the_entity_table_on_some_ticks(seed):
    """The Rust core compares such rows once for all tables, and must miss no change as that starts or ends."""
    rng, (*tables, layout) = random.Random(seed), _wide_tables()
    engines = [Engine(layout, core=core) for core in ("rust", "python")]
    values = np.zeros((3, 70, 2), np.float32)

    def wide_rows(number):
        # Two columns of one type may swap places, which leaves the same bytes with another meaning.
        cells = [("a", "f4"), ("b", "f4")][:: rng.choice([1, 1, 1, -1])]
        rows = np.zeros(70, [("key", "u8"), ("name", "S64"), ("interval_ns", "i8"), *cells])
        rows["key"], rows["interval_ns"][::5] = range(70), 3
        rows[cells[0][0]], rows[cells[1][0]] = values[number].T
        return rows

    feeding = dict.fromkeys(tables, 0)
    for time_ns in range(80):
        values[rng.randrange(3), rng.randrange(70), rng.randrange(2)] = rng.choice([1, 2, np.nan])
        if rng.random() < 0.3:
            feeding[rng.choice(tables)] = rng.choice([0, 0, 1, 2, None])
        arrays = [wide_rows(number) for number in range(3)]
        snapshot = Snapshot(arrays[0], {table: arrays[at] for table, at in feeding.items() if at is not None})
        same(*(engine.tick(snapshot, TickTime(time_ns)) for engine in engines))
    same(*(engine.keyframe() for engine in engines))


@pytest.mark.parametrize("seed", range(6))
def test_shapes_that_come_and_go(seed):
    """Which values are known, and how long the integers are, differs between groups of rows and from tick to tick."""
    fields = {"health": "f4", "max_health": "f8", "damage_state": "i4", "killed": "i2"}
    health = Table(schema.HealthComponent, [Column(n, t, unknown=-1 if "i" in t else None) for n, t in fields.items()])
    signature = Table(schema.SignatureComponent, [Column("radar_cross_section", "f4"), Column("eoir_mode", "S9")])
    rng, layout = np.random.default_rng(seed), Layout([health, signature])
    engines = [Engine(layout, core=core) for core in ("rust", "python")]
    entities, rows = layout.entities(300), {table: table.rows(300) for table in (health, signature)}
    entities["key"] = range(300)
    choices = {"f": [np.nan, 1.5], "i": [-1, 1, 300], "S": [b"", b"", b"hot"]}
    for tick in range(12):
        groups = rng.choice(4, 300, p=rng.dirichlet([0.3] * 4))
        for values in rows.values():
            for name in values.dtype.names:
                by_group = rng.choice(choices[values.dtype[name].kind], 4)
                values[name] = by_group[groups]
        assert same(*(engine.tick(Snapshot(entities, rows), TickTime(tick)) for engine in engines))


@pytest.mark.parametrize("axis_count", [1, 3, 4, 6, 9, 12])
@pytest.mark.parametrize("seed", range(4))
def test_vectors_that_are_unknown_in_all_but_a_few_rows(seed, axis_count):
    vectors = ("velocity", "acceleration", "angular_velocity", "angular_acceleration")
    axes = [f"{vector}.{axis}" for vector in vectors for axis in "xyz"][:axis_count]
    table = Table(schema.DynamicsComponent, [Column(name, "f4") for name in (*axes, "ground_speed")])
    rng, layout = random.Random(seed), Layout([table])
    engines = [Engine(layout, core=core) for core in ("rust", "python")]
    entities, rows = layout.entities(200), table.rows(200)
    entities["key"], rows["ground_speed"] = range(200), 1
    for tick in range(10):
        for name in axes:
            rows[name] = np.nan
        for _ in range(tick % 4):
            rows[rng.choice(axes)][rng.randrange(200)] = rng.choice([0, 1.5, np.inf, np.finfo("f4").max])
        assert same(*(engine.tick(Snapshot(entities, {table: rows}), TickTime(tick)) for engine in engines))


@pytest.mark.parametrize("is_gated", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_lists_that_a_few_gain_and_lose_while_others_come_and_go(seed, is_gated):
    """The Rust core counts a gated table's holders to see if any is lost. Those with no list take a template."""
    fuel = Table(schema.ResourceStoresComponent, [Column("total_fuel_mass", "f4")])
    stores = Table(schema.ResourceStoresComponent, [Column("count", "u4", "stores.count")])
    rng = random.Random(seed)
    layout = Layout([fuel, stores], gated=[schema.ResourceStoresComponent] * is_gated)
    engines = [Engine(layout, core=core) for core in ("rust", "python")]
    lists = {key: [1] * (key % 3 == 0) for key in range(150)}
    for tick in range(25):
        for _ in range(rng.randrange(3)):
            lists[rng.choice(list(lists))] = [rng.randrange(2)] * rng.choice([0, 0, 1, 2])
            del lists[rng.choice(list(lists))]
            lists[rng.randrange(150, 10_000)] = [1] * rng.randrange(2)
        entities = layout.entities(len(lists))
        entities["key"] = list(lists)
        fuelled = fuel.rows([row for row, key in enumerate(lists) if key % 5 or seed % 2])
        fuelled["total_fuel_mass"] = 7
        listed = stores.rows([row for row, counts in enumerate(lists.values()) for _ in counts])
        listed["count"] = [count for counts in lists.values() for count in counts]
        snapshot = Snapshot(entities, {fuel: fuelled, stores: listed})
        assert same(*(engine.tick(snapshot, TickTime(tick)) for engine in engines))


def test_named_keys_that_share_their_low_bits():
    table = Table(schema.LinkedEntityComponent, [Column("parent_entity_id", "u8", holds_key=True)])
    layout = Layout([table], gated=[])
    engines = [Engine(layout, core=core) for core in ("rust", "python")]
    entities, rows = layout.entities(64), table.rows(64)
    entities["key"] = range(64)
    for shift in (0, 8, 32, 57, 0):
        rows["parent_entity_id"] = [number % 40 << shift for number in range(64)]
        assert same(*(engine.tick(Snapshot(entities, {table: rows}), TickTime(shift)) for engine in engines))


def test_rows_that_are_wider_than_a_batch():
    columns = [Column("radar_cross_section", "f4"), Column("eoir_mode", "S65536")]
    layout = Layout([table := Table(schema.SignatureComponent, columns)])
    entities, rows = layout.entities(4), table.rows(4)
    entities["key"], rows["eoir_mode"] = range(4), [b"m" * 65_536, b"", b"\xff" * 65_536, b"short"]
    snapshot = Snapshot(entities, {table: rows})
    assert same(*(Engine(layout, core=core).tick(snapshot, TickTime(0)) for core in ("rust", "python")))

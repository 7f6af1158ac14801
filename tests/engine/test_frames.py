"""What goes into a frame. Each test runs against both cores."""

import math

import numpy as np
import pytest

from heat_engine import Column, Engine, Event, Layout, Snapshot, Table, TickMode, TickTime, entity_id, schema
from tests.support import components

FIRED, HIT = schema.TRACKING_EVENT_TYPE_FIRED, schema.TRACKING_EVENT_TYPE_HIT


def ids(frame):
    return [state.entity.id for state in frame.entities]


def parts(frame, row=0):
    return components(frame.entities[row].entity)


def health(bench, value, **options):
    return bench.tick(bench.entities(1), {bench.health: bench.rows(bench.health, 1, health=value)}, **options)


@pytest.mark.parametrize(
    ("key", "expected"),
    [("a", 0xAF63DC4C8601EC8C), ("fo", 0x08985907B541D342), ("foobar", 0x85944171F73967E8), ("", 0)],
)
@pytest.mark.parametrize("dtype", ["S8", "U8"])
def test_ids_match_the_published_fnv1a_vectors_but_an_empty_key_is_zero(core, dtype, key, expected):
    layout = Layout(key=dtype)
    entities = layout.entities(1)
    entities["key"] = key
    frame = Engine(layout, core=core).tick(Snapshot(entities), TickTime(0))
    assert ids(schema.SimulationFrame.FromString(bytes(frame))) == [expected] == [entity_id(key)]


def test_an_integer_key_is_hashed_in_decimal(bench):
    assert ids(bench.tick(bench.entities(42, 2**64 - 1))) == [entity_id("42"), entity_id("18446744073709551615")]


def test_frames_count_from_one_and_floor_their_time(bench):
    frame = bench.engine.tick(Snapshot(bench.entities(1)), TickTime(1_999_999, 0.0))
    parsed = schema.SimulationFrame.FromString(bytes(frame))
    assert (parsed.sequence, parsed.timestamp.unix_milliseconds, frame.time_ns) == (1, 1, 1_999_999)
    assert parsed.HasField("simulation_time_seconds")
    assert len(frame) == len(bytes(frame))


def test_units_and_axes_are_converted(bench):
    rows = bench.rows(bench.position, 1, latitude=36.5, altitude=1000, pitch=math.pi / 18)
    (position,) = parts(bench.tick(bench.entities(1), {bench.position: rows}))["world_position"]
    assert position == schema.WorldPositionComponent(
        latitude=36.5, altitude=304.8, pitch=-10, altitude_datum=schema.ALTITUDE_DATUM_MEAN_SEA_LEVEL
    )


@pytest.mark.parametrize(
    ("component", "field", "unit", "given", "expected"),
    [
        (schema.DynamicsComponent, "ground_speed", "kn", 360, 185.2),
        (schema.DynamicsComponent, "vertical_speed", "ft/min", 6000, 30.48),
        (schema.AirDataComponent, "ambient_temperature", "degF", 212, 100),
        (schema.AirDataComponent, "ambient_temperature", "K", 288.15, 15),
        (schema.AirDataComponent, "ambient_pressure", "inHg", 29.9213, 101_325.2),
        (schema.AircraftEngineComponent, "jet_thrust", "lbf", 1000, 4448.2216),
        (schema.ResourceStoresComponent, "total_fuel_volume", "gal", 1000, 3.785411784),
        (schema.FWAControlSurfacesComponent, "elevator_trim_percentage", "1", 0.25, 25),
    ],
)
def test_known_conversions(core, component, field, unit, given, expected):
    table = Table(component, [Column(field, "f8", unit=unit)])
    layout, rows = Layout([table]), table.rows(1)
    rows[field] = given
    frame = Engine(layout, core=core).tick(Snapshot(layout.entities(1), {table: rows}), TickTime(0))
    ((message,),) = parts(schema.SimulationFrame.FromString(bytes(frame))).values()
    assert getattr(message, field) == pytest.approx(expected, rel=1e-6)


def test_zeros_are_written_and_unknowns_are_not(bench):
    tables = {
        bench.position: bench.rows(bench.position, 2, latitude=[-0.0, np.nan]),
        bench.health: bench.rows(bench.health, 2, health=[0, np.nan], has_killed=[True, False]),
    }
    frame = bench.tick(bench.entities(1, 2), tables)
    (position,), (state,) = parts(frame).values()
    assert [field.name for field, _ in position.ListFields()] == ["latitude", "altitude_datum"]
    assert math.copysign(1, position.latitude) == -1
    assert state == schema.HealthComponent(health=0, killed=False)
    assert parts(frame, 1) == {}


def test_lists_and_repeating_components_keep_their_row_order(bench):
    tables = {
        bench.wheels: bench.rows(bench.wheels, [1, 1], index=[3, 0]),
        bench.emitters: bench.rows(bench.emitters, [1, 0, 1], name=["b", "x", "a"], target=[7, 0, 0]),
    }
    found = parts(bench.tick(bench.entities(1, 2), tables), 1)
    assert list(found) == ["emission", "wheel"]
    assert list(found["emission"][0].emitters) == [
        schema.Emitter(name="b", target_entity_id=entity_id(7)),
        schema.Emitter(name="a"),
    ]
    assert [wheel.index for wheel in found["wheel"]] == [3, 0]


def test_one_wide_array_feeds_several_tables(bench):
    columns = [("spare", "S3"), ("key", "u8"), ("name", "S64"), *bench.health.rows(0).dtype.descr]
    wide = np.zeros(4, [*columns, *bench.position.rows(0).dtype.descr])
    wide["key"], wide["name"], wide["health"], wide["latitude"] = range(4), "Élan".encode(), 0.5, [1, 2, 3, 4]
    every_other = wide[::2]
    frame = bench.tick(every_other, {bench.position: every_other, bench.health: every_other})
    assert frame.entities[1].entity.name == "Élan"
    assert (parts(frame, 1)["world_position"][0].latitude, parts(frame, 1)["health"][0].health) == (3, 0.5)


def test_the_gate_passes_only_changes_in_the_bytes(bench):
    assert "health" in parts(health(bench, 0.5))
    assert parts(health(bench, 0.5)) == {}
    assert parts(health(bench, 0.5 + 1e-12)) == {}
    assert parts(health(bench, 0.25))["health"][0].health == 0.25


@pytest.mark.parametrize("gone", ["row", "value"])
def test_a_gated_component_that_goes_is_marked_once(bench, gone):
    def lose():
        return bench.tick(bench.entities(1)) if gone == "row" else health(bench, np.nan)

    assert parts(lose()) == {}
    health(bench, 1)
    assert parts(lose()) == {"health": [schema.HealthComponent()]}
    assert parts(lose()) == {}
    assert parts(health(bench, 1))["health"][0].health == 1


def test_messages_pass_the_same_gate(bench):
    def tick(*messages):
        return parts(bench.tick(bench.entities(1), messages=[(0, message) for message in messages]))

    iff, user = schema.IffComponent(mode_3a_code="0021"), schema.HeatUserComponent(user_name="someone")
    assert tick(iff, user) == {"heat_user": [user], "iff": [iff]}
    assert tick(iff, user) == {"heat_user": [user]}
    assert tick() == {"iff": [schema.IffComponent()]}


def test_an_entity_publishes_at_first_sight_and_then_an_interval_after_the_last_time(bench):
    entities = bench.entities(1, interval_ns=100_000_000)
    published = [ms for ms in (0, 60, 120, 180, 219, 220) if bench.tick(entities, ms=ms)]
    assert published == [0, 120, 220]
    assert bench.keyframe().sequence == 3


def test_intervals_count_in_scheduled_time(bench):
    entities = bench.entities(1, interval_ns=100_000_000)
    assert bench.tick(entities, ms=3, scheduled_ms=0)
    assert bench.tick(entities, ms=101, scheduled_ms=100)


def test_the_gate_remembers_what_was_published_not_what_was_seen(bench):
    entities = bench.entities(1, interval_ns=100_000_000)
    frames = [
        bench.tick(entities, {bench.health: bench.rows(bench.health, 1, health=value)}, ms=ms)
        for ms, value in [(0, 1), (50, 0.5), (100, 1), (150, 0.5), (200, 0.5)]
    ]
    assert [frame and list(parts(frame)) for frame in frames] == [["health"], None, [], None, ["health"]]


def test_an_entity_with_a_revision_publishes_only_news(bench):
    assert [bool(bench.tick(bench.entities(1, revision=r))) for r in (5, 5, 6, 6)] == [True, False, True, False]


def test_missing_entities_are_removed_in_ascending_order_and_return_afresh(bench):
    bench.tick(bench.entities(*range(9)), {bench.health: bench.rows(bench.health, 9, health=1)})
    assert list(bench.tick(bench.entities()).removed_entity_ids) == sorted(map(entity_id, range(9)))
    assert bench.tick(bench.entities()) is None
    assert "health" in parts(health(bench, 1))


def test_an_entity_that_comes_and_goes_within_a_tick_still_appears(bench):
    frame = bench.tick(bench.entities(1, leaving=True))
    assert ids(frame) == list(frame.removed_entity_ids) == [entity_id(1)]
    assert bench.engine.entity_count == 0


def test_a_shed_tick_publishes_arrivals_and_departures_and_loses_no_gated_change(bench):
    bench.tick(bench.entities(1, 2), {bench.health: bench.rows(bench.health, 2, health=1)})
    hurt = {bench.health: bench.rows(bench.health, 2, health=0.5)}
    frame = bench.tick(bench.entities(1, 3), hurt, mode=TickMode.SHED)
    assert (ids(frame), list(frame.removed_entity_ids)) == ([entity_id(3)], [entity_id(2)])
    assert parts(bench.tick(bench.entities(1, 3), hurt))["health"][0].health == 0.5


def test_a_final_tick_does_not_wait_for_intervals(bench):
    entities = bench.entities(1, interval_ns=10**12)
    bench.tick(entities)
    assert ids(bench.tick(entities, ms=1, mode=TickMode.FINAL)) == [entity_id(1)]


def test_events_are_adjacent_pairs_with_their_own_times_in_the_order_they_happened(bench):
    shots = bench.rows(bench.shots, 2, key=1, verb=FIRED, time_ns=[1_000_000, 3_000_000], round=["r1", ""])
    hit = Event(HIT, 2, schema.HitEvent(damage=1), time_ns=2_000_000, simulation_time_seconds=7)
    frame = bench.tick(None, events=[(bench.shots, shots), hit], ms=9)
    tracking = [event.tracking_event for event in frame.events[::2]]
    data = [event.entity_data_event for event in frame.events[1::2]]
    expected = [(FIRED, entity_id(1), 1), (HIT, entity_id(2), 2), (FIRED, entity_id(1), 3)]
    for half in (tracking, data):
        assert [(event.event_type, event.entity_id, event.timestamp.unix_milliseconds) for event in half] == expected
        assert half[1].simulation_time_seconds == 7
    assert data[0].fired.bullet_entity_id == entity_id("r1")
    assert data[2].HasField("fired") and not data[2].fired.HasField("bullet_entity_id")


def test_an_event_without_payload_is_a_tracking_event_alone(bench):
    frame = bench.tick(None, events=[(bench.marks, bench.rows(bench.marks, 1, verb=HIT)), Event(FIRED)], ms=4)
    assert [event.WhichOneof("event") for event in frame.events] == ["tracking_event"] * 2
    assert frame.events[1].tracking_event.simulation_time_seconds == 0.004


def test_a_tick_of_events_alone_removes_nobody(bench):
    health(bench, 1)
    assert bench.tick(None) is None
    assert not bench.tick(None, events=[Event(FIRED)]).removed_entity_ids
    assert "health" in parts(bench.keyframe())


def test_the_first_keyframe_is_empty_and_lists_what_is_gated(bench):
    keyframe, members = bench.keyframe(), schema.Component.DESCRIPTOR.fields_by_name
    assert (keyframe.sequence, keyframe.timestamp.unix_milliseconds, len(keyframe.entities)) == (0, 5, 0)
    assert list(keyframe.gated_components) == [members["health"].number, members["iff"].number]


def test_a_keyframe_holds_what_was_published_and_moves_neither_gate_nor_cadence(bench):
    entities = bench.entities(1, 2, interval_ns=[0, 100_000_000])

    def tick(ms):
        tables = {
            bench.position: bench.rows(bench.position, 2, latitude=ms),
            bench.health: bench.rows(bench.health, 2, health=1),
        }
        return bench.tick(entities, tables, ms=ms, events=[Event(FIRED)])

    tick(0), tick(10), tick(20)
    keyframe = bench.keyframe()
    assert (keyframe.sequence, keyframe.timestamp.unix_milliseconds, len(keyframe.events)) == (3, 20, 0)
    assert [parts(keyframe, row)["world_position"][0].latitude for row in (0, 1)] == [20, 0]
    assert all("health" in parts(keyframe, row) for row in (0, 1))
    frame = tick(100)
    assert (frame.sequence, [list(parts(frame, row)) for row in (0, 1)]) == (4, [["world_position"]] * 2)


def test_a_frame_keeps_its_bytes_while_later_ones_are_made(bench):
    frames = [bench.engine.tick(Snapshot(bench.entities(key)), TickTime(0)) for key in range(30)]
    assert [ids(schema.SimulationFrame.FromString(bytes(frame))) for frame in frames] == [
        [entity_id(key)] for key in range(30)
    ]

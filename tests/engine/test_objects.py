"""A program's own objects, on each core."""

import copy
import gc
import sys
import weakref
from collections import namedtuple
from dataclasses import dataclass, make_dataclass
from decimal import Decimal
from enum import Enum, IntEnum, StrEnum
from types import MappingProxyType, SimpleNamespace
from uuid import UUID

import numpy as np
import pytest

from heat_engine import Engine, ObjectError, ObjectLayout, Snapshot, TickMode, TickTime, entity_id, schema
from heat_engine.engine import (
    DuplicateKeyError,
    LayoutError,
    LimitError,
    MissingAttributeError,
    SnapshotError,
    UnitError,
    WrongValueError,
)

POSITION = {"latitude": "place.lat", "altitude": ("place.alt_ft", "ft")}
LAYOUT = ObjectLayout(
    key="id",
    name="callsign",
    components={schema.WorldPositionComponent: POSITION, schema.HealthComponent: {"health": "hp"}},
)


class Ticks:
    def __init__(self, core, layout=LAYOUT):
        self.layout, self.engine = layout, Engine(layout, core=core)

    def __call__(self, objects, mode=TickMode.NORMAL):
        frame = self.engine.tick(self.layout.snapshot(objects), TickTime(0), mode=mode)
        return [state.entity for state in schema.SimulationFrame.FromString(bytes(frame or b"")).entities]


def parts(entity):
    return [component.ListFields()[0][1] for component in entity.components]


def read(core, component, fields, **attributes):
    """The components that one object gives."""
    ticks = Ticks(core, ObjectLayout(key="id", components={component: fields}))
    return parts(ticks([SimpleNamespace(id=1, **attributes)])[0])


@dataclass
class Place:
    lat: float = 1.5
    alt_ft: float = 100


@dataclass
class Unit:
    id: object = 1
    callsign: object = "Viper"
    place: object = None
    hp: object = 50


def expected(number, lat=1.5, hp=50):
    position = schema.WorldPositionComponent(latitude=lat, altitude=30.48)
    components = [{"world_position": position}, {"health": {"health": hp}}]
    return schema.Entity(id=entity_id(number), name=f"Unit {number}", components=components)


def _with_properties(names):
    getters = {name: property(lambda self, name=name: copy.copy(self.hidden[name])) for name in names}
    return type("Computed", (), getters | {"__init__": lambda self, **values: setattr(self, "hidden", values)})


def _half_in_slots(names):
    return make_dataclass("Both", names[1:], bases=(make_dataclass("Base", names[:1], slots=True),))


def _with_finalizer(names):
    return make_dataclass("Mortal", names, namespace={"__del__": lambda self: getattr(self, names[0])})


def _wide(names):
    return make_dataclass("Wide", [*((f"spare_{n}", int, 0) for n in range(40)), *names], kw_only=True)


HOLDERS = {
    "dataclass": lambda names: make_dataclass("Plain", names),
    "slots": lambda names: make_dataclass("Slotted", names, slots=True),
    "frozen": lambda names: make_dataclass("Frozen", names, frozen=True),
    "slots and dict": _half_in_slots,
    "finalizer": _with_finalizer,
    "many attributes": _wide,
    "named tuple": lambda names: namedtuple("Named", names),
    "properties": _with_properties,
    "namespace": lambda names: SimpleNamespace,
    "dict": lambda names: dict,
    "mapping": lambda names: lambda **values: MappingProxyType(values),
}


def makers(holder):
    unit, place = holder(["id", "callsign", "place", "hp"]), holder(["lat", "alt_ft"])
    return lambda n: unit(id=n, callsign=f"Unit {n}", place=place(lat=n / 4, alt_ft=100), hp=n)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("holder", HOLDERS.values(), ids=HOLDERS)
def test_each_kind_of_object_gives_the_same_entity(core, holder):
    assert Ticks(core)(map(makers(holder), range(70))) == [expected(n, n / 4, n) for n in range(70)]


def test_kinds_may_be_mixed_and_copied(core):
    kinds = [makers(holder) for holder in HOLDERS.values()]
    units = [kinds[n // 3 % len(kinds)](n) for n in range(200)]
    units[:3] = copy.deepcopy(units[0]), units[1], copy.copy(units[2])
    assert Ticks(core)(units) == [expected(n, n / 4, n) for n in range(200)]


def test_attributes_are_found_as_python_finds_them(core):
    class Loose:
        hp = 7

    units = [Loose() for _ in range(6)]
    for number, unit in enumerate(units):
        values = [("id", number), ("callsign", f"Unit {number}"), ("place", Place()), ("hp", 50), (f"x{number}", 0)]
        for name, value in values[:: 1 if number % 2 else -1]:
            setattr(unit, name, value)
    del units[1].hp
    vars(units[2])["hp"] = 8
    units[3].__dict__ = vars(units[3]) | {"hp": 9}
    units[4].__class__ = type("Other", (Loose,), {"hp": property(lambda self: 10)})
    ticks = Ticks(core)
    assert ticks(units) == [expected(n, hp=hp) for n, hp in enumerate([50, 7, 8, 9, 10, 50])]
    Loose.hp = property(lambda self: 11)
    assert [parts(entity)[1:] for entity in ticks(units[:1])] == [[schema.HealthComponent(health=11)]]


def test_a_property_may_replace_what_has_been_read(core):
    class Restless(Place):
        @property
        def alt_ft(self):
            for unit in units:
                unit.callsign, unit.hp = "".join(["Unit ", str(unit.id)]), float("50")
            gc.collect(0)
            return 100

        def __init__(self):
            pass

    units = [Unit(n, f"Unit {n}", Restless(), float("50")) for n in range(80)]
    assert Ticks(core)(units) == [expected(n) for n in range(80)]


def test_no_object_is_kept_and_no_reference_leaks(core):
    value, ticks = float("12.5"), Ticks(core)
    before, units = sys.getrefcount(value), [Unit(n, "", Place(value), value) for n in range(40)]
    ticks(units)
    alive = weakref.ref(units[0].place)
    del units
    assert alive() is None
    ticks([])
    assert sys.getrefcount(value) == before


def test_none_anywhere_is_unknown(core):
    units = [Unit(1, None, None, None), Unit(2, "", Place(None, 0), float("nan"))]
    first, second = Ticks(core)(units)
    assert first == schema.Entity(id=entity_id(1))
    assert parts(second) == [schema.WorldPositionComponent(altitude=0)] and not second.name


@pytest.mark.parametrize("text", ["Mölders 1", "第一飛行隊 ✈️", "a\0b", "ж" * 200_000], ids=lambda text: len(text))
def test_text_arrives_whole(core, text):
    ticks = Ticks(core, ObjectLayout(key="0", name="1", components={schema.UnitTypeComponent: {"type_name": "1"}}))
    ticks([("short", "a"), (text, "b"), ("last", "c")])
    units = [("short", "a" * 300), (text, text), ("last", text + "!"), ("new", "d")]
    found = [(entity.id, entity.name, parts(entity)[0].type_name) for entity in ticks(units)]
    assert found == [(entity_id(key), name, name) for key, name in units]
    keyframe = schema.SimulationFrame.FromString(bytes(ticks.engine.keyframe()))
    assert [state.entity.name for state in keyframe.entities] == [name for _, name in units]


class Damage(IntEnum):
    NONE = 0
    WRECK = schema.DAMAGE_STATE_DESTROYED
    ODD = 99


Word = StrEnum("Word", {"BAD": "moderate"})
Plain = Enum("Plain", "SLIGHT LOUD")
GUID = "12345678-1234-5678-1234-567812345678"


@pytest.mark.parametrize(
    ("component", "field", "value", "result"),
    [
        (schema.HealthComponent, "damage_state", Damage.NONE, schema.DAMAGE_STATE_NONE),
        (schema.HealthComponent, "damage_state", Damage.WRECK, schema.DAMAGE_STATE_DESTROYED),
        (schema.HealthComponent, "damage_state", Word.BAD, schema.DAMAGE_STATE_MODERATE),
        (schema.HealthComponent, "damage_state", Plain.SLIGHT, schema.DAMAGE_STATE_SLIGHT),
        (schema.HealthComponent, "damage_state", "Damage_State_Slight", schema.DAMAGE_STATE_SLIGHT),
        (schema.HealthComponent, "damage_state", np.uint8(3), 3),
        (schema.HealthComponent, "health", Decimal("0.5"), 0.5),
        (schema.HealthComponent, "health", np.float32(0.25), 0.25),
        (schema.HealthComponent, "health", 1e300, float("inf")),
        (schema.HealthComponent, "killed", np.False_, False),
        (schema.RadioComponent, "radio_id", 2.5, 2),
        (schema.RadioComponent, "radio_id", Plain.LOUD, 2),
        (schema.RadioComponent, "name", Plain.LOUD, "LOUD"),
        (schema.RadioComponent, "name", Word.BAD, "moderate"),
        (schema.RadioComponent, "name", "a\ud800", "a\ufffd"),
        (schema.RadioComponent, "name", "ö".encode(), "ö"),
        (schema.LinkedEntityComponent, "parent_entity_id", -7, entity_id(-7)),
        (schema.LinkedEntityComponent, "parent_entity_id", 2**64 - 1, entity_id(2**64 - 1)),
        (schema.LinkedEntityComponent, "parent_entity_id", 2**100, entity_id(2**100)),
        (schema.LinkedEntityComponent, "parent_entity_id", UUID(GUID), entity_id(GUID)),
    ],
)
def test_values(core, component, field, value, result):
    assert read(core, component, {field: "value"}, value=value) == [component(**{field: result})]


def test_lists_of_children_at_any_depth(core):
    fields = {"regions": ("zones", {"name": "label", "boundary": ("corners", {"latitude": "0", "longitude": "[1]"})})}
    zones = {
        "a": {"label": "North", "corners": np.arange(80.0).reshape(40, 2)},
        "b": None,
        "c": {"label": "", "corners": ()},
    }
    boundary = [{"latitude": n, "longitude": n + 1} for n in range(0, 80, 2)]
    found = read(core, schema.RfEnvironmentComponent, fields, zones=zones)
    assert found == [schema.RfEnvironmentComponent(regions=[{"name": "North", "boundary": boundary}])]
    assert read(core, schema.RfEnvironmentComponent, fields, zones=[]) == []


def test_a_component_that_repeats_takes_a_list(core):
    found = read(core, schema.WheelComponent, ("wheels", {"index": "n"}), wheels=[{"n": 0}, {"n": 1}])
    assert found == [schema.WheelComponent(index=0), schema.WheelComponent(index=1)]


@pytest.mark.parametrize("gated", [[], [schema.WorldPositionComponent]])
def test_a_constant_goes_only_with_something_known(core, gated):
    datum = schema.ALTITUDE_DATUM_MEAN_SEA_LEVEL
    components = {schema.WorldPositionComponent: ("place", {"latitude": "lat", "altitude_datum": datum})}
    entities = Ticks(core, ObjectLayout(key="id", components=components, gated=gated))(
        [Unit(1, place=Place()), Unit(2)]
    )
    assert list(map(parts, entities)) == [[schema.WorldPositionComponent(latitude=1.5, altitude_datum=datum)], []]


def test_slow_components_are_gated_by_default(core):
    components = {
        schema.HealthComponent: {"health": "hp"},
        schema.EmissionComponent: {"emitters": ("zones", {"name": "label"})},
        schema.RfEnvironmentComponent: {"regions": ("zones", {"name": "label"})},
    }
    ticks = Ticks(core, ObjectLayout(key="id", components=components))
    unit = SimpleNamespace(id=1, hp=np.array(5.0), zones=[{"label": "North"}])

    def sent(mode=TickMode.NORMAL):
        return [component.WhichOneof("data") for entity in ticks([unit], mode) for component in entity.components]

    assert [sent(), sent()] == [["health", "emission", "rf_environment"], ["emission"]]
    unit.zones[0]["label"], unit.hp[...] = "South", 4  # Both are still the same objects.
    assert [sent(TickMode.SHED), sent()] == [[], ["health", "emission", "rf_environment"]]
    unit.hp = 4
    assert sent() == ["emission"]
    unit.hp = None
    assert parts(ticks([unit])[0])[0] == schema.HealthComponent()
    assert sent() == ["emission"]


def test_messages_may_come_beside_objects(core):
    engine, objects = Engine(LAYOUT, core=core), LAYOUT.snapshot([Unit(hp=None)]).objects
    frame = engine.tick(Snapshot(objects=objects, messages=[(0, schema.RadioComponent(name="UHF"))]), TickTime(0))
    assert parts(schema.SimulationFrame.FromString(bytes(frame)).entities[0].entity) == [
        schema.RadioComponent(name="UHF")
    ]
    with pytest.raises(SnapshotError, match="declared in the ObjectLayout"):
        engine.tick(Snapshot(objects=objects, messages=[(0, schema.HealthComponent())]), TickTime(0))
    with pytest.raises(SnapshotError, match="another layout"):
        Engine(ObjectLayout(key="id", components={}), core=core).tick(Snapshot(objects=objects), TickTime(0))


class Broken:
    lat = property(lambda self: 1 / 0)
    alt_ft = 0


@pytest.mark.parametrize(
    ("unit", "kind", "key", "path", "message"),
    [
        (Unit(99, place=SimpleNamespace(lat=1)), MissingAttributeError, "99", "place.alt_ft", "no attribute 'alt_ft'"),
        (Unit(99, place={"alt_ft": 1}), MissingAttributeError, "99", "place.lat", "there is no key 'lat'"),
        (Unit(99, place=Place("1.5")), WrongValueError, "99", "place.lat", "expected a number, found str '1.5'"),
        (Unit(99, hp=[1]), WrongValueError, "99", "hp", "expected a number, found list"),
        (Unit(99, hp=10**400), WrongValueError, "99", "hp", "a number that a float can hold"),
        (Unit(99, callsign=7), WrongValueError, "99", "callsign", "expected text, found int 7"),
        (Unit(99, place=Broken()), ObjectError, "99", "place.lat", "raised ZeroDivisionError"),
        (Unit(None), WrongValueError, None, "id", "the object at index 40.*needs a key"),
        (Unit(1.5), WrongValueError, None, "id", "expected a key"),
        (None, WrongValueError, None, "id", "the object at index 40.*needs a key"),
    ],
)
def test_a_fault_names_the_entity_and_the_path_and_changes_nothing(core, unit, kind, key, path, message):
    ticks, untouched = Ticks(core), Ticks(core)
    before, after = ([Unit(n, place=Place(), hp=hp) for n in range(40)] for hp in (50, 60))
    ticks(before), untouched(before)
    with pytest.raises(ObjectError, match=message) as refusal:
        ticks([*after, unit])
    error = refusal.value
    assert (type(error), error.key, error.path) == (kind, key, path)
    assert f"'{path}'" in str(error) and (key is None or f"entity '{key}'" in str(error))
    assert ticks(after[::-1]) == untouched(after[::-1])


@pytest.mark.parametrize(
    ("component", "fields", "value", "kind", "message"),
    [
        (schema.HealthComponent, {"damage_state": "a"}, Damage.ODD, WrongValueError, "one of UNSPECIFIED, NONE"),
        (schema.HealthComponent, {"damage_state": "a"}, "bent", WrongValueError, "found str 'bent'"),
        (schema.RadioComponent, {"radio_id": "a"}, -1, WrongValueError, "from 0 to 4294967295"),
        (schema.RadioComponent, {"radio_id": "a"}, float("inf"), WrongValueError, "from 0 to 4294967295"),
        (schema.RadioComponent, {"radios": ("a", {"name": "b"})}, "UHF", WrongValueError, "expected a list"),
        (schema.RadioComponent, {"radios": ("a", {"name": "b"})}, [{}], MissingAttributeError, r"'1', 'a\[\].b'"),
        (schema.RadioComponent, {"radios": ("a", {"name": "b"})}, [None] * 65_536, LimitError, "more than 65,535"),
    ],
    ids=range(7),
)
def test_values_that_are_refused(core, component, fields, value, kind, message):
    with pytest.raises(kind, match=message):
        read(core, component, fields, a=value)


def test_a_component_past_the_limit_is_refused(core):
    with pytest.raises(LimitError, match="in entity '1', it is larger than 64 MiB"):
        read(core, schema.RadioComponent, {"name": "a"}, a="a" * 2**26)


def test_two_objects_with_one_key_are_refused(core):
    with pytest.raises(DuplicateKeyError, match="row 2 repeats the id of key '7'"):
        Ticks(core)([Unit(7), Unit(8), Unit("7")])


@pytest.mark.parametrize(
    ("component", "fields", "kind", "message"),
    [
        (schema.HealthComponent, {"helth": "hp"}, LayoutError, "did you mean 'health'"),
        (schema.HealthComponent, {"health": "a..b"}, LayoutError, "is not a path"),
        (schema.HealthComponent, {"health": len}, LayoutError, "is not a path"),
        (schema.HealthComponent, {"health.x": "hp"}, LayoutError, "no fields of its own"),
        (schema.HealthComponent, {"health": 1}, LayoutError, "at least one attribute"),
        (schema.RadioComponent, {"name": 1, "secure": "a"}, LayoutError, "the constant 1"),
        (schema.DynamicsComponent, {"velocity": "v"}, LayoutError, "is a message"),
        (schema.DynamicsComponent, {"velocity": {"x": "a"}, "velocity.x": "b"}, LayoutError, "filled twice"),
        (schema.DynamicsComponent, {"velocity.x": ("v", "ft")}, UnitError, "ft measures length"),
        (schema.EmissionComponent, {"emitters.name": "radars.label"}, LayoutError, "is a list: declare it as"),
        (schema.FiredEvent, {}, LayoutError, "not a component"),
        ("health", {}, LayoutError, "not a class"),
    ],
)
def test_declarations_that_are_refused(component, fields, kind, message):
    with pytest.raises(kind, match=message):
        ObjectLayout(key="id", components={component: fields})

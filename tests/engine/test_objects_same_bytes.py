"""Both cores give the same bytes for objects, and those that tables and plain protobuf code give."""

import random
from dataclasses import make_dataclass

import pytest
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message_factory import GetMessageClass

from benches.object_workload import OBJECT_LAYOUT, ObjectWorkload, in_dataclass, in_slots
from benches.objects_baseline import TunedObjects
from benches.workload import LAYOUT
from heat_engine import Engine, ObjectLayout, TickMode, TickTime
from heat_engine.engine.units import UNITS
from heat_engine.schema.reflection import COMPONENT_FIELDS, repeats, unit_of

VALUES = {
    FieldDescriptor.TYPE_STRING: ["", "a", "Mölders", "ж" * 100, b"\xff"],
    FieldDescriptor.TYPE_BYTES: [b"", b"\0", bytearray(200)],
    FieldDescriptor.TYPE_BOOL: [True, False, 2, 0.0],
    FieldDescriptor.TYPE_ENUM: [0, 1, -1, 1.0],
    FieldDescriptor.TYPE_FLOAT: [0.0, -0.0, 0.1, 1e300, float("nan"), 7, True, 2**70],
    FieldDescriptor.TYPE_DOUBLE: [0.0, -0.0, 0.1, float("-inf"), float("nan"), 2**53 + 1],
}


def declare(message, rng, prefix=""):
    """Some of a message's fields, and a function that makes an object for them."""
    fields, makers = {}, {}
    for field in rng.sample(list(message.fields), rng.randint(1, len(message.fields))):
        path = prefix + field.name
        if field.message_type:
            inner, make = declare(field.message_type, rng)
            fields[field.name] = path, inner
            many = lambda make=make: [make() for _ in range(rng.randrange(3))]  # noqa: E731
            makers[field.name] = many if field.is_repeated else make
            continue
        is_float = field.type in (FieldDescriptor.TYPE_FLOAT, FieldDescriptor.TYPE_DOUBLE)
        alike = [name for name, unit in UNITS.items() if unit.dimension == UNITS.get(unit_of(field), [None])[0]]
        fields[field.name] = (path, rng.choice(alike)) if alike and is_float else path
        makers[field.name] = lambda field=field: rng.choice([None, *VALUES.get(field.type, [0, 1, 300, 2.0])])
    holder = rng.choice([dict, make_dataclass("A", makers), make_dataclass("B", makers, slots=True)])
    return fields, lambda: None if rng.random() < 0.1 else holder(**{name: make() for name, make in makers.items()})


@pytest.mark.parametrize("seed", range(6))
def test_random_histories_over_every_component(seed):
    rng, components, makers = random.Random(seed), {}, {}
    for member in list(COMPONENT_FIELDS.values())[seed % 3 :: 3]:
        fields, make = declare(member.message_type, rng)
        components[GetMessageClass(member.message_type)] = member.name, fields
        makers[member.name] = (lambda make=make: [make(), make()]) if repeats(member.message_type) else make
    gated = [kind for kind in components if not repeats(kind.DESCRIPTOR) and rng.random() < 0.5]
    layout = ObjectLayout(key="key", name="name", components=components, gated=gated)
    makers["name"] = lambda: rng.choice([None, "a", "b" * 600, "c" * 2000, "d" * 100])
    unit_class, units = make_dataclass("Unit", ["key", *makers]), {}
    rust, python = Engine(layout), Engine(layout, core="python")
    for number in range(10):
        for key in rng.sample(range(60), 25 if number == 0 else 8):
            if units.pop(key, None) is None:
                units[key] = unit_class(key, **{name: make() for name, make in makers.items()})
        for unit in units.values():
            name = rng.choice(list(makers))
            setattr(unit, name, makers[name]())
        snapshot, mode = layout.snapshot(units.values()), TickMode.SHED if number % 4 == 2 else TickMode.NORMAL
        frames = [bytes(engine.tick(snapshot, TickTime(number), mode=mode)) for engine in (rust, python)]
        assert frames[0] == frames[1]
        assert bytes(rust.keyframe()) == bytes(python.keyframe())


@pytest.mark.parametrize("holder", [in_dataclass, in_slots])
def test_the_standard_workload_as_objects_tables_and_in_the_baseline(holder):
    objects, baseline = ObjectWorkload(150, holder), TunedObjects()
    workload, from_objects, from_tables = objects.workload, Engine(OBJECT_LAYOUT), Engine(LAYOUT)
    for _ in range(8):
        objects.advance()
        frame = bytes(from_objects.tick(OBJECT_LAYOUT.snapshot(objects.units), workload.time))
        assert frame == bytes(from_tables.tick(workload.snapshot, workload.time))
        assert frame == baseline.tick(objects.units, workload.time)

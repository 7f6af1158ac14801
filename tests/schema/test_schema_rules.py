"""The rules that the engine and stored recordings rely on."""

import pickle
import re

import pytest
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor import Descriptor
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorSet

from heat_engine import schema
from heat_engine.schema.reflection import COMPONENT_FIELDS, PAYLOAD_FIELDS, descriptor_set, repeats, unit_of

DECLARED = [getattr(getattr(schema, name), "DESCRIPTOR", None) for name in schema.__all__]
MESSAGES = [descriptor for descriptor in DECLARED if isinstance(descriptor, Descriptor)]
FIELDS = [field for message in MESSAGES for field in message.fields]

ENVELOPES = {"SimulationFrame", "Entity", "TrackingEvent", "EntityDataEvent"}
WRAPPERS = {"DataPacket", "DataPacketBundle", "PDU", "FolderUploadData"}
VECTORS = {"Float2", "Float3"}
UNITS = {
    *("m", "m^2", "m^3", "m/s", "m/s^2", "m^3/s", "deg", "deg/s", "deg/s^2", "s", "ms", "ns", "Hz"),
    *("kg", "kg/s", "kg/m^3", "N", "N*m", "N*s", "Pa", "degC", "K", "W", "W/sr", "J", "V", "A", "S", "lx"),
    *("bit/s", "dB", "dBm", "dBi", "dBsm", "dBuPa", "1", "%"),
}
# Another field of the same message gives these their unit.
SCOPED_BY_A_NEIGHBOUR = {
    "BiometricReading.value",
    "CapacityDataComponent.capacity",
    "CapacityDataComponent.quantity",
    "ThresholdEvent.threshold_value",
    "ThresholdEvent.value",
}


def names(fields):
    return {field.full_name.removeprefix("heat.v1.") for field in fields}


def declaration(message):
    proto = DescriptorProto()
    message.DESCRIPTOR.CopyToProto(proto)
    return proto


def snake_case(name):
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def list_depth(message):
    return max(
        field.is_repeated + (list_depth(field.message_type) if field.message_type else 0) for field in message.fields
    )


@pytest.mark.parametrize(
    ("members", "count", "suffix"), [(COMPONENT_FIELDS, 55, "Component"), (PAYLOAD_FIELDS, 22, "Event")]
)
def test_oneof_members_are_named_after_their_types(members, count, suffix):
    assert len(members) == count
    for full_name, field in members.items():
        assert field.name == snake_case(full_name.removeprefix("heat.v1.").removesuffix(suffix))


@pytest.mark.parametrize(
    ("message", "oneof", "count"),
    [
        (schema.Component, "data", 55),
        (schema.EntityEvent, "event", 2),
        (schema.EntityDataEvent, "event_data", 22),
        (schema.StreamSource, "source", 3),
        (schema.CommandsPositions, "position", 4),
    ],
)
def test_oneofs(message, oneof, count):
    assert len(message.DESCRIPTOR.oneofs_by_name[oneof].fields) == count


def test_retired_component_numbers_are_reserved():
    assert [list(range(span.start, span.end)) for span in declaration(schema.Component).reserved_range] == [
        [6, 7, 8, 9, 10, 11, 12]
    ]


def test_only_the_radar_component_is_deprecated():
    assert [message.name for message in MESSAGES if message.GetOptions().deprecated] == ["RadarComponent"]


def test_collision_declares_field_4_first_but_writes_it_in_number_order():
    assert declaration(schema.CollisionEvent).field[0].number == 4
    collision = schema.CollisionEvent(other_entity_id=7, mass=0.0)
    assert collision.SerializeToString() == bytes.fromhex("1d00000000 2007")


@pytest.mark.parametrize(
    ("message", "field", "zero"),
    [
        (schema.ButtonPressEvent, "state", "BUTTON_STATE_PRESSED"),
        (schema.CommsEvent, "comms_type", "COMMS_TYPE_VOICE"),
        (schema.ReportsEvent, "marker_type", "Hostile"),
        (schema.ReportsEvent, "unit_type", "Infantry"),
    ],
)
def test_a_grandfathered_zero_differs_from_absence(message, field, zero):
    assert getattr(schema, zero) == 0
    assert message.FromString(message(**{field: zero}).SerializeToString()).HasField(field)
    assert not message.FromString(b"").HasField(field)


def test_every_other_enum_starts_unspecified():
    enums = {field.enum_type for field in FIELDS if field.enum_type}
    exceptions = {enum.name for enum in enums if not enum.values_by_number[0].name.endswith("_UNSPECIFIED")}
    assert exceptions == {"ButtonState", "CommsType", "ReportsMarkerType", "ReportsUnitType"}


def test_scalars_tell_zero_from_unknown():
    content = [field for field in FIELDS if field.containing_type.name not in ENVELOPES | WRAPPERS]
    assert names(field for field in content if not field.is_repeated and not field.has_presence) == set()


def test_fields_have_only_types_that_the_engine_encodes():
    kinds = ("DOUBLE", "FLOAT", "INT32", "INT64", "UINT32", "UINT64", "BOOL", "STRING", "BYTES", "ENUM", "MESSAGE")
    allowed = {getattr(Field, f"TYPE_{kind}") for kind in kinds}
    assert names(field for field in FIELDS if field.type not in allowed) == set()


def test_entity_references_hold_a_whole_id():
    references = [field for field in FIELDS if field.name.endswith(("entity_id", "entity_ids"))]
    assert {field.type for field in references} == {Field.TYPE_UINT64}


def test_physical_fields_have_a_unit():
    physical = [
        field
        for field in FIELDS
        if field.containing_type.name not in VECTORS
        and (
            field.type in (Field.TYPE_FLOAT, Field.TYPE_DOUBLE)
            or (field.message_type and field.message_type.name in VECTORS)
        )
    ]
    assert names(field for field in physical if unit_of(field) is None) == SCOPED_BY_A_NEIGHBOUR


def test_units_come_from_one_vocabulary():
    assert names(field for field in FIELDS if unit_of(field) not in {*UNITS, None}) == set()
    percentages = names(field for field in FIELDS if unit_of(field) == "%")
    assert percentages == names(field for field in FIELDS if field.name.endswith("_percentage"))


def test_a_vector_takes_its_unit_from_the_field_that_holds_it():
    assert unit_of(schema.DynamicsComponent.DESCRIPTOR.fields_by_name["velocity"]) == "m/s"
    assert [unit_of(axis) for axis in schema.Float3.DESCRIPTOR.fields] == [None, None, None]


def test_components_that_repeat_have_an_index_and_no_list():
    repeating = [message for message in MESSAGES if repeats(message)]
    assert {message.name for message in repeating} == {"WheelComponent", "AircraftEngineComponent", "UASMotorComponent"}
    for message in repeating:
        assert "index" in message.fields_by_name
        assert list_depth(message) == 0


def test_few_types_are_beyond_the_reach_of_a_table():
    components = {field.name for field in COMPONENT_FIELDS.values() if list_depth(field.message_type) > 1}
    payloads = {field.name for field in PAYLOAD_FIELDS.values() if list_depth(field.message_type) > 0}
    assert components == {"passive_sonar_detection", "rf_environment"}
    assert payloads == {"commands", "multi_state_changed", "questionnaire"}


def test_the_descriptor_set_alone_decodes_a_frame():
    pool = descriptor_pool.DescriptorPool()
    for file in FileDescriptorSet.FromString(descriptor_set()).file:
        pool.Add(file)  # Fails unless the file's imports came before it.
    frame_class = message_factory.GetMessageClass(pool.FindMessageTypeByName("heat.v1.SimulationFrame"))
    frame = schema.SimulationFrame()
    frame.entities.add().entity.components.add().world_position.latitude = 21.25

    decoded = frame_class.FromString(frame.SerializeToString())

    assert decoded.entities[0].entity.components[0].world_position.latitude == 21.25
    assert unit_of(pool.FindFieldByName("heat.v1.WorldPositionComponent.latitude")) == "deg"


def test_messages_can_be_pickled_for_another_process():
    event = schema.TrackingEvent(entity_id=2**64 - 1, event_type=schema.TRACKING_EVENT_TYPE_FIRED)
    assert pickle.loads(pickle.dumps(event)) == event

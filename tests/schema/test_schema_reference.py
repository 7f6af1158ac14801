"""The schema against the specification, which lives outside the repository."""

import re

import pytest
from google.protobuf.descriptor import Descriptor

from heat_engine import schema
from heat_engine.schema.reflection import COMPONENT_FIELDS, PAYLOAD_FIELDS
from tests.support import shared

# These look like field names, but are a file name and the labels of states and displays.
NOT_FIELDS = re.compile(r"heat_ir|engine_(running|stopped)|\w+_(on|off)|weapon_selected|\w+_display")


def read(name):
    return shared(f"spec/{name}").read_text(encoding="utf-8")


def entries(first_heading, next_heading):
    """Return the types that the message reference defines between two of its headings."""
    text = read("message-reference.txt")
    section = text.split(f"\n{first_heading}\n")[1].split(f"\n{next_heading}")[0]
    return set(re.findall(r"^([A-Z]\w+(?= — )|[A-Z]\w*[a-z][A-Z]\w+$)", section, re.MULTILINE))


@pytest.mark.parametrize(
    ("first_heading", "next_heading", "count"),
    [
        ("The simulation frame", "Common types", 7),
        ("Common types", "Components", 10),
        ("Supporting types", "Events", 27),
        ("Transport wrappers", "Enums", 4),
        ("Enums", "HEAT Capture team", 31),
    ],
)
def test_every_type_exists(first_heading, next_heading, count):
    names = entries(first_heading, next_heading)
    assert len(names) == count
    assert names - set(schema.__all__) == set()


def test_components_are_those_of_the_reference_and_two_for_dis():
    expected = entries("Components", "Supporting types") | {"ArticulationComponent", "DisAppearanceComponent"}
    assert {field.message_type.name for field in COMPONENT_FIELDS.values()} == expected


def test_payloads_are_those_of_the_reference():
    assert {field.message_type.name for field in PAYLOAD_FIELDS.values()} == entries("Events", "Transport wrappers")


@pytest.mark.parametrize("document", ["message-reference.txt", "mace-capture.txt", "simconnect-capture.txt"])
def test_every_field_named_exists(document):
    declared = [getattr(getattr(schema, name), "DESCRIPTOR", None) for name in schema.__all__]
    messages = [descriptor for descriptor in declared if isinstance(descriptor, Descriptor)]
    known = {member.name for message in messages for member in (*message.fields, *message.oneofs)}
    named = set(re.findall(r"\b[a-z]+(?:_[a-z]+)+\b", read(document)))
    assert named
    assert {name for name in named - known if not NOT_FIELDS.fullmatch(name)} == set()


def test_every_field_named_with_its_message_exists():
    text = read("message-reference.txt") + read("mace-capture.txt")
    named = re.findall(r"\b([A-Z]\w+)\.([a-z_]+)\b", text)
    assert named
    assert [pair for pair in named if pair[1] not in getattr(schema, pair[0]).DESCRIPTOR.fields_by_name] == []


def test_every_mace_verb_exists():
    table = read("mace-capture.txt").split("| Event | Trigger |")[1]
    first_cells = re.findall(r"^([A-Z][^|\n]*)\|", table, re.MULTILINE)
    verbs = {f"TRACKING_EVENT_TYPE_{verb}" for verb in re.findall(r"[A-Z_]{3,}", " ".join(first_cells))}
    assert len(verbs) == 13
    assert verbs - set(schema.TrackingEventType.keys()) == set()


def test_every_constant_of_the_reference_exists():
    named = set(re.findall(r"\b[A-Z]+(?:_[A-Z]+)+\b", read("message-reference.txt")))
    assert named
    assert {name for name in named if not any(known.endswith(name) for known in schema.__all__)} == set()

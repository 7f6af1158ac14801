"""The .proto files against what is committed beside them, and their comments."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from google.protobuf.descriptor_pb2 import DescriptorProto, EnumDescriptorProto, FileDescriptorProto

ROOT = Path(__file__).resolve().parents[2]
REGENERATE = "run scripts/generate_schema.py"


@pytest.fixture(scope="module")
def generator():
    return SimpleNamespace(**runpy.run_path(str(ROOT / "scripts" / "generate_schema.py")))


@pytest.fixture(scope="module")
def descriptors(generator):
    return generator.compile_descriptors()


@pytest.fixture(scope="module")
def pinned(generator):
    return set(generator.PINNED.read_text(encoding="utf-8").splitlines())


def test_generated_code_is_current(generator):
    # Text mode reads CRLF as LF.
    committed = {path.name: path.read_text(encoding="utf-8") for path in generator.PACKAGE.glob("*.py*")}
    fresh = generator.generate()
    stale = sorted(name for name in committed | fresh if committed.get(name) != fresh.get(name))
    assert not stale, REGENERATE


def test_no_pinned_number_is_changed_or_reused(generator, descriptors, pinned):
    broken = sorted(pinned - generator.wire_listing(descriptors))
    assert not broken, "stored recordings rely on these: deprecate them and add new ones instead"


def test_every_number_is_pinned(generator, descriptors, pinned):
    assert not sorted(generator.wire_listing(descriptors) - pinned), REGENERATE


def test_types_are_declared_at_the_top_level(descriptors):
    # The listing and the re-export look no deeper. A map counts too: its entry is a nested type.
    messages = [message for file in descriptors.file for message in file.message_type]
    assert [message.name for message in messages if message.nested_type or message.enum_type] == []


def declarations(file):
    """Yield the name and source path of each message, field, enum and enum value."""
    for index, message in enumerate(file.message_type):
        path = (FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER, index)
        yield message.name, path
        for member, field in enumerate(message.field):
            yield f"{message.name}.{field.name}", (*path, DescriptorProto.FIELD_FIELD_NUMBER, member)
    for index, enum in enumerate(file.enum_type):
        path = (FileDescriptorProto.ENUM_TYPE_FIELD_NUMBER, index)
        yield enum.name, path
        for member, value in enumerate(enum.value):
            yield value.name, (*path, EnumDescriptorProto.VALUE_FIELD_NUMBER, member)


def test_everything_has_a_comment(descriptors):
    bare = []
    for file in descriptors.file:
        comments = {tuple(place.path): place.leading_comments for place in file.source_code_info.location}
        for name, path in declarations(file):
            if not comments[path].split("buf:lint:")[0].strip():
                bare.append(name)
    assert bare == []

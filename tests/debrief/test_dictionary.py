"""docs/schema.md stays true to the schema and to the sources."""

import re

import pytest

from heat_engine import schema
from heat_engine.schema.reflection import COMPONENT_FIELDS, PAYLOAD_FIELDS
from scripts import generate_dictionary as dictionary
from scripts.generate_schema import compile_descriptors
from tests.support import read_stored


def test_the_page_is_current():
    is_current = dictionary.PAGE.read_text(encoding="utf-8") == dictionary.generate(compile_descriptors())
    assert is_current, "run python -m scripts.generate_dictionary"


def test_simconnect_is_credited_with_what_its_code_names():
    folder = dictionary.ROOT / "python/heat_engine/sources/simconnect"
    named = {name for path in folder.glob("*.py") for name in re.findall(r"schema\.(\w+)", path.read_text("utf-8"))}
    named = {name for name in named if f"heat.v1.{name}" in COMPONENT_FIELDS | PAYLOAD_FIELDS}
    assert named == {name for name, sources in dictionary.fillers().items() if "SimConnect" in sources}


@pytest.mark.parametrize(("name", "source"), [("demo", "MACE"), ("convoy", "DIS")])
def test_a_source_is_credited_with_all_that_it_records(request, name, source):
    stored, members = read_stored(request.getfixturevalue(name)), schema.Component.DESCRIPTOR.fields_by_name
    kinds = {c.WhichOneof("data") for frame in stored.frames for s in frame.entities for c in s.entity.components}
    recorded = {members[kind].message_type.name for kind in kinds} | {p.DESCRIPTOR.name for *_, p in stored.pairs()}
    assert recorded <= {name for name, sources in dictionary.fillers().items() if source in sources}

"""JSON and CSV are written natively. These hold them to protobuf's JSON mapping and to Python's own text."""

import json
import random

import numpy as np
from google.protobuf.json_format import MessageToDict

import heat_engine
from heat_engine import schema
from heat_engine.schema.reflection import PAYLOAD_FIELDS
from tests.debrief.test_tables_exported import read_csv
from tests.recording.written import Station, at, entity, write
from tests.support.histories import random_message


def test_every_payload_is_the_json_that_protobuf_makes_of_it(tmp_path):
    rng, kinds = random.Random(0), [getattr(schema, name.split(".")[-1]) for name in PAYLOAD_FIELDS]
    payloads = [random_message(kind, rng) for kind in kinds for _ in range(20)]
    payloads.append(schema.BookmarkEvent(label="".join(map(chr, range(0x100))) + "\u2028🚁"))
    path = write(tmp_path / "run.mcap", Station().frame(1, events=[("CUSTOM", "", payload) for payload in payloads]))
    recording = heat_engine.open(path)
    expected = [json.dumps(MessageToDict(p, preserving_proto_field_name=True), ensure_ascii=False) for p in payloads]
    assert recording.table("events")["payload"].to_pylist() == expected
    assert [event.payload.SerializeToString() for event in recording.events()] == [
        p.SerializeToString() for p in payloads
    ]


def test_numbers_of_any_size_are_written_as_python_writes_them(tmp_path):
    rng = np.random.default_rng(0)
    edges = [0, -0.0, 1e-4, 9.999e-5, 1e12, 1e15, 1e16, 5e-324, np.nan, np.inf, -np.inf]
    doubles = [*edges, *(rng.normal(size=500) * 10.0 ** rng.integers(-25, 25, 500)).tolist()]
    entities = [entity(f"unit {n}", at(0, altitude=value, roll=value)) for n, value in enumerate(doubles)]
    heat_engine.export(write(tmp_path / "run.mcap", Station().frame(1, *entities)), tmp_path / "out", format="csv")
    rows = read_csv(tmp_path / "out/world_position.csv")
    assert [row["altitude"] for row in rows] == [repr(float(value)) for value in doubles]
    assert [row["roll"] for row in rows] == [repr(float(str(np.float32(value)))) for value in doubles]
